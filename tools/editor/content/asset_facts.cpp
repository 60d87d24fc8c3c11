#include "editor/content/asset_facts.h"

#include "os/open_file.h"
#include "os/path.h"
#include "processors/builtin/builtin.h"

#include <galley/core/text.h>
#include <galley_internal/formats/chunks.h>

#include <algorithm>

namespace galley::editor {
namespace {

Result<MappedFile> map_cooked(const Inventory& inventory, const CookedAsset& asset) {
    const Plan& plan = *inventory.plan();
    return MappedFile::open(
        join_path(plan.project().cooked_folder(plan.flavor()),
                  cooked_path(asset.alias_of.empty() ? asset.address : asset.alias_of)));
}

/// A game asks for chunks by their tags, so `ChunkView` lists none. It has checked the table.
std::vector<ChunkFacts> chunks_of(Bytes payload) {
    constexpr std::size_t head_size = 16;
    constexpr std::size_t row_size = 24;
    if (!ChunkView::open(payload)) return {};
    std::vector<ChunkFacts> chunks(load<std::uint32_t>(payload.data() + 4));
    for (std::size_t index = 0; index < chunks.size(); ++index) {
        const Bytes row = payload.subspan(head_size + index * row_size, row_size);
        chunks[index] = {printable(text_of(row.first(4))), load<std::uint64_t>(row.data() + 16)};
    }
    return chunks;
}

} // namespace

Result<PayloadFacts> read_payload_facts(const Inventory& inventory, const CookedAsset& asset) {
    const auto payload_at = [&](std::string_view address) -> Result<Buffer> {
        const CookedAsset* other = inventory.asset(address);
        if (other == nullptr) return Error{ErrorCode::not_found, concat(address, " is not cooked")};
        GALLEY_LET(const MappedFile mapped, map_cooked(inventory, *other));
        GALLEY_LET(const CookedFile cooked, CookedFile::open(mapped.bytes()));
        return to_buffer(cooked.payload);
    };
    GALLEY_LET(const MappedFile mapped, map_cooked(inventory, asset));
    GALLEY_LET(const CookedFile file, CookedFile::open(mapped.bytes()));
    GALLEY_LET(DataNode summary, describe_payload(file.header.type.code, file.payload, payload_at));
    return PayloadFacts{file.header, chunks_of(file.payload), std::move(summary)};
}

Result<Explanation> explain_cook(const Inventory& inventory, std::string_view uri,
                                 JobSystem& jobs) {
    const Plan& plan = *inventory.plan();
    GALLEY_LET(const galley::History history,
               galley::History::open(plan.project(), plan.flavor(), jobs));
    return explain(history, uri);
}

std::vector<CookedAsset::Edge> dependencies_of(const ListedFile& file) {
    std::vector<CookedAsset::Edge> edges;
    for (const auto& asset : file.outputs) {
        std::ranges::copy_if(asset->edges, std::back_inserter(edges), [&](const auto& edge) {
            return edge.address.substr(0, edge.address.find('#')) != file.address;
        });
    }
    std::ranges::stable_sort(edges, {}, &CookedAsset::Edge::address);
    edges.erase(std::ranges::unique(edges, {}, &CookedAsset::Edge::address).begin(), edges.end());
    return edges;
}

} // namespace galley::editor
