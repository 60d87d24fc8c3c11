// A library's processor cannot list the paths in its sources, but its last cook has recorded them.

#include "cook/edits/mending.h"

#include "cook/extensions/extensions.h"
#include "cook/store/ledger.h"
#include "cook/store/records.h"

#include <galley/core/text.h>

#include <set>

namespace galley {
namespace {

/// What the source at `uri` should say in place of `input`, if it must say something else.
std::optional<std::string> mended(const Sides& sides, const std::string& uri, const Input& input) {
    const bool names_file = input.question == Question::read ||
                            input.question == Question::require ||
                            input.question == Question::refer;
    if (!names_file || input.subject.empty()) return std::nullopt;
    if (is_address(input.subject)) {
        const auto change = sides.addresses.find(input.subject);
        if (change == sides.addresses.end()) return std::nullopt;
        return change->second;
    }
    const Result<std::string> target = resolve_uri(uri, input.subject);
    if (!target || sides.before.tree().find(*target) == nullptr) return std::nullopt;
    const std::string new_uri = sides.relocation(uri);
    const Result<std::string> then = resolve_uri(new_uri, input.subject);
    if (then && *then == sides.relocation(*target)) return std::nullopt;
    return path_between(new_uri, sides.relocation(*target));
}

} // namespace

std::vector<Diagnostic> check_recorded_paths(const Sides& sides) {
    const Project& project = sides.before.project();
    std::vector<Diagnostic> breakages;
    if (!project.extensions) return breakages;
    Ledger ledger(project.ledger_file(Flavor()));
    ledger.load();
    Receipt receipt;
    for (const Source& source : sides.before.sources()) {
        if (!source.is_asset() || source.recipe == nullptr) continue;
        const AddOn* add_on = project.extensions->add_on_of(*source.recipe->handler);
        const std::string& uri = source.file->uri;
        if (add_on == nullptr || !decode_record(ledger.find(Ledger::Table::actions, uri), receipt))
            continue;
        std::set<std::string_view> told;
        for (const Input& input : receipt.derivation.inputs) {
            const std::optional<std::string> path = mended(sides, uri, input);
            if (!path || !told.insert(input.subject).second) continue;
            breakages.push_back(
                {.severity = sides.already_moved ? Severity::warning : sides.of_breakage,
                 .file = source.file->shown(),
                 .message = concat("the path ", input.subject, " cannot be rewritten in a file of ",
                                   add_on->title()),
                 .help = concat("make it lead to ", *path, " yourself",
                                sides.already_moved ? "" : ", and move with --force")});
        }
    }
    return breakages;
}

} // namespace galley
