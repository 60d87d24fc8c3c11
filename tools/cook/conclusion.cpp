#include "cook/conclusion.h"

#include "cook/inquiry.h"

#include <galley/core/text.h>

#include <algorithm>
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
    for (const Output& output : derivation.outputs) add_output(shape, output, derivation.inputs);
    return shape.sum();
}

/// A processor often fails on the last file that it did not find.
void explain_missing_input(CookState& cook, const Inquiry& inquiry, const Derivation& derivation,
                           Diagnostic& error) {
    const auto& inputs = derivation.inputs;
    const auto missing = std::find_if(inputs.rbegin(), inputs.rend(), [](const Input& input) {
        return input.answer == no_such_thing && input.question != Question::type &&
               input.question != Question::tool;
    });
    if (missing == inputs.rend()) return;
    if (const Result<std::string> uri = inquiry.uri(missing->subject))
        suggest_move(cook, *uri, error);
}

void show_diagnostics(CookState& cook, Action& action, const Derivation& derivation) {
    const Inquiry inquiry(cook, action);
    for (Diagnostic diagnostic : derivation.diagnostics) {
        if (const auto file = inquiry.file(diagnostic.file)) diagnostic.file = (*file)->shown();
        if (diagnostic.severity == Severity::error)
            explain_missing_input(cook, inquiry, derivation, diagnostic);
        cook.reporter.report(std::move(diagnostic));
    }
}

/// A whole cook wants every asset anyway, so it need only follow references to roles.
void note_needs(CookState& cook, Action& action, const Derivation& derivation,
                std::vector<Action*>& needed) {
    const bool follow_all = !cook.options.selection.empty() && !action.left_alone;
    for (const Input& input : derivation.inputs) {
        if (input.question != Question::refer && input.question != Question::require) continue;
        if (!follow_all && !input.detail.starts_with(role_prefix)) continue;
        const Source* asset = Inquiry(cook, action).asset(input.subject);
        if (asset == nullptr) continue;
        if (const Result<Maker> maker = cook.actions.maker_of(*asset, input.detail))
            needed.push_back(maker->action);
    }

    const auto& depends = action.source->settings->depends;
    if (!follow_all || !depends) return;
    for (const Dependency& dependency : *depends) {
        const auto assets = assets_matching(cook.plan, *action.source, dependency);
        if (!assets) continue; // linking reports it
        for (const Source* asset : *assets) needed.push_back(&cook.actions.of(*asset));
    }
}

std::string shell_word(std::string_view text) {
    constexpr std::string_view special = " \t\n\"'\\$`&|;<>()[]{}*?!#~";
    if (text.find_first_of(special) == text.npos) return std::string(text);
    std::string word = "'";
    for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
    return word + '\'';
}

} // namespace

void conclude(CookState& cook, Action& action, Outcome outcome, const Receipt& receipt,
              Bytes stored, Scratch& scratch) {
    if (!action.left_alone) show_diagnostics(cook, action, receipt.derivation);
    if (outcome != Outcome::failed) note_needs(cook, action, receipt.derivation, scratch.needed);
    action.outcome = outcome;
    action.receipt = stored;
    action.shape = shape_of(action, receipt.derivation);
    action.stage = Stage::done;
}

Result<std::vector<const Source*>> assets_matching(const Plan& plan, const Source& source,
                                                   const Dependency& dependency) {
    GALLEY_LET(const std::string pattern,
               resolve_uri(Glob::escape(source.file->uri), dependency.pattern));
    GALLEY_LET(const Glob glob, Glob::parse(pattern));
    std::vector<const Source*> assets;
    for (const SourceFile* file : plan.tree().match(glob)) {
        const Source& match = plan.sources()[file->index];
        if (match.is_asset()) assets.push_back(&match);
    }
    return assets;
}

void suggest_move(CookState& cook, std::string_view uri, Diagnostic& diagnostic) {
    if (cook.plan.tree().find(uri) != nullptr) return;
    const SourceFile* successor = cook.hashes.successor_of(uri);
    if (successor == nullptr) return;
    diagnostic.notes.push_back(
        concat("a file with the content that ", uri, " last had is now ", successor->uri));
    diagnostic.help = concat("galley mv ", shell_word(uri), ' ', shell_word(successor->uri));
}

} // namespace galley
