#include "cook/workers/worker.h"

#include "os/system.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley::workers {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A worker can touch some tens of megabytes between two looks.
constexpr std::chrono::milliseconds look_interval = 10ms;

/// A wait that takes longer means that the cook was suspended, which is not the worker's fault.
constexpr Clock::duration longest_wait = 500ms;

/// A cold disk must not make a short time limit fail the worker's first action.
constexpr double least_seconds_to_start = 30;

/// An idle worker that holds more is leaking, and is replaced.
constexpr std::uint64_t most_idle_memory = std::uint64_t{256} << 20;

constexpr std::size_t output_kept = 1000;

/// About what the cook spends on an output or a diagnostic besides its bytes.
constexpr std::uint64_t item_overhead = 256;

Error error_for(const ProcessEnd& end) {
    if (end.signal == "SIGKILL") {
        return {ErrorCode::io, "the worker process was killed by SIGKILL, perhaps because the "
                               "system ran out of memory"};
    }
    if (!end.signal.empty()) {
        return {ErrorCode::io, concat("the worker process crashed with ", end.signal)};
    }
    if (end.status == out_of_memory_status) {
        return {ErrorCode::limit, "the processor asked for more memory than the system would give, "
                                  "whatever limits.action_memory allows"};
    }
    return {ErrorCode::io, concat("the worker process exited with status ", end.status)};
}

/// The lines of `text` that are not empty, side by side: an error's message is one line.
std::string on_one_line(std::string_view text) {
    std::string joined;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        if (!line.empty()) joined += concat(joined.empty() ? "" : " | ", printable(line));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
    }
    return joined;
}

} // namespace

Result<void> Worker::process(Served action) {
    const Result<void> greeting = greeted_ ? Result<void>() : greet();
    Result<std::optional<Error>> outcome = greeting ? converse(action) : greeting.error();
    for (const Digest& key : action.claims) action.steps.release(key); // it died within a step
    if (!outcome) {
        failed_ = true;
        child_->kill();
        return with_last_output(std::move(outcome).error());
    }
    if (*outcome) return **std::move(outcome);
    return {};
}

bool Worker::is_fit() const {
    return !failed_ && !child_->end() && child_->memory() <= most_idle_memory;
}

Result<void> Worker::greet() {
    const Result<Message> hello = receive();
    if (!hello) {
        return Error{ErrorCode::io, concat(options_->program,
                                           " did not start as a worker: ", hello.error().message)};
    }
    if (hello->kind != MessageKind::hello || hello->fields != pack(cook_workers_code_hash)) {
        return Error{ErrorCode::unsupported,
                     concat(options_->program, " is of another build than this program")};
    }
    GALLEY_TRY(send(MessageKind::extend, {}, options_->extensions));
    greeted_ = true;
    return {};
}

Result<std::optional<Error>> Worker::converse(Served& action) {
    keep_output();
    output_.clear();
    waited_ = {};
    last_look_ = Clock::now();
    memory_at_start_ = child_->memory();
    handed_over_ = 0;

    GALLEY_TRY(send(MessageKind::start,
                    pack(action.handler.name, identity_of(action.handler), action.cores)));
    while (true) {
        GALLEY_LET(Message message, receive());
        if (message.kind == MessageKind::done) {
            std::optional<Error> error;
            GALLEY_TRY(unpack(message, error));
            return error;
        }
        if (message.kind == MessageKind::emit || message.kind == MessageKind::report) {
            handed_over_ += item_overhead + message.fields.size() + message.payload.size();
        }
        GALLEY_TRY(serve_call(action, std::move(message), *this));
    }
}

Result<void> Worker::send_bytes(Bytes bytes) {
    return transfer(ChildProcess::Event::can_send, bytes.size(),
                    [&](std::size_t done) { return child_->send(bytes.subspan(done)); });
}

Result<void> Worker::receive_bytes(std::span<std::uint8_t> into) {
    return transfer(ChildProcess::Event::can_receive, into.size(),
                    [&](std::size_t done) { return child_->receive(into.subspan(done)); });
}

Result<void> Worker::admit(std::uint64_t size) {
    static const std::uint64_t all_memory = machine_memory();
    const std::uint64_t limit = options_->memory == 0 ? all_memory : options_->memory;
    if (greeted_ && handed_over_ + size > limit) return too_much_memory();
    if (size > all_memory) return garbled();
    return {};
}

Result<void> Worker::transfer(ChildProcess::Event event, std::size_t size,
                              FunctionRef<std::size_t(std::size_t)> move_some) {
    for (std::size_t done = 0; done < size;) {
        const Clock::time_point start = Clock::now();
        const std::size_t count = move_some(done);
        done += count;
        if (count == 0) {
            if (end_) return error_for(*end_); // only now has all that it sent been read
            child_->wait(event, look_interval);
            keep_output();
        }
        waited_ += std::min(Clock::now() - start, longest_wait);
        GALLEY_TRY(check_limits());
    }
    return {};
}

Result<void> Worker::check_limits() {
    const Clock::time_point now = Clock::now();
    if (now - last_look_ < look_interval) return {};
    last_look_ = now;
    end_ = child_->end();
    if (end_) return {};

    const double seconds = std::chrono::duration<double>(waited_).count();
    if (!greeted_) {
        if (seconds <= std::max(options_->seconds, least_seconds_to_start)) return {};
        return Error{ErrorCode::limit, "it does not answer"};
    }
    if (options_->seconds > 0 && seconds > options_->seconds) {
        return Error{ErrorCode::limit, concat("the processor was stopped after ", options_->seconds,
                                              " s (limits.action_seconds)")};
    }
    const std::uint64_t memory = child_->memory();
    if (options_->memory > 0 && memory - std::min(memory, memory_at_start_) > options_->memory) {
        return too_much_memory();
    }
    return {};
}

void Worker::keep_output() {
    output_ += child_->take_output();
    if (output_.size() > output_kept) output_.replace(0, output_.size() - output_kept, "...");
}

Error Worker::too_much_memory() const {
    const std::uint64_t limit = options_->memory == 0 ? machine_memory() : options_->memory;
    return {ErrorCode::limit, concat("the processor was stopped for using more than ",
                                     size_text(limit), " (limits.action_memory)")};
}

Error Worker::with_last_output(Error error) {
    keep_output();
    const std::string output = on_one_line(output_);
    if (!output.empty()) error.message += concat("; its last output: ", output);
    return error;
}

} // namespace galley::workers
