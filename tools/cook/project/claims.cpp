#include "cook/project/claims.h"

#include "cook/project/source_reading.h"
#include "os/path.h"
#include "os/system.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley {
namespace {

/// The part of an entry that holds the claimant's place in the toolset plus one, or zero.
constexpr std::uint64_t answer_bits = 0xFF;

std::string claims_file(const Project& project) {
    return join_path(project.state_folder(), "claims");
}

std::uint64_t checksum_of(const Toolset& toolset) {
    std::string text;
    for (const Handler& handler : toolset.handlers) {
        text += concat(handler.name, '\n');
        for (const std::string_view extension : handler.shared_extensions) {
            text += concat(extension, ' ', handler.version, ' ', handler.code_hash, ' ',
                           handler.libraries, '\n');
        }
    }
    return checksum(bytes_of(text));
}

std::uint64_t key_of(const SourceFile& file, std::uint64_t handlers) {
    const std::uint64_t parts[] = {handlers, checksum(bytes_of(file.uri)),
                                   checksum(bytes_of(std::span(&file.stamp, 1)))};
    return checksum(bytes_of(std::span<const std::uint64_t>(parts))) & ~answer_bits;
}

} // namespace

void Claims::load() {
    handlers_ = checksum_of(*project_->toolset);
    given_ = std::vector<std::atomic<std::uint64_t>>(tree_->files().size());
    if (memory_ == Memory::ignored) return;
    const Result<Buffer> bytes = read_file(claims_file(*project_));
    if (!bytes) return;
    ByteReader in(*bytes);
    if (const auto expected = in.value<std::uint64_t>(); expected != checksum(in.rest())) return;
    known_.resize(in.rest().size() / sizeof(std::uint64_t));
    for (std::uint64_t& entry : known_) entry = in.value<std::uint64_t>();
}

const Handler* Claims::claimant_of(const SourceFile& file, std::string_view extension) {
    std::call_once(loaded_, [this] { load(); });
    const std::vector<Handler>& handlers = project_->toolset->handlers;
    const std::uint64_t key = key_of(file, handlers_);
    const auto keep = [&](std::uint64_t entry) {
        // One that came after the walk is left to the next plan.
        if (file.index < given_.size()) given_[file.index].store(entry, std::memory_order_relaxed);
    };
    if (const auto entry = std::ranges::lower_bound(known_, key);
        entry != known_.end() && (*entry & ~answer_bits) == key) {
        keep(*entry);
        const std::uint64_t answer = *entry & answer_bits;
        return answer == 0 || answer > handlers.size() ? nullptr : &handlers[answer - 1];
    }

    const bool may_be_kept = is_settled(file.stamp, wall_clock());
    Buffer scratch;
    const std::optional<FileHead> head = head_of(file, scratch);
    if (!head) return nullptr;
    const Handler* claimant = project_->toolset->claimant_of(extension, head->bytes);
    const auto answer =
        static_cast<std::uint64_t>(claimant == nullptr ? 0 : claimant - handlers.data() + 1);
    // If the file has changed since the walk, it never has this key again.
    if (may_be_kept && answer <= answer_bits) {
        keep(key | answer);
        has_news_ = true;
    }
    return claimant;
}

Result<void> Claims::save() const {
    if (!has_news_) return {};
    std::vector<std::uint64_t> entries(given_.begin(), given_.end());
    std::erase(entries, 0);
    std::ranges::sort(entries);
    entries.insert(entries.begin(), checksum(bytes_of(std::span<const std::uint64_t>(entries))));
    return replace_file(claims_file(*project_), bytes_of(std::span<const std::uint64_t>(entries)));
}

Result<void> forget_claims(const Project& project) {
    return remove_file(claims_file(project));
}

} // namespace galley
