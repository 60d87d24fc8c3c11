// The cook's side of a worker's context: each call is made again on the real one.

#pragma once

#include "cook/interface/step_store.h"
#include "cook/workers/messages.h"

namespace galley::workers {

/// What a worker's calls are made on.
struct Served {
    const Handler& handler;
    Context& context;
    StepStore& steps;
    std::uint32_t cores = 1;      ///< that its jobs may use
    std::set<Digest> claims = {}; ///< those that the worker holds in `steps`
};

/// Makes the call that `message` stands for, and sends its answer, if it has one. The message may
/// be untrusted. After an error the worker is of no more use.
Result<void> serve_call(Served& action, Message message, Link& worker);

} // namespace galley::workers
