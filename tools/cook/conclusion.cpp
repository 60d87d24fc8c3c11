#include "cook/conclusion.h"

#include "cook/action_diagnostics.h"
#include "cook/sharing.h"

#include <bit>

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
