// Which entry an address means: that of the highest source that has one. The changes of a feed are
// laid over the base, address by address, so each costs what it holds, and a change's catalog is
// freed when later ones have covered all of it.

#pragma once

#include <galley/runtime/registry.h>

#include <map>

namespace galley {

/// An entry, and whose it is. Valid until the stack changes.
struct Listed {
    const std::shared_ptr<const ContentSource>* source = nullptr;
    CatalogRecord record;
};

/// The sources of a registry, as one catalog.
class SourceStack {
public:
    explicit SourceStack(std::shared_ptr<const ContentSource> base);

    MountId mount(std::shared_ptr<const ContentSource> source, int priority);

    /// Gives the source back; null if it was not mounted.
    std::shared_ptr<const ContentSource> unmount(MountId id);

    /// The error is for a damaged catalog, of which the other entries still count.
    [[nodiscard]] Result<void> apply(const ContentChange& change);

    /// If there is none, the error says why, and what to do.
    [[nodiscard]] Result<Listed> find(std::string_view address) const;

    /// Whether the last word on `address` was an error of the cook.
    [[nodiscard]] bool has_failed_to_cook(std::string_view address) const;

    /// The entries that have `label` and are not covered, in the order of their addresses.
    [[nodiscard]] Result<std::vector<Listed>> labelled(std::string_view label) const;

    /// See `Registry::resolve`.
    [[nodiscard]] Result<std::string> resolve(std::string_view owner, std::string_view path) const;

private:
    struct Layer {
        std::shared_ptr<const ContentSource> source;
        int priority = 0;
        MountId id = {}; ///< zero for the base
    };

    /// What a feed has said of an address.
    struct Amendment {
        std::shared_ptr<const ContentSource> source; ///< null if it was removed
        std::size_t index = 0;
        std::string cook_error = {};
    };

    [[nodiscard]] Layer& base();
    void forget(std::string_view address);
    void remove(std::string_view address);
    [[nodiscard]] std::optional<Listed> guess(std::string_view address) const;
    [[nodiscard]] Result<std::optional<Listed>> look_up(std::string_view address) const;
    [[nodiscard]] Error absence_of(std::string_view address) const;
    [[nodiscard]] Result<std::vector<std::string_view>> cooked_from(std::string_view uri) const;

    std::vector<Layer> layers_; ///< the highest first
    std::uint32_t last_id_ = 0;
    std::map<std::string, Amendment, std::less<>> amendments_;

    /// From the URI of a source in lower case to its default fragment, for amendments.
    std::multimap<std::string, std::string_view> amended_sources_;

    // For `guess`.
    mutable std::size_t next_index_ = 0;
    mutable bool is_in_order_ = false;
};

} // namespace galley
