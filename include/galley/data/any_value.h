#pragma once

#include <galley/data/type_info.h>

namespace galley {

/// Owns one value of a type that is known only at run time. The type must outlive it.
class AnyValue {
public:
    /// A value with the defaults of `type`.
    explicit AnyValue(const TypeInfo& type);

    /// A copy of the value of `type` at `from`.
    AnyValue(const TypeInfo& type, const void* from);

    AnyValue(const AnyValue& other) : AnyValue(other.type(), other.get()) {}

    /// `other` may then only be destroyed or assigned to.
    AnyValue(AnyValue&& other) noexcept
        : type_(other.type_), value_(std::exchange(other.value_, nullptr)) {}

    AnyValue& operator=(AnyValue other) noexcept {
        std::swap(type_, other.type_);
        std::swap(value_, other.value_);
        return *this;
    }

    ~AnyValue();

    [[nodiscard]] const TypeInfo& type() const { return *type_; }

    /// The value, which stays where it is when its owner moves.
    [[nodiscard]] void* get() { return value_; }
    [[nodiscard]] const void* get() const { return value_; }

private:
    const TypeInfo* type_;
    void* value_;
};

} // namespace galley
