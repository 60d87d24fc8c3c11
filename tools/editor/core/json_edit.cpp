#include "documents/json.h"
#include "documents/json_layout.h"
#include "documents/text_edit.h"
#include "documents/toml.h"
#include "editor/core/inline_json.h"
#include "editor/core/value_edit.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley::editor {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// One edit of a text that has been found to parse. Its tree tells where values start.
class JsonEdit {
public:
    explicit JsonEdit(std::string_view text) : text_(text), cursor_(text), result_(text) {}

    std::string replace(const DataNode& old, const DataNode& value) && {
        result_.replace(start_of(old), end_of(old) - start_of(old), inline_json(value));
        return std::move(result_);
    }

    std::string add(const DataNode& object, const std::string& key, const DataNode& value) &&;
    std::string remove(const DataNode& object, const DataNode::Member& member) &&;

private:
    std::size_t start_of(const DataNode& value) { return cursor_.offset_at(value.position()); }
    std::size_t end_of(const DataNode& value);
    [[nodiscard]] std::size_t after_comment(std::size_t at) const;
    [[nodiscard]] std::size_t next_token(std::size_t at) const;
    [[nodiscard]] std::size_t after_comments_on_line(std::size_t at) const;

    /// Where the line of `at` starts, if only blanks lie between.
    [[nodiscard]] std::size_t indent_before(std::size_t at) const {
        const std::size_t last = text_.find_last_not_of(" \t", at - 1);
        return text_[last] == '\n' ? last + 1 : none;
    }

    std::string_view text_;
    TextCursor cursor_;
    std::string result_;
};

/// `at` itself if no comment starts there.
std::size_t JsonEdit::after_comment(std::size_t at) const {
    if (text_.substr(at, 2) == "//") return std::min(text_.find('\n', at), text_.size());
    return text_.substr(at, 2) == "/*" ? text_.find("*/", at + 2) + 2 : at;
}

std::size_t JsonEdit::next_token(std::size_t at) const {
    for (;;) {
        const std::size_t start = text_.find_first_not_of(" \t\n", at);
        at = after_comment(start);
        if (at == start) return at;
    }
}

std::size_t JsonEdit::after_comments_on_line(std::size_t at) const {
    for (;;) {
        const std::size_t start = text_.find_first_not_of(" \t", at);
        if (after_comment(start) == start) return text_[start] == '\n' ? start : at;
        at = after_comment(start);
    }
}

std::size_t JsonEdit::end_of(const DataNode& value) {
    std::size_t at = start_of(value);
    if (value.as_string()) return at + toml_string_size(text_.substr(at));
    if (!value.is_array() && !value.is_object()) return text_.find_first_of(",]}/ \t\n", at);
    if (!value.items().empty()) {
        at = end_of(value.items().back());
    } else {
        at = value.members().empty() ? at + 1 : end_of(value.members().back().value);
    }
    at = next_token(at);
    return (text_[at] == ',' ? next_token(at + 1) : at) + 1;
}

std::string JsonEdit::add(const DataNode& object, const std::string& key,
                          const DataNode& value) && {
    const std::string member = concat(write_json(key), ": ", inline_json(value));
    if (object.members().empty()) return std::move(result_.insert(start_of(object) + 1, member));

    const DataNode::Member& last = object.members().back();
    const std::size_t key_start = cursor_.offset_at(last.key_position);
    const std::size_t end = end_of(last.value);
    const std::size_t line = indent_before(key_start);
    if (line == none) return std::move(result_.insert(end, ", " + member));

    const bool has_comma = text_[next_token(end)] == ',';
    const std::string_view indent = text_.substr(line, key_start - line);
    result_.insert(after_comments_on_line(has_comma ? next_token(end) + 1 : end),
                   concat('\n', indent, member, has_comma ? "," : ""));
    if (!has_comma) result_.insert(end, ",");
    return std::move(result_);
}

std::string JsonEdit::remove(const DataNode& object, const DataNode::Member& member) && {
    std::size_t start = cursor_.offset_at(member.key_position);
    std::size_t end = end_of(member.value);
    const std::size_t next = next_token(end);
    const bool has_comma = text_[next] == ',';
    if (has_comma) {
        result_.erase(next, 1);
        end = result_.find_first_not_of(" \t", end);
    }
    const std::size_t line = indent_before(start);
    if (line != none && result_[end] == '\n') {
        start = line;
        ++end;
    } else if (line == none && !has_comma) {
        start = text_.find_last_not_of(" \t", start - 1) + 1;
    }
    result_.erase(start, end - start);
    if (!has_comma && &member != object.members().data())
        result_.erase(next_token(end_of((&member - 1)->value)), 1);
    return std::move(result_);
}

std::string edited(std::string_view text, const DataNode& root, const KeyPath& path,
                   DataNode value) {
    std::size_t depth = path.size() - 1;
    const DataNode* object = value_at(root, std::span(path).first(depth));
    const DataNode::Member* old = object != nullptr ? object->find_member(path.back()) : nullptr;
    if (value.is_null())
        return old != nullptr ? JsonEdit(text).remove(*object, *old) : std::string(text);
    if (old != nullptr && old->value == value) return std::string(text);
    if (old != nullptr) return JsonEdit(text).replace(old->value, value);
    for (; object == nullptr; object = value_at(root, std::span(path).first(--depth)))
        value = DataNode::object({{path[depth], value}});
    return JsonEdit(text).add(*object, path[depth], value);
}

} // namespace

Result<std::string> with_json_value(std::string_view text, const KeyPath& path,
                                    const DataNode& value) {
    GALLEY_LET(const DataNode root, read_json(bytes_of(text)));
    GALLEY_TRY(check_way_to(root, path));
    std::string result = edited(text, root, path, value);
    GALLEY_TRY(read_json(bytes_of(result)));
    // What `galley fmt --check` passed before, it passes still.
    if (lay_out_json(text) + '\n' == text) return lay_out_json(result) + '\n';
    return result;
}

} // namespace galley::editor
