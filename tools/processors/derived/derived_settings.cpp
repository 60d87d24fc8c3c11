#include "processors/derived/derived_settings.h"

namespace galley {

void describe(StructType<CollisionSettings>& type) {
    type.name("CollisionSettings")
        .field("enabled", &CollisionSettings::enabled, "Whether each mesh gives a #collision/Name.")
        .field("error", &CollisionSettings::error,
               "How many metres simplifying may move the surface; 0 keeps every triangle.",
               {.min = 0});
}

void describe(StructType<DistanceFieldSettings>& type) {
    using Settings = DistanceFieldSettings;
    type.name("DistanceFieldSettings")
        .field("enabled", &Settings::enabled, "Whether each mesh gives a #sdf/Name.")
        .field("resolution", &Settings::resolution, "Cells along the mesh's longest side.",
               {.min = 2, .max = 512})
        .field("padding", &Settings::padding, "Cells around the mesh on every side.", {.max = 64})
        .field("signed", &Settings::has_inside,
               "If false, no distance is negative: for leaves, cloth and other sheets.");
}

void describe(StructType<ClusterSettings>& type) {
    type.name("ClusterSettings")
        .field("enabled", &ClusterSettings::enabled,
               "Whether each mesh gives a #clusters/Name and a #pages/Name.")
        .field("page_kib", &ClusterSettings::page_kib, "The size of a page, in KiB.",
               {.min = 8, .max = 4096});
}

} // namespace galley
