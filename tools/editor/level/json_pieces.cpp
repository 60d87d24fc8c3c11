#include "editor/level/json_pieces.h"

#include <galley/core/text.h>

#include <utility>

namespace galley::editor {
namespace {

constexpr std::string_view spaces = " \t\r\n";
constexpr std::size_t nowhere = std::string_view::npos;

struct JsonScanner {
    std::string_view rest;

    std::string_view take(std::size_t size) {
        const std::string_view taken = rest.substr(0, size);
        rest.remove_prefix(taken.size());
        return taken;
    }

    [[nodiscard]] std::string_view since(std::string_view start) const {
        return start.substr(0, start.size() - rest.size());
    }

    bool skip_comment() {
        if (rest.starts_with("//")) return !take(rest.find_first_of("\r\n")).empty();
        return rest.starts_with("/*") && !take(rest.find("*/", 2) + 2).empty();
    }

    std::string_view filler() {
        const std::string_view start = rest;
        do {
            take(rest.find_first_not_of(spaces));
        } while (skip_comment());
        return since(start);
    }

    std::string_view comments_on_this_line() {
        const std::string_view start = rest;
        std::string_view end = rest;
        while (take(rest.find_first_not_of(" \t")), skip_comment()) end = rest;
        rest = end;
        return since(start);
    }

    void skip_string() {
        std::size_t end = 1;
        while (end < rest.size() && rest[end] != '"') end += rest[end] == '\\' ? 2U : 1U;
        take(end + 1);
    }

    void item(JsonPiece& list, const DataNode& node) {
        JsonPiece& piece = list.items.emplace_back(JsonPiece{filler()});
        if (const std::string_view start = rest; list.node->is_object()) {
            skip_string();
            filler();
            take(1);
            filler();
            piece.key = since(start);
        }
        value(piece, node);
        const std::string_view end = rest;
        const std::string_view pause = filler();
        piece.has_comma = rest.starts_with(',');
        piece.pause = piece.has_comma ? pause : std::string_view();
        rest = piece.has_comma ? rest.substr(1) : end;
        piece.trail = comments_on_this_line();
    }

    void value(JsonPiece& piece, const DataNode& node) {
        const std::string_view start = rest;
        piece.node = &node;
        if (node.is_array() || node.is_object()) {
            take(1);
            for (const DataNode& one : node.items()) item(piece, one);
            for (const DataNode::Member& member : node.members()) item(piece, member.value);
            piece.tail = filler();
            take(1);
        } else if (rest.starts_with('"')) {
            skip_string();
        } else {
            take(rest.find_first_of(" \t\r\n,]}/"));
        }
        piece.value = since(start);
    }
};

std::string reindented(std::string_view text, std::string_view from, std::string_view to) {
    std::string out;
    for (std::size_t end = text.find('\n'); end != nowhere; end = text.find('\n')) {
        out += text.substr(0, end + 1);
        text.remove_prefix(end + 1);
        if (!text.starts_with(from) || text.starts_with('\r') || text.starts_with('\n')) continue;
        out += to;
        text.remove_prefix(from.size());
    }
    return out += text;
}

} // namespace

JsonPiece scan_json(std::string_view text, const DataNode& tree) {
    JsonScanner scanner = {text};
    if (text.starts_with("\xEF\xBB\xBF")) scanner.take(3);
    scanner.filler();
    JsonPiece root = {scanner.since(text)};
    scanner.value(root, tree);
    root.trail = scanner.rest;
    return root;
}

std::optional<std::string_view> indent_of(const JsonPiece& piece) {
    const std::size_t end = piece.lead.rfind('\n');
    if (end == nowhere) return {};
    const std::string_view line = piece.lead.substr(end + 1);
    return line.substr(0, line.find_first_not_of(" \t"));
}

JsonListWriter::JsonListWriter(const JsonPiece* written, std::string_view brackets,
                               std::string_view indent, std::string_view line_end)
    : written_(written), brackets_(brackets), line_end_(line_end), indent_(indent),
      item_indent_(concat(indent, indent.starts_with('\t') ? "\t" : "  ")), out_(1, brackets[0]) {
    if (!written || written->items.empty()) return;
    const std::optional<std::string_view> last = indent_of(written->items.back());
    is_on_lines_ = last.has_value();
    if (last) item_indent_ = *last;
}

void JsonListWriter::begin_item() {
    if (std::exchange(has_items_, true)) out_ += ',';
    out_ += std::exchange(after_comma_, {});
}

void JsonListWriter::keep(const JsonPiece& item, std::string_view text) {
    // A comment to the end of the line would take in an item that used to follow another.
    const bool needs_line = !indent_of(item) && after_comma_.find("//") != nowhere;
    const bool is_first = !has_items_;
    begin_item();
    if (needs_line) out_ += concat(line_end_, item_indent_);
    const bool was_first = written_ && &item == written_->items.data();
    if (item.lead.empty() && was_first && !is_first && !needs_line) out_ += ' ';
    if (item.lead != " " || was_first || !is_first) out_ += item.lead;
    out_ += concat(item.key, text, item.pause);
    after_comma_ = item.trail;
}

void JsonListWriter::adopt(const JsonPiece& item, std::string_view text) {
    const std::optional<std::string_view> former = indent_of(item);
    begin_item();
    if (!former) out_ += concat(line_end_, item_indent_);
    const bool keeps_lead = former || item.lead.find_first_not_of(spaces) != nowhere;
    out_ +=
        reindented(concat(keeps_lead ? item.lead : "", text), former.value_or(""), item_indent_);
    after_comma_ = item.trail;
    is_on_lines_ = true;
}

void JsonListWriter::drop(const JsonPiece& item) {
    const std::string_view comments = item.lead.substr(0, item.lead.find_last_not_of(spaces) + 1);
    if (!comments.empty() && !indent_of(item) && after_comma_.find("//") != nowhere)
        after_comma_ += concat(line_end_, item_indent_);
    after_comma_ += comments;
}

void JsonListWriter::add(std::string_view text, bool wants_line) {
    is_on_lines_ |= wants_line || after_comma_.find("//") != nowhere;
    const std::string_view space = has_items_ ? " " : "";
    begin_item();
    out_ += is_on_lines_ ? concat(line_end_, item_indent_, text) : concat(space, text);
}

std::string JsonListWriter::finish() && {
    const bool had_items = written_ && !written_->items.empty();
    if (has_items_ && had_items && written_->items.back().has_comma) out_ += ',';
    const std::string_view tail = written_ ? written_->tail : std::string_view();
    const bool needs_line = after_comma_.find("//") != nowhere || (is_on_lines_ && !had_items);
    out_ += after_comma_;
    if (needs_line && !tail.starts_with('\n') && !tail.starts_with('\r'))
        out_ += concat(line_end_, indent_);
    if (out_.size() > 1 || tail.find_first_not_of(spaces) != nowhere) out_ += tail;
    return std::move(out_) + brackets_[1];
}

} // namespace galley::editor
