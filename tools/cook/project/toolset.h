#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// The handlers and types that one program can cook with. The engine knows no others.
struct Toolset {
    std::vector<Handler> handlers;
    TypeRegistry types = {};

    /// These give null if there is none. `extension` is in lower case.
    [[nodiscard]] const Handler* handler_named(std::string_view name) const;
    [[nodiscard]] const Handler* handler_for(std::string_view extension) const;
    [[nodiscard]] const TypeInfo* section_type(std::string_view name) const;
};

} // namespace galley
