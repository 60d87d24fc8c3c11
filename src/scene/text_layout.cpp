#include "scene/text_layout.h"

#include <galley/core/text.h>
#include <galley/data/xml_writer.h>
#include <galley_internal/data/xml_escapes.h>

#include <algorithm>
#include <utility>

namespace galley::text {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_blank(std::string_view text) {
    return text.find_first_not_of(" \t\r\n") == nowhere;
}

bool has_line_end(std::string_view text) {
    return text.find('\n') != nowhere;
}

/// Of the last line.
std::string_view indent_of(std::string_view text) {
    text.remove_prefix(text.rfind('\n') + 1);
    return text.substr(0, text.find_first_not_of(" \t"));
}

} // namespace

MarkupLayout::MarkupLayout(const MarkupElement& root) {
    for (const std::string_view text : {root.lead, root.whole, root.trail}) {
        const std::size_t end = text.find('\n');
        if (end != nowhere && end > 0 && text[end - 1] == '\r') line_end_ = "\r\n";
    }
    if (!root.children.empty() && has_line_end(root.children[0].lead))
        step_ = indent_of(root.children[0].lead);
}

void MarkupLayout::filler(std::string_view text) {
    while (shift_.from != shift_.to && has_line_end(text)) {
        const std::size_t next = text.find('\n') + 1;
        out_ += text.substr(0, next);
        text.remove_prefix(next);
        if (!text.starts_with(shift_.from) || text.starts_with('\r') || text.starts_with('\n'))
            continue;
        out_ += shift_.to;
        text.remove_prefix(shift_.from.size());
    }
    out_ += text;
}

void MarkupLayout::remains_of(const MarkupElement& element) {
    filler(element.lead.substr(0, element.lead.find_last_not_of(" \t\r\n") + 1));
}

void MarkupLayout::line(std::string_view indent) {
    out_ += line_end_;
    out_ += indent;
}

std::string MarkupLayout::indent() const {
    // Only so far back: a document that is all on one line would be searched for each element.
    constexpr std::size_t longest_line = 8192;
    const std::string_view text = out_;
    const std::string_view end = text.substr(text.size() - std::min(text.size(), longest_line));
    return std::string(has_line_end(end) ? indent_of(end) : std::string_view());
}

std::string MarkupLayout::indent_inside(const MarkupElement& element) const {
    if (element.children.empty() || !has_line_end(element.children[0].lead))
        return concat(indent(), step_);
    const std::string_view written = indent_of(element.children[0].lead);
    if (!written.starts_with(shift_.from)) return std::string(written);
    return concat(shift_.to, written.substr(shift_.from.size()));
}

void MarkupLayout::open(std::string_view name) {
    out_ += concat('<', name);
}

void MarkupLayout::attribute(const MarkupAttribute& written) {
    filler(written.lead);
    out_ += concat(written.name, written.equals, written.value, written.quote());
}

void MarkupLayout::attribute(const MarkupAttribute& written, std::string_view value) {
    const std::string spelling = escape_xml_value(meaning_of(value), written.quote());
    attribute({written.lead, written.name, written.equals, spelling});
}

void MarkupLayout::add_attribute(const MarkupAttribute& attribute) {
    out_ += concat(' ', attribute.name, attribute.equals, attribute.value, attribute.quote());
}

void MarkupLayout::enclose(const MarkupElement& written, std::string_view own_indent,
                           FunctionRef<void()> content) {
    const bool was_one_tag = written.end_tag.empty();
    const std::size_t tag_end = out_.size();
    if (!was_one_tag) filler(written.tag_space);
    out_ += concat('>', written.opening);
    const std::size_t start = out_.size();
    content();

    const bool is_emptied =
        !written.children.empty() && written.opening.empty() && is_blank(written.tail);
    if (out_.size() == start && (was_one_tag || is_emptied)) {
        out_.resize(tag_end);
        filler(written.tag_space);
        out_ += "/>";
        return;
    }
    const bool needs_line = written.children.empty() && out_.size() > start;
    filler(written.tail);
    if (needs_line && !has_line_end(written.tail)) line(own_indent);
    out_ += was_one_tag ? concat("</", written.name, '>') : std::string(written.end_tag);
}

void MarkupLayout::copy(const MarkupElement& element) {
    if (shift_.from == shift_.to || element.has_text) return verbatim(element.whole);
    open(element.name);
    for (const MarkupAttribute& written : element.attributes) attribute(written);
    copy_content(element);
}

void MarkupLayout::copy_content(const MarkupElement& element) {
    const auto head = static_cast<std::size_t>(element.tag_space.data() - element.whole.data());
    if (element.has_text) return verbatim(element.whole.substr(head));
    enclose(element, {}, [&] {
        for (const MarkupElement& child : element.children) {
            filler(child.lead);
            copy(child);
            filler(child.trail);
        }
    });
}

void MarkupLayout::move(const MarkupElement& element, std::string_view new_indent,
                        FunctionRef<void()> write) {
    const bool has_own_line = has_line_end(element.lead);
    const Shift outer = std::exchange(shift_, {indent_of(element.lead), new_indent});
    if (!has_own_line) line(new_indent);
    if (has_own_line || !is_blank(element.lead)) filler(element.lead);
    write();
    shift_ = outer;
}

} // namespace galley::text
