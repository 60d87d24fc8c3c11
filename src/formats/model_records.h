// The records of a `MDL` payload, shared by its reader and its writer.

#pragma once

#include <galley/formats/model.h>

#include "formats/records.h"

namespace galley::model_records {

using records::TextRun;

/// In place of an index.
constexpr std::uint32_t none = 0xFFFFFFFF;

/// Items of the chunk `ROOT`, `SWPS` or `WGTS`.
struct Run {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

struct HeadRecord {
    Float3 min = {};
    Float3 max = {};
    std::uint32_t default_nodes = 0;
};

struct NodeRecord {
    TextRun name;
    std::uint32_t parent = none;
    std::uint32_t root = 0;
    std::uint32_t mesh = none;
    std::uint32_t skeleton = none;
    std::uint32_t camera = none;
    std::uint32_t light = none;
    Run weights;
    Float3 translation = {};
    Float4 rotation = {};
    Float3 scale = {};
    Matrix4 to_model = {};
    std::uint32_t mirrored = 0;
};

struct MeshRecord {
    TextRun address;
    std::uint32_t triangle_count = 0;
    std::uint32_t dropped_triangles = 0;
};

struct SceneRecord {
    TextRun name;
    Run roots;
};

/// An aspect or a far plane that is absent is 0.
struct CameraRecord {
    std::uint32_t projection = 0;
    float height = 0;
    float aspect = 0;
    float near_plane = 0;
    float far_plane = 0;
};

/// A range that is absent is 0.
struct LightRecord {
    std::uint32_t kind = 0;
    Float3 color = {};
    float intensity = 0;
    float range = 0;
    float inner_cone = 0;
    float outer_cone = 0;
};

struct AssetRecord {
    TextRun name;
    TextRun address;
};

struct VariantRecord {
    TextRun name;
    Run swaps;
};

struct SwapRecord {
    std::uint32_t mesh = 0;
    std::uint32_t part = 0;
    TextRun material;
};

static_assert(sizeof(HeadRecord) == 28 && sizeof(NodeRecord) == 148 && sizeof(MeshRecord) == 16 &&
              sizeof(SceneRecord) == 16 && sizeof(CameraRecord) == 20 &&
              sizeof(LightRecord) == 32 && sizeof(AssetRecord) == 16 &&
              sizeof(VariantRecord) == 16 && sizeof(SwapRecord) == 16);

} // namespace galley::model_records
