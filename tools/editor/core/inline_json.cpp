#include "editor/core/inline_json.h"

#include "documents/json.h"

#include <galley/core/text.h>

#include <cmath>

namespace galley::editor {

std::string inline_json(const DataNode& node) {
    std::string text;
    const auto add = [&](const std::string& item) {
        text += concat(text.empty() ? "" : ", ", item);
    };
    for (const DataNode& item : node.items()) add(inline_json(item));
    for (const DataNode::Member& member : node.members())
        add(concat(write_json(member.key), ": ", inline_json(member.value)));
    if (node.is_array()) return concat('[', text, ']');
    if (node.is_object()) return concat('{', text, '}');

    // JSON has no word for it, but reads a number that is too large as one.
    const double number = node.as_number().value_or(0);
    if (std::isinf(number)) return number < 0 ? "-1e999" : "1e999";
    text = write_json(node);
    if (node.as_number() && text.ends_with(".0") && text != "-0.0") text.resize(text.size() - 2);
    return text;
}

} // namespace galley::editor
