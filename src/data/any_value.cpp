#include <galley/data/any_value.h>

#include "data/storage.h"

namespace galley {

AnyValue::AnyValue(const TypeInfo& type) : type_(&type), value_(allocate_values(type, 1)) {
    type.lifetime.construct(type, value_);
}

AnyValue::AnyValue(const TypeInfo& type, const void* from)
    : type_(&type), value_(allocate_values(type, 1)) {
    type.lifetime.copy(type, value_, from);
}

AnyValue::~AnyValue() {
    if (!value_) return;
    type_->lifetime.destroy(*type_, value_);
    free_values(*type_, value_);
}

} // namespace galley
