#pragma once

#include <galley/core/result.h>

#include <compare>
#include <string>
#include <string_view>

namespace galley {

/// A source file: `game:/Boats/Ferry.glb`. Only tools see these.
class ContentUri {
public:
    /// Accepts `mount:/path`, where the mount has two or more of `a-z`, `0-9`, `_` and `-` and
    /// starts with a letter, and the path is UTF-8 with no empty, `.` or `..` part.
    [[nodiscard]] static Result<ContentUri> parse(std::string_view text);

    /// Whether `text` starts as a URI does. A drive path such as `c:/art` does not.
    [[nodiscard]] static bool has_mount(std::string_view text);

    /// `game:/Boats/Ferry.glb`
    [[nodiscard]] const std::string& text() const { return text_; }
    /// `game`
    [[nodiscard]] std::string_view mount() const;
    /// `Boats/Ferry.glb`
    [[nodiscard]] std::string_view path() const;

    friend auto operator<=>(const ContentUri&, const ContentUri&) = default;

private:
    explicit ContentUri(std::string_view text) : text_(text) {}

    std::string text_;
};

/// The address by which a game asks for an asset: `assets:/Game/Boats/Ferry#mesh/Hull`.
class AssetUri {
public:
    static constexpr std::string_view scheme = "assets:/";

    /// Accepts `assets:/path` and `assets:/path#fragment`: UTF-8 with no empty, `.` or `..` part in
    /// the path, and a fragment that is not empty.
    [[nodiscard]] static Result<AssetUri> parse(std::string_view text);

    /// `assets:/Game/Boats/Ferry#mesh/Hull`
    [[nodiscard]] const std::string& text() const { return text_; }
    /// `Game/Boats/Ferry`
    [[nodiscard]] std::string_view path() const;
    /// `mesh/Hull`; empty for the default fragment.
    [[nodiscard]] std::string_view fragment() const;

    friend auto operator<=>(const AssetUri&, const AssetUri&) = default;

private:
    explicit AssetUri(std::string_view text) : text_(text) {}

    std::string text_;
};

} // namespace galley
