#include "processors/model/gltf_accessor.h"
#include "processors/model/gltf_stages.h"

#include <galley/core/text.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

using Indices = std::vector<std::uint32_t>;

/// Who is whose child, among all nodes of a file.
struct Forest {
    std::vector<std::optional<std::uint32_t>> parents;
    std::vector<Indices> children;
};

Forest read_forest(GltfFile& file) {
    Forest forest;
    forest.parents.resize(file.nodes.size());
    forest.children.resize(file.nodes.size());
    for (std::uint32_t i = 0; i < file.nodes.size(); ++i) {
        for (const JsonValue item : file.nodes[i]["children"].items()) {
            const auto child = file.nodes.index(item);
            if (!child) continue;
            if (const auto parent = forest.parents[*child]) {
                item.fail(concat("nodes[", *child, "] is already a child of nodes[", *parent, ']'));
            }
            forest.parents[*child] = i;
            forest.children[i].push_back(*child);
        }
    }
    return forest;
}

/// Climbs from each node until it meets a root or an earlier climb, so the work is linear.
void refuse_cycles(GltfFile& file, const Forest& forest) {
    std::vector<std::optional<std::uint32_t>> reached_from(file.nodes.size());
    for (std::uint32_t start = 0; start < file.nodes.size(); ++start) {
        std::optional<std::uint32_t> node = start;
        for (; node && !reached_from[*node]; node = forest.parents[*node]) {
            reached_from[*node] = start;
        }
        if (node && reached_from[*node] == start) {
            file.nodes[*node].fail("the nodes form a cycle: this one is its own ancestor");
            return;
        }
    }
}

/// Its roots are still the file's indices.
ImportedScene read_scene(GltfFile& file, const Forest& forest, JsonValue source) {
    ImportedScene scene;
    scene.name = source["name"].text();
    std::set<std::uint32_t> listed;
    for (const JsonValue item : source["nodes"].items()) {
        const auto root = file.nodes.index(item);
        if (!root || !listed.insert(*root).second) continue;
        if (const auto parent = forest.parents[*root]) {
            item.fail(
                concat("nodes[", *root, "] is no root: it is a child of nodes[", *parent, ']'));
        }
        scene.roots.push_back(*root);
    }
    return scene;
}

/// The default one comes first.
std::vector<ImportedScene> read_scenes(GltfFile& file, const Forest& forest) {
    std::vector<ImportedScene> scenes;
    for (const JsonValue source : file.scenes) scenes.push_back(read_scene(file, forest, source));
    if (const auto chosen = file.scenes.index(file.root["scene"])) {
        std::rotate(scenes.begin(), scenes.begin() + *chosen, scenes.begin() + *chosen + 1);
    }
    return scenes;
}

/// Those of the first scene, then all others.
Indices order_roots(const Forest& forest, std::span<const ImportedScene> scenes) {
    Indices roots = scenes.empty() ? Indices() : scenes[0].roots;
    std::vector<bool> is_listed(forest.parents.size());
    for (const std::uint32_t root : roots) is_listed[root] = true;
    for (std::uint32_t i = 0; i < forest.parents.size(); ++i) {
        if (!forest.parents[i] && !is_listed[i]) roots.push_back(i);
    }
    return roots;
}

ImportedNode read_node(GltfFile& file, const ImportedModel& model, JsonValue source) {
    ImportedNode node;
    node.name = source["name"].text();
    node.mesh = file.meshes.index(source["mesh"]);
    node.camera = file.cameras.index(source["camera"]);
    node.light = file.lights.index(source["extensions"]["KHR_lights_punctual"]["light"]);
    if (node.mesh) {
        node.morph_weights = read_morph_weights(file, source["weights"], model.meshes[*node.mesh]);
    }
    if (const JsonValue matrix = source["matrix"]) {
        node.to_parent = Affine::from(matrix.numbers(Matrix4{}));
        node.local = node.to_parent.decomposed();
        if (node.to_parent.has_shear()) {
            file.warn("shear is kept in a node's matrix, but not in its local transform", matrix);
        }
    } else {
        node.local = {source["translation"].numbers(node.local.translation),
                      unit_quaternion(source["rotation"].numbers(node.local.rotation)),
                      source["scale"].numbers(node.local.scale)};
        node.to_parent = Affine::from(node.local);
    }
    return node;
}

