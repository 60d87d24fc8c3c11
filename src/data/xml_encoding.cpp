// Editors convert a file and leave its declaration alone, and .NET declares "utf-16" in text that
// is then saved as UTF-8. So where the bytes tell the encoding, by a byte order mark or by the
// zeros of UTF-16, they are believed. The declaration decides only between UTF-8 and Latin-1.

#include "data/xml_encoding.h"

#include "data/xml_cursor.h"

#include <galley/core/text.h>
#include <galley_internal/core/text_file.h>

#include <algorithm>

namespace galley::xml {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

Error refusal(std::string_view encoding, Position place = {1, 1}) {
    return {ErrorCode::unsupported,
            concat("the encoding ", encoding, " is not supported; save the file as UTF-8"), place};
}

std::string from_latin1(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    while (true) {
        const std::size_t size = ascii_run(Class::in_markup, bytes);
        text += bytes.substr(0, size);
        if (size == bytes.size()) return text;
        append_utf8(text, static_cast<std::uint8_t>(bytes[size]));
        bytes.remove_prefix(size + 1);
    }
}

/// Does what the first bytes call for, and says whether they told the encoding.
Result<bool> decode_by_signature(Storage& storage) {
    std::string_view& text = storage.text;
    if (text.size() < 2 || (text[0] == '<' && text[1] != 0)) return false;
    const Encoding encoding = encoding_of(bytes_of(text));
    if (encoding == Encoding::utf32 || text.starts_with("<\0\0\0"sv) ||
        text.starts_with("\0\0\0<"sv))
        return refusal("UTF-32");
    if (text.starts_with("\x4C\x6F\xA7\x94")) return refusal("EBCDIC");
    if (encoding != Encoding::utf8) {
        GALLEY_LET(storage.own_text, from_utf16(bytes_of(text), encoding));
        text = storage.own_text;
        return true;
    }
    const bool has_mark = text.starts_with(utf8_mark);
    while (text.starts_with(utf8_mark)) text.remove_prefix(utf8_mark.size());
    return has_mark;
}

bool is_version(std::string_view value) {
    return value.size() > 2 && value.starts_with("1.") &&
           value.find_first_not_of("0123456789", 2) == value.npos;
}

bool is_encoding_name(std::string_view value) {
    return !value.empty() && is_in(Class::name_start, value[0]) && value[0] != '_' &&
           ascii_run(Class::name, value) == value.size() && value.find(':') == value.npos;
}

bool is_yes_or_no(std::string_view value) {
    return value == "yes" || value == "no";
}

/// The value of `key` if that comes next in the declaration; otherwise empty.
Result<std::string_view> read_field(Cursor& in, std::string_view key,
                                    bool (*is_valid)(std::string_view), std::string_view example) {
    Cursor ahead = in;
    if (!ahead.skip_space() || !ahead.skip(key)) return std::string_view();
    in = ahead;
    in.skip_space();
    GALLEY_TRY(in.expect("="));
    in.skip_space();
    GALLEY_LET(const std::string_view value, in.literal());
    if (is_valid(value)) return value;
    return in.mistake(value, concat("expected a value such as \"", example, "\" for '", key, '\''));
}

/// Passes the declaration, if there is one. Gives the encoding that it names, unless it need not.
Result<std::string_view> read_declaration(Cursor& in) {
    if (in.skip(R"(<?xml version="1.0" encoding="utf-8"?>)")) return std::string_view();
    if (!in.at("<?xml") || token_size(in.rest().substr(5)) != 0) {
        return std::string_view();
    }
    in.take(5);
    GALLEY_LET(const std::string_view version, read_field(in, "version", is_version, "1.0"));
    if (version.empty()) {
        in.skip_space();
        return in.expected("'version' first in the XML declaration");
    }
    GALLEY_LET(const std::string_view name, read_field(in, "encoding", is_encoding_name, "utf-8"));
    GALLEY_TRY(read_field(in, "standalone", is_yes_or_no, "yes"));
    in.skip_space();
    GALLEY_TRY(in.expect("?>"));
    return name;
}

} // namespace

Result<std::size_t> decode(Storage& storage) {
    GALLEY_LET(const bool is_certain, decode_by_signature(storage));
    Cursor in(storage.text);
    GALLEY_LET(const std::string_view declared, read_declaration(in));
    const std::size_t offset = in.offset();
    if (is_certain || declared.empty()) return offset;

    std::string key = ascii_lower(declared);
    std::erase_if(key, [](char c) { return c == '-' || c == '_'; });
    const auto is_one_of = [&](std::initializer_list<std::string_view> keys) {
        return std::ranges::count(keys, key) != 0;
    };
    if (is_one_of({"iso88591", "latin1", "l1"})) {
        storage.own_text = from_latin1(storage.text);
        storage.text = storage.own_text;
    } else if (!is_one_of({"utf8", "utf16", "utf16le", "utf16be", "usascii", "ascii"})) {
        return refusal(declared, in.mistake(declared, "").position);
    }
    return offset;
}

} // namespace galley::xml
