#include "cook/project/skips.h"

#include "cook/project/project.h"

#include <galley/core/text.h>

#include <algorithm>
#include <unordered_map>

namespace galley {
namespace {

using Table = std::unordered_map<std::string_view, Skip>;

/// From lists of words with spaces between them.
Table make_table(std::initializer_list<std::pair<Skip, std::string_view>> lists) {
    Table table;
    for (auto [skip, words] : lists) {
        while (!words.empty()) {
            const std::string_view word = words.substr(0, words.find(' '));
            table.emplace(word, skip);
            words.remove_prefix(std::min(words.size(), word.size() + 1));
        }
    }
    return table;
}

Skip look_up(const Table& table, std::string_view word) {
    const auto entry = table.find(word);
    return entry == table.end() ? Skip::none : entry->second;
}

} // namespace

std::string_view describe_skip(Skip skip) {
    switch (skip) {
    case Skip::none: break;
    case Skip::rule: return "a rule or its sidecar says ignore = true";
    case Skip::unclaimed: return "no processor claims its extension";
    case Skip::hidden: return "hidden";
    case Skip::editor_dropping: return "left by an editor or the system";
    case Skip::program_source: return "program source";
    case Skip::build_product: return "made by a compiler";
    case Skip::authoring: return "an authoring file";
    case Skip::support: return "a support file, which other sources read";
    case Skip::build_tree: return "a build tree";
    case Skip::plugins: return "the plugins folder";
    case Skip::other_project: return "another Galley project";
    case Skip::galley_own: return "Galley's own";
    case Skip::gone: return "it has been removed";
    }
    return {};
}

Skip skip_for_file(std::string_view name, std::string_view extension) {
    static const Table names = make_table({
        {Skip::editor_dropping, "Thumbs.db thumbs.db ehthumbs.db desktop.ini Desktop.ini"},
        {Skip::program_source,
         "CMakeLists.txt CMakePresets.json CMakeUserPresets.json Makefile "
         "makefile GNUmakefile meson.build meson_options.txt premake5.lua "
         "xmake.lua vcpkg.json conanfile.txt Cargo.toml Cargo.lock Dockerfile"},
        {Skip::build_product, "CMakeCache.txt compile_commands.json"},
    });
    static const Table extensions = make_table({
        {Skip::editor_dropping,
         "bak tmp temp swp swo orig rej autosave blend1 blend2 import meta uid"},
        {Skip::program_source,
         "c cc cpp cxx h hh hpp hxx inl ipp ixx cppm m mm cs rs go zig java kt "
         "swift asm py sh bat cmd ps1 cmake mk ninja sln vcxproj filters "
         "csproj props natvis rc"},
        {Skip::build_product, "o a so dylib dll exe lib pdb ilk exp pch gch pyc class"},
        {Skip::authoring,
         "blend psd psb kra xcf ai afphoto afdesign ase aseprite max ma mb c4d ztl "
         "zpr spp sbs hip hiplc clip procreate aup3 flp als rpp"},
        {Skip::support, "bin mtl hlsli glsli inc types"},
    });
    if (name == project_file_name || name.ends_with(sidecar_suffix)) return Skip::galley_own;
    if (name.starts_with('.')) return Skip::hidden;
    if (name.ends_with('~') || name.starts_with("~$") ||
        (name.starts_with('#') && name.ends_with('#'))) {
        return Skip::editor_dropping;
    }
    const Skip skip = look_up(names, name);
    return skip != Skip::none ? skip : look_up(extensions, extension);
}

Skip skip_for_folder(std::string_view name, bool at_top) {
    static const Table names = make_table({
        {Skip::editor_dropping, "__MACOSX $RECYCLE.BIN"},
        {Skip::build_tree, "CMakeFiles node_modules __pycache__ DerivedDataCache vcpkg_installed"},
    });
    if (name.starts_with('.')) return Skip::hidden;
    if (name.starts_with("cmake-build-")) return Skip::build_tree;
    // Deeper down, "build" is as likely to hold the icons of a game's build menu.
    if (at_top && ascii_lower(name) == "build") return Skip::build_tree;
    if (at_top && name == "Plugins") return Skip::plugins;
    return look_up(names, name);
}

Skip skip_for_contents(std::span<const std::string> names) {
    for (const std::string_view name : names) {
        if (name == "CMakeCache.txt" || name == "CACHEDIR.TAG" || name == "meson-private") {
            return Skip::build_tree;
        }
    }
    return std::ranges::find(names, project_file_name) != names.end() ? Skip::other_project
                                                                      : Skip::none;
}

} // namespace galley
