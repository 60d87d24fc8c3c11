// Made tangents against those that the corpus's files store, and what those are where they differ.

#include "processors/geometry/point.h"
#include "processors/mesh/part_edits.h"
#include "processors/mesh/tangents.h"

#include "support/corpus.h"
#include "support/imported_gltf.h"

#include <galley/jobs/job_system.h>

namespace galley {
namespace {

/// The one part of a file that has tangents.
ImportedPart part_with_tangents(const std::string& file) {
    const std::string path = corpus_path("models/gltf/" + file);
    const ImportedGltf model(must(read_file(path)),
                             {.folder = path.substr(0, path.rfind('/') + 1)});
    std::vector<ImportedPart> found;
    for (const ImportedMesh& mesh : model.meshes) {
        for (const ImportedPart& part : mesh.parts) {
            if (part.stream(Semantic::tangent)) found.push_back(part);
        }
    }
    EXPECT_EQ(found.size(), 1U) << file;
    return found.at(0);
}

std::span<const float> at(const ImportedPart& part, Semantic semantic, std::size_t corner) {
    const std::size_t width = width_of(semantic);
    return std::span(part.stream(semantic)->values).subspan(width * part.indices[corner], width);
}

Point direction(const ImportedPart& part, Semantic semantic, std::size_t corner) {
    return Point::at(at(part, semantic, corner), 0);
}

double degrees_between(const Point& a, const Point& b) {
    return angle_between(a.unit(), b.unit()) * 180 / std::numbers::pi;
}

/// How the first UV set lies on a triangle.
struct Slope {
    double area = 0; ///< in the texture; below zero unless the image is mirrored
    Point along_u;   ///< of unit length
};

Slope slope_at(const ImportedPart& part, std::size_t corner) {
    const std::size_t first = corner - corner % 3;
    const auto edge = [&](std::size_t k) {
        return direction(part, Semantic::position, first + k) -
               direction(part, Semantic::position, first);
    };
    const auto step = [&](std::size_t k, std::size_t axis) {
        return double{at(part, Semantic::uv, first + k)[axis]} -
               at(part, Semantic::uv, first)[axis];
    };
    const double area = step(1, 0) * step(2, 1) - step(1, 1) * step(2, 0);
    return {area, ((edge(1) * step(2, 1) - edge(2) * step(1, 1)) * (area < 0 ? -1 : 1)).unit()};
}

/// The share for which `holds`, of the corners at which UVs define a tangent.
double share_of(const ImportedPart& part, FunctionRef<bool(std::size_t)> holds) {
    double count = 0, passing = 0;
    for (std::size_t corner = 0; corner < part.indices.size(); ++corner) {
        if (slope_at(part, corner).area == 0) continue;
        count += 1;
        passing += holds(corner) ? 1 : 0;
    }
    return passing / count;
}

struct Comparison {
    double degrees = 0.01;
    std::uint16_t uv_set = 0;
    float sign = 1; ///< what the made sign is multiplied by
};

/// The share of the stored tangents that agree with made ones.
double agreement(const ImportedPart& stored, const Comparison& by = {}) {
    JobSystem jobs({.workers = 1});
    ImportedPart made = stored;
    drop_streams(made, [](const VertexStream& old) { return old.semantic == Semantic::tangent; });
    make_tangents(made, by.uv_set, jobs);
    return share_of(stored, [&](std::size_t corner) {
        constexpr Semantic tangent = Semantic::tangent;
        return at(made, tangent, corner)[3] * by.sign == at(stored, tangent, corner)[3] &&
               degrees_between(direction(made, tangent, corner),
                               direction(stored, tangent, corner)) <= by.degrees;
    });
}

TEST(StoredTangents, AreOursWhereTheExporterFollowsMikkTSpace) {
    SKIP_WITHOUT_CORPUS();
    EXPECT_EQ(agreement(part_with_tangents(
                  "features/NormalTangentMirrorTest/glTF/NormalTangentMirrorTest.gltf")),
              1);
    EXPECT_EQ(agreement(part_with_tangents("pbr/WaterBottle/glTF/WaterBottle.gltf"), {0.1}), 1);
}

TEST(StoredTangents, OfMultiUVTestAreOursForItsSecondUvSet) {
    SKIP_WITHOUT_CORPUS();
    const ImportedPart cube = part_with_tangents("features/MultiUVTest/glTF/MultiUVTest.gltf");
    EXPECT_EQ(agreement(cube, {.uv_set = 1}), 1);
    EXPECT_EQ(agreement(cube), 0.5); // on three faces the first set is turned upside down
}

TEST(StoredTangents, OfTwoSidedPlaneAreOursWithTheBitangentPointingDownTheImage) {
    SKIP_WITHOUT_CORPUS();
    const ImportedPart plane = part_with_tangents("features/TwoSidedPlane/glTF/TwoSidedPlane.gltf");
    EXPECT_EQ(agreement(plane, {.sign = -1}), 1);
}

TEST(StoredTangents, OfAnisotropyBarnLampArePlainMeansThatIgnoreTheNormal) {
    SKIP_WITHOUT_CORPUS();
    const ImportedPart lamp =
        part_with_tangents("pbr/AnisotropyBarnLamp/glTF-KTX2-Basisu/AnisotropyBarnLamp.gltf");
    const auto stored = [&](std::size_t i) { return direction(lamp, Semantic::tangent, i); };

    std::vector<std::array<Point, 2>> sums(lamp.vertex_count()); // plain, and mirrored
    for (std::size_t corner = 0; corner < lamp.indices.size(); ++corner) {
        const Slope slope = slope_at(lamp, corner);
        Point& sum = sums[lamp.indices[corner]][slope.area > 0 ? 1 : 0];
        sum = sum + slope.along_u;
    }
    const double plain_means = share_of(lamp, [&](std::size_t corner) {
        return std::ranges::any_of(sums[lamp.indices[corner]], [&](const Point& sum) {
            return !sum.is_zero() && degrees_between(sum, stored(corner)) <= 1;
        });
    });
    // No tangent of MikkTSpace's, which lies in the normal's plane, can be within a degree of
    // these.
    const double out_of_plane = share_of(lamp, [&](std::size_t corner) {
        const Point normal = direction(lamp, Semantic::normal, corner);
        return std::abs(degrees_between(normal, stored(corner)) - 90) > 1;
    });
    EXPECT_GT(plain_means, 0.87);
    EXPECT_GT(out_of_plane, 0.3);
    EXPECT_GT(agreement(lamp, {10}), 0.85);
}

} // namespace
} // namespace galley
