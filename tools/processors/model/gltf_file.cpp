#include "processors/model/gltf_file.h"

#include "documents/text_file.h"
#include "processors/model/gltf_meshopt.h"

#include <galley/core/text.h>

namespace galley {
namespace {

constexpr std::uint64_t free_geometry = std::uint64_t{64} << 20U;
constexpr std::uint64_t largest_expansion = 256;

} // namespace

GltfFile::GltfFile(Context& context, JsonDocument& document, const GltfContainer& container,
                   std::vector<Buffer>& storage)
    : root(document.root()), accessors(root, "accessors"), cameras(root, "cameras"),
      images(root, "images"), lights(root["extensions"]["KHR_lights_punctual"], "lights"),
      materials(root, "materials"), meshes(root, "meshes"), nodes(root, "nodes"),
      samplers(root, "samplers"), scenes(root, "scenes"), skins(root, "skins"),
      textures(root, "textures"), context_(&context), document_(&document), container_(container),
      storage_(&storage), buffers_(root, "buffers"), views_(root, "bufferViews"),
      loaded_(buffers_.size()), viewed_(views_.size()), bytes_read_(context.source().size()) {}

std::optional<BufferView> GltfFile::view(JsonValue reference) {
    const auto index = views_.index(reference.required());
    if (!index) return std::nullopt;
    const JsonValue view = views_[*index];
    std::optional<Bytes>& bytes = viewed_[*index];
    if (!bytes) {
        const JsonValue extension = meshopt_extension(view);
        bytes = extension ? decompressed(extension) : slice(view);
    }
    const std::uint32_t stride = view["byteStride"].whole();
    return ok() ? std::optional(BufferView{*bytes, stride}) : std::nullopt;
}

std::optional<Bytes> GltfFile::decompressed(JsonValue extension) {
    const std::optional<Bytes> compressed = slice(extension);
    const std::uint64_t count = extension["count"].whole();
    const std::uint64_t stride = std::min(extension["byteStride"].whole(), 256U);
    if (!afford(count * stride, extension)) return std::nullopt;
    std::optional<Buffer> bytes = decode_meshopt(extension, *compressed);
    if (!bytes) return std::nullopt;
    return storage_->emplace_back(*std::move(bytes));
}

std::optional<Bytes> GltfFile::slice(JsonValue view) {
    const auto buffer_index = buffers_.index(view["buffer"].required());
    const std::uint32_t offset = view["byteOffset"].whole();
    const std::uint32_t length = view["byteLength"].required().whole();
    if (!ok()) return std::nullopt;

    const auto bytes = buffer(*buffer_index);
    if (!bytes) return std::nullopt;
    if (!fits(offset, length, bytes->size())) {
        return view.fail(concat("its ", length, " bytes from offset ", offset, " run past the ",
                                bytes->size(), " of buffers[", *buffer_index, ']'));
    }
    return bytes->subspan(offset, length);
}

std::optional<Bytes> GltfFile::buffer(std::uint32_t index) {
    if (loaded_[index]) return loaded_[index];
    const std::uint32_t length = buffers_[index]["byteLength"].required().whole();
    const auto bytes = buffer_source(index);
    if (!bytes) return std::nullopt;
    if (bytes->size() < length) {
        return buffers_[index].fail(
            concat("its data is cut short: it has ", bytes->size(), " of its ", length, " bytes"));
    }
    return loaded_[index] = bytes->first(length);
}

std::optional<Bytes> GltfFile::buffer_source(std::uint32_t index) {
    const JsonValue uri = buffers_[index]["uri"];
    if (!uri) {
        if (index == 0 && container_.binary) return container_.binary;
        return buffers_[index].fail("it has no uri, and is not the binary chunk of a GLB file");
    }
    if (is_data_uri(uri.text())) return embedded_bytes(uri);

    const Result<Reference> file = locate(buffers_, index);
    if (!file) return uri.fail(file.error().message, file.error().code);
    const Result<Bytes> bytes = context_->read(file->path);
    if (!bytes) return uri.fail(bytes.error().message, bytes.error().code);
    if (const Result<void> fetched = check_not_lfs_pointer(*bytes); !fetched) {
        return uri.fail(concat(file->path, ": ", fetched.error().message));
    }
    bytes_read_ += bytes->size();
    return *bytes;
}

std::optional<Bytes> GltfFile::embedded_bytes(JsonValue uri) {
    Result<Buffer> bytes = decode_data_uri(uri.text());
    if (!bytes) return uri.fail(bytes.error().message);
    return storage_->emplace_back(*std::move(bytes));
}

Position GltfFile::position_of_uri(const GltfList& list, std::uint32_t index) {
    return container_.is_glb ? Position() : document_->position_of(list.name(), index, "uri");
}

Result<Reference> GltfFile::locate(const GltfList& list, std::uint32_t index) {
    const std::string_view spelled = list[index]["uri"].text();
    GALLEY_LET(const std::string path, path_of_uri(spelled));
    std::optional<Found> found = context_->find(path);
    if (!found && path != spelled) found = context_->find(spelled); // a name that holds "%20"
    if (!found) return Error{ErrorCode::not_found, concat("there is no ", path)};
    if (found->exact) return Reference{std::move(found->path)};

    const Position position = position_of_uri(list, index);
    context_->report({.severity = Severity::warning,
                      .position = position,
                      .message = concat(list.name(), '[', index, "].uri: there is no ", path,
                                        "; using ", found->path),
                      .help = "spell the path as it is on disk, relative to the model"});
    return Reference{.path = std::move(found->path), .position = position};
}

Reference GltfFile::locate_image(std::uint32_t index) {
    Result<Reference> found = locate(images, index);
    if (found) return *std::move(found);
    context_->report({.severity = Severity::warning,
                      .position = position_of_uri(images, index),
                      .message = concat("images[", index, "].uri: ", found.error().message,
                                        "; a placeholder stands in for it"),
                      .help = "add the file, or mend its path, which is relative to the model"});
    return {};
}

bool GltfFile::afford(std::uint64_t bytes, JsonValue where) {
    bytes_made_ += bytes;
    if (bytes_made_ > free_geometry + largest_expansion * bytes_read_) {
        where.fail(concat(size_text(bytes_read_), " of source would give ", size_text(bytes_made_),
                          " of geometry, and the limit is ", largest_expansion,
                          " times the source"),
                   ErrorCode::limit);
    }
    return ok();
}

void GltfFile::warn(std::string_view kind, JsonValue where) {
    ++warnings_.try_emplace(kind, Warning{where}).first->second.count;
}

void GltfFile::report_warnings() {
    for (const auto& [kind, warning] : warnings_) {
        const std::string others =
            warning.count > 1 ? concat(" and ", warning.count - 1, " more") : "";
        context_->report({.severity = Severity::warning,
                          .message = concat(kind, " (", warning.first.path(), others, ')')});
    }
}

} // namespace galley
