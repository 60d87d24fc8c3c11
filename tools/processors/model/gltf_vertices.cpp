#include "processors/model/gltf_vertices.h"

#include "processors/geometry/placement.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

/// Brings the first three of every `width` values to unit length. False if any had no length.
bool normalize(std::span<float> values, std::size_t width) {
    bool all_sound = true;
    for (std::size_t i = 0; i < values.size(); i += width) {
        const float* given = &values[i];
        const float square = given[0] * given[0] + given[1] * given[1] + given[2] * given[2];
        if (std::abs(square - 1) < 1e-4F) continue;
        const std::optional<Float3> unit = normalized({given[0], given[1], given[2]});
        all_sound = all_sound && unit;
        std::ranges::copy(unit.value_or(Float3{0, 1, 0}), &values[i]);
    }
    return all_sound;
}

bool is_no_joint(float value) {
    return value < 0 || value > 65535 || value != static_cast<float>(static_cast<int>(value));
}

/// The four joints of one set at each vertex, and their weights.
struct Influences {
    float* joints;
    float* weights;
};

/// False if the vertex had no weight at all.
bool balance(std::span<const Influences> sets, std::size_t vertex) {
    const std::size_t first = 4 * vertex;
    double sum = 0;
    for (const auto& [joints, weights] : sets) {
        for (std::size_t i = first; i < first + 4; ++i) {
            if (weights[i] <= 0) joints[i] = weights[i] = 0;
            sum += weights[i];
        }
    }
    if (sum == 0) sets[0].weights[first] = 1;
    if (sum == 0 || std::abs(sum - 1) < 1e-6) return sum > 0;
    for (const auto& [joints, weights] : sets) {
        for (std::size_t i = first; i < first + 4; ++i) {
            weights[i] = static_cast<float>(weights[i] / sum);
        }
    }
    return true;
}

} // namespace

void mend_numbers(GltfFile& file, std::span<float> values, JsonValue where) {
    if (!find_not_finite(values)) return;
    std::ranges::replace_if(values, [](float value) { return !std::isfinite(value); }, 0.0F);
    file.warn("vertex values that are not finite are set to 0", where);
}

void mend_stream(GltfFile& file, VertexStream& stream, const Elements& vertices, JsonValue where) {
    std::vector<float>& values = stream.values;
    const std::uint32_t width = width_of(stream.semantic);
    if (stream.semantic == Semantic::position) {
        if (const auto at = find_not_finite(values)) {
            where.fail(concat("vertex ", vertices[*at / width], " is not finite"));
        }
        return;
    }
    mend_numbers(file, values, where);
    if (stream.semantic == Semantic::normal || stream.semantic == Semantic::tangent) {
        if (normalize(values, width)) return;
        file.warn("normals and tangents of no length are set to point up", where);
    } else if (stream.semantic == Semantic::joints) {
        const auto bad = std::ranges::find_if(values, is_no_joint);
        if (bad == values.end()) return;
        where.fail(concat("vertex ", vertices[std::size_t(bad - values.begin()) / width],
                          " names the joint ", *bad, ", which is no index"));
    }
}

void mend_skinning(GltfFile& file, ImportedPart& part, JsonValue where) {
    std::vector<Influences> sets;
    for (VertexStream& joints : part.streams) {
        if (joints.semantic != Semantic::joints) continue;
        for (VertexStream& weights : part.streams) {
            if (weights.semantic != Semantic::weights || weights.set != joints.set) continue;
            if (joints.set == sets.size()) {
                sets.push_back({joints.values.data(), weights.values.data()});
            }
        }
    }
    const auto is_unpaired = [&](const VertexStream& stream) {
        return (stream.semantic == Semantic::joints || stream.semantic == Semantic::weights) &&
               stream.set >= sets.size();
    };
    if (std::ranges::any_of(part.streams, is_unpaired)) {
        where.fail("JOINTS_n and WEIGHTS_n must come in pairs, numbered from 0");
    }
    if (sets.empty()) return;
    bool all_sound = true;
    for (std::size_t i = 0; i < part.vertex_count(); ++i) all_sound &= balance(sets, i);
    if (!all_sound) file.warn("vertices without any weight follow the first joint", where);
}

} // namespace galley
