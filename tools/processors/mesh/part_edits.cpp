#include "processors/mesh/part_edits.h"

#include <algorithm>
#include <atomic>
#include <cmath>

namespace galley {
namespace {

bool are_equal_in(std::span<const float> values, std::size_t width, std::size_t a, std::size_t b) {
    return values.empty() ||
           std::equal(&values[a * width], &values[a * width] + width, &values[b * width]);
}

bool move_alike(const ImportedPart& part, std::size_t a, std::size_t b) {
    const auto is_alike = [&](const VertexStream& stream) {
        return stream.semantic < Semantic::joints || are_equal_in(stream.values, 4, a, b);
    };
    const auto morphs_alike = [&](const PartMorph& morph) {
        return are_equal_in(morph.delta(Semantic::position), 3, a, b);
    };
    return std::ranges::all_of(part.streams, is_alike) &&
           std::ranges::all_of(part.morphs, morphs_alike);
}

bool is_degenerate(const ImportedPart& part, std::size_t triangle) {
    const float* positions = part.streams[0].values.data();
    const auto coincide = [&](std::size_t a, std::size_t b) {
        const float *p = positions + 3 * a, *q = positions + 3 * b;
        return p[0] == q[0] && p[1] == q[1] && p[2] == q[2] && move_alike(part, a, b);
    };
    const std::uint32_t* corners = &part.indices[3 * triangle];
    return coincide(corners[0], corners[1]) || coincide(corners[1], corners[2]) ||
           coincide(corners[2], corners[0]);
}

std::vector<float*> sets_of(ImportedPart& part, Semantic semantic) {
    std::vector<float*> sets;
    for (VertexStream& stream : part.streams) {
        if (stream.semantic == semantic) sets.push_back(stream.values.data());
    }
    return sets;
}

} // namespace

void keep_vertices(ImportedPart& part, std::span<const std::uint32_t> vertices) {
    for (VertexStream& stream : part.streams) {
        stream.values = gather(stream.values, width_of(stream.semantic), vertices);
    }
    for (PartMorph& morph : part.morphs) {
        for (VertexStream& delta : morph.deltas) {
            delta.values = gather(delta.values, delta_width_of(delta.semantic), vertices);
        }
    }
}

void drop_streams(ImportedPart& part, FunctionRef<bool(const VertexStream&)> is_unwanted) {
    std::erase_if(part.streams, is_unwanted);
    for (PartMorph& morph : part.morphs) {
        std::erase_if(morph.deltas, [&](const VertexStream& delta) {
            return part.stream(delta.semantic, delta.set) == nullptr;
        });
    }
}

std::uint32_t drop_degenerates(ImportedPart& part, JobSystem& jobs) {
    if (part.topology != Topology::triangles) return 0;
    std::atomic<std::uint32_t> count = 0;
    for_each_index(jobs, part.indices.size() / 3, mesh_grain, [&](std::size_t triangle) {
        if (!is_degenerate(part, triangle)) return;
        part.indices[3 * triangle] = no_index;
        ++count;
    });
    if (count == 0) return 0;

    std::size_t kept = 0;
    for (std::size_t i = 0; i < part.indices.size(); i += 3) {
        if (part.indices[i] == no_index) continue;
        for (std::size_t k = i; k < i + 3; ++k) part.indices[kept++] = part.indices[k];
    }
    part.indices.resize(kept);
    keep_vertices(part, renumber(part.indices));
    return count;
}

void keep_strongest_joints(ImportedPart& part, std::size_t sets) {
    const std::vector<float*> joints = sets_of(part, Semantic::joints);
    const std::vector<float*> weights = sets_of(part, Semantic::weights);
    const std::size_t given = std::min(joints.size(), weights.size());
    if (given <= sets) return;

    std::vector<std::pair<float, float>> influences(4 * given); // weight and joint
    for (std::size_t at = 0; at < 4 * part.vertex_count(); at += 4) {
        for (std::size_t i = 0; i < influences.size(); ++i) {
            influences[i] = {weights[i / 4][at + i % 4], joints[i / 4][at + i % 4]};
        }
        std::ranges::sort(influences, std::greater());
        float sum = 0;
        for (std::size_t i = 0; i < 4 * sets; ++i) sum += influences[i].first;
        for (std::size_t i = 0; i < 4 * sets; ++i) {
            weights[i / 4][at + i % 4] = sum > 0 ? influences[i].first / sum : 0;
            joints[i / 4][at + i % 4] = influences[i].second;
        }
    }
}

// It is the running sum that is rounded, so the total is exact and a weight of zero stays zero.
float round_weights(ImportedPart& part, double steps) {
    const std::vector<float*> weights = sets_of(part, Semantic::weights);
    double worst = 0;
    for (std::size_t at = 0; at < 4 * part.vertex_count() && !weights.empty(); at += 4) {
        double sum = 0, given = 0;
        for (float* set : weights) {
            double square = 0;
            for (float& weight : std::span(set + at, 4)) {
                const double exact = weight;
                sum += exact;
                const double due = std::min(std::round(sum * steps), steps);
                weight = static_cast<float>((due - given) / steps);
                given = due;
                square += (weight - exact) * (weight - exact);
            }
            worst = std::max(worst, square);
        }
    }
    return static_cast<float>(std::sqrt(worst));
}

} // namespace galley
