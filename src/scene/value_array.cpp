#include "scene/value_array.h"

#include <algorithm>
#include <new>

namespace galley {

ValueArray::ValueArray(const ValueArray& other) : ValueArray(other.type()) {
    if (type_->plain) {
        append(Bytes(other.first_, other.size_ * type_->size));
        return;
    }
    reserve(other.size_);
    for (; size_ < other.size_; ++size_) type_->lifetime.copy(*type_, (*this)[size_], other[size_]);
}

ValueArray::~ValueArray() {
    if (!type_->plain) {
        for (std::size_t i = 0; i < size_; ++i) type_->lifetime.destroy(*type_, (*this)[i]);
    }
    ::operator delete(first_, std::align_val_t{type_->alignment});
}

void ValueArray::swap(ValueArray& other) noexcept {
    std::swap(type_, other.type_);
    std::swap(first_, other.first_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
}

void ValueArray::relocate(void* to, void* from, std::size_t count) const {
    const std::size_t size = count * type_->size;
    if (type_->plain && size > 0) {
        std::memcpy(to, from, size);
        return;
    }
    for (std::size_t offset = 0; offset < size; offset += type_->size) {
        void* old = static_cast<std::uint8_t*>(from) + offset;
        type_->lifetime.move(*type_, static_cast<std::uint8_t*>(to) + offset, old);
        type_->lifetime.destroy(*type_, old);
    }
}

void ValueArray::reserve(std::size_t count) {
    if (size_ + count <= capacity_) return;
    capacity_ = std::max(size_ + count, 2 * capacity_);
    const std::align_val_t alignment{type_->alignment};
    void* larger = ::operator new(capacity_ * type_->size, alignment);
    relocate(larger, first_, size_);
    ::operator delete(std::exchange(first_, static_cast<std::uint8_t*>(larger)), alignment);
}

void* ValueArray::push() {
    reserve(1);
    void* value = (*this)[size_++];
    type_->lifetime.construct(*type_, value);
    return value;
}

void ValueArray::append(Bytes values) {
    assert(type_->plain && values.size() % type_->size == 0);
    if (values.empty()) return;
    const std::size_t count = values.size() / type_->size;
    reserve(count);
    std::memcpy((*this)[size_], values.data(), values.size());
    size_ += count;
}

void ValueArray::append(ValueArray other) {
    assert(type_ == other.type_);
    if (size_ == 0) return swap(other);
    reserve(other.size_);
    relocate((*this)[size_], other.first_, other.size_);
    size_ += std::exchange(other.size_, 0);
}

void ValueArray::swap_and_pop(std::size_t index) {
    if (!type_->plain) type_->lifetime.destroy(*type_, (*this)[index]);
    if (index != --size_) relocate((*this)[index], (*this)[size_], 1);
}

} // namespace galley
