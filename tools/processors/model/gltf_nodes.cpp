#include "processors/model/gltf_import.h"

#include <galley/core/text.h>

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

/// Those of the default scene, or of the first; in a file without scenes, all that there are.
Indices read_roots(GltfFile& file, const Forest& forest) {
    const std::uint32_t scene = file.scenes.index(file.root["scene"]).value_or(0);
    Indices roots;
    if (file.scenes.size() == 0) {
        for (std::uint32_t i = 0; i < file.nodes.size(); ++i) {
            if (!forest.parents[i]) roots.push_back(i);
        }
        return roots;
    }

    for (std::uint32_t i = 0; i < file.scenes.size(); ++i) {
        if (i == scene) continue;
        file.warn("scenes other than the default are skipped: only their meshes are cooked",
                  file.scenes[i]);
    }
    std::vector<bool> listed(file.nodes.size());
    for (const JsonValue item : file.scenes[scene]["nodes"].items()) {
        const auto root = file.nodes.index(item);
        if (!root || listed[*root]) continue;
        if (const auto parent = forest.parents[*root]) {
            item.fail(
                concat("nodes[", *root, "] is no root: it is a child of nodes[", *parent, ']'));
        }
        listed[*root] = true;
        roots.push_back(*root);
    }
    return roots;
}

ImportedNode read_node(GltfFile& file, JsonValue source) {
    ImportedNode node;
    node.name = source["name"].text();
    node.mesh = file.meshes.index(source["mesh"]);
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

} // namespace

void import_nodes(GltfFile& file, ImportedModel& model) {
    const Forest forest = read_forest(file);
    refuse_cycles(file, forest);
    const Indices roots = read_roots(file, forest);

    // Depth first, on a stack of our own: a chain may be as long as the file.
    Indices stack(roots.rbegin(), roots.rend());
    Indices position(file.nodes.size());
    while (!stack.empty() && file.ok()) {
        const std::uint32_t index = stack.back();
        stack.pop_back();
        position[index] = static_cast<std::uint32_t>(model.nodes.size());
        ImportedNode& node = model.nodes.emplace_back(read_node(file, file.nodes[index]));
        if (const auto parent = forest.parents[index]) node.parent = position[*parent];
        stack.insert(stack.end(), forest.children[index].rbegin(), forest.children[index].rend());
    }
}

} // namespace galley
