#pragma once

#include <filesystem>
#include <string>

/// The pack beside an installed game, or else what the build has cooked. `called_as` is `argv[0]`.
inline std::string content_folder(const char* called_as) {
    // That has no folder if the game was found in PATH, and the wrong one if it is a link.
    std::error_code unknown;
    std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", unknown);
    if (unknown) program = called_as;

    const std::filesystem::path packed = program.parent_path() / "content";
    return exists(packed / "galley.catalog") ? packed.string() : COOKED_FOLDER;
}
