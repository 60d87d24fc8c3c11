#include <galley/c/sound.h>

#include "c/views.h"

#include <galley/formats/audio.h>

using namespace galley;
using namespace galley::c;

static_assert(u32(SoundCodec::mp3) == GALLEY_CODEC_MP3);

namespace {

Bytes data_of(const SoundView& whole) {
    return whole.data();
}

Bytes data_of(const SoundIndex& /*head*/) {
    return {};
}

} // namespace

GalleyStatus galley_sound_info(const GalleyAsset* sound, GalleySoundInfo* info, uint32_t size) {
    return ask_either<SoundView, SoundIndex>(sound, info, size, [](const auto& view) {
        const SoundShape& shape = view.shape();
        const SoundLoop loop = shape.loop.value_or(SoundLoop());
        return GalleySoundInfo{.data = to_c(data_of(view)),
                               .frames = shape.frames,
                               .loop_start = loop.start,
                               .loop_end = loop.end,
                               .chunk_frames = view.chunk_frames(),
                               .chunk_count = u32(view.chunk_count()),
                               .codec = u32(view.codec()),
                               .channels = shape.channels,
                               .rate = shape.rate,
                               .speakers = shape.speakers};
    });
}

GalleyStatus galley_sound_chunk(const GalleyAsset* sound, uint32_t index, GalleySoundChunk* chunk,
                                uint32_t size) {
    const auto make = [&](const SoundView& view) {
        const SoundChunk found = view.chunk(index);
        return GalleySoundChunk{.bytes = to_c(found.bytes),
                                .offset = found.offset,
                                .first_frame = found.first_frame,
                                .frames = found.frames};
    };
    return ask_at<SoundView>(sound, index, &SoundView::chunk_count, chunk, size, make);
}
