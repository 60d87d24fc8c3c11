#include "processors/model/gltf_stages.h"
#include "processors/model/gltf_vertices.h"

#include <galley/core/text.h>

#include <algorithm>
#include <deque>
#include <numeric>

namespace galley {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr std::string_view variants_extension = "KHR_materials_variants";

/// An attribute that is cooked, and where the primitive has it.
struct Source {
    Semantic semantic;
    std::uint16_t set;
    JsonValue reference;
    const Accessor* accessor = nullptr;
};

std::optional<Source> source_named(std::string_view name, JsonValue reference) {
    if (name == "POSITION") return Source{Semantic::position, 0, reference};
    if (name == "NORMAL") return Source{Semantic::normal, 0, reference};
    if (name == "TANGENT") return Source{Semantic::tangent, 0, reference};
    if (name.empty() || name.back() < '0' || name.back() > '7') return std::nullopt;
    const auto set = static_cast<std::uint16_t>(name.back() - '0');
    name.remove_suffix(1);
    if (name == "TEXCOORD_") return Source{Semantic::uv, set, reference};
    if (name == "COLOR_") return Source{Semantic::color, set, reference};
    if (name == "JOINTS_") return Source{Semantic::joints, set, reference};
    if (name == "WEIGHTS_") return Source{Semantic::weights, set, reference};
    return std::nullopt;
}

void check_count(const Accessor& accessor, std::uint32_t vertex_count, JsonValue reference) {
    if (accessor.count() == vertex_count) return;
    reference.fail(concat("accessors[", reference.whole(), "] has ",
                          counted(accessor.count(), "element"), ", and POSITION has ",
                          vertex_count));
}

/// Reads one primitive. What gives nothing has recorded its fault in the document.
class PrimitiveReader {
public:
    PrimitiveReader(GltfFile& file, Accessors& accessors, JsonValue primitive)
        : file_(&file), accessors_(&accessors), primitive_(primitive),
          attributes_(primitive["attributes"].required()),
          draco_(primitive["extensions"]["KHR_draco_mesh_compression"]) {}

    /// Nothing, too, for a primitive that draws nothing.
    std::optional<ImportedPart> read(DecodeDraco decode_draco);

private:
    void decompress(DecodeDraco decode_draco);
    const Accessor* open(std::string_view name);
    std::vector<Source> open_sources();
    Indices read_corners(PrimitiveMode mode);
    std::optional<Elements> read_indices(PrimitiveMode mode, ImportedPart& part);
    PartMorph read_morph(JsonValue target, const ImportedPart& part, const Elements& vertices);

