// Sounds. A *frame* is one sample of each channel.

#pragma once

#include <galley/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// How samples are stored. From `WAV` on, the data is a whole file for the game's own decoder.
typedef uint32_t GalleyCodec;
enum {
    GALLEY_CODEC_PCM16 = 0,   ///< interleaved frames
    GALLEY_CODEC_FLOAT32 = 1, ///< the same; full scale is 1
    GALLEY_CODEC_OPUS = 2,    ///< for `galley_opus_open`
    GALLEY_CODEC_WAV = 3,
    GALLEY_CODEC_FLAC = 4,
    GALLEY_CODEC_OGG_VORBIS = 5,
    GALLEY_CODEC_OGG_OPUS = 6,
    GALLEY_CODEC_MP3 = 7,
};

/// A sound and its samples.
typedef struct GalleySoundInfo {
    GalleyBytes data; ///< all chunks, in one piece; empty for a head
    uint64_t frames;
    uint64_t loop_start;
    uint64_t loop_end;     ///< after the frame before it comes `loop_start`; 0 without a loop
    uint64_t chunk_frames; ///< frame `f` is in chunk `f / chunk_frames`
    uint32_t chunk_count;
    GalleyCodec codec;
    uint32_t channels;
    uint32_t rate;     ///< frames a second
    uint32_t speakers; ///< a WAVE channel mask, or 0
    uint32_t reserved;
} GalleySoundInfo;

/// A stretch of a sound, and where it lies.
typedef struct GalleySoundChunk {
    GalleyBytes bytes;
    uint64_t offset; ///< of `bytes`, from the start of the payload
    uint64_t first_frame;
    uint64_t frames;
} GalleySoundChunk;

/// Describes a sound.
GalleyStatus galley_sound_info(const GalleyAsset* sound, GalleySoundInfo* info, uint32_t size);

/// Chunks are in the order of time.
GalleyStatus galley_sound_chunk(const GalleyAsset* sound, uint32_t index, GalleySoundChunk* chunk,
                                uint32_t size);

/// A position in an Opus sound, for one thread at a time, such as a mixer's.
typedef struct GalleyOpusReader GalleyOpusReader;

/// At the first frame. It has its own copy of the packets, so a reload cannot pull them from under
/// a mixer. Needs `GALLEY_FEATURE_OPUS`.
GalleyStatus galley_opus_open(const GalleyAsset* sound, GalleyOpusReader** reader,
                              GalleyError* error);

/// Frees it.
void galley_opus_release(GalleyOpusReader* reader);

/// Fills `count` floats with whole interleaved frames. Their number is less than would fit only at
/// the end. Allocates nothing.
GalleyStatus galley_opus_read(GalleyOpusReader* reader, float* samples, uint64_t count,
                              uint64_t* frames, GalleyError* error);

/// Gives the bytes of a chunk, which need last only until its next call; null if they have not
/// come.
typedef const uint8_t* (*GalleyChunkFinder)(void* context, uint32_t index, uint64_t* size);

/// The same for a reader that was opened on a head, which `galley_opus_read` refuses. It also stops
/// short at a chunk that is missing, and a later call goes on from there.
GalleyStatus galley_opus_read_chunks(GalleyOpusReader* reader, GalleyChunkFinder find,
                                     void* context, float* samples, uint64_t count,
                                     uint64_t* frames, GalleyError* error);

/// Makes `frame` the next to be read, or the end if it lies past that.
GalleyStatus galley_opus_seek(GalleyOpusReader* reader, uint64_t frame);

/// Whether reading goes round at the end of the sound's loop, or of all of it if it has none.
GalleyStatus galley_opus_set_looping(GalleyOpusReader* reader, GalleyBool looping);

#ifdef __cplusplus
}
#endif
