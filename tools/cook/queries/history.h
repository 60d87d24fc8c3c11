#pragma once

#include "cook/project/plan.h"
#include "cook/queries/cooked_content.h"
#include "cook/queries/receipts.h"

#include <galley_internal/formats/catalog_view.h>

namespace galley {

/// A source file and one of its fragments, which need not exist.
struct Named {
    std::string source; ///< a URI
    std::string fragment;
};

/// What one flavor's cooks have recorded, beside the files that the project has now. It takes no
/// lock, so it may be opened while a cook runs.
class History {
public:
    /// `not_found` if the flavor has never been cooked, or the record is lost. `project` must
    /// outlive it.
    [[nodiscard]] static Result<History> open(const Project& project, const Flavor& flavor,
                                              JobSystem& jobs);

    [[nodiscard]] const Plan& plan() const { return *plan_; }
    [[nodiscard]] const CatalogView& catalog() const { return content_.catalog(); }
    [[nodiscard]] const Receipts& receipts() const { return receipts_; }

    /// What an address stands for, be it that of a failed asset; nothing if no source has it.
    [[nodiscard]] std::optional<Named> at_address(std::string_view address) const;

    /// What a person means by an address, or by the URI of any file, with or without a fragment.
    /// The error suggests a near one.
    [[nodiscard]] Result<Named> find(std::string_view name) const;

    /// `Receipts::maker_of` for what a person has named, which must outlive the answer. An error if
    /// the source was cooked, but not in that role or with that fragment.
    [[nodiscard]] Result<Made> maker_of(const Named& named) const;

    /// Why the asset at `uri` fails before its processor can run, which leaves no receipt; or null.
    [[nodiscard]] const Diagnostic* problem_of(std::string_view uri) const;

private:
    History(CookedContent content, std::unique_ptr<const Plan> plan, Receipts receipts);

    [[nodiscard]] std::optional<Named> at_uri(std::string_view name) const;

    CookedContent content_;
    std::unique_ptr<const Plan> plan_;
    Receipts receipts_;
};

} // namespace galley
