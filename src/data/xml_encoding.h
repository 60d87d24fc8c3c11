#pragma once

#include <galley/core/result.h>
#include <galley/data/xml_cells.h>

namespace galley::xml {

/// Turns `storage.text` from a file's bytes into UTF-8 without a byte order mark, which is yet to
/// be checked, and gives the offset that follows the XML declaration.
[[nodiscard]] Result<std::size_t> decode(Storage& storage);

} // namespace galley::xml
