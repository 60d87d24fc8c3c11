// A `.data` document: the name of a registered type, and its fields.

#pragma once

#include "cook/interface/context.h"
#include "documents/syntax.h"

namespace galley {

/// The types that a document may name, from a context or a registry.
struct KnownTypes {
    FunctionRef<const TypeInfo*(std::string_view name)> find;
    FunctionRef<std::vector<std::string>()> names; ///< asked only for a suggestion
};

struct DataDocument {
    const TypeInfo* type = nullptr; ///< a struct
    DataNode fields;                ///< as they are written, for `complete`
};

/// The syntax that `source` seems to have. An error says why there is none.
[[nodiscard]] Result<DocumentSyntax> guess_syntax(Bytes source);

/// Finds the type, but does not check the fields against it.
[[nodiscard]] Result<DataDocument> read_data_document(Bytes source, DocumentSyntax syntax,
                                                      SourceLimits limits, const KnownTypes& types);

/// The JSON Schema of a document of any of `types`.
[[nodiscard]] DataNode data_schema(const TypeRegistry& types);

} // namespace galley
