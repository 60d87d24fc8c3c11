// What the readers of documents share, beyond what a game needs too.
#pragma once

#include <galley_internal/core/text_file.h>

namespace galley {

/// How documents are read.
struct DocumentOptions {
    /// Code that walks a tree recurses, so a larger `max_nesting` counts as this.
    static constexpr std::uint32_t nesting_ceiling = 4096;

    /// How many arrays and objects may lie inside each other: `limits.document_nesting`.
    std::uint32_t max_nesting = 1024;
};

/// `bytes` as valid UTF-8, without a byte order mark and with `\n` for each CRLF or lone CR. They
/// may be UTF-8, or UTF-16 of either byte order, with or without a mark. An error has its place.
[[nodiscard]] Result<std::string> decode_text(Bytes bytes);

/// The name of what the UTF-8 `text` starts with, if that is a stray which comes with pasting from
/// a web page or a chat, and which a message could not simply show. Otherwise empty.
[[nodiscard]] std::string_view name_of_stray(std::string_view text);

/// The refusal of the `key` at `place`, which its object already has at `first`.
[[nodiscard]] Error duplicate_key(std::string_view key, Position first, Position place);

/// How deep one reader may go: as far as the setting says, and no further than its stack allows.
struct NestingLimit {
    std::uint32_t setting = 0;
    std::uint32_t ceiling = DocumentOptions::nesting_ceiling;

    [[nodiscard]] std::uint32_t levels() const { return setting < ceiling ? setting : ceiling; }

    /// The refusal of the array or object at `place`.
    [[nodiscard]] Error exceeded_at(Position place) const;
};

} // namespace galley
