#pragma once

#include <galley/data/type.h>

namespace galley {

/// Where a variable font is taken on one of its axes.
struct FontAxisSetting {
    std::string tag;
    double value = 0;
};

/// The section `font` of rules and sidecars.
struct FontSettings {
    static constexpr std::string_view section = "font";

    std::vector<std::string> ranges = {};
    std::string characters = {};
    std::uint32_t size = 48;
    std::uint32_t spread = 4;
    std::uint32_t max_size = 4096;
    std::uint32_t index = 0;
    std::vector<FontAxisSetting> axes = {};
};

/// The keys by which documents know these types.
void describe(StructType<FontAxisSetting>& type);
void describe(StructType<FontSettings>& type);

} // namespace galley
