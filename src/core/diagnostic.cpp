#include <galley/core/diagnostic.h>

#include <galley/core/text.h>

#include "core/utf8.h"

namespace galley {
namespace {

/// Later lines of `text` are indented to stand under its first.
void append_remark(std::string& out, std::string_view label, std::string_view text) {
    out += concat("  ", label, ": ");
    for (std::size_t end = text.find('\n'); end != text.npos; end = text.find('\n')) {
        out += concat(printable(text.substr(0, end)), '\n', std::string(label.size() + 4, ' '));
        text.remove_prefix(end + 1);
    }
    out += concat(printable(text), '\n');
}

bool is_control(std::string_view character) {
    const auto lead = static_cast<unsigned char>(character[0]);
    if (lead == 0xC2) return static_cast<unsigned char>(character[1]) < 0xA0;
    return lead < 0x20 || lead == 0x7F;
}

} // namespace

std::string_view name_of(Severity severity) {
    return severity == Severity::error ? "error" : "warning";
}

Diagnostic to_diagnostic(const Error& error, std::string file) {
    return {Severity::error, std::move(file), error.position, error.message};
}

std::string to_text(const Diagnostic& diagnostic) {
    std::string text = printable(diagnostic.file);
    const Position at = diagnostic.position;
    if (at.line != 0) text += concat(':', at.line);
    if (at.line != 0 && at.column != 0) text += concat(':', at.column);
    if (!text.empty()) text += ": ";
    text += concat(name_of(diagnostic.severity), ": ", printable(diagnostic.message), '\n');
    for (const std::string& note : diagnostic.notes) append_remark(text, "note", note);
    if (!diagnostic.help.empty()) append_remark(text, "help", diagnostic.help);
    return text;
}

std::string printable(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string out;
    while (!text.empty()) {
        const std::size_t length = utf8_length(text);
        if (length != 0 && !is_control(text)) {
            out += text.substr(0, length);
            text.remove_prefix(length);
        } else {
            const auto byte = static_cast<unsigned char>(text[0]);
            out += concat("\\x", digits[byte >> 4U], digits[byte & 15U]);
            text.remove_prefix(1);
        }
    }
    return out;
}

} // namespace galley
