// Our own parser reads the document first. It gives errors their places, stops a cycle of nodes
// before Assimp follows it, and supplies what Assimp drops: names beside ids, units and cameras.

#include "documents/text_edit.h"
#include "documents/xml_file.h"
#include "processors/model/assimp/source_scene.h"
#include "processors/model/exchange_formats.h"
#include "processors/model/wavefront_text.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace galley {
namespace {

std::string_view attribute(XmlNode element, std::string_view name) {
    const std::optional<XmlAttribute> found = element.attribute(name);
    return found ? found->value() : "";
}

std::optional<XmlNode> below(std::optional<XmlNode> element,
                             std::initializer_list<std::string_view> path) {
    for (const std::string_view name : path) element = element ? element->element(name) : element;
    return element;
}

std::optional<float> positive_number(std::string_view text) {
    const std::optional<float> number = Statement{.rest = trimmed(text)}.take_number();
    return number > 0 ? number : std::nullopt;
}

std::optional<ModelCamera> camera_of(std::optional<XmlNode> camera) {
    const std::optional<XmlNode> optics = below(camera, {"optics", "technique_common"});
    const std::optional<XmlNode> flat = below(optics, {"orthographic"});
    const auto number = [&](std::string_view name) {
        const std::optional<XmlNode> value =
            below(flat ? flat : below(optics, {"perspective"}), {name});
        return value ? positive_number(value->text()) : std::nullopt;
    };
    const auto half_side = [&](std::string_view of_flat, std::string_view angle) {
        if (flat || !number(angle)) return number(of_flat);
        return std::optional(
            std::tan(std::min(*number(angle), 179.0F) * std::numbers::pi_v<float> / 360));
    };
    const std::optional<float> x = half_side("xmag", "xfov");
    const std::optional<float> y = half_side("ymag", "yfov");
    if (!x && !y) return std::nullopt;
    const std::optional<float> aspect = x && y ? *x / *y : number("aspect_ratio");
    const float half = y ? *y : *x / aspect.value_or(1);
    if (!std::isfinite(2 * half + aspect.value_or(1))) return std::nullopt;
    using enum ModelCamera::Projection;
    return ModelCamera{flat ? orthographic : perspective, 2 * (flat ? half : std::atan(half)),
                       aspect, number("znear").value_or(0.1F), number("zfar")};
}

class Document {
public:
    Document(const XmlDocument& document, SourceLimits limits)
        : root_(document.root()), locator_(document), limits_(limits) {
        for (std::vector<XmlNode> waiting = {root_}; !waiting.empty();) {
            const XmlNode element = waiting.back();
            waiting.pop_back();
            const std::string_view id = attribute(element, "id");
            if (!id.empty()) by_id_.emplace(std::pair(element.name(), id), element);
            for (const XmlNode child : element.elements()) waiting.push_back(child);
        }
    }

    /// The visual scene, once its nodes are known to make a tree of a bearable size.
    Result<XmlNode> checked_scene();
    Result<SourceSpace> space();
    void add_nodes(const aiNode& source, XmlNode element, std::optional<std::uint32_t> parent,
                   SourceScene& scene, Warnings& warnings);
    [[nodiscard]] const NodesById& nodes() const { return nodes_; }
    void warn_of_curves(Warnings& warnings);
    Result<std::string> text_for_assimp(Bytes file);
    Error explained(const Error& refusal);
    void place_maps(SourceScene& scene);

private:
    /// The element of that name which the `url` of `user` names.
    [[nodiscard]] std::optional<XmlNode> target(std::optional<XmlNode> user,
                                                std::string_view name) const {
        const std::string_view url = user ? attribute(*user, "url") : "";
        const auto found = url.starts_with('#') ? by_id_.find({name, url.substr(1)}) : by_id_.end();
        return found != by_id_.end() ? std::optional(found->second) : std::nullopt;
    }

    /// Empty if it has only an id, which is often a serial number.
    [[nodiscard]] std::string geometry_name(const aiString& id) const {
        const auto found = by_id_.find({"geometry", id.C_Str()});
        return std::string(found != by_id_.end() ? attribute(found->second, "name") : "");
    }

    Error fault(XmlNode at, std::string message, ErrorCode code = ErrorCode::invalid) {
        return {code, std::move(message), locator_.position(at)};
    }

    Result<void> check_tree(XmlNode node, std::vector<XmlNode>& above);

