#pragma once

#include "processors/model/imported_model.h"

#include <galley/data/type.h>

namespace galley {

/// The axis of a source that points up.
enum class UpAxis : std::uint8_t { automatic, x, y, z, minus_x, minus_y, minus_z };

/// Whether a source's x, y and z lie as thumb, first and second finger of the right or left hand.
enum class Handedness : std::uint8_t { automatic, right, left };

/// The name of the section of `ModelSettings`.
inline constexpr std::string_view model_section = "model";

/// The section `model` of rules and sidecars.
struct ModelSettings {
    std::optional<double> metres_per_unit = {}; ///< left to the source if not set
    UpAxis up = UpAxis::automatic;
    Handedness handedness = Handedness::automatic;
    std::string material = {}; ///< empty for plain materials
};

/// The words and keys by which documents know these types.
void describe(EnumType<UpAxis>& type);
void describe(EnumType<Handedness>& type);
void describe(StructType<ModelSettings>& type);

/// What a source says of its space, but for what `settings` say in its place.
[[nodiscard]] SourceSpace overridden(SourceSpace space, const ModelSettings& settings);

} // namespace galley
