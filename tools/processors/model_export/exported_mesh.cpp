// A cooked mesh has one layout for all its parts, with zeros where a part lacks an attribute, and
// directions and weights that are right only within their error. glTF allows neither, so each part
// gets vertices of its own.

#include "processors/model_export/exported_mesh.h"

#include "processors/geometry/imported_mesh.h"
#include "processors/geometry/placement.h"

#include <galley/core/text.h>
#include <galley/data/type.h>

#include <algorithm>

namespace galley {
namespace {

using Use = GlbWriter::Use;

/// The attributes with one meaning, by rising set.
std::vector<VertexAttribute> attributes_for(const MeshView& mesh, Semantic semantic) {
    std::vector<VertexAttribute> found;
    for (std::size_t i = 0; i < mesh.attribute_count(); ++i) {
        if (mesh.attribute(i).semantic == semantic) found.push_back(mesh.attribute(i));
    }
    std::ranges::sort(found, {}, &VertexAttribute::set);
    return found;
}

/// Leaves each joint of one vertex once, with weights that sum to one. A vertex without any follows
/// the first joint, since glTF skins all of a mesh or nothing.
void tidy_influences(std::span<std::uint32_t> joints, std::span<float> weights) {
    double sum = 0;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        weights[i] = std::max(weights[i], 0.0F);
        sum += weights[i];
        for (std::size_t before = 0; before < i; ++before) {
            if (joints[before] != joints[i] || weights[before] == 0) continue;
            weights[before] += std::exchange(weights[i], 0.0F);
        }
        if (weights[i] == 0) joints[i] = 0;
    }
    if (sum == 0) sum = weights[0] = 1;
    for (float& weight : weights) weight = static_cast<float>(weight / sum);
}

class Primitive {
public:
    /// `places` has a zero for each vertex of the mesh, and has so again afterwards.
    Primitive(GlbWriter& glb, const MeshView& mesh, const MeshPart& part,
              std::vector<std::uint32_t>& places);

    void add_directions();
    void add_uvs(std::uint32_t needed_sets);
    void add_colors();
    void add_influences();
    void add_targets();

    DataNode json;

private:
    struct Written {
        std::string name;
        Semantic semantic;
        std::uint16_t set;
    };

    /// Zeros for no attribute.
    [[nodiscard]] std::vector<float> values_of(const std::optional<VertexAttribute>& attribute,
                                               std::uint32_t width) const;
    bool add_direction(std::string_view name, Semantic semantic);
    void set_attribute(std::string_view name, std::uint32_t accessor) {
        json.find("attributes")->set(std::string(name), accessor);
    }

