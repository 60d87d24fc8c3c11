// FLAC and Ogg, which keep their tags alike.

#include "processors/audio/sound_file.h"

#include <galley/core/byte_stream.h>
#include <galley/core/diagnostic.h>
#include <galley/core/text.h>

#include <array>
#include <charconv>

namespace galley {
namespace {

std::optional<std::uint64_t> number_in(std::string_view text) {
    while (text.starts_with(' ')) text.remove_prefix(1);
    while (text.ends_with(' ') || text.ends_with('\r')) text.remove_suffix(1);
    const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    if (hexadecimal) text.remove_prefix(2);
    std::uint64_t number = 0;
    const auto parsed =
        std::from_chars(text.data(), text.data() + text.size(), number, hexadecimal ? 16 : 10);
    if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size() || number >> 48 != 0)
        return std::nullopt;
    return number;
}

/// A vendor's name, then `KEY=value` texts.
void read_comments(Bytes block, SoundFile& file) {
    std::optional<std::uint64_t> length;
    std::optional<std::uint64_t> mask;
    const std::pair<std::string_view, std::optional<std::uint64_t>*> wanted[] = {
        {"loopstart", &file.loop_start},
        {"looplength", &length},
        {"loopend", &file.loop_end},
        {"waveformatextensiblechannelmask", &mask}};
    ByteReader in(block);
    in.raw(in.value<std::uint32_t>());
    for (auto count = in.value<std::uint32_t>(); count > 0 && in.ok(); --count) {
        const std::string_view comment = text_of(in.raw(in.value<std::uint32_t>()));
        const std::size_t equals = comment.find('=');
        if (equals == comment.npos) continue;
        std::string key = ascii_lower(comment.substr(0, equals));
        std::erase(key, '_');
        for (const auto& [name, target] : wanted) {
            if (key != name) continue;
            *target = number_in(comment.substr(equals + 1));
            if (*target) continue;
            file.warnings.push_back(concat("the comment ", printable(comment.substr(0, 80)),
                                           " is ignored, since it has no whole number"));
        }
    }
    if (length.value_or(0) != 0) file.loop_end = file.loop_start.value_or(0) + *length;
    if (mask) file.speakers = static_cast<std::uint32_t>(*mask);
}

constexpr std::size_t page_header_size = 27;

/// `tables[n][byte]` is the checksum of `byte` and `n` zeros, so four bytes take one step.
constexpr auto checksum_tables = [] {
    std::array<std::array<std::uint32_t, 256>, 4> tables = {};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        std::uint32_t sum = byte << 24;
        for (auto& table : tables) {
            for (int bit = 0; bit < 8; ++bit) sum = sum << 1 ^ (sum >> 31) * 0x04C11DB7;
            table[byte] = sum;
        }
    }
    return tables;
}();

std::uint32_t add_to_checksum(std::uint32_t sum, Bytes bytes) {
    const auto& tables = checksum_tables;
    for (; bytes.size() >= 4; bytes = bytes.subspan(4)) {
        sum = tables[3][sum >> 24 ^ bytes[0]] ^ tables[2][(sum >> 16 & 0xFF) ^ bytes[1]] ^
              tables[1][(sum >> 8 & 0xFF) ^ bytes[2]] ^ tables[0][(sum & 0xFF) ^ bytes[3]];
    }
    for (const std::uint8_t byte : bytes) sum = sum << 8 ^ tables[0][sum >> 24 ^ byte];
    return sum;
}

struct OggPage {
    bool is_last = false;
    std::uint32_t serial = 0;
    std::uint32_t number = 0;
    Bytes lacing; ///< the sizes of the pieces of `body`; one below 255 ends a packet
    Bytes body;

    [[nodiscard]] std::size_t size() const {
        return page_header_size + lacing.size() + body.size();
    }
};

Error damaged_page(std::size_t at, std::string_view fault) {
    return {ErrorCode::invalid, concat("the Ogg page at byte ", at, " is damaged: ", fault)};
}

