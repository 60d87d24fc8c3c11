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

constexpr std::uint16_t microsoft_adpcm_format = 0x2;
constexpr std::uint16_t ima_adpcm_format = 0x11;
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
    if (chunk.at(44) == 0 && chunk.at(48) == 0) return; // an empty record, and no loop of one frame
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

/// Some programs write a wrong count, so only one that ends within the last block is believed.
std::optional<std::uint64_t> unpadded_frames(Fields format, Bytes data, std::uint64_t stated) {
    const auto tag = format.at<std::uint16_t>(0);
    const std::uint64_t block_size = format.at<std::uint16_t>(12);
    const std::uint64_t block_frames = format.at<std::uint16_t>(18);
    if ((tag != microsoft_adpcm_format && tag != ima_adpcm_format) || block_size == 0)
        return std::nullopt;
    const std::uint64_t padded = data.size() / block_size * block_frames;
    if (stated == 0 || stated >= padded || padded - stated >= block_frames) return std::nullopt;
    return stated;
}

/// Whether `tail`, which follows the samples, is more than chunks, a tag or padding. A recorder
/// that is stopped before it has written the last size leaves such a file.
bool may_be_samples(Bytes tail) {
    constexpr std::size_t too_short_to_tell = 64;
    const auto is_text = [](std::uint8_t byte) { return byte >= ' ' && byte <= '~'; };
    while (!tail.empty() && tail.front() == 0) tail = tail.subspan(1);
    if (tail.size() < too_short_to_tell) return false;
    const std::string_view text = text_of(tail);
    return !text.starts_with("ID3") && !text.starts_with("TAG") &&
           !std::ranges::all_of(tail.first(4), is_text);
}

Result<void> check_tail(Bytes whole, Bytes data, SoundFile& file) {
    const auto end = static_cast<std::size_t>(data.data() - whole.data()) + data.size();
    const Bytes tail = whole.subspan(std::min(end + data.size() % 2, whole.size()));
    // After an odd size, the next chunk may start a byte early.
    if (!may_be_samples(tail) || !may_be_samples(whole.subspan(end))) return {};
    std::string message = concat("its header counts ", data.size(), " bytes of samples, and ",
                                 tail.size(), " more follow that are no chunk");
    if (data.empty()) return Error{ErrorCode::invalid, concat(message, "; save it again")};
    file.warnings.push_back(concat(message, "; if the sound ends early, save it again"));
    return {};
}

} // namespace

Result<SoundFile> open_wav(Bytes bytes) {
    const Fields whole = {bytes, text_of(bytes).starts_with("RIFX")};
    SoundFile file = {SoundCodec::wav, bytes};
    std::optional<std::uint64_t> long_data_size;
    std::optional<Bytes> data;
    Fields format;
    std::uint64_t stated_frames = 0;
    for (std::size_t at = 12; fits(at, 8, bytes.size());) {
        const std::string_view tag = text_of(bytes.subspan(at, 4));
        const Bytes rest = bytes.subspan(at + 8);
        std::uint64_t size = whole.at(at + 4);
        if (tag == "data") {
            if (size == 0 && whole.at(4) == 8) size = rest.size(); // as libsndfile starts a file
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
        if (tag == "fact") stated_frames = chunk.at(0);
        if (tag == "data") data = chunk.bytes;
        if (tag == "smpl") read_sampler(chunk, file);
        at += 8 + size;
        // A zero should follow an odd size, and some programs leave it out.
        if (size % 2 != 0 && (!data || whole.at<std::uint8_t>(at) == 0)) ++at;
    }
    if (!data) return cut_short("it ends before its samples");
    GALLEY_TRY(check_tail(bytes, *data, file));
    file.unpadded_frames = unpadded_frames(format, *data, stated_frames);
    if (format.at<std::uint16_t>(0) == extensible_format) file.speakers = format.at(20);
    if (format.at<std::uint16_t>(0) == mp3_format) GALLEY_TRY(unwrap_mp3(*data, file));
    return file;
}

} // namespace galley
