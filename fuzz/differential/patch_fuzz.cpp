// Checksums stop damage at the door, so this goes past them: it changes what the frames of a patch
// hold, and seals them again. Each such patch must be refused with the old build left whole, or
// give exactly the build that the packer made. The same is done to a listing, with no hash to stop
// it.
//
//     patch_fuzz [SEED [THOUSANDS]]

#include "pack/patch/delta_encoder.h"
#include "patch/sample_patch.h"
#include "patch/unsealed_patch.h"
#include "support/results.h"

#include <galley_internal/formats/patch.h>
#include <galley_internal/formats/patch_listing.h>

#include <algorithm>
#include <iostream>
#include <random>

namespace galley {
namespace {

class Mutator {
public:
    explicit Mutator(std::uint64_t seed) : chance_(seed) {}

    void change(Buffer& bytes) {
        // A segment's numbers are at its start.
        const std::size_t at = below(std::min(bytes.size(), below(2) == 0 ? 24 : SIZE_MAX) + 1);
        const auto place = bytes.begin() + static_cast<std::ptrdiff_t>(at);
        const std::size_t kind = at == bytes.size() ? 0 : below(6);
        if (kind <= 1) {
            Buffer number;
            ByteWriter(number).varint((UINT64_MAX >> below(64)) - below(3));
            bytes.insert(kind == 0 ? place : bytes.erase(place), number.begin(), number.end());
        } else if (kind == 2) {
            bytes.erase(place, place + static_cast<std::ptrdiff_t>(1 + below(bytes.size() - at)));
        } else {
            *place = static_cast<std::uint8_t>(kind == 3 ? below(256) : *place + below(5) - 2);
        }
    }

    void change(UnsealedPatch& parts) {
        Buffer& frame = parts.frames[below(parts.frames.size() - 1)];
        switch (below(16)) {
        case 0:
            (below(2) == 0 ? parts.header.listing_size : parts.header.catalog_size) =
                static_cast<std::uint32_t>(chance_()) >> below(32);
            break;
        case 1: frame = parts.frames[below(parts.frames.size())]; break;
        default: change(frame); break;
        }
    }

    std::size_t below(std::size_t limit) { return chance_() % limit; }

private:
    std::mt19937_64 chance_;
};

int fuzz(std::uint64_t seed, std::uint64_t rounds) {
    const auto [before, after] = small_builds();
    const Files old_files = files_of(*packed(before));
    const Files new_files = files_of(*packed(after));
    const UnsealedPatch sound =
        must(UnsealedPatch::open(patch_between(packed(before), packed(after)).bytes));
    const PackedBuild old_build = must(PackedBuild::open(old_files.at("galley.catalog")));
    const Buffer listing = listing_of(must(PackedBuild::open(new_files.at("galley.catalog"))));

    Mutator mutator(seed);
    std::map<std::string, std::uint64_t> tally;
    for (std::uint64_t round = 0; round < rounds; ++round) {
        UnsealedPatch parts = sound;
        if (round % 4 == 0) {
            Buffer changed = listing;
            mutator.change(changed);
            const Result<PackedBuild> build = build_from_listing(changed);
            if (!build) continue;
            // A catalog that is sound but for what it says, which the other frames do not fit.
            parts.header = {old_build.hash(), build->hash(),
                            static_cast<std::uint32_t>(changed.size())};
            parts.frames[0].clear();
            ByteWriter out(parts.frames[0]);
            const Buffer delta = DeltaEncoder({}).encode(changed);
            PatchSegment{.size = changed.size(), .delta = delta}.write(out);
        } else {
            for (std::size_t left = 1 + mutator.below(2); left > 0; --left) mutator.change(parts);
        }

        const Folder folder = folder_of(old_files);
        const Result<PatchOutcome> outcome = apply_bytes(parts.seal(), *folder);
        ++tally[outcome ? "applied" : outcome.error().message.substr(0, 40)];
        const Files files = files_of(*folder);
        const auto is_kept = [&](const auto& file) { return files.at(file.first) == file.second; };
        const bool is_sound = outcome
                                  ? parts.header.to != sound.header.to || check_holds(folder, after)
                                  : std::ranges::all_of(old_files, is_kept);
        if (!is_sound) {
            std::cout << "round " << round << " of seed " << seed << " left a wrong build\n";
            return 1;
        }
    }
    for (const auto& [outcome, count] : tally) std::cout << count << '\t' << outcome << '\n';
    // With few kinds of outcome, the changes would not be getting far.
    return tally.size() >= 10 && tally.contains("applied") ? 0 : 1;
}

} // namespace
} // namespace galley

int main(int argc, char** argv) {
    return galley::fuzz(argc > 1 ? std::stoull(argv[1]) : 1,
                        1000 * (argc > 2 ? std::stoull(argv[2]) : 10));
}
