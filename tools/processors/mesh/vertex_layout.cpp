#include "processors/mesh/vertex_layout.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace galley {
namespace {

/// The least and the greatest of each component of a channel.
struct Range {
    Float4 low = {}, high = {};

    [[nodiscard]] Bounds box() const {
        return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
    }
    [[nodiscard]] double least() const { return std::ranges::min(low); }
    [[nodiscard]] double greatest() const { return std::ranges::max(high); }
    [[nodiscard]] double magnitude() const { return std::max(-least(), greatest()); }
};

/// Twelve floats are whole vertices of any width, and a compiler keeps them in vector registers.
Range range_of(const ImportedMesh& mesh, const Channel& channel) {
    constexpr std::size_t lanes = 12;
    std::array<float, lanes> low = {}, high = {};
    low.fill(std::numeric_limits<float>::max());
    high.fill(std::numeric_limits<float>::lowest());
    const auto take = [&](const float* values, std::size_t count) {
        for (std::size_t k = 0; k < count; ++k) {
            low[k] = values[k] < low[k] ? values[k] : low[k];
            high[k] = values[k] > high[k] ? values[k] : high[k];
        }
    };
    const std::size_t width = channel.width();
    for (const ImportedPart& part : mesh.parts) {
        std::span<const float> values = channel.values_in(part);
        if (values.empty() && part.vertex_count() > 0) take(channel.neutral().data(), width);
        for (; values.size() >= lanes; values = values.subspan(lanes)) take(values.data(), lanes);
        take(values.data(), values.size());
    }
    Range range;
    for (std::size_t k = 0; k < lanes && low[0] <= high[0]; ++k) {
        range.low[k % width] = std::min(k < width ? low[k] : range.low[k % width], low[k]);
        range.high[k % width] = std::max(k < width ? high[k] : range.high[k % width], high[k]);
    }
    return range;
}

/// The finest step, which keeps a grid's scale a normal float.
constexpr double least_step = 0x1p-100;

double power_of_two_within(double limit) {
    return std::ldexp(1, std::ilogb(std::max(limit, least_step)));
}

/// False if the format's integers cannot count the steps of `range`. Sets the scale and the bias.
bool lay_grid(Channel& channel, const Range& range) {
    VertexAttribute& attribute = channel.attribute;
    const double steps = steps_in(attribute.format);
    const bool is_signed = attribute.format == VertexFormat::snorm16x4;
    for (std::size_t k = 0; k < channel.width(); ++k) {
        const double first = std::nearbyint(range.low[k] / channel.step);
        const double last = std::nearbyint(range.high[k] / channel.step);
        if ((is_signed ? std::max(-first, last) : last - first) > steps) return false;
        attribute.scale[k] = static_cast<float>(channel.step * steps);
        attribute.bias[k] = is_signed ? 0 : static_cast<float>(first * channel.step + 0.0);
    }
    return true;
}

class Chooser {
public:
    Chooser(const ImportedMesh& mesh, const MeshSettings& settings, const MeshPlacement& placement)
        : mesh_(&mesh), settings_(&settings), placement_(placement) {}

    /// The position must be the first.
    Result<Channel> attribute(Semantic semantic, std::uint16_t set);

    /// What `target` adds to `base`; nothing if that is all zeros.
    [[nodiscard]] std::optional<Channel> delta(const Channel& base, std::uint32_t target) const;

private:
    [[nodiscard]] double allowed(Semantic semantic) const {
        return allowed_error(semantic, *settings_, placement_);
    }
    [[nodiscard]] double position_step(const Range& range) const;
    [[nodiscard]] double uv_step() const {
        return power_of_two_within(allowed(Semantic::uv) * std::numbers::sqrt2);
    }
    void fit_grid(Channel& channel, const Range& range, double step) const;
    void fit_color_delta(Channel& channel, const Range& range, const Channel& base) const;
    [[nodiscard]] VertexFormat smallest_format(Semantic semantic, const Range& range) const;

