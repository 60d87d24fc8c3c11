#include "processors/mesh/pieces.h"
#include "processors/mesh/sample_mesh_test.h"

#include <set>

namespace galley {
namespace {

using Triangle = std::array<std::uint32_t, 3>;

std::vector<Triangle> triangles_of(const MeshView& mesh, const MeshPart& part) {
    std::vector<Triangle> triangles;
    for (std::uint32_t at = part.first_index; at < part.first_index + part.index_count; at += 3) {
        triangles.push_back({mesh.index(at), mesh.index(at + 1), mesh.index(at + 2)});
    }
    return triangles;
}

/// The edges of a level that have a triangle on one side only, by their ends' positions.
std::set<std::pair<Float4, Float4>> open_edges(const CookedMesh& cooked, std::size_t level) {
    const VertexAttribute position = cooked.attribute(Semantic::position);
    std::set<std::pair<Float4, Float4>> open;
    for (std::size_t i = 0; i < cooked.view.part_count(); ++i) {
        for (const Triangle& triangle : triangles_of(cooked.view, cooked.view.part(i, level))) {
            for (std::size_t k = 0; k < 3; ++k) {
                const Float4 from = cooked.view.value(position, triangle[k]);
                const Float4 to = cooked.view.value(position, triangle[(k + 1) % 3]);
                if (open.erase({to, from}) == 0) open.emplace(from, to);
            }
        }
    }
    return open;
}

TEST(Lods, HalveTheTrianglesAndStateTheirErrors) {
    for (const float smooth_angle : {0.F, 180.F}) {
        const CookedMesh cooked(sheet(64, hills), {{.smooth_angle = smooth_angle}});
        const VertexAttribute position = cooked.attribute(Semantic::position);
        ASSERT_GE(cooked.view.lod_count(), 5U);
        for (std::size_t level = 1; level < cooked.view.lod_count(); ++level) {
            const MeshLod lod = cooked.view.lod(level), before = cooked.view.lod(level - 1);
            EXPECT_LE(lod.triangle_count, before.triangle_count * 3 / 4);
            EXPECT_EQ(3 * lod.triangle_count, cooked.view.part(0, level).index_count);
            EXPECT_LE(lod.error, 0.1F);
            double worst = 0;
            for (const Triangle& triangle : triangles_of(cooked.view, cooked.view.part(0, level))) {
                Point sum;
                for (const auto at : triangle)
                    sum = sum + direction_of(cooked.view.value(position, at));
                Float3 centre = {};
                (sum * (1.0 / 3)).store(centre.data());
                worst = std::max<double>(worst,
                                         std::abs(centre[2] - hill_height(centre[0], centre[1])));
            }
            EXPECT_LE(worst, 2 * lod.error) << level;
            EXPECT_GE(worst, lod.error / 8) << level;
        }
    }
    EXPECT_EQ(CookedMesh(sheet(64, hills), {{.lods = 0}}).view.lod_count(), 1U);
    EXPECT_EQ(CookedMesh(sheet(4, hills)).view.lod_count(), 1U);
}

// The larger is cut into pieces.
TEST(Lods, OpenNoCrackBetweenPartsOrPiecesAndMixNoParts) {
    for (const std::uint32_t side : {32U, 130U}) {
        const ImportedMesh mesh = {"", {sheet(side, hills), sheet(side, [](float u, float v) {
                                            return hills(u + 1, v);
                                        })}};
        const CookedMesh cooked(mesh, {{.smooth_angle = side == 32 ? 0.F : 180.F, .lods = 3}});
        ASSERT_EQ(cooked.view.lod_count(), 4U);
        for (const auto& [from, to] : open_edges(cooked, 3)) {
            const auto is_near = [](float a, float b) { return std::abs(a - b) < 0.1F; };
            const auto both = [&](std::size_t k, float at) {
                return is_near(from[k], at) && is_near(to[k], at);
            };
            EXPECT_TRUE(both(0, 0) || both(0, 2) || both(1, 0) || both(1, 1));
        }
        for (std::uint32_t i = 0; i < 2; ++i) {
            for (const Triangle& triangle : triangles_of(cooked.view, cooked.view.part(i, 3))) {
                for (const auto vertex : triangle) {
                    ASSERT_EQ(vertex >= cooked.built.first_vertices[1], i == 1);
                }
            }
        }
    }
}

TEST(Lods, KeepOpenEdgesOnlyIfAsked) {
    for (const bool locks : {false, true}) {
        const CookedMesh cooked(sheet(32, hills), {{.lods = 3, .lod_lock_border = locks}});
        ASSERT_EQ(cooked.view.lod_count(), 4U);
        EXPECT_EQ(open_edges(cooked, 3) == open_edges(cooked, 0), locks);
    }
}

TEST(Lods, KeepTheOrderOfBlendedLayersThatAreCutIntoPieces) {
    constexpr std::uint32_t side = 130, layer = (side + 1) * (side + 1);
    static_assert(4 * side * side > Pieces::limit);
    ImportedPart part = sheet(side, hills);
    const ImportedPart upper = sheet(side, [](float u, float v) { return Float3{u, v, 0.2F}; });
    for (const std::uint32_t index : upper.indices) part.indices.push_back(layer + index);
    for (std::size_t i = 0; i < part.streams.size(); ++i) {
        std::ranges::copy(upper.streams[i].values, std::back_inserter(part.streams[i].values));
    }
    const CookedMesh cooked(part, {{.smooth_angle = 180, .lods = 1}, {.keeps_order = true}});
    ASSERT_EQ(cooked.view.lod_count(), 2U);
    EXPECT_TRUE(std::ranges::is_partitioned(triangles_of(cooked.view, cooked.view.part(0, 1)),
                                            [](const Triangle& t) { return t[0] < layer; }));
}

TEST(Lods, KeepWhatOnlyASkinOrAMorphTargetShows) {
    constexpr std::size_t side = 32, count = (side + 1) * (side + 1), spot = 11 * (side + 1) + 13;
    for (const Semantic by :
         {Semantic::joints, Semantic::position, Semantic::uv, Semantic::color}) {
        ImportedMesh mesh = {"", {sheet(side, [](float u, float v) { return Float3{u, v, 0}; })}};
        if (by == Semantic::joints) {
            std::vector<float> joints(4 * count), weights(4 * count);
            for (std::size_t i = 0; i < count; ++i) weights[4 * i] = 1;
            joints[4 * spot] = 1;
            mesh.parts[0].streams.push_back({Semantic::joints, 0, joints});
            mesh.parts[0].streams.push_back({Semantic::weights, 0, weights});
        } else {
            mesh.targets.resize(1);
            VertexStream delta = {by, 0, std::vector<float>(width_of(by) * count)};
            if (!mesh.parts[0].stream(by)) mesh.parts[0].streams.push_back(delta);
            delta.values[width_of(by) * (spot + 1) - 1] = by == Semantic::position ? 0.001F : 0.5F;
            mesh.parts[0].morphs = {{.deltas = {delta}}};
        }
        const CookedMesh cooked(mesh, {{.smooth_angle = 180}});
        const MeshPart part = cooked.view.part(0, 2);
        bool is_kept = false;
        for (std::uint32_t at = part.first_index; at < part.first_index + part.index_count; ++at) {
            is_kept |=
                cooked.corner(Semantic::position, at) == Float4{13.F / side, 11.F / side, 0, 1};
        }
        EXPECT_TRUE(is_kept) << name_of(by);
    }
}

Triangle lowest_first(Triangle triangle) {
    std::ranges::rotate(triangle, std::ranges::min_element(triangle));
    return triangle;
}

TEST(Meshlets, HoldEachTriangleOnceAndCullOnlyWhatFacesAway) {
    const MeshSettings settings = {.smooth_angle = 180, .meshlets = true, .meshlet_vertices = 32};
    const CookedMesh cooked(sheet(40, hills), {settings});
    const MeshView& mesh = cooked.view;
    const auto place = [&](std::uint32_t vertex) {
        return direction_of(mesh.value(cooked.attribute(Semantic::position), vertex));
    };
    const Point eye = {3, 0.5, -1};
    std::size_t culled = 0;
    for (std::size_t level = 0; level < mesh.lod_count(); ++level) {
        const MeshPart part = mesh.part(0, level);
        std::multiset<Triangle> expected, found;
        for (const Triangle& triangle : triangles_of(mesh, part))
            expected.insert(lowest_first(triangle));
        for (const Meshlet& meshlet :
             mesh.meshlets().subspan(part.first_meshlet, part.meshlet_count)) {
            EXPECT_LE(meshlet.vertex_count, 32U);
            EXPECT_EQ(meshlet.first_corner % 4, 0U);
            const Point center = Point::at(meshlet.center, 0);
            const bool is_culled = dot(center - eye, Point::at(meshlet.cone_axis, 0)) >=
                                   meshlet.cone_cutoff * length(center - eye) + meshlet.radius;
            culled += is_culled ? 1 : 0;
            for (std::size_t i = 0; i < meshlet.triangle_count; ++i) {
                Triangle triangle = {};
                for (std::size_t k = 0; k < 3; ++k) {
                    const auto corner = mesh.meshlet_corners()[meshlet.first_corner + 3 * i + k];
                    triangle[k] = mesh.meshlet_vertices()[meshlet.first_vertex + corner];
                    EXPECT_LE(length(place(triangle[k]) - center), meshlet.radius * 1.0001);
                }
                found.insert(lowest_first(triangle));
                const Point a = place(triangle[0]);
                const Point front = cross(place(triangle[1]) - a, place(triangle[2]) - a);
                EXPECT_FALSE(is_culled && dot(front, eye - a) > 0);
            }
        }
        EXPECT_EQ(found, expected);
    }
    EXPECT_GT(culled, 10U);

    const CookedMesh both_sides(sheet(20, hills), {settings, {.double_sided = true}});
    for (const Meshlet& meshlet : both_sides.view.meshlets()) EXPECT_EQ(meshlet.cone_cutoff, 1);
    EXPECT_TRUE(CookedMesh(sheet(20, hills)).view.meshlets().empty());
}

TEST(Meshlets, BoundTrianglesThatHaveNoArea) {
    const std::vector<float> positions = {5, 0, 0, 6, 0, 0, 5, 1, 0, 9, 0, 0};
    for (const Indices& indices : {Indices{0, 1, 2, 0, 1, 3}, Indices{0, 1, 3}}) {
        const CookedMesh cooked(part_of(positions, indices), {{.meshlets = true}});
        ASSERT_EQ(cooked.view.meshlets().size(), 1U);
        const Meshlet& meshlet = cooked.view.meshlets()[0];
        const double reach = length(Point{9, 0, 0} - Point::at(meshlet.center, 0));
        EXPECT_LE(reach, meshlet.radius * 1.0001);
        EXPECT_LE(meshlet.radius, 4.1);
    }
}

} // namespace
} // namespace galley
