#include "cook/project/near_misses.h"

#include "documents/unicode.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

class Speller {
public:
    explicit Speller(const SourceTree& tree) : tree_(tree) {}

    /// The pattern that was probably meant, if `glob` cannot match as it is.
    std::optional<std::string> mended(const Glob& glob) {
        const std::string& text = glob.text();
        if (tree_.find(text) != nullptr) return std::nullopt;
        const std::string start = text.substr(0, glob.fixed_start().rfind('/') + 1);
        const SourceFolder* folder = folder_like(start);
        if (folder == nullptr) return std::nullopt;
        if (glob.has_wildcards()) {
            if (folder->uri == start) return std::nullopt;
            return Glob::escape(folder->uri) + text.substr(start.size());
        }
        if (const SourceFolder* whole = folder_like(text + '/'))
            return Glob::escape(whole->uri) + "**";
        const SourceFile* file = tree_.find_in_any_case(text);
        return file != nullptr ? std::optional(file->uri) : std::nullopt;
    }

private:
    /// The one at `uri`, or else one that differs in letter case.
    const SourceFolder* folder_like(const std::string& uri) {
        const auto exact = std::ranges::lower_bound(tree_.folders(), uri, {}, &SourceFolder::uri);
        if (exact != tree_.folders().end() && (*exact)->uri == uri) return exact->get();
        if (by_folded_uri_.empty()) {
            for (const auto& folder : tree_.folders())
                by_folded_uri_.emplace(fold_case(folder->uri), folder.get());
        }
        const auto near = by_folded_uri_.find(fold_case(uri));
        return near == by_folded_uri_.end() ? nullptr : near->second;
    }

    const SourceTree& tree_;
    std::map<std::string, const SourceFolder*> by_folded_uri_;
};

} // namespace

std::vector<Diagnostic> near_misses(std::span<const Rule> rules, const SourceTree& tree) {
    Speller speller(tree);
    std::vector<Diagnostic> warnings;
    for (const Rule& rule : rules) {
        for (const Glob& glob : rule.match) {
            const std::optional<std::string> meant = speller.mended(glob);
            const auto is_meant = [&](const Glob& other) { return other.text() == meant; };
            if (!meant || std::ranges::any_of(rule.match, is_meant)) continue;
            warnings.push_back(
                {Severity::warning, std::string(project_file_name), rule.match_position,
                 concat('\'', glob.text(), "' matches no file; did you mean '", *meant, "'?")});
        }
    }
    return warnings;
}

} // namespace galley
