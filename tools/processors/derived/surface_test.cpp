// What is made of a bare surface: collision meshes and distance fields.

#include "processors/derived/collision_builder.h"
#include "processors/derived/distance_field_builder.h"
#include "processors/derived/shapes_test.h"
#include "processors/derived/triangle_tree.h"
#include "support/damage.h"

#include <galley/formats/distance_field.h>

#include <algorithm>
#include <random>

namespace galley {
namespace {

struct Sample {
    Point point;
    double distance;
};

Buffer field_of(const ImportedMesh& mesh, DistanceFieldSettings settings, unsigned workers = 2) {
    JobSystem jobs({.workers = workers});
    return *build_distance_field(surface_of(mesh), settings, jobs);
}

/// Reads a field as a game would.
std::vector<Sample> samples_of(const Buffer& field) {
    const auto header = load<DistanceFieldHeader>(field.data());
    std::vector<Sample> samples;
    for (std::uint32_t z = 0; z < header.size[2]; ++z) {
        for (std::uint32_t y = 0; y < header.size[1]; ++y) {
            for (std::uint32_t x = 0; x < header.size[0]; ++x) {
                const auto value = load<std::int16_t>(&field.at(48 + 2 * samples.size()));
                const Point offset = Point{1.0 * x, 1.0 * y, 1.0 * z} * header.spacing;
                samples.push_back(
                    {Point::of(header.origin) + offset, value / 32767.0 * header.range});
            }
        }
    }
    EXPECT_EQ(field.size(), 48 + 2 * samples.size());
    return samples;
}

TEST(DistanceField, OfACubeIsExactWhicheverWayItsTrianglesFace) {
    ImportedPart inside_out = cube();
    std::ranges::reverse(inside_out.indices);
    for (const ImportedPart& part : {cube(), inside_out}) {
        const auto samples = samples_of(field_of({.parts = {part}}, {.resolution = 8}));
        ASSERT_EQ(samples.size(), 13U * 13 * 13);
        for (const auto& [point, distance] : samples) {
            ASSERT_NEAR(distance, distance_to_cube(point), 1e-4);
        }
    }
}

TEST(DistanceField, OfATorusIsThatOfItsFormulaOnAnyNumberOfThreads) {
    const ImportedMesh mesh = {.parts = {torus(64)}};
    const Buffer field = field_of(mesh, {.resolution = 24});
    for (const auto& [point, distance] : samples_of(field)) {
        ASSERT_NEAR(distance, distance_to_torus(point), 0.003);
    }
    EXPECT_EQ(field, field_of(mesh, {.resolution = 24}, 1));
}

TEST(DistanceField, WhereShapesOverlapIsInside) {
    for (const auto& [point, distance] :
         samples_of(field_of({.parts = {cube(), cube(0.7F)}}, {.resolution = 13}))) {
        const double of_both =
            std::min(distance_to_cube(point), distance_to_cube(point - Point{0.7}));
        if (std::abs(distance) < 1e-3) continue;
        ASSERT_EQ(distance < 0, of_both < 0);
    }
}

TEST(DistanceField, ABoxWithoutALidHasAnInsideAndNothingLeaksOut) {
    int inside = 0;
    for (const auto& [point, distance] :
         samples_of(field_of({.parts = {cube(0, 5)}}, {.resolution = 9}))) {
        const double of_closed = distance_to_cube(point);
        if (std::abs(of_closed) < 1e-3 || (of_closed < 0 && point.y > 0.6)) continue;
        ASSERT_EQ(distance < 0, of_closed < 0);
        inside += distance < 0 ? 1 : 0;
    }
    EXPECT_GT(inside, 300);
}

TEST(DistanceField, ASheetHasNoInsideNorHasAFieldThatIsNotSigned) {
    for (const Buffer& field :
         {field_of({.parts = {cube(0, 1)}}, {.resolution = 32}),
          field_of({.parts = {cube()}}, {.resolution = 8, .has_inside = false})}) {
        for (const Sample& sample : samples_of(field)) ASSERT_GE(sample.distance, 0);
    }
}

TEST(TriangleTree, AgreesWithBruteForceOnATangleOfTriangles) {
    std::mt19937 dice(7);
    const auto any = [&] { return std::uniform_real_distribution<float>(-1, 1)(dice); };
    std::vector<Float3> positions;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t i = 0; i < 900; ++i) {
        const Float3 from = i % 3 == 0 ? Float3{any(), any(), any()} : positions.back();
        positions.push_back({from[0] + any() / 4, from[1] + any() / 4, from[2] + any() / 4});
        indices.push_back(i);
    }
    const Surface surface = weld_surface(positions, indices);
    const TriangleTree tree(surface);
    std::uint32_t hint = 0;
    for (int i = 0; i < 200; ++i) {
        const Point point = {2 * any(), 2 * any(), 2 * any()};
        ASSERT_NEAR(tree.distance(point, hint), distance_by_brute_force(point, surface), 1e-9);
    }
}

TEST(TriangleTree, WindsOnceInsideATorusAndNotOutside) {
    const Surface surface = surface_of({.parts = {torus(48)}});
    const TriangleTree tree(surface);
    for (int i = 0; i < 400; ++i) {
        const Point point = Point{0.8, 0.1, 0.6} * (i / 200.0);
        if (std::abs(distance_to_torus(point)) < 0.01) continue;
        ASSERT_NEAR(tree.winding_number(point), distance_to_torus(point) < 0 ? 1 : 0, 0.05);
    }
}

TEST(Collision, IsWeldedWithoutRepeatedOrFlatTriangles) {
    ImportedPart flat = cube();
    flat.indices = {0, 0, 1, 0, 3, 2};
    ImportedPart lines = cube(5);
    lines.topology = Topology::lines;
    JobSystem jobs({.workers = 1});
    const Buffer payload =
        build_collision(surface_of({.parts = {cube(), flat, cube(), lines}}), 0, jobs);
    const auto collision = CollisionView::open(payload);
    ASSERT_TRUE(collision);
    EXPECT_EQ(collision->positions().size(), 8U);
    EXPECT_EQ(collision->triangles().size(), 12U);
    EXPECT_EQ(collision->bounds(), (Bounds{{-1, -1, -1}, {1, 1, 1}}));
    expect_safe_on_damage<CollisionView>(payload, [](const CollisionView& view, Bytes bytes) {
        expect_within(text_of(bytes_of(view.positions())), bytes);
        for (const CollisionTriangle& triangle : view.triangles()) {
            EXPECT_LT(std::ranges::max(triangle), view.positions().size());
        }
    });
}

TEST(Collision, StaysWithinItsError) {
    const Surface fine = surface_of({.parts = {torus(64)}});
    JobSystem jobs({.workers = 2});
    std::size_t triangles_before = fine.triangles.size();
    for (const float limit : {0.01F, 0.03F, 0.1F}) {
        const Buffer payload = build_collision(fine, limit, jobs);
        const CollisionView view = *CollisionView::open(payload);
        const Surface coarse = {{view.positions().begin(), view.positions().end()},
                                {view.triangles().begin(), view.triangles().end()}};
        EXPECT_LT(coarse.triangles.size(), triangles_before * 3 / 4);
        EXPECT_LE(view.error(), limit);
        EXPECT_GT(view.error(), limit / 4);
        for (std::size_t i = 0; i < fine.positions.size(); i += 97) {
            ASSERT_LE(distance_by_brute_force(Point::of(fine.positions[i]), coarse), limit);
        }
        constexpr double of_facets = 0.0022; // how far `fine` is from the formula
        for (std::size_t i = 0; i < coarse.triangles.size(); ++i) {
            ASSERT_LE(std::abs(distance_to_torus(coarse.corners(i).centroid())), limit + of_facets);
        }
        triangles_before = coarse.triangles.size();
    }
}

TEST(Collision, KeepsATriangleHoweverLargeTheError) {
    JobSystem jobs({.workers = 1});
    const Buffer payload = build_collision(surface_of({.parts = {cube()}}), 1e30F, jobs);
    EXPECT_FALSE(CollisionView::open(payload)->triangles().empty());
}

} // namespace
} // namespace galley
