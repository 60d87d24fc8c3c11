#include "processors/model/hierarchy_output.h"

#include <galley/core/text.h>

#include <algorithm>
#include <deque>

namespace galley {
namespace {

Error too_far_out(const ImportedNode& node) {
    return {ErrorCode::invalid, concat("the node '", node.name,
                                       "' lies too far out, or is scaled too much, for floats")};
}

struct Variants {
    std::vector<MaterialVariant> list;
    std::vector<MaterialSwap> swaps;
};

class Hierarchy {
public:
    Hierarchy(Context& context, const ImportedModel& model, const Fragments& fragments,
              const std::map<std::uint32_t, EmittedMesh>& meshes);

    Result<void> emit();

private:
    /// The nodes of the default scene.
    [[nodiscard]] std::span<const ImportedNode> shown() const {
        return std::span(model_->nodes).first(shown_count_);
    }

    [[nodiscard]] std::vector<EdgeKind>
    edges(std::size_t count, std::optional<std::uint32_t> ImportedNode::* use) const;
    Result<std::string_view> refer(const std::string& fragment, TypeCode type, EdgeKind kind);
    Result<std::vector<ModelMesh>> list_meshes();
    Result<std::vector<ModelAsset>> list(const auto& parts, std::span<const std::string> fragments,
                                         TypeCode type, std::span<const EdgeKind> kinds);
    Result<Variants> list_variants();
    [[nodiscard]] Result<std::vector<ModelNode>> list_nodes() const;
    [[nodiscard]] Result<Bounds> bounds() const;

