#pragma once

#include <galley/data/xml.h>

namespace galley {

/// `XmlDocument::parse_borrowed`, which also names a Git LFS pointer or an unresolved merge, as the
/// readers of the other syntaxes do.
[[nodiscard]] Result<XmlDocument> read_xml(Bytes bytes, XmlOptions options = {});

} // namespace galley
