// What the words of a mesh's layout mean, apart from any payload.

#include <galley/core/byte_stream.h>
#include <galley/formats/mesh.h>

#include <algorithm>
#include <bit>
#include <limits>

namespace galley {
namespace {

/// What a GPU's vertex fetch gives. In doubles, so that a point of a grid comes out exactly.
using Fetched = std::array<double, 4>;

template <class Component, std::size_t Count>
Fetched fetch_plain(const std::uint8_t* stored) {
    Fetched result = {0, 0, 0, 1};
    for (std::size_t i = 0; i < Count; ++i) {
        result[i] = static_cast<double>(load<Component>(stored + i * sizeof(Component)));
    }
    return result;
}

template <std::size_t Count>
Fetched fetch_half(const std::uint8_t* stored) {
    Fetched result = {0, 0, 0, 1};
    for (std::size_t i = 0; i < Count; ++i) {
        const std::uint32_t half = load<std::uint16_t>(stored + 2 * i);
        // Read as a float it is too small by the difference of the exponents' biases.
        const auto small = std::bit_cast<float>((half & 0x8000U) << 16U | (half & 0x7FFFU) << 13U);
        result[i] = static_cast<double>(small) * 0x1p112;
    }
    return result;
}

struct FormatRow {
    std::string_view name;
    std::uint32_t size;
    Fetched (*fetch)(const std::uint8_t* stored);
    double one = 0; ///< the integer that stands for 1, if the format is normalised
};

constexpr FormatRow formats[] = {
    {"float2", 8, fetch_plain<float, 2>},
    {"float3", 12, fetch_plain<float, 3>},
    {"float4", 16, fetch_plain<float, 4>},
    {"half2", 4, fetch_half<2>},
    {"half4", 8, fetch_half<4>},
    {"unorm16x2", 4, fetch_plain<std::uint16_t, 2>, 65535},
    {"unorm16x4", 8, fetch_plain<std::uint16_t, 4>, 65535},
    {"snorm16x4", 8, fetch_plain<std::int16_t, 4>, 32767},
    {"unorm8x4", 4, fetch_plain<std::uint8_t, 4>, 255},
    {"snorm8x4", 4, fetch_plain<std::int8_t, 4>, 127},
    {"uint8x4", 4, fetch_plain<std::uint8_t, 4>},
    {"uint16x4", 8, fetch_plain<std::uint16_t, 4>},
};

const FormatRow& row_of(VertexFormat format) {
    return formats[static_cast<std::size_t>(format)];
}

} // namespace

std::string_view name_of(Semantic semantic) {
    constexpr std::string_view names[] = {"position", "normal", "tangent", "uv",
                                          "color",    "joints", "weights"};
    return names[static_cast<std::size_t>(semantic)];
}

std::string_view name_of(Topology topology) {
    constexpr std::string_view names[] = {"triangles", "lines", "points"};
    return names[static_cast<std::size_t>(topology)];
}

std::string_view name_of(VertexFormat format) {
    return row_of(format).name;
}

std::string_view name_of(IndexFormat format) {
    return format == IndexFormat::uint16 ? "uint16" : "uint32";
}

std::uint32_t size_of(VertexFormat format) {
    return row_of(format).size;
}

std::uint32_t size_of(IndexFormat format) {
    return format == IndexFormat::uint16 ? 2 : 4;
}

Float4 VertexAttribute::decode(const std::uint8_t* stored) const {
    const FormatRow& row = row_of(format);
    const Fetched fetched = row.fetch(stored);
    const double one = row.one == 0 ? 1 : row.one;
    const double least = row.one == 0 ? std::numeric_limits<double>::lowest() : -one;
    Float4 result = {};
    for (std::size_t i = 0; i < 3; ++i) {
        const double scaled = std::max(fetched[i], least) * static_cast<double>(scale[i]) / one;
        result[i] = static_cast<float>(scaled + static_cast<double>(bias[i]));
    }
    const bool has_w = format != VertexFormat::unorm16x2;
    result[3] = has_w ? static_cast<float>(std::max(fetched[3], least) / one) : 1;
    return result;
}

} // namespace galley
