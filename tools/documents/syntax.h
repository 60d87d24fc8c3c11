#pragma once

#include "documents/text_file.h"

#include <galley/data/data_node.h>

namespace galley {

enum class DocumentSyntax : std::uint8_t { json, toml, yaml, xml };

/// "JSON", "TOML", "YAML" or "XML".
[[nodiscard]] std::string_view name_of(DocumentSyntax syntax);

/// The syntax of a document, told by how its first line that is no comment starts; nothing if that
/// fits none. `head` may be any bytes, and need be only the start of the file.
[[nodiscard]] std::optional<DocumentSyntax> syntax_of(Bytes head);

/// `read_json`, `read_toml` or `read_yaml`. XML has no tree without a type, and is an error.
[[nodiscard]] Result<DataNode> read_tree(Bytes bytes, DocumentSyntax syntax,
                                         const DocumentOptions& options = {});

/// The libraries behind those readers with their versions, for `Handler::libraries`.
[[nodiscard]] std::string_view document_libraries();

} // namespace galley
