#pragma once

#include "program.h"

/// A model that plays one of its clips.
class Actor {
public:
    /// Starts to load the model. With no `clip`, it plays the first. `assets` must outlive this.
    Actor(galley::Registry& assets, std::string_view address, std::string clip);

    /// Once a frame, after the registry's update. Tells whether it can be drawn, or why it never
    /// can.
    [[nodiscard]] galley::Result<bool> update();

    /// Needs `update` to have given true.
    void draw(const Program& program, double seconds);

    /// Of the model at rest.
    [[nodiscard]] const galley::Bounds& bounds() const { return model_->bounds(); }

private:
    /// One part of the mesh at one node. Each Ref but the mesh's may be empty.
    struct Draw {
        std::size_t node = 0, part = 0;
        galley::Ref<GpuMesh> mesh;
        galley::Ref<galley::Skeleton> skeleton = {};
        galley::Ref<galley::MaterialInstance> material = {};
        galley::Ref<GpuTexture> texture = {};
    };

    void add_draws(std::size_t node_index);
    [[nodiscard]] galley::Result<void> load_clip();

    galley::Registry& assets_;
    galley::Ref<galley::Model> model_;
    std::string clip_name_;
    galley::Ref<galley::Animation> clip_;
    std::uint32_t generation_ = 0; ///< of the model, when `draws_` was made
    std::vector<Draw> draws_;
    std::vector<galley::Transform> pose_;
    std::vector<galley::Matrix4> matrices_, palette_;
};