    GltfFile* file_;
    Accessors* accessors_;
    JsonValue primitive_, attributes_, draco_;
    std::optional<DracoGeometry> decoded_;
    std::deque<Accessor> over_decoded_;
    std::uint32_t vertex_count_ = 0;
};

/// A file that has plain data too needs no worker, and that data has lost nothing.
void PrimitiveReader::decompress(DecodeDraco decode_draco) {
    const auto positions = file_->accessors.index(attributes_["POSITION"]);
    if (!draco_ || !positions || file_->accessors[*positions]["bufferView"]) return;
    const std::optional<BufferView> view = file_->view(draco_["bufferView"]);
    if (!view) return;
    Result<DracoGeometry> geometry = decode_draco
                                         ? decode_draco(view->bytes)
                                         : Error{ErrorCode::pending, "only a worker decodes Draco"};
    if (geometry) {
        decoded_ = *std::move(geometry);
    } else {
        draco_.fail(geometry.error().message, geometry.error().code);
    }
}

const Accessor* PrimitiveReader::open(std::string_view name) {
    const JsonValue id = draco_["attributes"][name];
    if (!decoded_ || !id) return (*accessors_)[attributes_[name]];
    const auto index = file_->accessors.index(attributes_[name].required());
    const auto found = decoded_->attributes.find(id.whole());
    if (found == decoded_->attributes.end()) {
        id.fail(concat("the Draco data has no attribute ", id.whole()));
    }
    if (!file_->ok()) return nullptr;
    return &over_decoded_.emplace_back(
        Accessor::over(found->second, decoded_->vertex_count, file_->accessors[*index]));
}

/// In the order of `Semantic`, however the file lists them; so positions, which it has, come first.
std::vector<Source> PrimitiveReader::open_sources() {
    std::vector<Source> sources;
    for (const std::string_view name : attributes_.keys()) {
        if (name == "TANGENT" && !attributes_["NORMAL"]) continue; // the specification says so
        std::optional<Source> source = source_named(name, attributes_[name]);
        if (!source) {
            file_->warn("custom attributes, and sets past the eighth, are skipped", attributes_);
            continue;
        }
        source->accessor = open(name);
        if (!file_->ok()) return {};
        sources.push_back(*source);
    }
    const auto order = [](const Source& source) { return std::pair(source.semantic, source.set); };
    std::ranges::sort(sources, {}, order);
    if (std::ranges::adjacent_find(sources, {}, order) != sources.end()) {
        attributes_.fail("it names an attribute twice");
    }

    vertex_count_ = sources[0].accessor->count();
    for (const auto& [semantic, set, reference, accessor] : sources) {
        const bool is_rgb = semantic == Semantic::color && accessor->components() == 3;
        check_width(*accessor, is_rgb ? 3 : width_of(semantic), reference);
        check_count(*accessor, vertex_count_, reference);
    }
    return sources;
}

Indices PrimitiveReader::read_corners(PrimitiveMode mode) {
    const JsonValue reference = primitive_["indices"];
    const Accessor* indexed = reference ? (*accessors_)[reference] : nullptr;
    if (indexed && !indexed->holds_indices()) {
        reference.fail(concat("accessors[", reference.whole(), "] is not of unsigned scalars"));
    }
    const std::uint64_t count = indexed ? indexed->count() : vertex_count_;
    if (mode == PrimitiveMode::triangles && count % 3 != 0) {
        primitive_.fail(concat("it has ", counted(count, "corner"), ", and triangles take 3 each"));
    } else if (mode == PrimitiveMode::lines && count % 2 != 0) {
        primitive_.fail(concat("it has ", counted(count, "end"), ", and lines take 2 each"));
    }
    const std::uint64_t listed = mode == PrimitiveMode::triangles ? count : count * 3;
    if (!file_->afford(listed * sizeof(std::uint32_t), primitive_)) return {};
    if (indexed) return indexed->indices();
    Indices corners(count);
    std::iota(corners.begin(), corners.end(), 0U);
    return corners;
}

/// Gives the vertices that they use.
std::optional<Elements> PrimitiveReader::read_indices(PrimitiveMode mode, ImportedPart& part) {
    const bool has_triangles = decoded_ && decoded_->triangles;
    if (has_triangles) mode = PrimitiveMode::triangles; // Draco gives a strip as a list
    Indices corners = has_triangles ? *std::move(decoded_->triangles) : read_corners(mode);
    if (corners.empty()) return std::nullopt;
    const IndexRange range = range_of(corners);
    if (range.highest >= vertex_count_) {
        const auto bad = std::ranges::find_if(corners, [&](auto i) { return i >= vertex_count_; });
        return primitive_["indices"].fail(concat("index ", bad - corners.begin(), " is ", *bad,
                                                 ", and the number of vertices is ",
                                                 vertex_count_));
    }
    part.topology = topology_of(mode);
    part.indices = as_list(std::move(corners), mode);
    if (part.indices.empty()) return std::nullopt;
    return keep_used_vertices(part.indices, range);
}

PartMorph PrimitiveReader::read_morph(JsonValue target, const ImportedPart& part,
                                      const Elements& vertices) {
    PartMorph morph;
    for (const std::string_view name : target.keys()) {
        const JsonValue reference = target[name];
        const std::optional<Source> source = source_named(name, reference);
        if (!source || source->semantic > Semantic::color) {
            file_->warn("morphs of custom attributes, joints and weights are skipped", target);
            continue;
        }
        const Semantic semantic = source->semantic;
        if (!part.stream(semantic, source->set)) continue;
        if (!morph.delta(semantic, source->set).empty()) target.fail("it names an attribute twice");
        const Accessor* accessor = (*accessors_)[reference];
        if (!accessor) break;
        const std::uint32_t width = delta_width_of(semantic);
        const bool is_rgb = semantic == Semantic::color && accessor->components() == 3;
        check_width(*accessor, is_rgb ? 3 : width, reference);
        check_count(*accessor, vertex_count_, reference);
        if (!file_->afford(vertices.count * sizeof(float) * width, reference)) break;
        std::vector<float> values = accessor->floats(vertices, width);
        for (std::size_t alpha = 3; is_rgb && alpha < values.size(); alpha += 4) values[alpha] = 0;
        mend_numbers(*file_, values, reference);
        morph.deltas.push_back({semantic, source->set, std::move(values)});
    }
    return morph;
}

std::optional<ImportedPart> PrimitiveReader::read(DecodeDraco decode_draco) {
    const JsonValue given_mode = primitive_["mode"];
    const auto mode = PrimitiveMode{given_mode.whole(std::uint32_t(PrimitiveMode::triangles))};
    if (mode > PrimitiveMode::triangle_fan) return given_mode.fail("glTF has no such mode");
    if (!attributes_["POSITION"]) {
        file_->warn("primitives without positions are skipped", primitive_);
        return std::nullopt;
    }
    decompress(decode_draco);
    const std::vector<Source> sources = open_sources();
    ImportedPart part;
    part.material = file_->materials.index(primitive_["material"]);
    if (!file_->ok()) return std::nullopt;
    const std::optional<Elements> vertices = read_indices(mode, part);
    if (!vertices) return std::nullopt;

    // Without normals, each corner may become a vertex of its own.
    const std::size_t cooked = attributes_["NORMAL"] ? vertices->count : part.indices.size();
    for (const auto& [semantic, set, reference, accessor] : sources) {
        const std::uint32_t width = width_of(semantic);
        if (!file_->afford(cooked * width * sizeof(float), primitive_)) return std::nullopt;
        part.streams.push_back({semantic, set, accessor->floats(*vertices, width)});
        mend_stream(*file_, part.streams.back(), *vertices, reference);
    }
    mend_skinning(*file_, part, attributes_);
    for (const JsonValue target : primitive_["targets"].items()) {
        part.morphs.push_back(read_morph(target, part, *vertices));
    }
    return part;
}

std::vector<VariantMaterial> read_variants(GltfFile& file, JsonValue primitive,
                                           const GltfList& variants) {
    const JsonValue mappings = primitive["extensions"][variants_extension]["mappings"];
    std::vector<VariantMaterial> found;
    for (const JsonValue mapping : mappings.items()) {
        const auto material = file.materials.index(mapping["material"].required());
        for (const JsonValue item : mapping["variants"].required().items()) {
            const auto variant = variants.index(item);
            if (variant && material) found.push_back({*variant, *material});
        }
    }
    std::ranges::sort(found, {}, &VariantMaterial::variant);
    const auto twice = std::ranges::adjacent_find(found, {}, &VariantMaterial::variant);
    if (twice != found.end())
        mappings.fail(concat("variants[", twice->variant, "] is named twice"));
    return found;
}

bool lacks_uv_set(const ImportedPart& part, const ImportedModel& model) {
    const auto is_lacking = [&](const ImportedSlot& used) {
        return part.stream(Semantic::uv, used.slot.uv_set) == nullptr;
    };
    return part.topology == Topology::triangles &&
           std::ranges::any_of(part.materials(), [&](std::uint32_t material) {
               return std::ranges::any_of(model.materials[material].slots, is_lacking);
           });
}

/// The names are not in the specification, which only notes where exporters put them.
void read_targets(GltfFile& file, JsonValue source, ImportedMesh& mesh) {
    if (!file.afford(mesh.parts.size() * mesh.targets.size() * sizeof(PartMorph), source)) return;
    for (ImportedPart& part : mesh.parts) part.morphs.resize(mesh.targets.size());
    const std::vector<float> weights = read_morph_weights(file, source["weights"], mesh);
    for (std::size_t i = 0; i < weights.size(); ++i) mesh.targets[i].weight = weights[i];

    const JsonValue extras = source["extras"];
    if (!extras.is_object() || !extras["targetNames"].is_array()) return;
    const std::vector<JsonValue> names = extras["targetNames"].items();
    for (std::size_t i = 0; i < std::min(names.size(), mesh.targets.size()); ++i) {
        if (names[i].is_text()) mesh.targets[i].name = names[i].text();
    }
}

} // namespace

