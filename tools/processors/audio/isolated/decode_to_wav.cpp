#include "processors/audio/isolated/decode_to_wav.h"

#include "processors/audio/audio_export.h"
#include "processors/audio/isolated/sound_decoder.h"

#include <galley/opus/opus_reader.h>

namespace galley {

Result<Buffer> decode_to_wav(Bytes payload) {
    GALLEY_LET(const SoundView view, SoundView::open(payload));
    Samples sound = {view.shape()};
    if (view.codec() == SoundCodec::opus) {
        GALLEY_LET(OpusReader reader, OpusReader::open(view));
        sound.values.resize(sound.shape.frames * sound.shape.channels);
        GALLEY_TRY(reader.read(sound.values));
    } else {
        GALLEY_LET(const SoundFile file, open_sound_file(view.data()));
        GALLEY_LET(sound, decode_sound(file, [](const SoundShape&) { return true; }));
        sound.shape.loop = view.shape().loop;
        if (!file.is_lossy() && !fits_pcm16(sound.values))
            return write_wav(sound.shape, SoundCodec::float32, bytes_of(std::span(sound.values)));
    }
    return write_wav(sound.shape, SoundCodec::pcm16, to_pcm16(sound.values));
}

} // namespace galley
