// The same merge of three documents as for XML: see src/scene/text_revise.cpp.

#include "editor/level/json_revision.h"

#include "documents/json.h"
#include "editor/core/inline_json.h"
#include "editor/level/json_pieces.h"

#include <galley/core/text.h>
#include <galley_internal/scene/scene_revision.h>
#include <galley_internal/scene/tree_parts.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

namespace galley::editor {
namespace {

using Nodes = std::span<const DataNode>;

bool holds_objects(std::string_view key) {
    return key == "objects" || key == "children";
}

bool holds_values(std::string_view key) {
    return key == "components" || key == "settings" || key == "overrides";
}

bool agree_on(std::string_view key, const DataNode& one, const DataNode& other) {
    const DataNode *first = one.find(key), *second = other.find(key);
    return first && second ? *first == *second : first == second;
}

std::span<const JsonPiece> pieces_at(const JsonPiece& object, std::string_view key) {
    const auto found = std::ranges::find(object.items, object.node->find(key), &JsonPiece::node);
    return found == object.items.end() ? std::span<const JsonPiece>() : found->items;
}

std::uint64_t entity_of(const DataNode& object) {
    return *object.find(entity_key)->as_unsigned();
}

class JsonReviser {
public:
    JsonReviser(std::string_view line_end, TypeFinder find_type)
        : line_end_(line_end), find_type_(find_type) {}

    std::string revise(const JsonPiece& written, const DataNode& before, const DataNode& after) {
        pair_objects(written, before);
        note_survivors(after);
        return concat(written.lead, part({&written, before, after, ""}), written.trail);
    }

private:
    /// One JSON object in all three documents.
    struct Versions {
        const JsonPiece* written; ///< null for a new one
        const DataNode& before;
        const DataNode& after;
        std::string_view indent;
        bool afresh = false; ///< whether what was written no longer means what it did
    };
    struct Origin {
        const JsonPiece* written;
        const DataNode* before;
    };
    using Keyed = std::map<std::string, const DataNode*>;

    [[nodiscard]] const TypeInfo* type_of_component(const DataNode& component) const;
    [[nodiscard]] Keyed keyed(Nodes values) const;
    [[nodiscard]] bool can_amend(const DataNode& written, const DataNode& after) const;
    void pair_objects(const JsonPiece& written, const DataNode& before);
    void note_survivors(const DataNode& after);

    std::string part(Versions versions);
    std::string members(const Versions& versions, bool is_part);
    std::optional<std::string> member(const Versions& owner, const std::string& key,
                                      const JsonPiece* written, std::string_view indent);
    std::string values(const Versions& owner, const std::string& key, const JsonPiece* written,
                       std::string_view indent);
    std::string value(const Versions& versions, bool is_override);
    std::string objects(Nodes after, const JsonPiece* written, std::string_view indent);

