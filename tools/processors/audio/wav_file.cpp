#include "processors/audio/sound_file.h"

#include <galley/core/text.h>

#include <algorithm>
#include <array>

namespace galley {
namespace {

/// The numbers of a RIFF file, or of the big-endian RIFX.
struct Fields {
    Bytes bytes;
    bool big_endian = false;

    /// 0 past the end.
    template <class T = std::uint32_t>
    [[nodiscard]] T at(std::size_t offset) const {
        if (!fits(offset, sizeof(T), bytes.size())) return 0;
        auto raw = load<std::array<std::uint8_t, sizeof(T)>>(&bytes[offset]);
        if (big_endian) std::ranges::reverse(raw);
        return load<T>(raw.data());
    }
};

constexpr std::uint16_t mp3_format = 0x55;
constexpr std::uint16_t extensible_format = 0xFFFE;

/// libsndfile would only guess the length of such a stream.
Result<void> unwrap_mp3(Bytes data, SoundFile& file) {
    const std::optional<Result<SoundFile>> mp3 = open_mp3(data, data);
    if (!mp3) return Error{ErrorCode::invalid, "its samples are said to be MP3, and are not"};
    GALLEY_LET(const SoundFile inner, *mp3);
    file.stream = inner.stream;
    file.unstated_frames = inner.unstated_frames;
    return {};
}

void read_sampler(Fields chunk, SoundFile& file) {
    const std::uint32_t loops = chunk.at(28);
    if (loops == 0 || chunk.bytes.size() < 60) return;
    file.loop_start = chunk.at(44);
    file.loop_end = std::uint64_t{chunk.at(48)} + 1;
    if (loops > 1) file.warnings.push_back(concat("of its ", loops, " loops the first is kept"));
    if (chunk.at(40) != 0)
        file.warnings.emplace_back("its loop runs backward or to and fro, and is kept as forward");
}

/// What programs write in place of a size when they write to a pipe.
bool is_open_ended(std::uint64_t size) {
    return size == 0xFFFFFFFF || (size >= 0x7FFFE000 && size <= 0x80000000);
}

} // namespace

Result<SoundFile> open_wav(Bytes bytes) {
    const Fields whole = {bytes, text_of(bytes).starts_with("RIFX")};
    SoundFile file = {SoundCodec::wav, bytes};
    std::optional<std::uint64_t> long_data_size;
    std::optional<Bytes> data;
    Fields format;
    for (std::size_t at = 12; fits(at, 8, bytes.size());) {
        const std::string_view tag = text_of(bytes.subspan(at, 4));
        const Bytes rest = bytes.subspan(at + 8);
        std::uint64_t size = whole.at(at + 4);
        if (tag == "data") {
            if (is_open_ended(size)) size = long_data_size.value_or(std::min(size, rest.size()));
            if (size > rest.size())
                return cut_short(concat("it has ", rest.size(), " of ", size, " bytes of samples"));
        }
        if (size > rest.size()) {
            if (tag == "smpl") return cut_short("it ends within its loop points");
            break;
        }
        const Fields chunk = {rest.first(size), whole.big_endian};
        if (tag == "ds64") long_data_size = chunk.at<std::uint64_t>(8);
        if (tag == "fmt ") format = chunk;
        if (tag == "data") data = chunk.bytes;
        if (tag == "smpl") read_sampler(chunk, file);
        at += 8 + size;
        // A zero should follow an odd size, and some programs leave it out.
        if (size % 2 != 0 && (!data || whole.at<std::uint8_t>(at) == 0)) ++at;
    }
    if (!data) return cut_short("it ends before its samples");
    if (format.at<std::uint16_t>(0) == extensible_format) file.speakers = format.at(20);
    if (format.at<std::uint16_t>(0) == mp3_format) GALLEY_TRY(unwrap_mp3(*data, file));
    return file;
}

} // namespace galley
