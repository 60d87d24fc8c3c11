#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace galley {

inline constexpr std::string_view default_target = "desktop";

/// Which program the content is for. It decides which assets ship, and may carry settings.
enum class BuildVariant : std::uint8_t { client, server };

/// In the order of the enumeration.
inline constexpr std::array<std::string_view, 2> variant_names = {"client", "server"};

[[nodiscard]] constexpr std::string_view name_of(BuildVariant variant) {
    return variant_names[static_cast<std::size_t>(variant)];
}

/// A target and a variant: what one cooked tree, and one pack, is for.
struct Flavor {
    std::string target = std::string(default_target);
    BuildVariant variant = BuildVariant::client;

    /// That of its cooked tree: `desktop`, or `desktop-server`.
    [[nodiscard]] std::string name() const {
        return variant == BuildVariant::client ? target : target + "-server";
    }

    friend bool operator==(const Flavor&, const Flavor&) = default;
};

} // namespace galley
