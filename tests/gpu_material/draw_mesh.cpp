// draw_mesh COOKED_FOLDER MESH INSTANCE
//
// Draws a mesh with an instance of a surface material as a game would, knowing only what is cooked
// and content/shaders/bindings.hlsli. The files `frame`, `lights`, `to_world` and `joints` in the
// current folder hold those buffers. It writes 96x96 pixels of four floats to standard output.

#include "gpu_material/drawing.h"

#include <galley/core/byte_stream.h>
#include <galley/core/file.h>
#include <galley/runtime/registry.h>

#include <cstdlib>
#include <iostream>

namespace galley::gpu {
namespace {

Buffer object_buffer(const Matrix4& to_world, const Mesh& mesh) {
    const VertexAttribute position = *mesh.find_attribute(Semantic::position);
    const auto uv0 = mesh.find_attribute(Semantic::uv, 0).value_or(VertexAttribute());
    const auto uv1 = mesh.find_attribute(Semantic::uv, 1).value_or(VertexAttribute());
    Buffer buffer;
    ByteWriter writer(buffer);
    writer.value(to_world);
    for (const Float3& each : {position.scale, position.bias})
        writer.value(Float4{each[0], each[1], each[2], 0});
    writer.value(Float4{uv0.scale[0], uv0.scale[1], uv1.scale[0], uv1.scale[1]});
    writer.value(Float4{uv0.bias[0], uv0.bias[1], uv1.bias[0], uv1.bias[1]});
    return buffer;
}

bool is_mirror(const Matrix4& m) {
    return m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) +
               m[2] * (m[4] * m[9] - m[5] * m[8]) <
           0;
}

Result<Descriptors> descriptors_of(const Device& device, Registry& assets,
                                   const MaterialView& material, const MaterialInstance& instance) {
    Descriptors descriptors;
    const auto at = [&](MaterialBinding place) { return &descriptors[{place.set, place.binding}]; };
    if (material.buffer_size() != 0)
        at(material.buffer_binding())->buffer = make_buffer(device, instance.buffer()).handle;
    for (std::size_t i = 0; i < material.slot_count(); ++i) {
        const SlotLayout slot = material.slot(i);
        GALLEY_LET(const auto texture, assets.load_now<Texture>(instance.slot(i).texture));
        at(slot.texture)->image = upload(device, *texture);
        if (slot.sampler)
            at(*slot.sampler)->sampler = make_sampler(device, instance.slot(i).sampler);
    }
    return descriptors;
}

Result<void> draw(const Device& device, const std::string& folder, std::string_view mesh_address,
                  std::string_view instance_address) {
    Vfs vfs;
    vfs.mount("/content", host_directory(folder));
    GALLEY_LET(Registry assets, Registry::open(vfs, "/content"));
    GALLEY_LET(const auto mesh, assets.load_now<Mesh>(mesh_address));
    GALLEY_LET(const auto instance, assets.load_now<MaterialInstance>(instance_address));
    GALLEY_LET(const auto material, assets.load_now<MaterialView>(instance->material()));
    GALLEY_LET(const auto shader, assets.load_now<Shader>(material->shader()));
    ShaderVariant variant = instance->variant_of(*shader);
    if (mesh->find_attribute(Semantic::joints)) variant = variant | *shader->flag("SKINNED");
    GALLEY_LET(const auto vertex,
               assets.load_now<Shader>(*shader->code_address(ShaderStage::vertex, variant)));
    GALLEY_LET(const auto pixel,
               assets.load_now<Shader>(*shader->code_address(ShaderStage::pixel, variant)));

    GALLEY_LET(Descriptors descriptors, descriptors_of(device, assets, *material, *instance));
    for (const auto& [name, set, binding] :
         {std::tuple("frame", 0U, 0U), {"lights", 0U, 1U}, {"joints", 2U, 1U}}) {
        GALLEY_LET(const Buffer content, read_file(name));
        descriptors[{set, binding}].buffer = make_buffer(device, content).handle;
    }
    GALLEY_LET(const Buffer placement, read_file("to_world"));
    const auto to_world = ByteReader(placement).value<Matrix4>();
    descriptors[{2, 0}].buffer = make_buffer(device, object_buffer(to_world, *mesh)).handle;

    VkPipelineLayout layout = bind_descriptors(device, shader->reflection().bindings, descriptors);
    const Draw call = {*mesh, *vertex, *pixel, layout, instance->state().cull, is_mirror(to_world)};
    std::cout << text_of(render(device, call, 96)) << std::flush;
    return {};
}

} // namespace
} // namespace galley::gpu

int main(int argc, char** argv) {
    using namespace galley::gpu;
    if (argc != 4) fail("usage: draw_mesh COOKED_FOLDER MESH INSTANCE");
    if (const auto drawn = draw(Device(), argv[1], argv[2], argv[3]); !drawn)
        fail(drawn.error().message);
    std::_Exit(0); // the driver's threads are still alive
}
