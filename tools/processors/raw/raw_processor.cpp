#include "processors/raw/raw_processor.h"

#include "cook/interface/known_processors.h"
#include "documents/text_file.h"

namespace galley {

extern const std::string_view raw_code_hash;

namespace {

struct RawSettings {
    bool allow_conflicts = false;
};

void describe(StructType<RawSettings>& type) {
    type.name("RawSettings")
        .field("allow_conflicts", &RawSettings::allow_conflicts,
               "Whether the markers of an unresolved merge are meant.");
}

/// Any one marker may well be data, so it takes all three, in order, in what Git takes for text.
Result<void> check_no_conflict(std::string_view text) {
    constexpr std::size_t searched_for_zeros = 8000;
    if (text.substr(0, searched_for_zeros).find('\0') != text.npos) return {};
    const std::size_t start = text.starts_with("<<<<<<< ") ? 0 : text.find("\n<<<<<<< ");
    if (text.find("\n>>>>>>> ", text.find("\n=======", start)) == text.npos) return {};
    return Error{ErrorCode::invalid,
                 "merge conflict marker '<<<<<<<'; resolve the conflict and remove its markers, or "
                 "set raw.allow_conflicts if they are meant",
                 position_after(text.substr(0, text[start] == '\n' ? start + 1 : start))};
}

Result<void> pass_through(Context& context) {
    if (!context.settings<RawSettings>(raw_processor_name).allow_conflicts)
        GALLEY_TRY(check_no_conflict(text_of(context.source())));
    context.emit("", raw_type().code, to_buffer(context.source()));
    return {};
}

} // namespace

Handler raw_handler() {
    return {.name = raw_processor_name,
            .version = 1,
            .code_hash = raw_code_hash,
            .extensions = {"txt", "json", "jsonc", "xml", "csv", "tsv", "lua", "yaml", "yml",
                           "toml", "ini", "cfg", "po"},
            .settings = {{raw_processor_name, &type_of<RawSettings>()}},
            .types = {raw_type()},
            .keeps_extension = true,
            .takes_empty_source = true,
            .process = pass_through};
}

} // namespace galley
