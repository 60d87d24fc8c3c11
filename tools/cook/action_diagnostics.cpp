#include "cook/action_diagnostics.h"

#include "cook/inquiry.h"

#include <galley/core/text.h>

#include <algorithm>
#include <set>
#include <unordered_map>

namespace galley {
namespace {

/// Whether it is a file or an output that a processor asked for in vain.
bool is_missing(const Input& input) {
    const bool names_one = input.question == Question::read || input.question == Question::find ||
                           input.question == Question::require;
    return names_one && is_miss(input.answer);
}

/// Finds inputs by a path of theirs that a message holds. A model may have thousands of both, so
/// the message's parts are looked up, and the paths not searched for.
class InputsByPath {
public:
    void add(std::string_view path, const Input& input) {
        if (path.empty()) return;
        inputs_.emplace(path, &input);
        sizes_.insert(path.size());
    }

    [[nodiscard]] bool has_end_of(std::string_view message) const {
        return std::ranges::any_of(sizes_, [&](std::size_t size) {
            return size <= message.size() &&
                   inputs_.contains(message.substr(message.size() - size));
        });
    }

    /// The last of those that `message` quotes most of, with their details; or null.
    [[nodiscard]] const Input* quoted_in(std::string_view message) const {
        std::pair<std::size_t, const Input*> best;
        for (const std::size_t size : sizes_) {
            for (std::size_t at = 0; at + size <= message.size(); ++at) {
                for (auto [like, end] = inputs_.equal_range(message.substr(at, size)); like != end;
                     ++like) {
                    const std::string_view detail = like->second->detail;
                    const bool has_detail = message.find(detail) != message.npos;
                    best = std::max(best, {size + (has_detail ? detail.size() : 0), like->second});
                }
            }
        }
        return best.second;
    }

private:
    std::unordered_multimap<std::string_view, const Input*> inputs_;
    std::set<std::size_t> sizes_;
};

/// What to add to a message about `input`, which found nothing at `name`. A processor is not told
/// this, or it would depend on every file of the project.
std::string remark_on(CookState& cook, Action& action, const Input& input, std::string_view name) {
    if (const Source* asset = Inquiry(cook, action).asset(input.subject);
        asset != nullptr && input.question == Question::require) {
        const Result<Maker> maker = cook.actions.maker_of(*asset, input.detail);
        Receipt receipt;
        if (!maker || !decode_record(maker->action->receipt, receipt)) return {};
        std::vector<std::string_view> fragments;
        fragments.reserve(receipt.derivation.outputs.size());
        for (const Output& output : receipt.derivation.outputs)
            fragments.push_back(output.fragment);
        return suggest_fragment(maker->fragment, fragments, maker->fragment.empty());
    }
    if (cook.plan.tree().find(name) == nullptr)
        return cook.suggestions.similar_to(name, *action.source);
    return "; " + cook.suggestions.no_asset_at(name, *action.source);
}

/// A processor that does not say which file it missed has often failed on the last, unless it knows
/// the way out itself. A warning is about one only if it says so.
void explain_missing_input(CookState& cook, Action& action, const InputsByPath& missing,
                           const Input& last_missing, Diagnostic& error) {
    const Input* quoted = missing.quoted_in(error.message);
    if (quoted == nullptr && (!error.help.empty() || error.severity != Severity::error)) return;
    const Input& input = quoted != nullptr ? *quoted : last_missing;
    const Result<std::string> name = Inquiry(cook, action).full_name(input.subject);
    if (!name) return;
    if (quoted != nullptr) error.message += remark_on(cook, action, input, *name);
    cook.suggestions.suggest_move(*name, error);
}

} // namespace

void show_diagnostics(CookState& cook, Action& action, const Derivation& derivation) {
    if (derivation.diagnostics.empty()) return;
    const Inquiry inquiry(cook, action);
    InputsByPath missing, found;
    const Input* last_missing = nullptr;
    for (const Input& input : derivation.inputs) {
        if (is_missing(input)) {
            missing.add(input.subject, input);
            last_missing = &input;
        } else if (input.question == Question::find) {
            found.add(found_path(input.answer), input);
        }
    }
    for (Diagnostic diagnostic : derivation.diagnostics) {
        if (const auto file = inquiry.file(diagnostic.file)) diagnostic.file = (*file)->shown();
        // Such a warning says which file was found in place of one that was missed.
        const bool names_a_stand_in =
            diagnostic.severity == Severity::warning && found.has_end_of(diagnostic.message);
        if (last_missing != nullptr && !names_a_stand_in)
            explain_missing_input(cook, action, missing, *last_missing, diagnostic);
        cook.reporter.report(std::move(diagnostic), Origin::Step::action, action);
    }
}

} // namespace galley
