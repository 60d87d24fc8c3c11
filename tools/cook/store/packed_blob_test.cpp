#include "cook/store/packed_blob.h"

#include <galley/core/byte_stream.h>

#include <gtest/gtest.h>

#include <random>

namespace galley {
namespace {

std::optional<Buffer> unpacked(Bytes stored, const Digest& hash, std::uint64_t size) {
    Buffer room(5000, 0xEE); // as an earlier payload has left it
    const std::optional<Bytes> payload = unpack_blob(stored, hash, size, room);
    return payload ? std::optional(to_buffer(*payload)) : std::nullopt;
}

TEST(PackedBlob, IsCompressedIfThatPaysAndIsCheckedByItsPayloadsHash) {
    Buffer noise(4096);
    std::mt19937 dice(1);
    for (auto& byte : noise) byte = static_cast<Buffer::value_type>(dice());
    EXPECT_EQ(pack_blob(noise), noise);
    EXPECT_LT(pack_blob(Buffer(4096)).size(), 100U);

    for (const Buffer& payload : {noise, Buffer(4096), Buffer(1)}) {
        Buffer stored = pack_blob(payload);
        const Digest hash = sha256(payload);
        EXPECT_EQ(unpacked(stored, hash, payload.size()), payload);
        EXPECT_FALSE(unpacked(stored, {{1, 2, 3}}, payload.size()));
        EXPECT_FALSE(unpacked(stored, hash, std::uint64_t{1} << 50));
        for (std::size_t i = 0; i < stored.size(); i += 1 + stored.size() / 32) {
            stored[i] ^= 1;
            EXPECT_EQ(unpacked(stored, hash, payload.size()).value_or(payload), payload) << i;
            stored[i] ^= 1;
        }
        stored.pop_back();
        EXPECT_FALSE(unpacked(stored, hash, payload.size()));
    }
}

TEST(PackedBlob, CostsNoMemoryOnItsWordAlone) {
    constexpr std::uint64_t huge = std::uint64_t{1} << 62;
    Buffer frame = {0x28, 0xB5, 0x2F, 0xFD, 0xE0}; // of zstd, with a size in eight bytes
    ByteWriter(frame).value(huge);
    EXPECT_EQ(claimed_size(frame), huge);
    EXPECT_FALSE(unpacked(frame, {}, huge));

    const Buffer zeros(8 << 20); // which grow as much as anything can
    EXPECT_TRUE(unpacked(pack_blob(zeros), sha256(zeros), zeros.size()) == zeros);
}

} // namespace
} // namespace galley
