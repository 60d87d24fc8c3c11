#include "processors/model/mesh_outputs.h"

#include "processors/geometry/in_parallel.h"
#include "processors/mesh/mesh_builder.h"

namespace galley {

void declare_meshes(Handler& handler) {
    handler.types.push_back(MeshView::type());
}

Result<std::map<std::uint32_t, EmittedMesh>> emit_meshes(Context& context, ImportedModel& model,
                                                         const Fragments& fragments) {
    auto built = in_parallel<BuiltMesh>(context.jobs(), model.meshes.size(), [&](auto i) {
        return fragments.meshes[i].empty() ? BuiltMesh() : build_mesh(model.meshes[i]);
    });
    std::map<std::uint32_t, EmittedMesh> emitted;
    for (std::uint32_t i = 0; i < built.size(); ++i) {
        if (fragments.meshes[i].empty()) continue;
        GALLEY_LET(BuiltMesh mesh, std::move(built[i]));
        std::map<std::uint32_t, std::string> addresses;
        for (std::size_t k = 0; k < mesh.parts.size(); ++k) {
            const auto material = model.meshes[i].parts[k].material;
            if (!material) continue;
            std::string& address = addresses[*material];
            if (address.empty()) {
                GALLEY_LET(address,
                           refer_to_own(context, fragments.materials[*material],
                                        MaterialInstanceView::type().code, EdgeKind::hard));
            }
            mesh.parts[k].material = address;
        }
        context.emit(fragments.meshes[i], MeshView::type().code, write_mesh(mesh.content()));
        emitted[i] = {mesh.bounds, static_cast<std::uint32_t>(mesh.indices.size() / 3)};
    }
    return emitted;
}

} // namespace galley
