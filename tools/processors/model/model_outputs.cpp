// The context ties each reference to the next output, so outputs go out one by one, each straight
// after its references: textures, materials, meshes, the model. The costly part of each kind is
// done beforehand, in parallel.

#include "processors/model/model_outputs.h"

#include "processors/model/fragment_names.h"
#include "processors/model/mesh_builder.h"
#include "processors/texture/texture_memory.h"

#include <galley/core/text.h>
#include <galley/formats/model.h>
#include <galley/formats/texture.h>
#include <galley/jobs/job_system.h>

#include <map>

namespace galley {
namespace {

/// The fragment of each mesh, material and image; empty for one that gives no output.
struct Fragments {
    std::vector<std::string> meshes, materials, images;
};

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

/// A nameless mesh is called after its node, a material after its mesh, an image after its slot.
Fragments name_fragments(const ImportedModel& model) {
    std::vector<PartName> meshes = part_names(model.meshes);
    std::vector<PartName> materials = part_names(model.materials);
    std::vector<PartName> images = part_names(model.images);
    const auto known_as = [](const PartName& part) {
        return part.own.empty() ? std::string_view(part.user) : part.own;
    };
    for (const ImportedNode& node : model.nodes) {
        if (node.mesh) meshes[*node.mesh].used_by(node.name);
    }
    for (const PartName& mesh : meshes) {
        for (const ImportedPart& part : model.meshes[mesh.index].parts) {
            if (part.material) materials[*part.material].used_by(known_as(mesh));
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
            fragments_of("texture", images, [&](auto i) { return model.images[i].path.empty(); })};
}

/// One way of cooking one image.
struct ImageUse {
    std::uint32_t image = 0;
    TextureRole role = TextureRole::color;
    std::optional<float> cutoff;

    friend auto operator<=>(const ImageUse&, const ImageUse&) = default;
};

/// `work(i)` for each `i` below `count`, on all workers.
template <class T>
std::vector<Result<T>> in_parallel(JobSystem& jobs, std::size_t count,
                                   FunctionRef<Result<T>(std::size_t)> work) {
    std::vector<Result<T>> results(count, T());
    jobs.parallel_for(count, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) results[i] = work(i);
    });
    return results;
}

class Outputs {
public:
    Outputs(Context& context, ImportedModel& model)
        : context_(&context), model_(&model), fragments_(name_fragments(model)),
          settings_(context.settings<TextureSettings>("texture")) {}

    Result<void> emit_textures();
    Result<void> emit_materials();
    Result<void> emit_meshes();
    Result<void> emit_hierarchy();

private:
    /// What the hierarchy needs of a mesh that was emitted.
    struct EmittedMesh {
        Bounds bounds;
        std::uint32_t triangle_count = 0;
    };

    [[nodiscard]] ImageUse use_of(const ImportedSlot& slot) const;
    [[nodiscard]] TextureSettings settings_for(const ImageUse& use) const;
    void name_textures();
    Result<std::string> refer_to_texture(const ImportedSlot& slot);
    Result<std::string> refer_to_own(const std::string& fragment, TypeCode type, EdgeKind kind);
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

Result<std::string> Outputs::refer_to_own(const std::string& fragment, TypeCode type,
                                          EdgeKind kind) {
    GALLEY_LET(const AssetUri address, context_->refer({"", fragment}, type, kind));
    return address.text();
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
        context_->emit(fragments_.materials[i], MaterialView::type().code,
                       write_material({material.alpha_mode, material.double_sided,
                                       material.parameters, slots}));
    }
    return {};
}

Result<void> Outputs::emit_meshes() {
    auto built = in_parallel<BuiltMesh>(context_->jobs(), model_->meshes.size(), [&](auto i) {
        return fragments_.meshes[i].empty() ? BuiltMesh() : build_mesh(model_->meshes[i]);
    });
    for (std::uint32_t i = 0; i < built.size(); ++i) {
        if (fragments_.meshes[i].empty()) continue;
        GALLEY_LET(BuiltMesh mesh, std::move(built[i]));
        std::map<std::uint32_t, std::string> addresses;
        for (std::size_t k = 0; k < mesh.parts.size(); ++k) {
            const auto material = model_->meshes[i].parts[k].material;
            if (!material) continue;
            std::string& address = addresses[*material];
            if (address.empty()) {
                GALLEY_LET(address, refer_to_own(fragments_.materials[*material],
                                                 MaterialView::type().code, EdgeKind::hard));
            }
            mesh.parts[k].material = address;
        }
        context_->emit(fragments_.meshes[i], MeshView::type().code, write_mesh(mesh.content()));
        meshes_[i] = {mesh.bounds, static_cast<std::uint32_t>(mesh.indices.size() / 3)};
    }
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
        GALLEY_LET(addresses[i], refer_to_own(fragments_.meshes[i], MeshView::type().code,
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
    GALLEY_TRY(outputs.emit_meshes());
    return outputs.emit_hierarchy();
}

} // namespace galley
