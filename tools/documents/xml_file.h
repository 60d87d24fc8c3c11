#pragma once

#include "documents/text_file.h"

#include <galley/data/xml.h>

namespace galley {

/// `XmlDocument::parse_borrowed`, where `options.max_nesting` is the setting that the readers of
/// the other syntaxes take, with their ceiling and their refusal.
[[nodiscard]] Result<XmlDocument> read_xml(Bytes bytes, XmlOptions options = {});

} // namespace galley
