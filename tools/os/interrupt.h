#pragma once

namespace galley {

/// While one exists, Ctrl-C or a polite request to end is noted, and does not end the process. A
/// second one does.
class InterruptWatch {
public:
    InterruptWatch();
    InterruptWatch(const InterruptWatch&) = delete;
    InterruptWatch& operator=(const InterruptWatch&) = delete;
    ~InterruptWatch();

    [[nodiscard]] bool interrupted() const;

    /// Ends the process as the interruption would have, so that a calling script stops too.
    [[noreturn]] void end_process() const;
};

} // namespace galley