Result<OggPage> page_at(Bytes file, std::size_t at) {
    ByteReader in(file.subspan(at));
    const Bytes header = in.raw(page_header_size);
    if (in.ok() && !text_of(header).starts_with("OggS"))
        return damaged_page(at, "it does not start as one");
    OggPage page = {.lacing = in.raw(in.ok() ? header.back() : 0)};
    std::size_t body_size = 0;
    for (const std::uint8_t size : page.lacing) body_size += size;
    page.body = in.raw(body_size);
    if (!in.ok()) return cut_short(concat("it ends within the Ogg page at byte ", at));

    constexpr std::size_t checksum_at = 22;
    constexpr std::uint8_t blank[4] = {};
    const Bytes behind = file.subspan(at, page.size()).subspan(checksum_at + 4);
    std::uint32_t sum = 0;
    for (const Bytes part : {header.first(checksum_at), Bytes(blank), behind})
        sum = add_to_checksum(sum, part);
    if (sum != load<std::uint32_t>(&header[checksum_at]))
        return damaged_page(at, "its checksum is wrong");
    page.is_last = (header[5] & 4) != 0;
    page.serial = load<std::uint32_t>(&header[14]);
    page.number = load<std::uint32_t>(&header[18]);
    return page;
}

/// The first two packets of a stream: what it is, and its comments.
struct OggHeaders {
    std::array<Buffer, 2> packets;
    std::size_t complete = 0;

    void add(const OggPage& page) {
        ByteReader body(page.body);
        for (const std::uint8_t size : page.lacing) {
            if (complete == packets.size()) return;
            ByteWriter(packets[complete]).raw(body.raw(size));
            if (size < 255) ++complete;
        }
    }
};

Result<void> read_headers(const OggHeaders& headers, SoundFile& file) {
    if (headers.complete < headers.packets.size()) return cut_short("it ends within its headers");
    const std::string_view first = text_of(headers.packets[0]);
    ByteReader second(headers.packets[1]);
    if (first.starts_with("\x01vorbis")) {
        file.codec = SoundCodec::ogg_vorbis;
        second.raw(7);
    } else if (first.starts_with("OpusHead")) {
        file.codec = SoundCodec::ogg_opus;
        second.raw(8);
        constexpr std::size_t family_at = 18; // from 2 on, the channels are no speakers'
        if (first.size() > family_at && headers.packets[0][family_at] > 1) file.speakers = 0;
    } else {
        return Error{ErrorCode::unsupported, "this Ogg file holds neither Vorbis nor Opus"};
    }
    read_comments(second.rest(), file);
    return {};
}

} // namespace

Result<SoundFile> open_flac(Bytes bytes) {
    constexpr unsigned comment_type = 4;
    SoundFile file = {SoundCodec::flac, bytes};
    ByteReader in(bytes.subspan(4));
    for (bool is_last = false; !is_last;) {
        const auto [type, high, middle, low] = in.value<std::array<std::uint8_t, 4>>();
        const Bytes block = in.raw(std::size_t{high} << 16 | std::size_t{middle} << 8 | low);
        if (!in.ok()) return cut_short("it ends before its samples");
        if ((type & 0x7FU) == comment_type) read_comments(block, file);
        is_last = type >= 0x80;
    }
    return file;
}

Result<SoundFile> open_ogg(Bytes bytes) {
    const Error several = {ErrorCode::unsupported,
                           "this Ogg file holds several streams; save the sound as one"};
    OggHeaders headers;
    std::optional<OggPage> previous;
    std::size_t at = 0;
    for (; !previous || !previous->is_last; at += previous->size()) {
        if (at == bytes.size()) return cut_short("its last Ogg page is missing");
        GALLEY_LET(const OggPage page, page_at(bytes, at));
        if (previous && page.serial != previous->serial) return several;
        if (previous && page.number != previous->number + 1)
            return damaged_page(at, "the one before it is missing");
        headers.add(page);
        previous = page;
    }
    if (const auto next = page_at(bytes, at); next && !next->body.empty()) return several;
    SoundFile file = {.stream = bytes.first(at)};
    GALLEY_TRY(read_headers(headers, file));
    return file;
}

} // namespace galley
