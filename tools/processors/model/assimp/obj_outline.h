// Assimp misreads much that is ordinary in OBJ, and in silence: it skips an indented line and a
// vertex that starts with `.5`, cuts a name at its first space, and gives an error no line. So it
// is given only geometry, checked and spelled in one way, in runs that have numbers for names.

#pragma once

#include "processors/model/assimp/warnings.h"

namespace galley {

/// Elements in a row that agree in all this, and in the attributes of their corners.
struct ObjRun {
    std::string_view object, group;
    std::string_view material; ///< empty for none
    std::string_view
        smoothing; ///< the group whose faces share normals; empty if they have their own
};

/// Its views point into the source's text.
struct ObjOutline {
    std::string geometry; ///< OBJ, in which the group `i` is `runs[i]`
    std::vector<ObjRun> runs;
    std::vector<std::string_view> libraries;
};

/// `text` is from `decode_text`. An error has its place.
[[nodiscard]] Result<ObjOutline> outline_obj(std::string_view text, Warnings& warnings);

/// The place of `part`, which points into `text`.
[[nodiscard]] Position position_in(std::string_view text, std::string_view part);

} // namespace galley
