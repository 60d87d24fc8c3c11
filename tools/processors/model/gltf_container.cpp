#include "processors/model/gltf_container.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

#include <array>
#include <charconv>

namespace galley {
namespace {

struct GlbHeader {
    std::uint32_t magic;
    std::uint32_t version;
    std::uint32_t length;
};

struct GlbChunkHeader {
    std::uint32_t length;
    std::uint32_t type;
};

constexpr std::uint32_t json_chunk = 0x4E4F534A;
constexpr std::uint32_t binary_chunk = 0x004E4942;

Error invalid(std::string message) {
    return {ErrorCode::invalid, std::move(message)};
}

Result<GltfContainer> open_glb(Bytes source) {
    if (source.size() < sizeof(GlbHeader))
        return invalid("the GLB file is cut short in its header");
    const auto header = load<GlbHeader>(source.data());
    if (header.version != 2) {
        return Error{ErrorCode::unsupported, concat("this is GLB version ", header.version,
                                                    "; export the model as glTF 2.0")};
    }
    if (header.length > source.size()) {
        return invalid(concat("the GLB file is cut short: it has ", source.size(), " of its ",
                              header.length, " bytes"));
    }

    ByteReader reader(source.first(header.length));
    reader.raw(sizeof header);
    const auto first = reader.value<GlbChunkHeader>();
    if (first.type != json_chunk) return invalid("the GLB file does not start with a JSON chunk");
    GltfContainer container = {.json = reader.raw(first.length), .is_glb = true};
    if (!reader.ok()) return invalid("the GLB file's JSON chunk runs past its end");
    // The padding should be spaces, and some exporters write zeros.
    container.json = container.json.first(text_of(container.json).find_last_not_of('\0') + 1);

    if (const auto second = reader.value<GlbChunkHeader>(); second.type == binary_chunk) {
        container.binary = reader.raw(second.length);
        if (!reader.ok()) return invalid("the GLB file's binary chunk runs past its end");
    }
    return container;
}

/// A `%` that starts no escape stays, as exporters that encode nothing mean it to.
std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        std::uint8_t byte = 0;
        const char* digits = text.data() + i + 1;
        const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                               std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        decoded += is_escape ? static_cast<char>(byte) : text[i];
        if (is_escape) i += 2;
    }
    return decoded;
}

constexpr std::uint8_t not_a_digit = 64;

constexpr auto base64_digits = [] {
    constexpr std::string_view alphabet =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> digits = {};
    digits.fill(not_a_digit);
    for (std::uint8_t i = 0; i < 64; ++i) digits[static_cast<std::uint8_t>(alphabet[i])] = i;
    digits['-'] = 62; // the alphabet for URLs
    digits['_'] = 63;
    return digits;
}();

Result<Buffer> decode_base64(std::string_view text) {
    text = text.substr(0, text.find_last_not_of("= \t\r\n") + 1);
    Buffer bytes(text.size() / 4 * 3 + 2);
    std::uint8_t* out = bytes.data();
    std::uint32_t bits = 0;
    unsigned bit_count = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::uint8_t digit = base64_digits[static_cast<std::uint8_t>(text[i])];
        if (digit == not_a_digit) {
            if (std::string_view(" \t\r\n").find(text[i]) != text.npos) continue;
            return invalid(concat("character ", i + 1, " of the data is not base64"));
        }
        bits = bits << 6U | digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            *out++ = static_cast<std::uint8_t>(bits >> bit_count);
        }
    }
    bytes.resize(static_cast<std::size_t>(out - bytes.data()));
    return bytes;
}

bool has_scheme(std::string_view uri, std::string_view scheme) {
    return ascii_lower(uri.substr(0, scheme.size())) == scheme;
}

} // namespace

Result<GltfContainer> open_gltf_container(Bytes source) {
    const std::string_view text = text_of(source);
    if (text.empty()) return invalid("the file is empty");
    if (text.starts_with("glTF")) return open_glb(source);
    return GltfContainer{.json = source};
}

bool is_data_uri(std::string_view uri) {
    return has_scheme(uri, "data:");
}

Result<Buffer> decode_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == uri.npos) return invalid("the data URI has no comma before its data");
    std::string_view data = uri.substr(comma + 1);
    std::string decoded;
    if (data.find('%') != data.npos) data = decoded = percent_decoded(data);
    if (ascii_lower(uri.substr(0, comma)).ends_with(";base64")) return decode_base64(data);
    return to_buffer(bytes_of(data));
}

Result<std::string> path_of_uri(std::string_view uri) {
    if (uri.empty()) return invalid("the URI is empty");
    if (has_scheme(uri, "file://")) return percent_decoded(uri.substr(7));
    // One letter before the colon is a drive.
    if (const std::size_t end = uri.find("://"); end != uri.npos && end > 1) {
        return Error{ErrorCode::unsupported,
                     concat(uri, " lies on a network, and a cook reads only the project's files: "
                                 "put a copy beside the model")};
    }
    return percent_decoded(uri);
}

} // namespace galley
