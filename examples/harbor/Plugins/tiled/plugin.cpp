// Cooks a map of the Tiled editor, with its tilesets, to one `tiled::Map`.

#include "tile_data.h"

#include <galley/core/text.h>
#include <galley/extension/extension.h>
#include <galley/formats/data.h>

namespace tiled {
namespace {

using galley::concat;
using galley::Error;
using galley::ErrorCode;
using galley::XmlDocument;
using galley::extension::Context;

struct Settings {
    std::uint32_t max_tiles = 1U << 26;
};
void describe(galley::StructType<Settings>& type) {
    type.name("TiledSettings")
        .field("max_tiles", &Settings::max_tiles, "The most cells that a map's layers may have.",
               {.max = 1U << 28});
}

Result<XmlDocument> parse(galley::Bytes bytes, std::string_view root) {
    GALLEY_LET(XmlDocument xml, XmlDocument::parse_borrowed(bytes));
    if (xml.root().name() == root) return xml;
    return Error{ErrorCode::invalid, concat("expected <", root, ">, not <", xml.root().name(), '>'),
                 galley::XmlLocator(xml).position(xml.root())};
}

Result<Tile> read_tile(Document& document, XmlNode element) {
    GALLEY_LET(Tile tile, document.attributes<Tile>(element, {"id"}));
    GALLEY_LET(tile.image, document.image(element));
    GALLEY_LET(tile.properties, document.properties(element));
    for (const XmlNode frame : elements_of(element.element("animation"), "frame")) {
        GALLEY_LET(tile.animation.emplace_back(), document.attributes<Frame>(frame, {"tileid"}));
    }
    for (const XmlNode object : elements_of(element.element("objectgroup"), "object")) {
        GALLEY_LET(tile.colliders.emplace_back(), document.object(object));
    }
    return tile;
}

/// Old files leave the numbers of columns and tiles to be worked out from the image's size.
void count_tiles(Tileset& set) {
    const auto fitting = [&](std::int64_t length, std::int64_t tile) {
        if (tile == 0 || length < set.margin) return 0U;
        return static_cast<std::uint32_t>((length - set.margin + set.spacing) /
                                          (tile + set.spacing));
    };
    if (set.columns == 0) set.columns = fitting(set.image.width, set.tile_width);
    if (set.tile_count == 0)
        set.tile_count = set.columns * fitting(set.image.height, set.tile_height);
}

Result<Tileset> read_tileset(Document& document, XmlNode element) {
    GALLEY_LET(Tileset set, document.attributes<Tileset>(element, {"tilewidth", "tileheight"}));
    GALLEY_LET(set.image, document.image(element));
    GALLEY_LET(set.properties, document.properties(element));
    if (const std::optional<XmlNode> offset = element.element("tileoffset")) {
        GALLEY_LET(set.offset[0], document.attribute<std::int32_t>(*offset, "x"));
        GALLEY_LET(set.offset[1], document.attribute<std::int32_t>(*offset, "y"));
    }
    for (const XmlNode tile : elements_of(element, "tile")) {
        GALLEY_LET(set.tiles.emplace_back(), read_tile(document, tile));
    }
    std::ranges::stable_sort(set.tiles, {}, &Tile::id);
    count_tiles(set);
    if (set.image.texture && (set.columns == 0 || set.tile_count == 0))
        return document.error(element, "<tileset> needs 'columns' and 'tilecount'");

    for (const XmlNode tile : elements_of(element, "tile")) {
        for (const XmlNode frame : elements_of(tile.element("animation"), "frame")) {
            GALLEY_LET(const auto id, document.attribute<std::uint32_t>(frame, "tileid"));
            if (!set.contains(id)) return document.error(frame, concat("there is no tile ", id));
        }
    }
    return set;
}

class MapReader {
public:
    MapReader(Context& context, const XmlDocument& xml)
        : context_(context), document_(context, xml),
          max_tiles_(context.settings<Settings>().max_tiles) {}

    Result<Map> read(XmlNode root) && {
        GALLEY_LET(map_, document_.attributes<Map>(
                             root, {"orientation", "width", "height", "tilewidth", "tileheight"}));
        GALLEY_LET(map_.background, document_.color(root, "backgroundcolor", 0));
        GALLEY_LET(map_.properties, document_.properties(root));
        for (const XmlNode tileset : elements_of(root, "tileset")) GALLEY_TRY(add_tileset(tileset));
        GALLEY_TRY(add_layers(root, std::nullopt));
        return std::move(map_);
    }

private:
    Result<void> add_tileset(XmlNode element) {
        GALLEY_LET(const Tileset entry, document_.attributes<Tileset>(element, {"firstgid"}));
        if (!map_.tilesets.empty() && entry.first_id <= map_.tilesets.back().first_id)
            return document_.error(element, "'firstgid' must be above that of the tileset before");
        GALLEY_LET(Tileset set, element.attribute("source") ? read_tsx(element)
                                                            : read_tileset(document_, element));
        set.first_id = entry.first_id;
        map_.tilesets.push_back(std::move(set));
        return {};
    }

