// A take has a curve for each component of a node's translation, Euler angles and scale, and those
// lie between pivots. So the node's whole matrix is worked out at each of many times and taken
// apart again; the keys that this has too many are dropped later, with those of any other source.

#include "processors/model/assimp/fbx_curve.h"
#include "processors/model/assimp/fbx_objects.h"
#include "processors/model/exchange_formats.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace galley {
namespace {

/// One property within one take.
class Property {
public:
    Property() = default;

    /// `node` is an `AnimationCurveNode`. A component without a curve has its value there.
    Property(const FbxObject& node, std::span<const std::string_view> components,
             Warnings& warnings)
        : node_(node.record), components_(components) {
        for (const auto [from, component] : node.links) {
            const auto index = static_cast<std::size_t>(std::ranges::find(components, component) -
                                                        components.begin());
            if (index == components.size() || from->record->name != "AnimationCurve") continue;
            if (FbxCurve curve(*from->record); !curve.empty()) curves_[index] = std::move(curve);
            for (const std::string_view side : {"Pre-Extrapolation", "Post-Extrapolation"}) {
                if ((*from->record)[side].children.empty()) continue;
                warnings.add("curves hold their first and last keys here: bake those that cycle",
                             utf8_or_latin1(node.name));
            }
        }
    }

    [[nodiscard]] double at(double seconds, std::size_t component, double rest) const {
        if (component >= components_.size()) return rest;
        return curves_[component] ? curves_[component]->at(seconds)
                                  : node_->number(components_[component], rest);
    }

    [[nodiscard]] Vector at(double seconds, const Vector& rest) const {
        return {at(seconds, 0, rest.x), at(seconds, 1, rest.y), at(seconds, 2, rest.z)};
    }

    void add_times(std::vector<double>& times, bool is_angle = false) const {
        for (const std::optional<FbxCurve>& curve : curves_) {
            if (curve) curve->add_times(times, is_angle);
        }
    }

    /// Exporters that bake give keys to what stands still, too, and round them.
    [[nodiscard]] bool changes() const {
        std::vector<double> times;
        add_times(times);
        return std::ranges::any_of(times, [&](double time) {
            return !at(time, Vector()).Equal(at(times[0], Vector()), 1e-3);
        });
    }

private:
    const FbxRecord* node_ = nullptr;
    std::span<const std::string_view> components_;
    std::array<std::optional<FbxCurve>, 3> curves_;
};

constexpr std::string_view xyz[] = {"d|X", "d|Y", "d|Z"};
constexpr std::string_view percent[] = {"d|DeformPercent"};
constexpr std::string_view visibility[] = {"d|Visibility"};

/// Whether the node has a skinned mesh, and moves none of its joints.
bool is_apart_from_its_joints(const SourceScene& scene, std::uint32_t node) {
    for (const auto& [name, joint] : scene.nodes[node].joints) {
        for (std::optional above = joint.node; above; above = scene.nodes[*above].parent) {
            if (above == node) return false;
        }
    }
    return !scene.nodes[node].joints.empty();
}

class Take {
public:
    Take(const FbxObject& stack, Warnings& warnings)
        : stack_(&stack), warnings_(&warnings), animation_{utf8_or_latin1(stack.name)} {
        for (const FbxObject* layer : stack.members("AnimationLayer")) {
            const std::vector<const FbxObject*> nodes = layer->members("AnimationCurveNode");
            if (std::ranges::all_of(nodes, [](auto node) { return node->links.empty(); })) continue;
            if (curve_nodes_.empty()) {
                curve_nodes_.insert(nodes.begin(), nodes.end());
            } else {
                warnings.add("animation layers after the first are left out: bake them",
                             utf8_or_latin1(layer->name));
            }
        }
    }

    Result<ImportedAnimation> import(std::span<const FbxNode> nodes, const SourceScene& scene) &&;

private:
    [[nodiscard]] Property property_of(const FbxObject& owner, std::string_view name,
                                       std::span<const std::string_view> components) const;
    void find_range();
    [[nodiscard]] KeyTimes within_range(std::vector<double> times) const;
    Result<void> add_transform(std::uint32_t index, std::span<const FbxNode> nodes,
                               const SourceScene& scene);
    void add_weights(std::uint32_t index, const FbxObject& model);

