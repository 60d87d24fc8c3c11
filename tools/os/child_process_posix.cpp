#include "os/child_process.h"

#include "os/folder.h"

#include <galley/core/text.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace galley {
namespace {

// The child's descriptors after the three standard ones.
constexpr int stream_number = 3;
constexpr int lifeline_number = 4;
constexpr int first_unused_number = 5;

/// The two ends of a pipe or a socket. Both are empty, with `errno` set, if it could not be made.
struct Ends {
    Descriptor ours;
    Descriptor theirs;
};

/// Moves the child's end above the numbers that it will get, so that none overwrites another.
Ends ends_of(int ours, int theirs) {
    Ends ends = {Descriptor(ours), Descriptor(theirs)};
    ends.theirs = Descriptor(::fcntl(theirs, F_DUPFD_CLOEXEC, first_unused_number));
    return ends.theirs ? std::move(ends) : Ends();
}

Ends make_stream() {
    int ends[2];
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return {};
    return ends_of(ends[0], ends[1]);
}

/// `our_end` is 0 to read, 1 to write.
Ends make_pipe(int our_end) {
    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0) return {};
    ::fcntl(ends[our_end], F_SETFL, O_NONBLOCK);
    return ends_of(ends[our_end], ends[1 - our_end]);
}

/// The names in the folder at `path` that are numbers; none if it cannot be read.
std::vector<int> numbers_in(const std::string& path) {
    const Result<Folder> folder = Folder::open(path);
    const Result<std::vector<std::string>> names = folder ? folder->names() : folder.error();
    std::vector<int> numbers;
    if (!names) return numbers;
    for (const std::string& name : *names) {
        int number = 0;
        if (std::from_chars(name.data(), name.data() + name.size(), number).ec == std::errc())
            numbers.push_back(number);
    }
    return numbers;
}

/// Ours all close by themselves. These come from whoever started us, such as `flock` or `make`.
void close_inherited(posix_spawn_file_actions_t& actions) {
    for (const int number : numbers_in("/proc/self/fd")) {
        if (number >= first_unused_number && ::fcntl(number, F_GETFD) == 0) {
            ::posix_spawn_file_actions_addclose(&actions, number);
        }
    }
}

/// As `exec` takes a list.
std::vector<char*> pointers_to(std::span<std::string> words) {
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
    return pointers;
}

/// Gives an error number. The oldest C library that we build for lacks the function.
int start_in(posix_spawn_file_actions_t& actions, const std::string& folder) {
    static const auto add = reinterpret_cast<int (*)(posix_spawn_file_actions_t*, const char*)>(
        ::dlsym(RTLD_DEFAULT, "posix_spawn_file_actions_addchdir_np"));
    if (folder.empty()) return 0;
    return add != nullptr ? add(&actions, folder.c_str()) : ENOSYS;
}

/// The process id, or 0 with `errno` set.
pid_t spawn(std::span<std::string> command, ProcessSetup& setup, const Ends& stream,
            const Ends& output, const Ends& lifeline) {
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    ::posix_spawn_file_actions_adddup2(&actions, output.theirs.get(), STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, output.theirs.get(), STDERR_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, stream.theirs.get(), stream_number);
    ::posix_spawn_file_actions_adddup2(&actions, lifeline.theirs.get(), lifeline_number);
    if (!setup.output_file.empty()) {
        ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, setup.output_file.c_str(),
                                           O_WRONLY | O_CREAT | O_TRUNC, 0600);
    }
    close_inherited(actions);

    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                                POSIX_SPAWN_SETSIGDEF);
    sigset_t signals;
    ::sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    ::sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);

    const std::vector<char*> words = pointers_to(command);
    std::vector<char*> variables;
    if (setup.environment) variables = pointers_to(*setup.environment);
    pid_t id = 0;
    int failure = start_in(actions, setup.folder);
    if (failure == 0) {
        failure = ::posix_spawn(&id, words[0], &actions, &attributes, words.data(),
                                variables.empty() ? environ : variables.data());
    }
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return failure == 0 ? id : 0;
}

/// A process that is started with SIGCHLD ignored never learns how its children ended.
void keep_ended_children() {
    struct sigaction action = {};
    ::sigaction(SIGCHLD, nullptr, &action);
    if (action.sa_handler == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);
}

