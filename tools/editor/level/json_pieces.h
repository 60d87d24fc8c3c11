// JSON as it is spelled, comments included, and the way from pieces of it back to text.

#pragma once

#include <galley/data/data_node.h>

namespace galley::editor {

/// A value with what surrounds it. All are views of the text.
struct JsonPiece {
    std::string_view lead;       ///< space and comments before it
    std::string_view key = {};   ///< of a member: from its quote up to the value
    std::string_view value = {}; ///< all of it
    std::string_view pause = {}; ///< between it and its comma
    std::string_view trail = {}; ///< comments on the line where it ends
    bool has_comma = false;
    std::vector<JsonPiece> items = {}; ///< of an array or an object
    std::string_view tail = {};        ///< after the last of those; of the root, before its end too
    const DataNode* node = nullptr;    ///< what it means
};

/// The root of the UTF-8 `text`, which `read_json` has read as `tree`. Its trail is all the rest.
[[nodiscard]] JsonPiece scan_json(std::string_view text, const DataNode& tree);

/// The indentation of the line on which `piece` starts, if it is the first there.
[[nodiscard]] std::optional<std::string_view> indent_of(const JsonPiece& piece);

/// Writes an array or an object in place of one that was written, and in its layout.
class JsonListWriter {
public:
    /// `written`, which may be null, starts on a line with `indent`. `brackets` is `[]` or `{}`.
    JsonListWriter(const JsonPiece* written, std::string_view brackets, std::string_view indent,
                   std::string_view line_end);

    /// That of a line of its own for an item.
    [[nodiscard]] const std::string& item_indent() const { return item_indent_; }

    /// `text` in the place of `item`, with its key and its comments.
    void keep(const JsonPiece& item, std::string_view text);

    /// The same for an item of another list, which has `text` indented as it was there.
    void adopt(const JsonPiece& item, std::string_view text);

    /// Keeps the comments above an item that is gone.
    void drop(const JsonPiece& item);

    /// A new item, on a line of its own if the others are, or if `wants_line`.
    void add(std::string_view text, bool wants_line);

    [[nodiscard]] std::string finish() &&;

private:
    void begin_item();

    const JsonPiece* written_;
    std::string_view brackets_, line_end_;
    std::string indent_, item_indent_, out_;
    std::string after_comma_; ///< held back until it is known whether a comma comes first
    bool has_items_ = false;
    bool is_on_lines_ = false;
};

} // namespace galley::editor
