// The one way in which `galley fmt` writes a document: UTF-8, with `\n` after every line. Both
// functions keep comments, order and meaning, and leave their own output as it is.

#pragma once

#include "documents/text_file.h"

namespace galley {

/// The JSON in `bytes` in the layout of `JsonStyle::indented`, without trailing commas. Numbers and
/// strings stay as they are spelled. The error is that of `read_json`.
[[nodiscard]] Result<std::string> canonical_json(Bytes bytes);

/// The XML in `bytes` as `XmlWriter` writes it. White space stays inside an element that has text
/// or `xml:space="preserve"`. The error is that of `XmlDocument::parse`.
[[nodiscard]] Result<std::string> canonical_xml(Bytes bytes);

} // namespace galley
