#include "cli/printing.h"

#include "documents/json.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cstdio>

namespace galley {
namespace {

void write(std::FILE* stream, std::string_view text) {
    (void)std::fwrite(text.data(), 1, text.size(), stream); // `flush_output` reports a failure
}

std::size_t width_of(std::string_view text) {
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

std::string plain_text(const DataNode& value) {
    if (const auto text = value.as_string()) return std::string(*text);
    if (value.is_null()) return "unset";
    if (!value.is_array() && !value.is_object()) return write_json(value);
    std::string text;
    for (const DataNode& item : value.items())
        text += concat(text.empty()                   ? ""
                       : value.items()[0].as_number() ? " "
                                                      : ", ",
                       plain_text(item));
    for (const auto& [key, member, position] : value.members())
        text += concat(text.empty() ? "" : ", ", key, ' ', plain_text(member));
    return text.empty() ? "none" : text;
}

} // namespace

void print_line(std::string_view text) {
    write(stdout, printable(text) + '\n');
}

void print_json(const DataNode& document) {
    write(stdout, write_json(document, JsonStyle::indented) + '\n');
}

void print_table(std::span<const std::vector<std::string>> rows) {
    constexpr std::size_t widest = 72; // one long name may not push every row apart
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            if (const std::size_t width = width_of(row[i]); width <= widest)
                widths[i] = std::max(widths[i], width);
        }
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += row[i];
            if (i + 1 < row.size())
                line.append(2 + widths[i] - std::min(widths[i], width_of(row[i])), ' ');
        }
        print_line(line);
    }
}

void print_facts(const DataNode& object) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& [key, value, position] : object.members()) {
        const std::size_t first = rows.size();
        for (const DataNode& item : value.items()) {
            if (!item.as_number()) rows.push_back({"", plain_text(item)});
        }
        for (const DataNode::Member& member : value.members())
            rows.push_back({"", concat(member.key, ": ", plain_text(member.value))});
        if (rows.size() == first) rows.push_back({"", plain_text(value)});
        rows[first][0] = key;
    }
    print_table(rows);
}

void print_diagnostics(std::span<const Diagnostic> diagnostics) {
    (void)flush_output(); // both may go to one place
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) text += to_text(diagnostic);
    write(stderr, text);
}

void print_notice(std::string_view text) {
    write(stderr, printable(text) + '\n');
}

void print_waiting_for(std::string_view holder) {
    print_notice(concat("waiting for ", holder, " to finish with this project"));
}

bool flush_output() {
    return std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
}

DataNode to_json(std::span<const Diagnostic> diagnostics) {
    DataNode list = DataNode::array();
    for (const Diagnostic& diagnostic : diagnostics) {
        list.push_back(DataNode::object(
            {{"severity", name_of(diagnostic.severity)},
             {"file", diagnostic.file},
             {"line", diagnostic.position.line},
             {"column", diagnostic.position.column},
             {"message", diagnostic.message},
             {"notes", DataNode::array({diagnostic.notes.begin(), diagnostic.notes.end()})},
             {"help", diagnostic.help}}));
    }
    return list;
}

std::string duration_text(std::int64_t nanoseconds) {
    const std::int64_t milliseconds = nanoseconds / 1'000'000;
    if (milliseconds < 1) return concat("0.", nanoseconds / 100'000, " ms");
    if (milliseconds < 1000) return concat(milliseconds, " ms");
    const std::int64_t seconds = milliseconds / 1000;
    if (seconds < 60) return concat(seconds, '.', milliseconds / 100 % 10, " s");
    return concat(seconds / 60, " min ", seconds % 60, " s");
}

} // namespace galley
