#pragma once

#include <cstdint>

namespace galley::serve {

/// Who has subscribed, and what they are told.
enum class Audience : std::uint8_t {
    game,   ///< on this machine: changes, previews and diagnostics
    device, ///< on the network: changes, and of a diagnostic only its place
    editor, ///< reports of cooks
};

} // namespace galley::serve
