#include "processors/data/data_export.h"

#include "documents/json.h"

#include <galley/core/text.h>
#include <galley/formats/data.h>
#include <galley_internal/data/typed_node.h>

namespace galley {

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
    return json_document(with_type(data.record().stored_type().name, data.record().to_node()));
}

} // namespace galley
