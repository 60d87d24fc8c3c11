#include "runtime/load_threads.h"

#include <galley/jobs/job_system.h>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace galley {
namespace {

class ThreadExecutor final : public Executor {
public:
    explicit ThreadExecutor(unsigned count) : count_(count) {}

    ~ThreadExecutor() override {
        {
            const std::lock_guard lock(mutex_);
            ending_ = true;
        }
        changed_.notify_all();
        for (std::thread& thread : threads_) thread.join();
    }

    void run(void (*work)(void*), void* data) override {
        {
            const std::lock_guard lock(mutex_);
            waiting_.emplace_back(work, data);
            if (waiting_.size() > idle_ && threads_.size() < count_)
                threads_.emplace_back([this] { serve(); });
        }
        changed_.notify_one();
    }

    [[nodiscard]] unsigned concurrency() const override { return count_; }

private:
    void serve() {
        for (std::unique_lock lock(mutex_);; lock.lock()) {
            ++idle_;
            changed_.wait(lock, [&] { return ending_ || !waiting_.empty(); });
            --idle_;
            if (waiting_.empty()) return;
            const auto [work, data] = waiting_.back();
            waiting_.pop_back();
            lock.unlock();
            work(data);
        }
    }

    unsigned count_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::pair<void (*)(void*), void*>> waiting_;
    std::vector<std::thread> threads_;
    std::size_t idle_ = 0;
    bool ending_ = false;
};

class JobExecutor final : public Executor {
public:
    explicit JobExecutor(JobSystem& jobs) : jobs_(&jobs) {}
    ~JobExecutor() override { jobs_->wait(group_); }

    void run(void (*work)(void*), void* data) override {
        jobs_->submit(group_, [work, data] { work(data); }, Affinity::long_running);
    }

    [[nodiscard]] unsigned concurrency() const override { return jobs_->worker_count(); }

private:
    JobSystem* jobs_;
    JobGroup group_;
};

} // namespace

std::unique_ptr<Executor> thread_executor(unsigned count) {
    return std::make_unique<ThreadExecutor>(count);
}

std::unique_ptr<Executor> job_executor(JobSystem& jobs) {
    return std::make_unique<JobExecutor>(jobs);
}

} // namespace galley