    /// Reading through the context is what makes the map cook again when the file changes.
    Result<Tileset> read_tsx(XmlNode element) {
        const galley::Position named_at = document_.position(element, "source");
        const std::string path = document_.source(element);
        if (path.ends_with(".tsj") || path.ends_with(".json"))
            return Error{ErrorCode::unsupported, "save this JSON tileset as .tsx", named_at};
        const Result<galley::Bytes> bytes = context_.read(path);
        if (!bytes) return Error{bytes.error().code, bytes.error().message, named_at};

        Result<Tileset> set = [&]() -> Result<Tileset> {
            GALLEY_LET(const XmlDocument xml, parse(*bytes, "tileset"));
            Document document(context_, xml, path, named_at);
            return read_tileset(document, xml.root());
        }();
        if (set) return set;
        context_.report(to_diagnostic(set.error(), path)); // a returned error is about the map
        return Error{ErrorCode::invalid, concat("the tileset ", path, " has an error"), named_at};
    }

    Result<void> add_layers(XmlNode parent, std::optional<std::uint32_t> group) {
        for (const XmlNode element : parent.elements()) {
            const std::optional<LayerKind> kind = layer_kind(element.name());
            if (!kind) continue;
            GALLEY_LET(Layer layer, read_layer(element, *kind));
            layer.group = group;
            const auto index = static_cast<std::uint32_t>(map_.layers.size());
            map_.layers.push_back(std::move(layer));
            if (kind == LayerKind::group) GALLEY_TRY(add_layers(element, index));
        }
        return {};
    }

    static std::optional<LayerKind> layer_kind(std::string_view element) {
        if (element == "layer") return LayerKind::tiles;
        if (element == "objectgroup") return LayerKind::objects;
        if (element == "imagelayer") return LayerKind::image;
        if (element == "group") return LayerKind::group;
        return std::nullopt;
    }

    Result<Layer> read_layer(XmlNode element, LayerKind kind) {
        GALLEY_LET(Layer layer, document_.attributes<Layer>(element));
        layer.kind = kind;
        GALLEY_LET(layer.tint, document_.color(element, "tintcolor", layer.tint));
        GALLEY_LET(layer.properties, document_.properties(element));
        GALLEY_LET(layer.image, document_.image(element));
        for (const XmlNode object : elements_of(element, "object")) {
            GALLEY_LET(layer.objects.emplace_back(), document_.object(object));
            if (const std::uint32_t tile = layer.objects.back().tile; !exists(tile))
                return document_.error(object, concat("no tileset has the tile ", tile & id_mask));
        }
        if (kind != LayerKind::tiles) return layer;

        const std::optional<XmlNode> data = element.element("data");
        if (!data) return document_.error(element, "<layer> needs <data>");
        if (!map_.infinite) {
            GALLEY_LET(layer.chunks.emplace_back(), read_chunk(element, *data, *data));
        } else if (!data->text().empty() || data->element("tile")) {
            return document_.error(*data, "an infinite map has its tiles in chunks");
        }
        for (const XmlNode chunk : elements_of(data, "chunk")) {
            GALLEY_LET(layer.chunks.emplace_back(), read_chunk(chunk, *data, chunk));
        }
        return layer;
    }

    /// `frame` gives the rectangle, `data` the encoding, and `holder` the tiles.
    Result<Chunk> read_chunk(XmlNode frame, XmlNode data, XmlNode holder) {
        GALLEY_LET(Chunk chunk, document_.attributes<Chunk>(frame, {"width", "height"}));
        const std::uint64_t count = std::uint64_t{chunk.width} * chunk.height;
        if (count > max_tiles_ - tile_count_) {
            return Error{ErrorCode::limit,
                         concat("with these ", chunk.width, 'x', chunk.height,
                                " tiles the map has more than tiled.max_tiles = ", max_tiles_),
                         document_.position(frame)};
        }
        tile_count_ += count;
        GALLEY_LET(chunk.tiles, read_tiles(document_, data, holder, count));
        for (std::size_t i = 0; i < count; ++i) {
            if (exists(chunk.tiles[i])) continue;
            return document_.error(holder,
                                   concat("no tileset has the tile ", chunk.tiles[i] & id_mask,
                                          ", which is at ", i % chunk.width, ',', i / chunk.width));
        }
        return chunk;
    }

    /// Checked here, so that the game need not.
    [[nodiscard]] bool exists(std::uint32_t tile) const {
        const std::uint32_t id = tile & id_mask;
        const Tileset* set = map_.tileset_of(tile);
        return set != nullptr ? set->contains(id - set->first_id) : id == 0;
    }

    Context& context_;
    Document document_;
    Map map_;
    std::uint64_t max_tiles_;
    std::uint64_t tile_count_ = 0;
};

Result<void> cook_map(Context& context) {
    GALLEY_LET(const XmlDocument xml, parse(context.source(), "map"));
    GALLEY_LET(const Map map, MapReader(context, xml).read(xml.root()));
    // Not `emit_data`, which would make a tree with a node for each tile.
    context.emit("", galley::DataView::type().code,
                 galley::write_data(galley::type_of<Map>(), &map));
    return {};
}

} // namespace
} // namespace tiled

GALLEY_EXTENSION(registrar) {
    registrar.add_processor({.name = "tiled",
                             .extensions = {"tmx"},
                             .emits = {galley::DataView::type().code},
                             .settings = &galley::type_of<tiled::Settings>(),
                             .process = tiled::cook_map});
}
