// galley-run-compute COOKED_FILE THREADS FOLDER
//
// Runs a cooked compute stage on at least THREADS threads along x, bound from its reflection alone.
// Each buffer and image starts as the file in FOLDER that has its name, and is written back there.
// An image is one row of four floats a texel, and is sampled without filtering. The file `push`
// holds the push constants, and a file named after a specialization constant its value.

#include "device.h"

#include <galley/core/text.h>
#include <galley/formats/shader.h>
#include <galley_internal/core/file.h>
#include <galley_internal/formats/cooked_file.h>

#include <cstdio>
#include <cstdlib>

namespace galley::gpu {
namespace {

template <class T>
T must(Result<T> result) {
    if (!result) fail(result.error().message);
    return *std::move(result);
}

template <class Item>
std::uint32_t count_of(const std::vector<Item>& items) {
    return static_cast<std::uint32_t>(items.size());
}

class Dispatch {
public:
    Dispatch(const ShaderView& shader, std::string folder)
        : shader_(shader), reflection_(shader.reflection()), folder_(std::move(folder)) {}

    void run(std::uint32_t threads) {
        make_layout();
        vkCmdBindPipeline(gpu_.commands, VK_PIPELINE_BIND_POINT_COMPUTE, make_pipeline());
        bind_resources();
        if (const std::uint32_t size = reflection_.push_constants.size) {
            const Buffer values = content_of("push", size);
            vkCmdPushConstants(gpu_.commands, layout_, stage, 0, size, values.data());
        }
        vkCmdDispatch(gpu_.commands, (threads - 1) / reflection_.workgroup.size[0] + 1, 1, 1);
        gpu_.finish();
        for (const auto& [name, bytes] : memories_) {
            std::FILE* file = std::fopen(path_of(name).c_str(), "wb");
            if (!file) fail(concat("cannot write ", name));
            std::fwrite(bytes.data(), 1, bytes.size(), file);
            std::fclose(file);
        }
    }

private:
    static constexpr VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;

    std::string path_of(std::string_view name) const { return concat(folder_, '/', name); }

    Buffer content_of(std::string_view name, std::size_t least_size) const {
        Buffer content = must(read_file(path_of(name)));
        if (content.size() < least_size) fail(concat(name, " needs ", least_size, " bytes"));
        return content;
    }

    void make_layout() {
        std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
        for (const ShaderBinding& binding : reflection_.bindings) {
            sets.resize(binding.set + 1);
            sets.back().push_back({binding.binding, static_cast<VkDescriptorType>(binding.kind),
                                   binding.count, stage});
        }
        for (const auto& set : sets) {
            const VkDescriptorSetLayoutCreateInfo info = {
                .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                .bindingCount = count_of(set),
                .pBindings = set.data()};
            check(vkCreateDescriptorSetLayout(gpu_.handle, &info, nullptr, &sets_.emplace_back()));
        }
        const VkPushConstantRange range = {stage, 0, reflection_.push_constants.size};
        const VkPipelineLayoutCreateInfo info = {.sType =
                                                     VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                 .setLayoutCount = count_of(sets_),
                                                 .pSetLayouts = sets_.data(),
                                                 .pushConstantRangeCount = range.size != 0,
                                                 .pPushConstantRanges = &range};
        check(vkCreatePipelineLayout(gpu_.handle, &info, nullptr, &layout_));
    }

    VkPipeline make_pipeline() const {
        std::vector<VkSpecializationMapEntry> entries;
        Buffer values;
        for (const ShaderConstant& constant : reflection_.constants) {
            const Result<Buffer> value = read_file(path_of(constant.name));
            if (!value) continue;
            entries.push_back({constant.id, count_of(values), size_of(constant.scalar)});
            values.insert(values.end(), value->begin(), value->end());
        }
        const VkSpecializationInfo constants = {count_of(entries), entries.data(), values.size(),
                                                values.data()};
        const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                               .codeSize = shader_.code().size_bytes(),
                                               .pCode = shader_.code().data()};
        VkComputePipelineCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = stage,
                      .pName = "main",
                      .pSpecializationInfo = &constants},
            .layout = layout_};
        check(vkCreateShaderModule(gpu_.handle, &code, nullptr, &info.stage.module));
        VkPipeline pipeline = {};
        check(vkCreateComputePipelines(gpu_.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
        return pipeline;
    }

    void bind_resources() {
        if (sets_.empty()) return;
        std::vector<VkDescriptorPoolSize> sizes;
        sizes.reserve(reflection_.bindings.size());
        for (const ShaderBinding& binding : reflection_.bindings) {
            sizes.push_back({static_cast<VkDescriptorType>(binding.kind), binding.count});
        }
        const VkDescriptorPoolCreateInfo pool = {.sType =
                                                     VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                 .maxSets = count_of(sets_),
                                                 .poolSizeCount = count_of(sizes),
                                                 .pPoolSizes = sizes.data()};
        VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorSetCount = count_of(sets_),
                                            .pSetLayouts = sets_.data()};
        check(vkCreateDescriptorPool(gpu_.handle, &pool, nullptr, &info.descriptorPool));
        std::vector<VkDescriptorSet> sets(sets_.size());
        check(vkAllocateDescriptorSets(gpu_.handle, &info, sets.data()));
        for (const ShaderBinding& binding : reflection_.bindings) bind(binding, sets[binding.set]);
        vkCmdBindDescriptorSets(gpu_.commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0,
                                count_of(sets), sets.data(), 0, nullptr);
    }

