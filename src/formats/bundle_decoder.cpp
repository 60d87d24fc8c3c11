#include <galley_internal/formats/bundle.h>

#include <galley/core/text.h>

#ifdef GALLEY_HAS_LZ4
#include <lz4.h>
#endif
#ifdef GALLEY_HAS_ZSTD
#include <zstd.h>
#endif

namespace galley {

std::string_view name_of(Codec codec) {
    if (codec == Codec::none) return "none";
    return codec == Codec::lz4 ? "LZ4" : "zstd";
}

bool can_decode(Codec codec) {
#ifdef GALLEY_HAS_LZ4
    if (codec == Codec::lz4) return true;
#endif
#ifdef GALLEY_HAS_ZSTD
    if (codec == Codec::zstd) return true;
#endif
    return codec == Codec::none;
}

BlockDecoder::~BlockDecoder() {
#ifdef GALLEY_HAS_ZSTD
    ZSTD_freeDCtx(static_cast<ZSTD_DCtx*>(zstd_));
#endif
}

Result<void> BlockDecoder::decode(Codec codec, Bytes stored, std::span<std::uint8_t> into) {
    if (!can_decode(codec)) {
        return Error{ErrorCode::unsupported,
                     concat("it is compressed with ", name_of(codec),
                            ", which this build of the runtime lacks: build with that library, or "
                            "pack with compression = \"none\"")};
    }
    if (codec == Codec::none && stored.size() == into.size()) {
        if (!into.empty()) std::memcpy(into.data(), stored.data(), into.size());
        return {};
    }
#ifdef GALLEY_HAS_LZ4
    if (codec == Codec::lz4 && stored.size() <= INT32_MAX && into.size() <= INT32_MAX) {
        const auto size = static_cast<int>(into.size());
        if (LZ4_decompress_safe(reinterpret_cast<const char*>(stored.data()),
                                reinterpret_cast<char*>(into.data()),
                                static_cast<int>(stored.size()), size) == size)
            return {};
    }
#endif
#ifdef GALLEY_HAS_ZSTD
    if (codec == Codec::zstd) {
        if (zstd_ == nullptr) zstd_ = ZSTD_createDCtx();
        if (zstd_ == nullptr) return Error{ErrorCode::limit, "there is no memory for zstd"};
        if (ZSTD_decompressDCtx(static_cast<ZSTD_DCtx*>(zstd_), into.data(), into.size(),
                                stored.data(), stored.size()) == into.size())
            return {};
    }
#endif
    return Error{ErrorCode::invalid, "damaged bundle: a block does not decompress to its size"};
}

} // namespace galley
