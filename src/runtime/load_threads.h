#pragma once

#include <galley/runtime/hooks.h>

#include <memory>

namespace galley {

class JobSystem;

/// Starts up to `count` threads, each when it is first needed. Its end waits for all its work.
[[nodiscard]] std::unique_ptr<Executor> thread_executor(unsigned count);

/// Makes long-running jobs of `jobs`. Its end waits for them.
[[nodiscard]] std::unique_ptr<Executor> job_executor(JobSystem& jobs);

} // namespace galley
