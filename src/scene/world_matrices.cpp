#include <galley/scene/world_matrices.h>

#include <galley/scene/components.h>
#include <galley/scene/space.h>

namespace galley {
namespace {

using space::identity;

/// The matrix of `entity`, given its parent's.
Matrix4 placed(const World& world, Entity entity, const Matrix4& outer) {
    const Transform* transform = world.find<Transform>(entity);
    return transform ? space::product(outer, to_matrix(*transform)) : outer;
}

} // namespace

Matrix4 to_matrix(const Transform& transform) {
    const auto [x, y, z, w] = transform.rotation;
    const float squared_length = x * x + y * y + z * z + w * w;
    const float s = squared_length > 0 ? 2 / squared_length : 0;
    const Float3 axes[] = {{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
                           {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
                           {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}};
    Matrix4 matrix = identity;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (std::size_t row = 0; row < 3; ++row)
            matrix[4 * axis + row] = axes[axis][row] * transform.scale[axis];
        matrix[12 + axis] = transform.translation[axis];
    }
    return matrix;
}

Matrix4 world_matrix(const World& world, Entity entity) {
    // From the top down, so that it rounds as `WorldMatrices` does.
    std::vector<Entity> path;
    for (; entity && entity != world.root(); entity = world.parent(entity)) path.push_back(entity);
    Matrix4 matrix = identity;
    for (; !path.empty(); path.pop_back()) matrix = placed(world, path.back(), matrix);
    return matrix;
}

void WorldMatrices::update(const World& world) {
    entities_.assign(world.index_limit(), Entity());
    matrices_.resize(world.index_limit());
    for (const Entity entity : world.descendants(world.root())) {
        entities_[World::index_of(entity)] = entity;
        matrices_[World::index_of(entity)] = placed(world, entity, (*this)[world.parent(entity)]);
    }
}

const Matrix4& WorldMatrices::operator[](Entity entity) const {
    const std::size_t index = World::index_of(entity);
    return index < entities_.size() && entities_[index] == entity ? matrices_[index] : identity;
}

System WorldMatrices::system() {
    return {.name = "world_matrices",
            .run = [this](const SystemContext& context) { update(context.world); },
            .reads = types_of<Transform>(),
            .writes = types_of<WorldMatrices>()};
}

void describe(StructType<WorldMatrices>& type) {
    type.name("WorldMatrices");
}

} // namespace galley
