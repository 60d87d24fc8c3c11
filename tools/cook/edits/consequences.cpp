#include "cook/edits/consequences.h"

#include "documents/unicode.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

bool any_matches(std::span<const Glob> globs, const Source& source) {
    return std::ranges::any_of(globs,
                               [&](const Glob& glob) { return glob.matches(source.file->uri); });
}

/// A sentence for each difference between one asset's settings on the two sides.
std::vector<std::string> differences(const Project& old_project, const Source& old,
                                     const Project& project, const Source& source) {
    if (!source.is_asset()) return {concat("it is no asset there: ", describe_skip(source.skip))};
    std::vector<std::string> found;
    if (old.recipe != nullptr && source.recipe != nullptr &&
        old.recipe->key != source.recipe->key) {
        found = recipe_changes(old.recipe->description, source.recipe->description);
    }
    if (old.settings->labels != source.settings->labels) found.emplace_back("its labels changed");
    if (old.settings->depends && !source.settings->depends) found.emplace_back("it lost 'depends'");
    if (any_matches(old_project.roots, old) && !any_matches(project.roots, source)) {
        found.emplace_back("it is no longer among the roots");
    }
    for (std::size_t i = 0; i < project.groups.size(); ++i) {
        const bool is_member = any_matches(project.groups[i].match, source);
        if (is_member == any_matches(old_project.groups[i].match, old)) continue;
        found.push_back(concat(is_member ? "it joined" : "it left", " the group '",
                               project.groups[i].name, '\''));
    }
    return found;
}

void note_changes(const Plan& before, const Plan& after, const Relocation& relocation, Move& move) {
    // The files of a folder tend to change alike, so each change is told once.
    std::map<std::string, std::vector<const Source*>> changed;
    for (const Source& old : before.sources()) {
        const std::string uri = relocation(old.file->uri);
        if (uri == old.file->uri || (!old.is_asset() && old.skip != Skip::rule)) continue;
        const Source& source = after.sources()[after.tree().find(uri)->index];
        if (!old.is_asset()) {
            if (source.is_asset()) changed["it is no longer ignored"].push_back(&source);
            continue;
        }
        if (source.is_asset() && source.address != old.address) {
            move.addresses.push_back({old.address, source.address});
        }
        for (const std::string& text :
             differences(before.project(), old, after.project(), source)) {
            changed[text].push_back(&source);
        }
    }
    for (const auto& [text, sources] : changed) {
        Diagnostic warning = {.severity = Severity::warning,
                              .file = sources[0]->file->shown(),
                              .message = concat("as ", sources[0]->file->uri, ", ", text)};
        if (sources.size() > 1) {
            warning.notes = {
                concat("the same holds for ", counted(sources.size() - 1, "other file"))};
        }
        move.diagnostics.push_back(std::move(warning));
    }
}

void note_collisions(const Plan& before, const Plan& after, const Relocation& relocation,
                     Move& move) {
    const Relocation back = relocation.reversed();
    const auto old_address = [&](const Source* source) {
        const Source* old = before.asset_at(back(source->file->uri));
        return old != nullptr ? fold_case(old->address) : source->file->uri;
    };
    for (const std::vector<const Source*>& rivals : after.collisions()) {
        const auto other = std::ranges::find_if(rivals, [&](const Source* rival) {
            return old_address(rival) != old_address(rivals[0]);
        });
        if (other == rivals.end()) continue;
        const bool first_moves = back(rivals[0]->file->uri) != rivals[0]->file->uri;
        move.collides = !move.already_moved;
        move.diagnostics.push_back(
            {.severity = move.already_moved ? Severity::warning : Severity::error,
             .file = (first_moves ? rivals[0] : *other)->file->shown(),
             .message = concat(rivals[0]->file->uri, " and ", (*other)->file->uri,
                               " would both have the address ", rivals[0]->address),
             .help = "choose another name, or first put keep_extension = true in a sidecar"});
    }
}

} // namespace

AddressChanges vacated_addresses(const Plan& before, const Plan& after,
                                 const Relocation& relocation) {
    AddressChanges changes;
    for (const Source& old : before.sources()) {
        if (!old.is_asset() || after.asset_with_address(old.address) != nullptr) continue;
        if (const Source* moved = after.asset_at(relocation(old.file->uri)))
            changes.emplace(old.address, moved->address);
    }
    return changes;
}

void note_consequences(const Plan& before, const Plan& after, const Relocation& relocation,
                       Move& move) {
    note_collisions(before, after, relocation, move);
    note_changes(before, after, relocation, move);
}

} // namespace galley
