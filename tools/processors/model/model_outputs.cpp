// The context ties each reference to the next output, so outputs go out one by one, each straight
// after its references: textures, materials, meshes, the model. The costly part of each kind is
// done beforehand, in parallel.

#include "processors/model/model_outputs.h"

#include "processors/geometry/in_parallel.h"
#include "processors/model/derived_outputs.h"
#include "processors/model/mesh_outputs.h"
#include "processors/model/prefab_output.h"
#include "processors/model/rig_outputs.h"
#include "processors/texture/texture_memory.h"

#include <galley/core/text.h>
#include <galley/formats/model.h>
#include <galley/formats/texture.h>
#include <galley/jobs/job_system.h>

#include <map>

namespace galley {
namespace {

/// One way of cooking one image.
struct ImageUse {
    std::uint32_t image = 0;
    TextureRole role = TextureRole::color;
    std::optional<float> cutoff;

    friend auto operator<=>(const ImageUse&, const ImageUse&) = default;
};

class Outputs {
public:
    Outputs(Context& context, ImportedModel& model)
        : context_(&context), model_(&model), fragments_(name_fragments(model)),
          settings_(context.settings<TextureSettings>("texture")) {}

    Result<void> emit_textures();
    Result<void> emit_materials();
    Result<void> emit_geometry();
    Result<void> emit_hierarchy();

private:
    [[nodiscard]] ImageUse use_of(const ImportedSlot& slot) const;
    [[nodiscard]] TextureSettings settings_for(const ImageUse& use) const;
    void name_textures();
    Result<std::string> refer_to_texture(const ImportedSlot& slot);
    Result<Bounds> place(std::vector<ModelNode>& nodes) const;

