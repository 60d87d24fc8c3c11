// The objects, folders and overrides of a document as one checked list, in the document's order.
#pragma once

#include <galley_internal/data/read_options.h>
#include <galley_internal/scene/scene_tree.h>

#include "scene/text_keys.h"

namespace galley::text {

struct Part {
    enum class Role : std::uint8_t { object, instance, folder, override };

    Role role = Role::object;
    DataNode* node = nullptr;
    std::optional<std::size_t> parent = {}; ///< for an override, its instance
    PartKeys keys = {};
    DataNode unknown_keys = {};
    std::vector<std::size_t> overrides = {}; ///< of an instance
    std::string key = {};                    ///< of an object or an instance: see text_naming.h

    /// Whether it is, or lies in, something editor-only that cooking does not look at.
    bool left_out = false;

    /// Where the value of its key `name` is, which it must have.
    [[nodiscard]] Position position_of(std::string_view name) const {
        return node->find(name)->position();
    }
};

/// The parts of `tree`, which they point into. They have no `key` yet.
[[nodiscard]] Result<std::vector<Part>> parts_of(SceneTree& tree, LoadPurpose purpose);

/// Gives them their keys, once each instance has the name that it inherits.
[[nodiscard]] Result<void> give_keys(std::vector<Part>& parts);

/// Reads the keys of `node`, less its nested lists, into the struct of `type` at `keys`, and gives
/// those that the struct lacks.
[[nodiscard]] Result<DataNode> read_keys(const TypeInfo& type, const DataNode& node, void* keys,
                                         const ReadOptions& options);

} // namespace galley::text
