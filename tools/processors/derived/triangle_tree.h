// Two questions about a surface, each in about logarithmic time: how far it is from a point, and
// how often it winds around that point.
//
// The winding number is the solid angle of all triangles, over that of a sphere (Jacobson, Kavan
// and Sorkine-Hornung, 2013). It is 1 inside a closed surface, 2 where two overlap, and falls off
// smoothly across a hole, so it tells inside from outside where counting a ray's crossings fails.
// A far branch of the tree counts as one patch with the sum of its areas (Barill and others, 2018).

#pragma once

#include "processors/derived/surface.h"

namespace galley {

/// Any number of threads may ask.
class TriangleTree {
public:
    /// `surface` must have a triangle, and outlive the tree.
    explicit TriangleTree(const Surface& surface);

    /// Exact. `hint` is any triangle, and becomes the nearest: passing it on from one point to its
    /// neighbour saves much of the search. The search ends early, with a distance that may be too
    /// large, at the first triangle within `near_enough`.
    [[nodiscard]] double distance(Point point, std::uint32_t& hint, double near_enough = 0) const;

    /// To within a few hundredths.
    [[nodiscard]] double winding_number(Point point) const;

private:
    struct Node {
        Bounds box;
        std::uint32_t first = 0; ///< a leaf's in `order_`; otherwise the first of its two children
        std::uint32_t count = 0; ///< of a leaf's triangles; otherwise zero
    };

    /// A node's triangles, as seen from afar.
    struct Patch {
        Point center, area;
        double weight = 0; ///< the sum of their areas, whichever way they face
        double radius = 0;
    };

    void build(std::uint32_t node, std::span<std::uint32_t> triangles,
               std::span<const Float3> centroids);

    const Surface* surface_;
    std::vector<std::uint32_t> order_;
    std::vector<Node> nodes_;
    std::vector<Patch> patches_; ///< one for each node
};

} // namespace galley
