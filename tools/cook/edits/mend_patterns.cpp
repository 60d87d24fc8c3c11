// Patterns and settings in the project file and in sidecars. The names that a pattern spells out
// before its first wildcard follow a move; the rest stays as it is. A setting follows if its text
// names what moves.

#include "cook/edits/mending.h"

#include "documents/toml.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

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
    return split.rest.empty() ? *uri : std::string(folder_uri_of(*uri));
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

/// What `path` names for the source at `owner`, or in the project file if that is empty; or null.
const SourceFile* file_at(const SourceTree& tree, std::string_view owner, std::string_view path) {
    if (owner.empty() && !ContentUri::has_mount(path)) return nullptr;
    const Result<std::string> uri = resolve_uri(owner, path);
    return uri ? tree.find(*uri) : nullptr;
}

/// The text of a setting as it should be after the move; `owner` is as above. It is taken for a
/// name if it is an address or a URI, or in a sidecar the path of a file that has an extension.
std::string mended_setting(const Sides& sides, std::string_view owner, const std::string& text) {
    const std::string path = text.substr(0, text.rfind('#'));
    if (path != text && (is_address(path) || file_at(sides.before.tree(), owner, path) != nullptr))
        return mended_setting(sides, owner, path) + text.substr(path.size());
    if (is_address(text)) {
        const auto change = sides.addresses.find(text);
        return change != sides.addresses.end() ? change->second : text;
    }
    if (ContentUri::has_mount(text)) return sides.relocation(text);
    const SourceFile* file = file_at(sides.before.tree(), owner, text);
    if (file == nullptr || extension_of(text).empty()) return text;
    const std::string wanted = sides.relocation(file->uri);
    const std::string new_owner = sides.relocation(owner);
    const SourceFile* then = file_at(sides.after, new_owner, text);
    const bool stays = then != nullptr && (then->uri == wanted || sides.already_moved);
    return stays ? text : path_between(new_owner, wanted);
}

/// A string of a TOML file, and what gives its text after the move.
struct Mendable {
    const DataNode* node = nullptr;
    std::string (*mend)(const Sides& sides, std::string_view owner, const std::string& text);
};

void find_strings(const DataNode& node, Mendable kind, std::vector<Mendable>& found) {
    if (node.as_string()) found.push_back({&node, kind.mend});
    for (const DataNode& item : node.items()) find_strings(item, kind, found);
    for (const DataNode::Member& member : node.members()) find_strings(member.value, kind, found);
}

/// Adds each string under a key that takes patterns, or in a section of settings.
void find_mendables(const DataNode& node, const Toolset& toolset, std::vector<Mendable>& found) {
    for (const DataNode& item : node.items()) find_mendables(item, toolset, found);
    for (const auto& [key, value, position] : node.members()) {
        const bool is_group = value.find("match") != nullptr; // of any name, such as "texture"
        if (!value.is_object() && key != "rule") {
            if (key == "match" || key == "roots" || key == "depends")
                find_strings(value, {.mend = mended}, found);
        } else if (!is_group && toolset.section_type(key) != nullptr) {
            find_strings(value, {.mend = mended_setting}, found);
        } else if (is_group || key != "mounts") {
            find_mendables(value, toolset, found);
        }
    }
}

Result<Mending> mend_toml(const Sides& sides, const std::string& path, std::string_view owner) {
    Mending mending;
    GALLEY_LET(mending.before, read_file(path));
    GALLEY_LET(const DataNode document, read_toml(mending.before));
    GALLEY_LET(const std::string text, decode_text(mending.before));
    std::vector<Mendable> mendables;
    find_mendables(document, *sides.before.project().toolset, mendables);
    TextCursor cursor(text);
    for (const auto& [node, mend] : mendables) {
        const std::string old = to_nfc(node->as_string().value_or(""));
        const std::string wanted = mend(sides, owner, old);
        if (wanted == old) continue;
        const std::string_view spelling = cursor.string_at(node->position());
        if (spelling.empty())
            return Error{ErrorCode::invalid, "expected a string", node->position()};
        mending.edits.push_back(
            {node->position(), std::string(spelling), quote_toml_like(wanted, spelling)});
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
