// A revision only adds to the plan's stores, so that what points into them stays right: a file that
// is gone leaves a source that says so, and an old address its slot in the table. When the room for
// that is used up, the plan is made anew.

#include "cook/project/resolver.h"
#include "documents/unicode.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

using Kind = FileChange::Kind;

auto outside_of(const Source& source) {
    const Recipe* recipe = source.recipe;
    return std::tuple(source.skip, std::string_view(source.address),
                      recipe != nullptr ? recipe->handler : nullptr,
                      recipe != nullptr ? std::string_view(recipe->role) : "");
}

} // namespace

std::optional<Revision> Plan::revise(const std::set<std::string>& paths) {
    Revision revision = {.files = tree_.look_again_at_unlisted()};
    if (!look_again(paths, revision)) return std::nullopt;

    std::map<std::string, const SourceFolder*> to_plan;
    for (const FileChange& change : revision.files) {
        if (change.index == SourceFile::unlisted) continue;
        if (change.kind == Kind::removed &&
            !replace(change.index, change.uri, {.skip = Skip::gone}, revision)) {
            return std::nullopt;
        }
        to_plan.emplace(change.uri, change.folder);
        if (!change.uri.ends_with(sidecar_suffix)) continue;
        to_plan.emplace(change.uri.substr(0, change.uri.size() - sidecar_suffix.size()),
                        change.folder);
        std::erase_if(diagnostics_, [&](const Diagnostic& d) { return d.file == change.shown; });
    }
    for (const auto& [uri, folder] : to_plan) {
        if (!plan_again(uri, *folder, revision)) return std::nullopt;
    }
    // Only now, since one source may have taken the address that another has given up.
    for (const Revision::Replanned& replanned : revision.sources) {
        const Source& source = *replanned.source;
        if (source.is_asset() && source.address != replanned.old_address && !claim_address(source))
            return std::nullopt;
    }
    return revision;
}

bool Plan::look_again(const std::set<std::string>& paths, Revision& revision) {
    std::size_t moved = 0;
    for (const std::string& path : paths) {
        std::optional<FileChange> change = tree_.look_again(*project_, path);
        if (!change) return false;
        if (change->kind == Kind::none) continue;
        if (change->kind != Kind::written && change->index != SourceFile::unlisted) {
            revision.reordered.insert(change->folder);
            moved += change->folder->files.size();
            if (moved > 8 * sources_.capacity()) return false;
        }
        revision.files.push_back(*std::move(change));
    }
    if (tree_.files().size() > sources_.capacity()) return false;
    sources_.resize(tree_.files().size(), {.skip = Skip::gone});
    for (const SourceFolder* folder : revision.reordered) {
        for (const SourceFile& file : folder->files) sources_[file.index].file = &file;
    }
    return true;
}

bool Plan::plan_again(const std::string& uri, const SourceFolder& folder, Revision& revision) {
    const SourceFile* sidecar = folder.find(concat(uri, sidecar_suffix));
    if (sidecar != nullptr) {
        if (room_ == 0) return false;
        --room_;
        const std::string shown = sidecar->shown();
        std::erase_if(diagnostics_, [&](const Diagnostic& d) { return d.file == shown; });
        warn_if_orphan(*sidecar);
    }
    const SourceFile* file = folder.find(uri);
    if (file == nullptr) return true;
    if (!reviser_) reviser_ = std::make_unique<Reviser>(*this);
    return replace(file->index, uri, reviser_->resolver.resolve(*file), revision);
}

bool Plan::replace(std::size_t index, std::string uri, Source now, Revision& revision) {
    Source& source = sources_[index];
    const auto is_among = [&](const std::vector<const Source*>& rivals) {
        return std::ranges::find(rivals, &source) != rivals.end();
    };
    if (source.problem != nullptr && std::ranges::any_of(collisions_, is_among)) return false;

    const bool differs = outside_of(now) != outside_of(source);
    revision.sources.push_back({&source, std::move(uri), source.address, differs});
    if (differs) {
        source = std::move(now);
    } else {
        source.settings = now.settings; // but not the address, which has been pointed into
        source.recipe = now.recipe;
        source.problem = now.problem;
    }
    return true;
}

/// False if another source has it too, since what is said of rivals depends on all of them.
bool Plan::claim_address(const Source& source) {
    const std::string folded = fold_case(source.address);
    const std::size_t mask = by_address_.size() - 1;
    bool is_listed = false;
    std::size_t slot = hash_of_address(source.address) & mask;
    for (; by_address_[slot] != 0; slot = (slot + 1) & mask) {
        const Source& other = sources_[by_address_[slot] - 1];
        is_listed |= &other == &source;
        if (&other != &source && fold_case(other.address) == folded) return false;
    }
    if (is_listed) return true;
    if (room_ == 0) return false;
    --room_;
    by_address_[slot] = source.file->index + 1;
    return true;
}

} // namespace galley
