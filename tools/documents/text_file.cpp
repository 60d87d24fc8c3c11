#include "documents/text_file.h"

#include "documents/unicode.h"

#include <galley/core/text.h>

namespace galley {
namespace {

/// Valid UTF-8 without its byte order mark, and with every kind of line end as `\n`.
std::string tidied(std::string_view text) {
    // Joining or converting files can leave more than one mark.
    while (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    std::string tidy;
    tidy.reserve(text.size());
    for (std::size_t end = text.find('\r'); end != text.npos; end = text.find('\r')) {
        tidy += text.substr(0, end);
        tidy += '\n';
        text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    }
    tidy += text;
    return tidy;
}

Result<std::string> decode_utf8(std::string_view text) {
    const std::size_t valid = valid_utf8_size(text);
    if (valid == text.size()) return tidied(text);
    constexpr std::string_view digits = "0123456789ABCDEF";
    const auto byte = static_cast<std::uint8_t>(text[valid]);
    return Error{ErrorCode::invalid,
                 concat("byte 0x", digits[byte >> 4U], digits[byte & 15U],
                        " is not valid UTF-8; save the file as UTF-8"),
                 position_after(tidied(text.substr(0, valid)))};
}

} // namespace

Result<std::string> decode_text(Bytes bytes) {
    const Encoding encoding = encoding_of(bytes);
    if (encoding == Encoding::utf32) {
        return Error{ErrorCode::unsupported, "the text is UTF-32; save the file as UTF-8", {1, 1}};
    }
    if (encoding == Encoding::utf8) return decode_utf8(text_of(bytes));
    GALLEY_LET(const std::string text, from_utf16(bytes, encoding));
    return tidied(text);
}

std::string_view name_of_stray(std::string_view text) {
    constexpr std::pair<std::string_view, std::string_view> strays[] = {
        {"\u00A0", "a no-break space"},
        {"\u200B", "a space of no width"},
        {"\u3000", "an ideographic space"},
        {"\uFEFF", "a byte order mark"},
        {"\u201C", "a curly quote; use straight quotes"},
        {"\u201D", "a curly quote; use straight quotes"},
        {"```", "a Markdown code fence; remove those lines"}};
    for (const auto& [start, name] : strays) {
        if (text.starts_with(start)) return name;
    }
    return {};
}

Error duplicate_key(std::string_view key, Position first, Position place) {
    return {ErrorCode::invalid,
            concat("duplicate key '", key, "'; the first is at line ", first.line, ", column ",
                   first.column),
            place};
}

Error NestingLimit::exceeded_at(Position place) const {
    return {ErrorCode::limit,
            concat("the document nests deeper than ", counted(levels(), "level"),
                   setting >= ceiling
                       ? ", the most that limits.document_nesting can allow in its syntax"
                       : "; raise limits.document_nesting to allow more"),
            place};
}

} // namespace galley
