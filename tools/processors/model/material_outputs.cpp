#include "processors/model/material_outputs.h"

#include "processors/geometry/in_parallel.h"
#include "processors/material/mapped_instance.h"
#include "processors/model/model_settings.h"
#include "processors/texture/images/png_file.h"

#include <galley/core/text.h>
#include <galley/formats/texture.h>

#include <algorithm>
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

bool is_color(TextureRole role) {
    return role == TextureRole::color || role == TextureRole::sprite;
}

/// A PNG file to stand for a missing one. A colour is a magenta checker, which nobody overlooks.
/// The others leave the surface as its factors say, so that the checker can be seen.
Buffer placeholder(TextureRole role) {
    using Pixel = std::array<std::uint8_t, 3>;
    constexpr Pixel magenta = {255, 0, 255};
    constexpr Pixel dark = {32, 0, 32};
    constexpr Pixel flat = {128, 128, 255};
    constexpr Pixel white = {255, 255, 255};
    constexpr std::uint32_t square = 4;
    const std::uint32_t side = is_color(role) ? 8 * square : 1;
    std::vector<Pixel> pixels(side * side, role == TextureRole::normal ? flat : white);
    for (std::uint32_t i = 0; is_color(role) && i < pixels.size(); ++i) {
        pixels[i] = (i % side / square + i / side / square) % 2 == 0 ? magenta : dark;
    }
    return write_png(bytes_of(std::span(pixels)), side, side, PngColor::rgb, Depth::u8);
}

Error about_parent(const Error& error) {
    return {error.code, concat("model.material: ", error.message), error.position};
}

class MaterialOutputs {
public:
    MaterialOutputs(Context& context, const ImportedModel& model, const Fragments& fragments)
        : context_(&context), model_(&model), fragments_(&fragments),
          settings_(context.settings<TextureSettings>("texture")),
          parent_(context.settings<ModelSettings>(model_section).material) {}

    Result<void> learn_roles();
    Result<void> emit_textures();
    Result<void> emit_materials();

private:
    [[nodiscard]] ImageUse use_of(const ImportedSlot& slot) const;
    [[nodiscard]] TextureSettings settings_for(const ImageUse& use) const;
    [[nodiscard]] Result<StepOutput> cook(const ImageUse& use) const;
    void name_textures();
    Result<std::string> refer_to_texture(const ImportedSlot& slot);
    Result<Buffer> write(const ImportedMaterial& material);

    Context* context_;
    const ImportedModel* model_;
    const Fragments* fragments_;
    TextureSettings settings_;
    std::string parent_;                            ///< what `model.material` says
    std::map<ImageUse, std::string> textures_;      ///< the fragments of images that have no file
    std::map<std::string_view, TextureRole> roles_; ///< that the parent's slots ask for
};

Result<void> MaterialOutputs::learn_roles() {
    if (parent_.empty() || model_->materials.empty()) return {};
    const auto roles = slot_roles(*context_, parent_);
    if (!roles) return about_parent(roles.error());
    for (const auto& [slot, word] : *roles) {
        const Result<TextureRole> role =
            from_node<TextureRole>(DataNode(word), concat(slot, ".role"));
        if (!role) return about_parent(role.error());
        if (*role != TextureRole::automatic) roles_.emplace(slot, *role);
    }
    return {};
}

/// The slot decides the role, the parent's before the model's, except that a project of pixel art
/// keeps its colours exact. What the settings say of alpha comes before the material's cutoff.
ImageUse MaterialOutputs::use_of(const ImportedSlot& slot) const {
    const auto asked = roles_.find(slot.slot.name);
    TextureRole role = asked != roles_.end() ? asked->second : slot.role;
    if (role == TextureRole::color && settings_.role == TextureRole::sprite) role = settings_.role;
    const bool cuts_out = role == TextureRole::color && settings_.alpha == TextureAlpha::straight;
    return {slot.image, role, cuts_out ? slot.cutoff : std::nullopt};
}

TextureSettings MaterialOutputs::settings_for(const ImageUse& use) const {
    TextureSettings settings = settings_;
    settings.role = use.role;
    settings.cube = false; // a material samples flat images
    if (!is_color(use.role)) {
        settings.alpha = TextureAlpha::straight;
    } else if (use.cutoff) {
        settings.alpha = TextureAlpha::cutout;
        settings.alpha_cutoff = *use.cutoff;
    }
    return settings;
}

