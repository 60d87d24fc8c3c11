#include "cook/queries/why.h"

#include "cook/action.h"
#include "cook/inquiry.h"

#include <galley/core/text.h>
#include <galley_internal/formats/catalog_view.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

Occasion occasion_of(const Plan& plan, const LastRun& run) {
    const Receipt& receipt = run.receipt;
    Occasion occasion = {.name = run.name(),
                         .address = receipt.address,
                         .outcome = receipt.outcome,
                         .diagnostics = receipt.derivation.diagnostics,
                         .finished = receipt.finished,
                         .duration = receipt.duration};
    for (const Cause& cause : receipt.causes) occasion.causes.push_back(cause.text);
    for (Diagnostic& diagnostic : occasion.diagnostics) {
        diagnostic.file = run.uri_of(diagnostic.file);
        if (const SourceFile* file = plan.tree().find(diagnostic.file))
            diagnostic.file = file->shown();
    }
    return occasion;
}

/// For an asset that fails before its processor can run.
Occasion occasion_of(const Source& asset) {
    return {.name = asset.file->uri,
            .address = asset.address,
            .causes = {asset.problem->message},
            .diagnostics = {*asset.problem}};
}

/// The key of the required action that made `run` fail, or else cook; or empty.
std::string cause_behind(const History& history, const LastRun& run) {
    for (const Input& input : run.receipt.derivation.inputs) {
        if (input.question != Question::require || input.answer != unanswerable) continue;
        const Made made = history.receipts().maker_of(run, input);
        if (made.run == nullptr) {
            const std::string name = run.uri_of(input.subject);
            return history.at_address(name).value_or(Named{name}).source;
        }
        if (made.run->receipt.outcome == Outcome::failed) return made.run->key;
    }
    for (const Cause& cause : run.receipt.causes) {
        if (!cause.through.empty()) return cause.through;
    }
    return {};
}

/// Whether the receipt of `required` is of the run that `run` had to answer.
bool led_to(const Receipts& receipts, const LastRun& required, const LastRun& run) {
    if (required.receipt.finished > run.receipt.finished) return false;
    if (required.receipt.outcome == Outcome::failed) return true;
    const std::vector<std::string>& altered = required.receipt.altered;
    return std::ranges::any_of(run.receipt.derivation.inputs, [&](const Input& input) {
        if (input.question != Question::require) return false;
        const Made made = receipts.maker_of(run, input);
        return made.run == &required && std::ranges::count(altered, made.fragment) != 0;
    });
}

void follow_causes(const History& history, const LastRun& first, Explanation& explanation) {
    const Receipts& receipts = history.receipts();
    std::set<std::string> passed; // assets may require each other
    for (const LastRun* run = &first;;) {
        explanation.chain.push_back(occasion_of(history.plan(), *run));
        passed.insert(run->key);
        const std::string key = cause_behind(history, *run);
        if (key.empty() || passed.contains(key)) return;

        const LastRun* required = receipts.find(key);
        const bool failed = run->receipt.outcome == Outcome::failed;
        if (required == nullptr && failed && history.problem_of(key) != nullptr)
            return explanation.chain.push_back(occasion_of(*history.plan().asset_at(key)));
        if (required == nullptr || !led_to(receipts, *required, *run)) {
            // The members of a cycle fail in any order, and each one's error says it all.
            const bool both_failed =
                failed && required != nullptr && required->receipt.outcome == Outcome::failed;
            if (!both_failed) explanation.overwritten = action_name(key);
            return;
        }
        run = required;
    }
}

Error no_asset(std::string_view uri, std::string_view reason) {
    return {ErrorCode::not_found,
            concat(uri, " is not an asset: ", reason, "; 'galley graph' shows who reads it")};
}

Error why_no_receipt(const Plan& plan, const std::string& uri) {
    const SourceFile* file = plan.tree().find(uri);
    if (file != nullptr && plan.asset_at(uri) == nullptr)
        return no_asset(uri, describe_skip(plan.skip_of(*file)));
    return {ErrorCode::not_found,
            concat(uri, is_builtin(uri) ? " is built in, and is cooked only while something asks "
                                          "for it, and only in the roles that are asked for"
                                        : " has not been cooked yet")};
}

/// A whole asset or role is meant by a reference to any part of it, unless that is its own.
std::vector<Referral> referrals_to(const History& history, const Named& named, const Made& made) {
    const auto means_it = [&](const CatalogEntry& referrer, const Named& target) {
        if (target.source != named.source) return false;
        const Made other = history.receipts().maker_of(target.source, target.fragment);
        if (!made.fragment.empty()) return other.run == made.run && other.fragment == made.fragment;
        return referrer.source != named.source && (named.fragment.empty() || other.run == made.run);
    };
    std::vector<Referral> referrals;
    const CatalogView& catalog = history.catalog();
    for (std::size_t i = 0; i < catalog.size(); ++i) {
        const CatalogEntry entry = catalog.entry(i);
        if (entry.address != entry.stored_as) continue; // an alias repeats its entry's edges
        for (const CatalogEdge& edge : catalog.edges(i)) {
            const std::optional<Named> target = history.at_address(edge.address);
            if (!target || !means_it(entry, *target)) continue;
            referrals.push_back({std::string(entry.address), std::string(edge.address), edge.kind});
        }
    }
    return referrals;
}

} // namespace

Result<Explanation> explain(const History& history, std::string_view name) {
    GALLEY_LET(const Named named, history.find(name));
    const Plan& plan = history.plan();
    GALLEY_LET(const Made made, history.maker_of(named));
    const Source* asset = plan.asset_at(named.source);
    if (made.run != nullptr && made.run->receipt.is_of_no_asset() && asset != nullptr &&
        asset->recipe != nullptr && !asset->recipe->handler->no_output_means.empty()) {
        return no_asset(named.source, asset->recipe->handler->no_output_means);
    }
    Explanation explanation;
    if (made.run != nullptr) {
        follow_causes(history, *made.run, explanation);
    } else if (history.problem_of(named.source) != nullptr) {
        explanation.chain.push_back(occasion_of(*plan.asset_at(named.source)));
    } else {
        return why_no_receipt(plan, named.source);
    }
    explanation.address = fragment_address(explanation.chain.front().address, made.fragment);
    explanation.referrals = referrals_to(history, named, made);
    return explanation;
}

} // namespace galley
