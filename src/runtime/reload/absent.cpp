// What stands in for the client when GALLEY_RELOAD is off.

#include <galley/runtime/reload.h>

namespace galley {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the client keeps it
std::unique_ptr<ChangeFeed> cook_server_changes(std::string /*cooked_folder*/) {
    return nullptr;
}

Result<ServedContent> connect_to_cook_server(const ServerAddress& /*address*/) {
    return Error{ErrorCode::unsupported, "this build has no client of the cook server"};
}

} // namespace galley
