// Cooked assets as Vulkan's objects. The program ends after one draw, so nothing is freed.

#pragma once

#include "gpu/device.h"

#include <galley/runtime/assets.h>

#include <map>

namespace galley::gpu {

/// `make(device, vkCreateSampler, info)`
template <class Info, class Handle>
Handle make(const Device& device,
            VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
            const Info& info) {
    Handle made = VK_NULL_HANDLE;
    check(create(device.handle, &info, nullptr, &made));
    return made;
}

/// Lets what is recorded next, and the host, see all that was recorded so far.
void barrier(const Device& device);

struct MappedBuffer {
    VkBuffer handle = VK_NULL_HANDLE;
    Bytes bytes;
};

/// For any use.
[[nodiscard]] MappedBuffer make_buffer(const Device& device, Bytes content);

struct Image {
    VkImage handle = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
};

/// Flat, and in the general layout.
[[nodiscard]] Image make_image(const Device& device, VkFormat format, VkExtent3D size,
                               std::uint32_t mips, VkImageUsageFlags usage);

/// Of a whole mip.
[[nodiscard]] VkBufferImageCopy copy_of(std::uint32_t mip, VkExtent3D size);

/// A flat texture with all its mips.
[[nodiscard]] VkImageView upload(const Device& device, const Texture& texture);

[[nodiscard]] VkSampler make_sampler(const Device& device, const Sampler& sampler);

/// What one binding is given: those of the three that its kind takes.
struct Descriptor {
    VkBuffer buffer = VK_NULL_HANDLE;
    VkImageView image = VK_NULL_HANDLE;
    VkSampler sampler = VK_NULL_HANDLE;
};

/// By set and binding.
using Descriptors = std::map<std::pair<std::uint32_t, std::uint32_t>, Descriptor>;

/// Binds `descriptors`, which has each of `bindings`, for drawing, and gives their layout.
[[nodiscard]] VkPipelineLayout bind_descriptors(const Device& device,
                                                std::span<const ShaderBinding> bindings,
                                                const Descriptors& descriptors);

} // namespace galley::gpu
