#include "cook/link.h"

#include "cook/extensions/extensions.h"
#include "cook/linked_assets.h"
#include "cook/sweep.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>
#include <galley_internal/formats/catalog_view.h>
#include <galley_internal/formats/catalog_writer.h>

#include <algorithm>

namespace galley {
namespace {

Result<FileStamp> write_catalog(CookState& cook, CookedTree& tree, Bytes payload) {
    const std::string path(catalog_file_name);
    GALLEY_TRY(cook.ledger.intend({&path, 1}));
    return tree.write(path, {.type = catalog_type(), .hash = sha256(payload)}, payload);
}

/// The sealed catalog, with the hashes and sizes of what this cook has written.
Result<FileStamp> amend_catalog(CookState& cook, CookedTree& tree,
                                std::span<Action* const> actions) {
    GALLEY_LET(Buffer file, read_file(join_path(cook.cooked_folder, catalog_file_name)));
    GALLEY_TRY(CookedFile::open(file));
    const std::span payload = std::span(file).subspan(payload_offset);
    GALLEY_LET(CatalogAmender catalog, CatalogAmender::open(payload));
    Receipt receipt;
    for (const Action* action : actions) {
        if (action->outcome == Outcome::up_to_date || !decode_record(action->receipt, receipt))
            continue;
        const std::string& role = action->recipe->role;
        const std::string alias = concat(action->source->address, '#', role_prefix, role);
        for (const Output& output : receipt.derivation.outputs) {
            catalog.set(receipt.address_of(output), output.header.hash, output.size);
            if (role.empty()) continue;
            catalog.set(fragment_address(alias, output.fragment), output.header.hash, output.size);
        }
    }
    return write_catalog(cook, tree, payload);
}

bool tree_has_catalog(const CookState& cook, Bytes payload) {
    const Result<Buffer> file = read_file(join_path(cook.cooked_folder, catalog_file_name));
    const Result<CookedFile> cooked = file ? CookedFile::open(*file) : file.error();
    return cooked && std::ranges::equal(cooked->payload, payload) &&
           cooked->header == CookedHeader{.type = catalog_type(), .hash = sha256(payload)};
}

} // namespace

Result<std::size_t> link(CookState& cook) {
    std::vector<Action*> actions = cook.actions.all();
    std::erase_if(actions, [](const Action* action) { return !action->is_done(); });
    const std::uint64_t shape = sealed_shape(cook.project, actions, true);
    const bool has_new_receipts = std::ranges::any_of(
        actions, [](const Action* action) { return action->outcome != Outcome::up_to_date; });

    CookedTree tree(cook.cooked_folder);
    std::optional<FileStamp> catalog = tree.stamp(catalog_file_name);
    const std::optional<Seal>& seal = cook.ledger.seal();
    if (cook.ledger.sealed() && shape != 0 && seal->shape == shape && seal->catalog == catalog &&
        cook.retired.items().empty()) {
        if (cook.tree_changed) {
            GALLEY_LET(catalog, amend_catalog(cook, tree, actions));
        }
        if (has_new_receipts) GALLEY_TRY(cook.ledger.close({*catalog, shape}));
        return std::size_t{0};
    }

    GALLEY_LET(const LinkedAssets linked, link_assets(cook, actions));
    GALLEY_LET(const std::size_t removed, sweep(cook, actions));
    if (!catalog || !tree_has_catalog(cook, linked.catalog)) {
        GALLEY_LET(catalog, write_catalog(cook, tree, linked.catalog));
    }
    GALLEY_TRY(cook.ledger.close({*catalog, sealed_shape(cook.project, actions, linked.is_clean)}));
    return removed;
}

std::uint64_t sealed_shape(const Project& project, std::span<Action* const> actions,
                           bool is_clean) {
    // While a library is missing, some references go unchecked.
    if (!is_clean || (project.extensions && !project.extensions->absences().empty())) return 0;
    std::uint64_t shape = 1;
    for (const Action* action : actions) shape += action->is_done() ? action->shape : 0;
    return shape;
}

Result<void> compact_ledger(CookState& cook, bool has_diagnostics) {
    if (!cook.ledger.is_bloated()) return {};
    std::set<Digest> recipes;
    Receipt receipt;
    for (const Action* action : cook.actions.all()) {
        if (decode_record(action->receipt, receipt)) recipes.insert(receipt.recipe);
    }
    return cook.ledger.compact([&](Ledger::Table table, std::string_view key) {
        if (table == Ledger::Table::files)
            return has_diagnostics || cook.plan.tree().find(key) != nullptr;
        return table != Ledger::Table::recipes ||
               recipes.contains(ByteReader(bytes_of(key)).value<Digest>());
    });
}

} // namespace galley
