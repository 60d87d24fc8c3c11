// What a Tiled map cooks to, and all of the plugin that a game needs:
//
//     GALLEY_LET(const auto data, assets.load_now<galley::Data>("assets:/Game/Maps/bay"));
//     GALLEY_LET(const tiled::Map map, data->read<tiled::Map>());
//
// Lengths are in pixels unless said otherwise, y points down, and colours are 0xAARRGGBB. A field
// whose key is the name of a TMX attribute is filled from it, so one more takes no other code.
#pragma once

#include <galley/data/type.h>
#include <galley/formats/texture.h>

#include <algorithm>

namespace tiled {

/// A placed tile is 0 for none, or a global id with these flags above it.
inline constexpr std::uint32_t flipped_horizontally = 1U << 31;
inline constexpr std::uint32_t flipped_vertically = 1U << 30;
inline constexpr std::uint32_t flipped_diagonally = 1U << 29; ///< if hexagonal, turned by 60°
inline constexpr std::uint32_t turned_by_120_degrees = 1U << 28;
inline constexpr std::uint32_t id_mask = turned_by_120_degrees - 1;

struct Property {
    std::string name; ///< `outer.inner` for a member of a class
    std::string type = "string";
    std::string text;
    double number = 0;
};
inline void describe(galley::StructType<Property>& type) {
    type.name("TiledProperty")
        .field("name", &Property::name, "Its name.")
        .field("type", &Property::type, "string, file, int, float, bool, color or object.")
        .field("text", &Property::text, "The value as it was written.")
        .field("number", &Property::number, "The value, unless it is a string or a file.");
}

struct Image {
    galley::AssetRef<galley::TextureView, galley::EdgeKind::client_only> texture;
    std::uint32_t width = 0, height = 0;
};
inline void describe(galley::StructType<Image>& type) {
    type.name("TiledImage")
        .field("texture", &Image::texture, "Empty if there is no image.")
        .field("width", &Image::width, "As Tiled last saw it, or 0.")
        .field("height", &Image::height, "As Tiled last saw it, or 0.");
}

enum class Shape : std::uint8_t { rectangle, ellipse, point, polygon, polyline, text, tile };
inline void describe(galley::EnumType<Shape>& type) {
    type.name("TiledShape")
        .value("rectangle", Shape::rectangle)
        .value("ellipse", Shape::ellipse)
        .value("point", Shape::point)
        .value("polygon", Shape::polygon)
        .value("polyline", Shape::polyline)
        .value("text", Shape::text)
        .value("tile", Shape::tile);
}

struct Object {
    std::uint32_t id = 0;
    std::string name, class_name;
    Shape shape = Shape::rectangle;
    float x = 0, y = 0, width = 0, height = 0, rotation = 0;
    bool visible = true;
    std::uint32_t tile = 0;
    std::vector<std::array<float, 2>> points;
    std::string text;
    std::vector<Property> properties;
};
inline void describe(galley::StructType<Object>& type) {
    type.name("TiledObject")
        .field("id", &Object::id, "What a property of the type object holds.")
        .field("name", &Object::name, "Its name.")
        .field("class", &Object::class_name, "Its class, or type.")
        .field("shape", &Object::shape, "What it is.")
        .field("x", &Object::x, "Its place.")
        .field("y", &Object::y, "Its place.")
        .field("width", &Object::width, "Its size.")
        .field("height", &Object::height, "Its size.")
        .field("rotation", &Object::rotation, "In degrees, clockwise around its place.")
        .field("visible", &Object::visible, "Whether it is shown.")
        .field("gid", &Object::tile, "The placed tile that it shows.")
        .field("points", &Object::points, "Of a polygon or polyline, from its place.")
        .field("text", &Object::text, "What a text says.")
        .field("properties", &Object::properties, "Its custom properties.");
}

struct Frame {
    std::uint32_t tile = 0, milliseconds = 0;
};
inline void describe(galley::StructType<Frame>& type) {
    type.name("TiledFrame")
        .field("tileid", &Frame::tile, "An id in the same tileset.")
        .field("duration", &Frame::milliseconds, "In milliseconds.");
}

struct Tile {
    std::uint32_t id = 0;
    std::string class_name;
    Image image;
    std::uint32_t x = 0, y = 0, width = 0, height = 0;
    std::vector<Frame> animation;
    std::vector<Object> colliders;
    std::vector<Property> properties;
};
inline void describe(galley::StructType<Tile>& type) {
    type.name("TiledTile")
        .field("id", &Tile::id, "Within its tileset.")
        .field("class", &Tile::class_name, "Its class, or type.")
        .field("image", &Tile::image, "In a collection of images.")
        .field("x", &Tile::x, "Its part of that image.")
        .field("y", &Tile::y, "Its part of that image.")
        .field("width", &Tile::width, "Of that part; 0 is all.")
        .field("height", &Tile::height, "Of that part; 0 is all.")
        .field("animation", &Tile::animation, "The tiles that are shown in its place.")
        .field("colliders", &Tile::colliders, "Its collision shapes.")
        .field("properties", &Tile::properties, "Its custom properties.");
}

struct Tileset {
    std::uint32_t first_id = 1;
    std::string name, class_name;
    Image image;
    std::uint32_t tile_width = 0, tile_height = 0, spacing = 0, margin = 0;
    std::uint32_t tile_count = 0, columns = 0;
    std::array<std::int32_t, 2> offset = {};
    std::string object_alignment = "unspecified";
    std::vector<Tile> tiles;
    std::vector<Property> properties;

