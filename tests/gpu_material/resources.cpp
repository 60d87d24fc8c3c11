#include "gpu_material/resources.h"

namespace galley::gpu {
namespace {

VkDescriptorType type_of(const ShaderBinding& binding) {
    return static_cast<VkDescriptorType>(binding.kind);
}

std::vector<VkDescriptorSetLayout> set_layouts(const Device& device,
                                               std::span<const ShaderBinding> bindings) {
    std::vector<std::vector<VkDescriptorSetLayoutBinding>> entries(bindings.back().set + 1);
    for (const ShaderBinding& each : bindings)
        entries[each.set].push_back({each.binding, type_of(each), 1, VK_SHADER_STAGE_ALL});
    std::vector<VkDescriptorSetLayout> layouts(entries.size());
    for (std::size_t i = 0; i < layouts.size(); ++i) {
        layouts[i] = make(device, vkCreateDescriptorSetLayout,
                          {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                           static_cast<std::uint32_t>(entries[i].size()), entries[i].data()});
    }
    return layouts;
}

} // namespace

void barrier(const Device& device) {
    const VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                 VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_MEMORY_READ_BIT};
    vkCmdPipelineBarrier(device.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &all, 0, nullptr, 0, nullptr);
}

MappedBuffer make_buffer(const Device& device, Bytes content) {
    VkBuffer buffer =
        make(device, vkCreateBuffer,
             {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
              .size = std::max<std::size_t>(content.size(), 1),
              .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                       VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                       VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT});
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device.handle, buffer, &needs);
    VkDeviceMemory memory = VK_NULL_HANDLE;
    const Bytes bytes = device.fill(needs, 0, content, memory);
    check(vkBindBufferMemory(device.handle, buffer, memory, 0));
    return {buffer, bytes};
}

Image make_image(const Device& device, VkFormat format, VkExtent3D size, std::uint32_t mips,
                 VkImageUsageFlags usage) {
    VkImage image = make(device, vkCreateImage,
                         {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, nullptr, 0, VK_IMAGE_TYPE_2D, format,
                          size, mips, 1, VK_SAMPLE_COUNT_1_BIT, VK_IMAGE_TILING_OPTIMAL, usage});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device.handle, image, &needs);
    VkDeviceMemory memory = VK_NULL_HANDLE;
    device.fill(needs, 0, {}, memory);
    check(vkBindImageMemory(device.handle, image, memory, 0));
    const VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, mips, 0, 1};
    const VkImageMemoryBarrier change = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                         .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                         .image = image,
                                         .subresourceRange = all};
    vkCmdPipelineBarrier(device.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1, &change);
    return {image, make(device, vkCreateImageView,
                        {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, image,
                         VK_IMAGE_VIEW_TYPE_2D, format, VkComponentMapping(), all})};
}

VkBufferImageCopy copy_of(std::uint32_t mip, VkExtent3D size) {
    return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 1}, .imageExtent = size};
}

VkImageView upload(const Device& device, const Texture& texture) {
    const TextureShape& shape = texture.shape();
    const Image image = make_image(device, static_cast<VkFormat>(shape.vulkan_format()),
                                   {shape.width, shape.height, 1}, shape.mip_count,
                                   VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    for (std::uint32_t i = 0; i < shape.mip_count; ++i) {
        const VkBufferImageCopy copy = copy_of(i, {shape.mip_width(i), shape.mip_height(i), 1});
        vkCmdCopyBufferToImage(device.commands, make_buffer(device, texture.mip(i)).handle,
                               image.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
    }
    barrier(device);
    return image.view;
}

/// The enumerations are in Vulkan's order.
VkSampler make_sampler(const Device& device, const Sampler& sampler) {
    return make(
        device, vkCreateSampler,
        {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
         .magFilter = static_cast<VkFilter>(sampler.magnify),
         .minFilter = static_cast<VkFilter>(sampler.minify),
         .mipmapMode = static_cast<VkSamplerMipmapMode>(sampler.mips.value_or(Filter::nearest)),
         .addressModeU = static_cast<VkSamplerAddressMode>(sampler.wrap_u),
         .addressModeV = static_cast<VkSamplerAddressMode>(sampler.wrap_v),
         .maxLod = sampler.mips ? VK_LOD_CLAMP_NONE : 0.25F});
}

VkPipelineLayout bind_descriptors(const Device& device, std::span<const ShaderBinding> bindings,
                                  const Descriptors& descriptors) {
    const std::vector<VkDescriptorSetLayout> layouts = set_layouts(device, bindings);
    const auto count = static_cast<std::uint32_t>(layouts.size());
    std::vector<VkDescriptorPoolSize> sizes;
    for (const ShaderBinding& each : bindings) sizes.push_back({type_of(each), 1});
    VkDescriptorPool pool = make(device, vkCreateDescriptorPool,
                                 {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, count,
                                  static_cast<std::uint32_t>(sizes.size()), sizes.data()});
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              nullptr, pool, count, layouts.data()};
    std::vector<VkDescriptorSet> sets(count);
    check(vkAllocateDescriptorSets(device.handle, &info, sets.data()));
    for (const ShaderBinding& each : bindings) {
        const auto given = descriptors.find({each.set, each.binding});
        if (given == descriptors.end()) fail("nothing is bound to " + each.name);
        const auto [handle, view, sampler] = given->second;
        const VkDescriptorBufferInfo buffer = {handle, 0, VK_WHOLE_SIZE};
        const VkDescriptorImageInfo image = {sampler, view, VK_IMAGE_LAYOUT_GENERAL};
        const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            nullptr,
                                            sets[each.set],
                                            each.binding,
                                            0,
                                            1,
                                            type_of(each),
                                            &image,
                                            &buffer};
        vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
    }
    VkPipelineLayout layout =
        make(device, vkCreatePipelineLayout,
             {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, count, layouts.data()});
    vkCmdBindDescriptorSets(device.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, count,
                            sets.data(), 0, nullptr);
    return layout;
}

} // namespace galley::gpu
