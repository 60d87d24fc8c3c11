// How a document names its objects, for references and overrides. An object's key is its id; or its
// name, if no other object has that; or else the name with its number among its namesakes, as in
// `lamp~2`. So names alone do for most documents, and yet every object can be reached. An object
// inside an instance is the instance's key, a slash, and its key in the prefab.
#pragma once

#include <galley/core/result.h>

#include <span>
#include <vector>

namespace galley::text {

/// What a document says of one object.
struct Label {
    std::string_view id;
    std::string_view name;
};

/// The key of each of `labels`, all different. An id counts for nothing if it has a slash, or has
/// come before.
[[nodiscard]] std::vector<std::string> keys_for(std::span<const Label> labels);

/// `wanted`, at `place`, is none of the `keys` of the objects in `scope`, such as "this document".
[[nodiscard]] Error no_such_object(std::string_view wanted, std::span<const std::string_view> keys,
                                   std::string_view scope, Position place);

/// "; did you mean 'x'?" if one of `candidates` is near `word`, and otherwise nothing.
[[nodiscard]] std::string suggestion(std::string_view word,
                                     std::span<const std::string_view> candidates);

} // namespace galley::text
