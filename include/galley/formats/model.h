// A `MDL` payload: a forest of nodes that place meshes, cameras and lights. Meshes, skeletons and
// animations are assets of their own, named by address, and the last two name nodes by their index
// here. So all scenes share one table of nodes. The default scene's come first, and parents before
// their children: one pass in order visits what a game usually draws.
//
//   MODL  one record: the bounds, and how many nodes the default scene has
//   NODE  one record a node
//   MSHS  one record a mesh
//   SCNS  one record a scene
//   ROOT  the scenes' roots, as 32-bit indices
//   CAMS  one record a camera
//   LITS  one record a light
//   SKLS  one record a skeleton
//   ANMS  one record an animation
//   VARS  one record a material variant
//   SWPS  one record for each part that a variant gives another material, variant after variant
//   WGTS  the nodes' morph weights, as floats
//   TEXT  the characters of names and addresses

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>
#include <galley/formats/geometry.h>

#include <optional>

namespace galley {

/// A mesh of a model. Any number of nodes may place it, or none.
struct ModelMesh {
    std::string_view address;
    std::uint32_t triangle_count = 0;    ///< at full detail
    std::uint32_t dropped_triangles = 0; ///< the degenerate ones that the source has besides

    friend bool operator==(const ModelMesh&, const ModelMesh&) = default;
};

/// It looks along its node's -Z, with +Y up.
struct ModelCamera {
    enum class Projection : std::uint8_t { perspective, orthographic };

    Projection projection = Projection::perspective;
    float height = 0;            ///< of the view: an angle in radians, or metres if orthographic
    std::optional<float> aspect; ///< width over height; nothing: the window's
    float near_plane = 0;
    std::optional<float> far_plane; ///< nothing: there is none

    friend bool operator==(const ModelCamera&, const ModelCamera&) = default;
};

/// It shines along its node's -Z.
struct ModelLight {
    enum class Kind : std::uint8_t { directional, point, spot };

    Kind kind = Kind::point;
    Float3 color = {1, 1, 1};   ///< linear
    float intensity = 1;        ///< in lux if directional, otherwise in candela
    std::optional<float> range; ///< nothing: without end
    float inner_cone = 0;       ///< of a spot, in radians from its axis
    float outer_cone = 0;

    friend bool operator==(const ModelLight&, const ModelLight&) = default;
};

/// A skeleton or an animation of a model.
struct ModelAsset {
    std::string_view name; ///< as in the source: may be empty, or another's too
    std::string_view address;

    friend bool operator==(const ModelAsset&, const ModelAsset&) = default;
};

/// Trees of nodes that are shown together. Scenes may share a tree.
struct ModelScene {
    std::string_view name;                ///< as in the source
    std::span<const std::uint32_t> roots; ///< nodes without a parent, in rising order
};

/// A material that one part of a mesh has in a variant, in place of its own.
struct MaterialSwap {
    std::uint32_t mesh = 0;    ///< for `ModelView::mesh`
    std::uint32_t part = 0;    ///< counted as by `MeshView::part`
    std::string_view material; ///< an address

    friend bool operator==(const MaterialSwap&, const MaterialSwap&) = default;
};

/// Another look for the same geometry, such as a sofa's in blue. Its swaps rise by mesh and part.
struct MaterialVariant {
    std::string_view name;        ///< as in the source: may be another's too
    std::uint32_t first_swap = 0; ///< for `ModelView::material_swap`
    std::uint32_t swap_count = 0;

    friend bool operator==(const MaterialVariant&, const MaterialVariant&) = default;
};

/// A place in a model.
struct ModelNode {
    std::string_view name;               ///< as in the source: may be empty, or another's too
    std::optional<std::uint32_t> parent; ///< below this node's own index
    std::optional<std::uint32_t> mesh;   ///< for `ModelView::mesh`
    Transform local;                     ///< from this node's space to its parent's
    Matrix4 to_model = {};               ///< from this node's space to the model's

    /// Whether `to_model` is a reflection. It then turns the mesh's triangles clockwise as seen
    /// from outside, so draw this node with the front face reversed.
    bool mirrored = false;

    /// For `ModelView::skeleton`. Its joints alone place the mesh, and `to_model` does not.
    std::optional<std::uint32_t> skeleton = {};
    std::optional<std::uint32_t> camera = {}; ///< for `ModelView::camera`
    std::optional<std::uint32_t> light = {};  ///< for `ModelView::light`

    /// One for each of the mesh's morph targets, while no animation sets them.
    std::span<const float> morph_weights = {};

