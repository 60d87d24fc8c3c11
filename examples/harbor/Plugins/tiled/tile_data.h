// The tiles of a layer, in each of the format's encodings.
#pragma once

#include "document.h"

namespace tiled {

/// Exactly `count` placed tiles from `holder`, which is `data` itself or one of its chunks.
[[nodiscard]] Result<std::vector<std::uint32_t>> read_tiles(Document& document, XmlNode data,
                                                            XmlNode holder, std::size_t count);

} // namespace tiled