    /// What is said of the tile with the local `id`, or null if nothing is.
    [[nodiscard]] const Tile* find(std::uint32_t id) const {
        const auto tile = std::ranges::lower_bound(tiles, id, {}, &Tile::id);
        return tile != tiles.end() && tile->id == id ? &*tile : nullptr;
    }

    [[nodiscard]] bool contains(std::uint32_t id) const {
        return image.texture ? id < tile_count : find(id) != nullptr;
    }
};
inline void describe(galley::StructType<Tileset>& type) {
    type.name("TiledTileset")
        .field("firstgid", &Tileset::first_id, "The global id of its tile 0.", {.min = 1})
        .field("name", &Tileset::name, "Its name.")
        .field("class", &Tileset::class_name, "Its class.")
        .field("image", &Tileset::image, "All tiles, in rows; none for a collection of images.")
        .field("tilewidth", &Tileset::tile_width, "Of a tile, at most.")
        .field("tileheight", &Tileset::tile_height, "Of a tile, at most.")
        .field("spacing", &Tileset::spacing, "Between the tiles in the image.")
        .field("margin", &Tileset::margin, "Around them.")
        .field("tilecount", &Tileset::tile_count, "How many tiles it has.")
        .field("columns", &Tileset::columns, "How many a row of the image has.")
        .field("offset", &Tileset::offset, "Moves each tile when it is drawn.")
        .field("objectalignment", &Tileset::object_alignment, "The anchor of a tile as an object.")
        .field("tiles", &Tileset::tiles, "Those with more than a place in the image, by id.")
        .field("properties", &Tileset::properties, "Its custom properties.");
}

/// A rectangle of placed tiles.
struct Chunk {
    std::int32_t x = 0, y = 0;
    std::uint32_t width = 0, height = 0;
    std::vector<std::uint32_t> tiles;
};
inline void describe(galley::StructType<Chunk>& type) {
    type.name("TiledChunk")
        .field("x", &Chunk::x, "Its first column.")
        .field("y", &Chunk::y, "Its first row.")
        .field("width", &Chunk::width, "In tiles.")
        .field("height", &Chunk::height, "In tiles.")
        .field("tiles", &Chunk::tiles, "Row by row, from the top.");
}

enum class LayerKind : std::uint8_t { tiles, objects, image, group };
inline void describe(galley::EnumType<LayerKind>& type) {
    type.name("TiledLayerKind")
        .value("tiles", LayerKind::tiles)
        .value("objects", LayerKind::objects)
        .value("image", LayerKind::image)
        .value("group", LayerKind::group);
}

struct Layer {
    LayerKind kind = LayerKind::tiles;
    std::optional<std::uint32_t> group;
    std::string name, class_name;
    bool visible = true;
    float opacity = 1, offset_x = 0, offset_y = 0, parallax_x = 1, parallax_y = 1;
    std::uint32_t tint = 0xFFFFFFFF;
    std::vector<Chunk> chunks;
    std::vector<Object> objects;
    std::string draw_order = "topdown";
    Image image;
    bool repeat_x = false, repeat_y = false;
    std::vector<Property> properties;
};
inline void describe(galley::StructType<Layer>& type) {
    type.name("TiledLayer")
        .field("kind", &Layer::kind, "What it holds.")
        .field("group", &Layer::group, "The index of its group, whose looks apply to it too.")
        .field("name", &Layer::name, "Its name.")
        .field("class", &Layer::class_name, "Its class.")
        .field("visible", &Layer::visible, "Whether it is shown.")
        .field("opacity", &Layer::opacity, "1 is opaque.", {.min = 0, .max = 1})
        .field("offsetx", &Layer::offset_x, "Moves it.")
        .field("offsety", &Layer::offset_y, "Moves it.")
        .field("parallaxx", &Layer::parallax_x, "How fast it scrolls.")
        .field("parallaxy", &Layer::parallax_y, "How fast it scrolls.")
        .field("tint", &Layer::tint, "Multiplies its colours.")
        .field("chunks", &Layer::chunks, "Its tiles: one chunk, unless the map is infinite.")
        .field("objects", &Layer::objects, "Its objects.")
        .field("draworder", &Layer::draw_order, "Of the objects: topdown or index.")
        .field("image", &Layer::image, "Its image.")
        .field("repeatx", &Layer::repeat_x, "Whether the image repeats.")
        .field("repeaty", &Layer::repeat_y, "Whether the image repeats.")
        .field("properties", &Layer::properties, "Its custom properties.");
}

enum class Orientation : std::uint8_t { orthogonal, isometric, staggered, hexagonal };
inline void describe(galley::EnumType<Orientation>& type) {
    type.name("TiledOrientation")
        .value("orthogonal", Orientation::orthogonal)
        .value("isometric", Orientation::isometric)
        .value("staggered", Orientation::staggered)
        .value("hexagonal", Orientation::hexagonal);
}

struct Map {
    std::string class_name;
    Orientation orientation = Orientation::orthogonal;
    std::string render_order = "right-down", stagger_axis = "y", stagger_index = "odd";
    bool infinite = false;
    std::uint32_t width = 0, height = 0, tile_width = 1, tile_height = 1, hex_side = 0;
    float parallax_origin_x = 0, parallax_origin_y = 0;
    std::uint32_t background = 0;
    std::vector<Tileset> tilesets;
    std::vector<Layer> layers;
    std::vector<Property> properties;

