#pragma once

#include <galley/core/result.h>

#include <string_view>
#include <vector>

namespace galley {

/// A pattern for paths. `*` is any run of characters in one name, `?` any one, `[a-c]` and `[!a-c]`
/// one of a set, `{a,b}` either, and `**` any run of folders. No wildcard matches the dot that
/// starts a hidden name. A pattern also matches its own text, so `tree[1].png` can be named as it
/// is.
class Glob {
public:
    [[nodiscard]] static Result<Glob> parse(std::string_view pattern);

    /// A pattern that matches `path` and nothing else.
    [[nodiscard]] static std::string escape(std::string_view path);

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] bool has_wildcards() const;
    [[nodiscard]] bool matches(std::string_view path) const;

    /// What every match starts with.
    [[nodiscard]] std::string_view fixed_start() const {
        return std::string_view(text_).substr(0, fixed_size_);
    }

    /// False if it matches no file that lies directly in `folder`, which ends in `/`.
    [[nodiscard]] bool may_match_in(std::string_view folder) const;

    /// Whether it spells out the way into `folder`, which ends in `/`, without a wildcard.
    [[nodiscard]] bool leads_into(std::string_view folder) const;

private:
    std::string text_;
    std::size_t fixed_size_ = 0;
    std::vector<std::string> alternatives_; ///< with the braces multiplied out
};

} // namespace galley
