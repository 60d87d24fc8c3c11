#include "processors/model/gltf_textures.h"

#include "processors/geometry/gltf_terms.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

using namespace gltf;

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

/// An extension that gives a texture an image of another format.
struct ImageExtension {
    std::string_view name;
    std::string_view warning = {}; ///< empty if the format is read
};

constexpr ImageExtension basis = {"KHR_texture_basisu",
                                  "KHR_texture_basisu is not supported: placeholders stand in for "
                                  "its images; export them as PNG, JPEG or WebP"};

constexpr ImageExtension other_formats[] = {
    {"EXT_texture_webp"},
    {"MSFT_texture_dds"},
    basis,
    {"EXT_texture_avif", "EXT_texture_avif is not supported: placeholders stand in for its images; "
                         "export them as PNG, JPEG or WebP"},
};

/// Some exporters declare that extension, and then give its images as plain ones.
bool is_basis(const GltfFile& file, JsonValue image) {
    const bool is_ktx2 =
        image["mimeType"].text() == "image/ktx2" || image["uri"].text().ends_with(".ktx2");
    return is_ktx2 && std::ranges::any_of(file.root["extensionsUsed"].items(),
                                          [](JsonValue item) { return item.text() == basis.name; });
}

} // namespace

void TextureReader::load(std::uint32_t index, ImportedImage& image) {
    const JsonValue source = file_->images[index];
    const JsonValue uri = source["uri"];
    if (source["bufferView"]) {
        image.bytes = file_->view(source["bufferView"]).value_or(BufferView()).bytes;
    } else if (!uri) {
        source.fail("it has neither a uri nor a bufferView");
    } else if (is_data_uri(uri.text())) {
        image.bytes = file_->embedded_bytes(uri).value_or(Bytes());
    } else {
        Reference found = file_->locate_image(index);
        image.path = std::move(found.path);
        image.position = found.position;
        return;
    }
    if (image.bytes.empty()) source.fail("its data is empty");
}

/// The plain image comes first, since it has lost the least.
std::optional<std::uint32_t> TextureReader::image_of(JsonValue texture) {
    JsonValue source = texture["source"];
    std::string_view warning;
    for (const ImageExtension& extension : other_formats) {
        if (source) break;
        source = texture["extensions"][extension.name]["source"];
        warning = extension.warning;
    }
    const auto index = file_->images.index(source);
    if (!index) {
        file_->warn("textures without an image are skipped", texture);
        return std::nullopt;
    }
    if (images_[*index]) return images_[*index];
    images_[*index] = static_cast<std::uint32_t>(model_->images.size());
    ImportedImage& image = model_->images.emplace_back();
    image.name = file_->images[*index]["name"].text();
    image.place = concat("images[", *index, ']');
    if (is_basis(*file_, file_->images[*index])) warning = basis.warning;
    if (warning.empty()) load(*index, image);
    if (!warning.empty()) file_->warn(warning, texture);
    return images_[*index];
}

std::optional<ImportedSlot> TextureReader::read(std::string_view name, JsonValue use,
                                                TextureRole role) {
    if (!use) return std::nullopt;
    const auto texture = file_->textures.index(use["index"].required());
    const auto image = texture ? image_of(file_->textures[*texture]) : std::nullopt;
    if (!image) return std::nullopt;

    TextureSlot slot = {.name = name};
    if (const auto sampler = file_->samplers.index(file_->textures[*texture]["sampler"])) {
        slot.sampler = read_sampler(file_->samplers[*sampler]);
    }
    const JsonValue transform = use["extensions"]["KHR_texture_transform"];
    slot.transform = {transform["offset"].numbers<2>({0, 0}), transform["rotation"].number(0),
                      transform["scale"].numbers<2>({1, 1})};
    const JsonValue set = transform["texCoord"] ? transform["texCoord"] : use["texCoord"];
    slot.uv_set = static_cast<std::uint16_t>(set.whole());
    if (slot.uv_set != set.whole()) set.fail("no mesh can have so many sets");
    return ImportedSlot{slot, *image, role};
}

} // namespace galley
