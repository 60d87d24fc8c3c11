#pragma once

#include "cook/interface/handler.h"

namespace galley {

class Extensions;

/// The handlers and types that a program, or a project, can cook with. The engine knows no others.
struct Toolset {
    std::vector<Handler> handlers;
    TypeRegistry types = {};
    std::string content_folder = {}; ///< what `engine:/` is; absolute, or empty if there is none

    /// The settings, by section, that the `server` variant has before any rule.
    DataNode server_settings = DataNode::object();

    /// The program that runs isolated code and looks into libraries; empty for the running one's.
    std::string worker_program = {};

    /// The absolute paths of the modules that every project gets besides its own.
    std::vector<std::string> modules = {};

    /// What a project has added to a program's own toolset; null if this is that one.
    const Extensions* extensions = nullptr;

    /// These give null if there is none. `extension` is in lower case.
    [[nodiscard]] const Handler* handler_named(std::string_view name) const;
    [[nodiscard]] const Handler* handler_for(std::string_view extension) const;
    [[nodiscard]] const TypeInfo* section_type(std::string_view name) const;

    /// Whether a file with `extension` must be looked into to know its handler.
    [[nodiscard]] bool is_shared(std::string_view extension) const;

    /// The first handler that shares `extension` and claims a file that starts with `head`, or
    /// null.
    [[nodiscard]] const Handler* claimant_of(std::string_view extension, Bytes head) const;
};

/// The worker program that came with the running one.
[[nodiscard]] std::string installed_worker_program();

/// The built-in content that came with the running program; empty if it is not there.
[[nodiscard]] std::string installed_content_folder();

} // namespace galley
