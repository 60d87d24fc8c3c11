// What the two kinds of document share: TOML that is checked against a type, and names images.

#pragma once

#include "cook/interface/handler.h"
#include "processors/texture/texture_settings.h"

namespace galley {

/// An image as a document names it.
struct ImagePath {
    std::string path; ///< if there is a pattern, its folder: empty, or ending in a slash
    Position position = {};
    std::string pattern = {};

    /// The last part of `path`.
    [[nodiscard]] std::string_view name() const {
        return std::string_view(path).substr(path.rfind('/') + 1);
    }
};

/// The tree of a document whose keys are to be those of `type`. An error says what to do about a
/// `\` in double quotes, and about a texture setting, which belongs in a rule.
[[nodiscard]] Result<DataNode> read_document(Bytes source, const TypeInfo& type,
                                             SourceLimits limits);

/// Whether `head` has no key at all, as the `.atlas` files of Spine and libGDX have none.
[[nodiscard]] bool is_another_tools(Bytes head);

/// The path in the string `node`. An empty one is an error.
[[nodiscard]] Result<ImagePath> image_path_at(const DataNode& node);

/// `paths` for `Handler::list_paths`, each with its text in `source`.
[[nodiscard]] Result<std::vector<WrittenPath>> written_paths(Bytes source,
                                                             std::span<const ImagePath> paths);

/// The word for the role that `file_name` suggests, or for `fallback`.
[[nodiscard]] std::string_view role_by_name(std::string_view file_name, TextureRole fallback);

/// What the handlers of both kinds share: the texture's settings, libraries and type.
[[nodiscard]] Handler document_handler(std::string_view name, std::string_view extension);

} // namespace galley
