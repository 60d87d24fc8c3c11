#include <galley/core/hash.h>

#include "core/sha256_rounds.h"

#include <algorithm>

namespace galley {
namespace {

/// The fractions of the square roots of the first 8 primes.
constexpr std::array<std::uint32_t, 8> initial_state = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

constexpr std::string_view hex_digits = "0123456789abcdef";

std::array<std::uint32_t, 64> message_schedule(const std::uint8_t* block) {
    std::array<std::uint32_t, 64> w = {};
    for (std::size_t i = 0; i < 64; ++i) w[i / 4] = w[i / 4] << 8 | block[i];
    for (std::size_t i = 16; i < 64; ++i) {
        const std::uint32_t x = w[i - 15];
        const std::uint32_t y = w[i - 2];
        w[i] = w[i - 16] + (std::rotr(x, 7) ^ std::rotr(x, 18) ^ x >> 3) + w[i - 7] +
               (std::rotr(y, 17) ^ std::rotr(y, 19) ^ y >> 10);
    }
    return w;
}

void compress_portably(std::uint32_t* state, const std::uint8_t* blocks, std::size_t count) {
    for (; count > 0; --count, blocks += 64) {
        const std::array<std::uint32_t, 64> w = message_schedule(blocks);
        std::array<std::uint32_t, 8> v = {};
        std::copy_n(state, 8, v.begin());
        for (std::size_t i = 0; i < 64; ++i) {
            const auto [a, b, c, d, e, f, g, h] = v;
            const std::uint32_t t1 = h + (std::rotr(e, 6) ^ std::rotr(e, 11) ^ std::rotr(e, 25)) +
                                     ((e & f) ^ (~e & g)) + sha256_round_constants[i] + w[i];
            const std::uint32_t t2 = (std::rotr(a, 2) ^ std::rotr(a, 13) ^ std::rotr(a, 22)) +
                                     ((a & b) ^ (a & c) ^ (b & c));
            v = {t1 + t2, a, b, c, d + t1, e, f, g};
        }
        for (std::size_t i = 0; i < 8; ++i) state[i] += v[i];
    }
}

} // namespace

Sha256::Sha256(Engine engine) : compress_(compress_portably), state_(initial_state) {
    static const Sha256Compress hardware = hardware_sha256(); // asking the CPU is slow in a VM
    if (engine == Engine::fastest && hardware != nullptr) compress_ = hardware;
}

void Sha256::update(Bytes bytes) {
    const std::size_t held = length_ % 64;
    length_ += bytes.size();
    if (held != 0) {
        const std::size_t taken = std::min(bytes.size(), 64 - held);
        std::copy_n(bytes.begin(), taken, partial_.data() + held);
        if (held + taken < 64) return;
        compress_(state_.data(), partial_.data(), 1);
        bytes = bytes.subspan(taken);
    }
    compress_(state_.data(), bytes.data(), bytes.size() / 64);
    std::ranges::copy(bytes.last(bytes.size() % 64), partial_.begin());
}

Digest Sha256::finish() {
    std::array<std::uint8_t, 72> padding = {0x80};
    const std::size_t size = 9 + (119 - length_ % 64) % 64;
    for (std::size_t i = 0; i < 8; ++i) {
        padding[size - 1 - i] = static_cast<std::uint8_t>(length_ * 8 >> (8 * i));
    }
    update(Bytes(padding).first(size));

    Digest digest;
    for (std::size_t i = 0; i < 32; ++i) {
        digest.bytes[i] = static_cast<std::uint8_t>(state_[i / 4] >> (24 - 8 * (i % 4)));
    }
    return digest;
}

Digest sha256(Bytes bytes) {
    Sha256 hasher;
    hasher.update(bytes);
    return hasher.finish();
}

std::string Digest::hex() const {
    std::string text;
    text.reserve(64);
    for (const std::uint8_t byte : bytes) text += {hex_digits[byte >> 4U], hex_digits[byte & 15U]};
    return text;
}

std::optional<Digest> Digest::from_hex(std::string_view text) {
    if (text.size() != 64 || text.find_first_not_of(hex_digits) != text.npos) return std::nullopt;
    Digest digest;
    for (std::size_t i = 0; i < 32; ++i) {
        const std::size_t byte =
            hex_digits.find(text[2 * i]) * 16 + hex_digits.find(text[2 * i + 1]);
        digest.bytes[i] = static_cast<std::uint8_t>(byte);
    }
    return digest;
}

} // namespace galley
