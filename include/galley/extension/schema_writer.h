#pragma once

#include <galley/data/type_info.h>

namespace galley {

/// Writes types as a schema, from which another program makes descriptors with the same definition.
class SchemaWriter {
public:
    /// Adds `type` after all that it is made of, unless it is there, and gives what the schema
    /// calls it. The type must outlive the writer.
    std::string add(const TypeInfo& type);

    /// The same for a struct or an enum that documents may name.
    std::string add_registered(const TypeInfo& type);

    [[nodiscard]] const DataNode& schema() const { return schema_; }

    /// The structs and enums so far, in the order of the schema's entries.
    [[nodiscard]] std::span<const TypeInfo* const> types() const { return types_; }

private:
    DataNode field_entry(const FieldInfo& field);
    DataNode entry(const TypeInfo& type);

    DataNode schema_ = DataNode::object();
    std::vector<const TypeInfo*> types_;
};

} // namespace galley
