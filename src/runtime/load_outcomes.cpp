#include "runtime/load_outcomes.h"

#include <galley/core/text.h>

namespace galley {
namespace {

using Kind = AssetEvent::Kind;
using Stage = Version::Stage;

void inherit_failure(Version& version, const Version& needed) {
    const Failure& failure = *needed.failure;
    const std::string_view culprit =
        failure.culprit.empty() ? needed.asset->address() : failure.culprit;
    version.fail(failure.cause);
    if (culprit != version.asset->address()) version.failure->culprit = culprit;
}

/// The failed version that keeps `version` from being shown, if any. The old data of an asset whose
/// reload has failed will do, but not for its alias: that could be an alias of this one.
const Version* failed_need_of(const Version& version, bool is_lenient) {
    if (is_lenient && !version.is_alias) return nullptr;
    for (const Link& link : version.links()) {
        const Version* next = link.to->next;
        if (next && next->stage == Stage::failed && (!link.to->current || version.is_alias))
            return next;
    }
    return nullptr;
}

/// To all in its group that need it, through however many others.
void spread_failure(Version& origin, bool is_lenient) {
    std::vector<const Version*> failed = {&origin};
    while (!failed.empty()) {
        const Version& needed = *failed.back();
        failed.pop_back();
        for (const Link* link = needed.asset->dependants; link; link = link->next) {
            if (link->from->leader != origin.leader || link->from->failure) continue;
            if (is_lenient && !link->from->is_alias) continue;
            inherit_failure(*link->from, needed);
            failed.push_back(link->from);
        }
    }
}

Result<void> upload(Version& version) {
    if (version.loader->upload) {
        GALLEY_LET(const CatalogRecord record, version.record());
        GALLEY_TRY(version.loader->upload(version.object(), version.bytes_of(record.entry)));
    }
    version.uploaded = true;
    return {};
}

/// Points the Refs at what is current.
void show(HeldAsset& asset) {
    Version& content = asset.content();
    asset.object = content.loader->object_size != 0 ? content.object() : nullptr;
    asset.generation.store(asset.generation.load(std::memory_order_relaxed) + 1,
                           std::memory_order_relaxed);
    asset.state.store(detail::LoadState::ready, std::memory_order_release);
}

} // namespace

void show_failure(HeldAssets& held, Version& version) {
    HeldAsset& asset = *version.asset;
    auto& [culprit, cause, shown] = *version.failure;
    shown = {cause.code, concat(asset.address(), culprit.empty() ? "" : " needs ", culprit, ": ",
                                cause.message)};
    held.clear(version);
    version.stage = Stage::failed;
    if (asset.current) return;
    asset.has_failed = true;
    asset.state.store(detail::LoadState::failed, std::memory_order_release);
}

void Outcomes::check_and_upload(Version& leader) {
    for (Version* member = &leader; member; member = member->next_member) {
        const Version* needed = member->failure ? nullptr : failed_need_of(*member, is_lenient_);
        if (needed) inherit_failure(*member, *needed);
        if (member->failure) spread_failure(*member, is_lenient_);
    }
    for (Version* member = &leader; member; member = member->next_member) {
        if (member->failure || member->is_alias) continue;
        if (Result<void> uploaded = upload(*member); !uploaded) {
            member->fail(std::move(uploaded).error());
            spread_failure(*member, is_lenient_);
        }
        if (!member->loader->keeps_bytes) held_->drop_bytes(*member);
    }
}

void Outcomes::settle(Version& leader) {
    check_and_upload(leader);
    groups_->release_dependants(leader);

    // An alias may show another member, so all are current before any is shown.
    std::vector<Version*> replaced, failed;
    for (Version* member = &leader; member; member = member->next_member) {
        HeldAsset& asset = *member->asset;
        if (asset.current) held_->suspect(asset); // its reload has held it
        if (member->failure) {
            show_failure(*held_, *failed.emplace_back(member));
            continue;
        }
        member->stage = Stage::shown;
        asset.next = nullptr;
        if (Version* old = std::exchange(asset.current, member)) replaced.push_back(old);
    }
    const std::uint64_t told = held_->new_mark();
    for (Version* member = &leader; member; member = member->next_member) {
        if (member->failure) continue;
        HeldAsset& asset = *member->asset;
        asset.mark = member->shown_at = told;
        show(asset);
        if (std::exchange(asset.has_failed, false))
            tell({Kind::mended, std::string(asset.address())});
    }
    if (!replaced.empty()) tell_dependants(replaced, told);
    for (Version* old : replaced) held_->discard(*old);
    for (const Version* version : failed) report_failure(*version);
}

void Outcomes::tell_dependants(std::span<Version* const> replaced, std::uint64_t told) {
    std::vector<std::pair<const HeldAsset*, Kind>> changed;
    for (const Version* old : replaced) changed.emplace_back(old->asset, Kind::reloaded);
    for (std::size_t i = 0; i < changed.size(); ++i) {
        const auto [asset, kind] = changed[i];
        tell({kind, std::string(asset->address())});
        for (const Link* link = asset->dependants; link; link = link->next) {
            HeldAsset& dependant = *link->from->asset;
            if (link->from != dependant.current || std::exchange(dependant.mark, told) == told)
                continue;
            show(dependant);
            changed.emplace_back(&dependant,
                                 link->from->is_alias ? kind : Kind::dependency_reloaded);
        }
    }
}

void Outcomes::report_failure(const Version& version) {
    const HeldAsset& asset = *version.asset;
    const auto& [culprit, cause, shown] = *version.failure;
    if (!asset.current) {
        // One line for each cause, and not for each of its dependants.
        if (logger_ && culprit.empty() && !version.is_alias) logger_->log(to_diagnostic(shown, ""));
        return;
    }
    if (asset.refs.load(std::memory_order_relaxed) == 0 && !asset.dependants) return;
    const bool is_gone = cause.code == ErrorCode::not_found && !version.source;
    if (is_gone && sources_->has_failed_to_cook(asset.address())) return; // which was told
    const std::string address(asset.address());
    if (!is_gone) return tell({Kind::reload_failed, address, to_diagnostic(shown, "")});
    // An edit may well take away what a program is about to let go.
    tell({Kind::removed,
          address,
          {.severity = Severity::warning,
           .message = concat(address, " is no longer cooked; what was loaded of it stays")}});
}

void Outcomes::tell(AssetEvent event) {
    if (logger_ && event.kind >= Kind::reload_failed) logger_->log(event.diagnostic);
    upcoming_.push_back(std::move(event));
}

void Outcomes::publish_events() {
    events_.clear();
    events_.swap(upcoming_);
}

} // namespace galley
