#include "processors/frame/frame_schema.h"

#include "documents/json_schema.h"
#include "processors/frame/frame_document.h"

#include <galley_internal/formats/frame_passes.h>

namespace galley {
namespace {

DataNode table_of(DataNode properties, DataNode required = DataNode::array()) {
    return DataNode::object({{"type", DataNode::array({"object", "null"})},
                             {"properties", std::move(properties)},
                             {"required", std::move(required)},
                             {"additionalProperties", false}});
}

/// The schemas of the fields of the struct `type`, by their names.
DataNode properties_of(const TypeInfo& type) {
    const DataNode schema = schema_of(type);
    const DataNode* properties = schema.find("properties");
    return properties != nullptr ? *properties : DataNode::object();
}

/// What holds for an entry of `passes` if it names `type`.
DataNode case_of(const TypeInfo& type) {
    DataNode settings = properties_of(type);
    DataNode slots = DataNode::object();
    DataNode required = DataNode::array();
    for (const FieldInfo& field : type.fields) {
        if (!slot_kind_of(*field.type)) continue;
        settings.remove(field.name);
        slots.set(field.name, DataNode::object({{"description", field.doc}, {"type", "string"}}));
        if (field.type->kind != TypeInfo::Kind::optional) required.push_back(field.name);
    }
    DataNode keys = DataNode::object({{"resources", table_of(std::move(slots), required)}});
    // Settings of an older version have keys of their own.
    if (type.previous == nullptr) keys.set("settings", table_of(std::move(settings)));
    const DataNode name =
        DataNode::object({{"pass", DataNode::object({{"const", pass_name_of(type)}})}});
    return DataNode::object({{"if", DataNode::object({{"properties", name}})},
                             {"then", DataNode::object({{"properties", std::move(keys)}})}});
}

DataNode pass_schema(const TypeRegistry& types) {
    DataNode names = DataNode::array();
    DataNode cases = DataNode::array();
    for (const auto& list : {builtin_pass_types(), types.types()}) {
        for (const TypeInfo* type : list) {
            if (pass_name_of(*type).empty()) continue;
            names.push_back(pass_name_of(*type));
            cases.push_back(case_of(*type));
        }
    }
    DataNode schema = table_of(DataNode::object({{"pass", DataNode::object({{"enum", names}})},
                                                 {"enabled", schema_of(type_of<bool>())},
                                                 {"resources", true},
                                                 {"settings", true}}),
                               DataNode::array({"pass"}));
    schema.set("allOf", std::move(cases));
    return schema;
}

} // namespace

DataNode frame_schema(const TypeRegistry& types) {
    DataNode image = properties_of(type_of<FrameImage>());
    image.remove("name");
    image.find("samples")->set("enum", DataNode::array({1, 4}));

    DataNode keys = properties_of(type_of<FrameOutline>());
    keys.remove("images");
    keys.set("version", DataNode::object({{"const", frame_document_version}}));
    keys.set("resources", table_of(DataNode::object()))
        .set("additionalProperties", table_of(std::move(image)));
    keys.set("passes", DataNode::object({{"type", "array"}, {"items", pass_schema(types)}}));
    return table_of(std::move(keys), DataNode::array({"version", "passes"}));
}

} // namespace galley
