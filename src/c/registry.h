#pragma once

#include "c/asset.h"

#include <galley/runtime/registry.h>

struct GalleyRegistry {
    std::shared_ptr<galley::c::Hooks> hooks; ///< outlives `assets`
    galley::Registry assets;
    std::vector<galley::MountId> mounts = {};

    // What the last calls have lent to the game.
    std::string resolved = {};
    std::vector<std::string> labelled = {};
    std::vector<GalleyText> labelled_texts = {};
};

namespace galley::c {

/// A call into a registry. While it lives, the game's callbacks cannot start another.
class Entered {
public:
    /// Whether a loader's `upload` may make the call.
    enum class InUpload : std::uint8_t { refused, allowed };

    explicit Entered(GalleyRegistry* registry, InUpload in_upload = InUpload::refused);

    /// For a call about `asset`, which must be one of that registry's.
    Entered(GalleyRegistry* registry, const GalleyAsset* asset);

    Entered(const Entered&) = delete;
    Entered& operator=(const Entered&) = delete;
    ~Entered();

    /// Whether the call may go on.
    [[nodiscard]] GalleyStatus status() const { return status_; }
    explicit operator bool() const { return status_ == GALLEY_OK; }

private:
    Hooks* hooks_ = nullptr;
    Hooks::Phase before_ = Hooks::Phase::game;
    GalleyStatus status_ = GALLEY_ERROR_ARGUMENT;
};

} // namespace galley::c
