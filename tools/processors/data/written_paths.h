// `Handler::list_paths` and `Handler::spell_path` for documents of game data, in all four syntaxes.

#pragma once

#include "cook/interface/handler.h"
#include "documents/syntax.h"

namespace galley {

/// Gathers the asset references of one document.
class PathLister {
public:
    /// One reference, which is no item of a list in XML. `position` is where its string starts.
    void add(std::string_view text, Position position);

    /// Those in `node`, a value of `type` as its document gives it. Unknown keys are passed over;
    /// any other error is that of `complete`.
    [[nodiscard]] Result<void> add_all(const TypeInfo& type, const DataNode& node);

    /// The paths in the order of `source`, each with a spelling for `spell_reference`.
    [[nodiscard]] Result<std::vector<WrittenPath>> finish(Bytes source, DocumentSyntax syntax) &&;

private:
    struct Mention {
        std::pair<std::uint32_t, std::uint32_t> place; ///< line and column
        std::string text;

        friend bool operator==(const Mention&, const Mention&) = default;
    };

    void note_lists(const DataNode& node);

    std::vector<Mention> mentions_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> lists_; ///< where lists of strings start
};

/// What says `path` in place of `old_spelling`, with its fragment, and in its quotes if they can
/// hold it.
[[nodiscard]] std::string spell_reference(std::string_view path, std::string_view old_spelling);

} // namespace galley
