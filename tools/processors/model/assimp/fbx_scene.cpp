#include "documents/text_file.h"
#include "processors/model/assimp/fbx_objects.h"
#include "processors/model/exchange_formats.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace galley {
namespace {

constexpr double radians_a_degree = std::numbers::pi / 180;

Result<SourceSpace> space_of(const FbxRecord& settings) {
    SourceSpace space = {settings.number("UnitScaleFactor", 1) / 100, {}};
    const std::string keys[] = {"CoordAxis", "UpAxis", "FrontAxis"};
    for (std::size_t ours = 0; ours < 3; ++ours) {
        const double theirs = settings.number(keys[ours], static_cast<double>(ours));
        Float3* axis =
            theirs >= 0 && theirs < 3 ? &space.axes[static_cast<std::size_t>(theirs)] : nullptr;
        if (axis == nullptr || *axis != Float3()) {
            return Error{ErrorCode::invalid,
                         concat("GlobalSettings: ", keys[ours], " is no axis, or is another's")};
        }
        (*axis)[ours] = settings.number(keys[ours] + "Sign", 1) < 0 ? -1 : 1;
    }
    if (std::isfinite(space.metres_per_unit) && space.metres_per_unit > 0) return space;
    return Error{ErrorCode::invalid, "GlobalSettings: UnitScaleFactor is not above zero"};
}

/// What a property lacks has the SDK's default. `scale` is for lengths.
std::optional<ModelCamera> camera_of(const FbxRecord& camera, double scale) {
    const double aspect = camera.number("AspectWidth", 320) / camera.number("AspectHeight", 200);
    const auto half_side = [&](std::string_view angle, double absent) {
        return std::tan(camera.number(angle, absent) * radians_a_degree / 2);
    };
    constexpr double millimetres_an_inch = 25.4;
    const double film = camera.number("FilmWidth", 0.816) * millimetres_an_inch;
    const double mode = camera.number("ApertureMode", 2);
    const double half_height = mode == 0   ? half_side("FieldOfViewY", 40)
                               : mode == 1 ? half_side("FieldOfView", 25.115) / aspect
                               : mode == 2
                                   ? half_side("FieldOfView", 25.115)
                                   : film / 2 / camera.number("FocalLength", 34.893) / aspect;
    const ModelCamera result = {
        .height = static_cast<float>(2 * std::atan(half_height)),
        .aspect = static_cast<float>(aspect),
        .near_plane = static_cast<float>(camera.number("NearPlane", 10) * scale),
        .far_plane = static_cast<float>(camera.number("FarPlane", 4000) * scale)};
    const bool sees = result.height > 0 && result.aspect > 0 && result.near_plane > 0 &&
                      result.far_plane > result.near_plane &&
                      std::isfinite(*result.aspect + *result.far_plane);
    return sees && camera.number("CameraProjectionType", 0) == 0 ? std::optional(result)
                                                                 : std::nullopt;
}

aiLight assimp_light_of(const FbxRecord& record, const std::string& name) {
    const auto color = [&](std::size_t i) {
        return static_cast<float>(record.number("Color", 1, i) * record.number("Intensity", 100) /
                                  100);
    };
    const double type = record.number("LightType", 0);
    aiLight light;
    light.mName = name;
    light.mType = type == 0   ? aiLightSource_POINT
                  : type == 1 ? aiLightSource_DIRECTIONAL
                  : type == 2 ? aiLightSource_SPOT
                              : aiLightSource_AREA;
    light.mColorDiffuse = {color(0), color(1), color(2)};
    light.mAngleInnerCone = static_cast<float>(record.number("InnerAngle", 0) * radians_a_degree);
    light.mAngleOuterCone = static_cast<float>(record.number("OuterAngle", 45) * radians_a_degree);
    return light;
}

/// A character only says which joint is which, and moves none.
void warn_of_solvers(const FbxRecord& file, Warnings& warnings) {
    for (const FbxRecord& record : file["Objects"].children) {
        const std::string_view kind = record.value(2).text;
        const bool is_constraint =
            record.name == "Constraint" && kind != "Character" && record.number("Active", 1) != 0;
        if (!is_constraint && kind != "VertexCacheDeformer") continue;
        warnings.add("constraints and vertex caches move nothing here: bake them, and export "
                     "without",
                     utf8_or_latin1(fbx_name_of(record)));
    }
}

/// How many nodes lie below each; nothing while that is being counted.
using NodeCounts = std::map<const FbxObject*, std::optional<std::size_t>>;

/// A node that has several parents counts with each, so a few lines can stand for more nodes than
/// memory holds. This refuses those, and cycles, before any is made.
Result<std::size_t> count_nodes_below(const FbxObject& model, std::uint32_t depth,
                                      const SourceLimits& limits, NodeCounts& counts) {
    std::size_t count = 0;
    for (const FbxObject* child : model.members("Model")) {
        const auto [entry, is_new] = counts.try_emplace(child);
        std::optional<std::size_t>& below = entry->second;
        if (is_new) {
            GALLEY_TRY(check_tree_size(depth, count, limits));
            GALLEY_LET(below, count_nodes_below(*child, depth + 1, limits, counts));
        }
        if (!below) return node_cycle(utf8_or_latin1(child->name));
        GALLEY_TRY(check_tree_size(depth, count + *below, limits));
        count += *below + 1;
    }
    return count;
}

class SceneReader {
public:
    SceneReader(const FbxRecord& file, SourceLimits limits, Warnings& warnings)
        : file_(&file), objects_(objects_of(file)), limits_(limits), warnings_(&warnings),
          is_blender_(file["FBXHeaderExtension"]["Creator"].value().text.starts_with("Blender")) {}

