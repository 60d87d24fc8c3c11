#include "cook/queries/history.h"

#include "cook/action.h"
#include "cook/selection.h"
#include "cook/suggestions.h"
#include "documents/unicode.h"

#include <galley/core/text.h>

namespace galley {
namespace {

std::string_view without_fragment(std::string_view address) {
    return address.substr(0, address.find('#'));
}

/// Refuses a role that the source was not cooked in, and a fragment that the run did not give.
Result<void> check_fragment(const Plan& plan, const Named& named, const Made& made) {
    const LastRun& run = *made.run;
    if (made.fragment != named.fragment && run.key == named.source) {
        const Source* asset = plan.asset_at(named.source);
        const bool has_role = asset != nullptr && asset->recipe != nullptr;
        const std::string own = concat(role_prefix, has_role ? asset->recipe->role : "", '/');
        if (!concat(named.fragment, '/').starts_with(own)) {
            return Error{ErrorCode::not_found,
                         concat(named.source, " has not been cooked as '", named.fragment,
                                "'; that is done only while something asks for it")};
        }
    }
    if (made.fragment.empty() || run.receipt.outcome == Outcome::failed ||
        run.output(made.fragment) != nullptr) {
        return {};
    }
    std::vector<std::string_view> fragments;
    fragments.reserve(run.receipt.derivation.outputs.size());
    for (const Output& output : run.receipt.derivation.outputs)
        fragments.push_back(output.fragment);
    return Error{ErrorCode::not_found, concat(run.name(), " has no fragment '", made.fragment, '\'',
                                              suggest_fragment(made.fragment, fragments, false))};
}

} // namespace

Result<History> History::open(const Project& project, const Flavor& flavor, JobSystem& jobs) {
    GALLEY_LET(CookedContent content, CookedContent::open(project, flavor));
    Ledger ledger(project.ledger_file(flavor));
    ledger.load();
    Receipts receipts(ledger);
    if (receipts.all().empty() && content.catalog().size() > 0) {
        return Error{ErrorCode::not_found, concat("the record of the cooks for ", flavor.name(),
                                                  " is lost; the next cook starts a new one")};
    }
    return History(std::move(content), std::make_unique<Plan>(project, flavor, jobs),
                   std::move(receipts));
}

History::History(CookedContent content, std::unique_ptr<const Plan> plan, Receipts receipts)
    : content_(std::move(content)), plan_(std::move(plan)), receipts_(std::move(receipts)) {}

std::optional<Named> History::at_address(std::string_view address) const {
    const std::string_view whole = without_fragment(address);
    std::string_view source = receipts_.source_with_address(whole);
    if (source.empty()) {
        const Source* asset = plan_->asset_with_address(whole);
        if (asset == nullptr) return std::nullopt;
        source = asset->file->uri;
    }
    address.remove_prefix(std::min(address.size(), whole.size() + 1));
    return Named{std::string(source), std::string(address)};
}

/// A file's name may have a `#` too, so the longest URI that is known wins.
std::optional<Named> History::at_uri(std::string_view name) const {
    for (std::size_t end = name.size(); end != name.npos && end > 0;
         end = name.rfind('#', end - 1)) {
        const std::string_view uri = name.substr(0, end);
        if (receipts_.find(uri) != nullptr || plan_->tree().find(uri) != nullptr)
            return Named{std::string(uri),
                         std::string(name.substr(std::min(name.size(), end + 1)))};
    }
    return std::nullopt;
}

Result<Named> History::find(std::string_view name) const {
    const std::string wanted = to_nfc(name);
    const bool by_address = is_address(wanted);
    if (std::optional<Named> named = by_address ? at_address(wanted) : at_uri(wanted))
        return *std::move(named);

    const Result<FileStatus> status = file_status(plan_->project().path_of(wanted).value_or(""));
    if (status && status->kind == FileKind::folder)
        return Error{ErrorCode::not_found,
                     concat(name, " is a folder; 'galley ls' lists its assets")};

    std::vector<std::string_view> names;
    for (const LastRun& run : receipts_.all())
        names.push_back(by_address ? without_fragment(run.receipt.address) : run.source());
    for (const Source& source : plan_->sources()) {
        if (source.is_asset() && receipts_.find(source.file->uri) == nullptr)
            names.push_back(by_address ? source.address : source.file->uri);
    }
    return Error{ErrorCode::not_found, concat("there is no asset at ", name,
                                              suggest_name(without_fragment(wanted), names))};
}

Result<Made> History::maker_of(const Named& named) const {
    const Made made = receipts_.maker_of(named.source, named.fragment);
    if (made.run != nullptr) GALLEY_TRY(check_fragment(*plan_, named, made));
    return made;
}

const Diagnostic* History::problem_of(std::string_view uri) const {
    const Source* asset = plan_->asset_at(uri);
    return asset != nullptr ? asset->problem : nullptr;
}

} // namespace galley
