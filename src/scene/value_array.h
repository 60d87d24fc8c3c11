#pragma once

#include <galley/data/type_info.h>

namespace galley {

/// A `std::vector` of a type that is known only at run time.
class ValueArray {
public:
    explicit ValueArray(const TypeInfo& type) : type_(&type) {}
    ValueArray(const ValueArray& other);
    ValueArray(ValueArray&& other) noexcept : ValueArray(other.type()) { swap(other); }
    ValueArray& operator=(ValueArray other) noexcept {
        swap(other);
        return *this;
    }
    ~ValueArray();

    [[nodiscard]] const TypeInfo& type() const { return *type_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] void* operator[](std::size_t index) const { return first_ + index * type_->size; }

    /// Makes room for `count` more values.
    void reserve(std::size_t count);

    /// Appends a value with the defaults, and gives it.
    void* push();

    /// Appends copies of whole values of a plain type.
    void append(Bytes values);

    /// Appends the values of `other`, which has the same type.
    void append(ValueArray other);

    /// Ends the value at `index`, and moves the last into its place.
    void swap_and_pop(std::size_t index);

private:
    void swap(ValueArray& other) noexcept;

    /// Moves `count` values to raw memory, and ends them where they were.
    void relocate(void* to, void* from, std::size_t count) const;

    const TypeInfo* type_;
    std::uint8_t* first_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

} // namespace galley
