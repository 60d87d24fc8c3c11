#include "cook/cook.h"

#include "cook/course.h"
#include "cook/project_lock.h"

#include <galley/core/text.h>

namespace galley {

void CookHandle::attach(CookState* cook) {
    const std::scoped_lock lock(mutex_);
    cook_ = cook;
}

void CookHandle::save_progress() {
    const std::scoped_lock lock(mutex_);
    if (cook_ == nullptr || cook_->options.dry_run || cook_->transience != nullptr) return;
    cook_->cache.flush();
    if (const Result<void> flushed = cook_->ledger.flush(); !flushed)
        cook_->reporter.abort(flushed.error());
}

void CookHandle::request(std::string address) {
    const std::scoped_lock lock(mutex_);
    if (cook_ != nullptr) cook_->requests.add(std::move(address));
}

void CookHandle::end_workers() {
    const std::scoped_lock lock(mutex_);
    if (cook_ != nullptr) cook_->workers.kill_all();
}

Cook::Cook(const Project& project, CookOptions options, JobSystem& jobs)
    : project_(&project), options_(std::move(options)), jobs_(&jobs) {}

Cook::~Cook() = default;

Result<CookReport> Cook::run() {
    std::optional<FileLock> lock;
    if (options_.aside) {
        if (const Result<void> made = create_folders(*options_.aside); !made)
            reporter_.abort(made.error());
    } else if (!options_.dry_run && !options_.is_locked) {
        Result<FileLock> locked = lock_project(
            *project_, concat(purpose_of_cook, options_.flavor.name()), options_.on_wait);
        if (locked) {
            lock = *std::move(locked);
        } else if (locked.error().code == ErrorCode::pending) {
            return locked.error();
        } else {
            reporter_.abort(locked.error());
        }
    }
    CookReport report;
    if (!reporter_.aborted()) {
        state_ = std::make_unique<CookState>(*project_, options_, *jobs_, reporter_);
        GALLEY_TRY(cook_from_start(*state_, handle_, report));
    }
    reporter_.hand_over(report);
    return report;
}

} // namespace galley
