#include "processors/model/model_fragments.h"

#include "processors/model/fragment_names.h"

#include <galley/core/function_ref.h>
#include <galley/core/text.h>

namespace galley {
namespace {

std::vector<PartName> part_names(const auto& parts) {
    std::vector<PartName> names;
    names.reserve(parts.size());
    for (const auto& part : parts) names.push_back({.own = part.name, .index = names.size()});
    return names;
}

/// Only the parts that are `wanted` compete for names.
std::vector<std::string> fragments_of(std::string_view kind, std::span<const PartName> parts,
                                      FunctionRef<bool(std::size_t)> wanted) {
    std::vector<PartName> rivals;
    for (const PartName& part : parts) {
        if (wanted(part.index)) rivals.push_back(part);
    }
    const std::vector<std::string> names = fragment_names(rivals);
    std::vector<std::string> fragments(parts.size());
    for (std::size_t i = 0; i < rivals.size(); ++i) {
        fragments[rivals[i].index] = concat(kind, '/', names[i]);
    }
    return fragments;
}

/// An optimiser moves each mesh to a nameless child of the artist's node, to give it a scale.
void name_after_nodes(std::span<PartName> meshes, std::span<const ImportedNode> nodes) {
    for (const ImportedNode& node : nodes) {
        if (!node.mesh) continue;
        const bool stands_in = node.name.empty() && node.parent && !nodes[*node.parent].mesh;
        meshes[*node.mesh].used_by(stands_in ? nodes[*node.parent].name : node.name);
    }
}

} // namespace

Fragments name_fragments(const ImportedModel& model) {
    std::vector<PartName> meshes = part_names(model.meshes);
    std::vector<PartName> materials = part_names(model.materials);
    std::vector<PartName> images = part_names(model.images);
    std::vector<PartName> skins = part_names(model.skins);
    std::vector<PartName> animations = part_names(model.animations);
    const auto known_as = [](const PartName& part) {
        return part.own.empty() ? std::string_view(part.user) : part.own;
    };
    name_after_nodes(meshes, model.nodes);
    for (const ImportedNode& node : model.nodes) {
        if (!node.skin) continue;
        const bool has_only_mesh_name = node.name.empty() && node.mesh;
        skins[*node.skin].used_by(has_only_mesh_name ? known_as(meshes[*node.mesh]) : node.name);
    }
    for (PartName& skin : skins) {
        if (!skin.user.empty()) continue;
        for (const auto joint : model.skins[skin.index].joints)
            skin.used_by(model.nodes[joint].name);
    }
    for (PartName& animation : animations) {
        for (const ImportedChannel& channel : model.animations[animation.index].channels) {
            animation.used_by(model.nodes[channel.node].name);
        }
    }
    for (const PartName& mesh : meshes) {
        for (const ImportedPart& part : model.meshes[mesh.index].parts) {
            for (const auto material : part.materials())
                materials[material].used_by(known_as(mesh));
        }
    }
    for (const PartName& material : materials) {
        const std::string_view name = known_as(material);
        for (const ImportedSlot& used : model.materials[material.index].slots) {
            images[used.image].used_by(concat(name, name.empty() ? "" : "_", used.slot.name));
        }
    }
    return {fragments_of("mesh", meshes, [&](auto i) { return !model.meshes[i].parts.empty(); }),
            fragments_of("material", materials, [](auto) { return true; }),
            fragments_of("texture", images, [&](auto i) { return model.images[i].path.empty(); }),
            fragments_of("skeleton", skins, [](auto) { return true; }),
            fragments_of("animation", animations, [](auto) { return true; })};
}

Result<std::string> refer_to_own(Context& context, const std::string& fragment, TypeCode type,
                                 EdgeKind kind) {
    GALLEY_LET(const AssetUri address, context.refer({"", fragment}, type, kind));
    return address.text();
}

} // namespace galley
