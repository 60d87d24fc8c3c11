#include <galley_internal/formats/bundle.h>

#include <unordered_set>

namespace galley {
namespace {

// Whoever wants one small payload decompresses its whole run, so these weigh that against how well
// a run compresses. Runs of small payloads come out at about twice `shortest_run`.
constexpr std::uint64_t shortest_run = std::uint64_t{16} << 10;
constexpr std::uint64_t longest_run = std::uint64_t{64} << 10;
constexpr std::uint64_t large_payload = std::uint64_t{32} << 10;

/// Whether `item` starts a new run, after one of `run_size` that ends in `previous`. Every byte has
/// the same chance to cause a cut, and the address casts the lot, so that after a change the cuts
/// soon fall where they fell before.
bool starts_run(const BundleItem& item, const BundleItem& previous, std::uint64_t run_size) {
    if (item.size >= large_payload || previous.size >= large_payload) return true;
    if (bundle_padded(run_size) + item.size > longest_run) return true;
    return run_size >= shortest_run &&
           checksum(bytes_of(item.address)) % shortest_run < bundle_padded(item.size);
}

template <class T>
void hash_value(Sha256& hasher, const T& value) {
    hasher.update(bytes_of(std::span(&value, 1)));
}

} // namespace

Digest run_content(std::span<const BundleItem> items) {
    Sha256 hasher;
    for (const BundleItem& item : items) {
        hash_value(hasher, item.hash);
        hash_value(hasher, item.size);
    }
    return hasher.finish();
}

BundleLayout lay_out_bundle(std::span<const BundleItem> items) {
    BundleLayout layout;
    layout.positions.reserve(items.size());
    std::vector<std::string_view> first_addresses;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i == 0 || starts_run(items[i], items[i - 1], layout.runs.back().size)) {
            layout.runs.emplace_back();
            layout.first_items.push_back(i);
            first_addresses.push_back(items[i].address);
        }
        layout.positions.push_back(bundle_padded(layout.runs.back().size));
        layout.runs.back().size = layout.positions.back() + items[i].size;
    }
    layout.first_items.push_back(items.size());

    const std::vector<std::uint32_t> keys = stable_ids(first_addresses);
    for (std::size_t run = 0; run < keys.size(); ++run) {
        const std::size_t first = layout.first_items[run];
        const std::size_t end = layout.first_items[run + 1];
        layout.runs[run].key = keys[run];
        layout.runs[run].content = run_content(items.subspan(first, end - first));
        for (std::size_t i = first; i < end; ++i)
            layout.positions[i] |= std::uint64_t{keys[run]} << 32;
    }
    return layout;
}

Digest bundle_name(std::span<const BundleRun> runs, const Digest& settings) {
    Sha256 hasher;
    hasher.update(bytes_of("galley bundle 1"));
    hash_value(hasher, settings);
    for (const BundleRun& run : runs) {
        hash_value(hasher, run.key);
        hash_value(hasher, run.content);
    }
    return hasher.finish();
}

std::vector<std::uint32_t> stable_ids(std::span<const std::string_view> names) {
    std::vector<std::uint32_t> ids;
    ids.reserve(names.size());
    std::unordered_set<std::uint32_t> taken(names.size());
    for (const std::string_view name : names) {
        auto id = static_cast<std::uint32_t>(checksum(bytes_of(name)) >> 32);
        while (!taken.insert(id).second) ++id;
        ids.push_back(id);
    }
    return ids;
}

} // namespace galley
