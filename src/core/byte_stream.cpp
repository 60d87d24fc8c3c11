#include <galley/core/byte_stream.h>

namespace galley {

void ByteWriter::varint(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) out_->push_back(static_cast<std::uint8_t>(number | 0x80));
    out_->push_back(static_cast<std::uint8_t>(number));
}

void ByteWriter::raw(Bytes bytes) {
    out_->insert(out_->end(), bytes.begin(), bytes.end());
}

void ByteWriter::blob(Bytes bytes) {
    varint(bytes.size());
    raw(bytes);
}

void ByteWriter::align(std::size_t alignment) {
    out_->resize((out_->size() + alignment - 1) / alignment * alignment);
}

std::uint64_t ByteReader::long_varint() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && ok_; shift += 7) {
        const auto byte = value<std::uint8_t>();
        number |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80 && ok_) return number;
    }
    fail();
    return 0;
}

} // namespace galley