    GlbWriter* glb_;
    const MeshView* mesh_;
    std::vector<std::uint32_t> vertices_; ///< the mesh's index of each
    std::vector<Written> morphable_;      ///< what has been written, besides positions
};

Primitive::Primitive(GlbWriter& glb, const MeshView& mesh, const MeshPart& part,
                     std::vector<std::uint32_t>& places)
    : glb_(&glb), mesh_(&mesh) {
    std::vector<std::uint32_t> indices(part.index_count);
    for (std::uint32_t i = 0; i < part.index_count; ++i) {
        const std::uint32_t vertex = mesh.index(part.first_index + i);
        if (places[vertex] == 0) {
            vertices_.push_back(vertex);
            places[vertex] = static_cast<std::uint32_t>(vertices_.size());
        }
        indices[i] = places[vertex] - 1;
    }
    for (const std::uint32_t vertex : vertices_) places[vertex] = 0;

    constexpr std::uint32_t modes[] = {4, 1, 0};
    json = DataNode::object({{"attributes", DataNode::object()},
                             {"indices", glb.add_integers(indices, 1, Use::indices)},
                             {"mode", modes[static_cast<std::size_t>(part.topology)]}});
    const std::vector<float> positions = values_of(mesh.find_attribute(Semantic::position), 3);
    set_attribute("POSITION", glb.add_floats(positions, 3, Use::positions));
}

std::vector<float> Primitive::values_of(const std::optional<VertexAttribute>& attribute,
                                        std::uint32_t width) const {
    std::vector<float> values(vertices_.size() * width);
    for (std::size_t i = 0; attribute && i < vertices_.size(); ++i) {
        std::copy_n(mesh_->value(*attribute, vertices_[i]).begin(), width, &values[i * width]);
    }
    return values;
}

bool Primitive::add_direction(std::string_view name, Semantic semantic) {
    const std::uint32_t width = width_of(semantic);
    std::vector<float> values = values_of(mesh_->find_attribute(semantic), width);
    bool is_present = false;
    for (std::size_t at = 0; at < values.size(); at += width) {
        const auto unit = normalized({values[at], values[at + 1], values[at + 2]});
        is_present = is_present || unit;
        std::ranges::copy(unit.value_or(Float3{1, 0, 0}), &values[at]);
        if (width == 4) values[at + 3] = values[at + 3] < 0 ? -1 : 1;
    }
    if (!is_present) return false;
    set_attribute(name, glb_->add_floats(values, width, Use::attribute));
    morphable_.push_back({std::string(name), semantic, 0});
    return true;
}

void Primitive::add_directions() {
    if (add_direction("NORMAL", Semantic::normal)) add_direction("TANGENT", Semantic::tangent);
}

/// glTF wants sets without gaps, and all that the material reads.
void Primitive::add_uvs(std::uint32_t needed_sets) {
    for (const VertexAttribute& uv : attributes_for(*mesh_, Semantic::uv)) {
        needed_sets = std::max(needed_sets, uv.set + 1U);
    }
    std::optional<std::uint32_t> zeros;
    for (std::uint32_t set = 0; set < needed_sets; ++set) {
        const auto uv = mesh_->find_attribute(Semantic::uv, static_cast<std::uint16_t>(set));
        const std::uint32_t accessor =
            !uv && zeros ? *zeros : glb_->add_floats(values_of(uv, 2), 2, Use::attribute);
        if (!uv) zeros = accessor;
        const std::string name = concat("TEXCOORD_", set);
        set_attribute(name, accessor);
        if (uv) morphable_.push_back({name, Semantic::uv, uv->set});
    }
}

void Primitive::add_colors() {
    std::uint32_t set = 0;
    for (const VertexAttribute& color : attributes_for(*mesh_, Semantic::color)) {
        std::vector<float> values = values_of(color, 4);
        for (float& value : values) value = std::clamp(value, 0.0F, 1.0F);
        const std::string name = concat("COLOR_", set++);
        set_attribute(name, glb_->add_floats(values, 4, Use::attribute));
        morphable_.push_back({name, Semantic::color, color.set});
    }
}

void Primitive::add_influences() {
    const std::vector<VertexAttribute> sets = attributes_for(*mesh_, Semantic::joints);
    std::vector<std::vector<float>> joint_sets, weight_sets;
    for (const VertexAttribute& joints : sets) {
        joint_sets.push_back(values_of(joints, 4));
        weight_sets.push_back(values_of(mesh_->find_attribute(Semantic::weights, joints.set), 4));
    }
    std::vector whole_sets(sets.size(), std::vector<std::uint32_t>(4 * vertices_.size()));
    std::vector<std::uint32_t> joints(4 * sets.size());
    std::vector<float> weights(joints.size());
    for (std::size_t at = 0; at < 4 * vertices_.size(); at += 4) {
        for (std::size_t i = 0; i < joints.size(); ++i) {
            joints[i] = static_cast<std::uint32_t>(joint_sets[i / 4][at + i % 4]);
            weights[i] = weight_sets[i / 4][at + i % 4];
        }
        tidy_influences(joints, weights);
        for (std::size_t i = 0; i < joints.size(); ++i) {
            whole_sets[i / 4][at + i % 4] = joints[i];
            weight_sets[i / 4][at + i % 4] = weights[i];
        }
    }
    for (std::size_t i = 0; i < sets.size(); ++i) {
        set_attribute(concat("JOINTS_", i), glb_->add_integers(whole_sets[i], 4, Use::attribute));
        set_attribute(concat("WEIGHTS_", i), glb_->add_floats(weight_sets[i], 4, Use::attribute));
    }
}

void Primitive::add_targets() {
    DataNode targets;
    for (std::size_t i = 0; i < mesh_->target_count(); ++i) {
        DataNode& made = targets.push_back({});
        const auto moves = mesh_->find_delta(i, Semantic::position);
        made.set("POSITION", glb_->add_floats(values_of(moves, 3), 3, Use::positions));
        for (const auto& [name, semantic, set] : morphable_) {
            const std::uint32_t width = delta_width_of(semantic);
            if (const auto delta = mesh_->find_delta(i, semantic, set)) {
                made.set(name, glb_->add_floats(values_of(delta, width), width, Use::attribute));
            }
        }
    }
    if (!targets.is_null()) json.set("targets", std::move(targets));
}

/// Gives the number of UV sets that the materials need.
Result<std::uint32_t> add_materials(GlbWriter& glb, DataNode& primitive, std::string_view own,
                                    const VariantsByMaterial& others,
                                    ExportedMaterials& materials) {
    std::uint32_t uv_sets = 0;
    if (!own.empty()) {
        GALLEY_LET(const ExportedMaterial material, materials.add(own));
        primitive.set("material", material.index);
        uv_sets = material.uv_sets;
    }
    DataNode mappings;
    for (const auto& [address, variants] : others) {
        GALLEY_LET(const ExportedMaterial material, materials.add(address));
        mappings.push_back(
            DataNode::object({{"material", material.index}, {"variants", to_node(variants)}}));
        uv_sets = std::max(uv_sets, material.uv_sets);
    }
    if (!others.empty()) {
        glb.put(primitive, "extensions/KHR_materials_variants/mappings", std::move(mappings));
    }
    return uv_sets;
}

void describe_targets(DataNode& json, const MeshView& mesh) {
    DataNode weights, names;
    bool is_named = false;
    for (std::size_t i = 0; i < mesh.target_count(); ++i) {
        weights.push_back(to_node(mesh.target(i).weight));
        names.push_back(mesh.target(i).name);
        is_named = is_named || !mesh.target(i).name.empty();
    }
    if (!weights.is_null()) json.set("weights", std::move(weights));
    if (is_named) json.set("extras", DataNode::object({{"targetNames", std::move(names)}}));
}

} // namespace

