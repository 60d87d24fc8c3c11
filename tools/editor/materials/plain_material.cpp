#include "editor/materials/plain_material.h"

#include "cook/project/source_tree.h"
#include "documents/json.h"
#include "documents/syntax.h"
#include "os/path.h"
#include "processors/material/material_document.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>
#include <set>

namespace galley::editor {
namespace {

using FieldOf = NodeField (*)(const DataNode& root, const std::string& name);

NodeField field_of_flag(const DataNode& root, const std::string& name) {
    const KeyPath path = {"flags", name};
    const DataNode* value = value_at(root, path);
    return value != nullptr ? field_of_value(*value, path, false) : NodeField();
}

/// A row for each entry of `table`, with the value of the youngest in `lineage` that has one.
std::vector<NodeRow> rows_of(std::span<const DataNode> lineage, const std::string& table,
                             FieldOf field_of) {
    std::vector<NodeRow> rows;
    for (const DataNode& root : lineage) {
        for (const DataNode::Member& entry : members_of(root, table)) {
            NodeRow row = {.name = entry.key,
                           .field = field_of(root, entry.key),
                           .hint = write_json(entry.value)};
            if (&root != &lineage.back()) {
                row.field.path = {table, entry.key};
                row.field.is_written = false;
            }
            const auto older = std::ranges::find(rows, entry.key, &NodeRow::name);
            if (older == rows.end()) {
                rows.push_back(std::move(row));
                continue;
            }
            row.field.range = older->field.range;
            row.field.is_override = row.field.is_written;
            const bool has_color =
                older->field.kind == NodeField::Kind::color && row.field.value.items().size() >= 3;
            if (has_color) row.field.kind = NodeField::Kind::color;
            *older = std::move(row);
        }
    }
    return rows;
}

} // namespace

Result<void> PlainMaterial::check(std::string_view text) const {
    GALLEY_TRY(read_material_document(bytes_of(text), {}));
    return {};
}

std::vector<DataNode> PlainMaterial::lineage_of(const DataNode& root) const {
    std::vector<DataNode> lineage = {root};
    std::string child = uri();
    for (std::set<std::string> seen = {child};
         const DataNode* parent = lineage.front().find("parent");) {
        const std::string_view written = parent->as_string().value_or("");
        const Result<std::string> found = resolve_uri(child, written.substr(0, written.find('#')));
        // A model's material is a parent too, but has no text.
        if (!found || !ascii_lower(extension_of(*found)).starts_with("mat") ||
            !seen.insert(*found).second)
            break;
        child = *found;
        const Result<Buffer> bytes = read_file(path_of_(child).value_or(""));
        Result<DataNode> tree = bytes ? read_material_document(*bytes, {}) : bytes.error();
        if (!tree) break;
        lineage.insert(lineage.begin(), *std::move(tree));
    }
    return lineage;
}

Diagram PlainMaterial::make_diagram(const DataNode& root) const {
    const bool is_instance = root.find("parent") != nullptr;
    const DataNode* base = root.find(is_instance ? "parent" : "shader");
    if (base != nullptr && !base->items().empty()) base = &base->items().back();
    DiagramNode output = {
        .id = is_instance ? "parent" : "shader",
        .title = std::string(name_of_file(base ? base->as_string().value_or("") : "no shader")),
        .category = "Output",
        .description = "Its code decides what is done with these values"};

    const std::vector<DataNode> lineage = lineage_of(root);
    Diagram diagram;
    for (NodeRow& slot : rows_of(lineage, "textures", field_of_texture)) {
        const std::string name = std::exchange(slot.name, "texture");
        output.rows.push_back({name, PinType::float4, Wire{diagram.nodes.size(), 0}});
        diagram.nodes.push_back({.id = concat("texture ", name),
                                 .title = name,
                                 .category = "Textures",
                                 .outputs = {{"rgba", PinType::float4}},
                                 .rows = {std::move(slot)}});
    }
    std::ranges::move(rows_of(lineage, "parameters", field_of_parameter),
                      std::back_inserter(output.rows));
    std::ranges::move(rows_of(lineage, "flags", field_of_flag), std::back_inserter(output.rows));
    if (!is_instance) add_state_rows(root, output.rows);
    diagram.nodes.push_back(std::move(output));
    return diagram;
}

Result<std::string> PlainMaterial::with_value(const KeyPath& path, const DataNode& value) const {
    const bool is_json = syntax_of(bytes_of(text())) == DocumentSyntax::json;
    return (is_json ? with_json_value : with_toml_value)(text(), path, value);
}

} // namespace galley::editor
