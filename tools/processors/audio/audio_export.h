#pragma once

#include "cook/interface/tool_runner.h"

#include <galley/formats/audio.h>

namespace galley {

/// Only the worker links the codecs. `export_audio` asks its tools for the program of this name,
/// with this argument, then a file that holds a payload, then the WAV file to write.
inline constexpr std::string_view sound_decoder_program = "galley-worker";
inline constexpr std::string_view sound_decoder_argument = "--decode-sound";

/// An `AUD` payload as a `.wav` file.
[[nodiscard]] Result<Buffer> export_audio(Bytes payload, std::string_view extension,
                                          ToolRunner& tools);

/// A WAV file with the speakers and the loop of `shape`. `codec` is `pcm16` or `float32`.
[[nodiscard]] Result<Buffer> write_wav(const SoundShape& shape, SoundCodec codec, Bytes samples);

} // namespace galley
