// The fields of a document's text that name an object inside an instance, as in `port/lamp`. They
// hold only while the instance's prefab has that object.

#pragma once

#include <galley_internal/scene/scene_tree.h>

#include <map>

namespace galley::editor {

/// It points into the tree, and lasts until a part or a component of that comes or goes.
class InnerReferences {
public:
    struct Reference {
        std::string instance; ///< its key in the document
        std::string object;   ///< its key in the prefab
        DataNode* field = nullptr;
    };

    InnerReferences(SceneTree& tree, SceneSources& sources);

    /// Those into the instance with this id or name, and into its namesakes, such as `port~2`.
    [[nodiscard]] std::span<const Reference> into(std::string_view instance) const;

private:
    void add(const TypeInfo& type, DataNode& value);

    std::map<std::string, std::vector<Reference>, std::less<>> by_instance_;
};

/// The id of `object`, or else its name, or else `inherited`, the name of its prefab's top.
[[nodiscard]] std::string_view id_or_name(const DataNode& object, std::string_view inherited);

} // namespace galley::editor
