#include <galley/c/sound.h>

#include "c/views.h"

#include <galley/c/registry.h>
#include <galley/opus/opus_reader.h>

using namespace galley;
using namespace galley::c;

// Without libopus no reader can be opened, and nothing here refers to the decoder.
constexpr bool has_opus = (GALLEY_C_FEATURES & GALLEY_FEATURE_OPUS) != 0;

struct GalleyOpusReader {
    Buffer bytes; ///< the payload, or its head
    bool is_streamed = false;
    OpusReader reader;
};

namespace {

/// Puts the number of frames that `read(reader, samples)` gives into `frames`.
template <class Read>
GalleyStatus read_frames(GalleyOpusReader* reader, float* samples, std::uint64_t count,
                         std::uint64_t* frames, GalleyError* error, Read read) {
    if (!clear(frames) || reader == nullptr || check_array(samples, count) != GALLEY_OK)
        return report(error, GALLEY_ERROR_ARGUMENT);
    if constexpr (has_opus) {
        const Result<std::size_t> done =
            read(reader->reader, std::span(samples, static_cast<std::size_t>(count)));
        if (!done) return report(error, done.error());
        *frames = *done;
    }
    return report(error, GALLEY_OK);
}

} // namespace

GalleyStatus galley_opus_open(const GalleyAsset* sound, GalleyOpusReader** reader,
                              GalleyError* error) {
    if (!clear_handle(reader)) return report(error, GALLEY_ERROR_ARGUMENT);
    const SoundIndex* head = nullptr;
    const SoundView* whole = nullptr;
    GalleyStatus found = find_view(sound, head);
    if (found == GALLEY_ERROR_WRONG_TYPE) found = find_view(sound, whole);
    if (found != GALLEY_OK) return report(error, found);
    if constexpr (has_opus) {
        GalleyAssetInfo info;
        galley_asset_info(sound, &info, sizeof info);
        Buffer bytes(info.bytes.data, info.bytes.data + info.bytes.size);
        const auto open = [&]() -> Result<OpusReader> {
            if (head == nullptr) return OpusReader::open(*SoundView::open(bytes));
            const ByteRange data = head->data_range();
            GALLEY_LET(const SoundIndex copy, SoundIndex::open(bytes, data.offset + data.size));
            return OpusReader::open(copy);
        };
        Result<OpusReader> opened = open();
        if (!opened) return report(error, opened.error());
        *reader = new GalleyOpusReader{std::move(bytes), head != nullptr, *std::move(opened)};
        return report(error, GALLEY_OK);
    } else {
        return report(error, GALLEY_ERROR_UNSUPPORTED, "the library was built without libopus");
    }
}

void galley_opus_release(GalleyOpusReader* reader) {
    delete reader;
}

GalleyStatus galley_opus_read(GalleyOpusReader* reader, float* samples, uint64_t count,
                              uint64_t* frames, GalleyError* error) {
    return read_frames(reader != nullptr && reader->is_streamed ? nullptr : reader, samples, count,
                       frames, error,
                       [](auto& opus, std::span<float> into) { return opus.read(into); });
}

GalleyStatus galley_opus_read_chunks(GalleyOpusReader* reader, GalleyChunkFinder find,
                                     void* context, float* samples, uint64_t count,
                                     uint64_t* frames, GalleyError* error) {
    const auto chunk = [&](std::size_t index) {
        std::uint64_t size = 0;
        const std::uint8_t* first = find(context, u32(index), &size);
        return first != nullptr ? Bytes(first, static_cast<std::size_t>(size)) : Bytes();
    };
    return read_frames(find != nullptr ? reader : nullptr, samples, count, frames, error,
                       [&](auto& opus, std::span<float> into) { return opus.read(into, chunk); });
}

GalleyStatus galley_opus_seek(GalleyOpusReader* reader, uint64_t frame) {
    if (reader == nullptr) return GALLEY_ERROR_ARGUMENT;
    if constexpr (has_opus) reader->reader.seek(frame);
    return GALLEY_OK;
}

GalleyStatus galley_opus_set_looping(GalleyOpusReader* reader, GalleyBool looping) {
    if (reader == nullptr) return GALLEY_ERROR_ARGUMENT;
    reader->reader.set_looping(looping != 0);
    return GALLEY_OK;
}
