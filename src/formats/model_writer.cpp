#include "formats/model_records.h"

#include <algorithm>
#include <map>

namespace galley {
namespace {

using namespace model_records;

template <class T>
Run append(std::vector<T>& chunk, std::span<const T> items) {
    const Run run = {static_cast<std::uint32_t>(chunk.size()),
                     static_cast<std::uint32_t>(items.size())};
    chunk.insert(chunk.end(), items.begin(), items.end());
    return run;
}

std::vector<NodeRecord> node_records(std::span<const ModelNode> nodes, Buffer& text,
                                     std::vector<float>& weights) {
    std::vector<NodeRecord> result;
    std::map<std::pair<const float*, std::size_t>, Run> runs; // nodes share their mesh's weights
    for (const ModelNode& node : nodes) {
        const auto [run, is_new] =
            runs.try_emplace({node.morph_weights.data(), node.morph_weights.size()});
        if (is_new && !node.morph_weights.empty()) {
            run->second = append(weights, node.morph_weights);
        }
        const auto index = static_cast<std::uint32_t>(result.size());
        result.push_back({.name = TextRun::append(text, node.name),
                          .parent = node.parent.value_or(none),
                          .root = node.parent ? result[*node.parent].root : index,
                          .mesh = node.mesh.value_or(none),
                          .skeleton = node.skeleton.value_or(none),
                          .camera = node.camera.value_or(none),
                          .light = node.light.value_or(none),
                          .weights = run->second,
                          .translation = node.local.translation,
                          .rotation = node.local.rotation,
                          .scale = node.local.scale,
                          .to_model = node.to_model,
                          .mirrored = node.mirrored ? 1U : 0U});
    }
    return result;
}

/// A chunk of what `record_of` makes of each item.
template <class T, class RecordOf>
Buffer chunk_from(std::span<const T> items, RecordOf record_of) {
    Buffer chunk;
    for (const T& item : items) ByteWriter(chunk).value(record_of(item));
    return chunk;
}

Buffer swap_records(std::span<const MaterialSwap> swaps, Buffer& text) {
    std::map<std::string_view, TextRun> addresses; // many parts get one material
    return chunk_from(swaps, [&](const MaterialSwap& swap) {
        const auto [address, is_new] = addresses.try_emplace(swap.material);
        if (is_new) address->second = TextRun::append(text, swap.material);
        return SwapRecord{swap.mesh, swap.part, address->second};
    });
}

CameraRecord camera_record(const ModelCamera& camera) {
    return {static_cast<std::uint32_t>(camera.projection), camera.height, camera.aspect.value_or(0),
            camera.near_plane, camera.far_plane.value_or(0)};
}

LightRecord light_record(const ModelLight& light) {
    return {.kind = static_cast<std::uint32_t>(light.kind),
            .color = light.color,
            .intensity = light.intensity,
            .range = light.range.value_or(0),
            .inner_cone = light.inner_cone,
            .outer_cone = light.outer_cone};
}

} // namespace

Buffer write_model(const ModelContent& model) {
    Buffer text;
    std::vector<float> weights;
    const std::vector<NodeRecord> nodes = node_records(model.nodes, text, weights);

    std::vector<std::uint32_t> all_roots;
    for (const NodeRecord& node : nodes) {
        if (node.parent == none) all_roots.push_back(node.root);
    }
    const ModelScene whole = {{}, all_roots};
    const auto given = model.scenes.empty() ? std::span(&whole, 1) : model.scenes;
    const auto past_default = std::find_if(nodes.begin(), nodes.end(), [&](const NodeRecord& node) {
        return !std::binary_search(given[0].roots.begin(), given[0].roots.end(), node.root);
    });
    const HeadRecord head = {model.bounds.min, model.bounds.max,
                             static_cast<std::uint32_t>(past_default - nodes.begin())};

    std::vector<std::uint32_t> roots;
    const Buffer scenes = chunk_from(given, [&](const ModelScene& scene) {
        return SceneRecord{TextRun::append(text, scene.name), append(roots, scene.roots)};
    });
    const Buffer meshes = chunk_from(model.meshes, [&](const ModelMesh& mesh) {
        return MeshRecord{TextRun::append(text, mesh.address), mesh.triangle_count,
                          mesh.dropped_triangles};
    });
    const auto asset_record = [&](const ModelAsset& asset) {
        return AssetRecord{TextRun::append(text, asset.name), TextRun::append(text, asset.address)};
    };
    const Buffer skeletons = chunk_from(model.skeletons, asset_record);
    const Buffer animations = chunk_from(model.animations, asset_record);
    const Buffer variants = chunk_from(model.material_variants, [&](const MaterialVariant& each) {
        return VariantRecord{TextRun::append(text, each.name), {each.first_swap, each.swap_count}};
    });
    const Buffer swaps = swap_records(model.material_swaps, text);
    const Buffer cameras = chunk_from(model.cameras, camera_record);
    const Buffer lights = chunk_from(model.lights, light_record);

    std::vector<Chunk> chunks = {{"MODL", records::bytes_of_record(head)},
                                 {"NODE", bytes_of(std::span(nodes))},
                                 {"MSHS", meshes},
                                 {"SCNS", scenes},
                                 {"ROOT", bytes_of(std::span(roots))},
                                 {"CAMS", cameras},
                                 {"LITS", lights},
                                 {"SKLS", skeletons},
                                 {"ANMS", animations},
                                 {"VARS", variants},
                                 {"SWPS", swaps},
                                 {"WGTS", bytes_of(std::span(weights))},
                                 {"TEXT", text}};
    std::erase_if(chunks, [](const Chunk& chunk) { return chunk.bytes.empty(); });
    return write_chunks(chunks);
}

} // namespace galley
