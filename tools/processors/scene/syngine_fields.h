// The attributes of a Syngine object or component against the fields that we have. What has no
// field is kept and cannot be refused, so a slip of the pen gets a warning here or nowhere.

#pragma once

#include "processors/scene/syngine_numbering.h"

namespace galley {

/// What becomes of a value that its field cannot hold.
enum class Misfits : std::uint8_t {
    refused, ///< it is taken all the same, for `load_scene` to refuse
    kept,    ///< it stays behind, with a warning
};

/// Moves the attributes of `theirs` that `type` has a field for into a component of ours.
[[nodiscard]] DataNode take_fields(Context& context, DataNode& theirs, const TypeInfo& type,
                                   const SyngineId& id, Misfits misfits);

/// Warns of each name in `theirs` that is nearly one of the fields of `type` or an element of an
/// object, unless the engine writes it. `set` is where they are kept: `GameObject`, `Light`.
void warn_of_misspellings(Context& context, const DataNode& theirs, const TypeInfo& type,
                          std::string_view set);

} // namespace galley
