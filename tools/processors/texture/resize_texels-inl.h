// Pixels of each kind to floats and back. A vector holds one texel or two, which never mix.
#if defined(GALLEY_RESIZE_TEXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GALLEY_RESIZE_TEXELS_INL_H
#undef GALLEY_RESIZE_TEXELS_INL_H
#else
#define GALLEY_RESIZE_TEXELS_INL_H
#endif

#include "processors/texture/blocks/half.h"
#include "processors/texture/images/srgb.h"
#include "processors/texture/resize.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace galley::resizing::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Space = Filtering::Space;

/// Red, green, blue and alpha in linear light, from 0 to 1.
using Texel = std::array<float, 4>;

inline constexpr hn::FixedTag<float, 4> one_texel;
inline constexpr hn::CappedTag<float, 8> wide;
inline constexpr std::size_t texels_per_vector = hn::MaxLanes(wide) / 4;

template <class Tag>
HWY_INLINE hn::Vec<Tag> load_texels(Tag tag, const Texel* texels) {
    return hn::LoadU(tag, reinterpret_cast<const float*>(texels));
}

template <class Vector>
HWY_INLINE void store_texels(Vector vector, Texel* texels) {
    hn::StoreU(vector, hn::DFromV<Vector>(), reinterpret_cast<float*>(texels));
}

template <class Vector>
HWY_INLINE Vector times(Vector vector, float factor) {
    return hn::Mul(vector, hn::Set(hn::DFromV<Vector>(), factor));
}

/// `color` with the alpha of `other`.
template <class Vector>
HWY_INLINE Vector with_alpha_of(Vector color, Vector other) {
    constexpr hn::DFromV<Vector> tag;
    const auto alpha = hn::Dup128VecFromValues(hn::RebindToSigned<decltype(tag)>(), 0, 0, 0, -1);
    return hn::IfVecThenElse(hn::BitCast(tag, alpha), other, color);
}

template <class Vector>
HWY_INLINE Vector weighted(Vector texel) {
    return with_alpha_of(hn::Mul(texel, hn::Broadcast<3>(texel)), texel);
}

template <class Vector>
HWY_INLINE Vector unweighted(Vector texel) {
    return with_alpha_of(hn::Div(texel, hn::Broadcast<3>(texel)), texel);
}

template <class Vector>
HWY_INLINE Vector renormalised(Vector texel) {
    constexpr hn::DFromV<Vector> tag;
    const Vector half = hn::Set(tag, 0.5F);
    const Vector normal = hn::Sub(texel, half);
    const Vector squares = hn::Mul(normal, normal);
    const Vector length = hn::Sqrt(hn::Add(
        hn::Add(hn::Broadcast<0>(squares), hn::Broadcast<1>(squares)), hn::Broadcast<2>(squares)));
    const Vector unit = hn::Add(hn::Mul(normal, hn::Div(half, length)), half);
    // Opposite normals leave only the rounding of their 8 bits, which points nowhere.
    const auto is_noise = hn::Lt(length, hn::Set(tag, 1 / 128.0F));
    const Vector up = hn::Dup128VecFromValues(tag, 0.5F, 0.5F, 1, 0);
    return with_alpha_of(hn::IfThenElse(is_noise, up, unit), texel);
}

/// For pixels of integers.
template <class Channel, Space Meaning>
struct Codec {
    static constexpr std::size_t pixel_size = 4 * sizeof(Channel);
    static constexpr float full = (1U << 8 * sizeof(Channel)) - 1;

    /// The widest tag for `decode`. Four loads from a table are quicker than a gather.
    static constexpr hn::CappedTag<float, Meaning == Space::srgb ? 4 : 8> decoding = {};

    template <class Tag>
    static HWY_INLINE hn::Vec<Tag> decode(Tag tag, const std::uint8_t* pixels) {
        if constexpr (Meaning == Space::srgb) {
            return hn::Dup128VecFromValues(tag, srgb_to_linear(pixels[0]),
                                           srgb_to_linear(pixels[1]), srgb_to_linear(pixels[2]),
                                           srgb_tables.alpha[pixels[3]]);
        } else {
            const auto channels =
                hn::LoadU(hn::Rebind<Channel, Tag>(), reinterpret_cast<const Channel*>(pixels));
            const auto numbers = hn::PromoteTo(hn::RebindToSigned<Tag>(), channels);
            return times(hn::ConvertTo(tag, numbers), 1 / full);
        }
    }

    static HWY_INLINE void encode(hn::Vec<decltype(wide)> texels, std::uint8_t* pixels) {
        constexpr hn::RebindToSigned<decltype(wide)> integers;
        constexpr hn::Rebind<Channel, decltype(wide)> channels;
        if constexpr (Meaning == Space::normals) texels = renormalised(texels);
        texels = hn::Min(hn::Max(texels, hn::Zero(wide)), hn::Set(wide, 1));
        auto codes = hn::NearestInt(times(texels, full));
        if constexpr (Meaning == Space::srgb) { // as `fixed_to_srgb` does
            const auto light = hn::ConvertInRangeTo(integers, times(texels, SrgbTables::fixed_one));
            const auto offsets = hn::GatherIndex(
                integers, reinterpret_cast<const std::int32_t*>(srgb_tables.offset.data()),
                hn::ShiftRight<SrgbTables::place_bits>(light));
            codes = with_alpha_of(hn::ShiftRight<SrgbTables::place_bits>(hn::Add(light, offsets)),
                                  codes);
        }
        hn::StoreU(hn::DemoteTo(channels, codes), channels, reinterpret_cast<Channel*>(pixels));
    }
};

template <Space Meaning>
struct Codec<float, Meaning> {
    static constexpr std::size_t pixel_size = sizeof(Texel);
    static constexpr auto decoding = wide;

    /// No format holds more than a half does, and so no sum can overflow.
    template <class Tag>
    static HWY_INLINE hn::Vec<Tag> decode(Tag tag, const std::uint8_t* pixels) {
        const auto most = hn::Set(tag, from_half(half_max));
        return hn::Clamp(hn::LoadU(tag, reinterpret_cast<const float*>(pixels)), hn::Neg(most),
                         most);
    }

    static HWY_INLINE void encode(hn::Vec<decltype(wide)> texels, std::uint8_t* pixels) {
        if constexpr (Meaning == Space::normals) texels = renormalised(texels);
        hn::StoreU(texels, wide, reinterpret_cast<float*>(pixels));
    }
};

} // namespace galley::resizing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
