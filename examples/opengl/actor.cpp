#include "actor.h"

#include <galley/formats/pose.h>

Actor::Actor(galley::Registry& assets, std::string_view address, std::string clip)
    : assets_(assets), model_(assets.load<galley::Model>(address)), clip_name_(std::move(clip)) {}

galley::Result<bool> Actor::update() {
    if (model_.failed()) return model_.error();
    if (clip_.failed()) return clip_.error();
    // The generation also rises when a mesh, a material or a texture of the model is swapped.
    if (generation_ != model_.generation()) {
        generation_ = model_.generation();
        draws_.clear();
        for (std::size_t node = 0; node < model_->node_count(); ++node) add_draws(node);
        pose_.resize(model_->total_node_count());
        matrices_.resize(pose_.size());
        GALLEY_TRY(load_clip());
    }
    return model_.ready() && !clip_.loading();
}

// A model is ready only when all that it needs is, so each of these loads is ready at once.
void Actor::add_draws(std::size_t node_index) {
    const galley::ModelNode node = model_->node(node_index);
    if (!node.mesh) return;
    const auto mesh = assets_.load<GpuMesh>(model_->mesh(*node.mesh).address);
    for (std::size_t part = 0; part < mesh->parts.size(); ++part) {
        Draw& draw = draws_.emplace_back(Draw{.node = node_index, .part = part, .mesh = mesh});
        if (node.skeleton)
            draw.skeleton =
                assets_.load<galley::Skeleton>(model_->skeleton(*node.skeleton).address);
        if (mesh->parts[part].material.empty()) continue;
        draw.material = assets_.load<galley::MaterialInstance>(mesh->parts[part].material);
        if (const auto slot = draw.material->find_slot("base_color"))
            draw.texture = assets_.load<GpuTexture>(slot->texture);
    }
}

// A clip is not loaded with its model, so this load may take some frames.
galley::Result<void> Actor::load_clip() {
    std::optional<galley::ModelAsset> clip;
    if (!clip_name_.empty()) {
        clip = model_->find_animation(clip_name_);
        if (!clip) return galley::Error{.message = "the model has no clip named " + clip_name_};
    } else if (model_->animation_count() > 0) {
        clip = model_->animation(0);
    }
    clip_ =
        clip ? assets_.load<galley::Animation>(clip->address) : galley::Ref<galley::Animation>();
    return {};
}

void Actor::draw(const Program& program, double seconds) {
    set_rest_pose(*model_, pose_);
    if (clip_.ready()) sample_nodes(*clip_, clip_->at(seconds, galley::Playback::loop), pose_);
    to_model_space(*model_, pose_, matrices_);

    for (const Draw& draw : draws_) {
        if (draw.skeleton.ready()) {
            palette_.resize(draw.skeleton->joint_count());
            skin_from_nodes(*draw.skeleton, matrices_, palette_);
        } else {
            palette_.assign(1, matrices_[draw.node]);
        }
        glFrontFace(model_->node(draw.node).mirrored ? GL_CW : GL_CCW);
        program.set_palette(palette_);
        program.set_surface(draw.material.ready() ? &*draw.material : nullptr,
                            draw.texture.ready() ? &*draw.texture : nullptr);
        program.draw(*draw.mesh, draw.mesh->parts[draw.part]);
    }
}
