#pragma once

#include "cook/resident_cook.h"

#include <set>

namespace galley {

/// The catalog as it has been published: a whole file, and what has changed since. A change costs
/// in step with its own size, and a copy shares the file.
class CatalogMirror {
public:
    using Assets = std::set<std::string, std::less<>>;

    /// Starts from `file`, or from no entries if that is no sound catalog.
    explicit CatalogMirror(Buffer file);

    /// Becomes `file`, and says in `change` what that has changed.
    Result<void> replace_all(Buffer file, CookedChange& change);

    /// The same for the entries of `assets`, which are addresses without fragments: they become
    /// those of `file`. One that it lacks stays only if `may_stay` says so.
    Result<void> replace(const Assets& assets, Buffer file,
                         FunctionRef<bool(std::string_view address)> may_stay,
                         CookedChange& change);

    /// Visits the address of each entry, in order.
    Result<void> for_each_address(FunctionRef<void(std::string_view)> visit) const;

    /// The whole file. It is made anew if anything has changed, which takes a look at each entry.
    [[nodiscard]] Result<Bytes> file();

private:
    struct File {
        Buffer bytes;
        std::optional<CatalogReader> reader;
    };

    struct Line {
        std::shared_ptr<const File> home; ///< null for an entry that was removed
        CatalogRecord record;
    };

    using Records = std::map<std::string_view, CatalogRecord>;

    [[nodiscard]] static Result<std::shared_ptr<const File>> open(Buffer bytes);
    Result<void> for_each(FunctionRef<void(const CatalogRecord&)> visit) const;
    Result<void> gather(std::string_view asset, Records& records) const;

    std::shared_ptr<const File> whole_;
    std::map<std::string, Line, std::less<>> since_;
};

/// `address` without its fragment.
[[nodiscard]] inline std::string_view asset_of(std::string_view address) {
    return address.substr(0, address.find('#'));
}

} // namespace galley
