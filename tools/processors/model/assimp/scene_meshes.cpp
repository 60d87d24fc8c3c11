#include "processors/model/assimp/scene_skins.h"
#include "processors/model/fragment_names.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace galley {
namespace {

Vector widened(const aiVector3D& v) {
    return {v.x, v.y, v.z};
}

/// Makes one mesh of Assimp's several. Those that agree in material and attributes share a part.
class MeshBuilder {
public:
    MeshBuilder(const SourceNode& node, Warnings& warnings)
        : transform_(node.mesh_transform), linear_(transform_), warnings_(&warnings),
          is_mirrored_(linear_.Determinant() < 0), mesh_{node.mesh_name, {}, node.targets} {
        for_normals_ = linear_;
        for_normals_.Inverse().Transpose();
    }

    /// `influences` is empty, or has an entry for each vertex.
    void add(const aiMesh& source, std::optional<std::uint32_t> material,
             std::span<const Influences> influences, std::uint16_t joint_sets);

    ImportedMesh finish(std::string_view node) &&;

private:
    using Layout = std::vector<std::pair<Semantic, std::uint16_t>>;

    ImportedPart& part_for(std::optional<std::uint32_t> material, Topology topology);
    void add_vertex(ImportedPart& part, unsigned vertex);
    void add_morphs(ImportedPart& part, unsigned vertex);
    void add_delta(VertexStream& delta, std::size_t at, const aiAnimMesh& shape, unsigned vertex);
    void append(std::vector<float>& values, std::initializer_list<double> numbers);
    void append(std::vector<float>& values, const Vector& v) { append(values, {v.x, v.y, v.z}); }
    [[nodiscard]] Vector normal(const aiVector3D& direction) const;

    Matrix transform_;
    aiMatrix3x3t<double> linear_, for_normals_;
    Warnings* warnings_;
    bool is_mirrored_;
    bool was_mended_ = false;
    ImportedMesh mesh_;
    std::map<std::tuple<std::optional<std::uint32_t>, Topology, Layout>, std::size_t> parts_;

