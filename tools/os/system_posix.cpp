#include "os/control_groups.h"
#include "os/system.h"

#include "os/disk.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>

#include <malloc.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace galley {
namespace {

template <class Clock>
std::int64_t nanoseconds_of() {
    return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

std::string_view float_instructions() {
#ifdef __x86_64__
    const bool fma = __builtin_cpu_supports("fma");
    if (__builtin_cpu_supports("avx2")) return fma ? "AVX2 with FMA" : "AVX2";
    if (__builtin_cpu_supports("fma4")) return "AVX with FMA4";
    if (__builtin_cpu_supports("avx")) return fma ? "AVX with FMA" : "AVX";
    return __builtin_cpu_supports("sse4.1") ? "SSE4.1" : "SSE2";
#elif defined(__aarch64__)
    return "NEON";
#else
    return "plain C";
#endif
}

} // namespace

std::int64_t wall_clock() {
    return nanoseconds_of<std::chrono::system_clock>();
}

std::int64_t steady_clock() {
    return nanoseconds_of<std::chrono::steady_clock>();
}

std::uint64_t machine_memory() {
    const auto installed =
        static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
    static const std::uint64_t allowed =
        memory_limit_of_groups("/proc/self/cgroup", "/sys/fs/cgroup");
    return std::min(installed, allowed);
}

void return_large_blocks_promptly() {
#ifdef M_MMAP_THRESHOLD
    ::mallopt(M_MMAP_THRESHOLD, 1 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 2 << 20);
#endif
}

void survive_file_size_limit() {
    std::signal(SIGXFSZ, SIG_IGN);
}

std::uint32_t process_id() {
    return static_cast<std::uint32_t>(::getpid());
}

std::string cpu_class() {
    std::array<char, 64> library = {"an unknown C library"};
#ifdef _CS_GNU_LIBC_VERSION
    ::confstr(_CS_GNU_LIBC_VERSION, library.data(), library.size());
#endif
    return std::string(float_instructions()) + " and " + library.data();
}

Result<std::string> program_path() {
    return real_path("/proc/self/exe");
}

std::optional<std::string> find_variable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    if (value == nullptr) return std::nullopt;
    return value;
}

std::string environment_variable(const char* name) {
    return find_variable(name).value_or("");
}

std::optional<std::size_t> terminal_columns() {
    if (::isatty(STDERR_FILENO) == 0 || environment_variable("TERM") == "dumb") return std::nullopt;
    winsize size = {};
    const bool known = ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0;
    return known ? size.ws_col : 80;
}

} // namespace galley
