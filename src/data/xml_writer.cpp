#include <galley/data/xml_writer.h>

#include "data/xml_doctype.h"

#include <galley/core/text.h>
#include <galley_internal/data/xml_escapes.h>

namespace galley {
namespace {

using xml::Class;

constexpr std::string_view declaration = R"(<?xml version="1.0" encoding="utf-8"?>)";
constexpr std::size_t indent_width = 2;

void append_reference(std::string& to, char c) {
    switch (c) {
    case '&': to += "&amp;"; break;
    case '<': to += "&lt;"; break;
    case '>': to += "&gt;"; break;
    case '"': to += "&quot;"; break;
    case '\'': to += "&apos;"; break;
    default: to += concat("&#", int{c}, ';');
    }
}

void append_value(std::string& to, std::string_view value, char quote) {
    const Class plain = quote == '"' ? Class::in_double_quotes : Class::in_single_quotes;
    while (true) {
        const std::size_t size = xml::character_run(plain, value);
        to += value.substr(0, size);
        if (size == value.size()) return;
        if (xml::is_in(Class::in_markup, value[size])) {
            append_reference(to, value[size]);
        } else {
            to += value[size]; // no reference would make it XML
        }
        value.remove_prefix(size + 1);
    }
}

} // namespace

std::string escape_xml_value(std::string_view value, char quote) {
    std::string escaped;
    append_value(escaped, value, quote);
    return escaped;
}

XmlWriter& XmlWriter::open(std::string_view name) {
    if (open_.empty() && has_root_) fail(concat("a second root element, <", name, '>'));
    if (!check_name(name, "an element")) return *this;
    begin_markup();
    body_ += '<';
    const bool in_text = !open_.empty() && open_.back().has_text;
    open_.push_back({{body_.size(), name.size()}, breaks_.size(), in_text});
    body_ += name;
    has_root_ = in_start_tag_ = true;
    return *this;
}

XmlWriter& XmlWriter::attribute(std::string_view name, std::string_view value) {
    if (!in_start_tag_) fail(concat("the attribute '", name, "' follows no start of an element"));
    if (!check_name(name, "an attribute")) return *this;
    if (xml::character_run(Class::in_markup, value) != value.size() &&
        !check_characters(value, concat("the attribute '", name, '\''))) {
        return *this;
    }
    body_ += ' ';
    attribute_names_.push_back({body_.size(), name.size()});
    body_ += name;
    body_ += "=\"";
    append_value(body_, value, '"');
    body_ += '"';
    return *this;
}

XmlWriter& XmlWriter::text(std::string_view text) {
    if (text.empty() || !begin_text(text)) return *this;
    bool must_escape = xml::is_space(text);
    for (const char c : text) {
        if (std::exchange(must_escape, false) || c == '&' || c == '<' || c == '>' || c == '\r') {
            append_reference(body_, c);
        } else {
            body_ += c;
        }
    }
    return *this;
}

XmlWriter& XmlWriter::space(std::string_view space) {
    if (!xml::is_space(space)) fail("text is given as white space");
    if (begin_text(space)) body_ += space;
    return *this;
}

XmlWriter& XmlWriter::cdata(std::string_view text) {
    if (!begin_text(text)) return *this;
    body_ += "<![CDATA[";
    for (const char c : text) {
        if (c == '>' && body_.ends_with("]]")) body_ += "]]><![CDATA[";
        body_ += c == '\r' ? std::string_view("]]>&#13;<![CDATA[") : std::string_view(&c, 1);
    }
    body_ += "]]>";
    return *this;
}

XmlWriter& XmlWriter::comment(std::string_view text) {
    if (text.find("--") != text.npos || text.ends_with('-')) {
        fail("a comment cannot contain '--' or end in '-'");
    }
    if (!check_characters(text, "a comment")) return *this;
    begin_markup();
    body_ += concat("<!--", text, "-->");
    return *this;
}

XmlWriter& XmlWriter::instruction(std::string_view target, std::string_view text) {
    if (ascii_lower(target) == "xml") fail("the XML declaration is written already");
    if (text.find("?>") != text.npos) fail("a processing instruction cannot contain '?>'");
    constexpr std::string_view what = "a processing instruction";
    if (!check_name(target, what) || !check_characters(text, what)) return *this;
    begin_markup();
    body_ += concat("<?", target, text.empty() ? "" : " ", text, "?>");
    return *this;
}

XmlWriter& XmlWriter::doctype(std::string_view text) {
    if (has_root_ || has_doctype_) fail("there can be only one DOCTYPE, before the root");
    const std::string whole = concat("<!DOCTYPE ", text, '>');
    xml::Cursor in(whole);
    xml::ElementRules rules;
    if (const auto read = xml::read_doctype(in, rules); !read) {
        fail("in the DOCTYPE: " + read.error().message);
    }
    if (!in.rest().empty()) fail("the DOCTYPE ends before its text does");
    if (error_) return *this;
    begin_markup();
    body_ += whole;
    has_doctype_ = true;
    return *this;
}

XmlWriter& XmlWriter::close() {
    if (open_.empty()) fail("no element is open to be closed");
    if (in_start_tag_) check_attributes();
    if (error_) return *this;
    const OpenElement element = open_.back();
    open_.pop_back();
    if (std::exchange(in_start_tag_, false)) {
        body_ += "/>";
        return *this;
    }
    if (!element.has_text) breaks_.push_back({body_.size(), open_.size()});
    body_ += "</";
    body_.append(body_, element.name.offset, element.name.size);
    body_ += '>';
    return *this;
}

Result<std::string> XmlWriter::finish() {
    if (!has_root_) fail("there is no root element");
    if (!open_.empty()) fail("the element is never closed");
    XmlWriter done = std::exchange(*this, {});
    if (done.error_) return *std::move(done.error_);

    std::size_t size = declaration.size() + done.body_.size() + 1;
    for (const Break& line : done.breaks_) size += 1 + line.depth * indent_width;
    std::string text;
    text.reserve(size);
    text += declaration;
    std::size_t copied = 0;
    for (const Break& line : done.breaks_) {
        text.append(done.body_, copied, line.offset - copied);
        text += '\n';
        text.append(line.depth * indent_width, ' ');
        copied = line.offset;
    }
    text.append(done.body_, copied);
    text += '\n';
    return text;
}

std::string_view XmlWriter::view(Span span) const {
    return std::string_view(body_).substr(span.offset, span.size);
}

void XmlWriter::fail(std::string_view message) {
    if (error_) return;
    std::string place;
    for (const OpenElement& element : open_) place += concat('/', view(element.name));
    error_ = {ErrorCode::invalid, concat(place, place.empty() ? "" : ": ", message)};
}

/// Like the next, false also after an earlier error.
bool XmlWriter::check_name(std::string_view name, std::string_view what) {
    if (name.empty() || xml::name_size(name) != name.size()) {
        if (check_characters(name, concat("the name of ", what))) {
            fail(concat('\'', name, "' cannot be the name of ", what));
        }
    }
    return !error_;
}

bool XmlWriter::check_characters(std::string_view text, std::string_view what) {
    text.remove_prefix(xml::character_run(Class::in_markup, text));
    if (!text.empty()) fail(concat("in ", what, ": ", xml::fault_of_character(text)));
    return !error_;
}

void XmlWriter::check_attributes() {
    const auto name_at = [&](std::size_t i) { return view(attribute_names_[i]); };
    if (const auto repeat = xml::first_repeat(attribute_names_.size(), name_at)) {
        fail(concat("the attribute '", name_at(*repeat), "' is given twice"));
    }
    attribute_names_.clear();
}

void XmlWriter::end_start_tag() {
    if (!std::exchange(in_start_tag_, false)) return;
    check_attributes();
    body_ += '>';
}

void XmlWriter::begin_markup() {
    end_start_tag();
    if (open_.empty() || !open_.back().has_text) breaks_.push_back({body_.size(), open_.size()});
}

bool XmlWriter::begin_text(std::string_view text) {
    if (open_.empty()) fail("text cannot lie outside the root element");
    if (!check_characters(text, "the text")) return false;
    end_start_tag();
    open_.back().has_text = true;
    breaks_.resize(open_.back().first_break);
    return true;
}

} // namespace galley
