// A merge of three documents: the one that was `written`, and the canonical forms of the world
// `before` and `after` its edits. Objects are the same if their entities are, wherever they lie.
// Components, overrides and the rest are the same if they have one key in the same object.
#include <galley_internal/scene/scene_revision.h>

#include <galley/core/text.h>

#include "scene/text_layout.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace galley {
namespace {

using namespace text;
using Element = MarkupElement;
using Elements = std::vector<const Element*>;
using Keyed = std::map<std::string, const Element*>;

bool is_object(const Element& element) {
    return element.name == "GameObject" || element.name == "Folder";
}

bool is_wrapper(const Element& element) {
    return element.name == "Children" || element.name == "Settings";
}

bool has_one(const auto& elements, std::string_view name) {
    return std::ranges::find(elements, name, &Element::name) != elements.end();
}

/// What `part` holds, with or without a wrapper: the objects and folders, or all else.
Elements inside(const Element& part, bool objects) {
    Elements found;
    for (const Element& child : part.children) {
        for (const Element& item : is_wrapper(child) ? child.children : std::span(&child, 1)) {
            if (is_object(item) == objects) found.push_back(&item);
        }
    }
    return found;
}

std::string_view entity_of(const Element& object) {
    return object.attribute(entity_key).value_or("");
}

bool say_the_same(std::optional<std::string_view> one, std::optional<std::string_view> other) {
    return one && other ? meaning_of(*one) == meaning_of(*other) : one == other;
}

/// For canonical elements, whose indentation may differ.
bool are_equal(const Element& one, const Element& other) {
    const auto same = [](const MarkupAttribute& left, const MarkupAttribute& right) {
        return left.name == right.name && left.value == right.value;
    };
    if (one.has_text || other.has_text) return one.whole == other.whole;
    return one.name == other.name && std::ranges::equal(one.attributes, other.attributes, same) &&
           std::ranges::equal(one.children, other.children, are_equal);
}

const Element* find(const Keyed& values, const std::string& key) {
    const auto found = values.find(key);
    return found == values.end() ? nullptr : found->second;
}

/// One thing in all three documents.
struct Versions {
    const Element& written;
    const Element& before;
    const Element& after;
};

/// The root, an object, a folder or an override, while it is being written.
struct Part {
    /// What becomes of a written element that is no object.
    struct Fate {
        const Element* before = nullptr;
        const Element* after = nullptr;
    };

    const Element& written;
    bool has_changed = false; ///< in more than the objects that it holds
    bool afresh = false;      ///< whether what was written no longer means what it did
    std::unordered_map<const Element*, Fate> fates = {};
    Elements new_values = {}; ///< yet to be written
    Elements objects = {};    ///< as it is to hold them
    std::size_t objects_done = 0;
    const Element* object_holder = nullptr; ///< itself or its last wrapper, for new objects
};

class Reviser {
public:
    Reviser(const Versions& root, TypeFinder find_type)
        : find_type_(find_type), out_(root.written) {
        pair_objects(root.written, root.before);
        place_objects(root.after);
        out_.verbatim(root.written.lead);
        write_part(root, false);
        out_.verbatim(root.written.trail);
    }

    [[nodiscard]] std::string finish() && { return std::move(out_).finish(); }

private:
    struct Origin {
        const Element* written;
        const Element* before;
        const Element* written_parent;
    };
    struct Place {
        const Element* after;
        std::size_t index; ///< among the objects of its new parent
    };

    [[nodiscard]] const TypeInfo* type_of_component(const Element& component) const;
    [[nodiscard]] std::string key_of(const Element& value) const;
    [[nodiscard]] Keyed values_of(const Element& part) const;
    [[nodiscard]] bool can_amend(const Versions& component) const;
    [[nodiscard]] Part plan(const Versions& versions, bool afresh) const;
    void pair_objects(const Element& written, const Element& before);
    void place_objects(const Element& after);

