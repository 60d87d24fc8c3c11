#include "bundles/sample_pack.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley_internal/formats/bundle_table.h>
#include <galley_internal/formats/catalog_writer.h>

#include <lz4.h>
#include <zstd.h>

namespace galley {
namespace {

/// SplitMix64's finalizer.
std::uint64_t mixed(std::uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

Result<Buffer> bundle_file(const SampleBundle& bundle, const BundleLayout& layout,
                           const Digest& name) {
    Buffer file;
    const auto write = [&](Bytes bytes) {
        ByteWriter(file).raw(bytes);
        return Result<void>();
    };
    BundleWriter writer;
    auto asset = bundle.assets.begin();
    for (std::size_t run = 0; run < layout.runs.size(); ++run) {
        Buffer plain;
        for (std::size_t i = layout.first_items[run]; i < layout.first_items[run + 1]; ++i) {
            plain.resize(run_offset_of(layout.positions[i]));
            ByteWriter(plain).raw((asset++)->second);
        }
        writer.begin_run(layout.runs[run]);
        for (ByteReader in(plain); !in.rest().empty();) {
            const Bytes block = in.raw(std::min(in.rest().size(), bundle_block_size));
            const Buffer stored = compress_sample(bundle.codec, block);
            GALLEY_TRY(stored.size() < block.size() ? writer.add_block(bundle.codec, stored, write)
                                                    : writer.add_block(Codec::none, block, write));
        }
    }
    GALLEY_TRY(writer.finish(name, {}, write));
    return file;
}

Result<void> put(WritableDirectory& folder, std::string_view path, Bytes bytes) {
    GALLEY_LET(const auto file, folder.write(path, Existing::drop));
    return file->append(bytes);
}

} // namespace

// Words of 8 to 23 bytes from a list that all payloads share, with noise between.
Buffer sample_payload(std::size_t size, std::uint64_t seed) {
    Buffer bytes(size + 32);
    std::uint64_t state = mixed(seed + 1);
    for (std::size_t at = 0; at < size;) {
        const std::uint64_t dice = mixed(++state);
        const std::uint64_t word = dice % 128;
        store(&bytes[at], dice >> 16);
        at += (dice >> 8) % 7;
        for (std::size_t i = 0; i < 3; ++i) store(&bytes[at + 8 * i], mixed(3 * word + i + 1));
        at += 8 + word % 16;
    }
    bytes.resize(size);
    return bytes;
}

std::map<std::string, Buffer> sample_assets(std::string_view name,
                                            const std::vector<std::size_t>& sizes) {
    std::map<std::string, Buffer> assets;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        const std::string address = concat("assets:/Game/", name, '/', i);
        assets[address] = sample_payload(sizes[i], checksum(bytes_of(address)));
    }
    return assets;
}

Buffer compress_sample(Codec codec, Bytes bytes) {
    if (codec == Codec::none) return to_buffer(bytes);
    Buffer out(ZSTD_compressBound(bytes.size()) + bytes.size() / 128);
    if (codec == Codec::zstd) {
        out.resize(ZSTD_compress(out.data(), out.size(), bytes.data(), bytes.size(), 3));
    } else {
        out.resize(static_cast<std::size_t>(LZ4_compress_default(
            reinterpret_cast<const char*>(bytes.data()), reinterpret_cast<char*>(out.data()),
            static_cast<int>(bytes.size()), static_cast<int>(out.size()))));
    }
    return out;
}

Result<std::vector<std::string>> write_sample_pack(WritableDirectory& folder,
                                                   const std::vector<SampleBundle>& bundles) {
    std::map<std::string_view, CatalogEntry> entries;
    std::vector<BundleRecord> records;
    std::vector<std::string> paths;
    for (const SampleBundle& bundle : bundles) {
        std::vector<BundleItem> items;
        items.reserve(bundle.assets.size());
        for (const auto& [address, bytes] : bundle.assets)
            items.push_back({address, sha256(bytes), bytes.size()});
        const BundleLayout layout = lay_out_bundle(items);
        const Digest name = bundle_name(layout.runs, sha256(bytes_of(name_of(bundle.codec))));
        GALLEY_LET(const Buffer file, bundle_file(bundle, layout, name));
        const auto id = static_cast<std::uint32_t>(records.size() * 0x9E3779B1);
        records.push_back({id, name, bundle.group, file.size(), bundle.remote,
                           bundle.remote ? sha256(file) : Digest()});
        paths.push_back(records.back().path());
        GALLEY_TRY(put(folder, paths.back(), file));

        AssetType type = raw_type();
        type.version = bundle.format_version;
        for (std::size_t i = 0; i < items.size(); ++i) {
            const auto& [address, hash, size] = items[i];
            entries[address] = {address, address, type,    hash,
                                size,    "",      address, {id, layout.positions[i]}};
        }
    }
    CatalogWriter catalog(entries.size());
    for (const auto& [address, entry] : entries) catalog.add(entry, {});
    GALLEY_LET(const Buffer file, catalog.finish_file(write_bundle_table(records)));
    GALLEY_TRY(put(folder, catalog_file_name, file));
    return paths;
}

Vfs content_at(std::shared_ptr<const Directory> folder) {
    Vfs vfs;
    vfs.mount("/content", std::move(folder));
    return vfs;
}

Result<Buffer> read_asset(const ContentSource& source, std::string_view address,
                          std::optional<ByteRange> range) {
    GALLEY_LET(const auto record, source.catalog().find(address));
    if (!record) return Error{ErrorCode::not_found, concat("there is no ", address)};
    const ByteRange wanted = range.value_or(ByteRange{0, record->entry.size});
    GALLEY_LET(const Payload payload, source.read(record->entry, wanted, heap_allocator()));
    return to_buffer(payload.bytes());
}

} // namespace galley
