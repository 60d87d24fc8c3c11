#include <galley/formats/model.h>

#include "formats/model_records.h"

#include <algorithm>
#include <tuple>

namespace galley {
namespace model_records {

struct Records {
    HeadRecord head;
    NodeRecord node;
    MeshRecord mesh;
    SceneRecord scene;
    CameraRecord camera;
    LightRecord light;
    AssetRecord skeleton;
    AssetRecord animation;
    VariantRecord variant;
    SwapRecord swap;
};

static void describe(StructType<Run>& type) {
    type.field("first", &Run::first, {}).field("count", &Run::count, {});
}

static void describe(StructType<HeadRecord>& type) {
    type.field("min", &HeadRecord::min, {})
        .field("max", &HeadRecord::max, {})
        .field("default_nodes", &HeadRecord::default_nodes, {});
}

static void describe(StructType<NodeRecord>& type) {
    type.field("name", &NodeRecord::name, {})
        .field("parent", &NodeRecord::parent, {})
        .field("root", &NodeRecord::root, {})
        .field("mesh", &NodeRecord::mesh, {})
        .field("skeleton", &NodeRecord::skeleton, {})
        .field("camera", &NodeRecord::camera, {})
        .field("light", &NodeRecord::light, {})
        .field("weights", &NodeRecord::weights, {})
        .field("translation", &NodeRecord::translation, {})
        .field("rotation", &NodeRecord::rotation, {})
        .field("scale", &NodeRecord::scale, {})
        .field("to_model", &NodeRecord::to_model, {})
        .field("mirrored", &NodeRecord::mirrored, {});
}

static void describe(StructType<MeshRecord>& type) {
    type.field("address", &MeshRecord::address, {})
        .field("triangle_count", &MeshRecord::triangle_count, {})
        .field("dropped_triangles", &MeshRecord::dropped_triangles, {});
}

static void describe(StructType<SceneRecord>& type) {
    type.field("name", &SceneRecord::name, {}).field("roots", &SceneRecord::roots, {});
}

static void describe(StructType<CameraRecord>& type) {
    type.field("projection", &CameraRecord::projection, {})
        .field("height", &CameraRecord::height, {})
        .field("aspect", &CameraRecord::aspect, {})
        .field("near_plane", &CameraRecord::near_plane, {})
        .field("far_plane", &CameraRecord::far_plane, {});
}

static void describe(StructType<LightRecord>& type) {
    type.field("kind", &LightRecord::kind, {})
        .field("color", &LightRecord::color, {})
        .field("intensity", &LightRecord::intensity, {})
        .field("range", &LightRecord::range, {})
        .field("inner_cone", &LightRecord::inner_cone, {})
        .field("outer_cone", &LightRecord::outer_cone, {});
}

static void describe(StructType<AssetRecord>& type) {
    type.field("name", &AssetRecord::name, {}).field("address", &AssetRecord::address, {});
}

static void describe(StructType<VariantRecord>& type) {
    type.field("name", &VariantRecord::name, {}).field("swaps", &VariantRecord::swaps, {});
}

static void describe(StructType<SwapRecord>& type) {
    type.field("mesh", &SwapRecord::mesh, {})
        .field("part", &SwapRecord::part, {})
        .field("material", &SwapRecord::material, {});
}

static void describe(StructType<Records>& type) {
    type.field("MODL", &Records::head, {})
        .field("NODE", &Records::node, {})
        .field("MSHS", &Records::mesh, {})
        .field("SCNS", &Records::scene, {})
        .field("CAMS", &Records::camera, {})
        .field("LITS", &Records::light, {})
        .field("SKLS", &Records::skeleton, {})
        .field("ANMS", &Records::animation, {})
        .field("VARS", &Records::variant, {})
        .field("SWPS", &Records::swap, {});
}

} // namespace model_records

namespace {

using namespace records;
using namespace model_records;

std::optional<std::uint32_t> unless_none(std::uint32_t index) {
    return index == none ? std::nullopt : std::optional(index);
}

std::optional<float> unless_zero(float value) {
    return value == 0 ? std::nullopt : std::optional(value);
}

template <class Record, class IsSound>
Result<void> check_each(Bytes chunk, std::string_view kind, IsSound is_sound) {
    for (std::size_t i = 0; i < chunk.size() / sizeof(Record); ++i) {
        if (!is_sound(record_at<Record>(chunk, i))) {
            return damaged("model", concat(kind, ' ', i, " is malformed"));
        }
    }
    return {};
}

ModelAsset asset_at(Bytes chunk, std::size_t index, Bytes text) {
    const auto record = record_at<AssetRecord>(chunk, index);
    return {record.name.in(text), record.address.in(text)};
}

} // namespace

bool operator==(const ModelNode& a, const ModelNode& b) {
    const auto values = [](const ModelNode& node) {
        return std::tie(node.name, node.parent, node.mesh, node.local, node.to_model, node.mirrored,
                        node.skeleton, node.camera, node.light);
    };
    return values(a) == values(b) && std::ranges::equal(a.morph_weights, b.morph_weights);
}

AssetType ModelView::type() {
    return {"MDL", 1, type_of<Records>().signature};
}

Result<ModelView> ModelView::open(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    GALLEY_LET(const auto head, head_of<HeadRecord>(chunks, "MODL", "model"));
    ModelView view;
    view.bounds_ = {head.min, head.max};
    view.node_count_ = head.default_nodes;
    GALLEY_LET(view.nodes_, chunk_of<NodeRecord>(chunks, "NODE"));
    GALLEY_LET(view.meshes_, chunk_of<MeshRecord>(chunks, "MSHS"));
    GALLEY_LET(view.scenes_, chunk_of<SceneRecord>(chunks, "SCNS"));
    GALLEY_LET(view.roots_, chunks.array<std::uint32_t>("ROOT"));
    GALLEY_LET(view.cameras_, chunk_of<CameraRecord>(chunks, "CAMS"));
    GALLEY_LET(view.lights_, chunk_of<LightRecord>(chunks, "LITS"));
    GALLEY_LET(view.skeletons_, chunk_of<AssetRecord>(chunks, "SKLS"));
    GALLEY_LET(view.animations_, chunk_of<AssetRecord>(chunks, "ANMS"));
    GALLEY_LET(view.variants_, chunk_of<VariantRecord>(chunks, "VARS"));
    GALLEY_LET(view.swaps_, chunk_of<SwapRecord>(chunks, "SWPS"));
    GALLEY_LET(view.weights_, chunks.array<float>("WGTS"));
    GALLEY_LET(view.text_, chunk_of<char>(chunks, "TEXT"));
    GALLEY_TRY(view.check());
    GALLEY_TRY(view.check_variants());
    return view;
}

bool ModelView::is_sound_node(std::size_t index) const {
    const auto node = record_at<NodeRecord>(nodes_, index);
    const auto is_below = [](std::uint32_t at, std::size_t end) { return at == none || at < end; };
    return node.name.within(text_) && is_below(node.parent, index) &&
           is_below(node.mesh, mesh_count()) && is_below(node.skeleton, skeleton_count()) &&
           is_below(node.camera, camera_count()) && is_below(node.light, light_count()) &&
           fits(node.weights.first, node.weights.count, weights_.size());
}

Result<void> ModelView::check() const {
    const auto is_node = [&](std::uint32_t index) { return index < total_node_count(); };
    if (scenes_.empty() || node_count_ > total_node_count() ||
        !std::all_of(roots_.begin(), roots_.end(), is_node)) {
        return damaged("model", "its scenes are malformed");
    }
    for (std::size_t i = 0; i < total_node_count(); ++i) {
        if (!is_sound_node(i)) return damaged("model", concat("node ", i, " is malformed"));
    }
    GALLEY_TRY(check_each<MeshRecord>(
        meshes_, "mesh", [&](const MeshRecord& mesh) { return mesh.address.within(text_); }));
    GALLEY_TRY(check_each<SceneRecord>(scenes_, "scene", [&](const SceneRecord& scene) {
        return scene.name.within(text_) &&
               fits(scene.roots.first, scene.roots.count, roots_.size());
    }));
    GALLEY_TRY(check_each<CameraRecord>(cameras_, "camera", [](const CameraRecord& camera) {
        return camera.projection <= std::uint32_t(ModelCamera::Projection::orthographic);
    }));
    GALLEY_TRY(check_each<LightRecord>(lights_, "light", [](const LightRecord& light) {
        return light.kind <= std::uint32_t(ModelLight::Kind::spot);
    }));
    const auto is_sound_asset = [&](const AssetRecord& asset) {
        return asset.name.within(text_) && asset.address.within(text_);
    };
    GALLEY_TRY(check_each<AssetRecord>(skeletons_, "skeleton", is_sound_asset));
    return check_each<AssetRecord>(animations_, "animation", is_sound_asset);
}

Result<void> ModelView::check_variants() const {
    GALLEY_TRY(check_each<VariantRecord>(variants_, "variant", [&](const VariantRecord& variant) {
        return variant.name.within(text_) &&
               fits(variant.swaps.first, variant.swaps.count, swaps_.size() / sizeof(SwapRecord));
    }));
    return check_each<SwapRecord>(swaps_, "material swap", [&](const SwapRecord& swap) {
        return swap.mesh < mesh_count() && swap.material.within(text_);
    });
}

std::size_t ModelView::total_node_count() const {
    return nodes_.size() / sizeof(NodeRecord);
}

ModelNode ModelView::node(std::size_t index) const {
    const auto record = record_at<NodeRecord>(nodes_, index);
    return {.name = record.name.in(text_),
            .parent = unless_none(record.parent),
            .mesh = unless_none(record.mesh),
            .local = {record.translation, record.rotation, record.scale},
            .to_model = record.to_model,
            .mirrored = record.mirrored != 0,
            .skeleton = unless_none(record.skeleton),
            .camera = unless_none(record.camera),
            .light = unless_none(record.light),
            .morph_weights = weights_.subspan(record.weights.first, record.weights.count)};
}

std::size_t ModelView::scene_count() const {
    return scenes_.size() / sizeof(SceneRecord);
}

ModelScene ModelView::scene(std::size_t index) const {
    const auto record = record_at<SceneRecord>(scenes_, index);
    return {record.name.in(text_), roots_.subspan(record.roots.first, record.roots.count)};
}

bool ModelView::scene_has(std::size_t scene_index, std::size_t node_index) const {
    const std::span<const std::uint32_t> roots = scene(scene_index).roots;
    return std::binary_search(roots.begin(), roots.end(),
                              record_at<NodeRecord>(nodes_, node_index).root);
}

std::size_t ModelView::mesh_count() const {
    return meshes_.size() / sizeof(MeshRecord);
}

ModelMesh ModelView::mesh(std::size_t index) const {
    const auto record = record_at<MeshRecord>(meshes_, index);
    return {record.address.in(text_), record.triangle_count, record.dropped_triangles};
}

std::size_t ModelView::camera_count() const {
    return cameras_.size() / sizeof(CameraRecord);
}

ModelCamera ModelView::camera(std::size_t index) const {
    const auto record = record_at<CameraRecord>(cameras_, index);
    return {static_cast<ModelCamera::Projection>(record.projection), record.height,
            unless_zero(record.aspect), record.near_plane, unless_zero(record.far_plane)};
}

std::size_t ModelView::light_count() const {
    return lights_.size() / sizeof(LightRecord);
}

ModelLight ModelView::light(std::size_t index) const {
    const auto record = record_at<LightRecord>(lights_, index);
    return {.kind = static_cast<ModelLight::Kind>(record.kind),
            .color = record.color,
            .intensity = record.intensity,
            .range = unless_zero(record.range),
            .inner_cone = record.inner_cone,
            .outer_cone = record.outer_cone};
}

std::size_t ModelView::skeleton_count() const {
    return skeletons_.size() / sizeof(AssetRecord);
}

ModelAsset ModelView::skeleton(std::size_t index) const {
    return asset_at(skeletons_, index, text_);
}

std::size_t ModelView::animation_count() const {
    return animations_.size() / sizeof(AssetRecord);
}

ModelAsset ModelView::animation(std::size_t index) const {
    return asset_at(animations_, index, text_);
}

std::optional<ModelAsset> ModelView::find_animation(std::string_view name) const {
    for (std::size_t i = 0; i < animation_count(); ++i) {
        if (const ModelAsset found = animation(i); found.name == name) return found;
    }
    return std::nullopt;
}

std::size_t ModelView::material_variant_count() const {
    return variants_.size() / sizeof(VariantRecord);
}

MaterialVariant ModelView::material_variant(std::size_t index) const {
    const auto record = record_at<VariantRecord>(variants_, index);
    return {record.name.in(text_), record.swaps.first, record.swaps.count};
}

MaterialSwap ModelView::material_swap(std::size_t index) const {
    const auto record = record_at<SwapRecord>(swaps_, index);
    return {record.mesh, record.part, record.material.in(text_)};
}

std::optional<std::string_view> ModelView::swapped_material(const MaterialVariant& variant,
                                                            std::size_t mesh,
                                                            std::size_t part) const {
    for (std::size_t low = variant.first_swap, high = low + variant.swap_count; low < high;) {
        const std::size_t middle = low + (high - low) / 2;
        const MaterialSwap swap = material_swap(middle);
        if (swap.mesh == mesh && swap.part == part) return swap.material;
        if (std::tie(swap.mesh, swap.part) < std::tie(mesh, part)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return std::nullopt;
}

std::uint64_t ModelView::triangle_count() const {
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < mesh_count(); ++i) count += mesh(i).triangle_count;
    return count;
}

} // namespace galley
