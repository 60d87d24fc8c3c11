#include "processors/model/derived_outputs.h"

#include "processors/derived/cluster_pages.h"
#include "processors/derived/collision_builder.h"
#include "processors/derived/distance_field_builder.h"
#include "processors/geometry/in_parallel.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

#include <algorithm>
#include <cfloat>

namespace galley {
namespace {

struct DerivedSettings {
    CollisionSettings collision;
    DistanceFieldSettings field;
    ClusterSettings clusters;
};

/// What is made of one mesh. A payload that was not asked for is empty.
struct Derived {
    Buffer collision, field;
    ClusterPayloads clusters;
};

/// A mesh of lines or points gives nothing. `scale` is the metres that one of its units stands for.
Result<Derived> derive(const ImportedMesh& mesh, double scale, const DerivedSettings& settings,
                       JobSystem& jobs) {
    Derived derived;
    const Surface surface = surface_of(mesh);
    if (surface.triangles.empty()) return derived;
    if (settings.collision.enabled) {
        const double error = std::min<double>(settings.collision.error / scale, FLT_MAX);
        derived.collision = build_collision(surface, static_cast<float>(error), jobs);
    }
    if (settings.field.enabled) {
        GALLEY_LET(derived.field, build_distance_field(surface, settings.field, jobs));
    }
    if (settings.clusters.enabled) {
        GALLEY_LET(derived.clusters, build_clusters(mesh, settings.clusters.page_kib * 1024, jobs));
    }
    return derived;
}

std::uint64_t memory_for(const ImportedModel& model, const DerivedSettings& settings) {
    constexpr std::uint64_t bytes_an_index = 128;
    constexpr std::uint64_t bytes_a_sample = 6;
    const std::uint64_t side =
        settings.field.enabled ? settings.field.resolution + 2 * settings.field.padding + 1 : 0;
    std::uint64_t bytes = model.meshes.size() * side * side * side * bytes_a_sample;
    for (const ImportedMesh& mesh : model.meshes) {
        for (const ImportedPart& part : mesh.parts) bytes += part.indices.size() * bytes_an_index;
    }
    return bytes;
}

/// The pages are a soft reference, so that loading the hierarchy leaves them to be streamed.
Result<void> emit_clusters(Context& context, const ImportedMesh& mesh, std::string_view name,
                           const Fragments& fragments, ClusterPayloads payloads) {
    const std::string pages = concat("pages", name);
    context.emit(pages, raw_type().code, std::move(payloads.pages));
    GALLEY_TRY(refer_to_own(context, pages, raw_type().code, EdgeKind::soft));
    for (const ImportedPart& part : mesh.parts) {
        if (part.material) {
            GALLEY_LET(const std::string address,
                       refer_to_own(context, fragments.materials[*part.material],
                                    MaterialInstanceView::type().code, EdgeKind::hard));
            ByteWriter(payloads.clusters).raw(bytes_of(address));
        }
        payloads.clusters.push_back(0);
    }
    context.emit(concat("clusters", name), raw_type().code, std::move(payloads.clusters));
    return {};
}

} // namespace

void declare_derived(Handler& handler) {
    handler.settings.push_back({"collision", &type_of<CollisionSettings>()});
    handler.settings.push_back({"sdf", &type_of<DistanceFieldSettings>()});
    handler.settings.push_back({"clusters", &type_of<ClusterSettings>()});
    handler.types.push_back(CollisionView::type());
    handler.types.push_back(raw_type());
}

Result<void> emit_derived(Context& context, const ImportedModel& model,
                          const Fragments& fragments) {
    const DerivedSettings settings = {context.settings<CollisionSettings>("collision"),
                                      context.settings<DistanceFieldSettings>("sdf"),
                                      context.settings<ClusterSettings>("clusters")};
    if (!settings.collision.enabled && !settings.field.enabled && !settings.clusters.enabled) {
        return {};
    }
    GALLEY_TRY(context.need_memory(memory_for(model, settings)));
    const std::vector<double> scales = mesh_scales(model);
    auto results = in_parallel<Derived>(context.jobs(), model.meshes.size(), [&](std::size_t i) {
        return derive(model.meshes[i], scales[i], settings, context.jobs());
    });
    for (std::size_t i = 0; i < results.size(); ++i) {
        const std::string_view mesh = fragments.meshes[i];
        if (mesh.empty()) continue;
        if (!results[i]) {
            return Error{results[i].error().code, concat(mesh, ": ", results[i].error().message)};
        }
        auto& [collision, field, clusters] = *results[i];
        const std::string_view name = mesh.substr(mesh.find('/'));
        if (!collision.empty()) {
            context.emit(concat("collision", name), CollisionView::type().code,
                         std::move(collision));
        }
        if (!field.empty()) context.emit(concat("sdf", name), raw_type().code, std::move(field));
        if (!clusters.pages.empty()) {
            GALLEY_TRY(
                emit_clusters(context, model.meshes[i], name, fragments, std::move(clusters)));
        }
    }
    return {};
}

} // namespace galley
