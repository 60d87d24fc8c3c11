// Fragments that processors leave for each other, or for people. They are `RAW`, and a pack has one
// only if an asset refers to it.
//
// A pack is planned from a catalog, which names no processor. So each is known by its name and by
// the type of the output that it belongs to: a plugin's `#shape` is the game's, like any other.

#pragma once

#include <galley/core/type_code.h>

namespace galley {

struct CookOnlyFragment {
    TypeCode of;
    std::string_view name;
};

/// Only cube maps and arrays have it. It says how many faces and layers they have, so who asks for
/// it learns that a texture is flat without depending on its pixels.
inline constexpr CookOnlyFragment shape_fragment = {"T2D", "shape"};

/// The source that was generated from a material graph.
inline constexpr CookOnlyFragment graph_source_fragment = {"MAT", "hlsl"};

/// The names that a material graph declares in vain.
inline constexpr CookOnlyFragment unused_names_fragment = {"MAT", "unused"};

inline constexpr CookOnlyFragment cook_only_fragments[] = {shape_fragment, graph_source_fragment,
                                                           unused_names_fragment};

} // namespace galley
