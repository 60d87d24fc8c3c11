// The containers of WAV, FLAC, Ogg and MP3 files. Their samples are libsndfile's to decode.

#include "target.h"

#include "processors/audio/sound_file.h"

#include <numeric>

namespace galley::fuzz {
namespace {

bool read_sound(Bytes input) {
    look(container_of(input));
    Result<SoundFile> file = open_sound_file(input);
    if (!accepted(file)) return false;
    look(file->stream);
    constexpr std::uint64_t frames = 1000;
    if (const std::optional<SoundLoop> loop = file->settle_loop(frames))
        require(loop->start < loop->end && loop->end <= frames);
    return true;
}

void seal_ogg_pages(std::span<std::uint8_t> rest) {
    constexpr std::size_t checksum_at = 22, header_size = 27;
    while (rest.size() >= header_size && fits(header_size, rest[header_size - 1], rest.size())) {
        const Bytes lacing = rest.subspan(header_size, rest[header_size - 1]);
        const auto size =
            std::accumulate(lacing.begin(), lacing.end(), header_size + lacing.size());
        if (size > rest.size()) return;
        std::uint32_t sum = 0;
        store(&rest[checksum_at], sum);
        for (const std::uint32_t byte : rest.first(size)) {
            sum ^= byte << 24;
            for (int bit = 0; bit < 8; ++bit) sum = sum << 1 ^ (sum >> 31) * 0x04C11DB7;
        }
        store(&rest[checksum_at], sum);
        rest = rest.subspan(size);
    }
}

void mutate_sound(Buffer& file, Mutator& mutator) {
    mutator.change(file);
    if (mutator.one_in(8)) return;
    if (text_of(file).starts_with("OggS")) seal_ogg_pages(file);
}

} // namespace

const Target sound_target = {"sound", read_sound, mutate_sound};

} // namespace galley::fuzz