std::string signal_name(int signal) {
    constexpr std::pair<int, const char*> names[] = {
        {SIGABRT, "SIGABRT"}, {SIGALRM, "SIGALRM"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
        {SIGHUP, "SIGHUP"},   {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"},
        {SIGPIPE, "SIGPIPE"}, {SIGQUIT, "SIGQUIT"}, {SIGSEGV, "SIGSEGV"}, {SIGSYS, "SIGSYS"},
        {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}, {SIGXCPU, "SIGXCPU"}, {SIGXFSZ, "SIGXFSZ"}};
    for (const auto& [number, name] : names) {
        if (number == signal) return name;
    }
    return concat("signal ", signal);
}

/// What `read` or `send` moved. Closes `handle` if the other end has gone.
std::size_t bytes_moved(ssize_t count, Descriptor& handle) {
    if (count > 0) return static_cast<std::size_t>(count);
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) handle = {};
    return 0;
}

Descriptor open_memory_counts(pid_t id) {
    return Descriptor(::open(concat("/proc/", id, "/statm").c_str(), O_RDONLY | O_CLOEXEC));
}

std::uint64_t private_memory(const Descriptor& counts) {
    std::array<char, 128> text = {};
    if (::pread(counts.get(), text.data(), text.size() - 1, 0) <= 0) return 0;
    std::array<std::uint64_t, 3> pages = {}; // mapped, resident, and shared of the resident
    const char* next = text.data();
    for (std::uint64_t& count : pages) next = std::from_chars(next, &text.back(), count).ptr + 1;
    const auto page_size = static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
    return (pages[1] - std::min(pages[1], pages[2])) * page_size;
}

} // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(const std::string& program,
                                                          std::vector<std::string> arguments,
                                                          ProcessSetup setup) {
    Ends stream = make_stream();
    Ends output = stream.ours ? make_pipe(0) : Ends();
    Ends lifeline = output.ours ? make_pipe(1) : Ends();
    if (!lifeline.ours) return system_error("start", program);

    keep_ended_children();
    arguments.insert(arguments.begin(), program);
    const pid_t id = spawn(arguments, setup, stream, output, lifeline);
    if (id == 0) return system_error("start", program);

    std::unique_ptr<ChildProcess> child(new ChildProcess);
    child->id_ = id;
    child->stream_ = std::move(stream.ours);
    child->output_ = std::move(output.ours);
    child->lifeline_ = std::move(lifeline.ours);
    child->memory_ = open_memory_counts(id);

    // If we die before this, the child has been given no work, and finds its stream closed.
    const int held = lifeline.theirs.get();
    if (::fcntl(held, F_SETOWN, -id) != 0 || ::fcntl(held, F_SETSIG, SIGKILL) != 0 ||
        ::fcntl(held, F_SETFL, O_ASYNC) != 0) {
        return system_error("keep watch over", program);
    }
    return child;
}

ChildProcess::~ChildProcess() {
    kill();
    while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

std::size_t ChildProcess::send(Bytes bytes) {
    if (!stream_ || bytes.empty()) return 0;
    return bytes_moved(
        ::send(stream_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL), stream_);
}

std::size_t ChildProcess::receive(std::span<std::uint8_t> into) {
    if (!stream_ || into.empty()) return 0;
    return bytes_moved(::recv(stream_.get(), into.data(), into.size(), MSG_DONTWAIT), stream_);
}

void ChildProcess::wait(Event event, std::chrono::milliseconds longest) {
    const short awaited = event == Event::can_send ? POLLOUT : POLLIN;
    pollfd handles[] = {{stream_.get(), awaited, 0}, {output_.get(), POLLIN, 0}};
    ::poll(handles, std::size(handles), static_cast<int>(longest.count()));
}

std::string ChildProcess::take_output() {
    if (!output_) return {};
    char text[std::size_t{64} << 10]; // all that a pipe holds
    return {text, bytes_moved(::read(output_.get(), text, sizeof text), output_)};
}

std::uint64_t ChildProcess::memory() const {
    return private_memory(memory_);
}

std::uint64_t ChildProcess::memory_of_group() const {
    std::uint64_t sum = 0;
    for (const pid_t id : numbers_in("/proc")) {
        if (::getpgid(id) == id_) sum += private_memory(open_memory_counts(id));
    }
    return sum;
}

std::optional<ProcessEnd> ChildProcess::end() const {
    siginfo_t news = {};
    if (::waitid(P_PID, static_cast<id_t>(id_), &news, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        news.si_pid == 0) {
        return std::nullopt;
    }
    if (news.si_code == CLD_EXITED) return ProcessEnd{news.si_status, {}};
    return ProcessEnd{0, signal_name(news.si_status)};
}

void ChildProcess::kill() const {
    ::kill(-id_, SIGKILL);
    ::kill(id_, SIGKILL); // it may have left its group
}

std::optional<ParentProcess> ParentProcess::connect() {
    struct stat stream;
    struct stat lifeline;
    if (::fstat(stream_number, &stream) != 0 || !S_ISSOCK(stream.st_mode) ||
        ::fstat(lifeline_number, &lifeline) != 0 || !S_ISFIFO(lifeline.st_mode)) {
        return std::nullopt;
    }
    ::fcntl(stream_number, F_SETFD, FD_CLOEXEC);
    std::setvbuf(stdout, nullptr, _IONBF, 0); // a crash would lose what lies in a buffer
    return ParentProcess(Descriptor(stream_number));
}

bool ParentProcess::send(Bytes bytes) {
    while (stream_ && !bytes.empty()) {
        const ssize_t count = ::send(stream_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        bytes = bytes.subspan(bytes_moved(count, stream_));
    }
    return bytes.empty();
}

bool ParentProcess::receive(std::span<std::uint8_t> into) {
    while (stream_ && !into.empty()) {
        into = into.subspan(bytes_moved(::read(stream_.get(), into.data(), into.size()), stream_));
    }
    return into.empty();
}

} // namespace galley
