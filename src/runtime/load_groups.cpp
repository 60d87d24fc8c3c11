#include "runtime/load_groups.h"

#include <algorithm>

namespace galley {
namespace {

/// The version that `link` makes its owner wait for, if any.
Version* awaited_by(const Link& link) {
    return link.from->hurried && link.to->current ? nullptr : link.to->pending();
}

bool has_reload(const Version& leader) {
    for (const Version* member = &leader; member; member = member->next_member) {
        if (member->asset->current) return true;
    }
    return false;
}

} // namespace

void Groups::dissolve(HeldAsset& asset) {
    const auto loosen = [&](Version* version) {
        if (version && std::exchange(version->leader, nullptr))
            dissolved_.push_back(version->asset);
    };
    if (asset.next) asset.next->leader = nullptr;
    dissolved_.push_back(&asset);
    for (std::size_t i = dissolved_.size() - 1; i < dissolved_.size(); ++i) {
        const HeldAsset& loose = *dissolved_[i];
        for (const Link* link = loose.dependants; link; link = link->next) loosen(link->from);
        if (loose.next) loosen(std::exchange(loose.next->peer, nullptr));
    }
}

void Groups::regroup() {
    Version* ring = nullptr;
    for (const HeldAsset* asset : dissolved_) {
        Version* reload = asset->current ? asset->pending() : nullptr;
        if (!reload || reload->peer) continue;
        reload->peer = ring ? std::exchange(ring->peer, reload) : reload;
        ring = reload;
    }
    const auto note = [&](Version& leader) { due_.push_back(leader.asset); };
    for (const HeldAsset* asset : dissolved_) {
        if (Version* version = asset->pending(); version && !version->leader) form(*version, note);
    }
    dissolved_.clear();
}

/// Tarjan's algorithm, over the versions that have no group.
void Groups::form(Version& start, Settle due) {
    const auto enter = [&](Version& version) {
        open_.push_back(&version);
        version.depth = static_cast<std::uint32_t>(open_.size());
        path_.push_back({&version, 0, version.depth});
    };
    for (enter(start); !path_.empty();) {
        Step& step = path_.back();
        Version& version = *step.version;
        if (const std::uint32_t link = step.next_link++; link <= version.link_count) {
            Version* other =
                link < version.link_count ? awaited_by(version.first_link[link]) : version.peer;
            if (!other || other->leader) continue;
            if (other->depth == 0) {
                enter(*other);
            } else {
                step.lowest = std::min(step.lowest, other->depth);
            }
            continue;
        }
        const std::uint32_t lowest = step.lowest;
        path_.pop_back();
        if (lowest == version.depth) {
            close(version, due);
        } else {
            path_.back().lowest = std::min(path_.back().lowest, lowest);
        }
    }
}

/// Makes a group of `leader` and all that is open after it.
void Groups::close(Version& leader, Settle due) {
    const std::size_t first = leader.depth - 1;
    Version* following = nullptr;
    for (; open_.size() > first; open_.pop_back()) {
        Version& member = *open_.back();
        member.leader = &leader;
        member.depth = 0;
        member.next_member = std::exchange(following, &member);
    }
    leader.awaited = 0;
    for (Version* member = &leader; member; member = member->next_member) {
        if (member->stage == Version::Stage::unread) reads_->ask(*member);
        if (member->stage == Version::Stage::asked) ++leader.awaited;
        for (const Link& link : member->links()) {
            const Version* other = awaited_by(link);
            if (other && other->leader != &leader) ++leader.awaited;
        }
    }
    if (leader.awaited == 0) due(leader);
}

void Groups::count_down(Version& leader) {
    if (--leader.awaited == 0) due_.push_back(leader.asset);
}

void Groups::release_dependants(Version& leader) {
    for (Version* member = &leader; member; member = member->next_member) {
        member->leader = member->peer = nullptr;
        for (const Link* link = member->asset->dependants; link; link = link->next) {
            Version* other = link->from->leader;
            if (other && other != &leader && awaited_by(*link)) count_down(*other);
        }
    }
}

void Groups::settle_due(bool may_swap, Settle settle) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < due_.size(); ++i) { // NOLINT(modernize-loop-convert): it grows
        if (i + 2 * prefetch_distance < due_.size()) {
            prefetch(due_[i + 2 * prefetch_distance]);
            prefetch(due_[i + prefetch_distance]->next);
        }
        Version* leader = due_[i]->next;
        if (!leader || leader->leader != leader || leader->awaited != 0) continue;
        if (may_swap || !has_reload(*leader)) {
            settle(*leader);
        } else {
            due_[kept++] = due_[i];
        }
    }
    due_.resize(kept);
}

} // namespace galley
