#include "processors/model/gltf_import.h"

#include "processors/model/gltf_container.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

bool is_supported(std::string_view extension) {
    return extension == "KHR_texture_transform" || extension == "KHR_mesh_quantization" ||
           extension == "EXT_texture_webp";
}

/// Another encoding of geometry or images. A file that does not require it has plain data too.
bool is_encoding(std::string_view extension) {
    return extension == "KHR_draco_mesh_compression" ||
           extension.ends_with("_meshopt_compression") || extension == "KHR_texture_basisu" ||
           extension == "EXT_texture_avif" || extension == "MSFT_texture_dds";
}

bool is_lights(std::string_view extension) {
    return extension == "KHR_lights_punctual";
}

bool is_material(std::string_view extension) {
    return extension.starts_with("KHR_materials_");
}

/// Whether the rest of the file still means what it says without it. Specular-glossiness takes the
/// place of a material's values, where the others only add to them.
bool can_do_without(std::string_view extension) {
    return is_lights(extension) ||
           (is_material(extension) && extension != "KHR_materials_pbrSpecularGlossiness");
}

void check_version(JsonValue root) {
    if (!root["asset"]) root.fail("this is not glTF: it has no \"asset\"");
    const JsonValue version = root["asset"]["version"].required();
    const JsonValue least = root["asset"]["minVersion"];
    const JsonValue refused = least.text("2.0") != "2.0" ? least : version;
    if (least.text("2.0") != "2.0" || !concat(version.text(), '.').starts_with("2.")) {
        refused.fail(concat("this is glTF ", refused.text(), "; export the model as glTF 2.0"),
                     ErrorCode::unsupported);
    }
}

void check_required_extensions(JsonValue root) {
    for (const JsonValue item : root["extensionsRequired"].items()) {
        const std::string_view name = item.text();
        if (is_supported(name) || can_do_without(name)) continue;
        item.fail(concat("the model needs ", name, ", which is not supported: export it without"),
                  ErrorCode::unsupported);
    }
}

void warn_of_extensions(Context& context, JsonValue root) {
    std::string of_materials;
    std::string others;
    for (const JsonValue item : root["extensionsUsed"].items()) {
        const std::string_view name = item.text();
        if (is_supported(name) || is_encoding(name) || is_lights(name)) continue;
        std::string& list = is_material(name) ? of_materials : others;
        list += concat(list.empty() ? "" : ", ", name);
    }
    const auto warn = [&](std::string_view kind, const std::string& list) {
        if (list.empty()) return;
        context.report({.severity = Severity::warning, .message = concat(kind, " (", list, ')')});
    };
    warn("material extensions are skipped: only metallic-roughness is cooked", of_materials);
    warn("unsupported extensions are skipped", others);
}

void warn_of_lists(GltfFile& file) {
    const auto warn = [&](JsonValue list, std::string_view kind) {
        for (const JsonValue item : list.items()) file.warn(kind, item);
    };
    warn(file.root["animations"], "animations are skipped: models are cooked static");
    warn(file.root["skins"], "skins are skipped: their meshes are cooked in the bind pose");
    warn(file.root["cameras"], "cameras are skipped: only their nodes are cooked");
    warn(file.root["extensions"]["KHR_lights_punctual"]["lights"],
         "lights are skipped: only their nodes are cooked");
}

Result<std::unique_ptr<JsonDocument>> parse(const GltfContainer& container, Context& context) {
    auto document = JsonDocument::parse(container.json, context.limits().document_nesting);
    if (document || !container.is_glb) return document;
    // An editor cannot jump to a line of a binary file.
    const Error& error = document.error();
    return Error{error.code, concat("in the JSON chunk, at ", error.position.line, ':',
                                    error.position.column, ": ", error.message)};
}

} // namespace

Result<ImportedModel> import_gltf(Context& context) {
    GALLEY_LET(const GltfContainer container, open_gltf_container(context.source()));
    GALLEY_LET(const auto document, parse(container, context));
    check_version(document->root());
    check_required_extensions(document->root());

    ImportedModel model;
    GltfFile file(context, *document, container, model.storage);
    warn_of_lists(file);
    for (const auto stage : {import_materials, import_meshes, import_nodes}) {
        if (file.ok()) stage(file, model);
    }
    if (file.ok()) warn_of_extensions(context, file.root);
    if (!file.ok()) {
        Error error = document->status().error();
        if (container.is_glb) error.position = {};
        return error;
    }
    file.report_warnings();
    return model;
}

} // namespace galley
