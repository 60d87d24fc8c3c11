#include "processors/model/assimp/mtl_library.h"
#include "processors/model/assimp/obj_outline.h"
#include "processors/model/assimp/source_scene.h"
#include "processors/model/exchange_formats.h"

#include <galley/core/text.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

/// A library that is not where `name` says is looked for beside the source, and then under the
/// source's own name, since the two are often renamed together.
std::optional<Found> find_library(Context& context, std::string_view name) {
    if (std::optional<Found> found = context.find(name)) return found;
    std::optional<Found> found = context.find(name.substr(name.find_last_of("/\\") + 1));
    if (!found) {
        const std::string_view own = context.source_name();
        found = context.find(concat(own.substr(0, own.rfind('.')), ".mtl"));
    }
    if (found) found->exact = false;
    return found;
}

/// Nothing if there is none, so that its materials are not missed one by one as well.
Result<std::optional<MaterialLibrary>> read_libraries(Context& context, std::string_view text,
                                                      std::span<const std::string_view> names) {
    std::optional<MaterialLibrary> library;
    std::set<std::string_view> seen;
    for (const std::string_view name : names) {
        if (!seen.insert(name).second) continue;
        const std::optional<Found> found = find_library(context, name);
        if (!found || !found->exact) {
            context.report({.severity = Severity::warning,
                            .position = position_in(text, name),
                            .message = concat("there is no ", name, "; using ",
                                              found ? found->path : "grey materials"),
                            .help = "spell the path as it is on disk, relative to the model"});
        }
        if (!found) continue;
        GALLEY_LET(const Bytes file, context.read(found->path));
        if (!library) library.emplace();
        if (const Result<void> read = read_mtl(file, found->path, *library); !read) {
            context.report(to_diagnostic(read.error(), found->path));
        }
    }
    return library;
}

SourceMaterial material_named(std::string_view name, const std::optional<MaterialLibrary>& library,
                              std::string_view text, Warnings& warnings) {
    if (!library) return {.name = std::string(name)};
    const auto found = library->find(name);
    if (found == library->end()) {
        warnings.add("materials that no library has are grey", name, position_in(text, name));
        return {.name = std::string(name)};
    }
    const SourceMaterial& material = found->second.material;
    for (const SourceMap& map : found->second.unused_maps) {
        const auto is_same = [&](const auto& used) { return used.second.path == map.path; };
        if (std::ranges::any_of(material.maps, is_same)) continue;
        warnings.add(unused_map_warning, map.path, map.position, map.file);
    }
    return material;
}

/// Gives the meshes of one smoothing group normals that are shared where their corners meet.
void smooth(std::span<aiMesh* const> meshes) {
    std::map<aiVector3D, Vector> sums;
    for (const aiMesh* mesh : meshes) {
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
            if (face.mNumIndices != 3) continue;
            const auto at = [&](unsigned i) {
                const aiVector3D& v = mesh->mVertices[face.mIndices[i]];
                return Vector(v.x, v.y, v.z);
            };
            const Vector area = (at(1) - at(0)) ^ (at(2) - at(0));
            for (unsigned i = 0; i < 3; ++i) sums[mesh->mVertices[face.mIndices[i]]] += area;
        }
    }
    for (aiMesh* mesh : meshes) {
        if (mesh->mNormals == nullptr) mesh->mNormals = new aiVector3D[mesh->mNumVertices];
        for (unsigned i = 0; i < mesh->mNumVertices; ++i) {
            const auto [x, y, z] = Vector(sums[mesh->mVertices[i]]).NormalizeSafe();
            mesh->mNormals[i] = {static_cast<float>(x), static_cast<float>(y),
                                 static_cast<float>(z)};
        }
    }
}

std::string name_of(const ObjRun& run) {
    if (run.object.empty() || run.group.starts_with(run.object)) return std::string(run.group);
    return concat(run.object, run.group.empty() ? "" : ".", run.group);
}

} // namespace

Result<SourceScene> read_obj(Context& context, Warnings& warnings) {
    GALLEY_LET(const std::string text, decode_legacy_text(context.source()));
    GALLEY_LET(const ObjOutline outline, outline_obj(text, warnings));
    GALLEY_LET(const auto library, read_libraries(context, text, outline.libraries));
    SourceScene scene = {.materials = {std::nullopt}};
    GALLEY_LET(scene.assimp, read_with_assimp(bytes_of(outline.geometry), "obj", warnings));
    const aiNode& root = *scene.assimp->mRootNode;
    if (root.mNumChildren != outline.runs.size()) {
        return Error{ErrorCode::invalid, "Assimp has lost some of the file's groups"};
    }

    std::map<std::string, std::size_t> nodes;
    std::map<std::string_view, std::size_t> materials = {{"", 0}};
    std::map<std::pair<std::string_view, std::string_view>, std::vector<aiMesh*>> smoothed;
    for (std::size_t i = 0; i < outline.runs.size(); ++i) {
        const ObjRun& run = outline.runs[i];
        const auto [node, is_new_node] = nodes.try_emplace(name_of(run), nodes.size());
        if (is_new_node) scene.nodes.push_back({.name = node->first});
        const auto [material, is_new] = materials.try_emplace(run.material, materials.size());
        if (is_new)
            scene.materials.emplace_back(material_named(run.material, library, text, warnings));
        for (const unsigned part :
             std::span(root.mChildren[i]->mMeshes, root.mChildren[i]->mNumMeshes)) {
            aiMesh* mesh = scene.assimp->mMeshes[part];
            mesh->mMaterialIndex = static_cast<unsigned>(material->second);
            scene.nodes[node->second].parts.push_back(part);
            if (!run.smoothing.empty()) smoothed[{run.object, run.smoothing}].push_back(mesh);
        }
    }
    for (const auto& [group, meshes] : smoothed) smooth(meshes);
    return scene;
}

} // namespace galley
