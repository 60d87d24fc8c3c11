#pragma once

#include <galley/core/bytes.h>
#include <galley/data/data_node.h>

namespace galley {

/// page.html, page.css and page.js.
struct PageParts {
    std::string_view html, css, js;
};

extern const PageParts page_parts;

/// The report whose JSON is `report`, as one HTML file that loads nothing else.
[[nodiscard]] std::string write_page(const DataNode& report);

/// Whether `file` is such a page, and so may be replaced by another.
[[nodiscard]] bool is_page(Bytes file);

} // namespace galley
