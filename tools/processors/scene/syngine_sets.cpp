#include "processors/scene/syngine_sets.h"

#include <galley/core/text.h>
#include <galley_internal/scene/scene_tree.h>

#include <algorithm>

namespace galley {
namespace {

/// Each attribute repeats the path of its element, so a small file could ask for any amount of
/// memory. This bounds the recursion too.
constexpr std::size_t longest_path = 1024;

bool is_attribute(const DataNode::Member& member) {
    return member.value.as_string() && !member.key.starts_with('#');
}

Result<void> flatten(const DataNode& element, const std::string& path,
                     std::vector<Attribute>& out) {
    if (path.size() > longest_path) {
        return Error{ErrorCode::limit,
                     concat("the path of this element in its attribute set is longer than ",
                            longest_path, " bytes"),
                     element.position()};
    }
    if (element.members().empty() && !path.empty()) out.push_back({path, ""});

    const auto first = static_cast<std::ptrdiff_t>(out.size());
    for (const DataNode::Member& member : element.members()) {
        if (is_attribute(member))
            out.push_back({path + member.key, std::string(*member.value.as_string())});
    }
    std::ranges::sort(out.begin() + first, out.end(), {}, &Attribute::name);

    Namesakes names;
    for (const DataNode::Member& member : element.members()) {
        if (is_attribute(member)) continue;
        // The reader's suffix for a repeated name counts the attributes too.
        const std::string name = path + names.next(member.key.substr(0, member.key.find('#', 1)));
        if (const std::optional<std::string_view> text = member.value.as_string()) {
            out.push_back({name, std::string(*text)});
        } else {
            GALLEY_TRY(flatten(member.value, name + '/', out));
        }
    }
    return {};
}

/// The value under `key` of `object`, which gets an empty array there if it has nothing.
DataNode& list_in(DataNode& object, std::string_view key) {
    DataNode* list = object.find(key);
    return list ? *list : object.set(std::string(key), DataNode::array());
}

} // namespace

Result<std::vector<Attribute>> flatten_element(const DataNode& element) {
    std::vector<Attribute> attributes;
    GALLEY_TRY(flatten(element, "", attributes));
    return attributes;
}

void add_attribute_sets(DataNode& part, std::vector<AttributeSet> sets) {
    // What is no list here is left for `load_scene` to refuse.
    DataNode& components = list_in(part, "components");
    if (!components.is_array()) return;
    const DataNode name = type_of<AttributeSets>().name;
    const std::span<DataNode> given = components.items();
    const auto own = std::ranges::find_if(given, [&](const DataNode& component) {
        const DataNode* type = component.find(type_key_of(component));
        return type && *type == name;
    });
    DataNode& list = list_in(
        own != given.end() ? *own : components.push_back(DataNode::object({{"type", name}})),
        "sets");
    if (!list.is_array()) return;

    std::ranges::sort(sets, {}, &AttributeSet::name);
    for (const AttributeSet& set : sets) list.push_back(to_node(set));
}

std::string Namesakes::next(std::string_view name) {
    const std::size_t count = ++counts_[std::string(name)];
    return count == 1 ? std::string(name) : concat(name, '#', count);
}

} // namespace galley
