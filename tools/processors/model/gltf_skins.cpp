#include "processors/model/gltf_accessor.h"
#include "processors/model/gltf_stages.h"

#include <galley/core/text.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

ImportedSkin read_skin(GltfFile& file, Accessors& accessors, const NodeIndices& nodes,
                       JsonValue source) {
    ImportedSkin skin;
    skin.name = source["name"].text();
    std::set<std::uint32_t> listed;
    for (const JsonValue item : source["joints"].required().items()) {
        const auto joint = file.nodes.index(item);
        if (!joint) return skin;
        if (!listed.insert(*joint).second) item.fail(concat("nodes[", *joint, "] is listed twice"));
        skin.joints.push_back(nodes[*joint]);
    }
    if (skin.joints.empty()) source["joints"].fail("a skin needs at least one");

    skin.inverse_binds.assign(skin.joints.size(), *Affine().matrix());
    const JsonValue reference = source["inverseBindMatrices"];
    const auto values = reference ? accessors.floats(reference, 16) : std::nullopt;
    if (!values) return skin;
    if (values->size() / 16 < skin.joints.size()) {
        reference.fail(concat("accessors[", reference.whole(), "] has ",
                              counted(values->size() / 16, "element"), ", and the skin has ",
                              counted(skin.joints.size(), "joint")));
        return skin;
    }
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        std::copy_n(&(*values)[16 * i], 16, skin.inverse_binds[i].begin());
    }
    return skin;
}

/// One more than the highest joint that the mesh names; 0 if it is not skinned.
std::size_t joints_needed(const ImportedMesh& mesh) {
    float highest = -1;
    for (const ImportedPart& part : mesh.parts) {
        for (const VertexStream& stream : part.streams) {
            if (stream.semantic != Semantic::joints) continue;
            highest = std::max(highest, std::ranges::max(stream.values));
        }
    }
    return static_cast<std::size_t>(highest + 1);
}

} // namespace

void import_skins(GltfFile& file, const NodeIndices& nodes, ImportedModel& model) {
    Accessors accessors(file);
    for (const JsonValue source : file.skins) {
        model.skins.push_back(read_skin(file, accessors, nodes, source));
    }
    std::vector<std::size_t> needed(model.meshes.size());
    std::ranges::transform(model.meshes, needed.begin(), joints_needed);
    for (std::size_t i = 0; i < file.nodes.size(); ++i) {
        const JsonValue reference = file.nodes[i]["skin"];
        const auto skin = file.skins.index(reference);
        ImportedNode& node = model.nodes[nodes[i]];
        if (!skin) continue;
        if (!node.mesh || needed[*node.mesh] == 0) {
            file.warn("a skin is left off a node that has no mesh with joints", reference);
        } else if (const std::size_t count = model.skins[*skin].joints.size();
                   needed[*node.mesh] > count) {
            reference.fail(concat("meshes[", *node.mesh, "] names the joint ",
                                  needed[*node.mesh] - 1, ", and skins[", *skin, "] has ", count));
        } else {
            node.skin = skin;
        }
    }
}

} // namespace galley
