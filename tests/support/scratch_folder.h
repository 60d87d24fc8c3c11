#pragma once

#include <galley/core/bytes.h>

#include <map>
#include <string>

namespace galley {

/// A new, empty folder that goes away with this object. Paths are relative to it.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] std::string path(std::string_view relative = {}) const;

    /// Makes the folders on the way, too.
    void write(std::string_view relative, Bytes bytes) const;
    void write(std::string_view relative, std::string_view text) const;
    void move(std::string_view from, std::string_view to) const;
    void remove(std::string_view relative) const;

    [[nodiscard]] std::string read(std::string_view relative) const;
    [[nodiscard]] bool exists(std::string_view relative) const;

    /// Every file below a folder, by its path from there, with its content.
    [[nodiscard]] std::map<std::string, std::string> tree(std::string_view relative) const;

private:
    std::string root_;
};

} // namespace galley
