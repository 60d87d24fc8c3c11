#pragma once

#include <string>

namespace galley {

/// Where programs keep this user's settings; empty if that is unknown.
[[nodiscard]] std::string user_settings_folder();

} // namespace galley
