#include "cook/report.h"

#include "cook/action.h"

#include <algorithm>

namespace galley {

std::size_t CookReport::count(Severity severity) const {
    return static_cast<std::size_t>(
        std::ranges::count(diagnostics, severity, &Diagnostic::severity));
}

void Reporter::report(Diagnostic diagnostic, Origin::Step step) {
    const std::scoped_lock lock(mutex_);
    remarks_.push_back({{step}, {}, std::move(diagnostic)});
}

void Reporter::report(Diagnostic diagnostic, Origin::Step step, const Action& action) {
    const std::scoped_lock lock(mutex_);
    remarks_.push_back(
        {{step, std::string(action.key)}, action.source->address, std::move(diagnostic)});
}

bool Reporter::has_diagnostics() const {
    const std::scoped_lock lock(mutex_);
    return !remarks_.empty();
}

void Reporter::abort(const Error& error) {
    if (aborted_.exchange(true)) return;
    report({.message = error.message,
            .help = "mend that and cook again: finished work is kept, and nothing needs deleting"});
}

void Reporter::expect(std::uint64_t work) {
    const std::scoped_lock lock(mutex_);
    ++progress_.total;
    progress_.work_total += work;
}

void Reporter::begin(std::string name) {
    const std::scoped_lock lock(mutex_);
    progress_.current = std::move(name);
}

void Reporter::end(ActionReport action, std::uint64_t work) {
    const std::scoped_lock lock(mutex_);
    ++progress_.done;
    progress_.work_done += work;
    actions_.push_back(std::move(action));
}

Progress Reporter::progress() const {
    const std::scoped_lock lock(mutex_);
    return progress_;
}

std::vector<ActionReport> Reporter::ended(std::size_t first) const {
    const std::scoped_lock lock(mutex_);
    const auto rest = std::span(actions_).subspan(std::min(first, actions_.size()));
    return {rest.begin(), rest.end()};
}

std::vector<Remark> Reporter::new_remarks() {
    const std::scoped_lock lock(mutex_);
    const auto rest = std::span(remarks_).subspan(std::exchange(given_remarks_, remarks_.size()));
    return {rest.begin(), rest.end()};
}

void Reporter::reset() {
    const std::scoped_lock lock(mutex_);
    aborted_ = false;
    progress_ = {};
    remarks_.clear();
    given_remarks_ = 0;
    actions_.clear();
}

void Reporter::hand_over(CookReport& report) {
    const std::scoped_lock lock(mutex_);
    std::vector<Diagnostic>& diagnostics = report.diagnostics;
    for (Remark& remark : std::exchange(remarks_, {}))
        diagnostics.push_back(std::move(remark.diagnostic));
    given_remarks_ = 0;
    std::ranges::sort(diagnostics, {}, order_of);
    diagnostics.erase(std::ranges::unique(diagnostics).begin(), diagnostics.end());
    report.actions = std::exchange(actions_, {});
}

std::string_view name_of(Outcome outcome) {
    constexpr std::string_view names[] = {"up to date", "restored", "cooked", "failed"};
    return names[static_cast<std::size_t>(outcome)];
}

} // namespace galley
