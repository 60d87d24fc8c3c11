#include "processors/model/gltf_topology.h"

#include <algorithm>

namespace galley {
namespace {

using Indices = std::vector<std::uint32_t>;

/// For a few indices that lie far apart, where a table would cost more than they are worth.
Elements keep_by_sorting(std::span<std::uint32_t> indices) {
    Indices used(indices.begin(), indices.end());
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::uint32_t& index : indices) {
        index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
    }
    return {used[0], static_cast<std::uint32_t>(used.size()), std::move(used)};
}

} // namespace

Topology topology_of(PrimitiveMode mode) {
    if (mode == PrimitiveMode::points) return Topology::points;
    return mode < PrimitiveMode::triangles ? Topology::lines : Topology::triangles;
}

Indices as_list(Indices corners, PrimitiveMode mode) {
    using enum PrimitiveMode;
    if (mode == points || mode == lines || mode == triangles) return corners;
    if (mode == line_loop && corners.size() > 1) corners.push_back(corners[0]);
    const std::size_t width = mode < triangles ? 2 : 3;
    Indices list;
    list.reserve(corners.size() * width);
    for (std::size_t i = 0; i + width <= corners.size(); ++i) {
        if (width == 2) {
            list.insert(list.end(), {corners[i], corners[i + 1]});
        } else if (mode == triangle_fan) {
            list.insert(list.end(), {corners[i + 1], corners[i + 2], corners[0]});
        } else {
            list.insert(list.end(), {corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]});
        }
    }
    return list;
}

std::optional<std::size_t> Elements::find(std::uint32_t element) const {
    if (listed.empty()) {
        return element - first < count ? std::optional(element - first) : std::nullopt;
    }
    const auto found = std::ranges::lower_bound(listed, element);
    if (found == listed.end() || *found != element) return std::nullopt;
    return found - listed.begin();
}

IndexRange range_of(std::span<const std::uint32_t> indices) {
    std::uint32_t lowest = indices[0];
    std::uint32_t highest = indices[0];
    for (const std::uint32_t index : indices) {
        lowest = std::min(lowest, index);
        highest = std::max(highest, index);
    }
    return {lowest, highest};
}

Elements keep_used_vertices(std::span<std::uint32_t> indices, IndexRange range) {
    const std::uint32_t lowest = range.lowest;
    const std::uint32_t size = range.highest - lowest + 1;
    if (size / 16 > indices.size()) return keep_by_sorting(indices);

    std::vector<std::uint8_t> flags(size);
    std::uint8_t* const is_used = flags.data();
    for (const std::uint32_t index : indices) is_used[index - lowest] = 1;
    if (std::ranges::find(flags, 0) == flags.end()) {
        if (lowest != 0) std::ranges::for_each(indices, [=](auto& index) { index -= lowest; });
        return {lowest, size};
    }

    Elements used = {lowest};
    Indices rank(size);
    for (std::uint32_t i = 0; i < size; ++i) {
        if (is_used[i] == 0) continue;
        rank[i] = used.count++;
        used.listed.push_back(lowest + i);
    }
    for (std::uint32_t& index : indices) index = rank[index - lowest];
    return used;
}

} // namespace galley
