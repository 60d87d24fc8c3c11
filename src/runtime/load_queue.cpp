#include "runtime/load_queue.h"

#include "runtime/load_threads.h"
#include "runtime/payload.h"
#include "runtime/prefetch.h"

#include <galley/core/text.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>

namespace galley {
namespace {

constexpr unsigned far_threads = 4;

// What is read in a batch is handed over only at its end.
constexpr std::size_t most_in_batch = 256;
constexpr std::uint64_t bytes_in_batch = 512 << 10;

Result<Payload> read_exactly(const ContentSource& source, const CatalogEntry& entry,
                             ByteRange range, Allocator& allocator) {
    Result<Payload> payload = source.read(entry, range, allocator);
    if (payload && payload->bytes().size() != range.size) {
        payload = Error{ErrorCode::invalid, concat("its source gave ", payload->bytes().size(),
                                                   " bytes of ", range.size)};
    }
    return payload;
}

Result<void> read_and_decode(Version& version, Allocator& allocator) {
    const AnyLoader& loader = *version.loader;
    const Result<CatalogRecord> record = version.record();
    if (!record) return record.error();
    const CatalogEntry& entry = record->entry;
    for (ByteRange range = version.range;;) {
        GALLEY_LET(version.payload, read_exactly(*version.source, entry, range, allocator));
        if (!loader.head_size) break;
        const std::uint64_t head = std::min(loader.head_size(version.payload.bytes()), entry.size);
        if (head <= range.size) break;
        range.size = head;
    }
    if (loader.decode) GALLEY_TRY(loader.decode(version.object(), version.bytes_of(entry)));
    version.decoded = true;
    return {};
}

/// The tickets that one kind of thread serves.
struct Lane {
    std::array<std::deque<Ticket>, priority_count> waiting;
    std::size_t concurrency = 1;
    std::size_t running = 0; ///< with those that the executor has yet to start

    /// One more than the highest priority that waits; 0 for none. Read without the lock.
    std::atomic<std::size_t> levels = 0;

    void update_levels() {
        std::size_t count = priority_count;
        while (count != 0 && waiting[count - 1].empty()) --count;
        levels.store(count, std::memory_order_relaxed);
    }
};

} // namespace

class LoadQueue::Shared {
public:
    /// What an executor is given.
    struct Task {
        std::shared_ptr<Shared> shared;
        Lane* lane;
    };

    static void run(void* data) {
        const std::unique_ptr<Task> task(static_cast<Task*>(data));
        std::vector<Ticket> batch;
        std::unique_lock lock(task->shared->mutex);
        while (task->lane->levels != 0) task->shared->serve(*task->lane, batch, lock);
        --task->lane->running;
    }

    /// Reads a batch of the highest priority, without the lock meanwhile.
    void serve(Lane& lane, std::vector<Ticket>& batch, std::unique_lock<std::mutex>& lock) {
        const std::size_t level = lane.levels - 1;
        std::deque<Ticket>& waiting = lane.waiting[level];
        take_batch(waiting, &lane == &remote ? 1 : waiting.size() / (8 * lane.concurrency) + 1,
                   batch);
        lane.update_levels();
        under_way.push_back(&batch);
        lock.unlock();

        auto next = batch.begin();
        for (; next != batch.end() && !closed; ++next) {
            if (lane.levels.load(std::memory_order_relaxed) > level + 1) break;
            if (batch.end() - next > std::ptrdiff_t{prefetch_distance})
                prefetch(next[prefetch_distance].version);
            use(*next, static_cast<Priority>(level));
        }

        lock.lock();
        std::erase(under_way, &batch);
        if (closed) next = batch.end();
        finished.insert(finished.end(), batch.begin(), next);
        waiting.insert(waiting.begin(), next, batch.end());
        lane.update_levels();
        progressed.notify_one();
    }

