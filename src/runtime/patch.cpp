#include <galley/runtime/patch.h>

#include "runtime/pack_files.h"
#include "runtime/patch_output.h"

#include <galley/core/text.h>
#include <galley_internal/formats/patch_delta.h>
#include <galley_internal/formats/patch_listing.h>

#include <algorithm>
#include <tuple>
#include <unordered_set>

namespace galley {
namespace {

Result<PackedBuild> installed_build(const Directory& folder) {
    GALLEY_LET(const std::unique_ptr<File> file, folder.open(catalog_file_name));
    GALLEY_LET(Buffer bytes, file->read_all());
    Result<PackedBuild> build = PackedBuild::open(std::move(bytes));
    if (build) return build;
    return Error{build.error().code,
                 concat("the installed ", catalog_file_name, ": ", build.error().message)};
}

/// One call of `apply_patch` on a folder that holds the old build.
class Patching {
public:
    Patching(const File& patch, WritableDirectory& folder, const PackedBuild& from,
             const PatchOptions& options)
        : patch_(patch), folder_(folder), from_(from), options_(options), segments_(patch),
          installed_(folder) {}

    Result<void> run(const PatchHeader& header) {
        GALLEY_TRY(SegmentReader(patch_).check([this] { return advance(0); }));
        GALLEY_LET(to_, make_catalog(header));
        GALLEY_LET(const std::vector<BundleToWrite> plan, plan_patch(from_, *to_));
        GALLEY_TRY(check_kept_bundles());

        for (const BundleToWrite& bundle : plan) progress_.total += size_of(bundle);
        for (const BundleToWrite& bundle : plan) GALLEY_TRY(install(bundle));
        GALLEY_TRY(segments_.expect_end());
        GALLEY_TRY(advance(0));
        GALLEY_TRY(check_still_there(plan));
        return folder_.replace(catalog_file_name, to_->file());
    }

private:
    static std::uint64_t size_of(const BundleToWrite& bundle) {
        std::uint64_t size = 0;
        for (const RunToWrite& run : bundle.runs) {
            for (const PayloadToWrite& payload : run.payloads) size += payload.size;
        }
        return size;
    }

    Result<void> advance(std::uint64_t bytes) {
        progress_.done += bytes;
        if (!options_.on_progress || options_.on_progress(progress_)) return {};
        return Error{ErrorCode::cancelled, "the patch was cancelled"};
    }

    /// The `size` bytes that the next segments make out of `base`.
    Result<Buffer> make_from(Bytes base, std::size_t size) {
        Buffer bytes;
        while (bytes.size() < size) {
            GALLEY_LET(const PatchSegment segment, segments_.next(size - bytes.size()));
            if (!segment.ranges.empty()) return damaged_patch("its catalog is malformed");
            GALLEY_TRY(expand(segment, base));
            ByteWriter(bytes).raw(made_);
            GALLEY_TRY(advance(0));
        }
        return bytes;
    }

    Result<PackedBuild> make_catalog(const PatchHeader& header) {
        GALLEY_LET(const Buffer listing, make_from(listing_of(from_), header.listing_size));
        Result<PackedBuild> build = build_from_listing(listing);
        if (build && header.catalog_size > 0) {
            GALLEY_LET(Buffer file, make_from(build->file(), header.catalog_size));
            build = PackedBuild::open(std::move(file));
            if (!build && build.error().code == ErrorCode::unsupported) return build;
        }
        if (build && build->hash() == header.to) return build;
        return damaged_patch("it does not give the catalog that it names");
    }

    /// The new build would not be whole without the bundles that it has in common with the old.
    Result<void> check_kept_bundles() {
        std::unordered_set<std::string> needed;
        for (const BundleRecord& bundle : to_->bundles()) needed.insert(bundle.path());
        for (const BundleRecord& bundle : from_.bundles()) {
            if (bundle.remote || !needed.contains(bundle.path())) continue;
            GALLEY_TRY(installed_.check(bundle));
            GALLEY_TRY(advance(0));
        }
        return {};
    }

