// How remote bundles reach a game. galley::http has a transport on libcurl; a console, a launcher
// or a store's SDK supplies its own.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

namespace galley {

/// Takes a file as it arrives. Called only while `Transport::get` runs, by one thread at a time.
class Receiver {
public:
    virtual ~Receiver() = default;

    /// The next bytes, and where in the file they lie.
    virtual void receive(std::uint64_t offset, Bytes bytes) = 0;

    /// Once this is false, `get` should return. Ask after each `receive`, and several times a
    /// second while nothing comes: this alone keeps a dead network from holding up the game.
    [[nodiscard]] virtual bool wants_more() = 0;
};

/// Fetches the files of a pack's `remote` folder. Several threads may call at once.
class Transport {
public:
    virtual ~Transport() = default;

    /// Hands the file `name` to `receiver` from `offset` to its end, and blocks meanwhile. One that
    /// cannot start there may start earlier. It need not check, retry or cache anything.
    ///
    /// The error's code says what the caller does next: after `io` it tries again from where it
    /// got to, after `invalid` (the file ends before `offset`) from the start, and after any other,
    /// such as `not_found`, not at all.
    [[nodiscard]] virtual Result<void> get(std::string_view name, std::uint64_t offset,
                                           Receiver& receiver) const = 0;
};

} // namespace galley
