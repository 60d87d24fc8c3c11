#include "processors/model_export/model_export.h"

#include "processors/geometry/placement.h"
#include "processors/model_export/exported_mesh.h"
#include "processors/model_export/exported_optics.h"
#include "processors/model_export/exported_rig.h"
#include "processors/model_export/opened.h"

#include <galley/data/type.h>

#include <set>

namespace galley {
namespace {

/// Nodes, cameras, lights and skins have the same indices in the file as in the model.
class ModelExport {
public:
    ModelExport(GlbWriter& glb, const ModelView& model, PayloadAt payload_at)
        : glb_(&glb), model_(model), payload_at_(payload_at),
          rest_weights_(model.total_node_count()) {}

    Result<void> add_meshes(ExportedMaterials& materials);
    Result<void> add_skins();
    void add_nodes();
    void add_scenes();
    Result<void> add_clips();

private:
    std::vector<PartVariants> add_variants();
    DataNode node_json(std::uint32_t index);
    [[nodiscard]] std::vector<std::uint32_t> roots_of_scene(std::size_t index) const;

    GlbWriter* glb_;
    ModelView model_;
    PayloadAt payload_at_;
    std::vector<std::optional<ExportedMesh>> meshes_;
    std::vector<std::span<const float>> rest_weights_;
    std::vector<std::set<std::uint32_t>> roots_of_skins_;

