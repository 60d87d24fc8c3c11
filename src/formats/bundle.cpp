#include <galley_internal/formats/bundle.h>

#include "formats/bundle_records.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

using namespace bundle_records;

Error damaged(std::string_view fault) {
    return {ErrorCode::invalid, concat("damaged bundle: ", fault)};
}

Result<Footer> read_footer(std::uint64_t file_size, BundleIndex::Read read) {
    std::array<std::uint8_t, sizeof(Footer)> bytes = {};
    if (file_size < bytes.size()) return damaged("it is cut short");
    GALLEY_TRY(read(file_size - bytes.size(), bytes));
    const auto footer = load<Footer>(bytes.data());
    if (footer.magic != magic) return damaged("it is cut short, or is another kind of file");
    if (footer.version != version) {
        return Error{ErrorCode::unsupported,
                     concat("the bundle has format version ", footer.version,
                            ", and this build reads version ", version)};
    }
    return footer;
}

} // namespace

Result<Bytes> BundleBlock::check(Bytes bytes) const {
    const auto is_zero = [](std::uint8_t byte) { return byte == 0; };
    if (bytes.size() == extent() && galley::checksum(bytes.first(stored_size)) == checksum &&
        std::ranges::all_of(bytes.subspan(stored_size), is_zero))
        return bytes.first(stored_size);
    return damaged(concat("the block at byte ", offset, " does not match its checksum"));
}

Result<BundleIndex> BundleIndex::read(std::uint64_t file_size, Read read) {
    GALLEY_LET(const Footer footer, read_footer(file_size, read));
    const std::uint64_t runs_size = std::uint64_t{footer.runs} * sizeof(Run);
    const std::uint64_t blocks_size = std::uint64_t{footer.blocks} * sizeof(Block);
    const std::uint64_t size = runs_size + blocks_size + sizeof(Footer);
    if (size > std::min(file_size, most_for_tables)) return damaged("its tables do not fit in it");
    Buffer tables(static_cast<std::size_t>(size));
    GALLEY_TRY(read(file_size - size, tables));
    if (tables_checksum(tables) != footer.checksum)
        return damaged("its tables do not match their checksum");

    BundleIndex index;
    index.name_ = footer.name;
    index.settings_ = footer.settings;
    ByteReader in(tables);
    const Bytes runs = in.raw(static_cast<std::size_t>(runs_size));
    if (!index.parse(runs, in.raw(static_cast<std::size_t>(blocks_size)), file_size - size))
        return damaged("its tables do not describe it");
    return index;
}

Result<BundleIndex> BundleIndex::open(Bytes file) {
    return read(file.size(), [&](std::uint64_t offset, std::span<std::uint8_t> into) {
        std::memcpy(into.data(), file.data() + offset, into.size());
        return Result<void>();
    });
}

bool BundleIndex::parse(Bytes runs, Bytes blocks, std::uint64_t data_size) {
    runs_.reserve(runs.size() / sizeof(Run));
    blocks_.reserve(blocks.size() / sizeof(Block));
    first_blocks_.push_back(0);
    ByteReader next_blocks(blocks);
    std::uint64_t offset = 0;
    for (ByteReader next_runs(runs); !next_runs.rest().empty();) {
        const auto run = next_runs.value<Run>();
        for (std::uint64_t left = run.size; left != 0; left -= blocks_.back().size) {
            const auto block = next_blocks.value<Block>();
            if (block.codec > static_cast<std::uint32_t>(Codec::zstd)) return false;
            const auto codec = static_cast<Codec>(block.codec);
            const std::uint32_t size = next_block_size(left);
            if (!may_store(codec, block.stored_size, size)) return false;
            blocks_.push_back({offset, block.checksum, block.stored_size, size, codec});
            offset += blocks_.back().extent();
        }
        by_key_.push_back(std::uint64_t{run.key} << 32 | runs_.size());
        runs_.push_back({run.key, run.size, run.content});
        first_blocks_.push_back(static_cast<std::uint32_t>(blocks_.size()));
    }
    std::ranges::sort(by_key_);
    return offset == data_size && next_blocks.rest().empty() &&
           std::ranges::adjacent_find(by_key_, {}, run_key_of) == by_key_.end();
}

Result<std::size_t> BundleIndex::locate(std::uint64_t position, std::uint64_t size) const {
    const auto found = std::ranges::lower_bound(by_key_, run_key_of(position), {}, run_key_of);
    if (found != by_key_.end() && run_key_of(*found) == run_key_of(position)) {
        const std::size_t run = static_cast<std::uint32_t>(*found);
        if (fits(run_offset_of(position), size, runs_[run].size)) return run;
    }
    return Error{ErrorCode::invalid, "the bundle has no payload where the catalog says"};
}

} // namespace galley
