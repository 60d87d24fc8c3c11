// Hands a benchmark's figures to `./dev bench`, which saves and compares them. figures.py has the
// format of the file, and says how each kind is compared.

#pragma once

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string_view>

namespace galley::bench {

enum class FigureKind : std::uint8_t { timing, ratio, counter };
enum class Better : std::uint8_t { lower, higher };

/// `name` is its benchmark's alone, and the same in every run.
inline void record(std::string_view name, double value, std::string_view unit, FigureKind kind,
                   Better better) {
    const char* const path = std::getenv("GALLEY_FIGURES");
    if (path == nullptr) return;
    constexpr std::string_view kinds[] = {"timing", "ratio", "counter"};
    std::ofstream(path, std::ios::app)
        << name << '\t' << value << '\t' << unit << '\t' << kinds[static_cast<std::size_t>(kind)]
        << '\t' << (better == Better::lower ? "lower" : "higher") << '\n';
}

inline void record_seconds(std::string_view name, double seconds) {
    record(name, seconds, "s", FigureKind::timing, Better::lower);
}

} // namespace galley::bench