Result<StepOutput> MaterialOutputs::cook(const ImageUse& use) const {
    const Bytes file = model_->images[use.image].bytes;
    if (!file.empty()) return cook_embedded_image(*context_, file, settings_for(use));
    return cook_embedded_image(*context_, placeholder(use.role),
                               {.role = use.role, .compression = TextureCompression::none});
}

/// An image's first use has its plain name. The others say how they differ.
void MaterialOutputs::name_textures() {
    for (const ImportedMaterial& material : model_->materials) {
        for (const ImportedSlot& slot : material.slots) {
            if (model_->images[slot.image].path.empty()) textures_.try_emplace(use_of(slot));
        }
    }
    std::optional<std::uint32_t> previous;
    for (auto& [use, fragment] : textures_) {
        fragment = fragments_->images[use.image];
        if (std::exchange(previous, use.image) != use.image) continue;
        fragment += use.cutoff ? concat("/cutout-", *to_node(*use.cutoff).as_number())
                               : concat('/', name_of(use.role));
    }
}

Result<void> MaterialOutputs::emit_textures() {
    name_textures();
    const std::vector<std::pair<ImageUse, std::string>> uses(textures_.begin(), textures_.end());
    std::uint64_t memory = context_->source().size();
    for (const auto& [use, fragment] : uses) {
        const Bytes file = model_->images[use.image].bytes;
        memory += estimate_texture_memory(file, file.size(), settings_for(use));
    }
    GALLEY_TRY(context_->need_memory(memory));

    auto cooked = in_parallel<StepOutput>(context_->jobs(), uses.size(),
                                          [&](std::size_t i) { return cook(uses[i].first); });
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

Result<std::string> MaterialOutputs::refer_to_texture(const ImportedSlot& slot) {
    const ImportedImage& image = model_->images[slot.image];
    const ImageUse use = use_of(slot);
    std::string fragment = image.path.empty() ? textures_[use] : concat("role/", name_of(use.role));
    const Reference target = {image.path, std::move(fragment), image.position};
    const auto address = context_->refer(target, texture_type().code, EdgeKind::client_only);
    if (address) return address->text();
    return Error{address.error().code, concat(image.place, ": ", address.error().message),
                 image.position};
}

Result<Buffer> MaterialOutputs::write(const ImportedMaterial& material) {
    std::vector<TextureSlot> slots;
    slots.reserve(material.slots.size());
    for (const ImportedSlot& used : material.slots) slots.push_back(used.slot);
    const MaterialInstanceContent plain = {.alpha_mode = material.alpha_mode,
                                           .double_sided = material.double_sided,
                                           .parameters = material.parameters,
                                           .slots = slots};
    if (!parent_.empty()) {
        auto mapped = map_to_instance(*context_, parent_, plain, [&](std::string_view name) {
            const auto found = std::ranges::find(slots, name, &TextureSlot::name);
            return refer_to_texture(material.slots[std::size_t(found - slots.begin())]);
        });
        if (mapped) return mapped;
        return about_parent(mapped.error());
    }
    std::vector<std::string> addresses(slots.size());
    for (std::size_t i = 0; i < slots.size(); ++i) {
        GALLEY_LET(addresses[i], refer_to_texture(material.slots[i]));
        slots[i].texture = addresses[i];
    }
    return write_material_instance(plain);
}

Result<void> MaterialOutputs::emit_materials() {
    for (std::size_t i = 0; i < model_->materials.size(); ++i) {
        GALLEY_LET(Buffer payload, write(model_->materials[i]));
        context_->emit(fragments_->materials[i], MaterialInstanceView::type().code,
                       std::move(payload));
    }
    return {};
}

} // namespace

void declare_materials(Handler& handler) {
    const Handler texture = texture_handler();
    handler.libraries += concat(handler.libraries.empty() ? "" : ", ", texture.libraries);
    handler.settings.insert(handler.settings.end(), texture.settings.begin(),
                            texture.settings.end());
    handler.types.insert(handler.types.end(), {MaterialInstanceView::type(), texture_type()});
}

Result<void> emit_materials(Context& context, const ImportedModel& model,
                            const Fragments& fragments) {
    MaterialOutputs outputs(context, model, fragments);
    GALLEY_TRY(outputs.learn_roles());
    GALLEY_TRY(outputs.emit_textures());
    return outputs.emit_materials();
}

} // namespace galley
