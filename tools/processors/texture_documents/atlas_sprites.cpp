#include "processors/texture_documents/atlas_sprites.h"

#include "documents/unicode.h"
#include "processors/texture_documents/image_inputs.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <map>

namespace galley {
namespace {

using FilesByName = std::map<std::string, ImagePath>;

std::string without_extension(std::string_view path) {
    const std::size_t dot = path.rfind('.');
    const bool has_one = dot != path.npos && dot > path.rfind('/') + 1;
    return to_nfc(has_one ? path.substr(0, dot) : path);
}

/// Two entries may well lead to one file, and spell it differently.
Result<void> add_file(Context& context, FilesByName& files, std::string_view name,
                      const ImagePath& file) {
    const auto [entry, is_new] = files.try_emplace(without_extension(name), file);
    if (is_new) return {};
    GALLEY_LET(const Bytes first, context.read(entry->second.path));
    GALLEY_LET(const Bytes second, context.read(file.path));
    if (text_of(first) == text_of(second)) return {};
    return Error{ErrorCode::invalid,
                 concat(entry->second.path, " and ", file.path, " would both be named '",
                        entry->first, "'\nrename one, or use a pattern that starts above their ",
                        "folders, such as '**/*.png'"),
                 file.position};
}

Result<FilesByName> find_files(Context& context, const AtlasDocument& document) {
    FilesByName files;
    for (const ImagePath& written : document.sprites) {
        if (written.pattern.empty()) {
            GALLEY_LET(const ImagePath file, find_image(context, written));
            GALLEY_TRY(add_file(context, files, file.name(), file));
            continue;
        }
        GALLEY_LET(const Listing listing, list_images(context, written));
        for (const std::string& name : listing.names) {
            GALLEY_TRY(
                add_file(context, files, name, {listing.folder.path + name, written.position}));
        }
    }
    return files;
}

/// The part of `image` that is kept, which `entry` is told of.
std::optional<Image> trimmed(Image image, bool trim, AtlasSprites::Entry& entry) {
    entry.original = {image.width(), image.height()};
    entry.kept = trim ? visible_part(image) : Rectangle{{}, entry.original};
    if (entry.kept.size == entry.original) return image;
    if (entry.kept.size.area() == 0) return std::nullopt;
    Image part(entry.kept.size.width, entry.kept.size.height, image.depth());
    copy_part(image, entry.kept, part, {});
    return part;
}

/// Moves each of `images` that is the first of its kind into `sprites`.
void keep_distinct(std::span<std::optional<Image>> images, std::span<const ImagePath> files,
                   AtlasSprites& sprites, JobSystem& jobs) {
    std::vector<Digest> hashes(images.size());
    jobs.parallel_for(images.size(), 1, [&](std::size_t i, std::size_t) {
        if (!images[i]) return;
        images[i] = with_depth(*std::move(images[i]), sprites.depth);
        hashes[i] = sha256(images[i]->bytes());
    });
    std::map<std::pair<Digest, std::uint32_t>, std::size_t> known;
    for (std::size_t i = 0; i < images.size(); ++i) {
        if (!images[i]) continue;
        const auto [entry, is_new] =
            known.try_emplace({hashes[i], images[i]->width()}, sprites.pictures.size());
        sprites.entries[i].picture = entry->second;
        if (!is_new) continue;
        sprites.pictures.push_back(*std::move(images[i]));
        sprites.files.push_back(files[i]);
    }
}

} // namespace

Result<AtlasSprites> load_sprites(Context& context, const AtlasDocument& document,
                                  const DecodeOptions& options) {
    GALLEY_LET(FilesByName by_name, find_files(context, document));
    AtlasSprites sprites;
    std::vector<ImagePath> files;
    for (auto& [name, file] : by_name) {
        sprites.entries.push_back({name});
        files.push_back(std::move(file));
    }

    std::vector<std::optional<Image>> images(files.size());
    std::vector<Depth> depths(files.size());
    GALLEY_TRY(decode_images(context, files, options, [&](std::size_t i, Image image) {
        depths[i] = image.depth();
        images[i] = trimmed(std::move(image), document.options.trim, sprites.entries[i]);
    }));
    GALLEY_LET(sprites.depth, common_depth(files, depths));
    keep_distinct(images, files, sprites, context.jobs());
    return sprites;
}

} // namespace galley
