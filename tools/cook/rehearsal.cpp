#include "cook/rehearsal.h"

#include "cook/action_context.h"

#include <algorithm>

namespace galley {
namespace {

Error changed() {
    return {ErrorCode::invalid, "the source or its settings have changed since the last cook"};
}

/// Another setting may spare a question, but those that are asked come in the same order.
bool same_answers(std::span<const Input> now, std::span<const Input> before) {
    auto next = before.begin();
    return std::ranges::all_of(now, [&](const Input& input) {
        next = std::find(next, before.end(), input);
        return next != before.end();
    });
}

Result<Buffer> payload_of(Product product, std::string_view fragment) {
    const auto& [inputs, outputs, diagnostics, steps] = product.derivation;
    const auto error = std::ranges::find(diagnostics, Severity::error, &Diagnostic::severity);
    if (error != diagnostics.end()) return Error{ErrorCode::invalid, error->message};
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        if (outputs[i].fragment == fragment)
            return std::move(product.payloads[outputs[i].alias_of.value_or(i)]);
    }
    return changed();
}

} // namespace

Result<Buffer> rehearse(const Project& project, CookOptions options, const Rehearsal& rehearsal,
                        JobSystem& jobs) {
    options.dry_run = true;
    Reporter reporter;
    CookState cook(project, options, jobs, reporter);
    const Source* source = cook.plan.asset_at(rehearsal.source);
    if (source == nullptr || source->problem != nullptr) return changed();
    GALLEY_LET(const Maker maker, cook.actions.maker_of(*source, rehearsal.fragment));
    Action& action = *maker.action;

    GALLEY_LET(const Content content, cook.hashes.read(*source->file));
    Receipt last;
    if (!decode_record(cook.ledger.find(Ledger::Table::actions, action.key), last) ||
        last.recipe != action.recipe->key || last.source != content.hash) {
        return changed();
    }

    Recipe recipe = *action.recipe;
    DataNode* section = recipe.settings.find(rehearsal.section);
    if (section == nullptr)
        return Error{ErrorCode::unsupported, "its processor has no such setting"};
    section->set(std::string(rehearsal.key), rehearsal.value);
    action.recipe = &recipe;
    action.memory = UINT64_MAX / 2; // it runs alone
    std::vector<Action*> needed;
    Result<Product> product = run_processor(cook, action, content, needed);
    if (!product) return Error{ErrorCode::unsupported, "its processor requires another asset"};
    if (!same_answers(product->derivation.inputs, last.derivation.inputs)) return changed();
    return payload_of(*std::move(product), maker.fragment);
}

} // namespace galley
