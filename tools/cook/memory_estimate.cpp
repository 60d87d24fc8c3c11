#include "cook/memory_estimate.h"

#include "cook/inquiry.h"
#include "cook/project/source_reading.h"

#include <galley_internal/core/file.h>

namespace galley {
namespace {

std::vector<const SourceFile*> files_named(const Inquiry& inquiry,
                                           std::span<const WrittenPath> paths) {
    std::vector<const SourceFile*> files;
    const auto add = [&](std::string_view path) {
        if (const Result<const SourceFile*> file = inquiry.file(path)) files.push_back(*file);
    };
    for (const WrittenPath& written : paths) {
        if (written.pattern.empty()) {
            if (const std::optional<Found> found = inquiry.find(written.path, {})) add(found->path);
        } else if (const Result<Listing> listing = inquiry.list(written.path, written.pattern)) {
            for (const std::string& name : listing->names) add(listing->folder.path + name);
        }
    }
    return files;
}

Result<std::vector<WrittenPath>> paths_in(const CookState& cook, const Action& action,
                                          Bytes source) {
    return action.recipe->handler->list_paths({source, cook.project.limits.sources,
                                               cook.project.toolset->types,
                                               action.recipe->settings});
}

/// What cannot be read counts for nothing: the processor will stop at it.
std::uint64_t memory_by_inputs(CookState& cook, Action& action, Buffer& scratch) {
    const Handler& handler = *action.recipe->handler;
    const Result<Buffer> source = read_file(action.source->file->path());
    const auto paths = source ? paths_in(cook, action, *source) : source.error();
    if (!paths) return 2 * action.source->file->stamp.size;

    const std::vector<const SourceFile*> files = files_named(Inquiry(cook, action), *paths);
    auto next = files.begin();
    return handler.estimate_from_inputs(*source, [&] {
        std::optional<FileHead> head;
        while (!head && next != files.end()) head = head_of(**next++, scratch);
        return head;
    });
}

} // namespace

std::vector<const SourceFile*> files_named_by(CookState& cook, Action& action) {
    if (action.recipe->handler->list_paths == nullptr) return {};
    const Result<Buffer> source = read_file(action.source->file->path());
    const auto paths = source ? paths_in(cook, action, *source) : source.error();
    if (!paths) return {};
    return files_named(Inquiry(cook, action), *paths);
}

std::uint64_t memory_for(CookState& cook, Action& action, Buffer& scratch) {
    const SourceFile& file = *action.source->file;
    const Handler& handler = *action.recipe->handler;
    if (handler.estimate_from_inputs != nullptr) return memory_by_inputs(cook, action, scratch);
    if (handler.estimate_memory == nullptr) return 2 * file.stamp.size; // the source and a copy
    const std::optional<FileHead> head = head_of(file, scratch);
    return head ? handler.estimate_memory(head->bytes, head->size, action.recipe->settings) : 0;
}

} // namespace galley
