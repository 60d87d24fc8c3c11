#include "os/stacks.h"

#include <algorithm>
#include <cstddef>

#include <pthread.h>
#include <sys/resource.h>

namespace galley {
namespace {

#if defined(__SANITIZE_ADDRESS__)
constexpr std::size_t stack_size = std::size_t{32} << 20; // it pads each local variable
#else
constexpr std::size_t stack_size = std::size_t{8} << 20;
#endif

void deepen_main_stack() {
    rlimit limit = {};
    if (::getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= stack_size) return;
    limit.rlim_cur = std::min<rlim_t>(stack_size, limit.rlim_max);
    ::setrlimit(RLIMIT_STACK, &limit);
}

void deepen_new_stacks() {
    pthread_attr_t attributes;
    if (::pthread_getattr_default_np(&attributes) != 0) return;
    std::size_t size = 0;
    ::pthread_attr_getstacksize(&attributes, &size);
    ::pthread_attr_setstacksize(&attributes, std::max(size, stack_size));
    ::pthread_setattr_default_np(&attributes);
    ::pthread_attr_destroy(&attributes);
}

} // namespace

void ensure_deep_stacks() {
    deepen_main_stack();
    deepen_new_stacks();
}

} // namespace galley