    Result<SourceScene> read(Bytes bytes) &&;

private:
    Result<void> add_children(const FbxObject& model, std::optional<std::uint32_t> parent,
                              std::uint32_t depth);
    double undo_blender_roots();
    void add_optics(std::uint32_t index, double scale);
    void place_nodes();
    void take_meshes();
    void add_targets(SourceNode& node, const FbxObject& model);
    void add_joints(std::uint32_t index);

    const FbxRecord* file_;
    FbxObjects objects_;
    SourceLimits limits_;
    Warnings* warnings_;
    bool is_blender_;
    SourceScene scene_;
    std::vector<FbxNode> nodes_; ///< one for each of the scene's
    std::map<const FbxObject*, std::uint32_t> indices_;
};

Result<void> SceneReader::add_children(const FbxObject& model, std::optional<std::uint32_t> parent,
                                       std::uint32_t depth) {
    bool is_coarser = parent && scene_.nodes[*parent].is_coarser_level;
    for (const FbxObject* child : model.members("Model")) {
        const std::string name = utf8_or_latin1(child->name);
        const auto index = static_cast<std::uint32_t>(nodes_.size());
        indices_.emplace(child, index);
        GALLEY_TRY(check_tree_size(depth, nodes_.size(), limits_));
        nodes_.emplace_back(*child);
        scene_.nodes.push_back({.name = name, .parent = parent, .is_coarser_level = is_coarser});
        GALLEY_TRY(add_children(*child, index, depth + 1));
        is_coarser = is_coarser || model.record->value(2).text == "LodGroup";
    }
    return {};
}

/// By default Blender says that a file is in centimetres, writes metres with Z up, and scales and
/// turns each root to make up for it. Undoing that leaves the model as it is, and each mesh upright
/// and the right size on its own. Gives the factor for lengths that no node scales.
double SceneReader::undo_blender_roots() {
    constexpr double centimetre = 0.01;
    int votes = 0;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        if (!scene_.nodes[i].parent) votes += std::abs(nodes_[i].rest[2].x) > 10 ? 1 : -1;
    }
    if (!is_blender_ || scene_.space.metres_per_unit != centimetre || votes <= 0) return 1;
    constexpr std::array<Float3, 3> z_up = {{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}};
    scene_.within_space.metres_per_unit = 1 / centimetre;
    Matrix undo;
    for (unsigned blenders = 0; blenders < 3; ++blenders) {
        for (unsigned files = 0; files < 3; ++files) {
            const Float3& axis = scene_.space.axes[files];
            const float along =
                std::inner_product(axis.begin(), axis.end(), z_up[blenders].begin(), 0.0F);
            scene_.within_space.axes[blenders][files] = along;
            undo[blenders][files] = along * centimetre;
        }
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        if (!scene_.nodes[i].parent) nodes_[i].before = undo;
    }
    return centimetre;
}

/// An FBX camera looks along +X and a light along -Y, so their nodes are turned to look along -Z.
void SceneReader::add_optics(std::uint32_t index, double scale) {
    SourceNode& node = scene_.nodes[index];
    const FbxObject& model = *nodes_[index].object;
    for (const FbxObject* camera : model.members("NodeAttribute", "Camera")) {
        node.camera = camera_of(*camera->record, scale);
        if (!node.camera) warnings_->add("cameras without a perspective are left out", node.name);
        nodes_[index].after = {0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1};
    }
    for (const FbxObject* light : model.members("NodeAttribute", "Light")) {
        node.light = light_of(assimp_light_of(*light->record, node.name), *warnings_);
        nodes_[index].after = {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1};
    }
    if (std::ranges::count(model.links, "LookAtProperty", &FbxObject::Link::property) > 0) {
        warnings_->add("nodes do not turn toward their targets here: bake that", node.name);
    }
}

/// What hangs on a node that we have turned is turned back.
void SceneReader::place_nodes() {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        FbxNode& own = nodes_[i];
        SourceNode& node = scene_.nodes[i];
        if (node.parent) own.before = Matrix(nodes_[*node.parent].after).Transpose();
        node.to_parent =
            own.matrix(own.rest, node.parent ? nodes_[*node.parent].rest[2] : Vector(1));
        node.mesh_transform = Matrix(own.after).Transpose() * own.geometric();
    }
}

