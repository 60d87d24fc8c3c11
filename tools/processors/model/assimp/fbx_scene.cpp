#include "processors/model/assimp/source_scene.h"
#include "processors/model/exchange_formats.h"
#include "processors/model/wavefront_text.h"

#include <galley/core/text.h>
#include <galley/core/text_file.h>

#include <assimp/commonMetaData.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

/// In the name of each node that Assimp adds for a pivot, an offset or the like.
constexpr std::string_view helper_mark = "_$AssimpFbx$_";

/// What stands after the mark; empty for one of the author's nodes.
std::string_view helper_kind(const aiNode& node) {
    const std::string_view name = node.mName.C_Str();
    const std::size_t at = name.rfind(helper_mark);
    return at == name.npos ? "" : name.substr(at + helper_mark.size());
}

template <class T>
T setting(const aiMetadata* metadata, const std::string& key, T absent) {
    if (metadata != nullptr) metadata->Get(key, absent);
    return absent;
}

Result<void> check_version(Bytes file, bool is_binary) {
    constexpr std::size_t binary_version_at = 23;
    constexpr std::string_view key = "FBXVersion:";
    double version = 0;
    if (is_binary && fits(binary_version_at, 4, file.size())) {
        version = load<std::uint32_t>(&file[binary_version_at]);
    } else if (const std::size_t at = text_of(file).find(key); at != std::string_view::npos) {
        Statement value = {.rest = trimmed(text_of(file).substr(at + key.size(), 16))};
        version = value.take_number().value_or(0);
    }
    constexpr double oldest = 7100;
    if (version == 0 || version >= oldest) return {};
    return Error{ErrorCode::unsupported,
                 concat("FBX ", version, " cannot be read: export it again as FBX 2011 (7100) or later")};
}

Result<SourceSpace> space_of(const aiScene& scene) {
    SourceSpace space = {setting(scene.mMetaData, "UnitScaleFactor", 1.0F) / 100.0, {}};
    const std::string keys[] = {"CoordAxis", "UpAxis", "FrontAxis"};
    for (std::size_t ours = 0; ours < 3; ++ours) {
        const auto theirs = static_cast<std::size_t>(
            setting(scene.mMetaData, keys[ours], static_cast<std::int32_t>(ours)));
        if (theirs >= 3 || space.axes[theirs] != Float3()) {
            return Error{ErrorCode::invalid,
                         concat("GlobalSettings: ", keys[ours], " is no axis, or is another's")};
        }
        space.axes[theirs][ours] = setting(scene.mMetaData, keys[ours] + "Sign", 1) < 0 ? -1 : 1;
    }
    if (std::isfinite(space.metres_per_unit) && space.metres_per_unit > 0) return space;
    return Error{ErrorCode::invalid, "GlobalSettings: UnitScaleFactor is not above zero"};
}

/// Folds each chain of helpers into the node that it leads to. A geometric transform is for the
/// node's mesh alone, so it is taken out of the chain, and the helpers that undo it are dropped.
std::vector<SourceNode> nodes_of(const aiScene& scene, bool keeps_mesh_names) {
    std::vector<SourceNode> nodes;
    std::vector<std::pair<const aiNode*, SourceNode>> waiting;
    const auto wait_for_children = [&](const aiNode& node, const SourceNode& start) {
        for (unsigned i = node.mNumChildren; i-- > 0;) waiting.emplace_back(node.mChildren[i], start);
    };
    wait_for_children(*scene.mRootNode, {});
    while (!waiting.empty()) {
        auto [source, node] = std::move(waiting.back());
        waiting.pop_back();
        const std::string_view kind = helper_kind(*source);
        if (!kind.starts_with("Geometric")) {
            node.links.push_back(source);
        } else if (!kind.ends_with("Inverse")) {
            node.mesh_transform *= Matrix(source->mTransformation);
        }
        if (!kind.empty()) {
            wait_for_children(*source, node);
            continue;
        }
        node.name = string_of(source->mName);
        node.parts.assign(source->mMeshes, source->mMeshes + source->mNumMeshes);
        if (!node.parts.empty() && keeps_mesh_names) {
            node.mesh_name = string_of(scene.mMeshes[node.parts[0]]->mName);
        }
        wait_for_children(*source, {.parent = static_cast<std::uint32_t>(nodes.size())});
        nodes.push_back(std::move(node));
    }
    return nodes;
}

double size_of(const SourceNode& node) {
    Matrix matrix;
    for (const aiNode* link : node.links) matrix *= Matrix(link->mTransformation);
    return std::abs(matrix.Determinant());
}

