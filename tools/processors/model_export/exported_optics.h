// Cameras and lights. Other formats allow numbers that glTF does not; each becomes the nearest that
// it does.

#pragma once

#include <galley/data/data_node.h>
#include <galley/formats/model.h>

namespace galley {

/// An item of `cameras`.
[[nodiscard]] DataNode camera_json(const ModelCamera& camera);

/// An item of the `lights` of KHR_lights_punctual.
[[nodiscard]] DataNode light_json(const ModelLight& light);

} // namespace galley