    void bind(const ShaderBinding& binding, VkDescriptorSet set) {
        VkDescriptorBufferInfo buffer = {.range = VK_WHOLE_SIZE};
        VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
        if (binding.kind <= BindingKind::combined_texture) {
            const VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
            check(vkCreateSampler(gpu_.handle, &nearest, nullptr, &image.sampler));
        }
        if (binding.image.dimension != ImageDimension::none) image.imageView = make_image(binding);
        if (!binding.block.members.empty()) buffer.buffer = make_buffer(binding);
        const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = set,
                                            .dstBinding = binding.binding,
                                            .descriptorCount = 1,
                                            .descriptorType =
                                                static_cast<VkDescriptorType>(binding.kind),
                                            .pImageInfo = &image,
                                            .pBufferInfo = &buffer};
        vkUpdateDescriptorSets(gpu_.handle, 1, &write, 0, nullptr);
    }

    VkBuffer make_buffer(const ShaderBinding& binding) {
        const Buffer content = content_of(binding.name, binding.block.size);
        const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                         .size = content.size(),
                                         .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                                  VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
        VkBuffer buffer = {};
        check(vkCreateBuffer(gpu_.handle, &info, nullptr, &buffer));
        VkMemoryRequirements needs;
        vkGetBufferMemoryRequirements(gpu_.handle, buffer, &needs);
        VkDeviceMemory memory = {};
        memories_.emplace_back(binding.name, gpu_.fill(needs, 0, content, memory));
        check(vkBindBufferMemory(gpu_.handle, buffer, memory, 0));
        return buffer;
    }

    VkImageView make_image(const ShaderBinding& binding) {
        constexpr std::uint32_t texel_size = 16;
        const Buffer content = content_of(binding.name, texel_size);
        const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                        .imageType = VK_IMAGE_TYPE_2D,
                                        .format = VK_FORMAT_R32G32B32A32_SFLOAT,
                                        .extent = {count_of(content) / texel_size, 1, 1},
                                        .mipLevels = 1,
                                        .arrayLayers = 1,
                                        .samples = VK_SAMPLE_COUNT_1_BIT,
                                        .tiling = VK_IMAGE_TILING_LINEAR,
                                        .usage =
                                            VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT,
                                        .initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED};
        VkImageViewCreateInfo view = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
            .viewType = binding.image.layered ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
            .format = info.format,
            .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
        check(vkCreateImage(gpu_.handle, &info, nullptr, &view.image));
        const VkImageSubresource top = {VK_IMAGE_ASPECT_COLOR_BIT};
        VkSubresourceLayout texels;
        vkGetImageSubresourceLayout(gpu_.handle, view.image, &top, &texels);
        VkMemoryRequirements needs;
        vkGetImageMemoryRequirements(gpu_.handle, view.image, &needs);
        VkDeviceMemory memory = {};
        memories_.emplace_back(binding.name, gpu_.fill(needs, texels.offset, content, memory));
        check(vkBindImageMemory(gpu_.handle, view.image, memory, 0));
        make_usable(view);
        VkImageView result = {};
        check(vkCreateImageView(gpu_.handle, &view, nullptr, &result));
        return result;
    }

    void make_usable(const VkImageViewCreateInfo& view) const {
        const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                              .dstAccessMask = VK_ACCESS_SHADER_READ_BIT |
                                                               VK_ACCESS_SHADER_WRITE_BIT,
                                              .oldLayout = VK_IMAGE_LAYOUT_PREINITIALIZED,
                                              .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                              .image = view.image,
                                              .subresourceRange = view.subresourceRange};
        vkCmdPipelineBarrier(gpu_.commands, VK_PIPELINE_STAGE_HOST_BIT,
                             VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, nullptr, 0, nullptr, 1,
                             &barrier);
    }

    Device gpu_;
    const ShaderView& shader_;
    ShaderReflection reflection_;
    std::string folder_;
    std::vector<VkDescriptorSetLayout> sets_;
    VkPipelineLayout layout_ = {};
    std::vector<std::pair<std::string, Bytes>> memories_; ///< by the name of their resource
};

} // namespace
} // namespace galley::gpu

int main(int argc, char** argv) {
    using namespace galley;
    if (argc != 4) gpu::fail("usage: galley-run-compute COOKED_FILE THREADS FOLDER");
    const Buffer file = gpu::must(read_file(argv[1]));
    const ShaderView shader =
        gpu::must(ShaderView::open(gpu::must(CookedFile::open(file)).payload));
    const auto threads = static_cast<std::uint32_t>(std::strtoul(argv[2], nullptr, 10));
    gpu::Dispatch(shader, argv[3]).run(threads);
    std::_Exit(0);
}
