#pragma once

#include "cook/interface/context.h"
#include <galley/core/function_ref.h>
#include <galley/formats/material_instance.h>

#include <map>

namespace galley {

/// Refers to the texture in the slot with this name, and gives its address.
using ReferToSlot = FunctionRef<Result<std::string>(std::string_view slot)>;

/// The `texture.role` of each slot of `parent` that has one, by the slot's name. Return any error
/// as it is.
[[nodiscard]] Result<std::map<std::string_view, std::string_view>>
slot_roles(Context& context, std::string_view parent);

/// A `MIN` payload that is an instance of `parent`, the path or the address of a material or an
/// instance, with those of the values and textures of `plain` that it has a place for. The
/// addresses in `plain` are not looked at. Its alpha mode counts if `parent` is opaque, and its
/// sidedness if that culls backs. Emit it next, since its references have been made. Return any
/// error as it is.
[[nodiscard]] Result<Buffer> map_to_instance(Context& context, std::string_view parent,
                                             const MaterialInstanceContent& plain,
                                             ReferToSlot refer_to_slot);

} // namespace galley