    void write_tag(const Versions& versions, bool afresh);
    void write_part(const Versions& versions, bool afresh);
    void write_content(Part& part, const Element& holder, const std::string& indent);
    void write_wrapper(Part& part, const Element& wrapper);
    void write_value(const Part& part, const Element& written);
    void write_in_place_of(Part& part, const Element& written, const std::string& indent);
    void write_objects(Part& part, std::size_t end, const std::string& indent);
    void write_object(const Element& after, const Element* parent, const std::string& indent);
    void write_new_values(Part& part, std::string_view name, const std::string& indent);
    void write_new(const Element& after);
    void wrap(std::string_view name, const std::string& indent,
              FunctionRef<void(const std::string&)> content);

    TypeFinder find_type_;
    MarkupLayout out_;
    std::unordered_map<std::string_view, Origin> origins_; ///< by entity
    std::unordered_map<const Element*, Place> places_;     ///< in `after`, of written objects
};

const TypeInfo* Reviser::type_of_component(const Element& component) const {
    const auto name = component.attribute("_type");
    return find_type_(meaning_of(name ? *name : component.attribute("type").value_or("")));
}

std::string Reviser::key_of(const Element& value) const {
    if (const TypeInfo* type = value.name == "Component" ? type_of_component(value) : nullptr)
        return concat(value.name, ' ', type->name);
    for (const std::string_view key : {"_type", "type", "target", "path"}) {
        if (const auto text = value.attribute(key))
            return concat(value.name, ' ', meaning_of(*text));
    }
    return std::string(value.name);
}

Keyed Reviser::values_of(const Element& part) const {
    Keyed values;
    std::map<std::string, std::size_t> namesakes;
    for (const Element* value : inside(part, false)) {
        const std::string key = key_of(*value);
        values.emplace(concat(namesakes[key]++, ' ', key), value);
    }
    return values;
}

void Reviser::pair_objects(const Element& written, const Element& before) {
    const Elements theirs = inside(written, true), ours = inside(before, true);
    for (std::size_t i = 0; i < std::min(theirs.size(), ours.size()); ++i) {
        origins_.emplace(entity_of(*ours[i]), Origin{theirs[i], ours[i], &written});
        pair_objects(*theirs[i], *ours[i]);
    }
    if (!before.attribute("prefab")) return;
    const Keyed values = values_of(before);
    for (const auto& [key, change] : values_of(written)) {
        if (const Element* ours_too = find(values, key)) pair_objects(*change, *ours_too);
    }
}

void Reviser::place_objects(const Element& after) {
    const Elements objects = inside(after, true);
    for (std::size_t i = 0; i < objects.size(); ++i) {
        if (const auto origin = origins_.find(entity_of(*objects[i])); origin != origins_.end())
            places_.emplace(origin->second.written, Place{objects[i], i});
        place_objects(*objects[i]);
    }
    for (const Element& change : after.children) {
        if (change.name == "Override") place_objects(change);
    }
}

/// Whether setting attributes makes the written component say what the new one does. It does not
/// for one of another version, or with fields under former names or spelled as elements.
bool Reviser::can_amend(const Versions& component) const {
    const auto& [written, before, after] = component;
    const TypeInfo* type = type_of_component(written);
    for (const Element* version : {&written, &before, &after}) {
        for (const MarkupAttribute& attribute : version->attributes) {
            const std::string_view name = attribute.name;
            const FieldInfo* field = type ? type->field(name) : nullptr;
            if (field && field->name != name) return false;
            if (has_one(written.children, name)) return false;
            if (!name.starts_with('_')) continue;
            if (!say_the_same(written.attribute(name), after.attribute(name))) return false;
        }
    }
    return std::ranges::equal(before.children, after.children, are_equal);
}

Part Reviser::plan(const Versions& versions, bool afresh) const {
    const auto& [written, before, after] = versions;
    const Keyed was = values_of(before), is = values_of(after), theirs = values_of(written);
    const auto same = [](const auto& one, const auto& other) {
        return one.first == other.first && are_equal(*one.second, *other.second);
    };
    Part part = {written};
    part.has_changed = !std::ranges::equal(was, is, same) ||
                       before.attribute("remove") != after.attribute("remove");
    // A component that is removed and then given starts from its defaults, which no trace does.
    part.afresh = afresh || before.attribute("prefab") != after.attribute("prefab") ||
                  (part.has_changed &&
                   !say_the_same(written.attribute("remove"), before.attribute("remove")));

    for (const auto& [key, value] : theirs) part.fates[value] = {find(was, key), find(is, key)};
    for (const auto& [key, value] : is) {
        const Element* old = part.afresh ? nullptr : find(was, key);
        if (!theirs.contains(key) && !(old && are_equal(*old, *value)))
            part.new_values.push_back(value);
    }
    std::ranges::sort(part.new_values, {}, [](auto* value) { return value->whole.data(); });

    part.objects = inside(after, true);
    if (written.name != "GameObject" && written.name != "Override") part.object_holder = &written;
    for (const Element& child : written.children) {
        if (child.name == "Children") part.object_holder = &child;
        if (is_object(child)) part.object_holder = &written;
    }
    return part;
}

void Reviser::write_tag(const Versions& versions, bool afresh) {
    const auto& [written, before, after] = versions;
    const Element& base = afresh ? written : before;
    out_.open(written.name);
    for (const MarkupAttribute& attribute : written.attributes) {
        const auto wanted = after.attribute(attribute.name);
        if (say_the_same(base.attribute(attribute.name), wanted)) {
            out_.attribute(attribute);
        } else if (wanted) {
            out_.attribute(attribute, *wanted);
        }
    }
    const bool needs_id = before.attribute(namesakes_key) != after.attribute(namesakes_key);
    for (const MarkupAttribute& attribute : after.attributes) {
        const std::string_view name = attribute.name;
        if (name == entity_key || name == namesakes_key || written.attribute(name)) continue;
        if (base.attribute(name) != attribute.value || (needs_id && name == "id"))
            out_.add_attribute(attribute);
    }
}

void Reviser::write_part(const Versions& versions, bool afresh) {
    const Element& written = versions.written;
    Part part = plan(versions, afresh);
    const std::string own_indent = out_.indent(), indent = out_.indent_inside(written);
    write_tag(versions, part.afresh);
    out_.enclose(written, own_indent, [&] {
        if (written.name == "Level" && !has_one(written.children, "Settings") &&
            has_one(part.new_values, "Component")) {
            wrap("Settings", indent,
                 [&](const std::string& inner) { write_new_values(part, "Component", inner); });
        }
        write_content(part, written, indent);
        if (part.objects_done == part.objects.size()) return;
        wrap("Children", indent,
             [&](const std::string& inner) { write_objects(part, part.objects.size(), inner); });
    });
}

/// `holder` is the part's own element, or a wrapper in it.
void Reviser::write_content(Part& part, const Element& holder, const std::string& indent) {
    const bool takes_new_values = holder.name == "GameObject" || holder.name == "Override";
    for (const Element& child : holder.children) {
        if (takes_new_values && child.name == "Override")
            write_new_values(part, "Component", indent);
        if (takes_new_values && child.name == "Children") write_new_values(part, {}, indent);
        if (is_wrapper(child)) {
            write_wrapper(part, child);
        } else if (is_object(child)) {
            write_in_place_of(part, child, indent);
        } else {
            write_value(part, child);
        }
    }
    if (holder.name == "Settings") write_new_values(part, "Component", indent);
    if (&holder == &part.written) write_new_values(part, {}, indent);
    if (&holder == part.object_holder) write_objects(part, part.objects.size(), indent);
}

void Reviser::write_wrapper(Part& part, const Element& wrapper) {
    out_.filler(wrapper.lead);
    const std::string own_indent = out_.indent(), indent = out_.indent_inside(wrapper);
    out_.open(wrapper.name);
    out_.enclose(wrapper, own_indent, [&] { write_content(part, wrapper, indent); });
    out_.filler(wrapper.trail);
}

void Reviser::write_value(const Part& part, const Element& written) {
    const auto [before, after] = part.fates.find(&written)->second;
    // One that says nothing is in neither trace, and could contradict what has changed around it.
    const bool is_idle = written.name == "Component" || written.name == "Override";
    if (!after && (before || (is_idle && (part.has_changed || part.afresh))))
        return out_.remains_of(written);

    out_.filler(written.lead);
    const bool is_known = before && !part.afresh;
    if (after && written.name == "Override") {
        write_part({written, before ? *before : *after, *after}, !is_known);
    } else if (!after || (is_known && are_equal(*before, *after))) {
        out_.copy(written);
    } else if (is_known && written.name == "Component" && can_amend({written, *before, *after})) {
        write_tag({written, *before, *after}, false);
        out_.copy_content(written);
    } else {
        write_new(*after);
    }
    out_.filler(written.trail);
}

/// An object that stays with its parent takes all that are to come before it along.
void Reviser::write_in_place_of(Part& part, const Element& written, const std::string& indent) {
    const auto place = places_.find(&written);
    if (place == places_.end()) return out_.remains_of(written);
    const auto [after, index] = place->second;
    if (index < part.objects.size() && part.objects[index] == after)
        write_objects(part, index + 1, indent);
}

void Reviser::write_objects(Part& part, std::size_t end, const std::string& indent) {
    while (part.objects_done < end)
        write_object(*part.objects[part.objects_done++], &part.written, indent);
}

void Reviser::write_object(const Element& after, const Element* parent, const std::string& indent) {
    const auto found = origins_.find(entity_of(after));
    if (found == origins_.end() || found->second.written->name != after.name) {
        out_.line(indent);
        return write_new(after);
    }
    const Origin& origin = found->second;
    const auto write = [&] {
        write_part({*origin.written, *origin.before, after}, false);
        out_.filler(origin.written->trail);
    };
    if (origin.written_parent != parent) return out_.move(*origin.written, indent, write);
    out_.filler(origin.written->lead);
    write();
}

/// Those called `name`, or all if that is empty.
void Reviser::write_new_values(Part& part, std::string_view name, const std::string& indent) {
    const auto is_due = [&](const Element* value) { return name.empty() || value->name == name; };
    for (const Element* value : part.new_values) {
        if (!is_due(value)) continue;
        out_.line(indent);
        write_new(*value);
    }
    std::erase_if(part.new_values, is_due);
}

void Reviser::write_new(const Element& after) {
    if (after.has_text && !is_object(after)) return out_.verbatim(after.whole);
    const Element blank = {{}, after.name};
    const std::string own_indent = out_.indent(), indent = out_.indent_inside(blank);
    write_tag({blank, blank, after}, true);
    out_.enclose(blank, own_indent, [&] {
        for (const Element& child : after.children) {
            if (is_object(child)) {
                write_object(child, nullptr, indent);
            } else if (!is_wrapper(child) || !child.children.empty()) {
                out_.line(indent);
                write_new(child);
            }
        }
    });
}

void Reviser::wrap(std::string_view name, const std::string& indent,
                   FunctionRef<void(const std::string&)> content) {
    const Element blank = {{}, name};
    out_.line(indent);
    const std::string inner = out_.indent_inside(blank);
    out_.open(name);
    out_.enclose(blank, indent, [&] { content(inner); });
}

} // namespace

Result<std::string> revise_scene_xml(std::string_view written, const SceneTree& before,
                                     const SceneTree& after, TypeFinder find_type) {
    GALLEY_LET(const std::string old_form, write_scene_xml(before, find_type));
    GALLEY_LET(const std::string new_form, write_scene_xml(after, find_type));
    if (old_form == new_form) return std::string(written);
    return Reviser({scan_markup(written), scan_markup(old_form), scan_markup(new_form)}, find_type)
        .finish();
}

Result<std::string> write_traced_xml(const SceneTree& tree, TypeFinder find_type) {
    const SceneTree nothing = {tree.kind, DataNode::object()};
    GALLEY_LET(const std::string blank, write_scene_xml(nothing, find_type));
    return revise_scene_xml(blank, nothing, tree, find_type);
}

} // namespace galley
