#pragma once

#include <galley/data/xml.h>

namespace galley::xml {

/// Whether the parser lets the SIMD scanner take what it can. The result is the same.
enum class Scanning : bool { off, on };

/// Fills `storage`, whose `text` views the bytes of a file.
[[nodiscard]] Result<void> parse(Storage& storage, XmlOptions options, Scanning scanning);

} // namespace galley::xml
