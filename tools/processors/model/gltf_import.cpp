#include "processors/model/gltf_import.h"

#include "processors/model/gltf_meshopt.h"
#include "processors/model/gltf_stages.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

/// It is read, and whatever is left of it is warned of where it is met; or it is only metadata.
bool is_supported(std::string_view extension) {
    return is_known_material_extension(extension) ||
           is_among(extension,
                    {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp",
                     "KHR_animation_pointer", "KHR_draco_mesh_compression", "KHR_lights_punctual",
                     "KHR_materials_variants", "KHR_mesh_quantization", "KHR_meshopt_compression",
                     "KHR_texture_transform", "KHR_xmp", "KHR_xmp_json_ld", "MSFT_texture_dds"});
}

/// A file that does not require it has plain images too.
bool is_unread_image_format(std::string_view extension) {
    return is_among(extension, {"EXT_texture_avif", "KHR_texture_basisu"});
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
        if (is_supported(name)) continue;
        item.fail(concat("the model needs ", name, ", which is not supported: export it without"),
                  ErrorCode::unsupported);
    }
}

void warn_of_extensions(Context& context, GltfFile& file) {
    std::string list;
    for (const JsonValue item : file.root["extensionsUsed"].items()) {
        const std::string_view name = item.text();
        if (is_supported(name) || is_unread_image_format(name)) continue;
        list += concat(list.empty() ? "" : ", ", name);
    }
    if (list.empty()) return;
    context.report({.severity = Severity::warning,
                    .message = concat("unsupported extensions are skipped (", list, ')')});
}

void run_stages(GltfFile& file, DecodeDraco decode_draco, ImportedModel& model) {
    if (file.ok()) import_materials(file, model);
    if (file.ok()) import_meshes(file, decode_draco, model);
    if (file.ok()) import_cameras_and_lights(file, model);
    const NodeIndices nodes = file.ok() ? import_nodes(file, model) : NodeIndices();
    if (file.ok()) import_skins(file, nodes, model);
    if (file.ok()) import_animations(file, nodes, model);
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

Result<ImportedModel> import_gltf(Context& context, DecodeDraco decode_draco) {
    GALLEY_LET(const GltfContainer container, open_gltf_container(context.source()));
    GALLEY_LET(const auto document, parse(container, context));
    check_version(document->root());
    check_required_extensions(document->root());

    ImportedModel model;
    GltfFile file(context, *document, container, model.storage);
    run_stages(file, decode_draco, model);
    if (file.ok()) warn_of_extensions(context, file);
    if (!file.ok()) {
        Error error = document->status().error();
        if (container.is_glb) error.position = {};
        return error;
    }
    file.report_warnings();
    return model;
}

std::string gltf_libraries() {
    return concat(json_parser_version(), ", ", meshopt_decoder_version(), ", ", GALLEY_DRACO);
}

} // namespace galley