    Allocator* allocator = nullptr;
    std::atomic<bool> closed = false;
    std::mutex mutex;
    std::condition_variable progressed;
    Lane local, remote;
    std::vector<const std::vector<Ticket>*> under_way;
    std::vector<Ticket> finished;
    std::vector<Ticket> helper_batch;

private:
    static void take_batch(std::deque<Ticket>& waiting, std::size_t share,
                           std::vector<Ticket>& batch) {
        batch.clear();
        for (std::uint64_t bytes = 0;
             batch.size() < std::min(share, most_in_batch) && bytes < bytes_in_batch;) {
            bytes += batch.emplace_back(waiting.front()).size;
            waiting.pop_front();
        }
    }

    void use(Ticket& ticket, Priority priority) const {
        Version& version = *ticket.version;
        if (version.priority.load(std::memory_order_relaxed) != priority) return;
        if (version.claimed.exchange(true)) return;
        ticket.was_used = true;
        if (Result<void> done = read_and_decode(version, *allocator); !done)
            version.fail(std::move(done).error());
    }
};

LoadQueue::LoadQueue(const RegistryOptions& options)
    : shared_(std::make_shared<Shared>()), far_(thread_executor(far_threads)),
      near_(options.executor) {
    if (!near_) {
        own_near_ = options.jobs ? job_executor(*options.jobs) : thread_executor(1);
        near_ = own_near_.get();
    }
    shared_->allocator = options.allocator ? options.allocator : &heap_allocator();
    if (shared_->allocator == &heap_allocator() && options.memory_budget != UINT64_MAX)
        shared_->allocator = &unshared_heap_allocator();
    shared_->local.concurrency = std::max(near_->concurrency(), 1U);
    shared_->remote.concurrency = far_threads;
}

LoadQueue::~LoadQueue() = default;

void LoadQueue::add(std::span<const Ticket> tickets, Priority priority) {
    const std::lock_guard lock(shared_->mutex);
    for (const Ticket& ticket : tickets) {
        Lane& lane = ticket.is_far ? shared_->remote : shared_->local;
        lane.waiting[static_cast<std::size_t>(priority)].push_back(ticket);
    }
    shared_->local.update_levels();
    shared_->remote.update_levels();
}

void LoadQueue::wake(bool will_help) {
    const auto wake_lane = [&](Lane& lane, Executor& executor, std::size_t helpers) {
        std::unique_lock lock(shared_->mutex);
        std::size_t waiting = 0;
        for (const std::deque<Ticket>& level : lane.waiting) waiting += level.size();
        const std::size_t count =
            std::min(waiting - std::min(waiting, helpers), lane.concurrency - lane.running);
        lane.running += count;
        lock.unlock(); // an executor may do the work at once
        for (std::size_t i = 0; i < count; ++i)
            executor.run(Shared::run, new Shared::Task{shared_, &lane});
    };
    wake_lane(shared_->remote, *far_, 0);
    wake_lane(shared_->local, *near_, will_help ? 1 : 0);
}

void LoadQueue::help(Priority least) {
    Shared& shared = *shared_;
    const auto has_work = [&] { return shared.local.levels > static_cast<std::size_t>(least); };
    std::unique_lock lock(shared.mutex);
    shared.progressed.wait(lock, [&] { return has_work() || !shared.finished.empty(); });
    if (has_work()) shared.serve(shared.local, shared.helper_batch, lock);
}

void LoadQueue::take_finished(std::vector<Ticket>& tickets) {
    const std::lock_guard lock(shared_->mutex);
    tickets.swap(shared_->finished);
}

void LoadQueue::close() {
    Shared& shared = *shared_;
    std::unique_lock lock(shared.mutex);
    shared.closed = true;
    for (Lane* lane : {&shared.local, &shared.remote}) {
        for (std::deque<Ticket>& level : lane->waiting) {
            shared.finished.insert(shared.finished.end(), level.begin(), level.end());
            level.clear();
        }
        lane->update_levels();
    }
    // Only a read that takes long is interrupted, as its source may serve others too; and it is
    // again and again, as it may only then have begun to wait.
    while (!shared.progressed.wait_for(lock, std::chrono::milliseconds(10),
                                       [&] { return shared.under_way.empty(); })) {
        for (const std::vector<Ticket>* batch : shared.under_way) {
            for (const Ticket& ticket : *batch) ticket.version->source->interrupt();
        }
    }
}

} // namespace galley
