#include "documents/canonical.h"

#include "documents/json.h"
#include "documents/json_layout.h"
#include "documents/xml_file.h"

#include <galley/data/xml_writer.h>

#include <algorithm>

namespace galley {
namespace {

/// With no project there is no setting, so whatever any project may allow is taken.
constexpr std::uint32_t max_nesting = DocumentOptions::nesting_ceiling;

/// Whether the white space in `element` may mean something.
bool has_significant_space(XmlNode element) {
    const std::optional<XmlAttribute> space = element.attribute("xml:space");
    if (space && space->value() == "preserve") return true;
    const bool has_one_child = element.children().count() == 1;
    return std::ranges::any_of(element.children(), [&](XmlNode child) {
        // Nobody indents `<separator> </separator>` like that.
        if (child.is_space()) return has_one_child && child.text().find('\n') == std::string::npos;
        return child.kind() == XmlKind::text || child.kind() == XmlKind::cdata;
    });
}

void write_node(XmlWriter& out, XmlNode node, bool keeps_space);

void write_element(XmlWriter& out, XmlNode element, bool keeps_space) {
    out.open(element.name());
    for (const XmlAttribute attribute : element.attributes())
        out.attribute(attribute.name(), attribute.value());
    keeps_space = keeps_space || has_significant_space(element);
    if (keeps_space && !element.children().empty()) out.space(""); // so it gets no layout
    for (const XmlNode child : element.children()) write_node(out, child, keeps_space);
    out.close();
}

void write_node(XmlWriter& out, XmlNode node, bool keeps_space) {
    if (node.is_space()) {
        if (keeps_space) out.space(node.text());
        return;
    }
    switch (node.kind()) {
    case XmlKind::element: write_element(out, node, keeps_space); break;
    case XmlKind::text: out.text(node.text()); break;
    case XmlKind::cdata: out.cdata(node.text()); break;
    case XmlKind::comment: out.comment(node.text()); break;
    case XmlKind::instruction: out.instruction(node.name(), node.text()); break;
    case XmlKind::doctype: out.doctype(node.text()); break;
    }
}

} // namespace

Result<std::string> canonical_json(Bytes bytes) {
    GALLEY_TRY(read_json(bytes, {max_nesting}));
    GALLEY_LET(const std::string text, decode_text(bytes));
    return lay_out_json(text) + '\n';
}

Result<std::string> canonical_xml(Bytes bytes) {
    GALLEY_LET(const XmlDocument document,
               read_xml(bytes, {.max_nesting = max_nesting, .keep_markup = true}));
    XmlWriter out;
    for (const XmlNode node : document.children()) write_node(out, node, false);
    return out.finish();
}

} // namespace galley
