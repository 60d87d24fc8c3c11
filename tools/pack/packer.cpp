#include "pack/packer.h"

#include "cook/queries/receipts.h"
#include "pack/packed_folder.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/formats/catalog_writer.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace galley {
namespace {

/// `BundleRecord::other_groups` of each of the plan's bundles.
std::vector<std::string> other_groups_of(const PackPlan& plan) {
    std::set<std::pair<std::uint32_t, std::string_view>> users;
    for (const PlannedEntry& entry : plan.entries) {
        if (entry.fate != Fate::ships || !plan.groups[entry.group].remote) continue;
        const std::uint32_t bundle = plan.payloads[entry.payload].bundle;
        if (plan.bundles[bundle].group != entry.group)
            users.emplace(bundle, plan.groups[entry.group].name);
    }
    std::vector<std::string> names(plan.bundles.size());
    for (const auto& [bundle, group] : users) names[bundle] += concat('\0', group);
    return names;
}

class Packer {
public:
    Packer(const PackOrder& order, PackedFolder& folder, JobSystem& jobs)
        : order_(order), plan_(order.plan), folder_(folder), jobs_(jobs),
          drafts_(plan_.bundles.size()), other_groups_(other_groups_of(plan_)),
          places_(plan_.payloads.size()) {
        for (const Group& group : plan_.groups) compressors_.emplace_back(group.packing);
    }

    Result<PackOutcome> run(OnProgress on_progress) {
        draft_bundles();
        // Its entries need only the places, and each of the two has stretches on one thread.
        CatalogWriter catalog_writer(order_.catalog.size());
        JobGroup listing;
        jobs_.submit(listing, [&] { list_entries(catalog_writer); });
        const Result<void> written = write_missing_bundles(on_progress);
        jobs_.wait(listing);
        GALLEY_TRY(written);
        check_budgets();
        if (!outcome_.errors.empty()) return outcome_;
        std::vector<BundleRecord> records;
        records.reserve(drafts_.size());
        for (const BundleDraft& draft : drafts_) records.push_back(draft.record);
        GALLEY_LET(const Buffer catalog, catalog_writer.finish_file(write_bundle_table(records)));
        outcome_.catalog_size = catalog.size();
        GALLEY_LET(outcome_.removed, folder_.commit(catalog, records));
        return outcome_;
    }

private:
    void draft_bundles();
    void draft_bundle(std::size_t index, std::uint32_t id);
    [[nodiscard]] Result<void> write_missing_bundles(OnProgress on_progress);
    void check_budgets();
    void check_budget(const Packing& packing, std::optional<std::size_t> group);
    void list_entries(CatalogWriter& writer) const;

    const PackOrder& order_;
    const PackPlan& plan_;
    PackedFolder& folder_;
    JobSystem& jobs_;
    std::vector<Compressor> compressors_;   ///< for each group
    std::vector<BundleDraft> drafts_;       ///< for each bundle
    std::vector<std::string> other_groups_; ///< for each bundle
    std::vector<BundlePlace> places_;       ///< for each payload
    PackOutcome outcome_;
};

void Packer::draft_bundles() {
    std::vector<std::string_view> keys;
    keys.reserve(plan_.bundles.size());
    for (const PlannedBundle& bundle : plan_.bundles) keys.emplace_back(bundle.key);
    const std::vector<std::uint32_t> ids = stable_ids(keys);
    jobs_.parallel_for(drafts_.size(), 1,
                       [&](std::size_t i, std::size_t /*end*/) { draft_bundle(i, ids[i]); });
}

void Packer::draft_bundle(std::size_t index, std::uint32_t id) {
    const PlannedBundle& bundle = plan_.bundles[index];
    const Group& group = plan_.groups[bundle.group];
    BundleDraft& draft = drafts_[index];
    draft.compressor = &compressors_[bundle.group];
    draft.items.reserve(bundle.payloads.size());
    for (const std::uint32_t payload : bundle.payloads) {
        const CatalogEntry entry = order_.catalog.entry(plan_.payloads[payload].entry);
        draft.items.push_back({entry.stored_as, entry.hash, entry.size});
    }
    draft.layout = lay_out_bundle(draft.items);
    for (std::size_t i = 0; i < bundle.payloads.size(); ++i)
        places_[bundle.payloads[i]] = {id, draft.layout.positions[i]};
    draft.record = {.id = id,
                    .name = bundle_name(draft.layout.runs, draft.compressor->settings()),
                    .group = group.name == default_group ? "" : std::string_view(group.name),
                    .remote = group.remote,
                    .other_groups = other_groups_[index]};
}

Result<void> Packer::write_missing_bundles(OnProgress on_progress) {
    std::vector<char> is_kept(drafts_.size());
    jobs_.parallel_for(drafts_.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
        is_kept[i] = folder_.keeps(drafts_[i]) ? 1 : 0;
    });
    std::vector<BundleRecord> kept;
    std::vector<BundleOrder> orders;
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
        if (is_kept[i] != 0) {
            kept.push_back(drafts_[i].record);
            continue;
        }
        GALLEY_LET(std::string path, folder_.stage(drafts_[i].record));
        orders.push_back({&drafts_[i], std::move(path)});
    }
    outcome_.written = orders.size();
    if (orders.empty()) return {};
    GALLEY_LET(outcome_.compressed, make_bundles(orders, folder_.bundles_but(kept),
                                                 order_.cooked_folder, jobs_, on_progress));
    return {};
}

