#include "data/xml_cursor.h"

#include <galley/core/text.h>
#include <galley_internal/core/text_file.h>

#include <algorithm>
#include <charconv>

namespace galley::xml {

Error Cursor::mistake(std::string_view place, std::string message, ErrorCode code) const {
    return {code, std::move(message), advance({1, 1}, text_, 0, offset_of(place))};
}

Error Cursor::expected(std::string_view what) const {
    std::string fault = fault_of_character(rest_);
    if (fault.ends_with("UTF-8")) fault += "; save the file as UTF-8";
    if (!fault.empty()) return mistake(rest_, std::move(fault));
    return mistake(rest_, concat("expected ", what, ", but found ", describe_character(rest_)));
}

Result<void> Cursor::expect(std::string_view word) {
    if (!skip(word)) return expected(concat('\'', word, '\''));
    return {};
}

Result<void> Cursor::expect_space() {
    if (!skip_space()) return expected("a space");
    return {};
}

/// Passes `end`, and gives what comes before it. `what` began at `start`.
Result<std::string_view> Cursor::until(std::string_view end, std::string_view start,
                                       std::string_view what) {
    const std::size_t size = rest_.find(end);
    if (size == rest_.npos) return mistake(start, concat("this ", what, " is never closed"));
    const std::string_view inside = take(character_run(Class::in_markup, rest_.substr(0, size)));
    GALLEY_TRY(expect(end));
    return inside;
}

Result<std::string_view> Cursor::literal() {
    if (!at_quote()) return expected("a quote");
    const std::string_view quote = take(1);
    return until(quote, quote, "quote");
}

Result<std::string_view> Cursor::comment() {
    GALLEY_LET(const std::string_view inside, until("--", take(4), "comment"));
    if (!skip(">")) return mistake(inside.substr(inside.size()), "a comment cannot contain '--'");
    return inside;
}

Result<std::string_view> Cursor::cdata() {
    return until("]]>", take(9), "CDATA section");
}

Result<Cursor::Instruction> Cursor::instruction() {
    const std::string_view start = take(2);
    GALLEY_LET(const std::string_view target, name("a name after '<?'"));
    if (target == "xml") {
        return mistake(start, "the XML declaration must be the very first thing in the file");
    }
    if (target.size() == 3 && ascii_lower(target) == "xml") {
        return mistake(target, "the XML declaration is spelled '<?xml', in lower case");
    }
    if (!skip_space() && !at("?>")) return expected("a space or '?>'");
    GALLEY_LET(const std::string_view data, until("?>", start, "processing instruction"));
    return Instruction{target, data};
}

/// Starts after the `&#` of the reference at `start`.
Result<char32_t> Cursor::character_number(std::string_view start) {
    const int base = skip("x") ? 16 : 10;
    std::uint32_t code = 0; // stays so if the number is too large
    const char* end = std::from_chars(rest_.data(), rest_.data() + rest_.size(), code, base).ptr;
    if (take(static_cast<std::size_t>(end - rest_.data())).empty()) return expected("a digit");
    GALLEY_TRY(expect(";"));
    if (is_allowed(code)) return char32_t{code};
    return mistake(start, concat("XML cannot hold the character '", since(start), '\''));
}

Result<void> Cursor::reference(std::string& decoded) {
    const std::string_view start = rest_;
    if (skip("&#")) {
        GALLEY_LET(const char32_t character, character_number(start));
        append_utf8(decoded, character);
        return {};
    }
    take(1);
    const std::string_view entity = take(name_size(rest_));
    if (entity.empty() || !skip(";")) {
        return mistake(start, "this '&' starts no reference; write '&amp;' for the sign itself");
    }
    static constexpr std::pair<std::string_view, char> predefined[] = {
        {"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}};
    for (const auto& [known, character] : predefined) {
        if (entity != known) continue;
        decoded += character;
        return {};
    }
    return mistake(start,
                   concat("the custom entity '&", entity,
                          ";' is not supported; write what it stands for in its place"),
                   ErrorCode::unsupported);
}

Result<void> Cursor::rest_of_value(std::string_view start, char quote, std::string& decoded) {
    const Class plain = quote == '"' ? Class::in_double_quotes : Class::in_single_quotes;
    while (true) {
        decoded += take(character_run(plain, rest_));
        if (peek() == quote) break;
        if (peek() == '&') {
            GALLEY_TRY(reference(decoded));
        } else if (is_in(Class::space, peek())) {
            if (!skip("\r\n")) take(1);
            decoded += ' ';
        } else if (peek() == '<' && since(start).find_first_of("\r\n") == start.npos) {
            return mistake(rest_, "a value cannot contain '<'; write '&lt;', or close its quote");
        } else if (peek() == '<' || rest_.empty()) {
            return mistake(start, "this value lacks its closing quote, or has a '<' for '&lt;'");
        } else {
            return expected("a quote");
        }
    }
    take(1);
    return {};
}

} // namespace galley::xml
