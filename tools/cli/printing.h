// Results go to standard output and diagnostics to standard error. What a user wrote is printed so
// that it cannot steer a terminal.

#pragma once

#include <galley/core/diagnostic.h>
#include <galley/data/data_node.h>

namespace galley {

/// One line of standard output.
void print_line(std::string_view text);

/// The one document of `--json`.
void print_json(const DataNode& document);

/// Rows of cells, in columns.
void print_table(std::span<const std::vector<std::string>> rows);

/// An object as lines of keys and values, for people.
void print_facts(const DataNode& object);

void print_diagnostics(std::span<const Diagnostic> diagnostics);

/// A line of standard error that is no diagnostic.
void print_notice(std::string_view text);

/// For `lock_project` and `CookOptions::on_wait`.
void print_waiting_for(std::string_view holder);

/// Whether all that was printed to standard output has arrived.
[[nodiscard]] bool flush_output();

/// `[{severity, file, line, column, message, notes, help}]`
[[nodiscard]] DataNode to_json(std::span<const Diagnostic> diagnostics);

/// "12 ms", "3.4 s", "2 min 5 s".
[[nodiscard]] std::string duration_text(std::int64_t nanoseconds);

} // namespace galley
