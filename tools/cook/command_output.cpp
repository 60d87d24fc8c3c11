#include "cook/command_output.h"

#include <galley/core/text.h>

#include <algorithm>
#include <charconv>

namespace galley {
namespace {

bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n';
}

/// Takes the next name off `text`. A colon that ends the targets is a word of its own, and so is
/// the end of a line.
std::string take_word(std::string_view& text) {
    while (text.starts_with(' ') || text.starts_with('\t') || text.starts_with("\\\n"))
        text.remove_prefix(text[0] == '\\' ? 2 : 1);
    if (text.starts_with('#')) text.remove_prefix(std::min(text.find('\n'), text.size()));
    const auto ends_targets = [&] {
        return text[0] == ':' &&
               (text.size() == 1 || is_blank(text[1]) || text.starts_with(":\\\n"));
    };
    std::string word;
    if (!text.empty() && (text[0] == '\n' || ends_targets())) {
        word = text.substr(0, 1);
        text.remove_prefix(1);
        return word;
    }
    while (!text.empty() && !is_blank(text[0]) && !ends_targets() && !text.starts_with("\\\n")) {
        const bool is_escape = text.starts_with("\\ ") || text.starts_with("\\#") ||
                               text.starts_with("\\:") || text.starts_with("$$");
        if (is_escape) text.remove_prefix(1);
        word += text[0];
        text.remove_prefix(1);
    }
    return word;
}

/// Takes a number off the end of `text`, if one of `separators` comes before it.
std::uint32_t take_last_number(std::string_view& text, std::string_view separators) {
    const std::size_t before = text.find_last_not_of("0123456789");
    if (before == text.npos || separators.find(text[before]) == separators.npos) return 0;
    std::uint32_t number = 0;
    std::from_chars(std::to_address(text.begin() + before + 1), std::to_address(text.end()),
                    number);
    if (number != 0) text = text.substr(0, before);
    return number;
}

void read_place(std::string_view text, Diagnostic& diagnostic) {
    text = text.substr(0, text.find_last_not_of(": ") + 1);
    std::string_view file = text.substr(0, text.size() - (text.ends_with(')') ? 1 : 0));
    const std::string_view separators = text.ends_with(')') ? "(," : ":";
    const std::uint32_t last = take_last_number(file, separators);
    const std::uint32_t first = take_last_number(file, separators);
    diagnostic.file = last != 0 ? file : text;
    diagnostic.position = first != 0 ? Position{first, last} : Position{last};
}

} // namespace

Result<std::vector<std::string>> read_depfile(std::string_view text) {
    std::vector<std::string> prerequisites;
    bool has_target = false;
    bool is_past_colon = false;
    for (std::uint32_t line = 1; has_target || !text.empty();) {
        std::string word = take_word(text);
        if (word.empty() || word == "\n") {
            if (has_target && !is_past_colon) {
                return Error{ErrorCode::invalid,
                             concat("its rule ", line, " is not like 'output: input input'")};
            }
            line += has_target ? 1 : 0;
            has_target = is_past_colon = false;
        } else if (word == ":") {
            has_target = is_past_colon = true;
        } else if (is_past_colon) {
            prerequisites.push_back(std::move(word));
        } else {
            has_target = true;
        }
    }
    return prerequisites;
}

std::optional<Diagnostic> read_diagnostic(std::string_view line) {
    const std::string lower = ascii_lower(line);
    for (std::size_t at = 0; at < lower.size();
         at = std::min(lower.find(": ", at), lower.size()) + 2) {
        std::string_view rest = std::string_view(lower).substr(at);
        if (rest.starts_with("fatal ")) rest.remove_prefix(6);
        const bool is_error = rest.starts_with("error");
        if (!is_error && !rest.starts_with("warning")) continue;
        rest.remove_prefix(is_error ? 5 : 7);
        const std::size_t colon = rest.find(": ");
        // Between the word and the colon there may be one code.
        if (colon == rest.npos || (colon != 0 && rest.substr(0, colon).rfind(' ') != 0)) continue;
        Diagnostic diagnostic = {is_error ? Severity::error : Severity::warning};
        diagnostic.message = line.substr(line.size() - rest.size() + colon + 2);
        read_place(line.substr(0, at), diagnostic);
        return diagnostic;
    }
    return std::nullopt;
}

} // namespace galley
