#pragma once

#include "c/arguments.h"

namespace galley::c {

/// A struct of the game's with a `context` and a `release`, which is called when this goes.
template <class Struct>
class Callbacks {
public:
    explicit Callbacks(const Struct& given) : given_(given) {}
    Callbacks(const Callbacks&) = delete;
    Callbacks& operator=(const Callbacks&) = delete;
    ~Callbacks() {
        if (given_.release != nullptr) given_.release(given_.context);
    }

    const Struct* operator->() const { return &given_; }

    /// Leaves the context to the game, since the call that brought it has failed.
    void disown() { given_.release = nullptr; }

private:
    Struct given_;
};

/// Runs `callback(error)`, and makes an error of what it reports. `subject` starts the message.
template <class Callback>
[[nodiscard]] Result<void> call(std::string_view subject, Callback callback) {
    GalleyError error;
    error.message[0] = '\0';
    const GalleyStatus status = callback(&error);
    if (status != GALLEY_OK) return error_from(status, error, subject);
    return {};
}

} // namespace galley::c
