#include "cook/interface/notes.h"

#include <algorithm>

namespace galley {

Diagnostic with_notes(std::string_view lines) {
    const auto take_line = [&] {
        const std::string_view line = lines.substr(0, lines.find('\n'));
        lines.remove_prefix(std::min(lines.size(), line.size() + 1));
        return std::string(line);
    };
    Diagnostic diagnostic = {.message = take_line()};
    while (!lines.empty()) diagnostic.notes.push_back(take_line());
    return diagnostic;
}

} // namespace galley
