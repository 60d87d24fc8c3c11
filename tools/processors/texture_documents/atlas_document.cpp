#include "processors/texture_documents/atlas_document.h"

#include <algorithm>

namespace galley {
namespace {

struct DocumentKeys : AtlasOptions {
    std::vector<std::string> sprites;
};

void describe(StructType<DocumentKeys>& type) {
    type.field("sprites", &DocumentKeys::sprites, "Paths of images, and patterns for them.")
        .field("trim", &DocumentKeys::trim, "Whether wholly transparent edges are cut off.")
        .field("extrude", &DocumentKeys::extrude, "How often each edge is repeated.", {0, 256})
        .field("padding", &DocumentKeys::padding, "Transparent pixels between sprites.", {0, 256})
        .field("max_size", &DocumentKeys::max_size, "The longest side.", {1, 32768})
        .field("power_of_two", &DocumentKeys::power_of_two, "Whether the sides are powers of two.")
        .field("mip_count", &DocumentKeys::mip_count, "How many mips, if any are made.", {1, 8});
}

ImagePath with_pattern_apart(ImagePath entry) {
    const std::size_t wildcard = entry.path.find_first_of("*?");
    if (wildcard == std::string::npos) return entry;
    const std::size_t name = entry.path.find_last_of("/\\", wildcard) + 1;
    entry.pattern = entry.path.substr(name);
    std::ranges::replace(entry.pattern, '\\', '/');
    entry.path.resize(name);
    return entry;
}

} // namespace

Result<AtlasDocument> parse_atlas_document(Bytes source, SourceLimits limits) {
    GALLEY_LET(DataNode root, read_document(source, type_of<DocumentKeys>(), limits));
    DataNode* sprites = root.find("sprites");
    if (sprites != nullptr && sprites->as_string()) { // one needs no list, as in a rule's `match`
        const Position position = sprites->position();
        *sprites = DataNode::array({*sprites});
        sprites->set_position(position);
    }
    GALLEY_LET(const DocumentKeys keys, from_node<DocumentKeys>(root));
    if (keys.sprites.empty()) {
        return Error{ErrorCode::invalid, "an atlas needs 'sprites', such as [\"icons/*.png\"]",
                     sprites != nullptr ? sprites->position() : Position{1, 1}};
    }

    AtlasDocument document = {.options = keys, .position = sprites->position()};
    for (const DataNode& item : sprites->items()) {
        GALLEY_LET(ImagePath entry, image_path_at(item));
        document.sprites.push_back(with_pattern_apart(std::move(entry)));
    }
    return document;
}

} // namespace galley
