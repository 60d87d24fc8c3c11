// A DDS file is `dds_magic`, a `Header`, an `Extension` if the header's code says so, then each
// slice with its mips from the largest down.

#pragma once

#include <array>
#include <cstdint>

namespace galley::dds {

/// How texels are stored: by a code, or by the masks of red, green, blue and alpha.
struct PixelDescription {
    static constexpr std::uint32_t with_alpha = 0x1;
    static constexpr std::uint32_t only_alpha = 0x2;
    static constexpr std::uint32_t with_code = 0x4;
    static constexpr std::uint32_t rgb = 0x40;
    static constexpr std::uint32_t luminance = 0x2'0000;
    static constexpr std::uint32_t signed_bump = 0x8'0000;

    std::uint32_t size = 32;
    std::uint32_t flags = 0; ///< of the above
    std::array<char, 4> code = {};
    std::uint32_t bits = 0;
    std::array<std::uint32_t, 4> masks = {};
};

/// All that Direct3D 9 knew.
struct Header {
    static constexpr std::uint32_t cube = 0x200;
    static constexpr std::uint32_t all_faces = 0xFC00;
    static constexpr std::uint32_t volume = 0x20'0000;

    std::uint32_t size = 124;
    std::uint32_t fields = 0; ///< which of the others count
    std::uint32_t height = 0;
    std::uint32_t width = 0;
    std::uint32_t pitch_or_size = 0;
    std::uint32_t depth = 0;
    std::uint32_t mip_count = 0;
    std::array<std::uint32_t, 11> reserved = {};
    PixelDescription pixels = {};
    std::uint32_t caps = 0;
    std::uint32_t kind = 0; ///< of the above
    std::array<std::uint32_t, 3> unused = {};
};
static_assert(sizeof(Header) == Header().size);

/// What Direct3D 10 added.
struct Extension {
    static constexpr std::array<char, 4> code = {'D', 'X', '1', '0'};
    static constexpr std::uint32_t texture_2d = 3;
    static constexpr std::uint32_t texture_3d = 4;
    static constexpr std::uint32_t cube = 0x4;
    static constexpr std::uint32_t straight_alpha = 1;
    static constexpr std::uint32_t premultiplied_alpha = 2;

    std::uint32_t dxgi_format = 0;
    std::uint32_t dimension = texture_2d;
    std::uint32_t flags = 0;
    std::uint32_t array_size = 1;
    std::uint32_t alpha_mode = 0; ///< in the lowest three bits
};

} // namespace galley::dds
