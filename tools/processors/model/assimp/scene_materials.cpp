// FBX has Phong's properties, and each authoring program adds its own for PBR. Assimp knows some by
// its usual keys and passes all on as `$raw.` ones.

#include "processors/model/assimp/source_scene.h"

#include <galley/core/text.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

struct TypedMap {
    aiTextureType type;
    MapKind kind;
};

/// The first that a material has wins. COLLADA's ambient map comes as a light map.
constexpr TypedMap typed_maps[] = {
    {aiTextureType_BASE_COLOR, MapKind::color},
    {aiTextureType_DIFFUSE, MapKind::color},
    {aiTextureType_OPACITY, MapKind::opacity},
    {aiTextureType_EMISSION_COLOR, MapKind::emissive},
    {aiTextureType_EMISSIVE, MapKind::emissive},
    {aiTextureType_NORMAL_CAMERA, MapKind::bump},
    {aiTextureType_NORMALS, MapKind::bump},
    {aiTextureType_HEIGHT, MapKind::bump},
    {aiTextureType_METALNESS, MapKind::metallic},
    {aiTextureType_MAYA_SPECULAR_ROUGHNESS, MapKind::roughness},
    {aiTextureType_DIFFUSE_ROUGHNESS, MapKind::roughness},
    {aiTextureType_SHININESS, MapKind::glossiness},
    {aiTextureType_AMBIENT_OCCLUSION, MapKind::occlusion},
};

/// In lower case. Assimp gives a value that was never asked for only by its raw key.
struct PbrKeys {
    std::string_view color, metallic, roughness;
};

constexpr PbrKeys pbr_keys[] = {
    {"$raw.3dsmax|main|basecolor", "$raw.3dsmax|main|metalness", "$raw.3dsmax|main|roughness"},
    {"$raw.3dsmax|parameters|base_color", "$raw.3dsmax|parameters|metalness",
     "$raw.3dsmax|parameters|roughness"},
    {"$raw.maya|basecolor", "$raw.maya|metalness", "$raw.maya|specularroughness"},
    {"$clr.base", "$mat.metallicfactor", "$mat.roughnessfactor"},
};

Wrap wrap_of(aiTextureMapMode mode) {
    if (mode == aiTextureMapMode_Mirror) return Wrap::mirror;
    return mode == aiTextureMapMode_Wrap ? Wrap::repeat : Wrap::clamp;
}

class MaterialReader {
public:
    MaterialReader(const aiScene& scene, const aiMesh& user, Warnings& warnings)
        : scene_(&scene), user_(&user), material_(scene.mMaterials[user.mMaterialIndex]),
          warnings_(&warnings) {
        for (const aiMaterialProperty* each :
             std::span(material_->mProperties, material_->mNumProperties)) {
            keys_.emplace(ascii_lower(each->mKey.C_Str()), each->mKey.C_Str());
        }
    }

    SourceMaterial read(bool is_blender_fbx) && {
        result_.name = string_of(material_->GetName());
        read_values(is_blender_fbx);
        read_maps(is_blender_fbx);
        return std::move(result_);
    }

private:
    /// `key` is in lower case: versions of one exporter differ in theirs.
    template <class T>
    [[nodiscard]] std::optional<T> get(std::string_view key, aiTextureType type = {}) const {
        const auto known = keys_.find(key);
        T value{};
        const bool is_there = known != keys_.end() &&
                              material_->Get(known->second, type, 0, value) == aiReturn_SUCCESS;
        return is_there ? std::optional(value) : std::nullopt;
    }

    [[nodiscard]] Float3 color(std::string_view key, const Float3& absent) const {
        const auto value = get<aiColor3D>(key);
        return value ? Float3{value->r, value->g, value->b} : absent;
    }

    void read_values(bool is_blender_fbx);
    void read_maps(bool is_blender_fbx);
    [[nodiscard]] SourceMap map_at(const aiString& path, aiTextureType type) const;

    const aiScene* scene_;
    const aiMesh* user_;
    const aiMaterial* material_;
    Warnings* warnings_;
    std::map<std::string, const char*, std::less<>> keys_;
    SourceMaterial result_;
};

