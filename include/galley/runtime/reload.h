// Hot reload: the game's side of `galley serve`.
//
//     auto assets = Registry::open(vfs, "/content",
//                                  {.changes = cook_server_changes("cooked/desktop")});
//
// With the CMake option GALLEY_RELOAD off, these calls still compile, but none of the client is in
// the library.

#pragma once

#include <galley/runtime/content_source.h>

namespace galley {

/// What `galley serve` cooks into `cooked_folder`, a path of this machine. The feed has a thread of
/// its own, which connects whenever this user has a server of that folder running, and catches up
/// with what it has missed. Null without GALLEY_RELOAD.
[[nodiscard]] std::unique_ptr<ChangeFeed> cook_server_changes(std::string cooked_folder);

/// Where `galley serve --listen` is, and the secret that it was given.
struct ServerAddress {
    std::string host; ///< a name, or an IPv4 or IPv6 address
    std::uint16_t port = 0;
    std::string token; ///< proved to the server, but never sent
};

/// What a registry is opened on, and what goes into `RegistryOptions::changes`.
struct ServedContent {
    std::shared_ptr<const ContentSource> source;
    std::unique_ptr<ChangeFeed> changes;
};

/// All content from a server, for a game on another device that has no files. Blocks until the
/// catalog has arrived, or the server has been silent for ten seconds. Afterwards the server may
/// go and come back. The error is `unsupported` without GALLEY_RELOAD.
[[nodiscard]] Result<ServedContent> connect_to_cook_server(const ServerAddress& address);

} // namespace galley
