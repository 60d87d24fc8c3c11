#include "cook/selection.h"

#include "documents/unicode.h"

#include <galley/core/text.h>
#include <galley_internal/data/nearest.h>

#include <algorithm>

namespace galley {
namespace {

std::vector<const Source*> sources_named(const Plan& plan, std::string_view word) {
    const bool by_address = is_address(word);
    if (by_address) word = word.substr(0, word.find('#'));
    const std::string folder = concat(word, word.ends_with('/') ? "" : "/");
    const Result<Glob> glob = Glob::parse(word);
    const bool has_wildcards = glob && glob->has_wildcards();

    std::vector<const Source*> sources;
    for (const Source& source : plan.sources()) {
        const std::string& name = by_address ? source.address : source.file->uri;
        if (name == word) return {&source};
        if (name.starts_with(folder) || (has_wildcards && glob->matches(name)))
            sources.push_back(&source);
    }
    return sources;
}

Error no_asset_at(const Plan& plan, std::string_view word) {
    const bool by_address = is_address(word);
    std::vector<std::string_view> known;
    for (const Source& source : plan.sources()) {
        if (source.is_asset()) known.push_back(by_address ? source.address : source.file->uri);
    }
    return {ErrorCode::not_found, concat("there is no asset at ", word, suggest_name(word, known))};
}

/// `wood` of `game:/props/wood.png`, and of the same with `\`.
std::string_view stem_of(std::string_view name) {
    name.remove_prefix(name.find_last_of("/\\") + 1);
    return name.substr(0, name.rfind('.'));
}

} // namespace

std::string suggest_name(std::string_view name, std::span<const std::string_view> known) {
    // Any two names of one folder are near as wholes, so their own parts must be near too.
    std::vector<std::string_view> alike;
    std::ranges::copy_if(known, std::back_inserter(alike), [&](std::string_view other) {
        const std::string_view stem = stem_of(other);
        return nearest(stem_of(name), {&stem, 1}).has_value();
    });
    if (alike.empty()) return {};
    return concat("; did you mean ", nearest(name, alike).value_or(alike[0]), '?');
}

Result<std::vector<const Source*>> select_assets(const Plan& plan,
                                                 std::span<const std::string> words) {
    std::vector<const Source*> assets;
    for (const std::string& word : words) {
        const std::string uri = to_nfc(word);
        if (const Source* asset = plan.asset_at(uri)) { // the usual case, without a search
            assets.push_back(asset);
            continue;
        }
        const std::vector<const Source*> sources = sources_named(plan, uri);
        const std::size_t before = assets.size();
        std::ranges::copy_if(sources, std::back_inserter(assets), &Source::is_asset);
        if (assets.size() > before) continue;
        if (sources.size() == 1 && sources[0]->file->uri == uri) {
            return Error{ErrorCode::not_found,
                         concat(word, " is not an asset: ", describe_skip(sources[0]->skip))};
        }
        return no_asset_at(plan, uri);
    }
    std::ranges::sort(assets);
    assets.erase(std::ranges::unique(assets).begin(), assets.end());
    return assets;
}

} // namespace galley