    /// A game that starts meanwhile takes the finished bundles for unused ones.
    Result<void> check_still_there(std::span<const BundleToWrite> plan) const {
        GALLEY_LET(const std::vector<std::string> names, folder_.list(local_bundle_folder));
        for (const BundleToWrite& bundle : plan) {
            if (std::ranges::binary_search(names, bundle.record->file_name())) continue;
            return Error{ErrorCode::io, concat(bundle.record->path(),
                                               " was removed while the patch was being applied; "
                                               "apply it again")};
        }
        return {};
    }

    Result<void> install(const BundleToWrite& bundle) {
        const std::uint64_t start = progress_.done;
        Result<void> found = verify(bundle);
        if (found) return skip(bundle);
        if (found.error().code == ErrorCode::cancelled) return found;
        progress_.done = start;
        installed_.forget(*bundle.record);

        const std::string path = bundle.record->path();
        const std::string partial = concat(path, partial_suffix);
        Result<void> done = write(bundle, partial);
        if (done) done = folder_.rename(partial, path);
        if (!done) std::ignore = folder_.remove(partial); // the first error is the one to tell
        return done;
    }

    /// Succeeds if an earlier try, or an earlier build, has left the whole bundle.
    Result<void> verify(const BundleToWrite& bundle) {
        GALLEY_TRY(installed_.check(*bundle.record));
        for (const RunToWrite& run : bundle.runs) {
            for (const PayloadToWrite& payload : run.payloads) {
                Sha256 hasher;
                GALLEY_TRY(installed_.read({bundle.record, payload.position}, 0, payload.size,
                                           [&](Bytes bytes) {
                                               hasher.update(bytes);
                                               return advance(bytes.size());
                                           }));
                GALLEY_TRY(check_hash(hasher, payload));
            }
        }
        return {};
    }

    /// Passes over what the patch carries for `bundle`.
    Result<void> skip(const BundleToWrite& bundle) {
        for (const RunToWrite& run : bundle.runs) {
            for (const PayloadToWrite& payload : run.payloads) {
                for (std::uint64_t left = payload.held ? 0 : payload.size; left > 0;) {
                    GALLEY_LET(const PatchSegment segment, segments_.next(left));
                    GALLEY_TRY(advance(0));
                    left -= segment.size;
                }
            }
        }
        return {};
    }

    Result<void> write(const BundleToWrite& bundle, std::string_view path) {
        GALLEY_LET(const std::unique_ptr<FileWriter> file, folder_.write(path, Existing::drop));
        PatchedBundle out(*file, installed_);
        // A group that is now packed without compression is meant to be mapped.
        may_compress_ = bundle.record->size < size_of(bundle);
        for (const RunToWrite& run : bundle.runs) {
            out.begin_run(run.run);
            for (const PayloadToWrite& payload : run.payloads) GALLEY_TRY(write(payload, out));
        }
        return out.finish(bundle.record->name);
    }

    Result<void> write(const PayloadToWrite& payload, PatchedBundle& out) {
        GALLEY_TRY(out.pad_to(run_offset_of(payload.position)));
        Sha256 hasher;
        const auto take = [&](Bytes bytes) -> Result<void> {
            hasher.update(bytes);
            GALLEY_TRY(out.append(bytes));
            return advance(bytes.size());
        };
        if (payload.held) {
            if (may_compress_) out.compare_with(*payload.held);
            GALLEY_TRY(installed_.read(*payload.held, 0, payload.size, take));
        }
        for (std::uint64_t left = payload.held ? 0 : payload.size; left > 0; left -= made_.size()) {
            GALLEY_LET(const PatchSegment segment, segments_.next(left));
            base_.clear();
            for (const PatchRange& range : segment.ranges) {
                GALLEY_LET(const InstalledPlace place, add_to_base(range));
                if (may_compress_ && &range == segment.ranges.data()) out.compare_with(place);
            }
            GALLEY_TRY(expand(segment, base_));
            GALLEY_TRY(take(made_));
        }
        return check_hash(hasher, payload);
    }

