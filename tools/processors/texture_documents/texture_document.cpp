#include "processors/texture_documents/texture_document.h"

#include <galley/core/text.h>
#include <galley/formats/texture.h>

namespace galley {

static void describe(EnumType<ColorChannel>& type) {
    using enum ColorChannel;
    type.value("red", red).value("green", green).value("blue", blue).value("alpha", alpha);
}

namespace {

using Kind = TextureDocument::Kind;

struct ChannelKeys {
    std::string image;
    std::optional<ColorChannel> channel;
    float value = 0;
    bool invert = false;
};

struct ChannelsKeys {
    ChannelKeys red, green, blue, alpha;
};

struct CubeKeys {
    std::string positive_x, negative_x, positive_y, negative_y, positive_z, negative_z;
};

struct DocumentKeys {
    ChannelsKeys channels;
    CubeKeys cube;
    std::vector<std::string> layers;
};

void describe(StructType<ChannelKeys>& type) {
    type.field("image", &ChannelKeys::image, "The file that the values come from.")
        .field("channel", &ChannelKeys::channel, "Which of its channels.")
        .field("value", &ChannelKeys::value, "A constant, in place of an image.", {0, 1})
        .field("invert", &ChannelKeys::invert, "Whether to store 1 less each value.");
}

void describe(StructType<ChannelsKeys>& type) {
    type.field("red", &ChannelsKeys::red, "0 unless set.")
        .field("green", &ChannelsKeys::green, "0 unless set.")
        .field("blue", &ChannelsKeys::blue, "0 unless set.")
        .field("alpha", &ChannelsKeys::alpha, "1 unless set.");
}

void describe(StructType<CubeKeys>& type) {
    type.field("positive_x", &CubeKeys::positive_x, "Often called right.")
        .field("negative_x", &CubeKeys::negative_x, "Often called left.")
        .field("positive_y", &CubeKeys::positive_y, "The top.")
        .field("negative_y", &CubeKeys::negative_y, "The bottom.")
        .field("positive_z", &CubeKeys::positive_z, "Often called front.")
        .field("negative_z", &CubeKeys::negative_z, "Often called back.");
}

void describe(StructType<DocumentKeys>& type) {
    type.field("channels", &DocumentKeys::channels, "One texture from channels of several images.")
        .field("cube", &DocumentKeys::cube, "The six faces of a cube map.")
        .field("layers", &DocumentKeys::layers, "The images of an array.");
}

Error mistake(Position position, std::string message) {
    return {ErrorCode::invalid, std::move(message), position};
}

/// A string stands for `{ image = ... }`, and a number for `{ value = ... }`.
void expand_short_channels(DataNode& root) {
    DataNode* channels = root.find("channels");
    if (channels == nullptr) return;
    for (const DataNode::Member& member : channels->members()) {
        DataNode& entry = *channels->find(member.key);
        if (!entry.as_string() && !entry.as_number()) continue;
        DataNode table = DataNode::object({{entry.as_string() ? "image" : "value", entry}});
        table.set_position(entry.position());
        entry = std::move(table);
    }
}

Result<TextureDocument> channels_of(const DataNode& table, const ChannelsKeys& keys) {
    TextureDocument document;
    const ChannelKeys* const entries[] = {&keys.red, &keys.green, &keys.blue, &keys.alpha};
    for (std::size_t i = 0; i < document.channels.size(); ++i) {
        const std::string& name = type_of<ChannelsKeys>().fields[i].name;
        const DataNode* entry = table.find(name);
        if (entry == nullptr) continue;
        const DataNode* image = entry->find("image");
        if ((image != nullptr) == (entry->find("value") != nullptr)) {
            return mistake(entry->position(), concat("'channels.", name, "' needs 'image' or ",
                                                     image ? "'value', not both" : "'value'"));
        }
        const auto& [path, channel, value, invert] = *entries[i];
        if (channel && image == nullptr)
            return mistake(entry->find("channel")->position(), "a constant has no 'channel'");
        if (!path.empty() && path.find_first_not_of("0123456789.") == std::string::npos)
            return mistake(image->position(), "a constant is written without quotes");
        document.channels[i] = {{}, channel, value, invert};
        if (image == nullptr) continue;
        document.channels[i].image = document.images.size();
        GALLEY_LET(document.images.emplace_back(), image_path_at(*image));
    }
    if (table.members().empty())
        return mistake(table.position(), "'channels' needs 'red', 'green', 'blue' or 'alpha'");
    return document;
}

Result<TextureDocument> cube_of(const DataNode& table) {
    TextureDocument document = {Kind::cube};
    for (const FieldInfo& face : type_of<CubeKeys>().fields) {
        const DataNode* image = table.find(face.name);
        if (image == nullptr)
            return mistake(table.position(), concat("the cube has no '", face.name, '\''));
        GALLEY_LET(document.images.emplace_back(), image_path_at(*image));
    }
    return document;
}

Result<TextureDocument> layers_of(const DataNode& list) {
    if (list.items().empty() || list.items().size() > TextureShape::max_slices) {
        return mistake(list.position(), concat("'layers' must have 1 to ", TextureShape::max_slices,
                                               " images, not ", list.items().size()));
    }
    TextureDocument document = {Kind::layers};
    for (const DataNode& image : list.items()) {
        GALLEY_LET(document.images.emplace_back(), image_path_at(image));
    }
    return document;
}

} // namespace

Result<TextureDocument> parse_texture_document(Bytes source, SourceLimits limits) {
    GALLEY_LET(DataNode root, read_document(source, type_of<DocumentKeys>(), limits));
    expand_short_channels(root);
    GALLEY_LET(const DocumentKeys keys, from_node<DocumentKeys>(root));

    const std::span<const DataNode::Member> parts = root.members();
    if (parts.empty()) return mistake({1, 1}, "a texture needs 'channels', 'cube' or 'layers'");
    if (parts.size() > 1) {
        return mistake(parts[1].key_position, concat("a texture cannot have both '", parts[0].key,
                                                     "' and '", parts[1].key, '\''));
    }
    if (parts[0].key == "channels") return channels_of(parts[0].value, keys.channels);
    return parts[0].key == "cube" ? cube_of(parts[0].value) : layers_of(parts[0].value);
}

} // namespace galley
