#include "cook/project/glob.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

constexpr std::size_t most_alternatives = 1024;
constexpr std::size_t npos = std::string_view::npos;

/// Where the set that opens at `open` closes. A `]` that comes first is a member.
std::size_t end_of_set(std::string_view pattern, std::size_t open) {
    const bool negated = pattern.substr(open + 1).starts_with('!');
    return pattern.find(']', open + (negated ? 3 : 2));
}

std::string_view take_character(std::string_view& text) {
    std::size_t size = 1;
    while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
    const std::string_view character = text.substr(0, size);
    text.remove_prefix(size);
    return character;
}

/// UTF-8 sorts as the characters do, so ranges need no decoding.
bool set_has(std::string_view set, std::string_view character) {
    const bool negated = set.starts_with('!');
    if (negated) set.remove_prefix(1);
    while (!set.empty()) {
        const std::string_view low = take_character(set);
        std::string_view high = low;
        if (set.size() >= 2 && set[0] == '-') {
            set.remove_prefix(1);
            high = take_character(set);
        }
        if (low <= character && character <= high) return !negated;
    }
    return negated;
}

/// Takes one character off `name` and what matches it off `pattern`, if they agree.
bool match_character(std::string_view& pattern, std::string_view& name) {
    const char wanted = pattern[0];
    if (wanted != '[' && wanted != '?') { // equal characters have equal bytes
        const char byte = name[0];
        pattern.remove_prefix(1);
        name.remove_prefix(1);
        return byte == wanted;
    }
    const std::string_view character = take_character(name);
    if (wanted == '?') {
        pattern.remove_prefix(1);
        return true;
    }
    const std::size_t end = end_of_set(pattern, 0);
    const std::string_view set = pattern.substr(1, end - 1);
    pattern.remove_prefix(end + 1);
    return set_has(set, character);
}

// Here and below, a mismatch goes back to the last star alone. That is enough, and keeps the time
// from growing with the number of stars.
bool match_name(std::string_view pattern, std::string_view name) {
    if (name.starts_with('.') && !pattern.starts_with('.')) return false;
    std::optional<std::string_view> after_star;
    std::string_view star_name;
    while (!name.empty()) {
        if (pattern.starts_with('*')) {
            pattern.remove_prefix(1);
            after_star = pattern;
            star_name = name;
        } else if (pattern.empty() || !match_character(pattern, name)) {
            if (!after_star) return false;
            take_character(star_name);
            pattern = *after_star;
            name = star_name;
        }
    }
    return pattern.find_first_not_of('*') == npos;
}

std::string_view take_name(std::string_view& path) {
    const std::string_view name = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(path.size(), name.size() + 1));
    return name;
}

/// For the commonest kind of pattern, `**/` and a name, which needs no search.
bool match_at_any_depth(std::string_view name_pattern, std::string_view path) {
    const std::size_t name = path.rfind('/') + 1;
    const std::string_view folders = path.substr(0, name);
    return match_name(name_pattern, path.substr(name)) && !folders.starts_with('.') &&
           (folders.find('.') == npos || folders.find("/.") == npos);
}

bool match_path(std::string_view pattern, std::string_view path) {
    if (pattern.starts_with("**/") && pattern.find('/', 3) == npos && !pattern.ends_with("**"))
        return match_at_any_depth(pattern.substr(3), path);
    std::optional<std::string_view> after_stars;
    std::string_view stars_path;
    while (!path.empty()) {
        const std::string_view part = take_name(pattern);
        if (part == "**") {
            after_stars = pattern;
            stars_path = path;
        } else if (part.empty() || !match_name(part, take_name(path))) {
            if (!after_stars || take_name(stars_path).starts_with('.')) return false;
            pattern = *after_stars;
            path = stars_path;
        }
    }
    return pattern.empty();
}

Error malformed(std::string_view pattern, std::string_view fault) {
    return {ErrorCode::invalid, concat("the pattern '", pattern, "' ", fault)};
}

