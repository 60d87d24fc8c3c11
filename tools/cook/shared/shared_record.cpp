#include "cook/shared/shared_record.h"

namespace galley {
namespace {

constexpr std::string_view magic = "GSR1";

} // namespace

Buffer encode_shared_record(const Digest& key, const SharedRecord& record) {
    Buffer bytes = to_buffer(bytes_of(magic));
    ByteWriter out(bytes);
    out.value(key);
    out.varint(static_cast<std::uint64_t>(std::max<std::int64_t>(record.duration, 0)));
    write(out, record.derivation);
    for (const StoredBlob& blob : record.blobs) {
        out.varint(blob.size);
        if (blob.size != 0) out.value(blob.name);
    }
    out.value(checksum(bytes));
    return bytes;
}

std::optional<SharedRecord> decode_shared_record(const Digest& key, Bytes bytes) {
    if (bytes.size() < sizeof(std::uint64_t)) return {};
    const Bytes body = bytes.first(bytes.size() - sizeof(std::uint64_t));
    if (load<std::uint64_t>(bytes.data() + body.size()) != checksum(body)) return {};

    constexpr std::uint64_t a_week = 604'800'000'000'000;
    ByteReader in(body);
    if (text_of(in.raw(magic.size())) != magic || in.value<Digest>() != key) return {};
    SharedRecord record = {static_cast<std::int64_t>(std::min(in.varint(), a_week))};
    read(in, record.derivation);
    for (const Output& output : record.derivation.outputs) {
        StoredBlob& blob = record.blobs.emplace_back(StoredBlob{.size = in.varint()});
        if (blob.size != 0) blob.name = in.value<Digest>();
        if (blob.size > output.size) in.fail();
    }
    if (!in.ok() || !in.rest().empty() || record.derivation.has_failed()) return {};
    return record;
}

} // namespace galley
