// A patch, applied to a small install.

#include "target.h"

#include "pack/patch/delta_encoder.h"
#include "patch/sample_patch.h"
#include "patch/unsealed_patch.h"

#include <galley_internal/formats/patch_delta.h>
#include <galley_internal/formats/patch_listing.h>

namespace galley::fuzz {
namespace {

struct Install {
    SampleBuild build = small_builds().first;
    Files files = files_of(*packed(build));
    Buffer listing = listing_of(*PackedBuild::open(files.at(std::string(catalog_file_name))));
};

const Install& install() {
    static const Install one;
    return one;
}

/// Each local payload must be there, and have its hash.
void check_installed(const Folder& folder, const Digest& build_hash) {
    const PackedBuild build = *PackedBuild::open(*(*folder->open(catalog_file_name))->read_all());
    require(build.hash() == build_hash);
    const auto source = open_content(content_at(folder), "/content");
    for (std::size_t i = 0; i < build.catalog().size(); ++i) {
        const CatalogEntry entry = build.catalog().entry(i);
        const BundleRecord& bundle = build.bundle_of(entry);
        // A bundle that keeps its name is taken at the new catalog's word.
        if (bundle.remote || install().files.contains(bundle.path())) continue;
        const Result<Buffer> payload = read_asset(**source, entry.address);
        require(payload && sha256(*payload) == entry.hash);
    }
}

bool read_patch(Bytes patch) {
    const Folder folder = folder_of(install().files);
    const auto is_quick = [](PatchProgress progress) { return progress.done < 1 << 20; };
    if (accepted(apply_bytes(patch, *folder, {is_quick}))) {
        check_installed(folder, PatchHeader::open(patch)->to);
        return true;
    }
    require(accepted(remove_unused_bundles(*folder)) && files_of(*folder) == install().files);
    return false;
}

/// Changes the new build's listing, and makes the header name the build that this gives.
void mutate_listing(UnsealedPatch& patch, Mutator& mutator) {
    ByteReader in(patch.frames[0]);
    const Result<PatchSegment> segment = PatchSegment::read(in);
    if (!segment) return;
    Buffer listing(segment->size);
    if (!apply_delta(install().listing, segment->delta, listing)) return;
    mutator.change(listing);
    if (listing.empty()) return;
    if (const Result<PackedBuild> build = build_from_listing(listing))
        patch.header.to = build->hash();
    patch.header.listing_size = static_cast<std::uint32_t>(listing.size());

    Buffer frame;
    ByteWriter out(frame);
    const Buffer delta = DeltaEncoder({}).encode(listing);
    PatchSegment{.size = listing.size(), .delta = delta}.write(out);
    out.raw(in.rest());
    patch.frames[0] = std::move(frame);
}

void mutate_patch(Buffer& file, Mutator& mutator) {
    Result<UnsealedPatch> patch = UnsealedPatch::open(file);
    if (!patch || patch->frames.size() < 2 || mutator.one_in(16)) return mutator.change(file);
    if (mutator.one_in(2)) {
        mutate_listing(*patch, mutator);
    } else if (mutator.one_in(16)) {
        patch->header.catalog_size =
            static_cast<std::uint32_t>(mutator.below(2) * mutator.below(4096));
    } else {
        mutator.change(patch->frames[mutator.below(patch->frames.size() - 1)]);
    }
    file = patch->seal();
}

std::vector<Buffer> patch_seeds() {
    SampleBuild plain = small_builds().second;
    for (SampleBundle& bundle : plain) bundle.codec = Codec::none;
    const Folder from = packed(install().build);
    return {patch_between(from, packed(small_builds().second)).bytes,
            patch_between(from, packed(plain)).bytes};
}

} // namespace

const Target patch_target = {"patch", read_patch, mutate_patch, patch_seeds};

} // namespace galley::fuzz
