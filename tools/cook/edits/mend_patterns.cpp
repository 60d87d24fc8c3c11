// Patterns in the project file and in sidecars. The names that a pattern spells out before its
// first wildcard follow a move; the rest stays as it is.

#include "cook/edits/mending.h"

#include "documents/toml.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/file.h>
#include <galley/core/text.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

/// `start` is a plain path, and `rest` is a pattern. If there is a rest, the start is a folder.
struct SplitPattern {
    std::string start;
    std::string rest = {};
};

/// The one name that `pattern` matches, if it has no wildcards but those of `Glob::escape`.
std::optional<std::string> plain_name(std::string_view pattern) {
    std::string name;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const bool is_escape = pattern[i] == '[' && i + 2 < pattern.size() && pattern[i + 2] == ']';
        name += pattern[is_escape ? i + 1 : i];
        if (is_escape) i += 2;
    }
    return Glob::escape(name) == pattern ? std::optional(name) : std::nullopt;
}

SplitPattern split_pattern(const SourceTree& tree, std::string_view owner,
                           std::string_view pattern) {
    if (const auto uri = resolve_uri(owner, pattern); uri && tree.find(*uri) != nullptr) {
        return {std::string(pattern)}; // a pattern matches its own text
    }
    SplitPattern split;
    while (!pattern.empty()) {
        const std::size_t size = std::min(pattern.find('/'), pattern.size() - 1) + 1;
        const std::optional<std::string> name = plain_name(pattern.substr(0, size));
        if (!name) break;
        split.start += *name;
        pattern.remove_prefix(size);
    }
    split.rest = pattern;
    return split;
}

/// The URI that the start of a pattern means to the source at `owner`.
std::optional<std::string> start_uri(std::string_view owner, const SplitPattern& split) {
    // A mount's own folder is no source's URI, so a folder is found by way of a file in it.
    const Result<std::string> uri =
        resolve_uri(owner, split.start + (split.rest.empty() ? "" : "x"));
    if (!uri) return std::nullopt;
    return split.rest.empty() ? *uri : std::string(folder_part(*uri));
}

std::vector<const SourceFile*> matches(const SourceTree& tree, std::string_view owner,
                                       std::string_view pattern) {
    const SplitPattern split = split_pattern(tree, owner, pattern);
    const std::optional<std::string> start = start_uri(owner, split);
    if (!start) return {};
    const Result<Glob> glob = Glob::parse(Glob::escape(*start) + split.rest);
    return glob ? tree.match(*glob) : std::vector<const SourceFile*>();
}

/// `pattern` as it should be after the move. `owner` is the URI that it is relative to, before the
/// move; empty in the project file, where a relative pattern serves many sources and has to stay.
std::string mended(const Sides& sides, std::string_view owner, const std::string& pattern) {
    const bool by_uri = ContentUri::has_mount(pattern);
    if (owner.empty() && !by_uri) return pattern;
    const SplitPattern split = split_pattern(sides.before.tree(), owner, pattern);
    const std::optional<std::string> old = start_uri(owner, split);
    if (!old) return pattern;
    const std::string wanted = sides.relocation(*old);
    const std::string new_owner = sides.relocation(owner);
    if (start_uri(new_owner, split) == wanted) return pattern;
    if (by_uri) return Glob::escape(wanted) + split.rest;
    const bool may_be_mended = sides.already_moved && !(sides.sidecar_stayed && new_owner != owner);
    if (may_be_mended && !matches(sides.after, new_owner, pattern).empty()) return pattern;
    const std::string start = Glob::escape(path_between(new_owner, wanted));
    return split.rest.empty() ? start : join_path(start, split.rest);
}

/// A processor's setting that is a URI, of a file, a fragment or a folder, after the move.
std::string mended_setting(const Sides& sides, const std::string& text) {
    const bool names_file = sides.before.tree().find(text) != nullptr;
    const std::size_t end =
        names_file ? text.size() : std::min(text.rfind('#'), text.find_last_not_of('/') + 1);
    return sides.relocation(text.substr(0, end)) + text.substr(end);
}

/// A string of a TOML file that may have to follow the move.
struct Mention {
    const DataNode* node = nullptr;
    bool is_pattern = true;
};

void find_uris(const DataNode& node, std::vector<Mention>& uris) {
    if (ContentUri::has_mount(node.as_string().value_or(""))) uris.push_back({&node, false});
    for (const DataNode& item : node.items()) find_uris(item, uris);
    for (const DataNode::Member& member : node.members()) find_uris(member.value, uris);
}

