#pragma once

#include "cook/interface/context.h"
#include "processors/model/gltf_container.h"
#include "processors/model/gltf_json.h"

#include <map>

namespace galley {

/// One of a glTF file's arrays whose items are named by their index.
class GltfList {
public:
    GltfList(JsonValue owner, std::string_view name) : name_(name), items_(owner[name].items()) {}

    [[nodiscard]] std::string_view name() const { return name_; }
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] JsonValue operator[](std::size_t index) const { return items_[index]; }
    [[nodiscard]] auto begin() const { return items_.begin(); }
    [[nodiscard]] auto end() const { return items_.end(); }

    /// The index that `reference` holds; nothing if it is absent, or at fault.
    [[nodiscard]] std::optional<std::uint32_t> index(JsonValue reference) const {
        return reference.index(name_, items_.size());
    }

private:
    std::string_view name_;
    std::vector<JsonValue> items_;
};

/// The bytes of a buffer view.
struct BufferView {
    Bytes bytes;
    std::uint32_t stride = 0; ///< 0 if elements follow each other
};

/// What the readers of meshes, materials and nodes share: a glTF file's arrays and the bytes behind
/// them. Whatever gives nothing here has recorded its fault in the document.
class GltfFile {
public:
    /// Decoded data URIs and decompressed views go to `storage`. All must outlive the file.
    GltfFile(Context& context, JsonDocument& document, const GltfContainer& container,
             std::vector<Buffer>& storage);

    const JsonValue root;
    const GltfList accessors, cameras, images, lights, materials, meshes, nodes, samplers, scenes,
        skins, textures;

    [[nodiscard]] bool ok() const { return static_cast<bool>(document_->status()); }

    /// The view that `reference` names. Its buffer is read on first use, so one that holds only
    /// what is skipped is no input of the cook.
    [[nodiscard]] std::optional<BufferView> view(JsonValue reference);

    /// The bytes of a `data:` URI.
    [[nodiscard]] std::optional<Bytes> embedded_bytes(JsonValue uri);

    /// The file that any other `uri` of an image means. If there is none, the path is empty and
    /// that has been warned of.
    [[nodiscard]] Reference locate_image(std::uint32_t index);

    /// Asks before `bytes` of geometry are made for `where`. A few lines of JSON can describe
    /// terabytes, so the total is held in proportion to what was read.
    [[nodiscard]] bool afford(std::uint64_t bytes, JsonValue where);

    /// Notes a problem of `kind`. Each kind is reported once, with its first place.
    void warn(std::string_view kind, JsonValue where);

    /// Reports what `warn` has gathered.
    void report_warnings();

private:
    struct Warning {
        JsonValue first;
        std::size_t count = 0;
    };

    [[nodiscard]] Position position_of_uri(const GltfList& list, std::uint32_t index);
    [[nodiscard]] Result<Reference> locate(const GltfList& list, std::uint32_t index);
    [[nodiscard]] std::optional<Bytes> slice(JsonValue view);
    [[nodiscard]] std::optional<Bytes> decompressed(JsonValue extension);
    [[nodiscard]] std::optional<Bytes> buffer(std::uint32_t index);
    [[nodiscard]] std::optional<Bytes> buffer_source(std::uint32_t index);

    Context* context_;
    JsonDocument* document_;
    GltfContainer container_;
    std::vector<Buffer>* storage_;
    GltfList buffers_, views_;
    std::vector<std::optional<Bytes>> loaded_, viewed_; ///< buffers and views, once they are used
    std::uint64_t bytes_read_;
    std::uint64_t bytes_made_ = 0;
    std::map<std::string_view, Warning> warnings_;
};

} // namespace galley
