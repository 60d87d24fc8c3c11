// What the tests of all readers share.

#pragma once

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

#include "processors/texture/images/image_file.h"
#include "support/results.h"

#include <random>

namespace galley {

/// The pieces one after another: text and bytes as they are, and numbers little-endian.
template <class... Pieces>
Buffer joined(const Pieces&... pieces) {
    Buffer bytes;
    ByteWriter out(bytes);
    const auto add = [&]<class Piece>(const Piece& piece) {
        if constexpr (std::is_arithmetic_v<Piece>) {
            out.value(piece);
        } else if constexpr (std::is_convertible_v<Piece, std::string_view>) {
            out.raw(bytes_of(piece));
        } else {
            out.raw(bytes_of(std::span(piece)));
        }
    };
    (add(pieces), ...);
    return bytes;
}

/// `file` with `value` written at `offset`.
template <class T>
Buffer patched(Buffer file, std::size_t offset, T value) {
    store(&file.at(offset), value);
    return file;
}

inline Result<DecodedImage> read_picture(Bytes file) {
    return decode_image(file, {});
}

template <class Channel>
std::vector<Channel> channels_of(const Image& image) {
    EXPECT_EQ(static_cast<std::size_t>(image.depth()), sizeof(Channel));
    const std::span<const Channel> channels = image.channels<Channel>();
    return {channels.begin(), channels.end()};
}

/// Cut at any length, `file` is refused or shows the same picture. With bytes changed it may show
/// anything, but the reader must come back; the sanitizers see the rest.
inline void expect_survives_damage(const Buffer& file, int mutations = 400) {
    const DecodeOptions options = {.side_limit = 512};
    const Buffer pixels = to_buffer(must(decode_image(file, options)).image.bytes());
    for (std::size_t size = 0; size < file.size(); ++size) {
        const Result<DecodedImage> cut = decode_image(to_buffer(Bytes(file).first(size)), options);
        if (cut) {
            ASSERT_EQ(to_buffer(cut->image.bytes()), pixels) << "cut at " << size;
        } else {
            ASSERT_EQ(cut.error().code, ErrorCode::invalid) << size << ": " << cut.error().message;
            ASSERT_TRUE(mentions(cut.error().message, "image"));
        }
    }
    std::mt19937 random(static_cast<std::uint32_t>(file.size()));
    for (int round = 0; round < mutations; ++round) {
        Buffer changed = file;
        for (int count = 0; count <= round % 3; ++count) {
            std::uint8_t& byte = changed[random() % file.size()];
            const std::uint64_t choices[] = {0, 0xFF, byte + 1U, byte - 1U, random()};
            byte = static_cast<std::uint8_t>(choices[random() % std::size(choices)]);
        }
        if (const Result<DecodedImage> decoded = decode_image(changed, options)) {
            const ImageHeader header = must(read_image_header(changed));
            ASSERT_EQ(decoded->image.width() * decoded->image.height(), header.pixel_count());
        }
    }
}

/// `file` shows `rgba` in rows of `width`, and survives damage.
template <class Channel = std::uint8_t>
void expect_picture(const Buffer& file, std::uint32_t width, const std::vector<Channel>& rgba) {
    const Image image = must(read_picture(file)).image;
    EXPECT_EQ(image.width(), width);
    EXPECT_EQ(channels_of<Channel>(image), rgba);
    expect_survives_damage(file);
}

/// Opaque RGBA8 for each level.
inline Buffer greys(const Buffer& levels) {
    Buffer rgba;
    for (const std::uint8_t level : levels) rgba.insert(rgba.end(), {level, level, level, 255});
    return rgba;
}

} // namespace galley