    const ImportedMesh* mesh_;
    const MeshSettings* settings_;
    MeshPlacement placement_;
    double position_step_ = 0;
};

/// The meshes of a model take the grid of the largest, so that no cracks open between them, unless
/// that would cost one more than three bits.
double Chooser::position_step(const Range& range) const {
    const double own = longest_side(range.box());
    const double side = std::clamp(placement_.largest_side / placement_.scale, own, 8 * own);
    const double by_bits = std::ldexp(side, 1 - static_cast<int>(settings_->position_bits));
    return power_of_two_within(
        std::min(by_bits, 2 * allowed(Semantic::position) / std::numbers::sqrt3));
}

void Chooser::fit_grid(Channel& channel, const Range& range, double step) const {
    const Semantic semantic = channel.attribute.semantic;
    const auto named = settings_->layout.named_format(semantic);
    const VertexFormat integers = formats_for(semantic).front();
    const VertexFormat floats = formats_for(semantic).back();
    channel.attribute.format = named.value_or(floats);
    if (named ? named != integers : settings_->layout.preset == LayoutPreset::floats) return;

    channel.step = step;
    Channel narrow = channel;
    const bool is_move = channel.target && semantic == Semantic::position;
    narrow.attribute.format = is_move ? VertexFormat::snorm16x4 : integers;
    bool is_laid = lay_grid(narrow, range);
    while (named && !is_laid) {
        narrow.step *= 2;
        is_laid = lay_grid(narrow, range);
    }
    if (is_laid) channel = narrow;
}

VertexFormat Chooser::smallest_format(Semantic semantic, const Range& range) const {
    const std::span<const VertexFormat> formats = formats_for(semantic);
    if (settings_->layout.preset == LayoutPreset::floats) return formats.back();
    if (semantic == Semantic::joints) return formats[range.greatest() > 255 ? 1 : 0];
    if (semantic == Semantic::color && (range.least() < 0 || range.greatest() > 1)) {
        return formats.back();
    }
    // In steps. Each component is off by up to half of one; a weight, by a whole one.
    const double worst = semantic == Semantic::weights ? 2
                         : semantic == Semantic::color ? 1
                                                       : std::numbers::sqrt3 / 2;
    for (const VertexFormat format : formats) {
        if (worst <= allowed(semantic) * steps_in(format)) return format;
    }
    return formats.back();
}

Result<Channel> Chooser::attribute(Semantic semantic, std::uint16_t set) {
    Channel channel = {{.semantic = semantic, .set = set}};
    const Range range = is_direction(semantic) ? Range() : range_of(*mesh_, channel);
    if (semantic == Semantic::position) {
        position_step_ = position_step(range);
        fit_grid(channel, range, position_step_);
    } else if (semantic == Semantic::uv) {
        fit_grid(channel, range, uv_step());
    } else {
        const VertexFormat format =
            settings_->layout.named_format(semantic).value_or(smallest_format(semantic, range));
        channel.attribute.format = format;
        channel.step = steps_in(format) > 0 ? 1 / steps_in(format) : 0;
        if (semantic == Semantic::joints) channel.step = 1;
    }
    if (channel.attribute.format == VertexFormat::uint8x4 && range.greatest() > 255) {
        return Error{ErrorCode::invalid,
                     concat("it uses joint ", static_cast<int>(range.greatest()),
                            ", which uint8x4 cannot hold: change mesh.layout.joints")};
    }
    return channel;
}

/// Alpha has no scale, so integers hold only what lies within -1 to 1. Each of four components is
/// off by up to half a step.
void Chooser::fit_color_delta(Channel& channel, const Range& range, const Channel& base) const {
    channel.attribute.format = VertexFormat::float4;
    if (base.attribute.format == VertexFormat::float4 || range.magnitude() > 1) return;
    for (const VertexFormat format : {VertexFormat::snorm8x4, VertexFormat::snorm16x4}) {
        if (allowed(Semantic::color) * steps_in(format) < 1) continue;
        channel.attribute.format = format;
        channel.step = 1 / steps_in(format);
        return;
    }
}

std::optional<Channel> Chooser::delta(const Channel& base, std::uint32_t target) const {
    Channel channel = {{.semantic = base.attribute.semantic, .set = base.attribute.set}, target};
    const Range range = range_of(*mesh_, channel);
    if (range.magnitude() == 0) return std::nullopt;
    if (base.attribute.semantic == Semantic::position) {
        // A target may reach much further than a mesh is large, and needs no finer grid than its
        // own.
        const double step = std::max(position_step_, position_step(range) / 8);
        fit_grid(channel, range, step);
    } else if (base.attribute.semantic == Semantic::uv) {
        fit_grid(channel, range, uv_step());
    } else if (base.attribute.semantic == Semantic::color) {
        fit_color_delta(channel, range, base);
    } else if (base.step > 0 && range.magnitude() <= 2) { // as between any two unit vectors
        const float scale = range.magnitude() > 1 ? 2 : 1;
        channel.attribute.format = base.attribute.format;
        channel.attribute.scale = {scale, scale, scale};
        channel.step = base.step * scale;
        if (channel.step * std::numbers::sqrt3 / 2 > allowed(base.attribute.semantic)) {
            channel.attribute.format = VertexFormat::snorm16x4;
            channel.step = scale / steps_in(VertexFormat::snorm16x4);
        }
    }
    return channel;
}

} // namespace

