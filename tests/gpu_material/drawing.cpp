#include "gpu_material/drawing.h"

namespace galley::gpu {
namespace {

constexpr VkFormat target_format = VK_FORMAT_R32G32B32A32_SFLOAT;

/// In the order of `VertexFormat`.
constexpr VkFormat vertex_formats[] = {
    VK_FORMAT_R32G32_SFLOAT,      VK_FORMAT_R32G32B32_SFLOAT,    VK_FORMAT_R32G32B32A32_SFLOAT,
    VK_FORMAT_R16G16_SFLOAT,      VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R16G16_UNORM,
    VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R16G16B16A16_SNORM,  VK_FORMAT_R8G8B8A8_UNORM,
    VK_FORMAT_R8G8B8A8_SNORM,     VK_FORMAT_R8G8B8A8_UINT,       VK_FORMAT_R16G16B16A16_UINT};

/// What each location of a surface shader takes.
constexpr std::pair<Semantic, std::uint16_t> vertex_inputs[] = {
    {Semantic::position, 0}, {Semantic::normal, 0}, {Semantic::tangent, 0}, {Semantic::uv, 0},
    {Semantic::uv, 1},       {Semantic::color, 0},  {Semantic::joints, 0},  {Semantic::weights, 0}};

/// One binding for each input.
struct VertexStreams {
    std::vector<VkVertexInputBindingDescription> bindings;
    std::vector<VkVertexInputAttributeDescription> attributes;
    std::vector<VkBuffer> buffers;
    std::vector<VkDeviceSize> offsets;
};

VertexStreams streams_of(const Device& device, const Draw& draw) {
    VkBuffer vertices = make_buffer(device, draw.mesh.vertices()).handle;
    VkBuffer stand_ins = make_buffer(device, Buffer{0, 0, 0, 0, 255, 255, 255, 255}).handle;
    VertexStreams streams;
    for (const ShaderVarying& input : draw.vertex.reflection().inputs) {
        const auto [semantic, set] = vertex_inputs[input.location];
        const std::optional<VertexAttribute> own = draw.mesh.find_attribute(semantic, set);
        const VertexAttribute attribute = own.value_or(VertexAttribute{
            .format = VertexFormat::unorm8x4, .offset = semantic == Semantic::color ? 4U : 0U});
        const auto binding = static_cast<std::uint32_t>(streams.buffers.size());
        streams.bindings.push_back({binding, attribute.stride, VK_VERTEX_INPUT_RATE_VERTEX});
        streams.attributes.push_back({input.location, binding,
                                      vertex_formats[static_cast<std::size_t>(attribute.format)],
                                      0});
        streams.offsets.push_back(attribute.offset);
        streams.buffers.push_back(own ? vertices : stand_ins);
    }
    return streams;
}

VkPipelineShaderStageCreateInfo stage_of(const Device& device, VkShaderStageFlagBits stage,
                                         const Shader& shader) {
    VkShaderModule code = make(device, vkCreateShaderModule,
                               {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                shader.code().size_bytes(), shader.code().data()});
    return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, code, "main"};
}

VkPipeline make_pipeline(const Device& device, const Draw& draw, const VertexStreams& streams,
                         const VkRect2D& area) {
    constexpr VkCullModeFlags culls[] = {VK_CULL_MODE_BACK_BIT, VK_CULL_MODE_FRONT_BIT, 0};
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage_of(device, VK_SHADER_STAGE_VERTEX_BIT, draw.vertex),
        stage_of(device, VK_SHADER_STAGE_FRAGMENT_BIT, draw.pixel)};
    const auto count = static_cast<std::uint32_t>(streams.buffers.size());
    const VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        nullptr,
        0,
        count,
        streams.bindings.data(),
        count,
        streams.attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const auto side = static_cast<float>(area.extent.width);
    const VkViewport viewport = {0, 0, side, side, 0, 1};
    const VkPipelineViewportStateCreateInfo view = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &area};
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = culls[static_cast<std::size_t>(draw.cull)],
        .frontFace = draw.mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState channels = {.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &channels};
    const VkPipelineRenderingCreateInfo target = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                  nullptr, 0, 1, &target_format};
    const VkGraphicsPipelineCreateInfo info = {.sType =
                                                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .pNext = &target,
                                               .stageCount = 2,
                                               .pStages = stages,
                                               .pVertexInputState = &input,
                                               .pInputAssemblyState = &assembly,
                                               .pViewportState = &view,
                                               .pRasterizationState = &raster,
                                               .pMultisampleState = &samples,
                                               .pColorBlendState = &blend,
                                               .layout = draw.layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(device.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
    return pipeline;
}

} // namespace

Bytes render(const Device& device, const Draw& draw, std::uint32_t side) {
    const VkRect2D area = {{0, 0}, {side, side}};
    const Image target =
        make_image(device, target_format, {side, side, 1}, 1,
                   VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    const VkRenderingAttachmentInfo color = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = target.view,
                                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingInfo pass = {
        VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, area, 1, 0, 1, &color};
    const VertexStreams streams = streams_of(device, draw);
    const bool is_short = draw.mesh.index_format() == IndexFormat::uint16;
    VkCommandBuffer commands = device.commands;
    vkCmdBeginRendering(commands, &pass);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      make_pipeline(device, draw, streams, area));
    vkCmdBindVertexBuffers(commands, 0, static_cast<std::uint32_t>(streams.buffers.size()),
                           streams.buffers.data(), streams.offsets.data());
    vkCmdBindIndexBuffer(commands, make_buffer(device, draw.mesh.indices()).handle, 0,
                         is_short ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(commands, 3 * draw.mesh.triangle_count(), 1, 0, 0, 0);
    vkCmdEndRendering(commands);
    barrier(device);

    const MappedBuffer pixels = make_buffer(device, Buffer(sizeof(Float4) * side * side, 0));
    const VkBufferImageCopy copy = copy_of(0, {side, side, 1});
    vkCmdCopyImageToBuffer(commands, target.handle, VK_IMAGE_LAYOUT_GENERAL, pixels.handle, 1,
                           &copy);
    barrier(device);
    device.finish();
    return pixels.bytes;
}

} // namespace galley::gpu