    /// Returns where the payload of `range` lies.
    Result<InstalledPlace> add_to_base(const PatchRange& range) {
        constexpr std::string_view fault = "it reads what the old build does not have";
        if (range.entry >= from_.catalog().size()) return damaged_patch(fault);
        const CatalogEntry entry = from_.catalog().entry(static_cast<std::size_t>(range.entry));
        const InstalledPlace place = {&from_.bundle_of(entry), entry.place.position};
        if (place.bundle->remote || !fits(range.offset, range.size, entry.size))
            return damaged_patch(fault);
        GALLEY_TRY(installed_.read(place, range.offset, range.size, [this](Bytes bytes) {
            ByteWriter(base_).raw(bytes);
            return Result<void>();
        }));
        return place;
    }

    /// Puts what `segment` makes into `made_`.
    Result<void> expand(const PatchSegment& segment, Bytes base) {
        made_.resize(segment.size);
        const Result<void> done = apply_delta(base, segment.delta, made_);
        if (!done) return damaged_patch(done.error().message);
        return {};
    }

    Result<void> check_hash(Sha256& hasher, const PayloadToWrite& payload) const {
        if (hasher.finish() == payload.hash) return {};
        return Error{ErrorCode::invalid,
                     concat(to_->catalog().entry(payload.entry).address,
                            " does not come out as the new build has it, so the patch or the "
                            "install is damaged")};
    }

    const File& patch_;
    WritableDirectory& folder_;
    const PackedBuild& from_;
    const PatchOptions& options_;
    std::optional<PackedBuild> to_;
    SegmentReader segments_;
    InstalledBundles installed_;
    PatchProgress progress_;
    bool may_compress_ = true;
    Buffer base_, made_;
};

Result<PatchHeader> read_header(const File& patch) {
    std::array<std::uint8_t, PatchHeader::stored_size> start = {};
    GALLEY_LET(const std::size_t size, patch.read(0, start));
    return PatchHeader::open(Bytes(start).first(size));
}

} // namespace

Result<PatchBuilds> read_patch_builds(const File& patch) {
    GALLEY_LET(const PatchHeader header, read_header(patch));
    return PatchBuilds{header.from, header.to};
}

Result<PatchOutcome> apply_patch(const File& patch, WritableDirectory& folder,
                                 const PatchOptions& options) {
    GALLEY_LET(const PatchHeader header, read_header(patch));
    GALLEY_LET(const PackedBuild installed, installed_build(folder));
    if (installed.hash() == header.to) return PatchOutcome::already_patched;
    if (installed.hash() != header.from) {
        return Error{ErrorCode::wrong_type,
                     concat("the patch leads from build ", build_name(header.from), " to ",
                            build_name(header.to),
                            ", but another build is installed: ", build_name(installed.hash()))};
    }
    GALLEY_TRY(Patching(patch, folder, installed, options).run(header));
    return PatchOutcome::patched;
}

Result<std::size_t> remove_unused_bundles(WritableDirectory& folder) {
    // A game calls this at every start, so only the table of bundles is read.
    GALLEY_LET(const std::unique_ptr<File> file, folder.open(catalog_file_name));
    GALLEY_LET(const SharedBytes bytes, file->map_or_read());
    GALLEY_LET(const CatalogReader catalog, CatalogReader::open(bytes.bytes));
    if (catalog.bundle_table().empty()) return std::size_t{0};
    GALLEY_LET(const BundleTable table, BundleTable::open(catalog.bundle_table()));
    GALLEY_LET(const std::vector<BundleRecord> bundles, table.records());
    std::unordered_set<std::string> used;
    for (const BundleRecord& bundle : bundles) used.insert(bundle.path());

    GALLEY_LET(const std::vector<std::string> names, folder.list(local_bundle_folder));
    std::size_t count = 0;
    for (const std::string& name : names) {
        const std::string path = concat(local_bundle_folder, '/', name);
        if (!is_named_by_hash(finished_name(name), ".bundle") || used.contains(path)) continue;
        GALLEY_TRY(folder.remove(path));
        ++count;
    }
    GALLEY_TRY(folder.remove(concat(catalog_file_name, partial_suffix)));
    return count;
}

} // namespace galley
