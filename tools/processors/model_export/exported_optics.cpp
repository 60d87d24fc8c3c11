#include "processors/model_export/exported_optics.h"

#include <galley/data/type.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

/// In place of 0, where glTF wants more.
constexpr float tiny = 1e-6F;

} // namespace

DataNode camera_json(const ModelCamera& camera) {
    const bool is_perspective = camera.projection == ModelCamera::Projection::perspective;
    const float height = std::max(camera.height, tiny);
    const float near_plane = std::max(camera.near_plane, is_perspective ? tiny : 0);
    const bool has_aspect = camera.aspect > 0.0F;
    DataNode view = DataNode::object({{"znear", to_node(near_plane)}});
    if (is_perspective) {
        view.set("yfov", to_node(height));
        if (has_aspect) view.set("aspectRatio", to_node(*camera.aspect));
    } else {
        view.set("xmag", to_node(height / 2 * (has_aspect ? *camera.aspect : 1)));
        view.set("ymag", to_node(height / 2));
    }
    if (camera.far_plane > near_plane) {
        view.set("zfar", to_node(*camera.far_plane));
    } else if (!is_perspective) {
        constexpr double far_enough = 1e6;
        view.set("zfar", 2.0 * near_plane + far_enough);
    }
    const std::string type = is_perspective ? "perspective" : "orthographic";
    return DataNode::object({{"type", type}, {type, std::move(view)}});
}

DataNode light_json(const ModelLight& light) {
    constexpr std::string_view types[] = {"directional", "point", "spot"};
    const float excess = std::max(std::ranges::max(light.color), 1.0F);
    Float3 color = light.color;
    for (float& channel : color) channel = std::max(channel / excess, 0.0F);
    DataNode json =
        DataNode::object({{"type", types[static_cast<std::size_t>(light.kind)]},
                          {"color", to_node(color)},
                          {"intensity", to_node(std::max(light.intensity * excess, 0.0F))}});
    if (light.range > 0.0F && light.kind != ModelLight::Kind::directional) {
        json.set("range", to_node(*light.range));
    }
    if (light.kind == ModelLight::Kind::spot) {
        constexpr float below_right_angle = 1.5707963F;
        const float outer = std::clamp(light.outer_cone, tiny, below_right_angle);
        const float inner = std::clamp(light.inner_cone, 0.0F, std::nextafter(outer, 0.0F));
        json.set("spot", DataNode::object({{"innerConeAngle", to_node(inner)},
                                           {"outerConeAngle", to_node(outer)}}));
    }
    return json;
}

} // namespace galley