    friend bool operator==(const ModelNode& a, const ModelNode& b);
};

/// A cooked model, viewed in place. Valid while the bytes that it was opened on live.
///
/// A model is loaded with the meshes and skeletons of its default scene. The rest, every animation
/// and the materials of variants are loaded when the game asks for their address.
class ModelView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// Checks every offset and index, so `payload` may be untrusted.
    [[nodiscard]] static Result<ModelView> open(Bytes payload);

    /// Holds every mesh that the default scene places, at rest, in the model's space.
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

    /// The number of nodes in the default scene. They come first: draw those below this.
    [[nodiscard]] std::size_t node_count() const { return node_count_; }
    /// With those that are only in other scenes, or in none.
    [[nodiscard]] std::size_t total_node_count() const;
    /// `index` must be below `total_node_count()`.
    [[nodiscard]] ModelNode node(std::size_t index) const;

    /// The number of scenes. The first is the default one.
    [[nodiscard]] std::size_t scene_count() const;
    /// `index` must be below `scene_count()`.
    [[nodiscard]] ModelScene scene(std::size_t index) const;
    /// Whether the node is one of the scene's roots, or lies below one. Both must exist.
    [[nodiscard]] bool scene_has(std::size_t scene_index, std::size_t node_index) const;

    /// The number of distinct meshes.
    [[nodiscard]] std::size_t mesh_count() const;
    /// `index` must be below `mesh_count()`.
    [[nodiscard]] ModelMesh mesh(std::size_t index) const;

    /// The number of distinct cameras.
    [[nodiscard]] std::size_t camera_count() const;
    /// `index` must be below `camera_count()`.
    [[nodiscard]] ModelCamera camera(std::size_t index) const;

    /// The number of distinct lights.
    [[nodiscard]] std::size_t light_count() const;
    /// `index` must be below `light_count()`.
    [[nodiscard]] ModelLight light(std::size_t index) const;

    /// The number of skeletons: one for each of the source's skins.
    [[nodiscard]] std::size_t skeleton_count() const;
    /// `index` must be below `skeleton_count()`.
    [[nodiscard]] ModelAsset skeleton(std::size_t index) const;

    /// The number of animations.
    [[nodiscard]] std::size_t animation_count() const;
    /// `index` must be below `animation_count()`.
    [[nodiscard]] ModelAsset animation(std::size_t index) const;
    /// The first animation with this name, if there is one.
    [[nodiscard]] std::optional<ModelAsset> find_animation(std::string_view name) const;

    /// The number of material variants. The meshes' own materials are none of them.
    [[nodiscard]] std::size_t material_variant_count() const;
    /// `index` must be below `material_variant_count()`.
    [[nodiscard]] MaterialVariant material_variant(std::size_t index) const;
    /// `index` must be in the range that a variant gives.
    [[nodiscard]] MaterialSwap material_swap(std::size_t index) const;
    /// The address that `variant`, one of this model's, gives a part; nothing if it keeps its own.
    [[nodiscard]] std::optional<std::string_view>
    swapped_material(const MaterialVariant& variant, std::size_t mesh, std::size_t part) const;

    /// Of each mesh once, however often it is placed.
    [[nodiscard]] std::uint64_t triangle_count() const;

private:
    ModelView() = default;
    [[nodiscard]] bool is_sound_node(std::size_t index) const;
    [[nodiscard]] Result<void> check() const;
    [[nodiscard]] Result<void> check_variants() const;

    Bounds bounds_;
    std::uint32_t node_count_ = 0;
    Bytes nodes_, meshes_, scenes_, cameras_, lights_, skeletons_, animations_, text_;
    Bytes variants_, swaps_;
    std::span<const std::uint32_t> roots_;
    std::span<const float> weights_;
};

/// All that a model is written from. Someone else owns it.
struct ModelContent {
    std::span<const ModelNode> nodes; ///< those of the default scene first
    std::span<const ModelMesh> meshes;
    Bounds bounds;
    std::span<const ModelScene> scenes = {}; ///< with none, one is written that has all nodes
    std::span<const ModelCamera> cameras = {};
    std::span<const ModelLight> lights = {};
    std::span<const ModelAsset> skeletons = {};
    std::span<const ModelAsset> animations = {};
    std::span<const MaterialVariant> material_variants = {};
    std::span<const MaterialSwap> material_swaps = {}; ///< of all variants, in their order
};

/// A payload for `ModelView`.
[[nodiscard]] Buffer write_model(const ModelContent& model);

} // namespace galley
