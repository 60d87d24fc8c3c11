#include "processors/shader/shader_tokens.h"

#include "documents/text_file.h"

#include <algorithm>

namespace galley::shader {
namespace {

/// It comes with code that is pasted from a web page, and cannot be seen.
constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_word_part(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool continues_character(char c) {
    return (static_cast<std::uint8_t>(c) & 0xC0) == 0x80;
}

/// `text` without each backslash that ends a line, and that line end. `joints` gets their places.
std::string join_lines(std::string_view text, std::vector<std::size_t>& joints) {
    std::string joined;
    for (std::size_t at = 0; (at = text.find('\\')) != text.npos;) {
        const std::size_t next = text.find_first_not_of(" \t", at + 1);
        const bool is_joint = next != text.npos && text[next] == '\n';
        joined += text.substr(0, is_joint ? at : at + 1);
        if (is_joint) joints.push_back(joined.size());
        text.remove_prefix(is_joint ? next + 1 : at + 1);
    }
    return joined += text;
}

/// Tells where characters of a joined text were, if asked in rising order.
class Places {
public:
    Places(std::string_view text, std::span<const std::size_t> joints)
        : text_(text), joints_(joints) {}

    Position at(std::size_t offset) {
        for (;; ++offset_) {
            for (; !joints_.empty() && joints_.front() == offset_; joints_ = joints_.subspan(1)) {
                position_ = {position_.line + 1, 1};
            }
            if (offset_ == offset) return position_;
            if (text_[offset_] == '\n') {
                position_ = {position_.line + 1, 1};
            } else if (!continues_character(text_[offset_])) {
                ++position_.column;
            }
        }
    }

private:
    std::string_view text_;
    std::span<const std::size_t> joints_;
    std::size_t offset_ = 0;
    Position position_ = {1, 1};
};

/// As in C, all that could be part of a number is: `1.5e-3f`, `0.xxx`, and HLSL's `1.#INF`.
std::size_t number_length(std::string_view text) {
    const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
    std::size_t end = 1;
    for (; end < text.size(); ++end) {
        const char c = text[end], before = text[end - 1];
        const bool is_sign = (c == '+' || c == '-') && (before == 'e' || before == 'E') && !is_hex;
        if (!is_word_part(c) && c != '.' && !is_sign && !(c == '#' && before == '.')) break;
    }
    return end;
}

std::size_t symbol_length(std::string_view text) {
    constexpr std::string_view symbols[] = {"<<=", ">>=", "...", "##", "::", "++", "--", "<<",
                                            ">>",  "<=",  ">=",  "==", "!=", "&&", "||", "^^",
                                            "+=",  "-=",  "*=",  "/=", "%=", "&=", "|=", "^="};
    for (const std::string_view symbol : symbols) {
        if (text[0] == symbol[0] && text.starts_with(symbol)) return symbol.size();
    }
    std::size_t end = 1;
    while (end < text.size() && continues_character(text[end])) ++end;
    return end;
}

/// 0 if the string has no end on its line.
std::size_t string_length(std::string_view text) {
    for (std::size_t end = 1; end < text.size() && text[end] != '\n'; ++end) {
        if (text[end] == '"') return end + 1;
        if (text.substr(end, 2) == "\\\"" || text.substr(end, 2) == "\\\\") ++end;
    }
    return 0;
}

Token first_token(std::string_view text) {
    const auto token = [&](Token::Kind kind, std::size_t length) {
        return Token{.text = text.substr(0, length), .kind = kind};
    };
    if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
        return token(Token::Kind::number, number_length(text));
    }
    if (is_word_part(text[0])) {
        const auto end = std::ranges::find_if_not(text, is_word_part);
        return token(Token::Kind::word, static_cast<std::size_t>(end - text.begin()));
    }
    if (const std::size_t length = text[0] == '"' ? string_length(text) : 0) {
        return token(Token::Kind::string, length);
    }
    return token(Token::Kind::symbol, symbol_length(text));
}

} // namespace

Result<std::string> decode_shader(Bytes bytes) {
    GALLEY_TRY(check_not_lfs_pointer(bytes));
    Result<std::string> text = decode_text(bytes);
    if (text || encoding_of(bytes) != Encoding::utf8) return text;
    Buffer ascii = to_buffer(bytes.subspan(text_of(bytes).starts_with("\xEF\xBB\xBF") ? 3 : 0));
    std::ranges::replace_if(ascii, [](std::uint8_t byte) { return byte >= 0x80; }, '?');
    return decode_text(ascii);
}

TokenizedText tokenize(std::string_view text, std::uint32_t file) {
    std::vector<std::size_t> joints;
    TokenizedText result = {std::make_unique<const std::string>(join_lines(text, joints))};
    const std::string_view all = *result.characters;
    Places places(all, joints);
    bool starts_line = true;
    std::size_t last_end = 0;
    for (std::size_t at = 0; at < all.size();) {
        const std::string_view rest = all.substr(at);
        if (rest[0] == ' ' || (rest[0] >= '\t' && rest[0] <= '\r')) {
            starts_line = starts_line || rest[0] == '\n';
            ++at;
        } else if (rest.starts_with(no_break_space)) {
            at += no_break_space.size();
        } else if (rest.starts_with("//")) {
            at = all.find('\n', at);
        } else if (rest.starts_with("/*")) {
            const std::size_t end = all.find("*/", at + 2);
            if (end == all.npos) result.open_comment = places.at(at);
            at = end == all.npos ? end : end + 2;
        } else {
            Token& token = result.tokens.emplace_back(first_token(rest));
            token.position = places.at(at);
            token.file = file;
            token.starts_line = std::exchange(starts_line, false);
            token.follows_space = at != last_end;
            last_end = at += token.text.size();
        }
    }
    return result;
}

Tokens first_line(Tokens tokens) {
    return {tokens.begin(), std::ranges::find_if(tokens.subspan(1), &Token::starts_line)};
}

std::string spelled(Tokens tokens) {
    std::string text;
    for (const Token& token : tokens) {
        if (token.follows_space && !text.empty()) text += ' ';
        text += token.text;
    }
    return text;
}

std::optional<std::string> included_name(Tokens tokens) {
    if (tokens.empty()) return std::nullopt;
    const Token& first = tokens[0];
    if (first.kind == Token::Kind::string) {
        return std::string(first.text.substr(1, first.text.size() - 2));
    }
    const auto end = std::ranges::find(tokens, ">", &Token::text);
    if (first != "<" || end == tokens.end()) return std::nullopt;
    return spelled({tokens.begin() + 1, end});
}

bool is_identifier(std::string_view text) {
    return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_word_part);
}

} // namespace galley::shader