std::span<const float> Channel::values_in(const ImportedPart& part) const {
    if (!target) {
        const VertexStream* stream = part.stream(attribute.semantic, attribute.set);
        return stream ? std::span(stream->values) : std::span<const float>();
    }
    if (*target >= part.morphs.size()) return {};
    return part.morphs[*target].delta(attribute.semantic, attribute.set);
}

double steps_in(VertexFormat format) {
    using enum VertexFormat;
    if (format == unorm16x2 || format == unorm16x4) return 65535;
    if (format == snorm16x4) return 32767;
    if (format == unorm8x4) return 255;
    return format == snorm8x4 ? 127 : 0;
}

Bounds bounds_of(const ImportedMesh& mesh) {
    return range_of(mesh, Channel()).box();
}

double longest_side(const Bounds& box) {
    double side = 0;
    for (std::size_t k = 0; k < 3; ++k) side = std::max(side, double{box.max[k]} - box.min[k]);
    return side;
}

double allowed_error(Semantic semantic, const MeshSettings& settings,
                     const MeshPlacement& placement) {
    const double radians = settings.normal_error * std::numbers::pi / 180;
    const double errors[] = {settings.position_error / placement.scale,
                             radians,
                             radians,
                             settings.uv_error / placement.uv_scale,
                             settings.color_error,
                             0,
                             settings.weight_error};
    return errors[static_cast<std::size_t>(semantic)];
}

Result<std::vector<Channel>> choose_channels(const ImportedMesh& mesh, const MeshSettings& settings,
                                             const MeshPlacement& placement) {
    std::set<std::pair<Semantic, std::uint16_t>> present;
    for (const ImportedPart& part : mesh.parts) {
        for (const VertexStream& stream : part.streams)
            present.emplace(stream.semantic, stream.set);
    }
    using enum Semantic;
    for (const Semantic semantic : {position, normal, tangent, uv, color}) {
        for (std::uint16_t set = 0; set < settings.layout.required_sets(semantic); ++set) {
            present.emplace(semantic, set);
        }
    }

    Chooser chooser(mesh, settings, placement);
    std::vector<Channel> channels;
    for (const auto& [semantic, set] : present) {
        GALLEY_LET(channels.emplace_back(), chooser.attribute(semantic, set));
    }
    const std::vector<Channel> bases = channels;
    for (std::uint32_t target = 0; target < mesh.targets.size(); ++target) {
        for (const Channel& base : bases) {
            if (base.attribute.semantic > color) break;
            if (const auto delta = chooser.delta(base, target)) channels.push_back(*delta);
        }
    }
    const auto overflows = [](const Channel& channel) {
        return !std::isfinite(channel.attribute.scale[0]);
    };
    if (std::ranges::any_of(channels, overflows)) {
        return Error{ErrorCode::invalid,
                     "it spans more than a float can scale: use mesh.layout.preset = \"float\""};
    }
    return channels;
}

std::uint64_t place_channels(std::span<Channel> channels, VertexStreams streams,
                             std::uint64_t vertex_count) {
    const auto starts_stream = [&](std::size_t i) {
        return channels[i].target || streams == VertexStreams::separate ||
               (streams == VertexStreams::position && i == 1);
    };
    constexpr std::uint64_t alignment = 16;
    std::uint64_t size = 0;
    for (std::size_t first = 0, end = 0; first < channels.size(); first = end) {
        size = (size + alignment - 1) / alignment * alignment;
        std::uint32_t stride = 0;
        for (; end == first || (end < channels.size() && !starts_stream(end)); ++end) {
            channels[end].attribute.offset = static_cast<std::uint32_t>(size + stride);
            stride += size_of(channels[end].attribute.format);
        }
        for (std::size_t i = first; i < end; ++i) channels[i].attribute.stride = stride;
        size += stride * vertex_count;
    }
    return size;
}

} // namespace galley