/// For a pattern without braces. Such stars would silently act as one.
bool has_stars_inside_a_name(std::string_view pattern) {
    while (!pattern.empty()) {
        const std::string_view name = take_name(pattern);
        if (name != "**" && name.find("**") != npos) return true;
    }
    return false;
}

/// Adds to `out` each pattern without braces that `pattern` stands for. Innermost braces go first.
Result<void> multiply_out(const std::string& pattern, std::vector<std::string>& out) {
    std::vector<std::size_t> cuts; // the innermost brace so far, and the commas after it
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] == '[') {
            const std::size_t end = end_of_set(pattern, i);
            if (end == npos || pattern.find('/', i) < end) {
                return malformed(pattern, "has a '[' that is not closed; '[[]' matches a '['");
            }
            i = end;
        } else if (pattern[i] == '\\') {
            return malformed(pattern, "has a '\\'; a folder ends in '/' on every system");
        } else if (pattern[i] == '{') {
            cuts = {i};
        } else if (pattern[i] == ',' && !cuts.empty()) {
            cuts.push_back(i);
        } else if (pattern[i] == '}' && !cuts.empty()) {
            cuts.push_back(i);
            for (std::size_t k = 1; k < cuts.size(); ++k) {
                const std::string choice =
                    pattern.substr(cuts[k - 1] + 1, cuts[k] - cuts[k - 1] - 1);
                GALLEY_TRY(
                    multiply_out(pattern.substr(0, cuts[0]) + choice + pattern.substr(i + 1), out));
            }
            return {};
        }
    }
    if (!cuts.empty())
        return malformed(pattern, "has a '{' that is not closed; '[{]' matches a '{'");
    if (has_stars_inside_a_name(pattern)) {
        return malformed(pattern, "has a '**' that is not alone between slashes, as in '**/*.png'");
    }
    if (out.size() == most_alternatives) {
        return Error{ErrorCode::limit,
                     concat("a pattern may have at most ", most_alternatives, " alternatives")};
    }
    out.push_back(pattern);
    return {};
}

} // namespace

Result<Glob> Glob::parse(std::string_view pattern) {
    if (pattern.empty()) return Error{ErrorCode::invalid, "a pattern may not be empty"};
    if (pattern.ends_with('/')) return malformed(pattern, "ends in '/'; add '**' for all below it");
    if (std::ranges::count(pattern, '{') > 64) return malformed(pattern, "has too many braces");
    Glob glob;
    glob.text_ = pattern;
    glob.fixed_size_ = std::min(pattern.size(), pattern.find_first_of("*?[{"));
    GALLEY_TRY(multiply_out(glob.text_, glob.alternatives_));
    return glob;
}

std::string Glob::escape(std::string_view path) {
    std::string pattern;
    for (const char c : path) {
        const bool special = c == '*' || c == '?' || c == '[' || c == '{' || c == '\\';
        if (special) pattern += '[';
        pattern += c;
        if (special) pattern += ']';
    }
    return pattern;
}

bool Glob::has_wildcards() const {
    return fixed_size_ != text_.size();
}

bool Glob::matches(std::string_view path) const {
    if (path == text_) return true;
    if (!has_wildcards() || !path.starts_with(fixed_start())) return false;
    const std::size_t agreed = fixed_start().rfind('/') + 1;
    return std::ranges::any_of(alternatives_, [&](std::string_view pattern) {
        return match_path(pattern.substr(agreed), path.substr(agreed));
    });
}

bool Glob::may_match_in(std::string_view folder) const {
    const std::string_view start = fixed_start();
    if (start.starts_with(folder)) return start.find('/', folder.size()) == npos;
    return has_wildcards() && folder.starts_with(start);
}

bool Glob::leads_into(std::string_view folder) const {
    return std::ranges::any_of(alternatives_, [&](const std::string& pattern) {
        return pattern.starts_with(folder) || pattern.starts_with(escape(folder));
    });
}

} // namespace galley
