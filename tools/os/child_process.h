// A child process that cannot outlive its parent, and a two-way stream of bytes between them.
//
// The child leads a process group of its own, so the terminal's Ctrl-C reaches only the parent, and
// killing the child also kills what it has started. It holds the reading end of a pipe, the
// *lifeline*, on which nothing is ever written. The kernel is told to send that group SIGKILL when
// the other end closes, which it does however the parent dies. That needs no help from the child,
// which may be hung or stopped. PR_SET_PDEATHSIG was the alternative, but it fires when the
// parent's *thread* ends, and spares the child's own children.

#pragma once

#include "os/descriptor.h"

#include <galley/core/bytes.h>

#include <chrono>
#include <memory>

namespace galley {

/// How a process ended.
struct ProcessEnd {
    int status = 0;     ///< what it gave to `exit`
    std::string signal; ///< "SIGSEGV"; empty if it exited
};

/// Where a process starts, if not as its parent is.
struct ProcessSetup {
    std::string folder = {};
    std::optional<std::vector<std::string>> environment = {}; ///< all of it, as `NAME=value`
    std::string output_file = {}; ///< takes its standard output, but not its standard error
};

/// The parent's side. Only `kill` may be called from two threads at once. Nothing but `wait`
/// blocks.
class ChildProcess {
public:
    /// What `wait` waits for.
    enum class Event : std::uint8_t { can_send, can_receive };

    /// The child gets an empty standard input, default signal handling, and no descriptor of ours.
    [[nodiscard]] static Result<std::unique_ptr<ChildProcess>>
    start(const std::string& program, std::vector<std::string> arguments, ProcessSetup setup = {});

    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// Kills the child, and waits until it is gone.
    ~ChildProcess();

    /// These say how many bytes they could move now, which may be none.
    [[nodiscard]] std::size_t send(Bytes bytes);
    [[nodiscard]] std::size_t receive(std::span<std::uint8_t> into);

    /// Returns at `event`, when the child has printed something, or after `longest` at the latest.
    void wait(Event event, std::chrono::milliseconds longest);

    /// What the child has printed on its standard output and error since the last call. A child
    /// whose output is not taken will come to a halt.
    [[nodiscard]] std::string take_output();

    /// The bytes of memory that the child has touched and shares with nobody; 0 if that is unknown.
    [[nodiscard]] std::uint64_t memory() const;

    /// The same, summed over the child and all that it has started. This looks at every process.
    [[nodiscard]] std::uint64_t memory_of_group() const;

    /// Nothing while it lives.
    [[nodiscard]] std::optional<ProcessEnd> end() const;

    /// Ends the child and all that it has started.
    void kill() const;

private:
    ChildProcess() = default;

    int id_ = 0; ///< not reaped before the destructor, so no other process can get it
    Descriptor stream_;
    Descriptor output_;
    Descriptor lifeline_;
    Descriptor memory_;
};

/// The child's side. Both calls block, and give false when the parent has gone.
class ParentProcess {
public:
    /// Nothing if this process was not started as a `ChildProcess`. For one call only.
    [[nodiscard]] static std::optional<ParentProcess> connect();

    [[nodiscard]] bool send(Bytes bytes);

    /// Fills all of `into`.
    [[nodiscard]] bool receive(std::span<std::uint8_t> into);

private:
    explicit ParentProcess(Descriptor stream) : stream_(std::move(stream)) {}

    Descriptor stream_;
};

} // namespace galley