    XmlNode root_;
    XmlLocator locator_;
    SourceLimits limits_;
    std::map<std::pair<std::string_view, std::string_view>, XmlNode> by_id_;
    std::size_t node_count_ = 0;
    NodesById nodes_;
};

Result<void> Document::check_tree(XmlNode node, std::vector<XmlNode>& above) {
    const Result<void> may_grow = std::ranges::count(above, node) > 0
                                      ? node_cycle(attribute(node, "id"))
                                      : check_tree_size(above.size(), node_count_++, limits_);
    if (!may_grow) return fault(node, may_grow.error().message, may_grow.error().code);
    above.push_back(node);
    for (const XmlNode child : node.elements()) {
        if (child.name() == "node") GALLEY_TRY(check_tree(child, above));
        if (child.name() != "instance_node") continue;
        const std::optional<XmlNode> instanced = target(child, "node");
        if (!instanced) {
            return fault(child,
                         concat("there is no node ", attribute(child, "url"), " in this file"));
        }
        GALLEY_TRY(check_tree(*instanced, above));
    }
    above.pop_back();
    return {};
}

Result<XmlNode> Document::checked_scene() {
    if (root_.name() != "COLLADA") {
        return fault(root_, concat("this is no COLLADA file: its root is <", root_.name(), '>'));
    }
    const std::optional<XmlNode> scene =
        target(below(root_, {"scene", "instance_visual_scene"}), "visual_scene");
    if (!scene) return fault(root_, "its <scene> names no <visual_scene>");
    std::vector<XmlNode> above;
    GALLEY_TRY(check_tree(*scene, above));
    return *scene;
}

Result<SourceSpace> Document::space() {
    SourceSpace space;
    if (const auto unit = below(root_, {"asset", "unit"}); unit && unit->attribute("meter")) {
        const std::optional<float> metres = positive_number(attribute(*unit, "meter"));
        if (!metres) return fault(*unit, "a unit's meter should be a number above zero");
        space.metres_per_unit = *metres;
    }
    const std::optional<XmlNode> up = below(root_, {"asset", "up_axis"});
    const std::string_view axis = up ? trimmed(up->text()) : "";
    if (axis == "X_UP") space.axes = {{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}};
    if (axis == "Z_UP") space.axes = {{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}};
    return space;
}

/// Walks both trees in step. Assimp has a node's own children first, then its instances.
void Document::add_nodes(const aiNode& source, XmlNode element, std::optional<std::uint32_t> parent,
                         SourceScene& scene, Warnings& warnings) {
    std::vector<XmlNode> children;
    for (const XmlNode child : element.elements()) {
        if (child.name() == "node") children.push_back(child);
    }
    for (const XmlNode child : element.elements()) {
        if (child.name() == "instance_node") children.push_back(*target(child, "node"));
    }
    for (unsigned i = 0; i < source.mNumChildren; ++i) {
        const aiNode& child = *source.mChildren[i];
        const XmlNode written = i < children.size() ? children[i] : root_;
        std::string_view name = attribute(written, "name");
        if (name.empty()) name = attribute(written, "id");
        SourceNode node = {.name = std::string(name),
                           .parent = parent,
                           .to_parent = child.mTransformation,
                           .parts = {child.mMeshes, child.mMeshes + child.mNumMeshes}};
        if (!node.parts.empty()) {
            const aiMesh& mesh = *scene.assimp->mMeshes[node.parts[0]];
            node.mesh_name = geometry_name(mesh.mName);
            for (const aiAnimMesh* shape : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
                node.targets.push_back({geometry_name(shape->mName)});
            }
        }
        if (const std::optional<XmlNode> instance = written.element("instance_camera")) {
            node.camera = camera_of(target(instance, "camera"));
            if (!node.camera) warnings.add("cameras that see nothing are left out", name);
        }
        const auto index = static_cast<std::uint32_t>(scene.nodes.size());
        nodes_.emplace(child.mName.C_Str(), index);
        scene.nodes.push_back(std::move(node));
        add_nodes(child, written, index, scene, warnings);
    }
}

void Document::place_maps(SourceScene& scene) {
    const std::vector<ColladaImage> images = collada_images(root_);
    for (std::optional<SourceMaterial>& material : scene.materials) {
        if (!material) continue;
        for (auto& [kind, map] : material->maps) {
            map.path = std::string(trimmed(map.path));
            const auto image = std::ranges::find(images, map.path, &ColladaImage::path);
            if (image != images.end()) map.position = locator_.position(image->text);
        }
    }
}

/// In UTF-8, and so without its declaration. A skin need not state its bind shape, but Assimp then
/// takes that for all zeros.
Result<std::string> Document::text_for_assimp(Bytes file) {
    GALLEY_LET(const std::string text, decode_legacy_text(file));
    TextCursor cursor(text);
    std::size_t copied = cursor.offset_at(locator_.position(root_));
    std::string mended;
    for (const XmlNode controller : collada_entries(root_, "library_controllers", "controller")) {
        const std::optional<XmlNode> joints = below(controller, {"skin", "joints"});
        if (!joints || below(controller, {"skin", "bind_shape_matrix"})) continue;
        const std::size_t at = cursor.offset_at(locator_.position(*joints));
        mended.append(text, copied, at - copied);
        mended += "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>";
        copied = at;
    }
    mended.append(text, copied);
    return mended;
}

/// Assimp 6.0 overlooks the inputs of every `<targets>`, and then says that a reference is empty.
Error Document::explained(const Error& refusal) {
    if (refusal.message.find("library reference \"\"") == std::string::npos) return refusal;
    for (const XmlNode controller : collada_entries(root_, "library_controllers", "controller")) {
        if (const std::optional<XmlNode> morph = controller.element("morph")) {
            return fault(*morph,
                         "Assimp cannot read COLLADA's morph targets: export as glTF or FBX",
                         ErrorCode::unsupported);
        }
    }
    return refusal;
}

void Document::warn_of_curves(Warnings& warnings) {
    for (const auto& [key, element] : by_id_) {
        if (key.first != "Name_array") continue;
        for (Statement names = {.rest = trimmed(element.text())}; !names.rest.empty();) {
            const std::string_view name = names.take_word();
            if (name.empty()) break;
            if (name != "BEZIER" && name != "HERMITE" && name != "STEP") continue;
            warnings.add("keys are joined by straight lines here: bake the animation", name,
                         locator_.position(element));
            return;
        }
    }
}

void add_lights(const NodesById& nodes, SourceScene& scene, Warnings& warnings) {
    for (aiLight* light : std::span(scene.assimp->mLights, scene.assimp->mNumLights)) {
        // COLLADA has one angle, of the whole cone. Assimp calls it inner, and makes up the other.
        light->mAngleOuterCone = std::exchange(light->mAngleInnerCone, 0.0F);
        for (auto [each, end] = nodes.equal_range(light->mName.C_Str()); each != end; ++each) {
            scene.nodes[each->second].light = light_of(*light, warnings);
        }
    }
}

void add_joints(const NodesById& nodes, SourceScene& scene) {
    for (SourceNode& node : scene.nodes) {
        for (const unsigned part : node.parts) {
            const aiMesh& mesh = *scene.assimp->mMeshes[part];
            for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
                const auto [joint, end] = nodes.equal_range(bone->mName.C_Str());
                if (joint != end)
                    node.joints.try_emplace(bone->mName.C_Str(), joint->second,
                                            bone->mOffsetMatrix);
            }
        }
    }
}

} // namespace

Result<SourceScene> read_collada(Context& context, Warnings& warnings) {
    const SourceLimits limits = context.limits();
    const Bytes file = context.source();
    GALLEY_LET(const XmlDocument xml, read_xml(file, {limits.document_nesting}));
    Document document(xml, limits);
    GALLEY_LET(const XmlNode visual_scene, document.checked_scene());
    SourceScene scene;
    GALLEY_LET(scene.space, document.space());
    GALLEY_LET(const std::string text, document.text_for_assimp(file));
    auto read = read_with_assimp(bytes_of(text), "dae", warnings);
    if (!read) return document.explained(read.error());
    scene.assimp = *std::move(read);
    document.add_nodes(*scene.assimp->mRootNode, visual_scene, {}, scene, warnings);
    scene.materials = materials_of(*scene.assimp, false, warnings);
    document.place_maps(scene);
    document.warn_of_curves(warnings);
    add_lights(document.nodes(), scene, warnings);
    add_joints(document.nodes(), scene);
    const bool has_clips =
        !collada_entries(xml.root(), "library_animation_clips", "animation_clip").empty();
    GALLEY_TRY(add_collada_animations(document.nodes(), has_clips, scene, warnings));
    return scene;
}

} // namespace galley
