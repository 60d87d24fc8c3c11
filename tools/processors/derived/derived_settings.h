#pragma once

#include <galley/data/type.h>

namespace galley {

/// The section `collision` of rules and sidecars.
struct CollisionSettings {
    bool enabled = false;
    float error = 0;
};

/// The section `sdf`.
struct DistanceFieldSettings {
    bool enabled = false;
    std::uint32_t resolution = 64;
    std::uint32_t padding = 2;
    bool has_inside = true;
};

/// The section `clusters`.
struct ClusterSettings {
    bool enabled = false;
    std::uint32_t page_kib = 64;
};

/// The keys by which documents know these types.
void describe(StructType<CollisionSettings>& type);
void describe(StructType<DistanceFieldSettings>& type);
void describe(StructType<ClusterSettings>& type);

} // namespace galley
