#pragma once

#include "cli/cook_watch.h"
#include "serve/server.h"

#include <galley/data/data_node.h>

namespace galley {

/// What `galley serve` prints. Any thread may call.
///
/// With `--json` it is one document, as for every command: an array of events. So that a script can
/// act on each as it comes, each has a line of its own, which starts with `[` or `,`.
class ServeLog {
public:
    explicit ServeLog(bool json) : json_(json) {}

    /// Comes first. `host` is empty unless it listens on a network.
    void listening(const serve::Server& server, const Flavor& flavor, const std::string& host);

    void watching(const Project& project, const std::string& polling_reason);
    void cooked(const serve::TurnReport& turn);
    void visited(serve::Audience audience, bool has_come);
    void waiting_for(std::string_view holder);
    void progress(const Progress& progress);

    /// Comes last, with what has ended the server if that was not the user.
    void stopped(std::span<const Diagnostic> causes);

private:
    void emit(const char* name, const DataNode& facts, const std::string& text);

    const bool json_;
    std::mutex mutex_;
    CookDisplay display_{{}};
    bool has_emitted_ = false;
    bool is_ready_ = false;
    std::size_t errors_ = 0; ///< that stood after the last turn
};

} // namespace galley
