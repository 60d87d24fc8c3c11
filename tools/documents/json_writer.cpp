#include "documents/json.h"

#include "documents/json_layout.h"
#include "documents/unicode.h"

#include <galley/core/text.h>

#include <cmath>

namespace galley {
namespace {

class JsonWriter {
public:
    void write(const DataNode& node) {
        using Kind = DataNode::Kind;
        switch (node.kind()) {
        case Kind::null: out_ += "null"; break;
        case Kind::boolean: out_ += *node.as_boolean() ? "true" : "false"; break;
        case Kind::integer: write_integer(node); break;
        case Kind::floating: write_float(*node.as_number()); break;
        case Kind::string: write_string(*node.as_string()); break;
        case Kind::array: write_entries('[', node.items(), ']'); break;
        case Kind::object: write_entries('{', node.members(), '}'); break;
        }
    }

    std::string finish() { return std::move(out_); }

private:
    void write(const DataNode::Member& member) {
        write_string(member.key);
        out_ += ':';
        write(member.value);
    }

    template <class Entry>
    void write_entries(char opener, std::span<const Entry> entries, char closer) {
        out_ += opener;
        for (const Entry& entry : entries) {
            if (&entry != entries.data()) out_ += ',';
            write(entry);
        }
        out_ += closer;
    }

    void write_integer(const DataNode& node) {
        out_ += node.as_integer() ? concat(*node.as_integer()) : concat(*node.as_unsigned());
    }

    void write_float(double number) {
        if (!std::isfinite(number)) return write(DataNode());
        const std::string digits = concat(number);
        out_ += digits;
        if (digits.find_first_of(".e") == digits.npos) out_ += ".0";
    }

    void write_string(std::string_view text) {
        out_ += '"';
        while (true) {
            const std::size_t valid = valid_utf8_size(text);
            for (const char byte : text.substr(0, valid)) write_escaped(byte);
            if (valid == text.size()) break;
            append_utf8(out_, U'\uFFFD');
            text.remove_prefix(valid + 1);
        }
        out_ += '"';
    }

    /// JSON would allow DEL as it is, but TOML does not, and `quote_toml` relies on this.
    void write_escaped(char byte) {
        const auto code = static_cast<std::uint8_t>(byte);
        if (code >= 0x20 && code != 0x7F && byte != '"' && byte != '\\') {
            out_ += byte;
            return;
        }
        constexpr std::string_view named = "\"\\\b\f\n\r\t";
        constexpr std::string_view letters = "\"\\bfnrt";
        constexpr std::string_view digits = "0123456789abcdef";
        const std::size_t index = named.find(byte);
        out_ += index != named.npos ? concat('\\', letters[index])
                                    : concat("\\u00", digits[code >> 4U], digits[code & 15U]);
    }

    std::string out_;
};

Result<void> check_is_finite(const DataNode& node, std::string_view key) {
    if (!std::isfinite(node.as_number().value_or(0)))
        return Error{ErrorCode::unsupported,
                     concat('\'', key, "' is infinite, which JSON cannot say")};
    for (const DataNode& item : node.items()) GALLEY_TRY(check_is_finite(item, key));
    for (const DataNode::Member& member : node.members())
        GALLEY_TRY(check_is_finite(member.value, member.key));
    return {};
}

} // namespace

std::string write_json(const DataNode& node, JsonStyle style) {
    JsonWriter writer;
    writer.write(node);
    return style == JsonStyle::indented ? lay_out_json(writer.finish()) : writer.finish();
}

Result<Buffer> json_document(const DataNode& node) {
    GALLEY_TRY(check_is_finite(node, "value"));
    return to_buffer(bytes_of(write_json(node, JsonStyle::indented) + '\n'));
}

} // namespace galley
