#include "tile_data.h"

#include <galley/core/text.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <charconv>

namespace tiled {
namespace {

using galley::Buffer;
using galley::concat;
using galley::Error;
using Tiles = std::vector<std::uint32_t>;

constexpr std::string_view spaces = " \t\r\n";

/// An element's text, which can say where each of its characters stands.
struct Text {
    std::string_view characters;
    galley::Position start;

    [[nodiscard]] Error error(std::size_t offset, std::string message) const {
        galley::Position at = start;
        for (const char c : characters.substr(0, offset))
            at = c == '\n' ? galley::Position{at.line + 1, 1}
                           : galley::Position{at.line, at.column + 1};
        return {galley::ErrorCode::invalid, std::move(message), at};
    }
};

Result<Tiles> from_csv(const Text& text) {
    const std::string_view all = text.characters;
    Tiles tiles;
    for (std::size_t at = all.find_first_not_of(spaces); at != all.npos;) {
        const auto [next, failure] =
            std::from_chars(all.data() + at, all.data() + all.size(), tiles.emplace_back());
        if (failure != std::errc()) return text.error(at, "expected a tile's number, of 32 bits");
        at = all.find_first_not_of(spaces, static_cast<std::size_t>(next - all.data()));
        if (at == all.npos) break;
        if (all[at] != ',') return text.error(at, "expected a comma");
        at = all.find_first_not_of(spaces, at + 1);
    }
    return tiles;
}

Result<Buffer> from_base64(const Text& text) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const std::size_t end = text.characters.find_last_not_of("= \t\r\n") + 1;
    Buffer bytes;
    std::size_t bits = 0;
    std::size_t bit_count = 0;
    for (std::size_t at = 0; at < end; ++at) {
        const std::size_t digit = digits.find(text.characters[at]);
        if (digit == digits.npos) {
            if (spaces.find(text.characters[at]) != spaces.npos) continue;
            return text.error(at, "this character is not base64");
        }
        bits = bits << 6 | digit;
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes.push_back(static_cast<std::uint8_t>(bits >> bit_count));
    }
    return bytes;
}

/// Whether `packed` is a zlib or gzip stream that fills `tiles` exactly.
bool inflate_into(Tiles& tiles, const Buffer& packed) {
    constexpr int either_header = 32;
    z_stream stream = {};
    if (inflateInit2(&stream, MAX_WBITS + either_header) != Z_OK) return false;
    stream.next_in = packed.data();
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = reinterpret_cast<Bytef*>(tiles.data());
    stream.avail_out = static_cast<uInt>(std::span(tiles).size_bytes());
    const int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    return status == Z_STREAM_END && stream.avail_in == 0 && stream.avail_out == 0;
}

/// Never writes more than `count` tiles, whatever the stream claims.
Result<Tiles> unpack(const Buffer& packed, std::string_view compression, std::size_t count) {
    Tiles tiles(count);
    const std::size_t size = std::span(tiles).size_bytes();
    if (compression == "zlib" || compression == "gzip") {
        if (inflate_into(tiles, packed)) return tiles;
    } else if (compression == "zstd") {
        if (ZSTD_decompress(tiles.data(), size, packed.data(), packed.size()) == size) return tiles;
    } else if (!compression.empty()) {
        return Error{.message =
                         concat("the compression '", compression, "' is not zlib, gzip or zstd")};
    } else if (packed.size() == size) {
        std::ranges::copy(packed, reinterpret_cast<std::uint8_t*>(tiles.data()));
        return tiles;
    }
    return Error{.message = concat("the data is damaged, or is not of ", count, " tiles")};
}

Result<Tiles> decode(Document& document, XmlNode data, XmlNode holder, std::size_t count) {
    const std::string_view encoding = text_of(data, "encoding");
    if (encoding.empty()) {
        Tiles tiles;
        for (const XmlNode tile : elements_of(holder, "tile")) {
            GALLEY_LET(tiles.emplace_back(), document.attribute<std::uint32_t>(tile, "gid"));
        }
        return tiles;
    }
    const XmlNode first = holder.children().empty() ? holder : *holder.children().begin();
    const Text text = {holder.text(), document.position(first)};
    if (encoding == "csv") return from_csv(text);
    if (encoding != "base64")
        return document.error(data, concat("the encoding '", encoding, "' is not csv or base64"));
    GALLEY_LET(const Buffer packed, from_base64(text));
    Result<Tiles> tiles = unpack(packed, text_of(data, "compression"), count);
    if (!tiles) return document.error(holder, tiles.error().message);
    return tiles;
}

} // namespace

Result<Tiles> read_tiles(Document& document, XmlNode data, XmlNode holder, std::size_t count) {
    GALLEY_LET(Tiles tiles, decode(document, data, holder, count));
    if (tiles.size() == count) return tiles;
    return document.error(holder, concat("expected ", count, " tiles, not ", tiles.size()));
}

} // namespace tiled
