#include "processors/model/assimp/fbx_records.h"

#include "processors/texture/images/inflate.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley_internal/core/text_file.h>

#include <algorithm>
#include <charconv>

namespace galley {
namespace {

/// Exporters go about six deep.
constexpr int deepest = 64;

bool is_left_to_assimp(std::string_view name) {
    return name == "Geometry" || name == "Video" || name == "Indexes" || name == "Weights";
}

Result<void> check_version(std::int64_t version) {
    constexpr std::int64_t oldest = 7100;
    if (version >= oldest) return {};
    return Error{
        ErrorCode::unsupported,
        concat("FBX ", version, " cannot be read: export it again as FBX 2011 (7100) or later")};
}

/// A record is where it ends, its count of values and their size, its name, those values, and its
/// children. One of zeros ends a list.
class BinaryReader {
public:
    explicit BinaryReader(Bytes file) : file_(file), in_(file) {}

    Result<FbxRecord> read() && {
        constexpr std::size_t order_at = 22;
        in_.raw(order_at);
        if (in_.value<std::uint8_t>() == 1) {
            return Error{ErrorCode::unsupported, "big-endian FBX cannot be read: export it again"};
        }
        const auto version = in_.value<std::uint32_t>();
        if (in_.ok()) GALLEY_TRY(check_version(version));
        is_wide_ = version >= 7500;
        FbxRecord root;
        read_children(root, file_.size(), 0);
        if (in_.ok()) return root;
        return Error{
            ErrorCode::invalid,
            concat("the file is damaged or cut short, in the record at byte ", last_start_)};
    }

private:
    [[nodiscard]] std::size_t offset() const { return file_.size() - in_.rest().size(); }
    std::uint64_t size() {
        return is_wide_ ? in_.value<std::uint64_t>() : in_.value<std::uint32_t>();
    }

    void read_children(FbxRecord& parent, std::uint64_t parent_end, int depth) {
        while (in_.ok() && offset() < parent_end) {
            last_start_ = offset();
            const std::uint64_t end = size();
            const std::uint64_t count = size();
            size();
            FbxRecord record = {text_of(in_.raw(in_.value<std::uint8_t>()))};
            if (end == 0) return;
            if (end > parent_end || depth > deepest) return in_.fail();
            const bool is_skipped = is_left_to_assimp(record.name);
            for (std::uint64_t i = 0; i < count && in_.ok(); ++i) read_value(record, is_skipped);
            if (!is_skipped) read_children(record, end, depth + 1);
            if (offset() > end) return in_.fail();
            in_.raw(end - offset());
            parent.children.push_back(std::move(record));
        }
    }

    void read_value(FbxRecord& record, bool skips_array) {
        const auto whole = [&](std::int64_t value) {
            record.values.push_back({static_cast<double>(value), value});
        };
        switch (in_.value<char>()) {
        case 'B':
        case 'C':
        case 'Z': return whole(in_.value<std::int8_t>());
        case 'Y': return whole(in_.value<std::int16_t>());
        case 'I': return whole(in_.value<std::int32_t>());
        case 'L': return whole(in_.value<std::int64_t>());
        case 'F': return record.values.push_back({in_.value<float>()});
        case 'D': return record.values.push_back({in_.value<double>()});
        case 'R':
        case 'S':
            return record.values.push_back({.text = text_of(in_.raw(in_.value<std::uint32_t>()))});
        case 'b':
        case 'c': return read_array<std::uint8_t>(record, skips_array);
        case 'i': return read_array<std::int32_t>(record, skips_array);
        case 'l': return read_array<std::int64_t>(record, skips_array);
        case 'f': return read_array<float>(record, skips_array);
        case 'd': return read_array<double>(record, skips_array);
        default: return in_.fail();
        }
    }

    template <class Number>
    void read_array(FbxRecord& record, bool is_skipped) {
        const std::size_t size = in_.value<std::uint32_t>() * sizeof(Number);
        const bool is_deflated = in_.value<std::uint32_t>() != 0;
        Bytes bytes = in_.raw(in_.value<std::uint32_t>());
        if (is_skipped || size == 0) return;
        Buffer inflated(is_deflated && size / most_inflation <= bytes.size() ? size : 0);
        if (is_deflated) {
            if (inflate(bytes, inflated) != size) return in_.fail();
            bytes = inflated;
        }
        if (bytes.size() != size) return in_.fail();
        for (std::size_t at = 0; at < size; at += sizeof(Number)) {
            record.array.push_back(static_cast<double>(load<Number>(&bytes[at])));
        }
    }

