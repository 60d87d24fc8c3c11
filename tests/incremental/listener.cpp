#include "incremental/listener.h"

#include "cook/cooked_tree.h"
#include "support/results.h"

#include <galley/core/text.h>
#include <galley_internal/formats/catalog_view.h>
#include <galley_internal/formats/catalog_writer.h>

namespace galley {

Listener::Listener(ResidentCook& cook, std::string tree)
    : cook_(cook), tree_(std::move(tree)), entries_(entries_in(must(cook.catalog()))) {}

Listener::Entries Listener::entries_in(Bytes catalog) {
    Entries entries;
    if (catalog.empty()) return entries;
    const CatalogView view = must(CatalogView::open(catalog));
    for (std::size_t i = 0; i < view.size(); ++i) {
        CatalogWriter alone;
        alone.add(view.entry(i), view.edges(i));
        entries.emplace(view.entry(i).address, must(alone.finish_file()));
    }
    return entries;
}

Result<CookReport> Listener::hear(Turn turn) {
    changes_.clear();
    turn.publish = [this, also = turn.publish](CookedChange change) {
        apply(changes_.emplace_back(change));
        if (also) also(std::move(change));
    };
    Result<CookReport> report = cook_.cook(turn);
    EXPECT_TRUE(entries_ == entries_in(must(cook_.catalog())))
        << "the changes do not add up to the catalog";
    return report;
}

void Listener::apply(const CookedChange& change) {
    EXPECT_FALSE(change.empty());
    for (const std::string& address : change.removed)
        EXPECT_EQ(entries_.erase(address), 1U) << address << " was not there to be removed";
    for (auto& [address, alone] : entries_in(change.catalog)) {
        const CatalogEntry entry = must(CatalogView::open(alone)).entry(0);
        EXPECT_TRUE(CookedTree(tree_).read(cooked_path(entry.stored_as), entry.hash))
            << address << " was published before its file";
        EXPECT_TRUE(entries_[address] != alone) << address << " was published for nothing";
        entries_[address] = std::move(alone);
    }
    for (const AssetDiagnostic& said : change.diagnostics)
        places_.insert(place_of(said.diagnostic));
}

bool Listener::has_heard_of(const Diagnostic& diagnostic) const {
    return places_.contains(place_of(diagnostic));
}

std::string place_of(const Diagnostic& diagnostic) {
    return concat(diagnostic.file, ':', diagnostic.position.line, ':', diagnostic.position.column,
                  ": ", name_of(diagnostic.severity));
}

std::vector<std::string> addresses_in(Bytes catalog) {
    std::vector<std::string> addresses;
    if (catalog.empty()) return addresses;
    const CatalogView view = must(CatalogView::open(catalog));
    addresses.reserve(view.size());
    for (std::size_t i = 0; i < view.size(); ++i) addresses.emplace_back(view.entry(i).address);
    return addresses;
}

} // namespace galley
