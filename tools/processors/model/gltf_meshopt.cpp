// The library's filters for directions and colours of 8 bits estimate reciprocals with instructions
// whose results differ between makers of CPUs, so those two are written out here.

#include "processors/model/gltf_meshopt.h"

#include <galley/core/text.h>

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace galley {
namespace {

template <class T>
T rounded(float value) {
    constexpr float lowest = std::numeric_limits<T>::min();
    constexpr float highest = std::numeric_limits<T>::max();
    return static_cast<T>(std::clamp(value + (value < 0 ? -0.5F : 0.5F), lowest, highest));
}

/// From a point on an octahedron, whose radius is the third value, to a unit vector.
template <class T>
std::array<T, 4> unfold_direction(std::array<T, 4> stored) {
    float x = stored[0];
    float y = stored[1];
    const float z = static_cast<float>(stored[2]) - std::abs(x) - std::abs(y);
    const float fold = std::max(-z, 0.0F);
    x -= x < 0 ? -fold : fold;
    y -= y < 0 ? -fold : fold;
    const float length = std::sqrt(x * x + y * y + z * z);
    const float scale = length > 0 ? std::numeric_limits<T>::max() / length : 0;
    return {rounded<T>(x * scale), rounded<T>(y * scale), rounded<T>(z * scale), stored[3]};
}

/// From luma, two chromas and an alpha whose highest bit marks their precision, to RGBA.
template <class T>
std::array<T, 4> unfold_color(std::array<T, 4> stored) {
    const int luma = stored[0];
    const auto orange = static_cast<std::make_signed_t<T>>(stored[1]);
    const auto green = static_cast<std::make_signed_t<T>>(stored[2]);
    const int one = (1 << std::bit_width(stored[3] | 1U)) - 1;
    const int alpha = stored[3] & (one >> 1);
    const auto widened = [&](int value) {
        return rounded<T>(static_cast<float>(value) * std::numeric_limits<T>::max() /
                          static_cast<float>(one));
    };
    return {widened(luma + orange - green), widened(luma + green), widened(luma - orange - green),
            widened(alpha << 1 | (alpha & 1))};
}

template <class T, std::array<T, 4> (*Unfold)(std::array<T, 4>)>
void unfold_each(Buffer& bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += 4 * sizeof(T)) {
        store(&bytes[at], Unfold(load<std::array<T, 4>>(&bytes[at])));
    }
}

/// False if there is no such filter for elements of this size.
bool undo_filter(std::string_view filter, Buffer& bytes, std::size_t stride) {
    if (filter == "OCTAHEDRAL" && stride == 4) {
        unfold_each<std::int8_t, unfold_direction>(bytes);
    } else if (filter == "OCTAHEDRAL" && stride == 8) {
        unfold_each<std::int16_t, unfold_direction>(bytes);
    } else if (filter == "COLOR" && stride == 4) {
        unfold_each<std::uint8_t, unfold_color>(bytes);
    } else if (filter == "COLOR" && stride == 8) {
        unfold_each<std::uint16_t, unfold_color>(bytes);
    } else if (filter == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(bytes.data(), bytes.size() / stride, stride);
    } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
        meshopt_decodeFilterExp(bytes.data(), bytes.size() / stride, stride);
    } else {
        return filter == "NONE";
    }
    return true;
}

} // namespace

JsonValue meshopt_extension(JsonValue view) {
    const JsonValue ratified = view["extensions"]["KHR_meshopt_compression"];
    return ratified ? ratified : view["extensions"]["EXT_meshopt_compression"];
}

std::optional<Buffer> decode_meshopt(JsonValue extension, Bytes compressed) {
    const std::size_t count = extension["count"].required().whole();
    const std::size_t stride = extension["byteStride"].required().whole();
    const std::string_view mode = extension["mode"].required().text();
    const std::string_view filter = extension["filter"].text("NONE");

    // The library asserts what is checked here.
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = nullptr;
    if (mode == "ATTRIBUTES") decode = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    if (!decode) return extension["mode"].fail("it should be ATTRIBUTES, TRIANGLES or INDICES");
    const bool is_sound_stride = mode == "ATTRIBUTES"
                                     ? stride > 0 && stride <= 256 && stride % 4 == 0
                                     : stride == 2 || stride == 4;
    if (!is_sound_stride) {
        return extension["byteStride"].fail(concat(mode, " cannot have ", stride, " bytes each"));
    }
    if (mode == "TRIANGLES" && count % 3 != 0) {
        return extension["count"].fail("triangles take 3 indices each");
    }

    Buffer bytes(count * stride);
    if (decode(bytes.data(), count, stride, compressed.data(), compressed.size()) != 0) {
        return extension.fail("the compressed data is damaged, or cut short");
    }
    if (undo_filter(filter, bytes, stride)) return bytes;
    return extension["filter"].fail(
        concat("there is no filter ", filter, " for elements of ", stride, " bytes"));
}

std::string meshopt_decoder_version() {
    return concat("meshopt decoder ", MESHOPTIMIZER_VERSION);
}

} // namespace galley
