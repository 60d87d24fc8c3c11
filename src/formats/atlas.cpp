#include <galley/formats/atlas.h>

#include "formats/records.h"

namespace galley {
namespace {

using namespace records;

struct HeadRecord {
    TextRun texture;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

struct SpriteRecord {
    TextRun name;
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t offset_x = 0;
    std::uint32_t offset_y = 0;
    std::uint32_t original_width = 0;
    std::uint32_t original_height = 0;
};

static_assert(sizeof(HeadRecord) == 16 && sizeof(SpriteRecord) == 40);

struct Records {
    HeadRecord head;
    SpriteRecord sprite;
};

void describe(StructType<HeadRecord>& type) {
    type.field("texture", &HeadRecord::texture, {})
        .field("width", &HeadRecord::width, {})
        .field("height", &HeadRecord::height, {});
}

void describe(StructType<SpriteRecord>& type) {
    type.field("name", &SpriteRecord::name, {})
        .field("x", &SpriteRecord::x, {})
        .field("y", &SpriteRecord::y, {})
        .field("width", &SpriteRecord::width, {})
        .field("height", &SpriteRecord::height, {})
        .field("offset_x", &SpriteRecord::offset_x, {})
        .field("offset_y", &SpriteRecord::offset_y, {})
        .field("original_width", &SpriteRecord::original_width, {})
        .field("original_height", &SpriteRecord::original_height, {});
}

void describe(StructType<Records>& type) {
    type.field("ATLS", &Records::head, {}).field("SPRT", &Records::sprite, {});
}

} // namespace

AssetType AtlasView::type() {
    return {"ATL", 1, type_of<Records>().signature};
}

Result<AtlasView> AtlasView::open(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    GALLEY_LET(const auto head, head_of<HeadRecord>(chunks, "ATLS", "atlas"));
    AtlasView view;
    GALLEY_LET(view.sprites_, chunk_of<SpriteRecord>(chunks, "SPRT"));
    GALLEY_LET(view.text_, chunk_of<char>(chunks, "TEXT"));
    if (!head.texture.within(view.text_) || head.width == 0 || head.height == 0)
        return damaged("atlas", "its first record is malformed");
    view.texture_ = head.texture.in(view.text_);
    view.width_ = head.width;
    view.height_ = head.height;
    GALLEY_TRY(view.check());
    return view;
}

Result<void> AtlasView::check() const {
    for (std::size_t i = 0; i < sprite_count(); ++i) {
        const auto record = record_at<SpriteRecord>(sprites_, i);
        if (!record.name.within(text_) || !fits(record.x, record.width, width_) ||
            !fits(record.y, record.height, height_) ||
            !fits(record.offset_x, record.width, record.original_width) ||
            !fits(record.offset_y, record.height, record.original_height)) {
            return damaged("atlas", concat("sprite ", i, " is malformed"));
        }
        if (i > 0 && sprite(i - 1).name >= record.name.in(text_))
            return damaged("atlas", concat("sprite ", i, " is out of order"));
    }
    return {};
}

std::size_t AtlasView::sprite_count() const {
    return sprites_.size() / sizeof(SpriteRecord);
}

Sprite AtlasView::sprite(std::size_t index) const {
    const auto record = record_at<SpriteRecord>(sprites_, index);
    return {record.name.in(text_), record.x,        record.y,        record.width,
            record.height,         record.offset_x, record.offset_y, record.original_width,
            record.original_height};
}

std::optional<Sprite> AtlasView::find(std::string_view name) const {
    for (std::size_t first = 0, end = sprite_count(); first < end;) {
        const std::size_t middle = first + (end - first) / 2;
        const Sprite candidate = sprite(middle);
        if (candidate.name == name) return candidate;
        if (candidate.name < name) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return std::nullopt;
}

Buffer write_atlas(const AtlasContent& atlas) {
    Buffer sprites, text;
    const HeadRecord head = {TextRun::append(text, atlas.texture), atlas.width, atlas.height};
    for (const Sprite& sprite : atlas.sprites) {
        ByteWriter(sprites).value(SpriteRecord{
            TextRun::append(text, sprite.name), sprite.x, sprite.y, sprite.width, sprite.height,
            sprite.offset_x, sprite.offset_y, sprite.original_width, sprite.original_height});
    }
    const Chunk chunks[] = {{"ATLS", bytes_of_record(head)}, {"SPRT", sprites}, {"TEXT", text}};
    return write_chunks(chunks);
}

} // namespace galley