Result<std::optional<ExportedMesh>> export_mesh(GlbWriter& glb, const MeshView& mesh,
                                                std::string_view name, bool is_skinned,
                                                PartVariants variants,
                                                ExportedMaterials& materials) {
    const bool has_joints = is_skinned && !attributes_for(mesh, Semantic::joints).empty();
    std::vector<std::uint32_t> places(mesh.vertex_count());
    DataNode primitives;
    for (std::size_t i = 0; i < mesh.part_count(); ++i) {
        const MeshPart part = mesh.part(i);
        if (part.index_count == 0) continue;
        Primitive primitive(glb, mesh, part, places);
        GALLEY_LET(const std::uint32_t uv_sets,
                   add_materials(glb, primitive.json, part.material, variants[i], materials));
        primitive.add_directions();
        primitive.add_uvs(uv_sets);
        primitive.add_colors();
        if (has_joints) primitive.add_influences();
        primitive.add_targets();
        primitives.push_back(std::move(primitive.json));
    }
    if (primitives.is_null()) return std::optional<ExportedMesh>();
    DataNode json = named(name);
    json.set("primitives", std::move(primitives));
    describe_targets(json, mesh);
    return std::optional(
        ExportedMesh{glb.add("meshes", std::move(json)), mesh.target_count(), has_joints});
}

} // namespace galley
