#include "bundles/peers.h"

#include <galley/core/byte_stream.h>
#include <galley_internal/formats/catalog_writer.h>
#include <galley_internal/formats/cooked_file.h>

#include <libdeflate.h>
#include <lz4.h>
#include <zstd.h>
#ifdef GALLEY_PHYSFS
#include GALLEY_PHYSFS
#endif

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace galley::bench {
namespace {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

template <class... Fields>
void put(Buffer& out, Fields... fields) {
    (ByteWriter(out).value(fields), ...);
}

/// The three records that end a zip of more than 65,535 files (APPNOTE 4.3.14 to 4.3.16).
void end_zip(Buffer& zip, U64 files, U64 directory_start) {
    const U64 end = zip.size();
    put(zip, U32{0x06064B50}, U64{44}, U16{45}, U16{45}, U32{0}, U32{0}, files, files,
        end - directory_start, directory_start);
    put(zip, U32{0x07064B50}, U32{0}, end, U32{1});
    put(zip, U32{0x06054B50}, U32{0}, U32{UINT32_MAX}, U64{UINT64_MAX}, U16{0});
}

} // namespace

void require(bool condition, std::string_view what) {
    if (condition) return;
    std::fprintf(stderr, "error: %s\n", std::string(what).c_str());
    std::exit(2);
}

void spread(std::size_t count, unsigned threads, FunctionRef<void(std::size_t)> work) {
    const std::size_t step = count / 1024 + 1;
    std::atomic<std::size_t> next = 0;
    const auto take = [&] {
        for (std::size_t first = 0; (first = next.fetch_add(step)) < count;) {
            for (std::size_t i = first; i < std::min(first + step, count); ++i) work(i);
        }
    };
    std::vector<std::jthread> others(threads - 1);
    for (std::jthread& other : others) other = std::jthread(take);
    take();
}

Result<void> write_loose_tree(WritableDirectory& folder, const Assets& assets) {
    CatalogWriter catalog(assets.size());
    for (const auto& [address, bytes] : assets) {
        const Digest hash = sha256(bytes);
        catalog.add({address, address, raw_type(), hash, bytes.size(), "", address}, {});
        Buffer cooked = to_buffer(encode({.type = raw_type(), .hash = hash}));
        ByteWriter(cooked).raw(bytes);
        GALLEY_LET(const auto file, folder.write(cooked_path(address), Existing::keep));
        GALLEY_TRY(file->append(cooked));
    }
    GALLEY_LET(const Buffer file, catalog.finish_file());
    return folder.replace(catalog_file_name, file);
}

void decompress(Codec codec, Bytes stored, std::span<std::uint8_t> into) {
    std::size_t size = stored.size();
    if (codec == Codec::none) {
        std::memcpy(into.data(), stored.data(), size);
    } else if (codec == Codec::zstd) {
        thread_local const std::shared_ptr<ZSTD_DCtx> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
        size = ZSTD_decompressDCtx(context.get(), into.data(), into.size(), stored.data(), size);
    } else {
        size = static_cast<std::size_t>(LZ4_decompress_safe(
            reinterpret_cast<const char*>(stored.data()), reinterpret_cast<char*>(into.data()),
            static_cast<int>(size), static_cast<int>(into.size())));
    }
    require(size == into.size(), "the codec gave another size");
}

std::string zip_path(std::string_view address) {
    return std::string(address.substr(address.find('/') + 1));
}

Buffer zip_of(const Assets& assets, bool deflated) {
    libdeflate_compressor* compressor = libdeflate_alloc_compressor(6);
    Buffer zip, directory, packed;
    for (const auto& [address, bytes] : assets) {
        packed.resize(deflated ? bytes.size() : 0);
        packed.resize(libdeflate_deflate_compress(compressor, bytes.data(), bytes.size(),
                                                  packed.data(), packed.size()));
        const Bytes stored = packed.empty() ? Bytes(bytes) : Bytes(packed);
        const std::string name = zip_path(address);
        Buffer shared; // from "version needed" to "extra field length"
        put(shared, U16{20}, U16{0}, static_cast<U16>(packed.empty() ? 0 : 8), U16{0}, U16{0x21},
            U32{libdeflate_crc32(0, bytes.data(), bytes.size())}, static_cast<U32>(stored.size()),
            static_cast<U32>(bytes.size()), static_cast<U16>(name.size()), U16{0});
        put(directory, U32{0x02014B50}, U16{20});
        ByteWriter(directory).raw(shared);
        put(directory, U16{0}, U16{0}, U16{0}, U32{0}, static_cast<U32>(zip.size()));
        ByteWriter(directory).raw(bytes_of(name));
        put(zip, U32{0x04034B50});
        for (const Bytes part : {Bytes(shared), bytes_of(name), stored}) ByteWriter(zip).raw(part);
    }
    libdeflate_free_compressor(compressor);
    const U64 directory_start = zip.size();
    ByteWriter(zip).raw(directory);
    end_zip(zip, assets.size(), directory_start);
    return zip;
}

#ifdef GALLEY_PHYSFS

bool mount_in_physfs(const std::string& path) {
    if (PHYSFS_isInit() != 0) PHYSFS_deinit();
    require(PHYSFS_init(nullptr) != 0, "PhysicsFS cannot start");
    PHYSFS_permitSymbolicLinks(1); // or it looks up each folder on the way, too
    require(PHYSFS_mount(path.c_str(), nullptr, 0) != 0, "PhysicsFS cannot mount the zip");
    return true;
}

Payload read_with_physfs(const std::string& path) {
    PHYSFS_File* file = PHYSFS_openRead(path.c_str());
    require(file != nullptr, "PhysicsFS cannot open a file");
    const PHYSFS_sint64 size = PHYSFS_fileLength(file);
    Payload payload = *Payload::allocate(heap_allocator(), static_cast<U64>(size));
    require(PHYSFS_readBytes(file, payload.block().data(), payload.block().size()) == size,
            "PhysicsFS cannot read a file");
    PHYSFS_close(file);
    return payload;
}

#else

bool mount_in_physfs(const std::string& /*path*/) {
    return false;
}

Payload read_with_physfs(const std::string& /*path*/) {
    return {};
}

#endif

} // namespace galley::bench
