#include <galley/formats/scene.h>

#include "formats/records.h"
#include "formats/scene_records.h"

#include <unordered_map>

namespace galley {
namespace {

using namespace scene_records;

/// The chunk `TAGS`, with each set once.
class TagSets {
public:
    std::uint32_t add(std::span<const std::string_view> tags) {
        if (tags.empty()) return 0;
        set_.clear();
        ByteWriter out(set_);
        out.varint(tags.size());
        for (const std::string_view tag : tags) out.text(tag);

        const auto next = static_cast<std::uint32_t>(numbers_.size() + 1);
        const auto [place, is_new] = numbers_.try_emplace(std::string(text_of(set_)), next);
        if (is_new) ByteWriter(chunk_).raw(set_);
        return place->second;
    }

    [[nodiscard]] Bytes chunk() const { return chunk_; }

private:
    std::unordered_map<std::string, std::uint32_t> numbers_;
    Buffer chunk_;
    Buffer set_; ///< kept for its memory
};

/// Appends `text` to `chunk`, and gives where it ends.
std::uint32_t append_text(Buffer& chunk, std::string_view text) {
    ByteWriter(chunk).raw(bytes_of(text));
    return static_cast<std::uint32_t>(chunk.size());
}

/// Appends the owners and records of `columns`, and gives their table.
Buffer append_columns(std::span<const ColumnContent> columns, Buffer& owners, Buffer& values) {
    Buffer table;
    for (const ColumnContent& column : columns) {
        ByteWriter(table).value(ColumnRecord{
            column.type, static_cast<std::uint32_t>(column.owners.size()), column.records.size()});
        ByteWriter(owners).raw(bytes_of(std::span(column.owners)));
        ByteWriter(values).raw(column.records);
    }
    return table;
}

} // namespace

Result<Buffer> write_scene(const SceneContent& scene) {
    std::vector<EntityRecord> entities(scene.entity_count);
    Buffer names, key_ends, keys;
    TagSets tags;
    for (std::size_t i = 0; i < entities.size(); ++i) {
        const SceneEntity entity = scene.entity(i);
        entities[i] = {entity.parent.value_or(no_parent), append_text(names, entity.name),
                       tags.add(entity.tags), entity.active ? 1U : 0U};
        if (scene.key) ByteWriter(key_ends).value(append_text(keys, scene.key(i)));
        if (!std::in_range<std::uint32_t>(names.size() | keys.size()))
            return Error{ErrorCode::limit, "the names or keys of a scene's entities pass 4 GiB"};
    }

    Buffer owners, values;
    const Buffer columns = append_columns(scene.columns, owners, values);
    const Buffer settings = append_columns(scene.settings, owners, values);
    const HeadRecord head = {scene.nesting};
    std::vector<Chunk> chunks = {{head_tag(scene.kind), records::bytes_of_record(head)},
                                 {"NAME", bytes_of(scene.name)},
                                 {"ENTS", bytes_of(std::span(entities))},
                                 {"TEXT", names},
                                 {"TAGS", tags.chunk()},
                                 {"SCHM", scene.schema},
                                 {"COLS", columns},
                                 {"SETS", settings},
                                 {"OWNR", owners},
                                 {"RECS", values}};
    if (scene.key) {
        chunks.push_back({"KEYS", key_ends});
        chunks.push_back({"KTXT", keys});
    }
    return write_chunks(chunks);
}

} // namespace galley
