#include "processors/model/gltf_stages.h"

#include <cmath>
#include <numbers>

namespace galley {
namespace {

/// Exporters write 0 for "none".
std::optional<float> if_positive(float value) {
    return value > 0 && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// `value` times `factor`.
float read_size(JsonValue value, float factor) {
    const auto size = if_positive(std::abs(value.required().number(1)) * factor);
    if (!size) value.fail("a camera's view cannot have this size");
    return size.value_or(1);
}

ModelCamera read_camera(JsonValue source) {
    const std::string_view type = source["type"].required().text();
    if (type != "perspective" && type != "orthographic") {
        source["type"].fail("it should be perspective or orthographic");
        return {};
    }
    const JsonValue lens = source[type].required();
    ModelCamera camera = {.near_plane = lens["znear"].required().number(0),
                          .far_plane = if_positive(lens["zfar"].number(0))};
    if (type == "perspective") {
        camera.height = read_size(lens["yfov"], 1);
        camera.aspect = if_positive(lens["aspectRatio"].number(0));
    } else {
        camera.projection = ModelCamera::Projection::orthographic;
        camera.height = read_size(lens["ymag"], 2); // the file has half of each
        camera.aspect = if_positive(read_size(lens["xmag"], 2) / camera.height);
    }
    return camera;
}

ModelLight read_light(JsonValue source) {
    ModelLight light = {.color = source["color"].numbers<3>({1, 1, 1}),
                        .intensity = source["intensity"].number(1),
                        .range = if_positive(source["range"].number(0))};
    const std::string_view type = source["type"].required().text();
    if (type == "directional") {
        light.kind = ModelLight::Kind::directional;
        light.range = std::nullopt;
    } else if (type == "spot") {
        light.kind = ModelLight::Kind::spot;
        light.inner_cone = source["spot"]["innerConeAngle"].number(0);
        light.outer_cone = source["spot"]["outerConeAngle"].number(std::numbers::pi_v<float> / 4);
    } else if (type != "point") {
        source["type"].fail("it should be directional, point or spot");
    }
    return light;
}

} // namespace

void import_cameras_and_lights(GltfFile& file, ImportedModel& model) {
    for (const JsonValue camera : file.cameras) model.cameras.push_back(read_camera(camera));
    for (const JsonValue light : file.lights) model.lights.push_back(read_light(light));
}

} // namespace galley
