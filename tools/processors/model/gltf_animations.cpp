#include "processors/model/gltf_accessor.h"
#include "processors/model/gltf_stages.h"

#include <galley/core/text.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

namespace galley {
namespace {

using Property = ImportedChannel::Property;
using Interpolation = ImportedChannel::Interpolation;

std::optional<Property> property_named(std::string_view name) {
    if (name == "translation") return Property::translation;
    if (name == "rotation") return Property::rotation;
    if (name == "scale") return Property::scale;
    if (name == "weights") return Property::morph_weights;
    return std::nullopt;
}

Interpolation read_interpolation(JsonValue value) {
    const std::string_view name = value.text("LINEAR");
    if (name == "STEP") return Interpolation::step;
    if (name == "CUBICSPLINE") return Interpolation::cubic;
    if (name != "LINEAR") value.fail("it should be STEP, LINEAR or CUBICSPLINE");
    return Interpolation::linear;
}

/// Exporters write a jump as two keys at one time. The second then comes the least bit later.
void make_rising(std::vector<float>& times, JsonValue where) {
    if (times.empty()) where.fail("a sampler needs at least one key");
    if (const auto back = std::ranges::is_sorted_until(times); back != times.end()) {
        where.fail(concat("key ", back - times.begin(), " comes before the one ahead of it"));
    }
    for (std::size_t i = 1; i < times.size(); ++i) {
        if (times[i] > times[i - 1]) continue;
        times[i] = times[i - 1] + std::max(std::abs(times[i - 1]) * 0x1p-22F, 0x1p-22F);
        if (!std::isfinite(times[i])) where.fail(concat("key ", i, " is too late for a float"));
    }
}

void normalize_rotations(std::span<float> values) {
    for (std::size_t at = 0; at < values.size(); at += 4) {
        const Float4 given = {values[at], values[at + 1], values[at + 2], values[at + 3]};
        std::ranges::copy(unit_quaternion(given), &values[at]);
    }
}

class AnimationReader {
public:
    AnimationReader(GltfFile& file, const NodeIndices& nodes, const ImportedModel& model)
        : file_(&file), accessors_(file), nodes_(&nodes), model_(&model) {}

    ImportedAnimation read(JsonValue source);

private:
    std::optional<std::pair<std::uint32_t, Property>> read_pointer(JsonValue pointer);
    std::optional<ImportedChannel> read_target(JsonValue target);
    void read_keys(JsonValue sampler, ImportedChannel& channel);

    GltfFile* file_;
    Accessors accessors_;
    const NodeIndices* nodes_;
    const ImportedModel* model_;
};

/// Of KHR_animation_pointer, those that say what a plain channel could: `/nodes/3/rotation`.
std::optional<std::pair<std::uint32_t, Property>> AnimationReader::read_pointer(JsonValue pointer) {
    constexpr std::string_view prefix = "/nodes/";
    const std::string_view text = pointer.required().text();
    if (!text.starts_with(prefix)) return std::nullopt;
    std::uint32_t node = 0;
    const char* const end = text.data() + text.size();
    const auto [slash, error] = std::from_chars(text.data() + prefix.size(), end, node);
    if (error != std::errc() || slash == end || *slash != '/') return std::nullopt;
    if (node >= nodes_->size()) return pointer.fail(concat("there is no nodes[", node, ']'));
    const std::optional<Property> property = property_named({slash + 1, end});
    return property ? std::optional(std::pair(node, *property)) : std::nullopt;
}

/// A channel without its keys; nothing for one that is skipped.
std::optional<ImportedChannel> AnimationReader::read_target(JsonValue target) {
    const std::string_view path = target["path"].required().text();
    std::optional<std::pair<std::uint32_t, Property>> found;
    if (path == "pointer") {
        found = read_pointer(target["extensions"]["KHR_animation_pointer"]["pointer"]);
    } else if (const auto node = file_->nodes.index(target["node"]); node && property_named(path)) {
        found = {*node, *property_named(path)};
    }
    if (!found) {
        file_->warn("animations of anything but a node's transform and morph weights are skipped",
                    target);
        return std::nullopt;
    }
    ImportedChannel channel;
    channel.node = (*nodes_)[found->first];
    channel.property = found->second;
    channel.width = channel.property == Property::rotation ? 4 : 3;
    if (channel.property != Property::morph_weights) return channel;

    const std::optional<std::uint32_t> mesh = model_->nodes[channel.node].mesh;
    channel.width = mesh ? static_cast<std::uint32_t>(model_->meshes[*mesh].targets.size()) : 0;
    if (channel.width > 0) return channel;
    file_->warn("animated morph weights are skipped where the node has no morph targets", target);
    return std::nullopt;
}

void AnimationReader::read_keys(JsonValue sampler, ImportedChannel& channel) {
    const JsonValue output = sampler["output"];
    const std::uint32_t components =
        channel.property == Property::morph_weights ? 1 : channel.width;
    auto times = accessors_.floats(sampler["input"], 1);
    auto values = accessors_.floats(output, components);
    if (!times || !values) return;
    channel.interpolation = read_interpolation(sampler["interpolation"]);
    channel.times = *std::move(times);
    channel.values = *std::move(values);
    make_rising(channel.times, sampler["input"]);

    const bool is_cubic = channel.interpolation == Interpolation::cubic;
    const std::size_t needed = channel.times.size() * channel.width * (is_cubic ? 3 : 1);
    if (channel.values.size() != needed) {
        output.fail(concat("accessors[", output.whole(), "] has ",
                           counted(channel.values.size() / components, "element"), " and needs ",
                           needed / components, " for ", counted(channel.times.size(), "key")));
    } else if (channel.property == Property::rotation && !is_cubic) {
        normalize_rotations(channel.values);
    }
}

ImportedAnimation AnimationReader::read(JsonValue source) {
    ImportedAnimation animation;
    animation.name = source["name"].text();
    const GltfList samplers(source, "samplers");
    std::set<std::pair<std::uint32_t, Property>> animated;
    for (const JsonValue item : source["channels"].items()) {
        const auto sampler = samplers.index(item["sampler"].required());
        std::optional<ImportedChannel> channel = read_target(item["target"].required());
        if (!file_->ok()) break;
        if (!channel) continue;
        if (!animated.emplace(channel->node, channel->property).second) {
            file_->warn("a second channel for one property of a node is skipped", item);
            continue;
        }
        read_keys(samplers[*sampler], *channel);
        animation.channels.push_back(*std::move(channel));
    }
    return animation;
}

} // namespace

void import_animations(GltfFile& file, const NodeIndices& nodes, ImportedModel& model) {
    AnimationReader reader(file, nodes, model);
    for (const JsonValue source : file.root["animations"].items()) {
        model.animations.push_back(reader.read(source));
    }
}

} // namespace galley
