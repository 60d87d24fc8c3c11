#include "cook/edits/draft.h"

#include "cook/project/project.h"
#include "documents/toml.h"

#include <galley/core/text.h>

namespace galley {
namespace {

constexpr std::string_view examples = R"(
# Later rules win, and a sidecar (Ferry.glb.metadata) wins over all of them. For example:
#
# [[rule]]
# match = "game:/ui/**"
# texture.mips = false
# target.mobile.texture.max_size = 1024
)";

/// A rule for the patterns that are `start` and then one of `ends`, taken literally.
std::string rule(std::string_view comment, std::string_view start,
                 const std::set<std::string>& ends, std::string_view setting) {
    if (ends.empty()) return {};
    const bool is_list = ends.size() > 1;
    std::string text = concat("\n# ", comment, "\n[[rule]]\nmatch = ", is_list ? "[\n" : "");
    for (const std::string& end : ends) {
        const std::string pattern = quote_toml(concat(start, Glob::escape(end)));
        text += is_list ? concat("    ", pattern, ",\n") : pattern;
    }
    return concat(text, is_list ? "]\n" : "\n", setting, '\n');
}

} // namespace

std::string Draft::text() const {
    const std::string_view version = galley_version().substr(0, galley_version().rfind('.'));
    std::string text = concat("galley = \"", version, "\"\n\n[mounts]\n",
                              "game = \".\" # game:/ui/logo.png becomes assets:/Game/ui/logo\n");
    if (sprites) {
        text += rule("Images keep their exact pixels, whatever their names suggest.", "game:/**",
                     {""}, "texture.role = \"sprite\"");
    }
    text += rule("No processor claims this data, so the game gets it as it is.", "game:/**/*.",
                 raw_extensions, "processor = \"raw\"");
    text += rule("These are another program's, so the game gets them as they are.", "", foreign,
                 "processor = \"raw\"");
    text += rule("These have such an extension, but are not data.", "", ignored, "ignore = true");
    text += rule("Without its extension, each of these would have another file's address.", "",
                 keeping_extension, "keep_extension = true");
    for (const auto& [uri, address] : addresses) {
        text += rule("Even with its extension, this would have another file's address.", "", {uri},
                     concat("address = ", quote_toml(address)));
    }
    return concat(text, examples);
}

} // namespace galley
