#include "processors/material/written_values.h"

#include "processors/material/material_document.h"
#include "processors/material/parameter_buffer.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

/// Nothing unless `nodes` are from one to four numbers or booleans.
std::optional<std::vector<float>> vector_of(std::span<const DataNode> nodes) {
    if (nodes.empty() || nodes.size() > Float4().size()) return std::nullopt;
    std::vector<float> vector;
    for (const DataNode& node : nodes) {
        const std::optional<double> number =
            node.as_boolean() ? std::optional(*node.as_boolean() ? 1.0 : 0.0) : node.as_number();
        if (!number || !(std::abs(*number) <= double{std::numeric_limits<float>::max()}))
            return std::nullopt;
        vector.push_back(static_cast<float>(*number));
    }
    return vector;
}

} // namespace

Result<void> WrittenValues::declare(const DataNode::Member& entry) {
    const auto& [name, node, position] = entry;
    if (const DataNode* value = node.find("value")) { // or else a structure has such a member
        if (read_parameter_declaration(node, name)) return assign(name, *value);
    }
    if (!node.is_object()) return assign(name, node);
    for (const auto& [key, value, key_position] : node.members())
        GALLEY_TRY(declare({concat(name, '.', key), value, key_position}));
    return {};
}

Result<void> WrittenValues::assign(const std::string& name, const DataNode& node) {
    const std::vector<DataNode> color =
        components_of_color(node.as_string().value_or(""), node.position());
    std::optional<Vector> vector = vector_of(node.is_array()    ? node.items()
                                             : node.as_string() ? std::span(color)
                                                                : std::span(&node, 1));
    if (vector && !vectors_.contains(concat(name, "[0]"))) {
        set(name, *std::move(vector));
        return {};
    }
    if (!node.is_array() && !node.is_object()) {
        return Error{ErrorCode::invalid,
                     concat("the parameter '", name,
                            "' takes finite numbers, true, false or a colour such as '#rrggbb'"),
                     node.position()};
    }
    for (std::size_t i = 0; i < node.items().size(); ++i)
        GALLEY_TRY(assign(concat(name, '[', i, ']'), node.items()[i]));
    for (const DataNode::Member& member : node.members())
        GALLEY_TRY(assign(concat(name, '.', member.key), member.value));
    return {};
}

void WrittenValues::set(const std::string& name, Vector vector) {
    // An item of a short array, which was taken for a vector.
    if (const auto whole = vectors_.find(name.substr(0, name.rfind('[')));
        whole != vectors_.end() && vector.size() == 1) {
        for (std::size_t i = 0; i < whole->second.size(); ++i) {
            if (name != concat(whole->first, '[', i, ']')) continue;
            whole->second[i] = vector[0];
            return;
        }
    }
    Vector& held = vectors_[name];
    if (held.size() == 4 && vector.size() == 3) vector.push_back(1); // a colour without its alpha
    held = std::move(vector);
}

void WrittenValues::inherit(const MaterialParameter& parameter) {
    vectors_[std::string(parameter.name)].assign(parameter.value.begin(),
                                                 parameter.value.begin() + parameter.components);
}

void WrittenValues::map(const MaterialParameter& given) {
    const auto found = vectors_.find(given.name);
    if (found == vectors_.end()) return;
    Vector& held = found->second;
    const std::size_t count = std::min<std::size_t>(given.components, held.size());
    if (given.components == held.size() || count >= 3)
        std::copy_n(given.value.begin(), count, held.begin());
}

std::vector<MaterialParameter> WrittenValues::parameters() const {
    std::vector<MaterialParameter> parameters;
    parameters.reserve(vectors_.size());
    for (const auto& [name, vector] : vectors_) {
        parameters.push_back({name, {}, static_cast<std::uint32_t>(vector.size())});
        std::ranges::copy(vector, parameters.back().value.begin());
    }
    return parameters;
}

} // namespace galley
