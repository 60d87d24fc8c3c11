// glTF up to an `ImportedModel`, and what we read of FBX, OBJ and MTL before Assimp sees them.

#include "target.h"

#include "processors/model/assimp/fbx_objects.h"
#include "processors/model/assimp/mtl_library.h"
#include "processors/model/assimp/obj_outline.h"
#include "processors/model/exchange_formats.h"
#include "processors/model/gltf_container.h"
#include "processors/model/gltf_import.h"

#include <galley/core/byte_stream.h>

#include <algorithm>
#include <cmath>

namespace galley::fuzz {
namespace {

/// Every file whose name ends in `.bin` holds the source's own bytes, and there is no other.
class LoneSource final : public Context {
public:
    explicit LoneSource(Bytes source) : source_(source) {}

    Bytes source() override { return source_; }
    Result<Bytes> read(std::string_view /*path*/) override { return source_; }
    std::optional<Found> find(std::string_view name,
                              std::span<const std::string> /*search_folders*/) override {
        return name.ends_with(".bin") ? std::optional(Found{std::string(name)}) : std::nullopt;
    }
    void report(Diagnostic diagnostic) override { look(to_text(diagnostic)); }
    SourceLimits limits() override { return {}; }

    // An importer asks for none of these.
    std::string_view source_name() override { std::abort(); }
    const DataNode& section(std::string_view) override { std::abort(); }
    Result<Listing> list(std::string_view, std::string_view) override { std::abort(); }
    const TypeInfo* type(std::string_view) override { std::abort(); }
    std::vector<std::string> type_names() override { std::abort(); }
    Result<Bytes> require(const Reference&) override { std::abort(); }
    Result<AssetUri> refer(const Reference&, TypeCode, EdgeKind) override { std::abort(); }
    Result<StepOutput> memoize(const Step&, std::span<const Bytes>) override { std::abort(); }
    void emit(std::string_view, TypeCode, Buffer) override { std::abort(); }
    JobSystem& jobs() override { std::abort(); }
    std::string cpu_class() override { std::abort(); }
    Result<Buffer> run_tool(const ToolCall&) override { std::abort(); }

private:
    Bytes source_;
};

bool are_finite(std::span<const float> numbers) {
    return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
}

bool is_below(std::optional<std::uint32_t> index, std::size_t count) {
    return !index || *index < count;
}

// The rest of the cook relies on what the headers of the imported types promise.

void check(const ImportedPart& part, const ImportedMesh& mesh, const ImportedModel& model) {
    const std::size_t count = part.vertex_count();
    require(!part.indices.empty() && part.indices.size() % corners_of(part.topology) == 0);
    require(std::ranges::max(part.indices) < count && part.morphs.size() == mesh.targets.size());
    for (const VertexStream& stream : part.streams) {
        require(stream.values.size() == count * width_of(stream.semantic));
        require(are_finite(stream.values));
    }
    for (const PartMorph& morph : part.morphs) {
        for (const VertexStream& delta : morph.deltas) {
            require(delta.values.size() == count * delta_width_of(delta.semantic));
            require(are_finite(delta.values) && part.stream(delta.semantic, delta.set) != nullptr);
        }
    }
    for (const std::uint32_t material : part.materials())
        require(material < model.materials.size());
    for (const VariantMaterial& other : part.variants)
        require(other.variant < model.variants.size());
}

void check(const ImportedNode& node, std::size_t index, const ImportedModel& model) {
    require(is_below(node.parent, index) && is_below(node.mesh, model.meshes.size()));
    require(is_below(node.camera, model.cameras.size()) &&
            is_below(node.light, model.lights.size()) && is_below(node.skin, model.skins.size()));
    require(are_finite(node.local.translation) && are_finite(node.local.rotation) &&
            are_finite(node.local.scale) && are_finite(node.morph_weights));
    if (!node.mesh) return;
    const ImportedMesh& mesh = model.meshes[*node.mesh];
    require(node.morph_weights.empty() || node.morph_weights.size() == mesh.targets.size());
}

void check(const ImportedChannel& channel, const ImportedModel& model) {
    const std::size_t values =
        channel.interpolation == ImportedChannel::Interpolation::cubic ? 3 : 1;
    require(channel.node < model.nodes.size() && !channel.times.empty());
    require(channel.values.size() == channel.times.size() * channel.width * values);
    require(are_finite(channel.times) && are_finite(channel.values));
    require(std::ranges::adjacent_find(channel.times, std::greater_equal()) == channel.times.end());
}

void check(const ImportedModel& model) {
    for (const ImportedMesh& mesh : model.meshes) {
        for (const ImportedPart& part : mesh.parts) check(part, mesh, model);
    }
    for (std::size_t i = 0; i < model.nodes.size(); ++i) check(model.nodes[i], i, model);
    for (const ImportedScene& scene : model.scenes) {
        for (const std::uint32_t root : scene.roots) require(root < model.nodes.size());
    }
    for (const ImportedSkin& skin : model.skins) {
        require(!skin.joints.empty() && std::ranges::max(skin.joints) < model.nodes.size());
        require(skin.inverse_binds.size() == skin.joints.size());
    }
    for (const ImportedAnimation& animation : model.animations) {
        for (const ImportedChannel& channel : animation.channels) check(channel, model);
    }
    for (const ImportedMaterial& material : model.materials) {
        for (const MaterialParameter& each : material.parameters) require(are_finite(each.value));
        for (const ImportedSlot& slot : material.slots) require(slot.image < model.images.size());
    }
    for (const ImportedImage& image : model.images) look(image.bytes);
}

bool read_gltf(Bytes input) {
    LoneSource context(input);
    const Result<ImportedModel> model = import_gltf(context);
    if (model) check(*model);
    return accepted(model);
}

void mutate_gltf(Buffer& file, Mutator& mutator) {
    const Result<GltfContainer> parts = open_gltf_container(file);
    if (!parts || !parts->is_glb) return mutate_text(file, mutator);
    if (mutator.one_in(16)) return mutator.change(file);
    Buffer json = to_buffer(parts->json);
    Buffer binary = to_buffer(parts->binary.value_or(Bytes()));
    if (mutator.one_in(4)) {
        const std::size_t declared = binary.size();
        mutator.change(binary);
        binary.resize(std::max(binary.size(), declared));
    } else {
        mutate_text(json, mutator);
    }
    file = to_buffer(bytes_of({"glTF\2\0\0\0size", 12}));
    ByteWriter out(file);
    for (const auto& [type, chunk] : {std::pair("JSON", &json), std::pair("BIN\0", &binary)}) {
        out.value(static_cast<std::uint32_t>(chunk->size()));
        out.raw(bytes_of({type, 4}));
        out.raw(*chunk);
    }
    store(&file[8], static_cast<std::uint32_t>(file.size()));
}

bool read_fbx(Bytes file, bool is_binary) {
    const Result<FbxRecord> records = read_fbx_records(file, is_binary);
    if (!accepted(records)) return false;
    for (const auto& [id, object] : objects_of(*records)) {
        look(object.name);
        if (object.record->name != "Model") continue;
        const FbxNode node(object);
        look(node.matrix(node.rest, {1, 2, 1}), node.geometric());
        for (const FbxBlendChannel& channel : blend_channels_of(object))
            look(channel.weights(channel.rest()));
    }
    return true;
}

bool read_fbx_or_obj(Bytes input) {
    const std::optional<ExchangeFormat> format = exchange_format_of(input);
    if (format == ExchangeFormat::binary_fbx) return read_fbx(input, true);
    const Result<std::string> text = decode_legacy_text(input);
    if (!accepted(text)) return false;
    if (format == ExchangeFormat::text_fbx) return read_fbx(to_buffer(bytes_of(*text)), false);
    MaterialLibrary library;
    if (text->find("newmtl") != text->npos) return accepted(read_mtl(input, "a.mtl", library));
    Warnings warnings;
    const Result<ObjOutline> outline = outline_obj(*text, warnings);
    if (!accepted(outline)) return false;
    for (const ObjRun& run : outline->runs) look(run.object, run.group, run.material);
    for (const std::string_view name : outline->libraries) look(position_in(*text, name));
    return true;
}

void mutate_fbx_or_obj(Buffer& file, Mutator& mutator) {
    (text_of(file).starts_with("Kaydara") ? mutate_bytes : mutate_text)(file, mutator);
}

} // namespace

const Target gltf_target = {"gltf", read_gltf, mutate_gltf};
const Target fbx_obj_target = {"fbx_obj", read_fbx_or_obj, mutate_fbx_or_obj};

} // namespace galley::fuzz
