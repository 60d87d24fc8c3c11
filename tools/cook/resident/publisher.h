#pragma once

#include "cook/resident/catalog_mirror.h"
#include "cook/resident/residence.h"

namespace galley {

/// Knows what has been published, so that each change has only news. It outlasts a `Residence`.
class Publisher {
public:
    /// What `reporter` is told is published along with the next change.
    Publisher(Buffer first_catalog, Reporter& reporter)
        : catalog_(std::move(first_catalog)), reporter_(&reporter) {}

    /// Links and publishes `assets`, whose actions are all done or gone.
    Result<void> publish(Residence& residence, const CatalogMirror::Assets& assets,
                         const Turn& turn);

    /// The same while other actions are still to come: what those may yet give or ask for stays,
    /// and references are not checked. An error aborts the cook.
    void publish_early(Residence& residence, const CatalogMirror::Assets& assets, const Turn& turn);

    /// Publishes the difference to a whole catalog file.
    Result<void> publish_all(Buffer catalog, const Turn& turn);

    void publish_diagnostics(const Turn& turn) { send({}, turn); }

    /// Says that the diagnostics of `origin` hold only if they are reported again.
    void retract(const Origin& origin);
    void retract_all();

    /// From now on, a retracted diagnostic is news if it comes back.
    void forget_retracted() { retracted_.clear(); }

    [[nodiscard]] std::vector<AssetDiagnostic> diagnostics() const;

    /// The keys of the actions that have diagnostics of `step`.
    [[nodiscard]] std::vector<std::string> actions_with(Origin::Step step) const;

    [[nodiscard]] CatalogMirror& catalog() { return catalog_; }

    /// Counts the changes to the catalog.
    [[nodiscard]] std::uint64_t edition() const { return edition_; }

private:
    struct InOrder {
        bool operator()(const AssetDiagnostic& one, const AssetDiagnostic& other) const;
    };
    using Diagnostics = std::set<AssetDiagnostic, InOrder>;

    Result<void> publish_part(Residence& residence, const CatalogMirror::Assets& assets,
                              bool is_early, const Turn& turn);
    void send(CookedChange change, const Turn& turn);

    CatalogMirror catalog_;
    std::uint64_t edition_ = 0;
    Reporter* reporter_;
    std::map<Origin, Diagnostics> standing_;
    Diagnostics retracted_;
};

} // namespace galley
