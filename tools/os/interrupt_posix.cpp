#include "os/interrupt.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <initializer_list>

namespace galley {
namespace {

std::atomic<int> received = 0;

void set_handlers(void (*handler)(int)) {
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
}

} // namespace

InterruptWatch::InterruptWatch() {
    received = 0;
    set_handlers([](int signal) { received = signal; });
}

InterruptWatch::~InterruptWatch() {
    set_handlers(SIG_DFL);
}

bool InterruptWatch::interrupted() const {
    return received != 0;
}

void InterruptWatch::end_process() const {
    set_handlers(SIG_DFL);
    std::raise(received);
    std::_Exit(128 + received);
}

} // namespace galley
