#include "cook/suggestions.h"

#include "cook/selection.h"
#include "os/path.h"
#include "os/shell_word.h"

#include <galley/core/text.h>
#include <galley_internal/data/nearest.h>

#include <algorithm>

namespace galley {
namespace {

bool precedes_backwards(std::string_view one, std::string_view other) {
    return std::lexicographical_compare(one.rbegin(), one.rend(), other.rbegin(), other.rend());
}

/// Whether a file with the extension `other` could stand in for one with `wanted`: `crate.gltf` for
/// `crate.glb`, but not `crate.png`.
bool is_same_kind(const Toolset& toolset, const std::string& wanted, std::string_view other) {
    if (wanted == other || wanted.empty()) return true;
    const Handler* handler = toolset.handler_for(wanted);
    return handler != nullptr ? handler == toolset.handler_for(other)
                              : nearest(wanted, {&other, 1}).has_value();
}

} // namespace

NameIndex::NameIndex(std::vector<std::string_view> names)
    : by_start_(std::move(names)), by_end_(by_start_) {
    std::ranges::sort(by_start_);
    std::ranges::sort(by_end_, precedes_backwards);
}

std::vector<std::string_view> NameIndex::around(std::string_view name) const {
    constexpr std::ptrdiff_t reach = 24;
    std::vector<std::string_view> found;
    const auto add_neighbours = [&](const std::vector<std::string_view>& names, auto place) {
        found.insert(found.end(), place - std::min(reach, place - names.begin()),
                     place + std::min(reach, names.end() - place));
    };
    add_neighbours(by_start_, std::ranges::lower_bound(by_start_, name));
    add_neighbours(by_end_, std::ranges::lower_bound(by_end_, name, precedes_backwards));
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
}

void Suggestions::index_names() {
    std::vector<std::string_view> uris, addresses;
    for (const Source& source : plan_->sources()) {
        if (source.skip == Skip::gone) continue;
        if (source.is_asset()) addresses.push_back(source.address);
        if (source.skip != Skip::galley_own && source.skip != Skip::editor_dropping)
            uris.push_back(source.file->uri);
    }
    known_->uris.emplace(std::move(uris));
    known_->addresses.emplace(std::move(addresses));
}

std::string Suggestions::similar_to(std::string_view name, const Source& asker) {
    std::call_once(known_->names_indexed, [this] { index_names(); });
    if (is_address(name)) {
        std::vector<std::string_view> addresses = known_->addresses->around(name);
        std::erase(addresses, asker.address);
        return suggest_name(name, addresses);
    }
    if (const SourceFile* file = plan_->tree().find_in_any_case(name))
        return concat("; did you mean ", file->uri, '?');
    const std::string extension = ascii_lower(extension_of(name));
    std::vector<std::string_view> uris = known_->uris->around(name);
    std::erase_if(uris, [&](std::string_view uri) {
        return uri == asker.file->uri ||
               !is_same_kind(*plan_->project().toolset, extension, ascii_lower(extension_of(uri)));
    });
    return suggest_name(name, uris);
}

std::string Suggestions::no_asset_at(std::string_view name, const Source& asker) {
    if (is_address(name)) return concat("no asset has the address ", name, similar_to(name, asker));
    if (is_builtin(name) && !plan_->project().path_of(name))
        return concat(
            name, " does not exist, since share/galley/content was not installed with the program");
    const SourceFile* file = plan_->tree().find(name);
    if (file == nullptr) return concat(name, " does not exist", similar_to(name, asker));
    return concat(name, " is not an asset: ", describe_skip(plan_->skip_of(*file)));
}

/// The ledger keeps the hashes of files that are gone for as long as there are diagnostics.
void Suggestions::index_gone_files() {
    ledger_->for_each(Ledger::Table::files, [&](std::string_view uri, Bytes) {
        if (plan_->tree().find(uri) != nullptr) return;
        known_->gone_by_address.emplace(plan_->address_of(uri), uri);
        if (plan_->project().toolset->is_shared(ascii_lower(extension_of(uri))))
            known_->gone_by_address.emplace(default_address(uri, false),
                                            uri); // it may have been claimed
    });
}

void Suggestions::suggest_move(std::string_view name, Diagnostic& diagnostic) {
    const auto suggest = [&](std::string_view uri) {
        const SourceFile* successor = hashes_->successor_of(uri);
        if (successor == nullptr) return false;
        diagnostic.notes.push_back(
            concat("a file with the content that ", uri, " last had is now ", successor->uri));
        diagnostic.help = concat("galley mv ", shell_word(uri), ' ', shell_word(successor->uri));
        return true;
    };
    if (!is_address(name)) {
        if (plan_->tree().find(name) == nullptr) suggest(name);
        return;
    }
    if (plan_->asset_with_address(name) != nullptr) return;
    std::call_once(known_->gone_files_indexed, [this] { index_gone_files(); });
    auto [gone, end] = known_->gone_by_address.equal_range(name);
    while (gone != end && !suggest(gone->second)) ++gone;
}

std::string suggest_fragment(std::string_view wanted, std::span<const std::string_view> fragments,
                             bool any_will_do) {
    const std::optional<std::string_view> near = nearest(wanted, fragments);
    if (!near && (!any_will_do || fragments.empty())) return {};
    const std::string_view meant = near ? *near : fragments[0];
    const std::size_t others = near ? 0 : fragments.size() - 1;
    // Who has named no fragment may not know that there are any, or how to write one.
    const std::string named = concat(wanted.empty() ? "its fragment '#" : "'", meant, '\'');
    return concat("; did you mean ", meant.empty() ? "it without a fragment" : named,
                  others == 0 ? "" : concat(", or ", counted(others, "other fragment"), " like it"),
                  '?');
}

} // namespace galley
