#include <galley/data/xml.h>

#include "data/xml_characters.h"
#include "data/xml_parser.h"

#include <algorithm>

namespace galley {
namespace {

constexpr std::size_t milestone_distance = 128;

/// Where the name or the content of a node starts in the text.
std::size_t offset_of(const xml::Cell* node, const xml::Storage& storage) {
    const bool is_copy = (node[1].second & xml::copied_flag) != 0;
    return is_copy ? storage.copy_at(node->first).offset : node->first;
}

const char* opening_quote(XmlAttribute attribute) {
    const char* at = attribute.name().data() + attribute.name().size();
    while (*at != '"' && *at != '\'') ++at;
    return at;
}

} // namespace

Result<XmlDocument> XmlDocument::parse(Bytes bytes, XmlOptions options) {
    auto storage = std::make_unique<xml::Storage>();
    storage->own_text = text_of(bytes);
    storage->text = storage->own_text;
    GALLEY_TRY(xml::parse(*storage, options, xml::Scanning::on));
    return XmlDocument(std::move(storage));
}

Result<XmlDocument> XmlDocument::parse_borrowed(Bytes bytes, XmlOptions options) {
    auto storage = std::make_unique<xml::Storage>();
    storage->text = text_of(bytes);
    GALLEY_TRY(xml::parse(*storage, options, xml::Scanning::on));
    return XmlDocument(std::move(storage));
}

XmlNode XmlDocument::root() const {
    auto node = children().begin();
    while (!(*node).is_element()) ++node;
    return *node;
}

bool XmlNode::is_space() const {
    if (kind() != Kind::text) return false;
    // Without `keep_markup`, text that starts as space may go on past a comment, or in CDATA.
    const std::string_view written = storage_->text.substr(offset_of(cells_, *storage_));
    const std::size_t size = xml::ascii_run(xml::Class::space, written);
    std::size_t pairs = 0;
    for (std::size_t i = 1; i < size; ++i) pairs += written.substr(i - 1, 2) == "\r\n" ? 1 : 0;
    return text().size() == size - pairs;
}

std::optional<XmlNode> XmlNode::element(std::string_view name) const {
    for (const XmlNode child : elements()) {
        if (child.name() == name) return child;
    }
    return std::nullopt;
}

std::string_view XmlNode::first_text() const {
    for (const XmlNode child : children()) {
        if (child.kind() == Kind::text || child.kind() == Kind::cdata) {
            return storage_->node_text(child.cells_);
        }
    }
    return {};
}

Position XmlLocator::position(XmlNode node) {
    std::size_t offset = offset_of(node.cells_, *storage_);
    if (node.kind() != XmlKind::text) offset = storage_->text.rfind('<', offset - 1);
    return position_of(&storage_->text[offset]);
}

Position XmlLocator::position(XmlAttribute attribute) {
    return position_of(&attribute.name().front());
}

Position XmlLocator::value_position(XmlAttribute attribute) {
    return position_of(opening_quote(attribute) + 1);
}

std::string_view XmlLocator::spelling(XmlAttribute attribute) const {
    const char* quote = opening_quote(attribute);
    const std::string_view rest(quote + 1, storage_->text.data() + storage_->text.size());
    return rest.substr(0, rest.find(*quote));
}

char XmlLocator::quote(XmlAttribute attribute) const {
    return *opening_quote(attribute);
}

Position XmlLocator::position_of(const char* place) {
    const std::string_view text = storage_->text;
    const auto offset = static_cast<std::size_t>(place - text.data());
    const auto walk_to = [&](std::size_t end) {
        last_position_ = xml::advance(last_position_, text, last_offset_, end);
        last_offset_ = end;
    };
    const std::size_t wanted = offset / milestone_distance;
    if (milestones_.empty()) milestones_.push_back(last_position_);
    const std::size_t nearest = std::min(wanted, milestones_.size() - 1);
    if (last_offset_ > offset || last_offset_ < nearest * milestone_distance) {
        last_offset_ = nearest * milestone_distance;
        last_position_ = milestones_[nearest];
    }
    while (milestones_.size() <= wanted) {
        walk_to(milestones_.size() * milestone_distance);
        milestones_.push_back(last_position_);
    }
    walk_to(offset);
    return last_position_;
}

} // namespace galley