/// Adds each string under a key that takes patterns, in any table of `node`, and each URI among the
/// settings of processors.
void find_patterns(const DataNode& node, const Toolset& toolset, std::vector<Mention>& patterns) {
    for (const DataNode& item : node.items()) find_patterns(item, toolset, patterns);
    for (const auto& [key, value, position] : node.members()) {
        if (value.is_object() || key == "rule") {
            const bool is_foreign = key == "mounts" || toolset.section_type(key) != nullptr;
            // A group may have any name, such as "texture".
            if (!is_foreign || value.find("match") != nullptr) {
                find_patterns(value, toolset, patterns);
            } else {
                find_uris(value, patterns);
            }
        } else if (key == "match" || key == "roots" || key == "depends") {
            for (const DataNode& item : value.is_array() ? value.items() : std::span(&value, 1)) {
                if (item.as_string()) patterns.push_back({&item});
            }
        }
    }
}

Result<Mending> mend_toml(const Sides& sides, const std::string& path, std::string_view owner) {
    Mending mending;
    GALLEY_LET(mending.before, read_file(path));
    GALLEY_LET(const DataNode document, read_toml(mending.before));
    GALLEY_LET(const std::string text, decode_text(mending.before));
    std::vector<Mention> patterns;
    find_patterns(document, *sides.before.project().toolset, patterns);
    TextCursor cursor(text);
    for (const auto [node, is_pattern] : patterns) {
        const std::string old = to_nfc(node->as_string().value_or(""));
        const std::string pattern =
            is_pattern ? mended(sides, owner, old) : mended_setting(sides, old);
        if (pattern == old) continue;
        const std::string_view spelling = cursor.string_at(node->position());
        if (spelling.empty())
            return Error{ErrorCode::invalid, "expected a string", node->position()};
        mending.edits.push_back(
            {node->position(), std::string(spelling), quote_toml_like(pattern, spelling)});
    }
    GALLEY_LET(mending.after, edit_text(mending.before, mending.edits));
    return mending;
}

/// A file that `dependency` gives to the source at `owner` now and would not after the move.
const SourceFile* lost_file(const Sides& sides, const std::string& owner,
                            const Dependency& dependency) {
    const bool in_rule = dependency.file == project_file_name;
    const std::string pattern = mended(sides, in_rule ? "" : owner, dependency.pattern);
    const std::string new_owner = sides.relocation(owner);
    std::set<std::string_view> kept;
    for (const SourceFile* file : matches(sides.after, new_owner, pattern)) kept.insert(file->uri);
    for (const SourceFile* file : matches(sides.before.tree(), owner, dependency.pattern)) {
        if (file->uri == owner || file->uri.ends_with(sidecar_suffix)) continue;
        if (!kept.contains(sides.relocation(file->uri))) return file;
    }
    return nullptr;
}

} // namespace

Result<Mending> mend_project_file(const Sides& sides) {
    return mend_toml(sides, join_path(sides.before.project().root, project_file_name), "");
}

Mending mend_sidecar(const Sides& sides, const SourceFile& sidecar) {
    const std::string owner = sidecar.uri.substr(0, sidecar.uri.size() - sidecar_suffix.size());
    Result<Mending> mending = mend_toml(sides, sidecar.path(), owner);
    if (!mending) return {.diagnostics = {unchecked(sidecar, mending.error())}};
    return mending->edits.empty() ? Mending() : *std::move(mending);
}

std::vector<Diagnostic> check_depends(const Sides& sides) {
    std::vector<Diagnostic> diagnostics;
    std::set<std::tuple<std::string_view, std::uint32_t, std::uint32_t>> reported;
    for (const Source& source : sides.before.sources()) {
        if (!source.is_asset() || !source.settings->depends) continue;
        for (const Dependency& dependency : *source.settings->depends) {
            const SourceFile* lost = lost_file(sides, source.file->uri, dependency);
            const auto [line, column] = dependency.position;
            if (lost == nullptr || !reported.emplace(dependency.file, line, column).second)
                continue;
            diagnostics.push_back(
                {.severity = sides.already_moved ? Severity::warning : sides.of_breakage,
                 .file = dependency.file,
                 .position = dependency.position,
                 .message =
                     concat("the pattern '", dependency.pattern, "' cannot be rewritten so that ",
                            source.file->shown(), " still depends on ", lost->shown()),
                 .help = concat("if it needs that file, add ",
                                quote_toml(Glob::escape(sides.relocation(lost->uri))),
                                " to 'depends' after the move")});
        }
    }
    return diagnostics;
}

} // namespace galley
