#include "pack/compressor.h"

#include <galley/core/text.h>

#include <lz4hc.h>
#include <zstd.h>

#include <memory>

namespace galley {
namespace {

constexpr int default_level = 9;

/// Compression must save one part in this many.
constexpr std::size_t least_saving = 32;

std::string settings_text(Compression compression, int level) {
    if (compression == Compression::none) return "none";
    return concat(compression == Compression::lz4 ? concat("LZ4 ", LZ4_versionString())
                                                  : concat("zstd ", ZSTD_versionString()),
                  " level ", level, " saving 1/", least_saving);
}

Result<Bytes> compress_lz4(Bytes block, int level) {
    thread_local Buffer out(LZ4_COMPRESSBOUND(bundle_block_size));
    thread_local Buffer state(static_cast<std::size_t>(LZ4_sizeofStateHC()));
    const char* const from = text_of(block).data();
    char* const to = reinterpret_cast<char*>(out.data());
    const auto size = static_cast<int>(block.size());
    const auto room = static_cast<int>(out.size());
    const int stored = level == 1
                           ? LZ4_compress_default(from, to, size, room)
                           : LZ4_compress_HC_extStateHC(state.data(), from, to, size, room, level);
    if (stored <= 0) return Error{ErrorCode::io, "LZ4 failed to compress a block"};
    return Bytes(out).first(static_cast<std::size_t>(stored));
}

Result<Bytes> compress_zstd(Bytes block, int level) {
    thread_local Buffer out(ZSTD_compressBound(bundle_block_size));
    thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(
        ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) return Error{ErrorCode::io, "there is no memory for zstd"};
    const std::size_t stored =
        ZSTD_compressCCtx(context.get(), out.data(), out.size(), block.data(), block.size(), level);
    if (ZSTD_isError(stored) != 0)
        return Error{ErrorCode::io, concat("zstd failed: ", ZSTD_getErrorName(stored))};
    return Bytes(out).first(stored);
}

} // namespace

Compressor::Compressor(const Packing& packing)
    : compression_(packing.compression), level_(packing.level.value_or(default_level)),
      settings_(sha256(bytes_of(settings_text(compression_, level_)))) {}

Result<StoredBlock> Compressor::compress(Buffer block) const {
    if (compression_ == Compression::none) return StoredBlock{Codec::none, std::move(block)};
    const bool is_lz4 = compression_ == Compression::lz4;
    GALLEY_LET(const Bytes stored,
               is_lz4 ? compress_lz4(block, level_) : compress_zstd(block, level_));
    if (stored.size() >= block.size() - block.size() / least_saving)
        return StoredBlock{Codec::none, std::move(block)};
    return StoredBlock{is_lz4 ? Codec::lz4 : Codec::zstd, to_buffer(stored)};
}

} // namespace galley
