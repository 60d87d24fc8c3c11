#include "c/asset.h"

#include "c/views.h"

using namespace galley;
using namespace galley::c;

namespace {

/// What the asset's loader has made, if it is ready and that is a `T`.
template <class T>
const T* object_of(const AnyRef& ref) {
    return ref.as<T>().empty() ? nullptr : static_cast<const T*>(ref.object());
}

const GameObject* game_object_of(const GalleyAsset& asset) {
    return asset.lent != nullptr ? asset.lent : object_of<GameObject>(asset.ref);
}

} // namespace

template <class View>
GalleyStatus c::find_view(const GalleyAsset* asset, const View*& view) {
    GALLEY_C_TRY(galley_asset_status(asset, nullptr));
    const GameObject* made = game_object_of(*asset);
    view = made != nullptr ? std::get_if<View>(&made->view) : object_of<View>(asset->ref);
    if (view == nullptr) return GALLEY_ERROR_WRONG_TYPE;
    return made == nullptr || made->has_bytes ? GALLEY_OK : GALLEY_ERROR_UPLOADED;
}

namespace galley::c {

template GalleyStatus find_view(const GalleyAsset*, const Texture*&);
template GalleyStatus find_view(const GalleyAsset*, const TextureIndex*&);
template GalleyStatus find_view(const GalleyAsset*, const Atlas*&);
template GalleyStatus find_view(const GalleyAsset*, const Mesh*&);
template GalleyStatus find_view(const GalleyAsset*, const Model*&);
template GalleyStatus find_view(const GalleyAsset*, const Collision*&);
template GalleyStatus find_view(const GalleyAsset*, const Skeleton*&);
template GalleyStatus find_view(const GalleyAsset*, const Animation*&);
template GalleyStatus find_view(const GalleyAsset*, const Shader*&);
template GalleyStatus find_view(const GalleyAsset*, const Material*&);
template GalleyStatus find_view(const GalleyAsset*, const MaterialInstance*&);
template GalleyStatus find_view(const GalleyAsset*, const Sound*&);
template GalleyStatus find_view(const GalleyAsset*, const SoundIndex*&);
template GalleyStatus find_view(const GalleyAsset*, const Font*&);
template GalleyStatus find_view(const GalleyAsset*, const Data*&);

template <>
GalleyStatus find_view(const GalleyAsset* asset, const SceneView*& view) {
    const Level* level = nullptr;
    const GalleyStatus as_level = find_view(asset, level);
    view = level;
    if (as_level != GALLEY_ERROR_WRONG_TYPE) return as_level;
    const Prefab* prefab = nullptr;
    const GalleyStatus as_prefab = find_view(asset, prefab);
    view = prefab;
    return as_prefab;
}

} // namespace galley::c

GalleyStatus galley_asset_status(const GalleyAsset* asset, GalleyError* error) {
    if (asset == nullptr) return report(error, GALLEY_ERROR_ARGUMENT);
    if (asset->lent != nullptr || asset->ref.ready()) return report(error, GALLEY_OK);
    if (asset->ref.failed()) return report(error, asset->ref.error());
    return report(error, GALLEY_ERROR_PENDING);
}

GalleyStatus galley_asset_info(const GalleyAsset* asset, GalleyAssetInfo* info, uint32_t size) {
    if (!clear(info, size) || asset == nullptr) return GALLEY_ERROR_ARGUMENT;
    if (asset->lent != nullptr) {
        return put({.address = to_c(asset->lent_bytes.address),
                    .bytes = to_c(asset->lent_bytes.bytes),
                    .type = to_c(asset->lent->type),
                    .version = asset->lent_bytes.type.version},
                   info, size);
    }
    const GameObject* made = game_object_of(*asset);
    return put({.address = to_c(asset->ref.address()),
                .bytes = to_c(asset->ref.bytes()),
                .object = made != nullptr ? made->object.get() : nullptr,
                .type = to_c(asset->ref.type()),
                .generation = asset->ref.generation()},
               info, size);
}

GalleyAsset* galley_asset_clone(const GalleyAsset* asset) {
    return asset == nullptr || asset->lent != nullptr ? nullptr : new GalleyAsset(*asset);
}

void galley_asset_release(GalleyAsset* asset) {
    if (asset != nullptr && asset->lent == nullptr) delete asset;
}