    Context* context_;
    ImportedModel* model_;
    Fragments fragments_;
    TextureSettings settings_;
    std::map<ImageUse, std::string> textures_; ///< the fragments of embedded images
    std::map<std::uint32_t, EmittedMesh> meshes_;
};

/// The slot decides the role, except that a project of pixel art keeps its colours exact. What the
/// settings say of alpha comes before the material's cutoff.
ImageUse Outputs::use_of(const ImportedSlot& slot) const {
    const bool is_sprite = slot.role == TextureRole::color && settings_.role == TextureRole::sprite;
    return {slot.image, is_sprite ? TextureRole::sprite : slot.role,
            settings_.alpha == TextureAlpha::straight && !is_sprite ? slot.cutoff : std::nullopt};
}

TextureSettings Outputs::settings_for(const ImageUse& use) const {
    TextureSettings settings = settings_;
    settings.role = use.role;
    settings.cube = false; // a material samples flat images
    if (use.role != TextureRole::color && use.role != TextureRole::sprite) {
        settings.alpha = TextureAlpha::straight;
    } else if (use.cutoff) {
        settings.alpha = TextureAlpha::cutout;
        settings.alpha_cutoff = *use.cutoff;
    }
    return settings;
}

/// An image's first use has its plain name. The others say how they differ.
void Outputs::name_textures() {
    for (const ImportedMaterial& material : model_->materials) {
        for (const ImportedSlot& slot : material.slots) {
            if (model_->images[slot.image].path.empty()) textures_.try_emplace(use_of(slot));
        }
    }
    std::optional<std::uint32_t> previous;
    for (auto& [use, fragment] : textures_) {
        fragment = fragments_.images[use.image];
        if (std::exchange(previous, use.image) != use.image) continue;
        fragment += use.cutoff ? concat("/cutout-", *to_node(*use.cutoff).as_number())
                               : concat('/', name_of(use.role));
    }
}

Result<void> Outputs::emit_textures() {
    name_textures();
    const std::vector<std::pair<ImageUse, std::string>> uses(textures_.begin(), textures_.end());
    std::uint64_t memory = context_->source().size();
    for (const auto& [use, fragment] : uses) {
        const Bytes file = model_->images[use.image].bytes;
        memory += estimate_texture_memory(file, file.size(), settings_for(use));
    }
    GALLEY_TRY(context_->need_memory(memory));

    auto cooked = in_parallel<StepOutput>(context_->jobs(), uses.size(), [&](std::size_t i) {
        const ImageUse& use = uses[i].first;
        return cook_embedded_image(*context_, model_->images[use.image].bytes, settings_for(use));
    });
    for (std::size_t i = 0; i < uses.size(); ++i) {
        const auto& [use, fragment] = uses[i];
        const std::string& place = model_->images[use.image].place;
        if (!cooked[i]) {
            return Error{cooked[i].error().code, concat(place, ": ", cooked[i].error().message)};
        }
        for (Diagnostic& diagnostic : cooked[i]->diagnostics) {
            diagnostic.message = concat(place, ": ", diagnostic.message);
            context_->report(std::move(diagnostic));
        }
        context_->emit(fragment, texture_type().code, std::move(cooked[i]->bytes));
    }
    return {};
}

Result<std::string> Outputs::refer_to_texture(const ImportedSlot& slot) {
    const ImportedImage& image = model_->images[slot.image];
    const ImageUse use = use_of(slot);
    std::string fragment = image.path.empty() ? textures_[use] : concat("role/", name_of(use.role));
    const Reference target = {image.path, std::move(fragment), image.position};
    const auto address = context_->refer(target, texture_type().code, EdgeKind::client_only);
    if (address) return address->text();
    return Error{address.error().code, concat(image.place, ": ", address.error().message),
                 image.position};
}

Result<void> Outputs::emit_materials() {
    for (std::size_t i = 0; i < model_->materials.size(); ++i) {
        const ImportedMaterial& material = model_->materials[i];
        std::vector<std::string> addresses(material.slots.size());
        std::vector<TextureSlot> slots;
        for (std::size_t k = 0; k < material.slots.size(); ++k) {
            GALLEY_LET(addresses[k], refer_to_texture(material.slots[k]));
            slots.emplace_back(material.slots[k].slot).texture = addresses[k];
        }
        context_->emit(fragments_.materials[i], MaterialInstanceView::type().code,
                       write_material_instance({material.alpha_mode, material.double_sided,
                                                material.parameters, slots}));
    }
    return {};
}

Result<void> Outputs::emit_geometry() {
    GALLEY_TRY(emit_rig(*context_, *model_, fragments_));
    GALLEY_TRY(emit_derived(*context_, *model_, fragments_));
    GALLEY_LET(meshes_, emit_meshes(*context_, *model_, fragments_));
    return {};
}

/// Fills `nodes` in, but for their meshes, and gives the bounds of what they place.
Result<Bounds> Outputs::place(std::vector<ModelNode>& nodes) const {
    std::vector<Affine> placed;
    std::optional<Bounds> bounds;
    for (const ImportedNode& node : model_->nodes) {
        placed.push_back(node.parent ? placed[*node.parent] * node.to_parent : node.to_parent);
        const Affine& to_model = placed.back();
        const auto mesh = node.mesh ? meshes_.find(*node.mesh) : meshes_.end();
        const auto matrix = to_model.matrix();
        const auto box =
            to_model.applied_to(mesh != meshes_.end() ? mesh->second.bounds : Bounds());
        if (!matrix || !box) {
            return Error{ErrorCode::invalid, concat("the node '", node.name,
                                                    "' lies too far out, "
                                                    "or is scaled too much, for floats")};
        }
        if (mesh != meshes_.end()) bounds = merged(bounds.value_or(*box), *box);
        nodes.push_back(
            {node.name, node.parent, {}, node.local, *matrix, to_model.is_reflection()});
    }
    return bounds.value_or(Bounds());
}

Result<void> Outputs::emit_hierarchy() {
    std::vector<ModelNode> nodes;
    GALLEY_LET(const Bounds bounds, place(nodes));

    std::vector<bool> is_placed(model_->meshes.size());
    for (const ImportedNode& node : model_->nodes) {
        if (node.mesh) is_placed[*node.mesh] = true;
    }
    std::vector<std::string> addresses(model_->meshes.size());
    std::vector<std::optional<std::uint32_t>> cooked_index(model_->meshes.size());
    std::vector<ModelMesh> meshes;
    for (const auto& [i, mesh] : meshes_) {
        GALLEY_LET(addresses[i],
                   refer_to_own(*context_, fragments_.meshes[i], MeshView::type().code,
                                is_placed[i] ? EdgeKind::hard : EdgeKind::soft));
        cooked_index[i] = static_cast<std::uint32_t>(meshes.size());
        meshes.push_back({addresses[i], mesh.triangle_count});
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (const auto mesh = model_->nodes[i].mesh) nodes[i].mesh = cooked_index[*mesh];
    }
    context_->emit("", ModelView::type().code, write_model({nodes, meshes, bounds}));
    return {};
}

} // namespace

Result<void> emit_model(Context& context, ImportedModel& model) {
    Outputs outputs(context, model);
    GALLEY_TRY(outputs.emit_textures());
    GALLEY_TRY(outputs.emit_materials());
    GALLEY_TRY(outputs.emit_geometry());
    GALLEY_TRY(emit_prefab(context, model, name_fragments(model)));
    return outputs.emit_hierarchy();
}

} // namespace galley