    /// The tileset of a placed tile, or null for none. Its id there is `(tile & id_mask) -
    /// first_id`.
    [[nodiscard]] const Tileset* tileset_of(std::uint32_t tile) const {
        const auto next =
            std::ranges::upper_bound(tilesets, tile & id_mask, {}, &Tileset::first_id);
        return next == tilesets.begin() ? nullptr : &*std::prev(next);
    }
};
inline void describe(galley::StructType<Map>& type) {
    type.name("TiledMap")
        .field("class", &Map::class_name, "Its class.")
        .field("orientation", &Map::orientation, "The kind of grid.")
        .field("renderorder", &Map::render_order, "right-down, right-up, left-down or left-up.")
        .field("staggeraxis", &Map::stagger_axis, "If staggered or hexagonal: x or y.")
        .field("staggerindex", &Map::stagger_index, "Which lines are shifted: odd or even.")
        .field("infinite", &Map::infinite, "If so, its width and height mean nothing.")
        .field("width", &Map::width, "In tiles.")
        .field("height", &Map::height, "In tiles.")
        .field("tilewidth", &Map::tile_width, "Of a cell of the grid.", {.min = 1})
        .field("tileheight", &Map::tile_height, "Of a cell of the grid.", {.min = 1})
        .field("hexsidelength", &Map::hex_side, "Of a hexagon's straight edge.")
        .field("parallaxoriginx", &Map::parallax_origin_x, "Where all layers line up.")
        .field("parallaxoriginy", &Map::parallax_origin_y, "Where all layers line up.")
        .field("background", &Map::background, "The colour behind the layers.")
        .field("tilesets", &Map::tilesets, "By their first ids.")
        .field("layers", &Map::layers, "From the back; each group comes before its members.")
        .field("properties", &Map::properties, "Its custom properties.");
}

} // namespace tiled
