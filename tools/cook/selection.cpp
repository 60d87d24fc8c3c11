#include "cook/selection.h"

#include "documents/unicode.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

std::vector<const Source*> sources_named(const Plan& plan, std::string_view word) {
    const bool is_address = word.starts_with(AssetUri::scheme);
    if (is_address) word = word.substr(0, word.find('#'));
    const std::string folder = concat(word, word.ends_with('/') ? "" : "/");
    const Result<Glob> glob = Glob::parse(word);
    const bool has_wildcards = glob && glob->has_wildcards();

    std::vector<const Source*> sources;
    for (const Source& source : plan.sources()) {
        const std::string& name = is_address ? source.address : source.file->uri;
        if (name == word) return {&source};
        if (name.starts_with(folder) || (has_wildcards && glob->matches(name)))
            sources.push_back(&source);
    }
    return sources;
}

} // namespace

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
        return Error{ErrorCode::not_found, concat("there is no asset at ", word)};
    }
    std::ranges::sort(assets);
    assets.erase(std::ranges::unique(assets).begin(), assets.end());
    return assets;
}

} // namespace galley
