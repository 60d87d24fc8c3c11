#include "cook/project/collision.h"

#include "documents/toml.h"
#include "documents/unicode.h"

#include <galley/core/text.h>

namespace galley {
namespace {

std::string rule_for(const Source& source, std::string_view setting) {
    return concat("add this to ", project_file_name, ", or rename one of them:\n[[rule]]\nmatch = ",
                  quote_toml(Glob::escape(source.file->uri)), '\n', setting);
}

bool extension_would_help(const Source& source, const Source& other) {
    const std::string longer = default_address(source.file->uri, true);
    return !source.settings->address && fold_case(longer) != fold_case(other.address);
}

std::string remedy(const Source& source, const Source& other) {
    if (source.file->uri == other.file->uri) {
        return "their names differ only in Unicode form; remove or rename one of them";
    }
    for (const Source* chosen : {&source, &other}) {
        if (!chosen->settings->address) continue;
        return concat("change or remove 'address' in the sidecar or rule for ",
                      chosen->file->shown(), ":\naddress = ", quote_toml(chosen->address + "-2"));
    }
    if (extension_would_help(source, other)) return rule_for(source, "keep_extension = true");
    if (extension_would_help(other, source)) return rule_for(other, "keep_extension = true");
    return rule_for(source, concat("address = ", quote_toml(source.address + "-2")));
}

} // namespace

Diagnostic describe_collision(const Source& source, const Source& other) {
    const std::string both = concat(source.file->shown(), " and ", other.file->shown());
    return {.file = source.file->shown(),
            .message = source.address == other.address
                           ? concat(both, " both have the address ", source.address)
                           : concat(both, " have addresses that differ only in case: ",
                                    source.address, " and ", other.address),
            .help = remedy(source, other)};
}

} // namespace galley
