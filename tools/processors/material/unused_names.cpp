#include "processors/material/unused_names.h"

#include "cook/interface/cook_only.h"
#include "documents/json.h"

#include <galley/core/text.h>

namespace galley {
namespace {

constexpr std::string_view fragment = unused_names_fragment.name;
constexpr std::string_view tables[] = {"parameters", "textures", "flags"};

bool has(const InstanceDraft& draft, std::string_view table, std::string_view name) {
    if (table == "parameters") return draft.material.find_parameter(name).has_value();
    if (table == "textures") return draft.material.find_slot(name).has_value();
    return draft.flags.contains(name);
}

/// An object of the tables, each with the names as its keys.
Result<DataNode> unused_names(Context& context, const Reference& material) {
    const Result<Bytes> payload =
        context.require({material.path, std::string(fragment), material.position});
    if (payload) return read_json(*payload);
    if (payload.error().code != ErrorCode::not_found) return payload.error();
    return DataNode::object();
}

} // namespace

void emit_unused_names(Context& context, const DataNode& declared, const DataNode& used) {
    DataNode unused = DataNode::object();
    for (const std::string_view table : tables) {
        const DataNode* kept = used.find(table);
        DataNode names = DataNode::object();
        for (const DataNode::Member& entry : members_of(declared, table))
            if (kept == nullptr || kept->find(entry.key) == nullptr) names.set(entry.key, true);
        if (!names.members().empty()) unused.set(std::string(table), std::move(names));
    }
    if (unused.members().empty()) return;
    context.emit(fragment, raw_type().code, to_buffer(bytes_of(write_json(unused))));
}

Result<void> drop_unused_names(Context& context, const InstanceDraft& draft, DataNode& root) {
    for (const std::string_view table : tables) {
        std::vector<DataNode::Member> strays;
        for (const DataNode::Member& entry : members_of(root, table))
            if (!has(draft, table, entry.key)) strays.push_back(entry);
        if (strays.empty()) continue;

        GALLEY_LET(const DataNode unused, unused_names(context, draft.material_reference));
        const DataNode* names = unused.find(table);
        for (const auto& [name, value, position] : strays) {
            if (names == nullptr || names->find(name) == nullptr) continue;
            context.report({.severity = Severity::warning,
                            .position = position,
                            .message = concat('\'', name, "' has no effect, since it does not ",
                                              "reach the surface of the graph ",
                                              draft.material_reference.path)});
            root.find(table)->remove(name);
        }
    }
    return {};
}

} // namespace galley
