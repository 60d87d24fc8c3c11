#pragma once

#include <galley/core/bytes.h>

#include <array>
#include <compare>
#include <optional>
#include <string>

namespace galley {

/// A SHA-256 value: the name of some content.
struct Digest {
    std::array<std::uint8_t, 32> bytes = {};

    /// 64 digits in lower case.
    [[nodiscard]] std::string hex() const;

    /// The inverse of `hex`; nothing for any other text.
    [[nodiscard]] static std::optional<Digest> from_hex(std::string_view text);

    friend auto operator<=>(const Digest&, const Digest&) = default;
};

/// SHA-256 (FIPS 180-4) of data that comes in pieces, on the CPU's instructions where it has them.
class Sha256 {
public:
    /// Which code does the work. The result is the same.
    enum class Engine : std::uint8_t { fastest, portable };

    explicit Sha256(Engine engine = Engine::fastest);

    /// Appends `bytes` to the message.
    void update(Bytes bytes);

    /// The hash of the message. The hasher is used up afterwards.
    [[nodiscard]] Digest finish();

private:
    void (*compress_)(std::uint32_t* state, const std::uint8_t* blocks, std::size_t count);
    std::array<std::uint32_t, 8> state_;
    std::array<std::uint8_t, 64> partial_ = {};
    std::uint64_t length_ = 0;
};

/// SHA-256 of `bytes`.
[[nodiscard]] Digest sha256(Bytes bytes);

/// XXH3 of `bytes`: for noticing damage and for hash tables, never for naming content.
[[nodiscard]] std::uint64_t checksum(Bytes bytes);

} // namespace galley
