#include "processors/texture/images/bit_fields.h"

#include <limits>

namespace galley {
namespace {

/// One channel's run of bits.
struct Field {
    Field(std::uint64_t mask)
        : shift(mask == 0 ? 0 : std::countr_zero(mask)), most(mask >> shift) {}

    [[nodiscard]] std::uint64_t of(std::uint64_t pixel) const { return (pixel >> shift) & most; }

    int shift;
    std::uint64_t most;
};

using Fields = std::array<Field, 4>;

template <class Channel>
Channel scaled(std::uint64_t value, std::uint64_t most, bool is_signed) {
    constexpr std::uint64_t full = std::numeric_limits<Channel>::max();
    if (is_signed && most > 1) {
        // Flipping the sign bit puts the values in order. The two lowest both mean -1.
        value = std::max<std::uint64_t>(value ^ (most / 2 + 1), 1) - 1;
        --most;
    }
    return static_cast<Channel>((value * full + most / 2) / most);
}

template <class Channel, std::size_t Size>
void unpack_pixels(Fields fields, bool is_signed, const std::uint8_t* from, std::size_t count,
                   std::uint8_t* out) {
    using Rgba = std::array<Channel, 4>;
    constexpr Channel full = std::numeric_limits<Channel>::max();
    const Channel missing_alpha = fields[3].most == 0 ? full : 0;
    const auto each = [&](auto channel) {
        for (std::size_t x = 0; x < count; ++x) {
            std::uint64_t pixel = 0;
            for (std::size_t at = 0; at < Size; ++at) {
                pixel |= std::uint64_t{from[x * Size + at]} << 8 * at;
            }
            store(out + x * sizeof(Rgba),
                  Rgba{channel(fields[0], pixel), channel(fields[1], pixel),
                       channel(fields[2], pixel),
                       static_cast<Channel>(channel(fields[3], pixel) | missing_alpha)});
        }
    };
    const auto is_whole = [](const Field& field) { return field.most == 0 || field.most == full; };
    if (!is_signed && std::ranges::all_of(fields, is_whole)) {
        each(
            [](Field field, std::uint64_t pixel) { return static_cast<Channel>(field.of(pixel)); });
    } else {
        each([&](Field field, std::uint64_t pixel) {
            return field.most == 0 ? Channel{}
                                   : scaled<Channel>(field.of(pixel), field.most, is_signed);
        });
    }
}

template <class Channel>
auto unpacker_of(std::uint32_t bytes) {
    switch (bytes) {
    case 1: return unpack_pixels<Channel, 1>;
    case 2: return unpack_pixels<Channel, 2>;
    case 3: return unpack_pixels<Channel, 3>;
    case 4: return unpack_pixels<Channel, 4>;
    case 6: return unpack_pixels<Channel, 6>;
    default: return unpack_pixels<Channel, 8>;
    }
}

} // namespace

Depth BitFields::depth() const {
    const bool wide = std::ranges::any_of(masks, [](Field field) { return field.most > 0xFF; });
    return wide ? Depth::u16 : Depth::u8;
}

void BitFields::unpack(const std::uint8_t* from, std::size_t count, std::uint8_t* out) const {
    const auto unpacker =
        depth() == Depth::u8 ? unpacker_of<std::uint8_t>(bytes) : unpacker_of<std::uint16_t>(bytes);
    unpacker({masks[0], masks[1], masks[2], masks[3]}, is_signed, from, count, out);
}

} // namespace galley
