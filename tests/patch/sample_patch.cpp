#include "patch/sample_patch.h"

#include "support/results.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley/runtime/content.h>

namespace galley {

Folder packed(const SampleBuild& build) {
    Folder folder = memory_directory();
    must(write_sample_pack(*folder, build));
    return folder;
}

Folder installed(const SampleBuild& build) {
    return folder_of(files_of(*packed(build)));
}

Files files_of(const WritableDirectory& folder) {
    Files files;
    for (const std::string_view part : {std::string_view(), local_bundle_folder}) {
        for (const std::string& name : must(folder.list(part))) {
            const std::string path = part.empty() ? name : concat(part, '/', name);
            files[path] = must(must(folder.open(path))->read_all());
        }
    }
    return files;
}

Folder folder_of(const Files& files) {
    Folder folder = memory_directory();
    for (const auto& [path, bytes] : files) must(folder->replace(path, bytes));
    return folder;
}

SamplePatch patch_between(const Folder& from, const Folder& to, unsigned workers) {
    JobSystem jobs({.workers = workers});
    SamplePatch patch;
    patch.costs = must(make_patch(must(OpenedBuild::open(from, "old")),
                                  must(OpenedBuild::open(to, "new")), jobs, [&](Bytes bytes) {
                                      ByteWriter(patch.bytes).raw(bytes);
                                      return Result<void>();
                                  }));
    return patch;
}

Result<PatchOutcome> apply_bytes(Bytes patch, WritableDirectory& folder,
                                 const PatchOptions& options) {
    const Folder downloads = memory_directory();
    must(downloads->replace("patch", patch));
    return apply_patch(*must(downloads->open("patch")), folder, options);
}

Result<void> check_holds(const Folder& folder, const SampleBuild& build) {
    Vfs vfs;
    vfs.mount("/content", folder);
    GALLEY_LET(const auto source, open_content(vfs, "/content"));
    std::size_t count = 0;
    for (const SampleBundle& bundle : build) {
        count += bundle.assets.size();
        for (const auto& [address, bytes] : bundle.assets) {
            GALLEY_LET(const auto found, source->catalog().find(address));
            if (!found) return Error{ErrorCode::not_found, concat(address, " is missing")};
            if (bundle.remote) continue;
            GALLEY_LET(const Payload payload,
                       source->read(found->entry, {0, found->entry.size}, heap_allocator()));
            if (text_of(payload.bytes()) != text_of(bytes))
                return Error{ErrorCode::invalid, concat(address, " has other bytes")};
        }
    }
    if (count != source->catalog().size()) return Error{ErrorCode::invalid, "it has more assets"};
    return {};
}

std::pair<SampleBuild, SampleBuild> small_builds() {
    const SampleBuild before = {
        {.assets = {{"assets:/A/edited", sample_payload(700, 1)},
                    {"assets:/A/empty", {}},
                    {"assets:/A/moved", sample_payload(300, 2)},
                    {"assets:/A/removed", sample_payload(100, 3)}},
         .codec = Codec::zstd,
         .group = "a"},
        {.assets = {{"assets:/B/renamed and edited", sample_payload(900, 4)}},
         .codec = Codec::lz4,
         .group = "b"},
        {.assets = {{"assets:/C/kept", sample_payload(200, 5)}}, .group = "c"},
        {.assets = {{"assets:/D/far", sample_payload(200, 6)}}, .group = "d", .remote = true}};

    SampleBuild after = before;
    auto& a = after[0].assets;
    auto& b = after[1].assets;
    Buffer& edited = a["assets:/A/edited"];
    for (std::size_t at = 200; at < 300; at += 4) ++edited[at];
    edited.insert(edited.begin() + 500, 9, 1);
    a["assets:/A/added"] = sample_payload(60, 7);
    a.erase("assets:/A/removed");
    b["assets:/B/moved"] = a.extract("assets:/A/moved").mapped();
    b["assets:/B/new name"] = b.extract("assets:/B/renamed and edited").mapped();
    ++b["assets:/B/new name"][450];
    after[3].assets["assets:/D/far"] = sample_payload(200, 8);
    return {before, after};
}

} // namespace galley
