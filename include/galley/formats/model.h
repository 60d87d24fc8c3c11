// A `MDL` payload: a tree of nodes that place meshes. The meshes are assets of their own, named by
// address. Parents come before their children, so one pass in order visits the tree.
//
//   MODL  one record: the bounds
//   NODE  one record a node
//   MSHS  one record a mesh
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
    std::uint32_t triangle_count = 0;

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

    friend bool operator==(const ModelNode&, const ModelNode&) = default;
};

/// A cooked model, viewed in place. Valid while the bytes that it was opened on live.
class ModelView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// Checks every offset and index, so `payload` may be untrusted.
    [[nodiscard]] static Result<ModelView> open(Bytes payload);

    /// Holds every placed mesh, in the model's space.
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

    /// The number of nodes.
    [[nodiscard]] std::size_t node_count() const;
    /// `index` must be below `node_count()`.
    [[nodiscard]] ModelNode node(std::size_t index) const;

    /// The number of distinct meshes.
    [[nodiscard]] std::size_t mesh_count() const;
    /// `index` must be below `mesh_count()`.
    [[nodiscard]] ModelMesh mesh(std::size_t index) const;

    /// Of each mesh once, however often it is placed.
    [[nodiscard]] std::uint64_t triangle_count() const;

private:
    ModelView() = default;
    [[nodiscard]] Result<void> check() const;

    Bounds bounds_;
    Bytes nodes_, meshes_, text_;
};

/// All that a model is written from. Someone else owns it.
struct ModelContent {
    std::span<const ModelNode> nodes;
    std::span<const ModelMesh> meshes;
    Bounds bounds;
};

/// A payload for `ModelView`.
[[nodiscard]] Buffer write_model(const ModelContent& model);

} // namespace galley
