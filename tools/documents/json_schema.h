// JSON Schemas that accept what `complete` accepts. They are of draft-07, the latest that the
// common editors support in full, and spell every type out where it is used: two types may have one
// name.

#pragma once

#include <galley/data/type_info.h>

namespace galley {

struct SchemaOptions {
    /// Schemas of keys that the outermost struct may have besides its fields.
    DataNode other_keys = DataNode::object();

    /// Whether a reference to an entity may give a name. Otherwise it must be empty.
    bool names_entities = false;
};

/// The schema of a value of `type`, in any of its versions, with docs and defaults.
[[nodiscard]] DataNode schema_of(const TypeInfo& type, const SchemaOptions& options = {});

/// The schema of an object whose `_type`, or else `type`, names one of the structs among `types`,
/// and whose other keys are the fields of that.
[[nodiscard]] DataNode schema_of_any(std::span<const TypeInfo* const> types,
                                     const SchemaOptions& options = {});

/// A part of a schema that is written out in the program. `json` must be well-formed.
[[nodiscard]] DataNode schema_literal(std::string_view json);

/// `schema` as the content of a file.
[[nodiscard]] std::string schema_file(std::string_view title, const DataNode& schema);

} // namespace galley
