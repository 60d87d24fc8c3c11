// The machine and this process.

#pragma once

#include <galley/core/result.h>

#include <string>

namespace galley {

/// Nanoseconds since 1970, by the clock that dates files.
[[nodiscard]] std::int64_t wall_clock();

/// Nanoseconds since some moment; never jumps.
[[nodiscard]] std::int64_t steady_clock();

/// The memory that this process may use: the machine's, or its container's if that is less.
[[nodiscard]] std::uint64_t machine_memory();

/// Names what makes the same float code round differently here than elsewhere: the instructions by
/// which libraries choose their code, and the C library, which has the sines and powers.
[[nodiscard]] std::string cpu_class();

/// Makes large blocks go back to the system as they are freed. Otherwise each thread's heap keeps
/// its largest action's worth, and a memory budget means nothing.
void return_large_blocks_promptly();

/// Makes a write past the file size limit an error to report, and not the end of the process.
void survive_file_size_limit();

[[nodiscard]] std::uint32_t process_id();

/// The path of the running program.
[[nodiscard]] Result<std::string> program_path();

[[nodiscard]] std::optional<std::string> find_variable(const std::string& name);

/// The same, but empty if it is not set.
[[nodiscard]] std::string environment_variable(const char* name);

/// The width of the terminal that standard error goes to; nothing if it goes elsewhere.
[[nodiscard]] std::optional<std::size_t> terminal_columns();

} // namespace galley
