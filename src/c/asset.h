#pragma once

#include "c/hooks.h"

#include <galley/runtime/assets.h>
#include <galley/runtime/loader.h>

namespace galley::c {

/// Nothing for a type that is not built in.
using AnyView = std::variant<std::monostate, Texture, Atlas, Mesh, Model, Collision, Skeleton,
                             Animation, Shader, Material, MaterialInstance, Sound, Font, Level,
                             Prefab, Data, Raw, TextureIndex, SoundIndex>;

/// Whether assets of `type` can be streamed.
[[nodiscard]] inline bool has_head(GalleyType type) {
    return type == GALLEY_TYPE_TEXTURE || type == GALLEY_TYPE_SOUND;
}

using LoaderCallbacks = std::shared_ptr<const Callbacks<GalleyLoader>>;

/// What a loader of the game's has made of an asset.
struct GameObject {
    struct Destroy {
        LoaderCallbacks loader;
        void operator()(void* held) const;
    };

    TypeCode type;
    AnyView view;
    bool has_bytes = true; ///< otherwise `view` only tells its class
    std::unique_ptr<void, Destroy> object;
};

/// A loader that calls the game's. `hooks` are those of its registry.
[[nodiscard]] Loader<GameObject> loader_of(const GalleyLoader& given, Hooks& hooks);

} // namespace galley::c

/// A reference that the game owns, or an asset that is lent to one step of its loader.
struct GalleyAsset {
    std::shared_ptr<galley::c::Hooks> hooks = {}; ///< outlives `ref`, and tells whose that is
    galley::AnyRef ref = {};

    const galley::c::GameObject* lent = nullptr;
    galley::AssetBytes lent_bytes = {};
};
