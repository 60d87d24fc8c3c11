// Catalogs and bundles.

#include "target.h"

#include "formats/bundle_records.h"
#include "patch/sample_patch.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley_internal/formats/catalog_view.h>
#include <galley_internal/formats/catalog_writer.h>
#include <galley_internal/formats/cooked_file.h>
#include <galley_internal/formats/patch_listing.h>

#include <algorithm>

namespace galley::fuzz {
namespace {

void walk_records(const CatalogReader& catalog) {
    for (std::size_t i = 0; i < catalog.size(); ++i) {
        const Result<CatalogRecord> record = catalog.record(i);
        if (!accepted(record)) continue;
        const CatalogEntry& entry = record->entry;
        look(entry.stored_as, entry.labels, accepted(catalog.find_source(entry.source)));
        for (const CatalogEdge& edge : record->edges()) look(edge.address, name_of(edge.kind));
        const auto found = catalog.find(entry.address);
        require(!found || !*found || (*found)->entry.address == entry.address);
    }
    const Result<BundleTable> table = BundleTable::open(catalog.bundle_table());
    for (std::size_t i = 0; table && i < table->size(); ++i) {
        if (const Result<BundleRecord> bundle = table->record(i))
            look(bundle->path(), bundle->groups().back(), accepted(table->find(bundle->id)));
    }
}

void walk_build(const PackedBuild& build) {
    static const PackedBuild other = *PackedBuild::open(catalog_target.seeds()[0]);
    for (std::size_t i = 0; i < build.catalog().size(); ++i) {
        const CatalogEntry entry = build.catalog().entry(i);
        require(build.bundle_of(entry).id == entry.place.bundle);
    }
    look(accepted(plan_patch(other, build)), accepted(plan_patch(build, other)));
    const Buffer listing = listing_of(build);
    const Result<PackedBuild> again = build_from_listing(listing);
    require(again && listing_of(*again) == listing);
}

bool read_catalog(Bytes file) {
    const Result<CatalogReader> reader = CatalogReader::open(file);
    if (!accepted(reader)) return false;
    walk_records(*reader);
    Buffer payload = to_buffer(file.subspan(payload_offset));
    CatalogAmender::open(payload)->set("assets:/A/edited", {}, 1);

    const Result<CatalogView> view = CatalogView::open(file);
    if (!accepted(view)) return false;
    for (std::size_t i = 0; i < view->size(); ++i) {
        require(view->find(view->entry(i).address) == i);
        look(view->edges(i).size(), cooked_path(view->entry(i).stored_as));
    }
    if (const Result<PackedBuild> build = PackedBuild::open(to_buffer(file))) walk_build(*build);
    return true;
}

std::vector<Buffer> catalog_seeds() {
    const auto [before, after] = small_builds();
    const std::string name(catalog_file_name);
    const CatalogEdge edge = {"assets:/A/b#c", "T2D", EdgeKind::soft};
    CatalogWriter loose;
    loose.add({.address = "assets:/a", .stored_as = edge.address, .source = "game:/a"}, {&edge, 1});
    return {files_of(*packed(before))[name], files_of(*packed(after))[name], *loose.finish_file()};
}

/// What a run holds, by the bundle's own tables.
Result<Buffer> decode_run(Bytes file, std::span<const BundleBlock> blocks) {
    static BlockDecoder decoder;
    Buffer run;
    for (const BundleBlock& block : blocks) {
        require(fits(block.offset, block.extent(), file.size()));
        GALLEY_LET(const Bytes stored, block.check(file.subspan(block.offset, block.extent())));
        run.resize(run.size() + block.size);
        GALLEY_TRY(decoder.decode(block.codec, stored, std::span(run).last(block.size)));
    }
    return run;
}

/// A pack of the bundle `file`, whose only asset is all of `run`.
Vfs pack_around(Bytes file, const BundleIndex& index, const BundleRun& run) {
    const BundleRecord bundle = {.name = index.name(), .size = file.size()};
    CatalogWriter catalog;
    catalog.add({.address = "assets:/run",
                 .stored_as = "assets:/run",
                 .size = run.size,
                 .place = {.position = std::uint64_t{run.key} << 32}},
                {});
    return content_at(folder_of({{bundle.path(), to_buffer(file)},
                                 {std::string(catalog_file_name),
                                  *catalog.finish_file(write_bundle_table({&bundle, 1}))}}));
}

/// The runtime must read of the last run what the tables say, or refuse as they do.
bool read_bundle(Bytes file) {
    const Result<BundleIndex> index = BundleIndex::open(file);
    if (!accepted(index) || index->runs().empty()) return false;
    const std::size_t last = index->runs().size() - 1;
    const BundleRun& run = index->runs()[last];
    require(*index->locate(std::uint64_t{run.key} << 32, run.size) == last);
    if (run.size > 3 * bundle_block_size) return false; // only slower

    const Result<Buffer> expected = decode_run(file, index->blocks_of(last));
    const auto source =
        open_content(pack_around(file, *index, run), "/content", {.mapped_bundles = run.key % 2});
    const ByteRange tail = {run.size / 3, run.size - run.size / 3};
    const Result<Buffer> part = read_asset(**source, "assets:/run", tail);
    const Result<Buffer> whole = read_asset(**source, "assets:/run");
    require(accepted(whole) == accepted(expected));
    if (!expected) return false;
    require(*whole == *expected && part && text_of(*part) == text_of(*whole).substr(tail.offset));
    return true;
}

/// Makes the blocks as long as the tables say, and then every checksum fit.
void seal_bundle(Buffer& file) {
    using namespace bundle_records;
    if (file.size() < sizeof(Footer)) return;
    const auto footer = load<Footer>(&file[file.size() - sizeof(Footer)]);
    const std::size_t blocks_at = footer.runs * sizeof(Run);
    const std::size_t size = blocks_at + footer.blocks * sizeof(Block) + sizeof(Footer);
    if (size > file.size()) return;
    Buffer tables = to_buffer(Bytes(file).last(size));
    Buffer blocks = to_buffer(Bytes(file).first(file.size() - size));
    std::size_t offset = 0;
    for (std::size_t i = 0; i < footer.blocks; ++i) {
        std::uint8_t* const row = &tables[blocks_at + i * sizeof(Block)];
        const std::size_t end = offset + load<Block>(row).stored_size;
        if (end > 2 * file.size()) return;
        blocks.resize(std::max(blocks.size(), bundle_padded(end)));
        std::ranges::fill(std::span(blocks).subspan(end, bundle_padded(end) - end), 0);
        store(row, checksum(Bytes(blocks).subspan(offset, end - offset)));
        offset = bundle_padded(end);
    }
    store(&tables[size - sizeof(Footer) + offsetof(Footer, checksum)], tables_checksum(tables));
    blocks.resize(offset);
    ByteWriter(blocks).raw(tables);
    file = std::move(blocks);
}

void mutate_bundle(Buffer& file, Mutator& mutator) {
    mutator.change(file);
    if (!mutator.one_in(16)) seal_bundle(file);
}

std::vector<Buffer> bundle_seeds() {
    std::vector<SampleBundle> bundles;
    for (const Codec codec : {Codec::none, Codec::lz4, Codec::zstd})
        bundles.push_back({sample_assets("a", {200, 0, 9}), codec});
    for (const Codec codec : {Codec::lz4, Codec::zstd}) {
        bundles.push_back(
            {{{"assets:/a", Buffer(99, 1)}, {"assets:/b", Buffer(bundle_block_size + 99, 2)}},
             codec});
    }
    std::vector<Buffer> seeds;
    for (const auto& [path, bytes] : files_of(*packed(bundles))) {
        if (path != catalog_file_name) seeds.push_back(bytes);
    }
    return seeds;
}

} // namespace

const Target catalog_target = {"catalog", read_catalog, mutate_catalog, catalog_seeds};
const Target bundle_target = {"bundle", read_bundle, mutate_bundle, bundle_seeds};

} // namespace galley::fuzz
