#include "processors/model/gltf_container.h"
#include "processors/model/gltf_import.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

/// glTF names filters and wrapping by OpenGL's codes.
enum GlCode : std::uint32_t {
    gl_nearest = 9728,
    gl_linear = 9729,
    gl_nearest_mipmap_nearest = 9984,
    gl_linear_mipmap_nearest = 9985,
    gl_nearest_mipmap_linear = 9986,
    gl_linear_mipmap_linear = 9987,
    gl_repeat = 10497,
    gl_clamp_to_edge = 33071,
    gl_mirrored_repeat = 33648,
};

Wrap read_wrap(JsonValue code) {
    switch (code.whole(gl_repeat)) {
    case gl_repeat: return Wrap::repeat;
    case gl_mirrored_repeat: return Wrap::mirror;
    case gl_clamp_to_edge: return Wrap::clamp;
    default: code.fail("glTF has no such wrapping"); return {};
    }
}

/// Between texels, and between mips.
std::pair<Filter, std::optional<Filter>> read_filter(JsonValue code) {
    switch (code.whole(gl_linear_mipmap_linear)) {
    case gl_nearest: return {Filter::nearest, std::nullopt};
    case gl_linear: return {Filter::linear, std::nullopt};
    case gl_nearest_mipmap_nearest: return {Filter::nearest, Filter::nearest};
    case gl_linear_mipmap_nearest: return {Filter::linear, Filter::nearest};
    case gl_nearest_mipmap_linear: return {Filter::nearest, Filter::linear};
    case gl_linear_mipmap_linear: return {Filter::linear, Filter::linear};
    default: code.fail("glTF has no such filter"); return {};
    }
}

Sampler read_sampler(JsonValue sampler) {
    const auto [minify, mips] = read_filter(sampler["minFilter"]);
    return {read_filter(sampler["magFilter"]).first, minify, mips, read_wrap(sampler["wrapS"]),
            read_wrap(sampler["wrapT"])};
}

AlphaMode read_alpha_mode(JsonValue mode) {
    const std::string_view name = mode.text("OPAQUE");
    if (name == "MASK") return AlphaMode::mask;
    if (name == "BLEND") return AlphaMode::blend;
    if (name != "OPAQUE") mode.fail("it should be OPAQUE, MASK or BLEND");
    return AlphaMode::opaque;
}

class MaterialReader {
public:
    MaterialReader(GltfFile& file, ImportedModel& model)
        : file_(&file), model_(&model), images_(file.images.size()) {}

    ImportedMaterial read(JsonValue source);

private:
    std::optional<ImportedSlot> read_slot(std::string_view name, JsonValue use);
    ImportedImage read_image(std::uint32_t index);

    GltfFile* file_;
    ImportedModel* model_;
    std::vector<std::optional<std::uint32_t>> images_; ///< the model's index, once one is used
};

ImportedImage MaterialReader::read_image(std::uint32_t index) {
    const JsonValue source = file_->images[index];
    const JsonValue uri = source["uri"];
    ImportedImage image = {std::string(source["name"].text()), concat("images[", index, ']')};
    if (source["bufferView"]) {
        image.bytes = file_->view(source["bufferView"]).value_or(BufferView()).bytes;
    } else if (!uri) {
        source.fail("it has neither a uri nor a bufferView");
    } else if (is_data_uri(uri.text())) {
        image.bytes = file_->embedded_bytes(uri).value_or(Bytes());
    } else if (std::optional<Reference> found = file_->locate(file_->images, index)) {
        image.path = std::move(found->path);
        image.position = found->position;
    }
    return image;
}

std::optional<ImportedSlot> MaterialReader::read_slot(std::string_view name, JsonValue use) {
    if (!use) return std::nullopt;
    const auto index = file_->textures.index(use["index"].required());
    if (!index) return std::nullopt;
    const JsonValue texture = file_->textures[*index];
    const JsonValue webp = texture["extensions"]["EXT_texture_webp"]["source"];
    const auto image = file_->images.index(texture["source"] ? texture["source"] : webp);
    if (!image) {
        file_->warn("textures without a PNG, JPEG or WebP image are skipped", use);
        return std::nullopt;
    }
    if (!images_[*image]) {
        images_[*image] = static_cast<std::uint32_t>(model_->images.size());
        model_->images.push_back(read_image(*image));
    }

    TextureSlot slot = {.name = name};
    if (const auto sampler = file_->samplers.index(texture["sampler"])) {
        slot.sampler = read_sampler(file_->samplers[*sampler]);
    }
    const JsonValue transform = use["extensions"]["KHR_texture_transform"];
    slot.transform = {transform["offset"].numbers<2>({0, 0}), transform["rotation"].number(0),
                      transform["scale"].numbers<2>({1, 1})};
    const JsonValue set = transform["texCoord"] ? transform["texCoord"] : use["texCoord"];
    slot.uv_set = static_cast<std::uint16_t>(set.whole());
    if (slot.uv_set != set.whole()) set.fail("no mesh can have so many sets");
    return ImportedSlot{slot, *images_[*image]};
}

ImportedMaterial MaterialReader::read(JsonValue source) {
    const JsonValue pbr = source["pbrMetallicRoughness"];
    const Float4 base_color = pbr["baseColorFactor"].numbers<4>({1, 1, 1, 1});
    const Float3 emissive = source["emissiveFactor"].numbers<3>({0, 0, 0});
    const float cutoff = source["alphaCutoff"].number(0.5F);

    ImportedMaterial material;
    material.name = source["name"].text();
    material.alpha_mode = read_alpha_mode(source["alphaMode"]);
    material.double_sided = source["doubleSided"].flag();
    material.parameters = {
        {"base_color", base_color, 4},
        {"metallic", {pbr["metallicFactor"].number(1)}},
        {"roughness", {pbr["roughnessFactor"].number(1)}},
        {"emissive", {emissive[0], emissive[1], emissive[2]}, 3},
        {"normal_scale", {source["normalTexture"]["scale"].number(1)}},
        {"occlusion_strength", {source["occlusionTexture"]["strength"].number(1)}},
        {"alpha_cutoff", {cutoff}},
    };

    const auto add = [&](std::string_view name, JsonValue use, TextureRole role,
                         std::optional<float> texture_cutoff = {}) {
        if (const auto used = read_slot(name, use)) {
            material.slots.push_back({used->slot, used->image, role, texture_cutoff});
        }
    };
    // The test is on the texture's alpha times the factor's. Past these ends, it cuts all or none.
    const bool cuts =
        material.alpha_mode == AlphaMode::mask && cutoff > 0 && cutoff < base_color[3];
    add("base_color", pbr["baseColorTexture"], TextureRole::color,
        cuts ? std::optional(cutoff / base_color[3]) : std::nullopt);
    add("metallic_roughness", pbr["metallicRoughnessTexture"], TextureRole::data);
    add("normal", source["normalTexture"], TextureRole::normal);
    add("occlusion", source["occlusionTexture"], TextureRole::data);
    add("emissive", source["emissiveTexture"], TextureRole::color);
    return material;
}

} // namespace

void import_materials(GltfFile& file, ImportedModel& model) {
    MaterialReader reader(file, model);
    for (std::size_t i = 0; i < file.materials.size() && file.ok(); ++i) {
        model.materials.push_back(reader.read(file.materials[i]));
    }
}

} // namespace galley
