#include "processors/model/assimp/source_images.h"

#include "processors/texture/images/image_file.h"

#include <galley/core/text.h>

namespace galley {
namespace {

std::string_view file_name_of(std::string_view path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

std::string_view stem_of(std::string_view path) {
    const std::string_view name = file_name_of(path);
    return name.substr(0, name.rfind('.'));
}

bool has_image_extension(std::string_view path) {
    return std::ranges::count(image_extensions(), ascii_lower(path.substr(path.rfind('.') + 1))) >
           0;
}

/// An uncompressed TGA file of white pixels, top row first.
Buffer white_tga(std::uint32_t width, std::uint32_t height) {
    Buffer file = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, 0x28};
    store(&file[12], static_cast<std::uint16_t>(width));
    store(&file[14], static_cast<std::uint16_t>(height));
    file.resize(file.size() + std::size_t{width} * height * 4, 0xFF);
    return file;
}

/// Stretches `channel` of `image` over every fourth byte from `to`.
void copy_channel(const Image& image, std::size_t channel, bool inverts, std::uint8_t* to,
                  std::size_t width, std::size_t height) {
    for (std::size_t y = 0; y < height; ++y) {
        const std::uint8_t* row = image.row(y * image.height() / height) + channel;
        for (std::size_t x = 0; x < width; ++x, to += 4) {
            const std::uint8_t value = row[x * image.width() / width * 4];
            *to = inverts ? static_cast<std::uint8_t>(~value) : value;
        }
    }
}

} // namespace

/// As it is written, from the folder of the file that names it; then by its name alone, there or in
/// `textures/`. Empty if it is nowhere.
std::string SourceImages::locate(const SourceMap& map) {
    const std::string folder = map.file.substr(0, map.file.rfind('/') + 1);
    const bool is_relative = map.path.find(':') == map.path.npos && !map.path.starts_with('/');
    const std::string written = is_relative ? folder + map.path : map.path;
    std::vector<std::string> folders = {"textures"};
    if (!folder.empty()) folders.insert(folders.begin(), {folder, folder + "textures"});

    std::optional<Found> found = map.path.empty() ? std::nullopt : context_->find(written);
    const bool is_as_written = found && found->exact;
    if (!found && !map.path.empty()) found = context_->find(map.path, folders);
    if (const std::string_view name = file_name_of(map.path); !found && !name.empty()) {
        found = context_->find(name, folders);
    }
    const auto warn = [&](std::string message, std::string help) {
        context_->report(
            {Severity::warning, map.file, map.position, std::move(message), {}, std::move(help)});
    };
    if (!found) {
        warn(concat("the texture '", map.path, "' is nowhere to be found; using a placeholder"),
             "put it beside the model, or in a folder textures/ there");
        return "";
    }
    if (!has_image_extension(found->path)) {
        warn(concat("the texture ", found->path, " is not cooked as an image; using a placeholder"),
             "save it as PNG, and name that in the model");
        return "";
    }
    if (!is_as_written) {
        warn(concat("there is no ", map.path, "; using ", found->path),
             "export with a path that is relative and has /");
    }
    return found->path;
}

SourceImages::Entry& SourceImages::entry_for(const SourceMap& map) {
    std::string path;
    if (map.embedded.empty()) {
        const auto [known, is_new] = found_.try_emplace({map.file, map.path});
        if (is_new) known->second = locate(map);
        path = known->second;
    }
    const Entry entry = {{.name = std::string(stem_of(map.path)),
                          .place = concat("the texture '", map.path, '\''),
                          .path = path,
                          .bytes = map.embedded,
                          .position = map.file.empty() ? map.position : Position()}};
    return entries_.try_emplace({path.empty() ? map.path : path, map.embedded.data()}, entry)
        .first->second;
}

std::uint32_t SourceImages::index_of(Entry& entry) {
    if (!entry.index) {
        entry.index = static_cast<std::uint32_t>(model_->images.size());
        model_->images.push_back(entry.image);
    }
    return *entry.index;
}

std::uint32_t SourceImages::use(const SourceMap& map) {
    return index_of(entry_for(map));
}

bool SourceImages::are_one(const SourceMap& a, const SourceMap& b) {
    const Entry* first = &entry_for(a);
    return first == &entry_for(b);
}

Result<Image> SourceImages::decode(const Entry& entry) {
    const Result<Bytes> file =
        entry.image.path.empty() ? entry.image.bytes : context_->read(entry.image.path);
    Result<DecodedImage> decoded =
        file ? decode_image(*file, {context_->limits().image_side, Depth::u8}) : file.error();
    if (decoded) return with_depth(std::move(decoded->image), Depth::u8);
    return Error{decoded.error().code, concat(entry.image.place, ": ", decoded.error().message)};
}

Result<bool> SourceImages::is_grey(const SourceMap& map) {
    const Entry& entry = entry_for(map);
    if (entry.is_missing()) return false;
    GALLEY_LET(const Image image, decode(entry));
    // A JPEG's grey is never exact, and a normal map's blue is far above its red.
    const std::span<const std::uint8_t> values = image.channels<std::uint8_t>();
    std::int64_t excess = 0;
    for (std::size_t i = 0; i < values.size(); i += 4) excess += values[i + 2] - values[i];
    constexpr std::int64_t least_excess = 32;
    return excess < least_excess * image.width() * image.height();
}

Result<std::uint32_t> SourceImages::pack(const std::array<PackedChannel, 4>& channels) {
    std::array<std::pair<const Entry*, Pick>, 4> key = {};
    for (std::size_t i = 0; i < 4; ++i) {
        if (channels[i].map != nullptr) key[i] = {&entry_for(*channels[i].map), channels[i].pick};
    }
    for (std::size_t i = 0; i < 4; ++i) {
        if (key[i].first != nullptr && key[i].first->is_missing()) return use(*channels[i].map);
    }
    Entry& packed = packed_[key];
    if (packed.index) return *packed.index;

    std::map<const Entry*, Image> images;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    for (const auto& [entry, pick] : key) {
        if (entry == nullptr || images.contains(entry)) continue;
        GALLEY_LET(Image image, decode(*entry));
        width = std::max(width, image.width());
        height = std::max(height, image.height());
        packed.image.name += concat(images.empty() ? "" : "+", entry->image.name);
        images.emplace(entry, std::move(image));
    }
    Buffer& file = model_->storage.emplace_back(white_tga(width, height));
    std::uint8_t* pixels = &file[file.size() - std::size_t{width} * height * 4];
    for (std::size_t i = 0; i < 4; ++i) {
        const auto [entry, pick] = key[i];
        if (entry == nullptr) continue;
        const Image& image = images.at(entry);
        std::size_t from = pick == Pick::inverse_green ? 1 : static_cast<std::size_t>(pick);
        if (pick == Pick::coverage) from = survey(image, context_->jobs()).translucent ? 3 : 0;
        constexpr std::size_t in_tga[] = {2, 1, 0, 3};
        copy_channel(image, from, pick == Pick::inverse_green, pixels + in_tga[i], width, height);
    }
    packed.image.place = concat("the texture packed from ", packed.image.name);
    packed.image.bytes = file;
    return index_of(packed);
}

} // namespace galley
