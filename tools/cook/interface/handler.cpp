#include "cook/interface/handler.h"

#include <algorithm>

namespace galley {

const AssetType* Handler::type_named(TypeCode code) const {
    const auto type = std::ranges::find(types, code, &AssetType::code);
    return type == types.end() ? nullptr : &*type;
}

} // namespace galley
