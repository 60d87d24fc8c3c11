#include "processors/font/font_variations.h"

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

/// How much of a region's deltas apply: a tent on each axis, and their product.
double share_of(FontTable region, std::size_t axes, std::span<const double> coordinates) {
    double share = 1;
    for (std::size_t axis = 0; axis < axes; ++axis) {
        const auto field = [&](std::size_t i) { return region.i16(axis * 6 + i * 2) / 16384.0; };
        const double start = field(0), peak = field(1), end = field(2);
        const double at = axis < coordinates.size() ? coordinates[axis] : 0;
        if (peak == 0 || at == peak || start > peak || peak > end || (start < 0 && end > 0))
            continue;
        if (at <= start || at >= end) return 0;
        share *= at < peak ? (at - start) / (peak - start) : (end - at) / (end - peak);
    }
    return share;
}

double signed_field(FontTable row, std::size_t at, std::size_t size) {
    if (size == 1) return static_cast<std::int8_t>(row.u8(at));
    return size == 2 ? row.i16(at) : static_cast<std::int32_t>(row.u32(at));
}

} // namespace

FontVariations::FontVariations(FontTable gdef, std::span<const double> coordinates) {
    if (coordinates.empty() || gdef.empty() || gdef.u32(0) < 0x10003 || gdef.u32(14) == 0) return;
    store_ = gdef.from(gdef.u32(14));
    const FontTable regions = store_->from(store_->u32(2));
    const std::size_t axes = regions.u16(0);
    for (std::size_t i = 0; i < regions.u16(2); ++i)
        region_shares_.push_back(share_of(regions.from(4 + i * axes * 6), axes, coordinates));
}

int FontVariations::delta(FontTable device) const {
    constexpr std::uint16_t variation_index = 0x8000;
    if (!store_ || device.empty() || device.u16(4) != variation_index) return 0;
    const std::size_t outer = device.u16(0), inner = device.u16(2);
    if (outer >= store_->u16(6)) return 0;
    const FontTable data = store_->from(store_->u32(8 + 4 * outer));
    if (inner >= data.u16(0)) return 0;

    // A row has a delta for each of its regions, of which the first are twice as wide.
    const std::size_t regions = data.u16(4);
    const std::size_t wide = data.u16(2) & 0x7FFFU;
    const std::size_t narrow_size = data.u16(2) >= 0x8000 ? 2 : 1;
    std::size_t at = 6 + 2 * regions + inner * (regions + wide) * narrow_size;
    double sum = 0;
    for (std::size_t i = 0; i < regions; ++i) {
        const std::size_t size = i < wide ? narrow_size * 2 : narrow_size;
        const std::size_t region = data.u16(6 + 2 * i);
        if (region < region_shares_.size())
            sum += region_shares_[region] * signed_field(data, at, size);
        at += size;
    }
    return static_cast<int>(std::floor(std::clamp(sum, -65536.0, 65536.0) + 0.5));
}

} // namespace galley