    Context* context_;
    const ImportedModel* model_;
    const Fragments* fragments_;
    const std::map<std::uint32_t, EmittedMesh>* emitted_;
    std::vector<ImportedScene> scenes_; ///< with their roots in order
    std::size_t shown_count_ = 0;
    std::vector<Affine> to_model_;                         ///< for each node
    std::vector<std::optional<std::uint32_t>> mesh_index_; ///< for each imported mesh
    std::vector<std::vector<float>> rest_weights_;         ///< for each imported mesh
    std::deque<std::string> addresses_;
};

Hierarchy::Hierarchy(Context& context, const ImportedModel& model, const Fragments& fragments,
                     const std::map<std::uint32_t, EmittedMesh>& meshes)
    : context_(&context), model_(&model), fragments_(&fragments), emitted_(&meshes),
      scenes_(model.scenes), mesh_index_(model.meshes.size()) {
    for (ImportedScene& scene : scenes_) std::ranges::sort(scene.roots);
    shown_count_ = default_node_count(model);
    for (const ImportedNode& node : model.nodes) {
        to_model_.push_back(node.parent ? to_model_[*node.parent] * node.to_parent
                                        : node.to_parent);
    }
    for (const ImportedMesh& mesh : model.meshes) {
        std::vector<float>& weights = rest_weights_.emplace_back();
        for (const ImportedTarget& target : mesh.targets) weights.push_back(target.weight);
    }
}

/// What the default scene uses is loaded with the model.
std::vector<EdgeKind> Hierarchy::edges(std::size_t count,
                                       std::optional<std::uint32_t> ImportedNode::* use) const {
    std::vector<EdgeKind> kinds(count, EdgeKind::soft);
    for (const ImportedNode& node : shown()) {
        if (node.*use) kinds[*(node.*use)] = EdgeKind::hard;
    }
    return kinds;
}

Result<std::string_view> Hierarchy::refer(const std::string& fragment, TypeCode type,
                                          EdgeKind kind) {
    GALLEY_LET(std::string address, refer_to_own(*context_, fragment, type, kind));
    return addresses_.emplace_back(std::move(address));
}

Result<std::vector<ModelMesh>> Hierarchy::list_meshes() {
    const std::vector<EdgeKind> kinds = edges(model_->meshes.size(), &ImportedNode::mesh);
    std::vector<ModelMesh> meshes;
    for (const auto& [i, mesh] : *emitted_) {
        GALLEY_LET(const std::string_view address,
                   refer(fragments_->meshes[i], MeshView::type().code, kinds[i]));
        mesh_index_[i] = static_cast<std::uint32_t>(meshes.size());
        meshes.push_back({address, mesh.triangle_count, mesh.dropped_triangles});
    }
    return meshes;
}

Result<std::vector<ModelAsset>> Hierarchy::list(const auto& parts,
                                                std::span<const std::string> fragments,
                                                TypeCode type, std::span<const EdgeKind> kinds) {
    std::vector<ModelAsset> assets;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        GALLEY_LET(const std::string_view address, refer(fragments[i], type, kinds[i]));
        assets.push_back({parts[i].name, address});
    }
    return assets;
}

Result<Variants> Hierarchy::list_variants() {
    std::vector<std::vector<MaterialSwap>> by_variant(model_->variants.size());
    std::vector<std::string_view> addresses(model_->materials.size());
    for (std::size_t mesh = 0; mesh < model_->meshes.size(); ++mesh) {
        const std::vector<ImportedPart>& parts = model_->meshes[mesh].parts;
        for (std::uint32_t part = 0; part < parts.size(); ++part) {
            for (const auto& [variant, material] : parts[part].variants) {
                if (addresses[material].empty()) {
                    GALLEY_LET(addresses[material],
                               refer(fragments_->materials[material],
                                     MaterialInstanceView::type().code, EdgeKind::soft));
                }
                by_variant[variant].push_back({*mesh_index_[mesh], part, addresses[material]});
            }
        }
    }
    Variants variants;
    for (const std::vector<MaterialSwap>& swaps : by_variant) {
        variants.list.push_back({model_->variants[variants.list.size()],
                                 static_cast<std::uint32_t>(variants.swaps.size()),
                                 static_cast<std::uint32_t>(swaps.size())});
        variants.swaps.insert(variants.swaps.end(), swaps.begin(), swaps.end());
    }
    return variants;
}

Result<std::vector<ModelNode>> Hierarchy::list_nodes() const {
    std::vector<ModelNode> nodes;
    nodes.reserve(model_->nodes.size());
    for (const ImportedNode& node : model_->nodes) {
        const Affine& to_model = to_model_[nodes.size()];
        const std::optional<Matrix4> matrix = to_model.matrix();
        if (!matrix) return too_far_out(node);
        ModelNode& cooked = nodes.emplace_back(ModelNode{.name = node.name,
                                                         .parent = node.parent,
                                                         .local = node.local,
                                                         .to_model = *matrix,
                                                         .mirrored = to_model.is_reflection(),
                                                         .camera = node.camera,
                                                         .light = node.light});
        if (!node.mesh || !mesh_index_[*node.mesh]) continue;
        cooked.mesh = mesh_index_[*node.mesh];
        cooked.skeleton = node.skin;
        cooked.morph_weights =
            node.morph_weights.empty() ? rest_weights_[*node.mesh] : node.morph_weights;
    }
    return nodes;
}

/// A skinned vertex lies between the places that its joints would each give it, so the box around
/// the mesh as each joint places it holds them all. In the bind pose those are one and the same.
Result<Bounds> Hierarchy::bounds() const {
    std::optional<Bounds> all;
    std::vector<Affine> placings;
    for (std::size_t i = 0; i < shown_count_; ++i) {
        const ImportedNode& node = model_->nodes[i];
        if (!node.mesh || !mesh_index_[*node.mesh]) continue;
        placings.assign(node.skin ? 0 : 1, to_model_[i]);
        for (std::size_t k = 0; node.skin && k < model_->skins[*node.skin].joints.size(); ++k) {
            const ImportedSkin& skin = model_->skins[*node.skin];
            placings.push_back(to_model_[skin.joints[k]] * Affine::from(skin.inverse_binds[k]));
        }
        for (const Affine& placing : placings) {
            const std::optional<Bounds> box = placing.applied_to(emitted_->at(*node.mesh).bounds);
            if (!box) return too_far_out(node);
            all = merged(all.value_or(*box), *box);
        }
    }
    return all.value_or(Bounds());
}

Result<void> Hierarchy::emit() {
    GALLEY_LET(const auto meshes, list_meshes());
    GALLEY_LET(const auto skeletons, list(model_->skins, fragments_->skins, "SKL",
                                          edges(model_->skins.size(), &ImportedNode::skin)));
    GALLEY_LET(const auto animations, list(model_->animations, fragments_->animations, "ANM",
                                           std::vector(model_->animations.size(), EdgeKind::soft)));
    GALLEY_LET(const Variants variants, list_variants());
    GALLEY_LET(const auto nodes, list_nodes());
    GALLEY_LET(const Bounds box, bounds());
    std::vector<ModelScene> scenes;
    scenes.reserve(scenes_.size());
    for (const ImportedScene& scene : scenes_) scenes.push_back({scene.name, scene.roots});
    context_->emit("", ModelView::type().code,
                   write_model({nodes, meshes, box, scenes, model_->cameras, model_->lights,
                                skeletons, animations, variants.list, variants.swaps}));
    return {};
}

} // namespace

Result<void> emit_hierarchy(Context& context, const ImportedModel& model,
                            const Fragments& fragments,
                            const std::map<std::uint32_t, EmittedMesh>& meshes) {
    return Hierarchy(context, model, fragments, meshes).emit();
}

} // namespace galley
