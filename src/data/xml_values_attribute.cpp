// The text of one attribute: a scalar, or scalars with commas between them.
#include <galley/data/xml_values.h>

#include <galley/core/text.h>
#include <galley_internal/data/xml_escapes.h>

#include "data/xml_values.h"

#include <charconv>

namespace galley {
namespace {

using namespace xml_values;
using Kind = TypeInfo::Kind;

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view spaces = " \t\n";
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

template <class Number>
std::optional<Number> parse(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
    return number;
}

std::optional<DataNode> read_number(std::string_view text, const TypeInfo& type) {
    if (type.kind != Kind::floating) {
        if (const auto integer = parse<std::int64_t>(text)) return *integer;
        if (const auto integer = parse<std::uint64_t>(text)) return *integer;
    }
    const std::optional<double> wide = parse<double>(text);
    if (!wide || type.kind != Kind::floating || type.size != sizeof(float)) return wide;
    // Rounding to a double and then to a float can miss by one bit.
    const std::optional<float> narrow = parse<float>(text);
    return narrow && *narrow != static_cast<float>(*wide) ? double{*narrow} : *wide;
}

DataNode read_scalar(std::string_view text, const TypeInfo& type) {
    switch (type.kind) {
    case Kind::boolean: {
        const std::string word = ascii_lower(trimmed(text));
        if (word == "true" || word == "1") return true;
        if (word == "false" || word == "0") return false;
        return text;
    }
    case Kind::signed_integer:
    case Kind::unsigned_integer:
    case Kind::floating:
        if (std::optional<DataNode> number = read_number(trimmed(text), type))
            return *std::move(number);
        return text;
    default: return text;
    }
}

bool is_escaped(char character) {
    return character == ',' || character == '\\' || character == ' ';
}

/// Goes through a list's text, and in step with it through its spelling, to know its place.
class ListCursor {
public:
    ListCursor(std::string_view text, Position place, std::string_view spelling)
        : text_(text), spelling_(spelling), place_(place) {}

    [[nodiscard]] bool at_end() const { return text_.empty(); }
    [[nodiscard]] Position place() const { return place_; }

    bool skip(char wanted) {
        if (!text_.starts_with(wanted)) return false;
        take();
        return true;
    }

    void skip_spaces() {
        while (text_.starts_with(' ')) take();
    }

    /// Up to the next comma, without escapes and the spaces at its end.
    std::string item() {
        std::string item;
        std::size_t kept = 0;
        while (!at_end() && text_[0] != ',') {
            const bool escape = text_.size() > 1 && text_[0] == '\\' && is_escaped(text_[1]);
            if (escape) take();
            item += take();
            if (escape || item.back() != ' ') kept = item.size();
        }
        item.resize(kept);
        return item;
    }

private:
    static bool continues(char byte) { return (byte & 0xC0) == 0x80; }

    char take() {
        const char byte = text_[0];
        text_.remove_prefix(1);
        if (!continues(byte) && !spelling_.empty()) pass_spelled_character();
        return byte;
    }

    void pass_spelled_character() {
        std::size_t size = 1;
        if (spelling_[0] == '\r' || spelling_[0] == '\n') {
            size = spelling_.starts_with("\r\n") ? 2 : 1;
            place_ = {place_.line + 1, 1};
        } else if (spelling_[0] == '&') {
            size = spelling_.find(';') + 1;
            place_.column += static_cast<std::uint32_t>(size);
        } else {
            while (size < spelling_.size() && continues(spelling_[size])) ++size;
            ++place_.column;
        }
        spelling_.remove_prefix(size);
    }

    std::string_view text_;
    std::string_view spelling_;
    Position place_;
};

DataNode read_list(ListCursor cursor, const TypeInfo& item_type) {
    DataNode list = DataNode::array();
    cursor.skip_spaces();
    if (cursor.at_end()) return list;
    do {
        cursor.skip_spaces();
        const Position place = cursor.place();
        list.push_back(read_scalar(cursor.item(), item_type)).set_position(place);
    } while (cursor.skip(','));
    return list;
}

} // namespace

DataNode read_xml_attribute(std::string_view text, const TypeInfo& type, Position place,
                            std::string_view spelling) {
    const TypeInfo& held = without_optional(type);
    DataNode node = is_list(held)
                        ? read_list({text, place, spelling}, without_optional(*held.element))
                        : read_scalar(text, held);
    node.set_position(place);
    return node;
}

std::string escape_list_item(std::string_view item) {
    std::string escaped;
    for (std::size_t i = 0; i < item.size(); ++i) {
        const bool is_inner_space = item[i] == ' ' && i != 0 && i + 1 != item.size();
        if (is_escaped(item[i]) && !is_inner_space) escaped += '\\';
        escaped += item[i];
    }
    return escaped;
}

} // namespace galley