    /// glTF wants the joints of a skin in one tree, so these go below one more node, the last.
    std::set<std::uint32_t> adopted_roots_;
};

/// Lists their names, and gives what they do to each mesh.
std::vector<PartVariants> ModelExport::add_variants() {
    std::vector<PartVariants> of_meshes(model_.mesh_count());
    for (std::uint32_t i = 0; i < model_.material_variant_count(); ++i) {
        const auto [name, first_swap, swap_count] = model_.material_variant(i);
        glb_->add("extensions/KHR_materials_variants/variants", DataNode::object({{"name", name}}));
        for (std::size_t k = 0; k < swap_count; ++k) {
            const auto [mesh, part, material] = model_.material_swap(first_swap + k);
            of_meshes[mesh][part][material].push_back(i);
        }
    }
    return of_meshes;
}

Result<void> ModelExport::add_meshes(ExportedMaterials& materials) {
    std::vector<bool> is_skinned(model_.mesh_count());
    for (std::size_t i = 0; i < model_.total_node_count(); ++i) {
        const ModelNode node = model_.node(i);
        if (node.mesh && node.skeleton) is_skinned[*node.mesh] = true;
    }
    std::vector<PartVariants> variants = add_variants();
    for (std::size_t i = 0; i < model_.mesh_count(); ++i) {
        const std::string_view address = model_.mesh(i).address;
        GALLEY_LET(const auto mesh, open_at<MeshView>(payload_at_, address));
        GALLEY_LET(meshes_.emplace_back(),
                   export_mesh(*glb_, mesh.view, name_in(address), is_skinned[i],
                               std::move(variants[i]), materials));
    }
    return {};
}

Result<void> ModelExport::add_skins() {
    for (std::size_t i = 0; i < model_.skeleton_count(); ++i) {
        const auto [name, address] = model_.skeleton(i);
        GALLEY_LET(const auto skeleton, open_at<SkeletonView>(payload_at_, address));
        std::set<std::uint32_t>& roots = roots_of_skins_.emplace_back();
        for (std::size_t k = 0; k < skeleton.view.bone_count(); ++k) {
            if (!skeleton.view.bone(k).parent) roots.insert(skeleton.view.bone(k).node);
        }
        if (roots.size() > 1) adopted_roots_.insert(roots.begin(), roots.end());
        export_skin(*glb_, skeleton.view, name);
    }
    return {};
}

DataNode ModelExport::node_json(std::uint32_t index) {
    const ModelNode node = model_.node(index);
    const auto& [translation, rotation, scale] = node.local;
    constexpr Transform none;
    DataNode json = named(node.name);
    if (translation != none.translation) json.set("translation", to_node(translation));
    if (rotation != none.rotation) json.set("rotation", to_node(unit_quaternion(rotation)));
    if (scale != none.scale) json.set("scale", to_node(scale));
    if (node.camera) json.set("camera", *node.camera);
    if (node.light) glb_->put(json, "extensions/KHR_lights_punctual/light", *node.light);
    if (const auto mesh = node.mesh ? meshes_[*node.mesh] : std::nullopt) {
        json.set("mesh", mesh->index);
        if (node.skeleton && mesh->has_joints) json.set("skin", *node.skeleton);
        if (mesh->target_count > 0 && node.morph_weights.size() == mesh->target_count) {
            json.set("weights", json_numbers(node.morph_weights));
            rest_weights_[index] = node.morph_weights;
        }
    }
    return json;
}

void ModelExport::add_nodes() {
    for (std::size_t i = 0; i < model_.camera_count(); ++i) {
        glb_->add("cameras", camera_json(model_.camera(i)));
    }
    for (std::size_t i = 0; i < model_.light_count(); ++i) {
        glb_->add("extensions/KHR_lights_punctual/lights", light_json(model_.light(i)));
    }
    std::vector<DataNode> children(model_.total_node_count());
    for (std::size_t i = 0; i < children.size(); ++i) {
        if (const auto parent = model_.node(i).parent) children[*parent].push_back(i);
    }
    for (std::uint32_t i = 0; i < children.size(); ++i) {
        DataNode json = node_json(i);
        if (!children[i].is_null()) json.set("children", std::move(children[i]));
        glb_->add("nodes", std::move(json));
    }
    if (adopted_roots_.empty()) return;
    const std::vector<std::uint32_t> roots(adopted_roots_.begin(), adopted_roots_.end());
    glb_->add("nodes", DataNode::object({{"children", to_node(roots)}}));
}

/// glTF wants the joints of a skin in every scene that shows it.
std::vector<std::uint32_t> ModelExport::roots_of_scene(std::size_t index) const {
    const std::span<const std::uint32_t> own = model_.scene(index).roots;
    std::set<std::uint32_t> roots(own.begin(), own.end());
    for (std::size_t i = 0; i < model_.total_node_count(); ++i) {
        const std::optional<std::uint32_t> skin = model_.node(i).skeleton;
        if (skin && model_.scene_has(index, i))
            roots.insert(roots_of_skins_[*skin].begin(), roots_of_skins_[*skin].end());
    }
    return {roots.begin(), roots.end()};
}

void ModelExport::add_scenes() {
    for (std::size_t i = 0; i < model_.scene_count(); ++i) {
        std::vector<std::uint32_t> roots = roots_of_scene(i);
        if (std::erase_if(roots, [&](auto root) { return adopted_roots_.contains(root); }) > 0) {
            roots.push_back(static_cast<std::uint32_t>(model_.total_node_count()));
        }
        DataNode json = named(model_.scene(i).name);
        if (!roots.empty()) json.set("nodes", to_node(roots));
        glb_->add("scenes", std::move(json));
    }
}

Result<void> ModelExport::add_clips() {
    for (std::size_t i = 0; i < model_.animation_count(); ++i) {
        const auto [name, address] = model_.animation(i);
        GALLEY_LET(const auto clip, open_at<AnimationView>(payload_at_, address));
        export_clip(*glb_, clip.view, name, rest_weights_);
    }
    return {};
}

Result<void> add_model(GlbWriter& glb, Bytes payload, ExportedMaterials& materials,
                       PayloadAt payload_at) {
    GALLEY_LET(const ModelView model, ModelView::open(payload));
    ModelExport parts(glb, model, payload_at);
    GALLEY_TRY(parts.add_meshes(materials));
    GALLEY_TRY(parts.add_skins());
    parts.add_nodes();
    parts.add_scenes();
    return parts.add_clips();
}

Result<void> add_lone_mesh(GlbWriter& glb, Bytes payload, ExportedMaterials& materials) {
    GALLEY_LET(const MeshView view, MeshView::open(payload));
    GALLEY_LET(const auto mesh, export_mesh(glb, view, "", false, {}, materials));
    glb.add("nodes", mesh ? DataNode::object({{"mesh", mesh->index}}) : DataNode::object());
    glb.add("scenes", DataNode::object({{"nodes", DataNode::array({0})}}));
    return {};
}

} // namespace

Result<Buffer> export_model(TypeCode type, Bytes payload, std::string_view extension,
                            PayloadAt payload_at, JobSystem& jobs, ToolRunner& tools) {
    const bool is_mesh = type == MeshView::type().code;
    if (extension != "glb") {
        return Error{ErrorCode::unsupported,
                     concat(is_mesh ? "a mesh" : "a model", " exports as .glb",
                            extension.empty() ? "" : ", not as .", extension)};
    }
    GlbWriter glb;
    ExportedMaterials materials(glb, payload_at);
    GALLEY_TRY(is_mesh ? add_lone_mesh(glb, payload, materials)
                       : add_model(glb, payload, materials, payload_at));
    GALLEY_TRY(export_images(glb, materials.images(), payload_at, jobs, tools));
    return std::move(glb).finish();
}

} // namespace galley
