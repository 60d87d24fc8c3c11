// What can be told of an asset only by reading the disk, so any thread may ask.

#pragma once

#include "cook/queries/why.h"
#include "editor/core/inventory.h"

#include <galley_internal/formats/cooked_file.h>

namespace galley::editor {

struct ChunkFacts {
    std::string tag;
    std::uint64_t size = 0;
};

struct PayloadFacts {
    CookedHeader header;
    std::vector<ChunkFacts> chunks; ///< none unless the payload is a container of them
    DataNode summary;               ///< as `galley inspect` has it
};

/// `inventory` has a plan, and lists `asset`.
[[nodiscard]] Result<PayloadFacts> read_payload_facts(const Inventory& inventory,
                                                      const CookedAsset& asset);

/// As `galley why`. `inventory` has a plan.
[[nodiscard]] Result<Explanation> explain_cook(const Inventory& inventory, std::string_view uri,
                                               JobSystem& jobs);

/// What the outputs of `file` refer to in other files, by address and each once.
[[nodiscard]] std::vector<CookedAsset::Edge> dependencies_of(const ListedFile& file);

} // namespace galley::editor
