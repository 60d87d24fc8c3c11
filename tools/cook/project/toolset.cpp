#include "cook/project/toolset.h"

#include <algorithm>

namespace galley {

const Handler* Toolset::handler_named(std::string_view name) const {
    const auto handler = std::ranges::find(handlers, name, &Handler::name);
    return handler == handlers.end() ? nullptr : &*handler;
}

const Handler* Toolset::handler_for(std::string_view extension) const {
    for (const Handler& handler : handlers) {
        if (std::ranges::find(handler.extensions, extension) != handler.extensions.end()) {
            return &handler;
        }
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

} // namespace galley
