#pragma once

#include <galley/core/bytes.h>

namespace galley {

/// Appends little-endian values to a buffer.
class ByteWriter {
public:
    /// `out` must outlive the writer.
    explicit ByteWriter(Buffer& out) : out_(&out) {}

    /// The bytes of `value` as they lie in memory, so `T` may have no padding.
    template <class T>
        requires std::is_trivially_copyable_v<T>
    void value(const T& value) {
        raw(bytes_of(std::span<const T, 1>(&value, 1)));
    }

    /// Seven bits a byte, low bits first (LEB128).
    void varint(std::uint64_t number);

    /// `bytes` alone, without their length.
    void raw(Bytes bytes);

    /// The length as a varint, then `bytes`.
    void blob(Bytes bytes);

    /// The length as a varint, then the characters.
    void text(std::string_view text) { blob(bytes_of(text)); }

    /// Zeros up to the next multiple of `alignment`.
    void align(std::size_t alignment);

private:
    Buffer* out_;
};

/// Reads what a `ByteWriter` wrote, from bytes that may be untrusted. A read past the end gives
/// zero or nothing and makes `ok()` false for good, so one check at the end is enough.
class ByteReader {
public:
    /// What is read points into `bytes`.
    explicit ByteReader(Bytes bytes) : rest_(bytes) {}

    /// See `ByteWriter::value`.
    template <class T>
        requires std::is_trivially_copyable_v<T>
    T value() {
        const Bytes bytes = raw(sizeof(T));
        return bytes.empty() ? T{} : load<T>(bytes.data());
    }

    /// See `ByteWriter::varint`.
    std::uint64_t varint() {
        if (rest_.empty() || rest_[0] >= 0x80) return long_varint();
        return raw(1)[0];
    }

    /// A varint that counts items which follow. Never more than the bytes that are left, so it is
    /// safe to allocate by.
    std::size_t count() {
        const std::uint64_t number = varint();
        if (number > rest_.size()) fail();
        return ok_ ? static_cast<std::size_t>(number) : 0;
    }

    /// The next `size` bytes.
    Bytes raw(std::size_t size) {
        if (size > rest_.size()) fail();
        if (!ok_) return {};
        const Bytes bytes = rest_.first(size);
        rest_ = rest_.subspan(size);
        return bytes;
    }

    /// See `ByteWriter::blob`.
    Bytes blob() { return raw(count()); }

    /// See `ByteWriter::text`.
    std::string_view text() { return text_of(blob()); }

    /// Ends reading, for a caller that finds a value out of range.
    void fail() {
        ok_ = false;
        rest_ = {};
    }

    /// Whether every read so far was within the bytes.
    [[nodiscard]] bool ok() const { return ok_; }

    /// What has not been read.
    [[nodiscard]] Bytes rest() const { return rest_; }

private:
    std::uint64_t long_varint();

    Bytes rest_;
    bool ok_ = true;
};

} // namespace galley
