#include "formats/bundle_records.h"

#include <galley/core/byte_stream.h>

#include <algorithm>

namespace galley {

using namespace bundle_records;

void BundleWriter::begin_run(const BundleRun& run) {
    if (left_in_run_ != 0) lacks_blocks_ = true;
    left_in_run_ = run.size;
    keys_.push_back(run.key);
    ByteWriter(runs_).value(Run{run.content, run.size, run.key, 0});
}

Result<void> BundleWriter::add_block(Codec codec, Bytes stored, Write write) {
    const std::uint32_t size = next_block_size(left_in_run_);
    if (!may_store(codec, stored.size(), size))
        return Error{ErrorCode::invalid, "a block of a bundle does not have the size of its place"};
    constexpr std::array<std::uint8_t, 16> zeros = {};
    const auto padding = static_cast<std::size_t>(bundle_padded(stored.size()) - stored.size());
    GALLEY_TRY(write(stored));
    if (padding != 0) GALLEY_TRY(write(Bytes(zeros).first(padding)));
    ByteWriter(blocks_).value(Block{checksum(stored), static_cast<std::uint32_t>(stored.size()),
                                    static_cast<std::uint32_t>(codec)});
    written_ += stored.size() + padding;
    left_in_run_ -= size;
    return {};
}

Result<std::uint64_t> BundleWriter::finish(const Digest& name, const Digest& settings,
                                           Write write) {
    if (lacks_blocks_ || left_in_run_ != 0)
        return Error{ErrorCode::invalid, "a run of a bundle lacks blocks"};
    std::ranges::sort(keys_);
    if (std::ranges::adjacent_find(keys_) != keys_.end())
        return Error{ErrorCode::invalid, "two runs of a bundle have one key"};
    if (runs_.size() + blocks_.size() + sizeof(Footer) > most_for_tables)
        return Error{ErrorCode::limit, "a bundle's tables may not take more than 256 MiB"};

    Buffer tables = runs_;
    ByteWriter out(tables);
    out.raw(blocks_);
    out.value(Footer{name, settings, static_cast<std::uint32_t>(keys_.size()),
                     static_cast<std::uint32_t>(blocks_.size() / sizeof(Block)), 0, version,
                     magic});
    store(&tables[tables.size() - sizeof(Footer) + offsetof(Footer, checksum)],
          tables_checksum(tables));
    GALLEY_TRY(write(tables));
    return written_ + tables.size();
}

} // namespace galley
