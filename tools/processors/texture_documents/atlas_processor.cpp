#include "processors/texture_documents/atlas_processor.h"

#include "processors/texture/texture_encoding.h"
#include "processors/texture_documents/atlas_sheet.h"
#include "processors/texture_documents/cell_shape.h"
#include "processors/texture_documents/image_inputs.h"

#include <galley/formats/atlas.h>

namespace galley {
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

/// As if the cells were those for blocks and mips.
std::uint64_t memory_of_sheet(const AtlasOptions& options, std::span<const Extent> pictures,
                              Depth depth) {
    const CellShape cell(options, options.mip_count, 4);
    std::uint64_t area = 0;
    for (const Extent size : pictures) area += cell.size_for(size).area();
    const std::uint64_t sheet = std::min(area * (options.power_of_two ? 8 : 5) / 4,
                                         std::uint64_t{options.max_size} * options.max_size);
    // The sheet's mips are 4/3 of it, and so at most are the cells under way, or later the payload.
    return sheet * pixel_size(depth) * 8 / 3;
}

/// The estimate knows no settings, and some ask for floats.
std::uint64_t memory_to_cook(const AtlasOptions& options, const AtlasSprites& sprites,
                             TextureSettings settings) {
    std::vector<Extent> sizes;
    std::uint64_t pictures = 0;
    for (const Image& picture : sprites.pictures) {
        sizes.push_back({picture.width(), picture.height()});
        pictures += picture.bytes().size();
    }
    settings.cube = false;
    const Depth depth = plan_texture(settings, {.depth = sprites.depth}).depth;
    return pictures + memory_of_sheet(options, sizes, depth);
}

Result<void> process(Context& context) {
    const SourceLimits limits = context.limits();
    const auto settings = context.settings<TextureSettings>("texture");
    GALLEY_LET(const AtlasDocument document, parse_atlas_document(context.source(), limits));
    GALLEY_LET(AtlasSprites sprites,
               load_sprites(context, document, decode_options(settings, limits.image_side)));
    GALLEY_TRY(context.need_memory(memory_to_cook(document.options, sprites, settings)));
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

/// As if nothing were trimmed or shared.
std::uint64_t estimate_memory(Bytes source, NextInput next_input) {
    constexpr std::uint64_t records_of_a_sprite = 2048; // its paths, hashes and nodes
    const InputSizes inputs = measure_inputs(next_input);
    const Result<AtlasDocument> document = parse_atlas_document(source, {});
    std::vector<Extent> sizes;
    Depth depth = Depth::u8;
    for (const ImageHeader& header : inputs.headers) {
        sizes.push_back({header.width, header.height});
        depth = std::max(depth, header.depth);
    }
    return inputs.files + inputs.decoding + sizes.size() * records_of_a_sprite +
           memory_of_sheet(document ? document->options : AtlasOptions(), sizes, depth);
}

Result<std::vector<WrittenPath>> list_paths(const SourceToList& source) {
    GALLEY_LET(const AtlasDocument document, parse_atlas_document(source.bytes, source.limits));
    return written_paths(source.bytes, document.sprites);
}

} // namespace

Handler atlas_handler() {
    Handler handler = document_handler("atlas", "atlas");
    handler.types.insert(handler.types.begin(), AtlasView::type());
    handler.is_foreign = is_another_tools;
    handler.process = process;
    handler.estimate_from_inputs = estimate_memory;
    handler.guess_role = [](std::string_view name) {
        return role_by_name(name, TextureRole::sprite);
    };
    handler.list_paths = list_paths;
    return handler;
}

} // namespace galley
