#include <galley/core/hash.h>

#include <gtest/gtest.h>
#include <openssl/sha.h>

#include <random>

namespace galley {
namespace {

TEST(Sha256, BothEnginesMatchOpenSslAtEveryLengthAndSplit) {
    std::mt19937 random(1);
    for (std::size_t size = 0; size < 400; ++size) {
        Buffer message(size);
        for (std::uint8_t& byte : message) byte = static_cast<std::uint8_t>(random());
        Digest expected;
        SHA256(message.data(), size, expected.bytes.data());

        for (const auto engine : {Sha256::Engine::fastest, Sha256::Engine::portable}) {
            Sha256 hasher(engine);
            const std::size_t split = random() % (size + 1);
            hasher.update(Bytes(message).first(split));
            hasher.update(Bytes(message).subspan(split));
            ASSERT_EQ(hasher.finish().hex(), expected.hex()) << size << " split at " << split;
        }
    }
}

TEST(Digest, ReadsItsOwnHexAndNothingElse) {
    const Digest digest = sha256(bytes_of("abc"));
    EXPECT_EQ(digest.hex(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    EXPECT_EQ(Digest::from_hex(digest.hex()), digest);
    EXPECT_FALSE(Digest::from_hex(digest.hex().substr(1)));
    EXPECT_FALSE(Digest::from_hex(std::string(64, 'g')));
}

TEST(Checksum, IsXxh3) {
    EXPECT_EQ(checksum({}), 0x2D06800538D394C2U);

    // As the system's libxxhash has them. Long inputs take the CPU's widest kernel.
    Buffer bytes(100'000);
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(i % 251);
    EXPECT_EQ(checksum(Bytes(bytes).first(1023)), 0xD3D91D80AC495685U);
    EXPECT_EQ(checksum(Bytes(bytes).first(1024)), 0xE5D78BAFA45B2AA5U);
    EXPECT_EQ(checksum(Bytes(bytes).first(100000)), 0x42C23AEEAD96750DU);
}

} // namespace
} // namespace galley
