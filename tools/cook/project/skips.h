// What in a project's folders is not art, judged by names alone.

#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace galley {

/// Why a file, or a folder with all in it, gives no asset.
enum class Skip : std::uint8_t {
    none,
    rule,
    unclaimed,
    hidden,
    editor_dropping,
    program_source,
    build_product,
    authoring,
    support,
    build_tree,
    plugins,
    other_project,
    galley_own,
    gone, ///< it was removed after the plan was made
};

/// A phrase for `ls --ignored`.
[[nodiscard]] std::string_view describe_skip(Skip skip);

/// `extension` is the name's, in lower case.
[[nodiscard]] Skip skip_for_file(std::string_view name, std::string_view extension);

/// `at_top` says that the folder lies directly in a mount.
[[nodiscard]] Skip skip_for_folder(std::string_view name, bool at_top);

/// For a folder that holds `names`.
[[nodiscard]] Skip skip_for_contents(std::span<const std::string> names);

} // namespace galley
