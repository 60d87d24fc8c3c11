#include "processors/texture_documents/atlas_processor.h"

#include "documents/text_edit.h"
#include "processors/texture/texture_encoding.h"
#include "processors/texture/texture_processor.h"
#include "processors/texture_documents/atlas_sheet.h"
#include "processors/texture_documents/cell_shape.h"
#include "processors/texture_documents/image_inputs.h"

#include <galley/formats/atlas.h>

namespace galley {

extern const std::string_view texture_documents_code_hash;

namespace {

constexpr std::string_view texture_fragment = "texture";

Buffer table_of(const AtlasSprites& sprites, const AtlasSheet& sheet, const AssetUri& texture) {
    std::vector<Sprite> table;
    table.reserve(sprites.entries.size());
    for (const auto& [name, original, kept, picture] : sprites.entries) {
        const Corner corner = picture ? sheet.corners[*picture] : Corner();
        table.push_back({name, corner.x, corner.y, kept.size.width, kept.size.height, kept.corner.x,
                         kept.corner.y, original.width, original.height});
    }
    const TextureShape& shape = sheet.texture.plan.shape;
    return write_atlas({texture.text(), shape.width, shape.height, table});
}

Result<void> process(Context& context) {
    const SourceLimits limits = context.limits();
    const auto settings = context.settings<TextureSettings>("texture");
    GALLEY_LET(const AtlasDocument document, parse_atlas_document(context.source(), limits));
    GALLEY_LET(AtlasSprites sprites,
               load_sprites(context, document, decode_options(settings, limits.image_side)));
    GALLEY_LET(AtlasSheet sheet,
               make_sheet(document, sprites, settings, limits.image_side, context.jobs()));
    sprites.pictures.clear();

    for (Diagnostic& warning : sheet.texture.warnings) context.report(std::move(warning));
    GALLEY_LET(Buffer texture, encode_texture(sheet.texture, context.jobs(), context));
    context.emit(texture_fragment, texture_type().code, std::move(texture));
    GALLEY_LET(const AssetUri address, context.refer({"", std::string(texture_fragment)},
                                                     texture_type().code, EdgeKind::hard));
    context.emit("", AtlasView::type().code, table_of(sprites, sheet, address));
    return {};
}

/// As if nothing were trimmed or shared, and the cells were those for blocks and mips.
std::uint64_t estimate_memory(Bytes source, NextInput next_input) {
    constexpr std::uint64_t records_of_a_sprite = 2048; // its paths, hashes and nodes
    const InputSizes inputs = measure_inputs(next_input);
    const Result<AtlasDocument> document = parse_atlas_document(source, {});
    const AtlasOptions options = document ? document->options : AtlasOptions();
    const CellShape cell(options, options.mip_count, 4);
    std::uint64_t area = 0;
    Depth depth = Depth::u8;
    for (const ImageHeader& header : inputs.headers) {
        area += cell.size_for({header.width, header.height}).area();
        depth = std::max(depth, header.depth);
    }
    const std::uint64_t sheet = std::min(area * (options.power_of_two ? 8 : 5) / 4,
                                         std::uint64_t{options.max_size} * options.max_size);
    // The sheet's mips are 4/3 of it, and so at most are the cells under way, or later the payload.
    return inputs.files + inputs.decoding + inputs.headers.size() * records_of_a_sprite +
           sheet * pixel_size(depth) * 8 / 3;
}

Result<std::vector<WrittenPath>> list_paths(const SourceToList& source) {
    GALLEY_LET(const AtlasDocument document, parse_atlas_document(source.bytes, source.limits));
    return written_paths(source.bytes, document.sprites);
}

std::string_view role_by_name(std::string_view file_name) {
    const RoleGuess guess = guess_role(file_name);
    return name_of(guess.word.empty() ? TextureRole::sprite : guess.role);
}

} // namespace

Handler atlas_handler() {
    const Handler texture = texture_handler();
    return {.name = "atlas",
            .code_hash = texture_documents_code_hash,
            .libraries = texture.libraries,
            .extensions = {"atlas"},
            .settings = texture.settings,
            .types = {AtlasView::type(), texture_type()},
            .process = process,
            .estimate_from_inputs = estimate_memory,
            .guess_role = role_by_name,
            .list_paths = list_paths,
            .spell_path = quote_toml_like};
}

} // namespace galley
