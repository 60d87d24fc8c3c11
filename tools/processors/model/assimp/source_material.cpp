#include "processors/model/assimp/source_material.h"

#include "processors/model/assimp/source_images.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

/// From 0 to `most`; what is no number counts as 0.
float within(float value, float most = 1) {
    return value > 0 ? std::min(value, most) : 0;
}

class MaterialImport {
public:
    MaterialImport(const SourceMaterial& source, SourceImages& images, Warnings& warnings)
        : source_(&source), images_(&images), warnings_(&warnings) {}

    Result<ImportedMaterial> run() && {
        GALLEY_TRY(add_base_color());
        GALLEY_TRY(add_metallic_roughness());
        GALLEY_TRY(add_normal());
        add_plain("occlusion", MapKind::occlusion, TextureRole::data);
        add_plain("emissive", MapKind::emissive, TextureRole::color);
        set_values();
        return std::move(material_);
    }

private:
    [[nodiscard]] const SourceMap* map(MapKind kind) const {
        const auto found = source_->maps.find(kind);
        return found != source_->maps.end() ? &found->second : nullptr;
    }

    void add_slot(std::string_view name, const SourceMap& map, std::uint32_t image,
                  TextureRole role);
    void add_plain(std::string_view name, MapKind kind, TextureRole role);
    Result<void> add_base_color();
    Result<void> add_metallic_roughness();
    Result<void> add_normal();
    void set_values();

    const SourceMaterial* source_;
    SourceImages* images_;
    Warnings* warnings_;
    ImportedMaterial material_;
    float normal_scale_ = 1;
};

/// Meshes have v turned over, so the transform is too.
void MaterialImport::add_slot(std::string_view name, const SourceMap& map, std::uint32_t image,
                              TextureRole role) {
    UvTransform transform = {{map.offset[0], 1 - map.scale[1] - map.offset[1]}, 0, map.scale};
    if (!std::isfinite(transform.offset[0] + transform.offset[1] + map.scale[0])) transform = {};
    material_.slots.push_back({{name, {}, map.sampler, map.uv_set, transform}, image, role});
}

void MaterialImport::add_plain(std::string_view name, MapKind kind, TextureRole role) {
    if (const SourceMap* used = map(kind)) add_slot(name, *used, images_->use(*used), role);
}

Result<void> MaterialImport::add_base_color() {
    const SourceMap* color = map(MapKind::color);
    const SourceMap* opacity = map(MapKind::opacity);
    if (opacity == nullptr || (color != nullptr && images_->are_one(*color, *opacity))) {
        add_plain("base_color", MapKind::color, TextureRole::color);
        return {};
    }
    GALLEY_LET(const std::uint32_t image, images_->pack({{{color, Pick::red},
                                                          {color, Pick::green},
                                                          {color, Pick::blue},
                                                          {opacity, Pick::coverage}}}));
    add_slot("base_color", color != nullptr ? *color : *opacity, image, TextureRole::color);
    return {};
}

/// A grey image has its value in green and in blue alike, so it needs no packing as long as the
/// other of the two is multiplied by zero.
Result<void> MaterialImport::add_metallic_roughness() {
    const SourceMap* metallic = map(MapKind::metallic);
    const bool is_gloss = map(MapKind::roughness) == nullptr;
    const SourceMap* rough = map(is_gloss ? MapKind::glossiness : MapKind::roughness);
    if (metallic == nullptr && rough == nullptr) return {};
    if (!is_gloss &&
        (metallic != nullptr ? images_->are_one(*metallic, *rough) : source_->metallic == 0)) {
        add_plain("metallic_roughness", MapKind::roughness, TextureRole::data);
        return {};
    }
    GALLEY_LET(const std::uint32_t image,
               images_->pack({{{},
                               {rough, is_gloss ? Pick::inverse_green : Pick::green},
                               {metallic, Pick::blue},
                               {}}}));
    add_slot("metallic_roughness", rough != nullptr ? *rough : *metallic, image, TextureRole::data);
    return {};
}

Result<void> MaterialImport::add_normal() {
    const MapKind kind = map(MapKind::normal) != nullptr ? MapKind::normal : MapKind::bump;
    const SourceMap* used = map(kind);
    if (used == nullptr) return {};
    if (kind == MapKind::bump) {
        GALLEY_LET(const bool holds_heights, images_->is_grey(*used));
        if (holds_heights) {
            warnings_->add("bump maps of heights are left out: make normal maps of them",
                           used->path, used->position, used->file);
            return {};
        }
    }
    add_plain("normal", kind, TextureRole::normal);
    normal_scale_ = used->strength;
    return {};
}

void MaterialImport::set_values() {
    const auto unless_mapped = [&](MapKind kind, float value, float most = 1) {
        return map(kind) != nullptr ? 1 : within(value, most);
    };
    float opacity = unless_mapped(MapKind::opacity, source_->opacity);
    if (opacity == 0) {
        warnings_->add("materials with no opacity at all are cooked opaque, since exporters "
                       "disagree on which way it counts",
                       source_->name);
        opacity = 1;
    }
    constexpr float brightest = 1e9F;
    Float4 color = {0, 0, 0, opacity};
    Float4 emissive = {};
    for (std::size_t i = 0; i < 3; ++i) {
        color[i] = unless_mapped(MapKind::color, source_->color[i]);
        emissive[i] = unless_mapped(MapKind::emissive, source_->emissive[i], brightest);
    }
    const MapKind rough =
        map(MapKind::roughness) != nullptr ? MapKind::roughness : MapKind::glossiness;
    material_.name = source_->name;
    material_.double_sided = source_->double_sided;
    if (opacity < 1 || map(MapKind::opacity) != nullptr) material_.alpha_mode = AlphaMode::blend;
    material_.parameters = {{"base_color", color, 4},
                            {"metallic", {unless_mapped(MapKind::metallic, source_->metallic)}},
                            {"roughness", {unless_mapped(rough, source_->roughness)}},
                            {"emissive", emissive, 3},
                            {"normal_scale", {normal_scale_}},
                            {"occlusion_strength", {1}},
                            {"alpha_cutoff", {0.5F}}};
}

} // namespace

// A Beckmann lobe of slope sqrt(2 / (n + 2)) matches the exponent n (Walter and others, 2007), and
// that slope is the square of our roughness.
float roughness_of_phong(float exponent, const Float3& specular) {
    if (std::ranges::max(specular) <= 0) return 1;
    return std::sqrt(std::sqrt(2 / (std::max(exponent, 0.0F) + 2)));
}

float roughness_of_blender(float exponent, float largest) {
    return 1 - std::sqrt(within(exponent / largest));
}

Result<void> import_materials(std::span<const SourceMaterial> materials, Context& context,
                              Warnings& warnings, ImportedModel& model) {
    SourceImages images(context, model);
    for (const SourceMaterial& source : materials) {
        GALLEY_LET(model.materials.emplace_back(), MaterialImport(source, images, warnings).run());
    }
    return {};
}

} // namespace galley
