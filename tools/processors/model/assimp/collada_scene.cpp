// Our own parser reads the document first. It gives errors their places, stops a cycle of nodes
// before Assimp follows it, and supplies what Assimp drops: names beside ids, units and cameras.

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
        const std::optional<XmlNode> value = below(flat ? flat : below(optics, {"perspective"}), {name});
        return value ? positive_number(value->text()) : std::nullopt;
    };
    const auto half_side = [&](std::string_view of_flat, std::string_view angle) {
        if (flat || !number(angle)) return number(of_flat);
        return std::optional(std::tan(std::min(*number(angle), 179.0F) * std::numbers::pi_v<float> / 360));
    };
    const std::optional<float> x = half_side("xmag", "xfov");
    const std::optional<float> y = half_side("ymag", "yfov");
    if (!x && !y) return std::nullopt;
    const std::optional<float> aspect = x && y ? *x / *y : number("aspect_ratio");
    const float half = y ? *y : *x / aspect.value_or(1);
    if (!std::isfinite(2 * half + aspect.value_or(1))) return std::nullopt;
    using enum ModelCamera::Projection;
    return ModelCamera{flat ? orthographic : perspective, 2 * (flat ? half : std::atan(half)), aspect,
                       number("znear").value_or(0.1F), number("zfar")};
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
                   SourceScene& scene, Warnings& warnings) const;
    void place_maps(SourceScene& scene);

private:
    /// The element of that name which the `url` of `user` names.
    [[nodiscard]] std::optional<XmlNode> target(std::optional<XmlNode> user, std::string_view name) const {
        const std::string_view url = user ? attribute(*user, "url") : "";
        const auto found = url.starts_with('#') ? by_id_.find({name, url.substr(1)}) : by_id_.end();
        return found != by_id_.end() ? std::optional(found->second) : std::nullopt;
    }

    Error fault(XmlNode at, std::string message, ErrorCode code = ErrorCode::invalid) {
        return {code, std::move(message), locator_.position(at)};
    }

    Result<void> check_tree(XmlNode node, std::vector<XmlNode>& above);

    XmlNode root_;
    XmlLocator locator_;
    SourceLimits limits_;
    std::map<std::pair<std::string_view, std::string_view>, XmlNode> by_id_;
    std::uint64_t node_count_ = 0;
};

Result<void> Document::check_tree(XmlNode node, std::vector<XmlNode>& above) {
    if (std::ranges::count(above, node) > 0) {
        return fault(node, concat("the node '", attribute(node, "id"), "' is part of a cycle: it holds itself"));
    }
    if (const NestingLimit limit = {limits_.document_nesting}; above.size() >= limit.levels()) {
        return limit.exceeded_at(locator_.position(node));
    }
    if (++node_count_ > limits_.entities) {
        return fault(node, concat("there are more than ", limits_.entities, " nodes (limits.entities)"),
                     ErrorCode::limit);
    }
    above.push_back(node);
    for (const XmlNode child : node.elements()) {
        if (child.name() == "node") GALLEY_TRY(check_tree(child, above));
        if (child.name() != "instance_node") continue;
        const std::optional<XmlNode> instanced = target(child, "node");
        if (!instanced) {
            return fault(child, concat("there is no node ", attribute(child, "url"), " in this file"));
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
                         SourceScene& scene, Warnings& warnings) const {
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
                           .links = {&child},
                           .parts = {child.mMeshes, child.mMeshes + child.mNumMeshes}};
        if (!node.parts.empty()) { // an id is often a serial number, so it is no name for a mesh
            const aiString& id = scene.assimp->mMeshes[node.parts[0]]->mName;
            const auto geometry = by_id_.find({"geometry", id.C_Str()});
            if (geometry != by_id_.end()) node.mesh_name = attribute(geometry->second, "name");
        }
        if (const std::optional<XmlNode> instance = written.element("instance_camera")) {
            node.camera = camera_of(target(instance, "camera"));
            if (!node.camera) warnings.add("cameras that see nothing are left out", name);
        }
        scene.nodes.push_back(std::move(node));
        add_nodes(child, written, static_cast<std::uint32_t>(scene.nodes.size() - 1), scene, warnings);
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

void add_lights(SourceScene& scene, Warnings& warnings) {
    std::map<std::string_view, const aiLight*> lights;
    for (aiLight* light : std::span(scene.assimp->mLights, scene.assimp->mNumLights)) {
        // COLLADA has one angle, of the whole cone. Assimp calls it inner, and makes up the other.
        light->mAngleOuterCone = std::exchange(light->mAngleInnerCone, 0.0F);
        lights.emplace(light->mName.C_Str(), light);
    }
    for (SourceNode& node : scene.nodes) {
        const auto light = lights.find(node.links[0]->mName.C_Str());
        if (light != lights.end()) node.light = light_of(*light->second, warnings);
    }
}

/// Without clips, all of a document's animations play together, and have no name.
void add_clips(SourceScene& scene, bool has_clips) {
    for (const aiAnimation* animation :
         std::span(scene.assimp->mAnimations, scene.assimp->mNumAnimations)) {
        const std::string name = string_of(animation->mName);
        const bool is_named = has_clips && !name.starts_with("combinedAnim_");
        if (has_clips || scene.clips.empty()) scene.clips.push_back({is_named ? name : ""});
        scene.clips.back().animations.push_back(animation);
    }
}

} // namespace

Result<SourceScene> read_collada(Context& context, Warnings& warnings) {
    const SourceLimits limits = context.limits();
    Bytes file = context.source();
    GALLEY_LET(const XmlDocument xml, read_xml(file, {limits.document_nesting}));
    Document document(xml, limits);
    GALLEY_LET(const XmlNode visual_scene, document.checked_scene());
    SourceScene scene;
    GALLEY_LET(scene.space, document.space());

    std::string text;
    if (encoding_of(file) != Encoding::utf8) {
        GALLEY_LET(text, decode_text(file));
        file = bytes_of(text);
    }
    GALLEY_LET(scene.assimp, read_with_assimp(file, "dae", warnings));
    document.add_nodes(*scene.assimp->mRootNode, visual_scene, {}, scene, warnings);
    scene.materials = materials_of(*scene.assimp, false, warnings);
    document.place_maps(scene);
    add_lights(scene, warnings);
    add_clips(scene, !collada_entries(xml.root(), "library_animation_clips", "animation_clip").empty());
    return scene;
}

} // namespace galley
