#pragma once

#include <galley/core/result.h>

#include <string>
#include <string_view>
#include <vector>

namespace galley {

/// An error fails what it is about; a warning does not.
enum class Severity : std::uint8_t { warning, error };

/// A problem for a person to read: where it is, what it is, and what to do about it.
struct Diagnostic {
    Severity severity = Severity::error;
    std::string file;
    Position position = {};
    std::string message;
    std::vector<std::string> notes = {}; ///< further facts
    std::string help = {};               ///< the way to mend it; may have several lines

    friend bool operator==(const Diagnostic&, const Diagnostic&) = default;
};

/// "warning" or "error".
[[nodiscard]] std::string_view name_of(Severity severity);

/// `error` as a diagnostic about `file`.
[[nodiscard]] Diagnostic to_diagnostic(const Error& error, std::string file);

/// `file:line:column: error: message`, then a line for each note and the help. Parts that are
/// unknown are left out. Ends in a newline; control characters are shown as escapes.
[[nodiscard]] std::string to_text(const Diagnostic& diagnostic);

/// `text` with control characters and broken UTF-8 as `\xNN`, so that it cannot steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);

} // namespace galley
