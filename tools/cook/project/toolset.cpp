#include "cook/project/toolset.h"

#include "os/disk.h"
#include "os/path.h"
#include "os/system.h"

#include <algorithm>

namespace galley {
namespace {

/// Each file of a project asks this of each handler. Most extensions have three letters, so the
/// first is looked at before a call compares the rest.
bool is_among(std::span<const std::string_view> extensions, std::string_view wanted) {
    return std::ranges::any_of(extensions, [wanted](std::string_view each) {
        return each.size() == wanted.size() &&
               (each.empty() || (each[0] == wanted[0] && each == wanted));
    });
}

bool shares(const Handler& handler, std::string_view extension) {
    return is_among(handler.shared_extensions, extension);
}

} // namespace

const Handler* Toolset::handler_named(std::string_view name) const {
    const auto handler = std::ranges::find(handlers, name, &Handler::name);
    return handler == handlers.end() ? nullptr : &*handler;
}

const Handler* Toolset::handler_for(std::string_view extension) const {
    for (const Handler& handler : handlers) {
        if (is_among(handler.extensions, extension)) return &handler;
    }
    return nullptr;
}

const TypeInfo* Toolset::section_type(std::string_view name) const {
    for (const Handler& handler : handlers) {
        for (const SettingsSection& section : handler.settings) {
            if (section.name == name) return section.type;
        }
    }
    return nullptr;
}

bool Toolset::is_shared(std::string_view extension) const {
    return std::ranges::any_of(handlers,
                               [&](const Handler& handler) { return shares(handler, extension); });
}

const Handler* Toolset::claimant_of(std::string_view extension, Bytes head) const {
    for (const Handler& handler : handlers) {
        if (shares(handler, extension) && handler.claims(head)) return &handler;
    }
    return nullptr;
}

std::string installed_worker_program() {
    const Result<std::string> own = program_path();
    return (own ? *own : "galley") + "-worker";
}

std::string installed_content_folder() {
    const Result<std::string> program = program_path();
    if (!program) return {};
    const auto folder = real_path(join_path(folder_of(*program), "../share/galley/content"));
    return folder ? *folder : "";
}

} // namespace galley
