#include "cook/resident/tenancy.h"

#include "cook/link.h"
#include "cook/project_lock.h"
#include "os/path.h"

#include <galley/core/text.h>

namespace galley {
namespace {

std::optional<FileStamp> stamp_of(const std::string& path) {
    const Result<FileStatus> status = file_status(path);
    return status ? std::optional(status->stamp) : std::nullopt;
}

} // namespace

Tenancy::~Tenancy() {
    Guard held = guard();
    (void)settle(held); // the next cook mends what is left
}

Result<Tenancy::Absence> Tenancy::begin_turn(const Project& project, const CookOptions& options,
                                             const std::atomic<bool>& stopped, Guard& guard) {
    should_settle_ = false;
    if (residence_ != nullptr && is_disturbed()) {
        move_out(false, guard);
        lock_.reset(); // its file may be gone too
    }
    if (lock_) return residence_ != nullptr ? Absence::quiet : Absence::tree_differs;

    bool only_cooks = last_holder(project).starts_with(purpose_of_cook);
    const auto on_wait = [&](std::string_view holder) {
        only_cooks &= holder.starts_with(purpose_of_cook);
        if (options.on_wait) options.on_wait(holder);
    };
    GALLEY_LET(lock_, lock_project(project, concat(purpose_of_cook, options.flavor.name()), on_wait,
                                   &stopped));
    if (residence_ == nullptr || is_disturbed()) return Absence::tree_differs;
    return only_cooks ? Absence::quiet : Absence::sources_may_differ;
}

Tenancy::Marks Tenancy::marks() const {
    const CookState& cook = residence_->cook;
    return {stamp_of(cook.project.ledger_file(cook.options.flavor)),
            stamp_of(join_path(cook.cooked_folder, catalog_file_name)),
            stamp_of(cache_index_in(cook.project.cache_folder))};
}

bool Tenancy::is_disturbed() {
    const Marks now = marks();
    // Others may write to the cache at any time, but not replace it.
    const bool has_cache = !left_.cache || (now.cache && now.cache->inode == left_.cache->inode);
    was_disturbed_ |=
        now.ledger != left_.ledger || (now.catalog != left_.catalog && !is_writing_) || !has_cache;
    return was_disturbed_;
}

void Tenancy::move_in(Residence& residence) {
    residence_ = &residence;
    left_ = marks();
    was_disturbed_ = false;
    written_edition_ = publisher_.edition();
    is_sealed_ = true;
}

void Tenancy::end_turn(bool was_busy) {
    const Marks now = marks();
    left_.ledger = now.ledger;
    if (!left_.cache) left_.cache = now.cache;
    is_sealed_ &= !was_busy;
}

void Tenancy::move_out(bool is_in_mid_turn, Guard& guard) {
    await_writer(guard);
    // The cook that follows may be refused before it writes one. And beside a ledger that is lost,
    // only the catalog tells which files are ours.
    if (residence_ != nullptr && !is_in_mid_turn && lock_) (void)write_catalog(guard);
    residence_ = nullptr;
}

Result<void> Tenancy::settle(Guard& guard) {
    await_writer(guard);
    should_settle_ = true;
    failure_ = {};
    pay_and_unlock(guard);
    return take_failure();
}

void Tenancy::settle_in_background() {
    if (!lock_) return;
    should_settle_ = true;
    if (is_writing_) return;
    if (writer_.joinable()) writer_.join();
    if (residence_ != nullptr) (void)is_disturbed(); // while a change of the catalog shows
    is_writing_ = true;
    writer_ = std::thread([this] {
        Guard held = guard();
        pay_and_unlock(held);
        is_writing_ = false;
        writer_ended_.notify_all();
    });
}

void Tenancy::await_writer(Guard& guard) {
    writer_ended_.wait(guard, [&] { return !is_writing_; });
    if (writer_.joinable()) writer_.join();
}

void Tenancy::pay_and_unlock(Guard& guard) {
    const bool owes = lock_ && residence_ != nullptr;
    while (owes && should_settle_ && failure_ && written_edition_ != publisher_.edition())
        failure_ = write_catalog(guard);
    if (!std::exchange(should_settle_, false)) return; // a turn has come
    if (owes && failure_) failure_ = seal();
    lock_.reset();
}

Result<void> Tenancy::write_catalog(Guard& guard) {
    const std::uint64_t edition = publisher_.edition();
    if (edition == written_edition_) return {};
    CookState& cook = residence_->cook;
    const std::string path(catalog_file_name);
    (void)is_disturbed(); // while it shows
    GALLEY_TRY(cook.ledger.intend({&path, 1}));
    left_.ledger = marks().ledger;
    is_sealed_ = false;

    CatalogMirror catalog = publisher_.catalog();
    guard.unlock();
    const Result<FileStamp> stamp = [&]() -> Result<FileStamp> {
        GALLEY_LET(const Bytes file, catalog.file());
        GALLEY_LET(const CookedFile parts, CookedFile::open(file));
        return CookedTree(cook.cooked_folder).write(path, parts.header, parts.payload);
    }();
    guard.lock();

    GALLEY_LET(left_.catalog, stamp);
    written_edition_ = edition;
    if (edition == publisher_.edition()) publisher_.catalog() = std::move(catalog);
    return {};
}

Result<void> Tenancy::seal() {
    if (is_sealed_ || is_disturbed() || !left_.catalog) return {};
    CookState& cook = residence_->cook;
    const bool is_clean = publisher_.actions_with(Origin::Step::link).empty();
    GALLEY_TRY(cook.ledger.close(
        {*left_.catalog, sealed_shape(cook.project, cook.actions.all(), is_clean)}));
    GALLEY_TRY(compact_ledger(cook, !publisher_.diagnostics().empty()));
    left_.ledger = marks().ledger;
    is_sealed_ = true;
    return {};
}

} // namespace galley
