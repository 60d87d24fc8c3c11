#include "pack/bundling.h"

#include "os/path.h"

#include <galley/core/text.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace galley {
namespace {

/// The bundle that an entry would be in, were its payload its own: a group, and a part of that.
using Home = std::pair<std::uint32_t, std::string_view>;

class Bundler {
public:
    Bundler(std::span<const CatalogEntry> entries, PackPlan& plan)
        : entries_(entries), plan_(plan) {}

    void run() {
        find_payloads();
        for (const auto& [homes, payloads] : payloads_by_homes()) {
            PlannedBundle bundle = {.group = homes.front().first, .is_shared = homes.size() > 1};
            for (const auto& [group, part] : homes)
                bundle.key += concat(plan_.groups[group].name, '\0', part, '\0');
            divide(bundle, {}, payloads);
        }
    }

private:
    [[nodiscard]] const Group& group_of(std::uint32_t entry) const {
        return plan_.groups[plan_.entries[entry].group];
    }

    [[nodiscard]] Home home_of(std::uint32_t entry) const {
        const Bundling bundling = group_of(entry).packing.bundling;
        const std::string_view source = entries_[entry].source;
        if (bundling == Bundling::together) return {plan_.entries[entry].group, {}};
        return {plan_.entries[entry].group,
                bundling == Bundling::apart ? source : folder_of(source)};
    }

    /// The lower, the better its bundle is for all who share its payload.
    [[nodiscard]] std::pair<bool, bool> rank_of(std::uint32_t entry) const {
        const Group& group = group_of(entry);
        return {group.remote, group.packing.compression != Compression::none};
    }

    void find_payloads() {
        std::vector<std::uint32_t> slots(std::bit_ceil(2 * entries_.size() + 1), unplanned);
        for (std::uint32_t i = 0; i < entries_.size(); ++i) {
            if (plan_.entries[i].fate != Fate::ships) continue;
            const Digest& hash = entries_[i].hash;
            std::size_t at = checksum(hash.bytes) & (slots.size() - 1);
            while (slots[at] != unplanned && plan_.payloads[slots[at]].hash != hash)
                at = (at + 1) & (slots.size() - 1);
            if (slots[at] == unplanned) {
                slots[at] = static_cast<std::uint32_t>(plan_.payloads.size());
                plan_.payloads.push_back({hash, entries_[i].size, i});
            } else {
                PlannedPayload& payload = plan_.payloads[slots[at]];
                ++payload.users;
                if (rank_of(i) < rank_of(payload.entry)) payload.entry = i;
            }
            plan_.entries[i].payload = slots[at];
        }
    }

    /// The first of the homes is that of the entries that store the payloads.
    [[nodiscard]] std::map<std::vector<Home>, std::vector<std::uint32_t>>
    payloads_by_homes() const {
        std::map<std::uint32_t, std::set<Home>> other_remote_homes;
        for (std::uint32_t i = 0; i < entries_.size(); ++i) {
            const std::uint32_t payload = plan_.entries[i].payload;
            if (payload == unplanned) continue;
            const std::uint32_t owner = plan_.payloads[payload].entry;
            if (group_of(owner).remote && home_of(i) != home_of(owner))
                other_remote_homes[payload].insert(home_of(i));
        }
        std::map<std::vector<Home>, std::vector<std::uint32_t>> bundles;
        std::vector<Home> homes;
        for (std::uint32_t i = 0; i < entries_.size(); ++i) {
            const std::uint32_t payload = plan_.entries[i].payload;
            if (payload == unplanned || plan_.payloads[payload].entry != i) continue;
            homes = {home_of(i)};
            if (const auto others = other_remote_homes.find(payload);
                others != other_remote_homes.end()) {
                homes.insert(homes.end(), others->second.begin(), others->second.end());
            }
            bundles[homes].push_back(payload);
        }
        return bundles;
    }

    [[nodiscard]] std::string_view address_of(std::uint32_t payload) const {
        return entries_[plan_.payloads[payload].entry].address;
    }

    /// `payloads` are a part of `whole` that starts at the address `start`, or else its first.
    void divide(const PlannedBundle& whole, std::string_view start,
                std::span<const std::uint32_t> payloads) {
        std::uint64_t size = 0;
        for (const std::uint32_t payload : payloads) size += plan_.payloads[payload].size;
        if (size > plan_.groups[whole.group].packing.bundle_size && payloads.size() > 1) {
            const auto cut =
                std::ranges::min_element(payloads.subspan(1), {}, [&](std::uint32_t payload) {
                    return checksum(bytes_of(address_of(payload)));
                });
            divide(whole, start, {payloads.begin(), cut});
            divide(whole, address_of(*cut), {cut, payloads.end()});
            return;
        }
        for (const std::uint32_t payload : payloads)
            plan_.payloads[payload].bundle = static_cast<std::uint32_t>(plan_.bundles.size());
        plan_.bundles.push_back({concat(whole.key, start),
                                 whole.group,
                                 whole.is_shared,
                                 {payloads.begin(), payloads.end()}});
    }

    std::span<const CatalogEntry> entries_;
    PackPlan& plan_;
};

} // namespace

void assign_bundles(std::span<const CatalogEntry> entries, PackPlan& plan) {
    Bundler(entries, plan).run();
}

} // namespace galley
