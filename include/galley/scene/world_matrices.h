// From each entity's space to the world's. An entity without a `Transform` is where its parent is.
#pragma once

#include <galley/formats/geometry.h>
#include <galley/scene/systems.h>

namespace galley {

/// The matrix of `transform`. Its rotation may have any length; all zeros stand for none.
[[nodiscard]] Matrix4 to_matrix(const Transform& transform);

/// The matrix of one entity, in time that grows with its depth. The identity for a stale handle.
[[nodiscard]] Matrix4 world_matrix(const World& world, Entity entity);

/// The matrices of all entities. They are kept beside the world and not in it, so that they are
/// neither hashed nor saved.
class WorldMatrices {
public:
    /// Works them all out, in one pass.
    void update(const World& world);

    /// What `world_matrix` gave for `entity` at the last update.
    [[nodiscard]] const Matrix4& operator[](Entity entity) const;

    /// The system "world_matrices", which calls `update`: it reads `Transform` and writes
    /// `WorldMatrices`. This object must stay where it is while the system is used.
    [[nodiscard]] System system();

private:
    std::vector<Entity> entities_; ///< by `World::index_of`, like the matrices
    std::vector<Matrix4> matrices_;
};

/// Has no fields: it is for `System::reads`.
void describe(StructType<WorldMatrices>& type);

} // namespace galley
