#include "pack/patch/base_finder.h"

#include "pack/patch/batches.h"

#include <galley_internal/formats/patch.h>

#include <tuple>
#include <unordered_set>

namespace galley {
namespace {

constexpr std::size_t page_size = std::size_t{64} << 10;
constexpr std::uint64_t closest_spacing = 64;
constexpr std::uint64_t usual_most_landmarks = std::uint64_t{2} << 20;
constexpr std::size_t bytes_a_range = 512; // of a segment, for each range after its first few

constexpr auto byte_codes = [] {
    std::array<std::uint64_t, 256> codes = {};
    std::uint64_t state = 0;
    for (std::uint64_t& code : codes) {
        state += 0x9E3779B97F4A7C15U;
        code = (state ^ state >> 31) * 0xD6E8FEB86659FD93U;
        code ^= code >> 32;
    }
    return codes;
}();

/// The keys of the landmarks of `bytes`, sorted, each once. Each depends on 32 bytes.
std::vector<std::uint32_t> landmarks_of(Bytes bytes, std::uint64_t spacing) {
    const std::uint64_t threshold = UINT64_MAX / spacing;
    std::vector<std::uint32_t> keys;
    std::uint64_t hash = 0;
    for (const std::uint8_t byte : bytes) {
        hash = hash * 4 + byte_codes[byte];
        if (hash >= threshold) continue;
        const auto key = static_cast<std::uint32_t>(hash * 0x9E3779B97F4A7C15U >> 32);
        if (keys.empty() || keys.back() != key) keys.push_back(key);
    }
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    return keys;
}

/// The local payloads of `from` that are gone from `to`, or whose address has another there.
Batcher replaced_payloads(const PackedBuild& from, const PackedBuild& to) {
    std::unordered_set<Digest, DigestHash> kept(to.catalog().size()), taken;
    for (std::size_t index = 0; index < to.catalog().size(); ++index)
        kept.insert(to.catalog().entry(index).hash);
    Batcher batcher;
    for (std::size_t index = 0; index < from.catalog().size(); ++index) {
        const CatalogEntry entry = from.catalog().entry(index);
        if (from.bundle_of(entry).remote) continue;
        const std::optional<std::size_t> now = to.catalog().find(entry.address);
        const bool is_replaced =
            now ? to.catalog().entry(*now).hash != entry.hash : !kept.contains(entry.hash);
        if (is_replaced && taken.insert(entry.hash).second) batcher.add(index, entry.size);
    }
    return batcher;
}

bool comes_before(const PatchRange& a, const PatchRange& b) {
    return std::tie(a.entry, a.offset) < std::tie(b.entry, b.offset);
}

} // namespace

Result<BaseFinder> BaseFinder::make(const OpenedBuild& from, const PackedBuild& to,
                                    JobSystem& jobs) {
    const Batcher batcher = replaced_payloads(from.build, to);
    const Batches& batches = batcher.batches();
    BaseFinder finder(from.build, to);
    finder.spacing_ =
        std::max(closest_spacing, batches.size() * patch_segment_limit / usual_most_landmarks);

    struct Page {
        PatchRange range;
        std::vector<std::uint32_t> keys;
    };
    const auto sample = [&](std::size_t batch) -> Result<std::vector<Page>> {
        std::vector<Page> pages;
        for (const auto& [entry, offset, size] : batches[batch]) {
            GALLEY_LET(const Payload piece, from.read(entry, {offset, size}));
            for (std::size_t at = 0; at < size; at += page_size) {
                const Bytes page = piece.bytes().subspan(at, std::min(page_size, size - at));
                std::vector<std::uint32_t> keys = landmarks_of(page, finder.spacing_);
                keys.resize(std::min(keys.size(), 2 * page.size() / finder.spacing_ + 4));
                pages.push_back({{entry, offset + at, page.size()}, std::move(keys)});
            }
        }
        return pages;
    };
    const auto keep = [&](std::size_t, const std::vector<Page>& pages) {
        for (const Page& page : pages) {
            if (page.keys.empty()) continue;
            const auto number = static_cast<std::uint32_t>(finder.pages_.size());
            for (const std::uint32_t key : page.keys) finder.landmarks_.push_back({key, number});
            finder.pages_.push_back(page.range);
        }
        return Result<void>();
    };
    GALLEY_TRY(make_in_order(jobs, batches.size(), sample, keep));
    std::ranges::sort(finder.landmarks_);
    return finder;
}

std::optional<PatchRange> BaseFinder::counterpart(const PatchRange& piece) const {
    const auto index = from_->catalog().find(to_->catalog().entry(piece.entry).address);
    if (!index) return std::nullopt;
    const CatalogEntry old = from_->catalog().entry(*index);
    if (from_->bundle_of(old).remote || old.size <= piece.offset) return std::nullopt;
    return PatchRange{*index, piece.offset, std::min(old.size - piece.offset, patch_segment_limit)};
}

/// A page for each landmark of `bytes` that the old build has, but not within `known`. Sorted.
std::vector<std::uint32_t> BaseFinder::votes_for(Bytes bytes, const PatchRange& known) const {
    const auto page_at = [&](std::uint64_t offset) {
        const auto page =
            std::ranges::lower_bound(pages_, PatchRange{known.entry, offset}, comes_before);
        return static_cast<std::uint32_t>(page - pages_.begin());
    };
    const std::uint32_t first_known = page_at(known.offset);
    const std::uint32_t end_known = page_at(known.offset + known.size);

    std::vector<std::uint32_t> votes;
    for (const std::uint32_t key : landmarks_of(bytes, spacing_)) {
        const auto after = std::ranges::lower_bound(landmarks_, Landmark{key, first_known});
        if (after != landmarks_.end() && after->key == key) {
            if (after->page >= end_known) votes.push_back(after->page);
        } else if (after != landmarks_.begin() && std::prev(after)->key == key) {
            votes.push_back(std::prev(after)->page);
        }
    }
    std::ranges::sort(votes);
    return votes;
}

std::vector<PatchRange> BaseFinder::ranges_for(const PatchRange& piece, Bytes bytes) const {
    const std::optional<PatchRange> own = counterpart(piece);
    const std::vector<std::uint32_t> votes = votes_for(bytes, own.value_or(PatchRange()));
    std::vector<std::pair<std::ptrdiff_t, std::uint32_t>> ranking;
    for (auto vote = votes.begin(); vote != votes.end();) {
        const auto next = std::upper_bound(vote, votes.end(), *vote);
        ranking.emplace_back(vote - next, *vote);
        vote = next;
    }
    std::ranges::sort(ranking);
    ranking.resize(std::min(ranking.size(), 2 + bytes.size() / bytes_a_range));

    std::uint64_t room =
        std::min(patch_base_limit - (own ? own->size : 0), 2 * bytes.size() + 2 * page_size);
    std::vector<PatchRange> pages;
    for (const auto& [rank, page] : ranking) {
        if (pages_[page].size > room) break;
        room -= pages.emplace_back(pages_[page]).size;
    }
    std::ranges::sort(pages, comes_before);

    std::vector<PatchRange> ranges;
    if (own) ranges.push_back(*own);
    for (const PatchRange& page : pages) {
        if (!ranges.empty() && ranges.back().entry == page.entry &&
            ranges.back().offset + ranges.back().size == page.offset) {
            ranges.back().size += page.size;
        } else {
            ranges.push_back(page);
        }
    }
    return ranges;
}

} // namespace galley
