#pragma once

#include <map>
#include <set>
#include <string>

namespace galley {

/// The rules of a new project file. Files are named by their URIs.
struct Draft {
    bool sprites = false;
    std::set<std::string> raw_extensions = {};
    std::set<std::string> foreign = {}; ///< another program's, among files of ours
    std::set<std::string> ignored = {}; ///< what the raw rule would take in by accident
    std::set<std::string> keeping_extension = {};
    std::map<std::string, std::string> addresses = {};

    /// The file, with comments for the person who will edit it.
    [[nodiscard]] std::string text() const;
};

} // namespace galley
