#include "pack/report/page.h"

#include "documents/json.h"

namespace galley {
namespace {

/// Without a `<`, no name can end the element that holds the data. The script then puts names into
/// the page only as text.
std::string inert_json(const DataNode& node) {
    std::string inert;
    for (const char character : write_json(node)) {
        if (character == '<') {
            inert += "\\u003c";
        } else {
            inert += character;
        }
    }
    return inert;
}

} // namespace

std::string write_page(const DataNode& report) {
    const std::string data = inert_json(report);
    const std::pair<std::string_view, std::string_view> fillings[] = {
        {"/* page.css */", page_parts.css}, {"/* data */", data}, {"/* page.js */", page_parts.js}};
    std::string page;
    std::string_view rest = page_parts.html;
    for (const auto& [mark, filling] : fillings) {
        const std::size_t at = rest.find(mark);
        page.append(rest.substr(0, at)).append(filling);
        rest.remove_prefix(at + mark.size());
    }
    return page.append(rest);
}

bool is_page(Bytes file) {
    return text_of(file).substr(0, 256).find("content=\"galley report\"") != std::string_view::npos;
}

} // namespace galley