void MaterialReader::read_values(bool is_blender_fbx) {
    result_.color = color("$clr.diffuse", result_.color);
    result_.emissive = color("$raw.3dsmax|main|emit_color", color("$clr.emissive", {}));
    result_.opacity = get<float>("$mat.opacity").value_or(1);
    result_.double_sided = get<int>("$mat.twosided").value_or(0) != 0;
    const float exponent = get<float>("$mat.shininess").value_or(0);
    const bool is_matte =
        get<int>("$mat.shadingm") == aiShadingMode_Gouraud || get<float>("$mat.shinpercent") == 0;
    result_.roughness = is_matte ? 1 : roughness_of_phong(exponent, color("$clr.specular", {}));
    if (is_blender_fbx) {
        result_.roughness = roughness_of_blender(exponent, 100);
        result_.metallic = get<float>("$mat.reflectivity").value_or(0);
    }
    for (const PbrKeys& keys : pbr_keys) {
        const std::optional<float> metallic = get<float>(keys.metallic);
        if (!metallic) continue;
        result_.color = color(keys.color, result_.color);
        result_.metallic = *metallic;
        result_.roughness = get<float>(keys.roughness).value_or(result_.roughness);
    }
    if (get<int>("$raw.3dsmax|main|useglossiness") == 1) result_.roughness = 1 - result_.roughness;
}

SourceMap MaterialReader::map_at(const aiString& path, aiTextureType type) const {
    SourceMap map = {.path = string_of(path)};
    const aiTexture* texture = path.length > 0 ? scene_->GetEmbeddedTexture(path.C_Str()) : nullptr;
    if (texture != nullptr && texture->mHeight == 0) {
        map.path = string_of(texture->mFilename);
        map.embedded = {reinterpret_cast<const std::uint8_t*>(texture->pcData), texture->mWidth};
    }
    const int set = get<int>("$tex.uvwsrc", type).value_or(0);
    if (set > 0 && user_->HasTextureCoords(static_cast<unsigned>(set))) {
        map.uv_set = static_cast<std::uint16_t>(set);
    }
    const auto wrap = [&](std::string_view key) {
        return wrap_of(static_cast<aiTextureMapMode>(get<int>(key, type).value_or(0)));
    };
    map.sampler = {.wrap_u = wrap("$tex.mapmodeu"), .wrap_v = wrap("$tex.mapmodev")};
    const aiUVTransform transform =
        get<aiUVTransform>("$tex.uvtrafo", type).value_or(aiUVTransform());
    map.offset = {transform.mTranslation.x, transform.mTranslation.y};
    map.scale = {transform.mScaling.x, transform.mScaling.y};
    if (transform.mRotation != 0) warnings_->add("the rotation of textures is left out", map.path);
    return map;
}

void MaterialReader::read_maps(bool is_blender_fbx) {
    std::set<std::string> used;
    const auto add = [&](MapKind kind, std::string_view key, aiTextureType type) {
        const std::optional<aiString> path = get<aiString>(key, type);
        if (!path || result_.maps.contains(kind)) return;
        used.insert(result_.maps.emplace(kind, map_at(*path, type)).first->second.path);
    };
    for (const auto [type, kind] : typed_maps) {
        const bool is_roughness = is_blender_fbx && kind == MapKind::glossiness;
        add(is_roughness ? MapKind::roughness : kind, "$tex.file", type);
    }
    const bool is_gloss = get<int>("$raw.3dsmax|main|useglossiness") == 1;
    add(is_gloss ? MapKind::glossiness : MapKind::roughness, "$raw.3dsmax|main|roughness_map|file",
        aiTextureType_UNKNOWN);

    // Sorted, since raw properties come in the order of a hash map.
    std::set<std::string> unused;
    for (const aiMaterialProperty* each :
         std::span(material_->mProperties, material_->mNumProperties)) {
        const std::string_view key = each->mKey.C_Str();
        aiString path;
        if ((key != "$tex.file" && !key.ends_with("|file")) ||
            material_->Get(each->mKey.C_Str(), each->mSemantic, each->mIndex, path) !=
                aiReturn_SUCCESS) {
            continue;
        }
        unused.insert(map_at(path, aiTextureType_UNKNOWN).path);
    }
    for (const std::string& path : unused) {
        if (!used.contains(path)) warnings_->add(unused_map_warning, path);
    }
}

} // namespace

std::vector<std::optional<SourceMaterial>> materials_of(const aiScene& scene, bool is_blender_fbx,
                                                        Warnings& warnings) {
    std::vector<std::optional<SourceMaterial>> materials(scene.mNumMaterials);
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        const unsigned index = mesh->mMaterialIndex;
        if (index >= materials.size() || materials[index]) continue;
        if (scene.mMaterials[index]->GetName() == aiString(AI_DEFAULT_MATERIAL_NAME)) continue;
        materials[index] = MaterialReader(scene, *mesh, warnings).read(is_blender_fbx);
    }
    return materials;
}

} // namespace galley