/// Assimp's tree has the order of ours, less some nodes of control rigs.
void SceneReader::take_meshes() {
    struct Twin {
        const aiNode* node = nullptr;
        unsigned children_seen = 0;
    };
    Twin root = {scene_.assimp->mRootNode};
    std::vector<Twin> twins(nodes_.size());
    std::map<unsigned, std::vector<const FbxObject*>> first_materials;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        SourceNode& node = scene_.nodes[i];
        const FbxObject& model = *nodes_[i].object;
        Twin& parent = node.parent ? twins[*node.parent] : root;
        if (parent.node == nullptr || parent.children_seen == parent.node->mNumChildren) continue;
        const aiNode* twin = parent.node->mChildren[parent.children_seen];
        const std::vector<const FbxObject*> geometry = model.members("Geometry");
        if (geometry.empty() && !std::string_view(twin->mName.C_Str()).ends_with(model.name))
            continue;
        twins[i].node = twin;
        ++parent.children_seen;
        if (geometry.empty() || twin->mNumMeshes == 0) continue;

        node.parts.assign(twin->mMeshes, twin->mMeshes + twin->mNumMeshes);
        // Other programs leave geometry nameless, or number it.
        if (is_blender_) node.mesh_name = utf8_or_latin1(geometry[0]->name);
        const std::vector<const FbxObject*> materials = model.members("Material");
        if (first_materials.try_emplace(node.parts[0], materials).first->second != materials) {
            warnings_->add("instances have the materials of the first: make the others unique",
                           node.name);
        }
    }
}

void SceneReader::add_targets(SourceNode& node, const FbxObject& model) {
    for (const FbxBlendChannel& channel : blend_channels_of(model)) {
        const std::vector<double>& masks = (*channel.object->record)["FullWeights"].array;
        if (masks.size() > channel.stops.size() && std::ranges::min(masks) < 100) {
            warnings_->add("a shape key's vertex group is left out: apply it", channel.names[0]);
        }
        const std::vector<float> weights = channel.weights(channel.rest());
        for (std::size_t i = 0; i < weights.size(); ++i) {
            node.targets.push_back({channel.names[i], weights[i]});
        }
    }
}

/// A cluster's `Transform` leads from the mesh's node to the joint, as they stood when it was
/// bound.
void SceneReader::add_joints(std::uint32_t index) {
    SourceNode& node = scene_.nodes[index];
    for (const FbxObject* skin :
         nodes_[index].object->members("Geometry")[0]->members("Deformer", "Skin")) {
        const std::string_view kind = (*skin->record)["SkinningType"].value().text;
        if (kind == "DualQuaternion" || kind == "Blend") {
            warnings_->add("skins of dual quaternions are cooked as linear ones", node.name);
        }
        for (const FbxObject* cluster : skin->members("Deformer", "Cluster")) {
            const std::vector<const FbxObject*> bones = cluster->members("Model");
            const std::vector<double>& numbers = (*cluster->record)["Transform"].array;
            if (bones.empty() || !indices_.contains(bones[0]) || numbers.size() != 16) continue;
            Matrix bind;
            for (unsigned i = 0; i < 16; ++i) bind[i % 4][i / 4] = numbers[i];
            const std::uint32_t joint = indices_[bones[0]];
            bind = Matrix(nodes_[joint].after).Transpose() * bind * nodes_[index].after;
            if (node.joints.try_emplace(std::string(bones[0]->name), joint, bind).second) continue;
            warnings_->add("of a skin's joints with one name, only the first moves it: rename them",
                           scene_.nodes[joint].name);
        }
    }
}

Result<SourceScene> SceneReader::read(Bytes bytes) && {
    GALLEY_LET(scene_.space, space_of((*file_)["GlobalSettings"]));
    NodeCounts counts;
    GALLEY_TRY(count_nodes_below(objects_.at(0), 0, limits_, counts));
    GALLEY_TRY(add_children(objects_.at(0), {}, 0));
    GALLEY_LET(scene_.assimp, read_with_assimp(bytes, "fbx", *warnings_));
    const double scale = undo_blender_roots();
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) add_optics(i, scale);
    place_nodes();
    take_meshes();
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
        if (scene_.nodes[i].parts.empty()) continue;
        add_targets(scene_.nodes[i], *nodes_[i].object);
        add_joints(i);
    }
    scene_.materials = materials_of(*scene_.assimp, is_blender_, *warnings_);
    GALLEY_TRY(add_fbx_takes(objects_, nodes_, scene_, *warnings_));
    return std::move(scene_);
}

} // namespace

Result<SourceScene> read_fbx(Context& context, Warnings& warnings) {
    Bytes file = context.source();
    const bool is_binary = exchange_format_of(file) == ExchangeFormat::binary_fbx;
    std::string text;
    if (!is_binary) {
        GALLEY_LET(text, decode_legacy_text(file));
        GALLEY_TRY(check_no_conflict_marker(text));
        file = bytes_of(text);
    }
    GALLEY_LET(const FbxRecord records, read_fbx_records(file, is_binary));
    warn_of_solvers(records, warnings);
    return SceneReader(records, context.limits(), warnings).read(file);
}

} // namespace galley
