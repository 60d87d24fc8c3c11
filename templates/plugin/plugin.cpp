// Cooks the lines of a text file into a data asset.
// A game that declares the same struct reads it with `data->read<Lines>()`.

#include <galley/extension/extension.h>

#include <sstream>

namespace {

struct Lines {
    std::vector<std::string> lines;
};

void describe(galley::StructType<Lines>& type) {
    type.name("@Name@Lines").field("lines", &Lines::lines, "All but the comments.");
}

/// A rule of galley.toml or a sidecar may set these.
struct Settings {
    std::string comment = "#";
};

void describe(galley::StructType<Settings>& type) {
    type.name("@Name@Settings").field("comment", &Settings::comment, "Starts a comment.");
}

/// It may learn of the world only through `context`, which is how Galley knows when to cook again.
galley::Result<void> cook(galley::extension::Context& context) {
    const auto settings = context.settings<Settings>();
    std::istringstream text{std::string(galley::text_of(context.source()))};
    Lines cooked;
    for (std::string line; std::getline(text, line);) {
        if (line.ends_with('\r')) line.pop_back();
        if (!line.empty() && !line.starts_with(settings.comment)) cooked.lines.push_back(line);
    }
    return context.emit_data("", cooked);
}

} // namespace

GALLEY_EXTENSION(registrar) {
    registrar.add_types<Lines>();
    registrar.add_processor({.name = "@name@",
                             .extensions = {"@extension@"},
                             .emits = {"DAT"},
                             .settings = &galley::type_of<Settings>(),
                             .process = cook});
}
