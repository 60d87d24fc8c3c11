#pragma once

#include "runtime/load_outcomes.h"

namespace galley {

/// Gives assets their next versions, by what the catalogs say now. It holds the whole closure of a
/// request at once, unread, so that its size is known and its reads can be ordered.
class Staging {
public:
    struct Parts {
        HeldAssets& held;
        const SourceStack& sources;
        Reads& reads;
        Groups& groups;
        Outcomes& outcomes;
    };

    Staging(const Parts& parts, const RegistryOptions& options)
        : parts_(parts), feed_(options.changes.get()), headless_(options.headless) {}

    /// The asset at `address` for `loader`; for null, for that of the type that it has.
    [[nodiscard]] HeldAsset& request(std::string_view address, const AnyLoader* loader,
                                     Priority priority);

    /// The same for an entry that is known to be on top.
    [[nodiscard]] HeldAsset& request(const Listed& listing, Priority priority);

    /// An unlisted asset that is a part of a payload, or the error.
    [[nodiscard]] HeldAsset& request_range(std::string_view address, const Result<Listed>& listing,
                                           ByteRange range, Priority priority);

    /// Reads the same bytes again, for such an asset that has failed.
    void retry_range(HeldAsset& asset);

    /// Brings `assets` in step with the catalogs, as one change. One that is pending or has failed
    /// starts over, and with the latter all that have failed for its sake.
    void refresh(std::vector<HeldAsset*> assets);

    /// Gives all that is pending of `asset` and its needs at least `priority`.
    void raise(HeldAsset& asset, Priority priority);

    /// Gives it at most `priority`, and those of its needs that nothing else holds.
    void lower(HeldAsset& asset, Priority priority);

private:
    [[nodiscard]] HeldAsset& hold(std::string_view address, const AnyLoader& loader,
                                  Priority priority);
    [[nodiscard]] const AnyLoader& loader_for(std::string_view address,
                                              const Result<Listed>& listing);
    [[nodiscard]] HeldAsset& request(std::string_view address, const AnyLoader& loader,
                                     const Result<Listed>* listing, Priority priority);
    [[nodiscard]] Result<bool> plan(const HeldAsset& asset, const Result<Listed>& listing,
                                    Priority priority);
    [[nodiscard]] bool is_as_planned(const Version& version, const Listed& listing,
                                     bool is_alias) const;
    void stage(HeldAsset& asset, const Result<Listed>& listing, const Result<bool>& is_alias,
               Priority priority);
    void stage_needs();
    void group(HeldAsset& asset) const;

    Parts parts_;
    ChangeFeed* feed_;
    bool headless_;
    bool last_was_new_ = false;       ///< of the requests
    std::vector<HeldAsset*> targets_; ///< of the last `plan`
    std::vector<std::pair<HeldAsset*, Priority>> unstaged_;
    std::vector<Version*> walk_;
};

} // namespace galley
