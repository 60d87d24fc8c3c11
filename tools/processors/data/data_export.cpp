#include "processors/data/data_export.h"

#include "documents/json.h"

#include <galley/core/text.h>
#include <galley/formats/data.h>

#include <cmath>

namespace galley {
namespace {

/// `write_json` would make it null, which means something else.
Result<void> check_is_finite(const DataNode& node, std::string_view key) {
    if (!std::isfinite(node.as_number().value_or(0)))
        return Error{ErrorCode::unsupported,
                     concat('\'', key, "' is infinite, which JSON cannot say")};
    for (const DataNode& item : node.items()) GALLEY_TRY(check_is_finite(item, key));
    for (const DataNode::Member& member : node.members())
        GALLEY_TRY(check_is_finite(member.value, member.key));
    return {};
}

} // namespace

Result<DataNode> describe_data(Bytes payload) {
    GALLEY_LET(const DataView data, DataView::open(payload));
    const TypeInfo& type = data.record().stored_type();
    return DataNode::object({{"data_type", type.name},
                             {"data_version", type.version},
                             {"value", data.record().to_node()}});
}

Result<Buffer> export_data(Bytes payload, std::string_view extension) {
    if (extension != "json" && extension != "data")
        return Error{ErrorCode::unsupported, "data is exported as JSON, to a .json or .data file"};
    GALLEY_LET(const DataView data, DataView::open(payload));
    const DataNode value = data.record().to_node();
    GALLEY_TRY(check_is_finite(value, "value"));
    DataNode document = DataNode::object(
        {{value.find("type") != nullptr ? "_type" : "type", data.record().stored_type().name}});
    for (const DataNode::Member& member : value.members()) document.set(member.key, member.value);
    return to_buffer(bytes_of(write_json(document, JsonStyle::indented) + '\n'));
}

} // namespace galley