std::vector<float> read_morph_weights(GltfFile& file, JsonValue list, const ImportedMesh& mesh) {
    std::vector<float> weights;
    for (const JsonValue item : list.items()) weights.push_back(item.number(0));
    if (weights.empty() || weights.size() == mesh.targets.size()) return weights;
    file.warn("morph weights are skipped where there is not one for each target", list);
    return {};
}

void import_meshes(GltfFile& file, DecodeDraco decode_draco, ImportedModel& model) {
    const GltfList variants(file.root["extensions"][variants_extension], "variants");
    for (const JsonValue variant : variants) model.variants.emplace_back(variant["name"].text());
    Accessors accessors(file);
    for (std::size_t i = 0; i < file.meshes.size(); ++i) {
        const JsonValue source = file.meshes[i];
        ImportedMesh& mesh = model.meshes.emplace_back();
        mesh.name = source["name"].text();
        for (const JsonValue primitive : source["primitives"].required().items()) {
            auto part = PrimitiveReader(file, accessors, primitive).read(decode_draco);
            if (!file.ok()) return;
            if (!part) continue;
            part->variants = read_variants(file, primitive, variants);
            if (lacks_uv_set(*part, model)) {
                file.warn("a material needs texture coordinates that its primitive lacks",
                          primitive);
            }
            mesh.targets.resize(std::max(mesh.targets.size(), part->morphs.size()));
            mesh.parts.push_back(*std::move(part));
        }
        read_targets(file, source, mesh);
    }
}

} // namespace galley
