#pragma once

#include "processors/model/assimp/fbx_records.h"

namespace galley {

/// The units of FBX time in a second.
inline constexpr double fbx_ticks_a_second = 46186158000;

/// One number over time. Before its first key and after its last, that key holds.
class FbxCurve {
public:
    /// From an `AnimationCurve` record.
    explicit FbxCurve(const FbxRecord& record);

    [[nodiscard]] bool empty() const { return keys_.empty(); }

    /// It must not be empty.
    [[nodiscard]] double at(double seconds) const;

    /// Appends times between which straight lines follow it closely. With `is_angle`, that holds
    /// for what it turns too.
    void add_times(std::vector<double>& times, bool is_angle) const;

private:
    /// With the way to the next.
    struct Key {
        double time = 0, value = 0;
        std::uint32_t flags = 0;
        std::array<double, 2> slopes = {};                  ///< at its start and its end
        std::array<double, 2> weights = {1.0 / 3, 1.0 / 3}; ///< the share of it that each governs
    };

    void read_attributes(const FbxRecord& record);
    [[nodiscard]] double automatic_slope(std::size_t key) const;

    std::vector<Key> keys_;
};

} // namespace galley