/// The transforms in the `attributes` of EXT_mesh_gpu_instancing.
std::vector<Transform> read_instances(GltfFile& file, Accessors& accessors, JsonValue attributes) {
    std::vector<Transform> instances;
    const auto read = [&]<std::size_t Width>(std::string_view name,
                                             std::array<float, Width> Transform::* member) {
        const auto values =
            attributes[name] ? accessors.floats(attributes[name], Width) : std::nullopt;
        if (!values) return;
        const std::size_t count = values->size() / Width;
        if (!instances.empty() && count != instances.size()) {
            attributes.fail("its accessors differ in their number of elements");
        }
        if (!file.afford(count * sizeof(ImportedNode), attributes)) return;
        instances.resize(count);
        for (std::size_t i = 0; i < count; ++i) {
            std::copy_n(&(*values)[i * Width], Width, (instances[i].*member).begin());
        }
    };
    read("TRANSLATION", &Transform::translation);
    read("ROTATION", &Transform::rotation);
    read("SCALE", &Transform::scale);
    for (const std::string_view name : attributes.keys()) {
        if (name.starts_with('_'))
            file.warn("custom attributes of instances are skipped", attributes);
    }
    return instances;
}

/// The last node hands its mesh to a new child for each instance, so that any renderer draws them.
void add_instances(std::span<const Transform> instances, std::vector<ImportedNode>& nodes) {
    ImportedNode child = {.name = nodes.back().name,
                          .parent = static_cast<std::uint32_t>(nodes.size() - 1),
                          .mesh = std::exchange(nodes.back().mesh, {}),
                          .morph_weights = std::exchange(nodes.back().morph_weights, {})};
    for (const Transform& instance : instances) {
        child.local = {instance.translation, unit_quaternion(instance.rotation), instance.scale};
        child.to_parent = Affine::from(child.local);
        nodes.push_back(child);
    }
}

} // namespace

NodeIndices import_nodes(GltfFile& file, ImportedModel& model) {
    const Forest forest = read_forest(file);
    refuse_cycles(file, forest);
    model.scenes = read_scenes(file, forest);
    const Indices roots = order_roots(forest, model.scenes);

    // Depth first, on a stack of our own: a chain may be as long as the file.
    Indices stack(roots.rbegin(), roots.rend());
    NodeIndices position(file.nodes.size());
    Accessors accessors(file);
    model.nodes.reserve(file.nodes.size());
    while (!stack.empty() && file.ok()) {
        const std::uint32_t index = stack.back();
        const JsonValue source = file.nodes[index];
        stack.pop_back();
        position[index] = static_cast<std::uint32_t>(model.nodes.size());
        ImportedNode& node = model.nodes.emplace_back(read_node(file, model, source));
        if (const auto parent = forest.parents[index]) node.parent = position[*parent];
        stack.insert(stack.end(), forest.children[index].rbegin(), forest.children[index].rend());

        const JsonValue instancing = source["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
        if (!instancing || !node.mesh) continue;
        const std::vector<Transform> instances = read_instances(file, accessors, instancing);
        const std::size_t copied = node.name.size() + node.morph_weights.size() * sizeof(float);
        if (!instances.empty() && file.afford(instances.size() * copied, instancing)) {
            add_instances(instances, model.nodes);
        }
    }
    for (ImportedScene& scene : model.scenes) {
        for (std::uint32_t& root : scene.roots) root = position[root];
    }
    return position;
}

} // namespace galley