    // Of the source that is being added:
    const aiMesh* source_ = nullptr;
    const aiFace* face_ = nullptr;
    Layout layout_;
    std::span<const Influences> influences_;
    std::span<aiAnimMesh* const> targets_;
};

void MeshBuilder::append(std::vector<float>& values, std::initializer_list<double> numbers) {
    for (const double number : numbers) {
        const bool fits = std::abs(number) <= std::numeric_limits<float>::max();
        was_mended_ = was_mended_ || !fits;
        values.push_back(fits ? static_cast<float>(number) + 0.0F : 0); // no negative zeros
    }
}

/// One that points nowhere gives way to its face's.
Vector MeshBuilder::normal(const aiVector3D& direction) const {
    const auto turned = [&](const Vector& given) -> std::optional<Vector> {
        const Vector result = for_normals_ * given;
        const double length = result.Length();
        return length > 0 && std::isfinite(length) ? std::optional(result / length) : std::nullopt;
    };
    if (const std::optional<Vector> own = turned(widened(direction))) return *own;
    const auto corner = [&](unsigned i) {
        return widened(source_->mVertices[face_->mIndices[i % face_->mNumIndices]]);
    };
    return turned((corner(1) - corner(0)) ^ (corner(2) - corner(0))).value_or(Vector(0, 1, 0));
}

ImportedPart& MeshBuilder::part_for(std::optional<std::uint32_t> material, Topology topology) {
    const auto [entry, is_new] = parts_.try_emplace({material, topology, layout_}, parts_.size());
    if (is_new) {
        mesh_.parts.push_back({.material = material, .topology = topology});
        for (const auto& [semantic, set] : layout_) {
            mesh_.parts.back().streams.push_back({semantic, set});
        }
    }
    return mesh_.parts[entry->second];
}

void MeshBuilder::add_vertex(ImportedPart& part, unsigned vertex) {
    for (auto& [semantic, set, values] : part.streams) {
        if (semantic == Semantic::position) {
            append(values, transform_ * widened(source_->mVertices[vertex]));
        } else if (semantic == Semantic::normal) {
            append(values, normal(source_->mNormals[vertex]));
        } else if (semantic == Semantic::uv) {
            const aiVector3D& uv = source_->mTextureCoords[set][vertex];
            append(values, {uv.x, 1.0 - uv.y}); // in these formats v points up
        } else if (semantic == Semantic::color) {
            const auto [r, g, b, a] = source_->mColors[set][vertex];
            append(values, {r, g, b, a});
        } else {
            for (const Influence& each : std::span(influences_[vertex]).subspan(set * 4U, 4)) {
                values.push_back(semantic == Semantic::joints ? static_cast<float>(each.joint)
                                                              : each.weight);
            }
        }
    }
    add_morphs(part, vertex);
}

/// Assimp has whole shapes, and we have what they add.
void MeshBuilder::add_morphs(ImportedPart& part, unsigned vertex) {
    if (targets_.empty()) return;
    part.morphs.resize(mesh_.targets.size());
    for (std::size_t i = 0; i < targets_.size(); ++i) {
        std::vector<VertexStream>& deltas = part.morphs[i].deltas;
        deltas.resize(layout_.size());
        for (std::size_t k = 0; k < layout_.size(); ++k) {
            std::tie(deltas[k].semantic, deltas[k].set) = layout_[k];
            add_delta(deltas[k], part.vertex_count() - 1, *targets_[i], vertex);
        }
    }
}

/// `delta` has values only once some source has had it, so zeros fill it up to the vertex `at`.
void MeshBuilder::add_delta(VertexStream& delta, std::size_t at, const aiAnimMesh& shape,
                            unsigned vertex) {
    const auto add = [&](std::initializer_list<double> numbers) {
        delta.values.resize(at * numbers.size());
        append(delta.values, numbers);
    };
    const std::uint16_t set = delta.set;
    if (delta.semantic == Semantic::position && shape.HasPositions()) {
        const Vector move =
            linear_ * (widened(shape.mVertices[vertex]) - widened(source_->mVertices[vertex]));
        add({move.x, move.y, move.z});
    } else if (delta.semantic == Semantic::normal && shape.HasNormals()) {
        const Vector turn = normal(shape.mNormals[vertex]) - normal(source_->mNormals[vertex]);
        add({turn.x, turn.y, turn.z});
    } else if (delta.semantic == Semantic::uv && shape.HasTextureCoords(set)) {
        const Vector shift = widened(shape.mTextureCoords[set][vertex]) -
                             widened(source_->mTextureCoords[set][vertex]);
        add({shift.x, -shift.y});
    } else if (delta.semantic == Semantic::color && shape.HasVertexColors(set)) {
        const auto [r, g, b, a] = shape.mColors[set][vertex] - source_->mColors[set][vertex];
        add({r, g, b, a});
    }
}

void MeshBuilder::add(const aiMesh& source, std::optional<std::uint32_t> material,
                      std::span<const Influences> influences, std::uint16_t joint_sets) {
    source_ = &source;
    influences_ = influences;
    layout_ = {{Semantic::position, 0}};
    if (source.HasNormals()) layout_.emplace_back(Semantic::normal, 0);
    for (std::uint16_t set = 0; source.HasTextureCoords(set); ++set) {
        layout_.emplace_back(Semantic::uv, set);
    }
    for (std::uint16_t set = 0; source.HasVertexColors(set); ++set) {
        layout_.emplace_back(Semantic::color, set);
    }
    for (std::uint16_t set = 0; set < joint_sets; ++set) {
        layout_.insert(layout_.end(), {{Semantic::joints, set}, {Semantic::weights, set}});
    }
    targets_ = {source.mAnimMeshes, source.mNumAnimMeshes};
    const auto differs = [&](const aiAnimMesh* each) {
        return each->mNumVertices != source.mNumVertices;
    };
    if (!targets_.empty() &&
        (targets_.size() != mesh_.targets.size() || std::ranges::any_of(targets_, differs))) {
        warnings_->add("morph targets that do not match their mesh are left out",
                       string_of(source.mName));
        targets_ = {};
    }

    constexpr Topology topologies[] = {Topology::points, Topology::lines, Topology::triangles};
    for (unsigned corners = 3; corners > 0; --corners) {
        constexpr std::uint32_t unused = UINT32_MAX;
        std::vector<std::uint32_t> kept;
        ImportedPart* part = nullptr;
        for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
            if (face.mNumIndices != corners) continue;
            if (part == nullptr) part = &part_for(material, topologies[corners - 1]);
            face_ = &face;
            kept.resize(source.mNumVertices, unused);
            for (unsigned i = 0; i < corners; ++i) {
                const unsigned vertex = face.mIndices[is_mirrored_ ? corners - 1 - i : i];
                if (kept[vertex] == unused) {
                    kept[vertex] = static_cast<std::uint32_t>(part->vertex_count());
                    add_vertex(*part, vertex);
                }
                part->indices.push_back(kept[vertex]);
            }
        }
    }
}

