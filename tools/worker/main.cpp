#include "cook/workers/worker_main.h"
#include "os/disk.h"
#include "processors/audio/audio_export.h"
#include "processors/audio/isolated/decode_to_wav.h"
#include "processors/builtin/builtin.h"
#include "processors/hosted/hosted.h"

#include <galley_internal/core/file.h>

#include <cstdio>

namespace {

galley::Result<void> decode_sound_file(const char* payload_path, const char* wav_path) {
    GALLEY_LET(const galley::Buffer payload, galley::read_file(payload_path));
    GALLEY_LET(const galley::Buffer wav, galley::decode_to_wav(payload));
    return galley::replace_file(wav_path, wav);
}

} // namespace

int main(int argc, char** argv) {
    if (argc == 4 && argv[1] == galley::sound_decoder_argument) {
        const galley::Result<void> decoded = decode_sound_file(argv[2], argv[3]);
        if (!decoded) std::fputs(decoded.error().message.c_str(), stderr);
        return decoded ? 0 : 1;
    }
    galley::Toolset toolset = {galley::builtin_handlers(), galley::builtin_types()};
    galley::host_isolated_code(toolset.handlers);
    return galley::run_worker(toolset, argc, argv);
}
