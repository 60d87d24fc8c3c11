#pragma once

#include "processors/model/assimp/source_material.h"
#include "processors/texture/images/image.h"

namespace galley {

/// What a channel of a packed image takes from its map.
enum class Pick : std::uint8_t {
    red,
    green,
    blue,
    inverse_green,
    coverage ///< alpha, or red if the image is opaque
};

/// Without a map, the channel is white.
struct PackedChannel {
    const SourceMap* map = nullptr;
    Pick pick = Pick::red;
};

/// Finds the images that materials name, warns of each once, and adds those in use to the model.
class SourceImages {
public:
    /// Both must outlive it.
    SourceImages(Context& context, ImportedModel& model) : context_(&context), model_(&model) {}

    /// The index of `map`'s image in the model.
    [[nodiscard]] std::uint32_t use(const SourceMap& map);

    /// The index of an embedded image with these four channels, as large as the largest map. If a
    /// map is nowhere to be found, that of its placeholder.
    [[nodiscard]] Result<std::uint32_t> pack(const std::array<PackedChannel, 4>& channels);

    /// Whether both mean the same image.
    [[nodiscard]] bool are_one(const SourceMap& a, const SourceMap& b);

    /// Whether the image is there, and has no colour.
    [[nodiscard]] Result<bool> is_grey(const SourceMap& map);

private:
    struct Entry {
        ImportedImage image;
        std::optional<std::uint32_t> index = {}; ///< once it is in the model

        [[nodiscard]] bool is_missing() const { return image.path.empty() && image.bytes.empty(); }
    };

    Entry& entry_for(const SourceMap& map);
    [[nodiscard]] std::string locate(const SourceMap& map);
    [[nodiscard]] Result<Image> decode(const Entry& entry);
    std::uint32_t index_of(Entry& entry);

    Context* context_;
    ImportedModel* model_;
    std::map<std::pair<std::string, std::string>, std::string> found_; ///< by file and spelling
    std::map<std::pair<std::string, const void*>, Entry> entries_;     ///< by path and own bytes
    std::map<std::array<std::pair<const Entry*, Pick>, 4>, Entry> packed_;
};

} // namespace galley