    Bytes file_;
    ByteReader in_;
    bool is_wide_ = false;
    std::size_t last_start_ = 0;
};

/// A record is `Name: value, value { children }`, and an array is a child called `a`.
class TextReader {
public:
    explicit TextReader(std::string_view text) : text_(text), rest_(text) {}

    Result<FbxRecord> read() && {
        FbxRecord root;
        GALLEY_TRY(read_children(root, 0, true));
        GALLEY_TRY(check_version(root["FBXHeaderExtension"]["FBXVersion"].value().whole));
        return root;
    }

private:
    /// A brace, a string with its quotes, a name with its colon or a bare value; empty at the end.
    std::string_view token() {
        const auto is_gap = [](char c) { return c == ',' || static_cast<unsigned char>(c) <= ' '; };
        while (!rest_.empty() && (is_gap(rest_[0]) || rest_[0] == ';')) {
            rest_.remove_prefix(rest_[0] == ';' ? std::min(rest_.find('\n'), rest_.size()) : 1);
        }
        const auto is_mark = [](char c) { return c == '{' || c == '}' || c == '"' || c == ';'; };
        std::size_t size = 1;
        if (rest_.starts_with('"')) {
            size = std::min(rest_.find('"', 1), rest_.size()) + 1;
        } else if (!rest_.empty() && !is_mark(rest_[0])) {
            while (size < rest_.size() && rest_[size - 1] != ':' && !is_gap(rest_[size]) &&
                   !is_mark(rest_[size])) {
                ++size;
            }
        }
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    static FbxValue value_of(std::string_view word) {
        if (word.starts_with('"')) return {.text = word.substr(1, word.size() - 2)};
        FbxValue value = {.text = word};
        std::from_chars(word.data(), word.data() + word.size(), value.number);
        std::from_chars(word.data(), word.data() + word.size(), value.whole);
        return value;
    }

    Result<void> read_children(FbxRecord& parent, int depth, bool keeps) {
        FbxRecord unkept;
        FbxRecord* last = &unkept;
        for (std::string_view word = token(); word != (depth == 0 ? "" : "}"); word = token()) {
            if (word.empty() || word == "}" || depth > deepest) {
                return Error{ErrorCode::invalid,
                             "the file is damaged or cut short: its braces do not match",
                             position_after(text_.substr(0, text_.size() - rest_.size()))};
            }
            if (word == "{") {
                GALLEY_TRY(
                    read_children(*last, depth + 1, keeps && !is_left_to_assimp(last->name)));
            } else if (!keeps) {
                continue;
            } else if (word.ends_with(':')) {
                last = &parent.children.emplace_back(word.substr(0, word.size() - 1));
            } else if (last->name == "a") {
                parent.array.push_back(value_of(word).number);
            } else {
                last->values.push_back(value_of(word));
            }
        }
        return {};
    }

    std::string_view text_, rest_;
};

} // namespace

const FbxRecord& FbxRecord::operator[](std::string_view child) const {
    static const FbxRecord nothing;
    const auto found = std::ranges::find(children, child, &FbxRecord::name);
    return found != children.end() ? *found : nothing;
}

FbxValue FbxRecord::value(std::size_t index) const {
    return index < values.size() ? values[index] : FbxValue();
}

double FbxRecord::number(std::string_view property, double absent, std::size_t index) const {
    constexpr std::size_t first_value = 4; // after its name, two types and flags
    for (const FbxRecord& entry : (*this)["Properties70"].children) {
        if (entry.value().text == property && first_value + index < entry.values.size()) {
            return entry.values[first_value + index].number;
        }
    }
    return absent;
}

Result<FbxRecord> read_fbx_records(Bytes file, bool is_binary) {
    return is_binary ? BinaryReader(file).read() : TextReader(text_of(file)).read();
}

} // namespace galley
