#include "processors/mesh/pieces.h"
#include "processors/mesh/sample_mesh_test.h"

#include <numeric>
#include <random>

namespace galley {
namespace {

using enum Semantic;
using enum VertexFormat;

MeshSettings with_layout(const DataNode& layout) {
    return {.layout = must(from_node<MeshLayout>(layout))};
}

/// Random values for every semantic, with two sets of joints and a morph target.
ImportedMesh random_mesh(float size) {
    constexpr std::uint32_t count = 300;
    std::mt19937 random(7);
    const auto values = [&](std::size_t width, float low, float high) {
        std::vector<float> all(count * width);
        for (float& value : all) value = std::uniform_real_distribution(low, high)(random);
        return all;
    };
    ImportedPart part = part_of(values(3, size, 2 * size), Indices(count));
    std::iota(part.indices.begin(), part.indices.end(), 0U);
    std::vector<float> normals = values(3, -1, 1), tangents(4 * count, -1);
    std::vector<float> first = values(4, 0, 0.2F), second(4 * count), ids = values(4, 0, 200);
    for (std::size_t i = 0; i < count; ++i) {
        Point::at(normals, i).unit().store(&normals[3 * i]);
        cross(Point::at(normals, i), {0, 1, 0}).unit().store(&tangents[4 * i]);
        second[4 * i + 1] = 1 - std::accumulate(&first[4 * i], &first[4 * i] + 4, 0.F);
    }
    for (float& id : ids) id = std::floor(id);
    part.streams.insert(part.streams.end(), {{normal, 0, normals},
                                             {tangent, 0, tangents},
                                             {uv, 0, values(2, -1, 2)},
                                             {color, 0, values(4, 0, 1)},
                                             {joints, 0, ids},
                                             {joints, 1, std::vector<float>(4 * count, 201)},
                                             {weights, 0, first},
                                             {weights, 1, second}});
    part.morphs = {{.deltas = {{position, 0, values(3, -size / 4, size / 4)},
                               {normal, 0, values(3, -1.5F, 1.5F)},
                               {uv, 0, values(2, -2, 0.5F)},
                               {color, 0, values(4, -1, 1)}}}};
    return {"", {part}, {{"Smile", 0.5F}}};
}

/// Measures each attribute against its source, for a mesh that has kept its order.
void expect_true_errors(const ImportedMesh& source, const CookedMesh& cooked) {
    const auto check = [&](const VertexAttribute& attribute, const std::vector<float>& values) {
        const std::size_t width = values.size() / source.parts[0].vertex_count();
        double worst = 0;
        for (std::uint32_t i = 0; i < source.parts[0].vertex_count(); ++i) {
            const Float4 value = cooked.view.value(attribute, cooked.view.index(i));
            double square = 0;
            for (std::size_t k = 0; k < width; ++k) {
                square += std::pow(double{value[k]} - values[i * width + k], 2);
            }
            worst = std::max(worst, std::sqrt(square));
        }
        EXPECT_LE(worst, attribute.error * 1.0001) << name_of(attribute.semantic);
        if (attribute.set == 0) {
            EXPECT_GE(worst, attribute.error * 0.9999) << name_of(attribute.semantic);
        }
    };
    for (const VertexStream& stream : source.parts[0].streams) {
        check(cooked.attribute(stream.semantic, stream.set), stream.values);
    }
    for (const VertexStream& delta : source.parts[0].morphs[0].deltas) {
        check(cooked.view.find_delta(0, delta.semantic).value(), delta.values);
    }
}

TEST(MeshLayout, StaysWithinTheAllowedErrorsAndStatesTheTrueOnes) {
    for (const float size : {1e-6F, 1.F, 50.F, 3000.F, 1e12F}) {
        for (const float strictness : {1.F, 0.01F, 0.F}) {
            SampleOptions recipe = {{.keep_order = true}};
            for (const auto error : {&MeshSettings::position_error, &MeshSettings::normal_error,
                                     &MeshSettings::uv_error, &MeshSettings::color_error,
                                     &MeshSettings::weight_error}) {
                recipe.settings.*error *= strictness;
            }
            const ImportedMesh source = random_mesh(size);
            const CookedMesh cooked(source, recipe);
            expect_true_errors(source, cooked);
            for (const VertexAttribute& attribute : cooked.built.attributes) {
                EXPECT_LE(attribute.error, allowed_error(attribute.semantic, recipe.settings, {}));
            }
            for (const Semantic semantic : {uv, color}) {
                EXPECT_LE(cooked.view.find_delta(0, semantic)->error,
                          allowed_error(semantic, recipe.settings, {}));
            }
            EXPECT_LE(cooked.attribute(position).error, size / 16384);
            EXPECT_TRUE(cooked.built.warnings.empty());
        }
    }
}

TEST(MeshLayout, HoldsEveryNamedFormatInEveryArrangement) {
    const ImportedMesh source = random_mesh(1);
    for (const Semantic semantic : {position, normal, tangent, uv, color, joints, weights}) {
        for (const VertexFormat format : formats_for(semantic)) {
            for (const char* streams : {"interleaved", "position", "separate"}) {
                SampleOptions recipe = {with_layout(DataNode::object(
                    {{std::string(name_of(semantic)), name_of(format)}, {"streams", streams}}))};
                recipe.settings.keep_order = true;
                const CookedMesh cooked(source, recipe);
                EXPECT_EQ(cooked.attribute(semantic).format, format);
                EXPECT_LT(cooked.attribute(semantic).error, 0.01);
                EXPECT_EQ(cooked.attribute(position).stride ==
                              cooked.attribute(position).offset +
                                  size_of(cooked.attribute(position).format),
                          streams[0] != 'i');
                expect_true_errors(source, cooked);
            }
        }
    }
}

TEST(MeshLayout, IsCompactByDefaultAndExactAsFloats) {
    const CookedMesh compact(random_mesh(1));
    std::vector<VertexFormat> formats;
    formats.reserve(compact.built.attributes.size());
    for (const VertexAttribute& each : compact.built.attributes) formats.push_back(each.format);
    EXPECT_EQ(formats, (std::vector{unorm16x4, snorm8x4, snorm8x4, unorm16x2, unorm8x4, uint8x4,
                                    uint8x4, unorm8x4, unorm8x4}));
    EXPECT_EQ(compact.view.target(0).name, "Smile");
    EXPECT_EQ(compact.view.target(0).weight, 0.5F);
    EXPECT_FALSE(compact.view.find_delta(0, tangent));
    EXPECT_EQ(compact.view.find_delta(0, uv).value().format, unorm16x2);
    EXPECT_EQ(compact.view.find_delta(0, color).value().format, snorm16x4);
    for (std::uint32_t i = 0; i < compact.view.vertex_count(); ++i) {
        int sum = 0;
        for (std::uint16_t k = 0; k < 8; ++k) {
            sum += compact.view.vertices()[compact.attribute(weights, k / 4).offset +
                                           i * compact.attribute(weights).stride + k % 4];
        }
        EXPECT_EQ(sum, 255);
    }
    const CookedMesh exact(random_mesh(1), {{.layout = {.preset = LayoutPreset::floats}}});
    for (const VertexAttribute& attribute : exact.built.attributes) EXPECT_EQ(attribute.error, 0);
}

TEST(MeshLayout, WidensWhatDoesNotFitUnlessAFormatIsNamed) {
    ImportedMesh mesh = random_mesh(500);
    mesh.parts[0].streams[3].values[0] = 40;  // a tiled UV
    mesh.parts[0].streams[4].values[0] = 3;   // a bright colour
    mesh.parts[0].streams[5].values[0] = 300; // a high joint
    const CookedMesh wide(mesh);
    EXPECT_EQ(wide.attribute(position).format, float3);
    EXPECT_EQ(wide.attribute(uv).format, float2);
    EXPECT_EQ(wide.attribute(color).format, float4);
    EXPECT_EQ(wide.attribute(joints).format, uint16x4);
    EXPECT_EQ(CookedMesh(mesh, {.placement = {0.01}}).attribute(position).format, unorm16x4);

    const CookedMesh named(mesh, {with_layout(DataNode::object({{"position", "unorm16x4"}}))});
    EXPECT_LT(named.attribute(position).error, 0.007);
    ASSERT_EQ(named.built.warnings.size(), 1U);
    EXPECT_NE(named.built.warnings[0].find("mesh.layout.position"), std::string::npos);
    EXPECT_TRUE(fails_with(build(mesh, {with_layout(DataNode::object({{"joints", "uint8x4"}}))}),
                           "joint 300"));
    EXPECT_FALSE(from_node<MeshLayout>(DataNode::object({{"normal", "uint8x4"}})));
}

TEST(MeshLayout, AddsAndLeavesOutAttributes) {
    const CookedMesh bare(
        random_mesh(1),
        {with_layout(DataNode::object({{"normal", "none"}, {"uv_sets", 2}, {"weight_sets", 1}}))});
    EXPECT_FALSE(bare.view.find_attribute(normal) || bare.view.find_attribute(tangent) ||
                 bare.view.find_attribute(joints, 1) || bare.view.find_delta(0, normal));
    EXPECT_EQ(bare.view.value(bare.attribute(uv, 1), 0), (Float4{0, 0, 0, 1}));
    EXPECT_EQ(bare.corner(joints, 0)[0], 201); // the strongest
    const Float4 kept = bare.corner(weights, 0);
    EXPECT_FLOAT_EQ(kept[0] + kept[1] + kept[2] + kept[3], 1);

    const CookedMesh lean(random_mesh(1), {{.layout = {.keep_unused = false}}});
    EXPECT_FALSE(lean.view.find_attribute(uv) || lean.view.find_attribute(tangent));
}

TEST(MeshLayout, GivesNeighbouringMeshesOneGrid) {
    const SampleOptions recipe = {{.keep_order = true}, {}, {.largest_side = 7}};
    const CookedMesh large(part_of({0.3F, 0.7F, 0.9F, 7.3F, 1, 1, 2, 3, 1}, {0, 1, 2}), recipe);
    const CookedMesh small(part_of({0.3F, 0.7F, 0.9F, -1.1F, 1, 1, 0, 0, 1}, {0, 1, 2}), recipe);
    EXPECT_EQ(large.corner(position, 0), small.corner(position, 0));
    EXPECT_EQ(large.corner(position, 2), (Float4{2, 3, 1, 1}));
}

TEST(MeshBuilder, GivesUnlikePartsOneLayoutAndPutsTrianglesFirst) {
    const ImportedPart plain = part_of({0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 1, 2});
    ImportedPart lines = part_of({0, 0, 0, 0, 0, 2}, {0, 1}), points = plain;
    lines.topology = Topology::lines;
    lines.streams.push_back({color, 0, std::vector<float>(8, 0.2F)});
    points.topology = Topology::points;
    const CookedMesh cooked(ImportedMesh{"", {points, lines, plain}});
    EXPECT_EQ(cooked.view.triangle_count(), 1U);
    EXPECT_EQ(cooked.view.part(0), (MeshPart{5, 3, "", {{}, {1, 1, 0}}, Topology::points}));
    EXPECT_EQ(cooked.view.part(1), (MeshPart{3, 2, "", {{}, {0, 0, 2}}, Topology::lines}));
    EXPECT_EQ(cooked.corner(color, 0), (Float4{1, 1, 1, 1}));
    EXPECT_EQ(cooked.corner(color, 3), (Float4{0.2F, 0.2F, 0.2F, 0.2F}));
    EXPECT_EQ(cooked.corner(position, 4), (Float4{0, 0, 2, 1}));
}

TEST(MeshBuilder, DropsAndCountsDegenerateTriangles) {
    ImportedPart part = part_of({0, 0, 0, 1, 0, 0, 0, 1, 0, 2, 0, 0, 9, 9, 9, 9, 9, 9},
                                {0, 1, 2, 1, 1, 2, 0, 4, 5, 0, 1, 3});
    const CookedMesh cooked(part);
    EXPECT_EQ(cooked.view.triangle_count(), 2U); // the one on a line stays
    EXPECT_EQ(cooked.view.dropped_triangles(), 2U);
    EXPECT_EQ(cooked.view.bounds(), (Bounds{{}, {2, 1, 0}}));

    part.morphs = {{.deltas = {{position, 0, std::vector<float>(18)}}}};
    part.morphs[0].deltas[0].values[17] = 1; // it opens a triangle
    EXPECT_EQ(CookedMesh(ImportedMesh{"", {part}, {{}}}).view.dropped_triangles(), 1U);

    const CookedMesh nothing(
        sheet(20, [](float, float) { return Float3{1, 2, 3}; }),
        {{.smooth_angle = 30, .tangents = MakeTangents::always, .meshlets = true}});
    EXPECT_EQ(nothing.view.vertex_count(), 0U);
    EXPECT_EQ(nothing.view.dropped_triangles(), 800U);
    EXPECT_EQ(nothing.view.part(0).index_count, 0U);
}

TEST(MeshBuilder, GivesFiniteNumbersForAnyFiniteSoup) {
    const float awkward[] = {0, -0.F, 1, -1, 1e-42F, 1e-20F, 1e17F, 3.4e38F, -3.4e38F};
    std::mt19937 random(3);
    for (std::size_t round = 0; round < 48; ++round) {
        ImportedPart part = sheet(8, hills);
        for (VertexStream& stream : part.streams) {
            for (float& value : stream.values) {
                if (random() % 4 < round % 5) value = awkward[random() % (round % 8 + 2)];
            }
        }
        for (std::size_t i = 0; i < 60; ++i) part.indices.push_back(part.indices[random() % 30]);
        const CookedMesh cooked(part, {{.smooth_angle = static_cast<float>(round % 3) * 90,
                                        .tangents = MakeTangents::always,
                                        .meshlets = true}});
        EXPECT_EQ(cooked.view.triangle_count() + cooked.view.dropped_triangles(), 148U);
        for (const VertexAttribute& attribute : cooked.built.attributes) {
            for (std::uint32_t i = 0; i < cooked.view.vertex_count(); ++i) {
                const double size = length(direction_of(cooked.view.value(attribute, i)));
                ASSERT_TRUE(std::isfinite(size)) << round;
                if (attribute.semantic != normal && attribute.semantic != tangent) continue;
                ASSERT_NEAR(size, 1, 0.01) << round;
            }
        }
        for (const MeshLod& lod : cooked.built.lods) EXPECT_TRUE(std::isfinite(lod.error)) << round;
        for (const Meshlet& meshlet : cooked.view.meshlets()) {
            EXPECT_TRUE(std::isfinite(meshlet.radius + meshlet.cone_cutoff + meshlet.cone_axis[0]));
        }
    }
}

TEST(MeshBuilder, WeldsAndOrdersALargeSoupAlikeOnAnyNumberOfThreads) {
    constexpr std::uint32_t side = 256, triangles = 2 * side * side;
    static_assert(triangles > Pieces::limit);
    ImportedPart part = sheet(side, [](float u, float v) { return Float3{u * side, v * side, 0}; });
    std::mt19937 random(1);
    for (std::size_t i = 1; i < triangles; ++i) {
        const std::size_t other = random() % i;
        std::swap_ranges(&part.indices[3 * i], &part.indices[3 * i] + 3, &part.indices[3 * other]);
    }
    const CookedMesh cooked(part, {{.lods = 1}}); // flat shading makes a vertex of each corner
    EXPECT_EQ(cooked.view.vertex_count(), (side + 1) * (side + 1));
    EXPECT_EQ(cooked.payload, CookedMesh(part, {.settings = {.lods = 1}, .workers = 3}).payload);

    std::vector<bool> seen(std::size_t{9} * side * side); // by three times a triangle's centre
    std::vector<std::uint32_t> loaded_at(cooked.view.vertex_count());
    std::uint32_t misses = 0, next = 0;
    const VertexAttribute place = cooked.attribute(position);
    for (std::uint32_t at = 0; at < 3 * triangles; at += 3) {
        float key = 0;
        for (std::uint32_t k = at; k < at + 3; ++k) {
            const std::uint32_t vertex = cooked.view.index(k);
            ASSERT_LE(vertex, next + 2); // in the order of the triangles that first use them
            if (loaded_at[vertex] == 0 || misses - loaded_at[vertex] >= 16) {
                loaded_at[vertex] = ++misses;
            }
            next = std::max(next, vertex + 1);
            const Float4 value = cooked.view.value(place, vertex);
            key += value[0] + 3 * side * value[1];
        }
        seen[static_cast<std::size_t>(key)] = true;
        const auto corner = [&](std::uint32_t k) {
            return direction_of(cooked.view.value(place, cooked.view.index(at + k)));
        };
        ASSERT_EQ(cross(corner(1) - corner(0), corner(2) - corner(0)).z, 1);
    }
    EXPECT_EQ(std::count(seen.begin(), seen.end(), true), triangles);
    EXPECT_LT(misses, 0.7 * triangles);
}

TEST(Renumber, CountsByFirstUseHoweverFarApartTheIndicesLie) {
    for (const std::uint32_t gap : {1U, 15U, 17U, 5000U, 0x3FFFFFFFU}) {
        Indices indices = {3 * gap + 2, 1, 3 * gap + 2, 4 * gap + 2, 0, 1};
        EXPECT_EQ(renumber(indices), (Indices{3 * gap + 2, 1, 4 * gap + 2, 0}));
        EXPECT_EQ(indices, (Indices{0, 1, 0, 2, 3, 1}));
    }
}

TEST(Normals, AreFlatOrSmoothByAngleAndFollowMorphTargets) {
    // A floor and a wall, which a target lays flat.
    ImportedPart part = part_of({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, {0, 1, 2, 0, 2, 3});
    part.morphs = {{.deltas = {{position, 0, {0, 0, 0, 0, 0, 0, 0, 0, 0, -1, 0, -1}}}}};
    for (const float angle : {0.F, 89.F, 90.F}) {
        const CookedMesh cooked(ImportedMesh{"", {part}, {{}}},
                                {{.smooth_angle = angle, .keep_order = true}});
        const Point wall = angle < 90 ? Point{1, 0, 0} : Point{1, 0, 1}.unit();
        const Point found = direction_of(cooked.corner(normal, 3));
        const Point added = direction_of(
            cooked.view.value(*cooked.view.find_delta(0, normal), cooked.view.index(3)));
        EXPECT_LT(length(found - wall), 0.007);
        EXPECT_LT(length(found + added - Point{0, 0, 1}), 0.014);
        EXPECT_EQ(cooked.corner(normal, 1), (Float4{0, 0, 1, 1}));
        EXPECT_EQ(cooked.view.vertex_count(), angle < 90 ? 6U : 4U);
    }
}

TEST(Tangents, FollowUAndSplitWhereTheTextureIsMirrored) {
    ImportedPart part = sheet(2, [](float u, float v) { return Float3{u, v, 0}; });
    std::vector<float>& uvs = part.streams[1].values;
    for (std::size_t i = 0; i < uvs.size(); i += 2) {
        uvs[i] = std::min(uvs[i], 1 - uvs[i]);
        uvs[i + 1] = 1 - uvs[i + 1]; // upright, as the image is seen
    }
    EXPECT_FALSE(CookedMesh(part).view.find_attribute(tangent));
    part.streams[1].set = 1;
    const CookedMesh cooked(part, {{.keep_order = true}, {.normal_map_set = 1}});
    EXPECT_EQ(cooked.view.vertex_count(), 12U);
    for (std::uint32_t at = 0; at < 24; ++at) {
        const float side = at / 6 % 2 == 0 ? 1 : -1;
        EXPECT_EQ(cooked.corner(tangent, at), (Float4{side, 0, 0, side}));
    }
}

TEST(Point, MeasuresAnglesAsTheLibraryDoes) {
    for (int i = 0; i <= 1000; ++i) {
        const double angle = i * std::numbers::pi / 1000;
        EXPECT_NEAR(angle_between({1, 0, 0}, {std::cos(angle), std::sin(angle), 0}), angle, 1e-7);
    }
}

} // namespace
} // namespace galley
