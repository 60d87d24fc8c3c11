// The components of one part of a document, on their way into a world.
#pragma once

#include <galley_internal/data/read_options.h>
#include <galley_internal/scene/scene_tree.h>

namespace galley::text {

/// Components that have been checked, so that adding them cannot fail.
class Components {
public:
    /// `nodes` are used up. They amend the components that `amended` has in `world`, if it has any.
    /// `options` says how references and unknown things are treated.
    [[nodiscard]] static Result<Components> read(std::span<DataNode> nodes, const World& world,
                                                 Entity amended, SceneSources& sources,
                                                 ReadOptions options);

    /// What is unknown goes into the entity's `Authoring`.
    void add_to(World& world, Entity entity) &&;

private:
    struct Known {
        const TypeInfo* type;
        DataNode canonical;
        DataNode given; ///< of an override that is to be saved again: see `given_fields`
    };

    std::vector<Known> known_;
    std::vector<DataNode> unknown_;
    bool is_for_editing_ = false;
};

/// Takes the components called `names` from `entity`. One that it lacks is an error.
[[nodiscard]] Result<void> remove_components(World& world, Entity entity,
                                             std::span<const DataNode> names,
                                             SceneSources& sources);

} // namespace galley::text