    std::string_view line_end_;
    TypeFinder find_type_;
    const DataNode nothing_ = DataNode::object();
    std::unordered_map<std::uint64_t, Origin> origins_; ///< by entity
    std::unordered_set<const JsonPiece*> survivors_;
};

const TypeInfo* JsonReviser::type_of_component(const DataNode& component) const {
    const DataNode* name = component.find(type_key_of(component));
    return name ? find_type_(name->as_string().value_or("")) : nullptr;
}

JsonReviser::Keyed JsonReviser::keyed(Nodes values) const {
    Keyed found;
    std::map<std::string, std::size_t> namesakes;
    for (const DataNode& value : values) {
        const DataNode* name = value.find(type_key_of(value));
        const TypeInfo* type = type_of_component(value);
        const std::string key =
            type ? type->name : inline_json(name ? *name : *value.find("target"));
        found.emplace(concat(namesakes[key]++, ' ', key), &value);
    }
    return found;
}

/// Not if it is of another version, or has fields under former names.
bool JsonReviser::can_amend(const DataNode& written, const DataNode& after) const {
    const TypeInfo* type = type_of_component(written);
    const auto is_former = [&](const DataNode::Member& member) {
        const FieldInfo* field = type ? type->field(member.key) : nullptr;
        return field && field->name != member.key;
    };
    return agree_on(version_key, written, after) && agree_on("_type", written, after) &&
           std::ranges::none_of(written.members(), is_former);
}

void JsonReviser::pair_objects(const JsonPiece& written, const DataNode& before) {
    for (const std::string_view key : {"objects", "children"}) {
        const std::span<const JsonPiece> theirs = pieces_at(written, key);
        const Nodes ours = list_of(before, key);
        for (std::size_t i = 0; i < std::min(theirs.size(), ours.size()); ++i) {
            origins_.emplace(entity_of(ours[i]), Origin{&theirs[i], &ours[i]});
            pair_objects(theirs[i], ours[i]);
        }
    }
    for (const JsonPiece& change : pieces_at(written, "overrides")) {
        for (const DataNode& ours : list_of(before, "overrides")) {
            if (agree_on("target", *change.node, ours)) pair_objects(change, ours);
        }
    }
}

void JsonReviser::note_survivors(const DataNode& after) {
    const auto origin = after.find(entity_key) ? origins_.find(entity_of(after)) : origins_.end();
    if (origin != origins_.end()) survivors_.insert(origin->second.written);
    for (const std::string_view key : {"objects", "children", "overrides"}) {
        for (const DataNode& inner : list_of(after, key)) note_survivors(inner);
    }
}

std::string JsonReviser::part(Versions versions) {
    const auto& [written, before, after, indent, afresh] = versions;
    if (written && !afresh && before == after) return std::string(written->value);
    // A component that is removed and then given starts from its defaults, which no trace does.
    versions.afresh |= !agree_on("prefab", before, after) ||
                       (written && !agree_on("remove", *written->node, before));
    return members(versions, true);
}

std::string JsonReviser::members(const Versions& versions, bool is_part) {
    const auto& [written, before, after, indent, afresh] = versions;
    const DataNode& said = written ? *written->node : nothing_;
    JsonListWriter out(written, "{}", indent, line_end_);
    const auto text_for = [&](const std::string& key, const JsonPiece* piece,
                              std::string_view line) -> std::optional<std::string> {
        if (is_part) return member(versions, key, piece, line);
        if (agree_on(key, before, after))
            return piece ? std::optional(std::string(piece->value)) : std::nullopt;
        return after.find(key) ? std::optional(inline_json(*after.find(key))) : std::nullopt;
    };
    for (std::size_t i = 0; i < said.members().size(); ++i) {
        const JsonPiece& piece = written->items[i];
        const auto text =
            text_for(said.members()[i].key, &piece, indent_of(piece).value_or(indent));
        text ? out.keep(piece, *text) : out.drop(piece);
    }
    for (const auto& [key, value, position] : after.members()) {
        if (said.find(key) || key == entity_key || key == namesakes_key) continue;
        const bool wants_line = is_part && (!written || holds_objects(key) || holds_values(key));
        if (const auto text = text_for(key, nullptr, out.item_indent()))
            out.add(concat(write_json(key), ": ", *text), wants_line);
    }
    return std::move(out).finish();
}

/// Of a part. Nothing if it is to have no such member.
std::optional<std::string> JsonReviser::member(const Versions& owner, const std::string& key,
                                               const JsonPiece* written, std::string_view indent) {
    const DataNode* wanted = owner.after.find(key);
    if (!wanted && owner.after.find("deleted")) return {}; // not even an empty list may stay
    if (key == "id" && wanted && !written && !agree_on(namesakes_key, owner.before, owner.after))
        return inline_json(*wanted);
    const DataNode& said = owner.written ? *owner.written->node : nothing_;
    const bool is_list = holds_objects(key) || holds_values(key);
    const bool stays = owner.afresh ? !is_list && agree_on(key, said, owner.after)
                                    : agree_on(key, owner.before, owner.after);
    // Those that say nothing are in neither trace, and could contradict what else has changed.
    if (stays && !(written && holds_values(key)))
        return written ? std::optional(std::string(written->value)) : std::nullopt;
    if (!wanted && !(written && is_list)) return {};
    if (holds_objects(key)) return objects(list_of(owner.after, key), written, indent);
    return holds_values(key) ? values(owner, key, written, indent) : inline_json(*wanted);
}

std::string JsonReviser::values(const Versions& owner, const std::string& key,
                                const JsonPiece* written, std::string_view indent) {
    const bool are_overrides = key == "overrides";
    const Keyed theirs = keyed(written ? written->node->items() : Nodes());
    const Keyed was = keyed(owner.afresh ? Nodes() : list_of(owner.before, key));
    const Keyed is = keyed(list_of(owner.after, key));
    const auto twin = [](const Keyed& from, const DataNode* node, const Keyed& in) {
        const auto found =
            in.find(std::ranges::find(from, node, &Keyed::value_type::second)->first);
        return found == in.end() ? nullptr : found->second;
    };
    const bool has_changed = owner.afresh || !agree_on(key, owner.before, owner.after) ||
                             !agree_on("remove", owner.before, owner.after);

    JsonListWriter out(written, "[]", indent, line_end_);
    for (const JsonPiece& piece : written ? written->items : std::span<const JsonPiece>()) {
        const DataNode *before = twin(theirs, piece.node, was),
                       *after = twin(theirs, piece.node, is);
        const std::string_view line = indent_of(piece).value_or(indent);
        if (after) {
            out.keep(piece, value({&piece, before ? *before : nothing_, *after, line, !before},
                                  are_overrides));
        } else {
            has_changed ? out.drop(piece) : out.keep(piece, piece.value);
        }
    }
    for (const DataNode& after : list_of(owner.after, key)) {
        if (twin(is, &after, theirs)) continue;
        out.add(value({nullptr, nothing_, after, out.item_indent(), true}, are_overrides), true);
    }
    return std::move(out).finish();
}

std::string JsonReviser::value(const Versions& versions, bool is_override) {
    const auto& [written, before, after, indent, afresh] = versions;
    if (is_override) return part(versions);
    if (!afresh && before == after) return std::string(written->value);
    if (!afresh && can_amend(*written->node, after)) return members(versions, false);
    return inline_json(after);
}

std::string JsonReviser::objects(Nodes after, const JsonPiece* written, std::string_view indent) {
    JsonListWriter out(written, "[]", indent, line_end_);
    const std::span<const JsonPiece> theirs =
        written ? written->items : std::span<const JsonPiece>();
    std::size_t passed = 0;
    const auto pass_to = [&](std::size_t end) {
        for (; passed < end; ++passed) {
            if (!survivors_.contains(&theirs[passed])) out.drop(theirs[passed]);
        }
    };
    for (const DataNode& object : after) {
        const auto origin = origins_.find(entity_of(object));
        if (origin == origins_.end()) {
            out.add(part({nullptr, nothing_, object, out.item_indent(), true}), true);
            continue;
        }
        const auto [piece, before] = origin->second;
        const bool stays =
            !std::less()(piece, theirs.data()) && std::less()(piece, theirs.data() + theirs.size());
        const std::string_view line = indent_of(*piece).value_or(stays ? indent : "");
        const std::string text = part({piece, *before, object, line});
        if (stays) pass_to(static_cast<std::size_t>(piece - theirs.data()));
        stays ? out.keep(*piece, text) : out.adopt(*piece, text);
    }
    pass_to(theirs.size());
    return std::move(out).finish();
}

} // namespace

Result<std::string> revise_scene_json(Bytes written, const SceneTree& before,
                                      const SceneTree& after, TypeFinder find_type) {
    std::string text(text_of(written));
    if (encoding_of(written) != Encoding::utf8) {
        GALLEY_LET(text, decode_text(written));
    }
    GALLEY_LET(const DataNode tree, read_json(written));
    const std::string_view line_end = text.find("\r\n") == text.npos ? "\n" : "\r\n";
    return JsonReviser(line_end, find_type).revise(scan_json(text, tree), before.root, after.root);
}

} // namespace galley::editor