void Packer::check_budgets() {
    outcome_.group_sizes.resize(plan_.groups.size());
    for (std::size_t i = 0; i < drafts_.size(); ++i)
        outcome_.group_sizes[plan_.bundles[i].group] += drafts_[i].record.size;
    for (std::size_t i = 0; i < plan_.groups.size(); ++i) check_budget(plan_.groups[i].packing, i);
    check_budget(order_.project.packing, std::nullopt);
}

/// That of one group, or else of the whole pack.
void Packer::check_budget(const Packing& packing, std::optional<std::size_t> group) {
    const std::vector<std::uint64_t>& sizes = outcome_.group_sizes;
    const std::uint64_t size = group ? sizes[*group] : std::reduce(sizes.begin(), sizes.end());
    if (!packing.budget || size <= *packing.budget) return;
    Diagnostic error = {
        .file = std::string(project_file_name),
        .position = packing.budget_position,
        .message =
            concat(group ? concat("the group '", plan_.groups[*group].name, '\'') : "the pack",
                   " takes ", size_text(size), ", which is ", size_text(size - *packing.budget),
                   " over its budget of ", size_text(*packing.budget))};

    constexpr std::size_t most = 3;
    std::vector<const PlannedPayload*> largest;
    for (const PlannedPayload& payload : plan_.payloads) {
        if (!group || plan_.bundles[payload.bundle].group == *group) largest.push_back(&payload);
    }
    std::ranges::stable_sort(largest, std::greater(), &PlannedPayload::size);
    largest.resize(std::min(largest.size(), most));
    for (const PlannedPayload* payload : largest) {
        error.notes.push_back(concat(order_.catalog.entry(payload->entry).address, " has ",
                                     size_text(payload->size), " before compression"));
    }
    outcome_.errors.push_back(std::move(error));
}

void Packer::list_entries(CatalogWriter& writer) const {
    const CatalogView& catalog = order_.catalog;
    for (std::size_t i = 0; i < catalog.size(); ++i) {
        if (plan_.entries[i].fate != Fate::ships) continue;
        CatalogEntry entry = catalog.entry(i);
        entry.place = places_[plan_.entries[i].payload];
        if (entry.stored_as != entry.address) {
            const std::optional<std::size_t> original = catalog.find(entry.stored_as);
            if (!original || plan_.entries[*original].fate != Fate::ships)
                entry.stored_as = entry.address;
        }
        writer.add(entry, plan_.edges_of(catalog, i));
    }
}

Position place_of_reference(const Receipts& receipts, const CatalogEntry& from,
                            std::string_view to) {
    const std::size_t mark = from.stored_as.find('#');
    const Made made = receipts.maker_of(
        from.source, mark == std::string_view::npos ? "" : from.stored_as.substr(mark + 1));
    const Output* output = made.run != nullptr ? made.run->output(made.fragment) : nullptr;
    if (output == nullptr) return {};
    for (const Edge& edge : output->edges) {
        if (made.run->receipt.derivation.inputs[edge.input].answer == to) return edge.position;
    }
    return {};
}

} // namespace

Result<PackOutcome> write_pack(const PackOrder& order, const std::string& folder, JobSystem& jobs,
                               OnProgress on_progress) {
    GALLEY_LET(PackedFolder packed, PackedFolder::open(order.project, folder));
    Result<PackOutcome> outcome = Packer(order, packed, jobs).run(on_progress);
    if (!outcome || !outcome->errors.empty()) packed.abandon();
    return outcome;
}

std::vector<Diagnostic> placed_problems(const PackOrder& order, const Flavor& flavor) {
    std::vector<Diagnostic> diagnostics;
    std::optional<Receipts> receipts;
    for (const PackProblem& problem : order.plan.problems) {
        diagnostics.push_back(problem.diagnostic);
        if (problem.from == unplanned) continue;
        if (!receipts) {
            Ledger ledger(order.project.ledger_file(flavor));
            ledger.load();
            receipts.emplace(ledger);
        }
        diagnostics.back().position =
            place_of_reference(*receipts, order.catalog.entry(problem.from), problem.to);
    }
    return diagnostics;
}

} // namespace galley
