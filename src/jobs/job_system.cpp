#include <galley/jobs/job_system.h>

#include "jobs/scheduler.h"

namespace galley {

JobSystem::JobSystem(const JobSystemOptions& options)
    : scheduler_(new detail::Scheduler(options)) {}

JobSystem::~JobSystem() {
    delete scheduler_;
}

unsigned JobSystem::worker_count() const {
    return static_cast<unsigned>(scheduler_->worker_count());
}

void JobSystem::order(PreparedJob earlier, PreparedJob later) {
    scheduler_->order(*earlier.job_, *later.job_);
}

void JobSystem::submit(PreparedJob job) {
    scheduler_->submit(*job.job_);
}

void JobSystem::wait(JobGroup& group) {
    scheduler_->wait(group);
}

void JobSystem::parallel_for(std::size_t count, std::size_t grain,
                             FunctionRef<void(std::size_t, std::size_t)> body) {
    scheduler_->parallel_for(count, grain, body);
}

void JobSystem::run_main_thread_jobs() {
    while (scheduler_->run_main_thread_job()) {
    }
}

FrameArena& JobSystem::frame_arena() {
    return scheduler_->frame_arena();
}

void JobSystem::end_frame() {
    scheduler_->end_frame();
}

detail::Job& JobSystem::new_job(JobGroup& group, Affinity affinity) {
    return scheduler_->new_job(group, affinity);
}

void JobSystem::start(detail::Job& job) {
    scheduler_->start(job);
}

} // namespace galley
