// How a document names its objects, for references and overrides. An object's key is its id; or its
// name, if no other object has that; or else the name with its number among its namesakes, as in
// `lamp~2`. So names alone do for most documents, and yet every object can be reached. An object
// inside an instance is the instance's key, a slash, and its key in the prefab.
//
// A cooked prefab does not spell those paths out, which would take space for each level of each
// entity. It has an entity's own key, after a slash for each instance that the entity lies in. The
// top of a variant counts as no instance, so that its users name objects as the original's do.
#pragma once

#include <galley/data/data_node.h>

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

/// `wanted`, at `place`, is the key of none of the `objects` in `scope`, such as "this document".
/// They have their keys as their ids.
[[nodiscard]] Error no_such_object(std::string_view wanted, std::span<const Label> objects,
                                   std::string_view scope, Position place);

/// An error unless the string `text` is an address, which is all that a game knows an asset by.
[[nodiscard]] Result<void> check_is_address(const DataNode& text);

} // namespace galley::text
