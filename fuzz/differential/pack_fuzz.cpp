// Damages small packs at random and reads them.
//
//   pack_fuzz [SEED [THOUSANDS]]
//
// What is read of a pack with accidental damage must be what was packed. Checksums stop nearly all
// of that at the door, so every other pack is forged instead: its checksums are made to fit its
// damage, and it may give any bytes but must not crash. Run it under the `asan` preset.

#include "bundles/sample_pack.h"
#include "formats/bundle_records.h"

#include <galley_internal/formats/bundle_table.h>
#include <galley_internal/formats/catalog_view.h>
#include <galley_internal/formats/catalog_writer.h>

#include <cstdio>
#include <cstdlib>
#include <random>

namespace galley {
namespace {

using Random = std::mt19937_64;

/// `bytes` is not empty.
void scribble(std::span<std::uint8_t> bytes, Random& random) {
    const std::size_t at = random() % bytes.size();
    const std::size_t size = std::min<std::size_t>(bytes.size() - at, 1U << random() % 4);
    const std::uint64_t values[] = {0, UINT64_MAX, random(), bytes[at] + 1U, bytes[at] - 1U};
    std::memcpy(&bytes[at], &values[random() % std::size(values)], size);
}

void damage(Buffer& file, Random& random) {
    const auto place = [&] { return static_cast<std::ptrdiff_t>(random() % file.size()); };
    switch (random() % 6) {
    case 0: file.erase(file.begin() + place(), file.end()); break;
    case 1: file.erase(file.begin() + place()); break;
    case 2: file.insert(file.begin() + place(), 1U << random() % 6, 0); break;
    default: scribble(file, random);
    }
}

void forge_bundle(Buffer& file, Random& random) {
    using namespace bundle_records;
    const BundleIndex index = *BundleIndex::open(file);
    const std::span<std::uint8_t> tables =
        std::span(file).subspan(index.blocks().back().offset + index.blocks().back().extent());
    if (random() % 2 == 0) {
        scribble(tables, random);
    } else {
        const std::size_t number = random() % index.blocks().size();
        const BundleBlock& block = index.blocks()[number];
        const auto stored = std::span(file).subspan(block.offset, block.stored_size);
        scribble(stored.first(1 + random() % stored.size()), random);
        store(&tables[index.runs().size() * sizeof(Run) + number * sizeof(Block)],
              checksum(stored));
    }
    store(&tables[tables.size() - sizeof(Footer) + offsetof(Footer, checksum)],
          tables_checksum(tables));
}

void forge_catalog(Buffer& file, Random& random) {
    const CatalogView catalog = *CatalogView::open(file);
    CatalogWriter writer;
    for (std::size_t index = 0; index < catalog.size(); ++index) {
        CatalogEntry entry = catalog.entry(index);
        std::uint64_t numbers[] = {entry.size, entry.place.position, entry.place.bundle};
        scribble({reinterpret_cast<std::uint8_t*>(numbers), sizeof numbers}, random);
        entry.size = numbers[0];
        entry.place = {static_cast<std::uint32_t>(numbers[2]), numbers[1]};
        writer.add(entry, {});
    }
    file = *writer.finish_file(catalog.reader().bundle_table());
}

struct Tally {
    std::size_t read = 0, refused = 0, wrong = 0;
};

void read_pack(const Vfs& vfs, const SampleBundle& packed, Random& random, Tally& tally) {
    const auto source = open_content(vfs, "/content", {.mapped_bundles = random() % 2 * 4});
    for (const auto& [address, bytes] : packed.assets) {
        std::optional<ByteRange> range;
        Bytes wanted = bytes;
        if (random() % 2 == 0) {
            wanted = wanted.subspan(random() % (bytes.size() + 1));
            range = {bytes.size() - wanted.size(), wanted.size()};
        }
        const Result<Buffer> got = source ? read_asset(**source, address, range) : source.error();
        ++(!got ? tally.refused : text_of(*got) == text_of(wanted) ? tally.read : tally.wrong);
    }
}

int fuzz(std::uint64_t seed, std::uint64_t thousands) {
    Random random(seed);
    Tally damaged, forged;
    for (std::uint64_t round = 0; round < 10 * thousands; ++round) {
        const std::size_t large = round % 4 == 0 ? bundle_block_size + 99 : 33'000;
        const SampleBundle bundle = {sample_assets("a", {random() % 900, 40, large, random() % 9}),
                                     static_cast<Codec>(round % 3)};
        const auto pack = memory_directory();
        const std::string paths[] = {(*write_sample_pack(*pack, {bundle}))[0],
                                     std::string(catalog_file_name)};
        for (unsigned attempt = 0; attempt < 100; ++attempt) {
            const bool in_catalog = attempt % 2 != 0, is_forged = attempt % 4 >= 2;
            Buffer file = *(*pack->open(paths[in_catalog]))->read_all();
            (!is_forged ? damage : in_catalog ? forge_catalog : forge_bundle)(file, random);
            const auto changed = memory_directory();
            if (!changed->replace(paths[in_catalog], file)) return 1;
            read_pack(content_at(overlay_directory(changed, pack)), bundle, random,
                      is_forged ? forged : damaged);
        }
    }
    for (const auto& [kind, tally] : {std::pair("damaged", damaged), std::pair("forged", forged)}) {
        std::printf("%s: %zu read, %zu refused, %zu wrong\n", kind, tally.read, tally.refused,
                    tally.wrong);
    }
    // If no forgery got through, they did not reach the code behind the checksums.
    return damaged.wrong == 0 && damaged.read > 0 && damaged.refused > 0 && forged.wrong > 0 ? 0
                                                                                             : 1;
}

} // namespace
} // namespace galley

int main(int argc, char** argv) {
    return galley::fuzz(argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 1,
                        argc > 2 ? std::strtoull(argv[2], nullptr, 10) : 5);
}
