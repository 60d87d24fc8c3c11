#include "cli/command.h"
#include "cli/output_file.h"
#include "cli/serve_log.h"
#include "documents/text_file.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/core/file.h>

#include <charconv>

namespace galley {
namespace {

/// Whoever has overheard one connection can try tokens at leisure.
constexpr std::size_t shortest_token = 16;

/// `HOST:PORT`, with an IPv6 address in brackets.
Result<ServerAddress> parse_listen(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    std::string_view host = text.substr(0, colon);
    const std::string_view digits = colon == text.npos ? "" : text.substr(colon + 1);
    const bool is_bracketed = host.starts_with('[') && host.ends_with(']');
    if (is_bracketed) host = host.substr(1, host.size() - 2);
    ServerAddress address = {std::string(host)};
    const char* const begin = std::to_address(digits.begin());
    const char* const end = begin + digits.size();
    const auto [rest, fault] = std::from_chars(begin, end, address.port);
    if (fault == std::errc() && rest == end && !host.empty() &&
        (is_bracketed || host.find(':') == host.npos)) {
        return address;
    }
    return Error{ErrorCode::invalid, concat("--listen takes HOST:PORT, such as 0.0.0.0:7420 or ",
                                            "[::1]:7420, not '", text, '\'')};
}

Result<std::string> read_token(const std::optional<std::string>& file) {
    std::string token = environment_variable("GALLEY_TOKEN");
    if (file) {
        GALLEY_LET(const Buffer bytes, read_file(*file));
        GALLEY_LET(token, decode_text(bytes));
    }
    constexpr std::string_view blank = " \t\r\n";
    token.erase(token.find_last_not_of(blank) + 1);
    token.erase(0, token.find_first_not_of(blank));
    if (token.size() >= shortest_token) return token;
    return Error{ErrorCode::invalid,
                 concat("--listen needs a token of at least ", shortest_token,
                        " characters, in GALLEY_TOKEN or in the file that --token-file names")};
}

/// Beside the server: shows and saves the progress of long turns, and stops it on Ctrl-C.
class Attendant {
public:
    Attendant(serve::Server& server, ServeLog& log) : server_(server), log_(log) {}

private:
    void tick() {
        constexpr unsigned ticks_a_second = 10;
        if (const std::optional<Progress> progress = server_.progress()) {
            log_.progress(*progress);
            if (++ticks_cooking_ % ticks_a_second == 0) server_.save_progress();
        }
        if (!interrupts_.interrupted()) return;
        server_.stop();
        // A short turn may end and settle. Nobody waits for a long one.
        if (++ticks_stopping_ < ticks_a_second || !server_.progress()) return;
        server_.abandon();
        log_.stopped({});
        interrupts_.end_process();
    }

    serve::Server& server_;
    ServeLog& log_;
    InterruptWatch interrupts_;
    unsigned ticks_cooking_ = 0;
    unsigned ticks_stopping_ = 0;
    Ticker ticker_{[this] { tick(); }};
};

class ServeCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("serve", "Cook each file as it is saved, and tell running games",
                       "  galley serve\n"
                       "  galley serve --target mobile --listen 0.0.0.0:7420 --token-file .token");
        syntax.takes_flavor();
        syntax.takes_jobs();
        syntax.flag("--poll", poll_, "Look for changes, instead of relying on the system to tell");
        syntax.option("--listen", "HOST:PORT", listen_, "Give cooked content to other devices too");
        syntax.option("--token-file", "FILE", token_file_,
                      "The secret that those must know, if it is not in GALLEY_TOKEN");
    }

    Result<ExitStatus> run(Invocation& invocation) override {
        ServeLog log(invocation.json);
        GALLEY_LET(const std::optional<ServerAddress> network, network_address());
        const CookOptions cook = {.flavor = invocation.flavor,
                                  .worker_program = installed_worker_program(),
                                  .on_wait = std::bind_front(&ServeLog::waiting_for, &log)};
        JobSystem jobs({.workers = invocation.workers});
        if (token_file_) note_if_source(invocation, *token_file_, jobs);
        GALLEY_LET(serve::Server server,
                   serve::Server::open(*invocation.project, {cook, poll_, network}, jobs));

        std::optional<Attendant> attendant(std::in_place, server, log);
        log.listening(server, invocation.flavor, network ? network->host : "");
        const Result<void> end = server.run({std::bind_front(&ServeLog::watching, &log),
                                             std::bind_front(&ServeLog::cooked, &log),
                                             std::bind_front(&ServeLog::visited, &log)});
        attendant.reset();
        if (end) {
            log.stopped({});
            return ExitStatus::done;
        }
        log.stopped({{to_diagnostic(end.error(), "")}});
        return end.error().code == ErrorCode::io ? ExitStatus::failure : ExitStatus::wrong_call;
    }

private:
    [[nodiscard]] Result<std::optional<ServerAddress>> network_address() const {
        if (!listen_ && token_file_) return Error{.message = "--token-file is for --listen"};
        if (!listen_) return std::nullopt;
        GALLEY_LET(ServerAddress address, parse_listen(*listen_));
        GALLEY_LET(address.token, read_token(token_file_));
        return address;
    }

    bool poll_ = false;
    std::optional<std::string> listen_;
    std::optional<std::string> token_file_;
};

} // namespace

std::unique_ptr<Command> serve_command() {
    return std::make_unique<ServeCommand>();
}

} // namespace galley
