#include "runtime/loaders.h"

#include <galley/core/text.h>
#include <galley/runtime/assets.h>

namespace galley {
namespace {

template <class View>
Result<std::shared_ptr<const void>> open_view(Bytes payload) {
    GALLEY_LET(const View view, View::open(payload));
    return std::make_shared<View>(view);
}

Result<std::shared_ptr<const void>> open_raw(Bytes payload) {
    return std::make_shared<Raw>(Raw{payload});
}

constexpr Loader loaders[] = {
    {Texture::type, open_view<Texture>},     {Atlas::type, open_view<Atlas>},
    {Mesh::type, open_view<Mesh>},           {Model::type, open_view<Model>},
    {Material::type, open_view<Material>},   {MaterialInstance::type, open_view<MaterialInstance>},
    {Collision::type, open_view<Collision>}, {Skeleton::type, open_view<Skeleton>},
    {Animation::type, open_view<Animation>}, {Shader::type, open_view<Shader>},
    {Sound::type, open_view<Sound>},         {Font::type, open_view<Font>},
    {Level::type, open_view<Level>},         {Prefab::type, open_view<Prefab>},
    {Data::type, open_view<Data>},           {Raw::type, open_raw},
};

} // namespace

const Loader* loader_for(TypeCode code) {
    for (const Loader& loader : loaders) {
        if (loader.type().code == code) return &loader;
    }
    return nullptr;
}

Result<void> check_type(TypeCode wanted, TypeCode cooked) {
    if (wanted == any_type || wanted == cooked) return {};
    return Error{ErrorCode::wrong_type,
                 concat("it was asked for as ", wanted.text(), ", and is ", cooked.text())};
}

Result<void> check_type(const AssetType& wanted, const AssetType& cooked) {
    GALLEY_TRY(check_type(wanted.code, cooked.code));
    if (wanted == cooked) return {};
    const auto format_of = [&](const AssetType& type) {
        if (wanted.version != cooked.version) return concat("version ", type.version);
        return concat("signature ", type.signature.hex().substr(0, 8));
    };
    return Error{ErrorCode::unsupported,
                 concat("it is ", cooked.code.text(), " of ", format_of(cooked),
                        ", and this program reads ", format_of(wanted),
                        ": cook it with the Galley that the program was built with")};
}

} // namespace galley