    const FbxObject* stack_;
    Warnings* warnings_;
    ImportedAnimation animation_;
    std::set<const FbxObject*> curve_nodes_;
    double start_ = 0, stop_ = 0;
};

Property Take::property_of(const FbxObject& owner, std::string_view name,
                           std::span<const std::string_view> components) const {
    for (const auto [from, property] : owner.links) {
        if (property == name && curve_nodes_.contains(from)) return {*from, components, *warnings_};
    }
    return {};
}

/// A take that states none runs from its first key to its last.
void Take::find_range() {
    start_ = stack_->record->number("LocalStart", 0) / fbx_ticks_a_second;
    stop_ = stack_->record->number("LocalStop", 0) / fbx_ticks_a_second;
    if (start_ < stop_ && std::isfinite(stop_ - start_)) return;
    std::vector<double> times;
    for (const FbxObject* node : curve_nodes_) {
        for (const FbxObject::Link& link : node->links)
            FbxCurve(*link.from->record).add_times(times, false);
    }
    start_ = times.empty() ? 0 : std::ranges::min(times);
    stop_ = times.empty() ? 0 : std::ranges::max(times);
}

KeyTimes Take::within_range(std::vector<double> times) const {
    std::erase_if(times, [&](double time) { return time < start_ || time > stop_; });
    times.insert(times.end(), {start_, stop_});
    return key_times(std::move(times), start_);
}

Result<void> Take::add_transform(std::uint32_t index, std::span<const FbxNode> nodes,
                                 const SourceScene& scene) {
    const FbxNode& node = nodes[index];
    std::array<Property, 3> own;
    std::vector<double> times;
    for (std::size_t i = 0; i < 3; ++i) {
        own[i] = property_of(*node.object, fbx_pose_properties[i], xyz);
        own[i].add_times(times, i == 1);
    }
    if (is_apart_from_its_joints(scene, index) && std::ranges::any_of(own, &Property::changes)) {
        warnings_->add("a skinned mesh follows its joints and not its own node: animate those",
                       scene.nodes[index].name);
    }
    Property parent_scale;
    Vector parent_rest(1);
    if (const auto parent = scene.nodes[index].parent; parent && node.undoes_parent_scale()) {
        parent_scale = property_of(*nodes[*parent].object, fbx_pose_properties[2], xyz);
        parent_scale.add_times(times);
        parent_rest = nodes[*parent].rest[2];
    }
    if (times.empty()) return {};
    const auto matrix_at = [&](double time) {
        return node.matrix({own[0].at(time, node.rest[0]), own[1].at(time, node.rest[1]),
                            own[2].at(time, node.rest[2])},
                           parent_scale.at(time, parent_rest));
    };
    return add_transform_channels(scene, index, within_range(std::move(times)), matrix_at,
                                  animation_, *warnings_);
}

void Take::add_weights(std::uint32_t index, const FbxObject& model) {
    const std::vector<FbxBlendChannel> sliders = blend_channels_of(model);
    std::vector<Property> properties;
    std::vector<double> times;
    for (const FbxBlendChannel& slider : sliders) {
        properties.push_back(property_of(*slider.object, "DeformPercent", percent));
        properties.back().add_times(times, slider.stops.size() > 1);
    }
    if (times.empty()) return;
    const KeyTimes keys = within_range(std::move(times));
    ImportedChannel channel = {
        .node = index, .property = ImportedChannel::Property::morph_weights, .times = keys.ours};
    for (const double time : keys.source) {
        for (std::size_t i = 0; i < sliders.size(); ++i) {
            std::ranges::copy(sliders[i].weights(properties[i].at(time, 0, sliders[i].rest())),
                              std::back_inserter(channel.values));
        }
    }
    channel.width = static_cast<std::uint32_t>(channel.values.size() / channel.times.size());
    animation_.channels.push_back(std::move(channel));
}

Result<ImportedAnimation> Take::import(std::span<const FbxNode> nodes,
                                       const SourceScene& scene) && {
    find_range();
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
        GALLEY_TRY(add_transform(i, nodes, scene));
        const SourceNode& node = scene.nodes[i];
        if (!node.targets.empty() && !node.is_coarser_level) add_weights(i, *nodes[i].object);
        if (property_of(*nodes[i].object, "Visibility", visibility).changes()) {
            warnings_->add("animated visibility is left out: animate the scale", node.name);
        }
    }
    return std::move(animation_);
}

} // namespace

Result<void> add_fbx_takes(const FbxObjects& objects, std::span<const FbxNode> nodes,
                           SourceScene& scene, Warnings& warnings) {
    for (const auto& [id, object] : objects) {
        if (object.record->name != "AnimationStack") continue;
        GALLEY_LET(ImportedAnimation animation, Take(object, warnings).import(nodes, scene));
        if (!animation.channels.empty()) scene.animations.push_back(std::move(animation));
    }
    // Ids are addresses in the exporter's memory, so their order means nothing.
    std::ranges::stable_sort(scene.animations, {}, &ImportedAnimation::name);
    return {};
}

} // namespace galley