ImportedMesh MeshBuilder::finish(std::string_view node) && {
    if (was_mended_) warnings_->add("numbers that are not finite count as zero", node);
    for (ImportedPart& part : mesh_.parts) {
        part.morphs.resize(mesh_.targets.size());
        for (PartMorph& morph : part.morphs) {
            std::erase_if(morph.deltas, [](const VertexStream& delta) {
                return std::ranges::all_of(delta.values, [](float x) { return x == 0; });
            });
            for (auto& [semantic, set, values] : morph.deltas) {
                values.resize(part.vertex_count() * delta_width_of(semantic));
            }
        }
    }
    return std::move(mesh_);
}

/// A nameless mesh is called after its node. Maya lets nodes under different parents share a name,
/// and then the parent's is needed too.
void name_namesakes(ImportedModel& model) {
    std::map<std::string_view, std::set<std::uint32_t>> meshes;
    for (const ImportedNode& node : model.nodes) {
        if (node.mesh && model.meshes[*node.mesh].name.empty())
            meshes[node.name].insert(*node.mesh);
    }
    for (const ImportedNode& node : model.nodes) {
        if (!node.mesh || !node.parent) continue;
        const std::set<std::uint32_t>& namesakes = meshes[node.name];
        if (namesakes.size() < 2 || !namesakes.contains(*node.mesh)) continue;
        const std::string longer = model.nodes[*node.parent].name + '.' + node.name;
        std::string& name = model.meshes[*node.mesh].name;
        if (name.empty() || longer < name) name = longer;
    }
}

/// Placed, all levels of a LOD group would be drawn through each other.
void unplace_coarser_levels(const SourceScene& scene, ImportedModel& model) {
    std::vector<PartName> names(model.meshes.size());
    for (const ImportedNode& node : model.nodes) {
        if (node.mesh) names[*node.mesh].used_by(node.name);
    }
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
        ImportedNode& node = model.nodes[i];
        if (!node.mesh || !scene.nodes[i].is_coarser_level) continue;
        std::string& name = model.meshes[*node.mesh].name;
        if (name.empty()) name = names[*node.mesh].user;
        node.mesh = node.skin = std::nullopt;
    }
}

} // namespace

Result<void> import_meshes(const SourceScene& scene,
                           std::span<const std::optional<std::uint32_t>> materials,
                           Warnings& warnings, ImportedModel& model) {
    SkinBuilder skins(scene, warnings, model);
    std::map<std::pair<std::vector<unsigned>, Matrix4>, std::uint32_t> first_users;
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
        const SourceNode& source = scene.nodes[i];
        if (source.parts.empty()) continue;
        const std::optional<Affine> placed = affine_of(source.mesh_transform);
        if (!placed) return unplaceable(source);
        ImportedNode& node = model.nodes[i];
        const auto [first, is_new] = first_users.try_emplace({source.parts, *placed->matrix()}, i);
        if (!is_new) {
            node.mesh = model.nodes[first->second].mesh;
            node.skin = model.nodes[first->second].skin;
            if (node.skin)
                warnings.add("instances of a skinned mesh all lie in one place", node.name);
            continue;
        }
        GALLEY_LET(const std::optional<Skinning> skinning, skins.add(i));
        MeshBuilder builder(source, warnings);
        for (std::size_t k = 0; k < source.parts.size(); ++k) {
            const aiMesh& part = *scene.assimp->mMeshes[source.parts[k]];
            const unsigned material = part.mMaterialIndex;
            builder.add(part, material < materials.size() ? materials[material] : std::nullopt,
                        skinning ? std::span(skinning->parts[k]) : std::span<const Influences>(),
                        skinning ? skinning->sets : std::uint16_t{0});
        }
        node.mesh = static_cast<std::uint32_t>(model.meshes.size());
        if (skinning) node.skin = skinning->skin;
        model.meshes.push_back(std::move(builder).finish(source.name));
    }
    skins.name_skins();
    name_namesakes(model);
    unplace_coarser_levels(scene, model);
    return {};
}

} // namespace galley
