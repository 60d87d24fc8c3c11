#include "runtime/load_reads.h"

#include <galley/core/text.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace galley {
namespace {

using Stage = Version::Stage;

/// Many are sorted by the digits of their indices, which takes a quarter of the time.
void sort_by_place(std::vector<Ticket>& tickets) {
    const auto is_sorted = [&] { return std::ranges::is_sorted(tickets, {}, &Ticket::place); };
    if (is_sorted()) return;
    constexpr std::size_t radix = 512;
    if (tickets.size() >= radix) {
        const std::uint64_t last = std::ranges::max(tickets, {}, &Ticket::place).place;
        std::vector<Ticket> sorted(tickets.size());
        for (int shift = 32; shift < 64 && last >> shift != 0; shift += std::countr_zero(radix)) {
            std::array<std::size_t, radix> next = {};
            for (const Ticket& ticket : tickets) ++next[(ticket.place >> shift) % radix];
            std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
            for (const Ticket& ticket : tickets)
                sorted[next[(ticket.place >> shift) % radix]++] = ticket;
            tickets.swap(sorted);
        }
        if (is_sorted()) return; // unless there are several ranges of one payload
    }
    std::ranges::sort(tickets, {}, &Ticket::place);
}

} // namespace

Reads::Reads(HeldAssets& held, const RegistryOptions& options)
    : held_(&held), budget_(options.memory_budget), queue_(options) {}

void Reads::ask(Version& version) {
    version.stage = Stage::asked;
    ++version.tickets;
    is_in_order_ = is_in_order_ && version.place >= std::exchange(last_place_, version.place);
    ++newly_asked_;
    const auto size = static_cast<std::uint32_t>(std::min<std::uint64_t>(version.range.size, ~0U));
    asked_[static_cast<std::size_t>(version.priority.load(std::memory_order_relaxed))].push_back(
        {&version, version.place, size, version.is_far});
}

void Reads::set_priority(Version& version, Priority priority) {
    version.priority = priority;
    version.reranked = true;
}

void Reads::ask_again(Version& owner) {
    const auto enter = [&](Version* version) {
        if (version && std::exchange(version->reranked, false)) path_.emplace_back(version, 0);
    };
    for (enter(&owner); !path_.empty();) {
        auto& [version, next_link] = path_.back();
        if (next_link < version->link_count) {
            enter(version->first_link[next_link++].to->next);
            continue;
        }
        if (version->stage == Stage::asked && !version->claimed) ask(*version);
        path_.pop_back();
    }
}

Reads::Verdict Reads::judge(const Version& version) const {
    const std::uint64_t size = version.range.size;
    const std::uint64_t used = held_->memory_used();
    if (budget_ == UINT64_MAX || version.charged || fits(used, size, budget_)) return Verdict::fits;
    if (version.asset->current) return Verdict::fits;
    // With no read under way, bytes that are to leave may be waiting for this very one.
    const bool is_coming =
        (in_queue_ != 0 || !batch_.empty()) && fits(used - held_->memory_leaving(), size, budget_);
    return is_coming ? Verdict::waits : Verdict::refused;
}

void Reads::refuse(Version& version) const {
    version.claimed = true;
    version.fail(
        {ErrorCode::limit,
         concat("its ", size_text(version.range.size), " do not fit the memory budget of ",
                size_text(budget_), ", of which ", size_text(held_->memory_used()), " are used")});
}

bool Reads::start(Done done) {
    bool has_refused = false;
    is_held_up_ = false;
    is_in_order_ = true;
    last_place_ = newly_asked_ = 0;
    for (std::size_t level = priority_count; level-- > 0 && !is_held_up_;) {
        const auto priority = static_cast<Priority>(level);
        for (std::deque<Ticket>& asked = asked_[level]; !asked.empty(); asked.pop_front()) {
            if (asked.size() > prefetch_distance) prefetch(asked[prefetch_distance].version);
            Version& version = *asked.front().version;
            if (version.claimed || version.priority != priority) {
                take_back(version, false, done);
                continue;
            }
            const Verdict verdict = judge(version);
            is_held_up_ = verdict == Verdict::waits;
            if (is_held_up_) break;
            if (verdict == Verdict::refused) {
                has_refused = true;
                refuse(version);
                take_back(version, true, done);
                continue;
            }
            if (!version.charged) held_->charge(version);
            batch_.push_back(asked.front());
        }
        if (batch_.empty()) continue;
        sort_by_place(batch_);
        queue_.add(batch_, priority);
        in_queue_ += batch_.size();
        batch_.clear();
    }
    return has_refused;
}

void Reads::start_early() {
    constexpr std::size_t worth_a_wake = 2048;
    if (newly_asked_ < worth_a_wake || !is_in_order_ || budget_ != UINT64_MAX) return;
    start([](Version&) {}); // without a budget nothing is refused
    wake(false);
}

void Reads::wake(bool will_help) {
    if (is_busy()) queue_.wake(will_help);
}

void Reads::receive(Done done, FunctionRef<void()> pause) {
    constexpr std::size_t between_pauses = 64;
    if (!is_busy()) return;
    queue_.take_finished(returned_);
    for (std::size_t i = 0; i < returned_.size(); ++i) {
        if (i + 2 * prefetch_distance < returned_.size()) {
            prefetch(returned_[i + 2 * prefetch_distance].version);
            prefetch(returned_[i + prefetch_distance].version->asset);
        }
        --in_queue_;
        take_back(*returned_[i].version, returned_[i].was_used, done);
        if ((i + 1) % between_pauses == 0 || i + 1 == returned_.size()) pause();
    }
    returned_.clear();
}

void Reads::take_back(Version& version, bool was_used, Done done) {
    --version.tickets;
    if (!version.asset) {
        if (was_used || version.stage != Stage::asked) held_->finish_discarding(version);
        return;
    }
    if (!was_used) return;
    version.stage = Stage::read;
    if (version.failure) {
        held_->drop_bytes(version);
    } else if (version.loader->head_size) {
        held_->uncharge(version);
        version.range.size = version.payload.bytes().size();
        held_->charge(version);
    }
    done(version);
}

void Reads::help(Priority least) {
    queue_.help(is_held_up_ ? Priority::low : least);
}

void Reads::close() {
    const auto ignore = [](Version&) {};
    queue_.close();
    receive(ignore, [] {});
    for (std::deque<Ticket>& asked : asked_) {
        for (; !asked.empty(); asked.pop_front()) take_back(*asked.front().version, false, ignore);
    }
}

} // namespace galley
