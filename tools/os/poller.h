#pragma once

#include "os/disk.h"
#include "os/watcher.h"

#include <map>

namespace galley {

/// Finds changes at and below a path by comparing all that is there with how it last looked.
class Poller {
public:
    /// Takes the first look. `options` must outlive it.
    Poller(std::string root, const WatchOptions& options);

    /// Looks again, and adds the differences to `events`. A file can change twice within one tick
    /// of the clock that dates it, and look the same. So one that was seen within such a tick is
    /// told of again after it, or now if `must_be_complete`.
    void poll(std::vector<FileEvent>& events, bool must_be_complete);

private:
    struct Sight {
        FileKind kind;
        FileStamp stamp; ///< zero for a folder, whose content speaks for it
        bool is_fresh;
    };
    using Sights = std::map<std::string, Sight>;

    [[nodiscard]] Sights look() const;

    std::string root_;
    const WatchOptions* options_;
    Sights sights_;
};

} // namespace galley