/// By default Blender says that a file is in centimetres, writes metres, and scales each root by
/// 100. Undoing both leaves the model as it is, and each mesh the right size on its own. Gives the
/// factor for lengths that no node scales.
float undo_blender_scale(SourceScene& scene) {
    int votes = 0;
    for (const SourceNode& node : scene.nodes) {
        if (!node.parent) votes += size_of(node) > 10 * 10 * 10 ? 1 : -1;
    }
    if (scene.space.metres_per_unit != 0.01 || votes <= 0) return 1;
    scene.space.metres_per_unit = 1;
    for (SourceNode& node : scene.nodes) {
        if (!node.parent) Matrix::Scaling(aiVector3t<double>(0.01), node.before);
    }
    return 0.01F;
}

std::optional<ModelCamera> camera_of(const aiCamera& camera, float scale, Warnings& warnings) {
    // Assimp gives half of an FBX camera's angle.
    const ModelCamera result = {
        .height = 2 * std::atan(std::tan(camera.mHorizontalFOV) / camera.mAspect),
        .aspect = camera.mAspect,
        .near_plane = camera.mClipPlaneNear * scale,
        .far_plane = camera.mClipPlaneFar * scale};
    if (result.height > 0 && result.near_plane > 0 && result.far_plane > result.near_plane &&
        std::isfinite(camera.mAspect + camera.mClipPlaneFar)) {
        return result;
    }
    warnings.add("cameras that see nothing are left out", string_of(camera.mName));
    return std::nullopt;
}

/// An FBX camera looks along +X and a light along -Y. Their nodes are turned to look along -Z, and
/// their children turned back.
void add_cameras_and_lights(SourceScene& scene, float scale, Warnings& warnings) {
    std::multimap<std::string_view, SourceNode*> free;
    for (SourceNode& node : scene.nodes) free.emplace(node.links.back()->mName.C_Str(), &node);
    const auto take = [&](const aiString& name, const Matrix& turn) -> SourceNode* {
        const auto [first, end] = free.equal_range(name.C_Str());
        if (first == end) return nullptr;
        SourceNode* node = free.extract(first).mapped();
        node->after = turn;
        return node;
    };
    for (const aiCamera* camera : std::span(scene.assimp->mCameras, scene.assimp->mNumCameras)) {
        SourceNode* node = take(camera->mName, {0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1});
        if (node != nullptr) node->camera = camera_of(*camera, scale, warnings);
    }
    for (const aiLight* light : std::span(scene.assimp->mLights, scene.assimp->mNumLights)) {
        SourceNode* node = take(light->mName, {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1});
        if (node != nullptr) node->light = light_of(*light, warnings);
    }
    for (SourceNode& node : scene.nodes) {
        if (node.parent) node.before = Matrix(scene.nodes[*node.parent].after).Transpose();
    }
}

void warn_of_scale_compensation(std::span<const SourceNode> nodes, Warnings& warnings) {
    constexpr std::int32_t ignores_parent_scale = 2;
    for (const SourceNode& node : nodes) {
        if (node.parent && std::abs(size_of(nodes[*node.parent]) - 1) > 0.001 &&
            setting(node.links.back()->mMetaData, "InheritType", 0) == ignores_parent_scale) {
            warnings.add("nodes inherit their parent's scale here: turn off segment scale compensation",
                         node.name);
        }
    }
}

Result<std::unique_ptr<aiScene>> read_file(Bytes file, Warnings& warnings) {
    if (exchange_format_of(file) == ExchangeFormat::binary_fbx) {
        GALLEY_TRY(check_version(file, true));
        return read_with_assimp(file, "fbx", warnings);
    }
    GALLEY_LET(const std::string text, decode_legacy_text(file));
    GALLEY_TRY(check_no_conflict_marker(text));
    GALLEY_TRY(check_version(bytes_of(text), false));
    return read_with_assimp(bytes_of(text), "fbx", warnings);
}

} // namespace

Result<SourceScene> read_fbx(Context& context, Warnings& warnings) {
    SourceScene scene;
    GALLEY_LET(scene.assimp, read_file(context.source(), warnings));
    const aiScene& read = *scene.assimp;
    const bool is_blender =
        string_of(setting(read.mMetaData, AI_METADATA_SOURCE_GENERATOR, aiString())).starts_with("Blender");
    GALLEY_LET(scene.space, space_of(read));
    // Other programs leave geometry nameless, and Assimp then names it after whichever node is first.
    scene.nodes = nodes_of(read, is_blender);
    add_cameras_and_lights(scene, is_blender ? undo_blender_scale(scene) : 1, warnings);
    warn_of_scale_compensation(scene.nodes, warnings);
    scene.materials = materials_of(read, is_blender, warnings);
    for (const aiAnimation* animation : std::span(read.mAnimations, read.mNumAnimations)) {
        scene.clips.push_back({string_of(animation->mName), {animation}});
    }
    return scene;
}

} // namespace galley
