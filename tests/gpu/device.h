// Just enough Vulkan to run one dispatch or draw. The program ends right after it, so nothing is
// freed.

#pragma once

#include <galley/core/bytes.h>

#include <vulkan/vulkan.h>

namespace galley::gpu {

/// Prints `message`, and ends the program with status 1.
[[noreturn]] void fail(std::string_view message);

/// Fails unless `result` is success.
void check(VkResult result);

/// The first device, under the validation layer: any warning of that ends the program.
struct Device {
    Device();

    /// Memory that the host sees at once, holding `content` from `offset` on.
    std::span<std::uint8_t> fill(const VkMemoryRequirements& needs, VkDeviceSize offset,
                                 Bytes content, VkDeviceMemory& memory) const;

    /// Submits `commands`, and waits until the host can read what they wrote.
    void finish() const;

    VkDevice handle = {};
    VkCommandBuffer commands = {}; ///< being recorded

private:
    VkPhysicalDevice physical_ = {};
};

} // namespace galley::gpu
