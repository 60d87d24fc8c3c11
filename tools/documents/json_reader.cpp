// Reads JSON in one pass, without recursion: the arrays and objects that are open lie on a stack,
// and each step adds one value to the innermost or closes it. Only the innermost ever grows, so the
// pointers to the others stay valid. Lines and columns are counted from the last place asked for,
// which keeps a document on one huge line linear.
#include "documents/json.h"

#include "documents/unicode.h"

#include <galley/core/text.h>

#include <algorithm>
#include <charconv>

namespace galley {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// Whether `c` continues a number or a bare word.
bool is_in_word(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '.' ||
           c == '-' || c == '+' || c == '_';
}

bool is_plain_in_string(char c) {
    return c != '"' && c != '\\' && static_cast<std::uint8_t>(c) >= 0x20;
}

template <class Predicate>
std::string_view leading(std::string_view text, Predicate belongs) {
    return {text.begin(), std::find_if_not(text.begin(), text.end(), belongs)};
}

/// What `text` starts with, for a message.
std::string found_at(std::string_view text) {
    if (text.empty()) return "the end of the file";
    if (is_in_word(text[0])) return concat('\'', leading(text, is_in_word).substr(0, 40), '\'');
    if (text[0] == '"') return "a string";
    if (text[0] == '\'') return "a single quote; JSON has only double quotes";
    if (text[0] == '\n') return "the end of the line";
    const auto lead = static_cast<std::uint8_t>(text[0]);
    if (lead < 0x20 || lead == 0x7F) return concat("the control character ", unsigned{lead});
    if (const std::string_view stray = name_of_stray(text); !stray.empty())
        return std::string(stray);
    const std::string_view tail =
        leading(text.substr(1), [](char c) { return (c & 0xC0) == 0x80; });
    return concat('\'', text[0], tail, '\'');
}

/// The parts of a number, by the grammar of RFC 8259, section 6.
struct NumberText {
    std::string_view whole;
    std::string_view fraction;
    std::string_view exponent;
    bool exponent_is_negative = false;

    static std::optional<NumberText> split(std::string_view word) {
        const auto take_one_of = [&](std::string_view signs) {
            const bool there = !word.empty() && signs.find(word[0]) != signs.npos;
            if (there) word.remove_prefix(1);
            return there;
        };
        const auto take_digits = [&](std::string_view& digits) {
            digits = leading(word, is_digit);
            word.remove_prefix(digits.size());
            return !digits.empty();
        };
        NumberText number;
        take_one_of("-");
        if (!take_digits(number.whole)) return std::nullopt;
        if (number.whole.size() > 1 && number.whole[0] == '0') return std::nullopt;
        if (take_one_of(".") && !take_digits(number.fraction)) return std::nullopt;
        if (take_one_of("eE")) {
            number.exponent_is_negative = word.starts_with('-');
            take_one_of("+-");
            if (!take_digits(number.exponent)) return std::nullopt;
        }
        return word.empty() ? std::optional(number) : std::nullopt;
    }

    /// For a number that no double holds: whether it is too near zero, rather than too large.
    [[nodiscard]] bool is_tiny() const {
        double power = 0;
        for (const char digit : exponent) power = power * 10 + (digit - '0');
        const double places = whole == "0" ? -static_cast<double>(fraction.find_first_not_of('0'))
                                           : static_cast<double>(whole.size());
        return places + (exponent_is_negative ? -power : power) < 0;
    }
};

template <class Number, class... Base>
std::optional<Number> parse(std::string_view text, Base... base) {
    Number number = 0;
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), number, base...);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

std::optional<DataNode> value_of(const NumberText& number, std::string_view word) {
    if (number.fraction.empty() && number.exponent.empty()) {
        if (const auto integer = parse<std::int64_t>(word)) return *integer;
        if (const auto integer = parse<std::uint64_t>(word)) return *integer;
    }
    if (const auto real = parse<double>(word)) return *real;
    if (number.is_tiny()) return word[0] == '-' ? -0.0 : 0.0;
    return std::nullopt;
}

class JsonReader {
public:
    JsonReader(std::string_view text, const DocumentOptions& options)
        : rest_(text), uncounted_(text), limit_{options.max_nesting} {}

    Result<DataNode> read() {
        GALLEY_TRY(skip_blanks());
        if (rest_.empty()) return error("the document is empty");
        DataNode root;
        GALLEY_TRY(read_value(root));
        while (!open_.empty()) GALLEY_TRY(continue_with(*open_.back()));
        GALLEY_TRY(skip_blanks());
        if (!rest_.empty()) return expected("the end of the document");
        return root;
    }

private:
    Position here() {
        position_ =
            position_after(uncounted_.substr(0, uncounted_.size() - rest_.size()), position_);
        uncounted_ = rest_;
        return position_;
    }

    Error error(std::string message) { return {ErrorCode::invalid, std::move(message), here()}; }

    Error expected(std::string_view what) {
        std::string message = concat("expected ", what, ", found ", found_at(rest_));
        if (rest_.empty() && !open_.empty()) {
            message += concat("; the '", open_.back()->is_array() ? '[' : '{', "' of line ",
                              open_.back()->position().line, " is never closed");
        }
        return error(std::move(message));
    }

    bool take(char c) {
        const bool there = rest_.starts_with(c);
        if (there) rest_.remove_prefix(1);
        return there;
    }

