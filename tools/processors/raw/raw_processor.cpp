#include "processors/raw/raw_processor.h"

namespace galley {

extern const std::string_view raw_code_hash;

namespace {

Result<void> pass_through(Context& context) {
    context.emit("", raw_type().code, to_buffer(context.source()));
    return {};
}

} // namespace

Handler raw_handler() {
    return {.name = "raw",
            .version = 1,
            .code_hash = raw_code_hash,
            .extensions = {"txt", "json", "jsonc", "xml", "csv", "tsv", "lua", "yaml", "yml",
                           "toml", "ini", "cfg", "po"},
            .types = {raw_type()},
            .keeps_extension = true,
            .takes_empty_source = true,
            .process = pass_through};
}

} // namespace galley
