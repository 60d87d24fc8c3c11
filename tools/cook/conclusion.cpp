#include "cook/conclusion.h"

#include "cook/sharing.h"

#include <galley/core/text.h>

#include <algorithm>
#include <bit>
#include <set>
#include <unordered_map>

namespace galley {
namespace {

/// A checksum of a series of values.
class Shape {
public:
    void add(std::uint64_t number) { sum_ = std::rotl((sum_ ^ number) * odd_multiplier, 29); }
    void add(std::string_view text) { add(checksum(bytes_of(text))); }

    [[nodiscard]] std::uint64_t sum() const { return sum_; }

private:
    static constexpr std::uint64_t odd_multiplier = 0x9E37'79B9'7F4A'7C15;
    std::uint64_t sum_ = 0;
};

void add_output(Shape& shape, const Output& output, std::span<const Input> inputs) {
    shape.add(output.fragment);
    shape.add(output.header.type.code.text());
    shape.add(output.header.type.version);
    shape.add(text_of(output.header.type.signature.bytes));
    shape.add(output.alias_of.value_or(UINT32_MAX));
    shape.add(output.edges.size());
    for (const Edge& edge : output.edges) {
        shape.add(inputs[edge.input].subject);
        shape.add(inputs[edge.input].detail);
        shape.add(inputs[edge.input].answer);
        shape.add(edge.type.text());
        shape.add(static_cast<std::uint64_t>(edge.kind));
    }
}

/// Covers all that linking looks at, but for the outputs' hashes and sizes.
std::uint64_t shape_of(const Action& action, const Derivation& derivation) {
    Shape shape;
    shape.add(action.key);
    shape.add(action.address);
    shape.add(action.recipe != nullptr ? std::string_view(action.recipe->role) : "");
    const Settings& settings = *action.source->settings;
    shape.add(settings.labels ? settings.labels->size() : 0);
    if (settings.labels) {
        for (const std::string& label : *settings.labels) shape.add(label);
    }
    shape.add(settings.depends ? settings.depends->size() : 0);
    if (settings.depends) {
        for (const Dependency& dependency : *settings.depends) shape.add(dependency.pattern);
    }
    shape.add(action.is_no_asset ? 1U : 0U);
    for (const Output& output : derivation.outputs) add_output(shape, output, derivation.inputs);
    return shape.sum();
}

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

/// Whether `path`, as the source of `action` spells it, can name a built-in asset.
bool may_be_builtin(const Action& action, std::string_view path) {
    return is_builtin(path) || is_address(path) || action.source->is_builtin();
}

} // namespace

void note_needs(CookState& cook, Action& action, const Derivation& derivation,
                std::vector<Action*>& needed) {
    const bool follow_all = cook.follows_all_references && !action.left_alone;
    for (const Input& input : derivation.inputs) {
        if (input.question != Question::refer && input.question != Question::require) continue;
        if (!follow_all && !input.detail.starts_with(role_prefix) &&
            !may_be_builtin(action, input.subject))
            continue;
        const Source* asset = Inquiry(cook, action).asset(input.subject);
        if (asset == nullptr) continue;
        const Result<Maker> maker = cook.actions.maker_of(*asset, input.detail);
        // The project's own assets are each some shard's anyway.
        if (maker && (!cook.options.shard || maker->action->is_on_demand()))
            needed.push_back(maker->action);
    }

    const auto& depends = action.source->settings->depends;
    if (!depends) return;
    for (const Dependency& dependency : *depends) {
        if (!follow_all && !may_be_builtin(action, dependency.pattern)) continue;
        const auto assets = assets_matching(cook.plan, *action.source, dependency);
        if (!assets) continue; // linking reports it
        for (const Source* asset : *assets) needed.push_back(&cook.actions.of(*asset));
    }
}

void conclude(CookState& cook, Action& action, Outcome outcome, const Receipt& receipt,
              Bytes stored, Scratch& scratch) {
    if (!action.left_alone) show_diagnostics(cook, action, receipt.derivation);
    if (outcome != Outcome::failed) note_needs(cook, action, receipt.derivation, scratch.needed);
    offer_result(cook, action, outcome, receipt);
    action.outcome = outcome;
    action.receipt = stored;
    action.is_no_asset = !stored.empty() && receipt.is_of_no_asset();
    action.shape = shape_of(action, receipt.derivation);
    action.stage = Stage::done;
}

Result<Glob> glob_of(const Source& source, const Dependency& dependency) {
    GALLEY_LET(const std::string pattern,
               resolve_uri(Glob::escape(source.file->uri), dependency.pattern));
    return Glob::parse(pattern);
}

Result<std::vector<const Source*>> assets_matching(const Plan& plan, const Source& source,
                                                   const Dependency& dependency) {
    GALLEY_LET(const Glob glob, glob_of(source, dependency));
    std::vector<const Source*> assets;
    for (const SourceFile* file : plan.tree().match(glob)) {
        const Source& match = plan.sources()[file->index];
        if (match.is_asset()) assets.push_back(&match);
    }
    return assets;
}

} // namespace galley