    /// Passes white space and comments.
    Result<void> skip_blanks() {
        while (true) {
            const auto is_space = [](char c) { return c == ' ' || c == '\n' || c == '\t'; };
            rest_.remove_prefix(leading(rest_, is_space).size());
            if (rest_.starts_with("//")) {
                rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
            } else if (rest_.starts_with("/*")) {
                const std::size_t end = rest_.find("*/", 2);
                if (end == rest_.npos) return error("this comment is never closed");
                rest_.remove_prefix(end + 2);
            } else {
                return {};
            }
        }
    }

    /// Closes `container`, or reads its next item or member.
    Result<void> continue_with(DataNode& container) {
        const bool is_array = container.is_array();
        const bool is_empty = is_array ? container.items().empty() : container.members().empty();
        GALLEY_TRY(skip_blanks());
        const bool separated = is_empty || take(',');
        GALLEY_TRY(skip_blanks());
        if (take(is_array ? ']' : '}')) {
            open_.pop_back();
            return {};
        }
        if (!separated) return expected(is_array ? "',' or ']'" : "',' or '}'");
        return is_array ? read_value(container.push_back({})) : read_member(container);
    }

    Result<void> read_member(DataNode& object) {
        if (!rest_.starts_with('"')) return expected("a key in double quotes");
        const Position place = here();
        GALLEY_LET(std::string key, read_string());
        if (const DataNode::Member* first = object.find_member(key))
            return duplicate_key(key, first->key_position, place);
        GALLEY_TRY(skip_blanks());
        if (!take(':')) return expected("':' after the key");
        GALLEY_TRY(skip_blanks());
        return read_value(object.set(std::move(key), {}, place));
    }

    /// Reads a scalar, or opens an array or an object.
    Result<void> read_value(DataNode& value) {
        const Position place = here();
        if (rest_.starts_with('[') || rest_.starts_with('{')) {
            if (open_.size() == limit_.levels()) return limit_.exceeded_at(place);
            value = rest_[0] == '[' ? DataNode::array() : DataNode::object();
            rest_.remove_prefix(1);
            open_.push_back(&value);
        } else if (rest_.starts_with('"')) {
            GALLEY_LET(value, read_string());
        } else {
            const std::string_view word = leading(rest_, is_in_word);
            GALLEY_LET(value, value_of_word(word));
            rest_.remove_prefix(word.size());
        }
        value.set_position(place);
        return {};
    }

    Result<DataNode> value_of_word(std::string_view word) {
        if (const std::optional<NumberText> number = NumberText::split(word)) {
            if (std::optional<DataNode> value = value_of(*number, word)) return *std::move(value);
            return error(concat("the number ", found_at(word), " is too large"));
        }
        if (word == "true" || word == "false") return word == "true";
        if (word == "null") return DataNode();
        if (word == "NaN" || word.ends_with("Infinity")) return expected("a finite number");
        if (word.find_first_of("0123456789+-.") == 0) {
            return expected("a number such as 12, -0.5 or 1e6");
        }
        return expected(word.empty() ? "a value"
                                     : "true, false, null or a string in double quotes");
    }

    Result<std::string> read_string() {
        const Position start = here();
        take('"');
        std::string text;
        while (true) {
            const std::string_view plain = leading(rest_, is_plain_in_string);
            text += plain;
            rest_.remove_prefix(plain.size());
            if (take('"')) return text;
            if (rest_.empty() || rest_[0] == '\n') {
                return Error{ErrorCode::invalid, "this string is not closed on its line", start};
            }
            if (rest_[0] == '\t') return error("a tab in a string must be written \\t");
            if (rest_[0] != '\\') return error(concat("a string may not hold ", found_at(rest_)));
            GALLEY_LET(const char32_t character, read_escape());
            append_utf8(text, character);
        }
    }

    Result<char32_t> read_escape() {
        constexpr std::string_view letters = "\"\\/bfnrt";
        constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
        const std::size_t index = rest_.size() < 2 ? letters.npos : letters.find(rest_[1]);
        if (index != letters.npos) {
            rest_.remove_prefix(2);
            return static_cast<char32_t>(meanings[index]);
        }
        const std::optional<char32_t> unit = escaped_unit(rest_);
        if (!unit) return error(R"(invalid escape; a backslash itself is written \\)");
        if (!is_high_surrogate(*unit) && !is_low_surrogate(*unit)) {
            rest_.remove_prefix(6);
            return *unit;
        }
        const char32_t low = escaped_unit(rest_.substr(6)).value_or(0);
        if (!is_high_surrogate(*unit) || !is_low_surrogate(low)) {
            return error(concat(rest_.substr(0, 6), " is half of a surrogate pair"));
        }
        rest_.remove_prefix(12);
        return join_surrogates(*unit, low);
    }

    /// The value of the `\uXXXX` that `text` starts with.
    static std::optional<char32_t> escaped_unit(std::string_view text) {
        if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
        return parse<std::uint16_t>(text.substr(2, 4), 16);
    }

    std::string_view rest_;
    std::string_view uncounted_; ///< the text from `position_` on
    Position position_ = {1, 1};
    std::vector<DataNode*> open_;
    NestingLimit limit_;
};

} // namespace

Result<DataNode> read_json(Bytes bytes, const DocumentOptions& options) {
    GALLEY_TRY(check_not_lfs_pointer(bytes));
    GALLEY_LET(const std::string text, decode_text(bytes));
    Result<DataNode> document = JsonReader(text, options).read();
    if (!document) GALLEY_TRY(check_no_conflict_marker(text));
    return document;
}

} // namespace galley
