#include "documents/text_file.h"

#include "documents/unicode.h"

#include <galley/core/text.h>

#include <algorithm>
#include <array>

namespace galley {
namespace {

using namespace std::string_view_literals;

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

Error error_after(std::string_view valid, std::string message) {
    return {ErrorCode::invalid, std::move(message), position_after(tidied(valid))};
}

Result<std::string> decode_utf8(std::string_view text) {
    const std::size_t valid = valid_utf8_size(text);
    if (valid == text.size()) return tidied(text);
    constexpr std::string_view digits = "0123456789ABCDEF";
    const auto byte = static_cast<std::uint8_t>(text[valid]);
    return error_after(text.substr(0, valid),
                       concat("byte 0x", digits[byte >> 4U], digits[byte & 15U],
                              " is not valid UTF-8; save the file as UTF-8"));
}

Result<std::string> decode_utf16(Bytes bytes, Encoding encoding) {
    const std::size_t high = encoding == Encoding::utf16_big ? 0 : 1;
    const auto take_unit = [&] {
        const auto unit = static_cast<char32_t>(bytes[high] << 8U | bytes[1 - high]);
        bytes = bytes.subspan(2);
        return unit;
    };
    std::string text;
    text.reserve(bytes.size() / 2);
    while (bytes.size() >= 2) {
        char32_t character = take_unit();
        if (is_high_surrogate(character) && bytes.size() >= 2) {
            const char32_t low = take_unit();
            if (is_low_surrogate(low)) character = join_surrogates(character, low);
        }
        if (is_high_surrogate(character) || is_low_surrogate(character)) {
            return error_after(text, "the UTF-16 text has half of a surrogate pair");
        }
        append_utf8(text, character);
    }
    if (!bytes.empty()) return error_after(text, "the UTF-16 text ends inside a character");
    return tidied(text);
}

/// Git writes seven of one sign, then a space and a name or nothing.
bool is_conflict_marker(std::string_view line) {
    const auto starts = [&](std::string_view marker) { return line.starts_with(marker); };
    if (!std::ranges::any_of(std::array{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, starts)) {
        return false;
    }
    return line.size() == 7 || line[7] == ' ' || line[7] == '\r';
}

} // namespace

/// Every syntax that we read starts with an ASCII character, so where there is no byte order mark
/// the zeros beside that character tell the encoding (RFC 4627, section 3).
Encoding encoding_of(Bytes bytes) {
    const std::string_view text = text_of(bytes);
    if (text.starts_with("\xFF\xFE\0\0"sv) || text.starts_with("\0\0\xFE\xFF"sv)) {
        return Encoding::utf32;
    }
    if (text.starts_with("\xFF\xFE")) return Encoding::utf16_little;
    if (text.starts_with("\xFE\xFF")) return Encoding::utf16_big;
    if (bytes.size() < 2 || (bytes[0] == 0) == (bytes[1] == 0)) return Encoding::utf8;
    return bytes[0] == 0 ? Encoding::utf16_big : Encoding::utf16_little;
}

Result<std::string> decode_text(Bytes bytes) {
    const Encoding encoding = encoding_of(bytes);
    if (encoding == Encoding::utf32) {
        return Error{ErrorCode::unsupported, "the text is UTF-32; save the file as UTF-8", {1, 1}};
    }
    return encoding == Encoding::utf8 ? decode_utf8(text_of(bytes)) : decode_utf16(bytes, encoding);
}

Result<void> check_not_lfs_pointer(Bytes bytes) {
    if (!text_of(bytes).starts_with("version https://git-lfs.github.com/spec/")) return {};
    return Error{ErrorCode::invalid,
                 "this is a Git LFS pointer, not the file itself; run 'git lfs pull'",
                 {1, 1}};
}

Result<void> check_no_conflict_marker(std::string_view text) {
    for (std::uint32_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        if (is_conflict_marker(line)) {
            return Error{ErrorCode::invalid,
                         concat("merge conflict marker '", line.substr(0, 7),
                                "'; resolve the conflict and remove its markers"),
                         {number, 1}};
        }
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return {};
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

Position position_after(std::string_view text, Position start) {
    for (const char byte : text) {
        if (byte == '\n') {
            start = {start.line + 1, 1};
        } else if ((byte & 0xC0) != 0x80) {
            ++start.column;
        }
    }
    return start;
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
