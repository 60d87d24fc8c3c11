#include "processors/shader/compiler/source_files.h"

#include <galley/core/text.h>

namespace galley::shader {
namespace {

/// Where the path starts in `game:/a` or `:/a`; 0 in a relative one.
std::size_t root_length(std::string_view path) {
    const std::size_t slash = path.find('/');
    return slash != path.npos && slash > 0 && path[slash - 1] == ':' ? slash + 1 : 0;
}

/// Without `.`, and with `..` only at the start, so that a cycle comes back to the same path.
std::string normalized(std::string_view path) {
    std::string result(path.substr(0, root_length(path)));
    std::size_t fixed = result.size();
    for (path.remove_prefix(fixed); !path.empty();) {
        const std::string_view part = path.substr(0, std::min(path.find('/'), path.size() - 1) + 1);
        path.remove_prefix(part.size());
        if (part == "../" && result.size() > fixed) {
            result.resize(result.rfind('/', result.size() - 2) + 1);
        } else if (part != "./" && part != "/") {
            result += part;
            if (part == "../") fixed = result.size();
        }
    }
    return result;
}

/// The folders and the name that `path` spells out, after a slash.
std::string named_parts(std::string_view path) {
    path.remove_prefix(root_length(path));
    while (path.starts_with("../")) path.remove_prefix(3);
    return concat('/', path);
}

} // namespace

SourceFiles::SourceFiles(Context& context, std::string_view source,
                         std::span<const std::string> include_paths)
    : context_(context), include_paths_(include_paths) {
    files_.push_back({"", std::string(source), tokenize(source)});
}

std::optional<Found> SourceFiles::find(std::uint32_t from, const std::string& name) {
    const std::string& includer = files_[from].path;
    const std::string folder = includer.substr(0, includer.rfind('/') + 1);
    std::optional<Found> beside;
    if (!folder.empty() && root_length(name) == 0) beside = context_.find(folder + name);
    if (beside && beside->exact) return beside;
    std::optional<Found> searched = context_.find(name, include_paths_);
    return !beside || (searched && searched->exact) ? searched : beside;
}

Inclusion SourceFiles::open(const std::string& path) {
    if (const auto known = by_path_.find(path); known != by_path_.end()) return {known->second};
    const Result<Bytes> bytes = context_.read(path);
    if (!bytes) return {std::nullopt, to_diagnostic(bytes.error(), "")};
    const Result<std::string> text = decode_shader(*bytes);
    if (!text) return {std::nullopt, to_diagnostic(text.error(), path)};
    const auto file = static_cast<std::uint32_t>(files_.size());
    files_.push_back({path, *text, tokenize(*text, file)});
    by_path_.emplace(files_.back().path, file);
    return {file};
}

const Inclusion& SourceFiles::include(std::uint32_t from, const std::string& name) {
    const auto [entry, is_new] = inclusions_.try_emplace({from, name});
    Inclusion& inclusion = entry->second;
    if (!is_new) return inclusion;
    const std::optional<Found> found = find(from, name);
    if (!found) {
        inclusion.problem = {.message = concat("cannot find the include '", name, "'"),
                             .help =
                                 "if it is in another folder, add that to shader.include_paths"};
        for (const std::string& folder : include_paths_) {
            inclusion.problem->notes.push_back(concat("it is not in '", folder, "' either"));
        }
        return inclusion;
    }
    const std::string path = normalized(found->path);
    inclusion = open(path);
    if (inclusion.file && !found->exact) {
        inclusion.problem = {
            .severity = Severity::warning,
            .message = concat("there is no '", name, "' as it is spelled; '", path, "' is used")};
    }
    return inclusion;
}

const Inclusion* SourceFiles::known(std::uint32_t from, const std::string& name) const {
    const auto found = inclusions_.find({from, name});
    return found == inclusions_.end() ? nullptr : &found->second;
}

bool SourceFiles::are_same(std::uint32_t a, std::uint32_t b) const {
    if (a == b) return true;
    if (files_[a].text != files_[b].text) return false;
    // A processor does not learn where its source is, so a path's start cannot be compared.
    const std::string first = named_parts(files_[a].path), second = named_parts(files_[b].path);
    return a == 0 || b == 0 || first.ends_with(second) || second.ends_with(first);
}

Diagnostic SourceFiles::at(const Token& token, std::string message, Severity severity) const {
    return {severity, files_[token.file].path, token.position, std::move(message)};
}

} // namespace galley::shader
