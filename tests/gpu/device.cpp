#include "device.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace galley::gpu {
namespace {

VkBool32 on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                    VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                    const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
    fail(data->pMessage);
}

VkInstance validated_instance() {
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application,
                                       .enabledLayerCount = 1,
                                       .ppEnabledLayerNames = &layer,
                                       .enabledExtensionCount = 1,
                                       .ppEnabledExtensionNames = &extension};
    VkInstance instance = {};
    check(vkCreateInstance(&info, nullptr, &instance));

    const VkDebugUtilsMessengerCreateInfoEXT listener = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message};
    const auto listen = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
    VkDebugUtilsMessengerEXT messenger = {};
    check(listen(instance, &listener, nullptr, &messenger));
    return instance;
}

} // namespace

void fail(std::string_view message) {
    std::fputs(concat(message, '\n').c_str(), stderr);
    std::_Exit(1);
}

void check(VkResult result) {
    if (result < VK_SUCCESS) fail(concat("Vulkan gave the error ", static_cast<int>(result)));
}

Device::Device() {
    std::uint32_t count = 1;
    check(vkEnumeratePhysicalDevices(validated_instance(), &count, &physical_));
    if (count == 0) fail("there is no Vulkan device");
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    VkPhysicalDeviceVulkan13Features newer = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &newer};
    vkGetPhysicalDeviceFeatures2(physical_, &features);
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = &features,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue};
    check(vkCreateDevice(physical_, &info, nullptr, &handle));

    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandBufferCount = 1};
    check(vkCreateCommandPool(handle, &pool, nullptr, &buffer.commandPool));
    check(vkAllocateCommandBuffers(handle, &buffer, &commands));
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin));
}

std::span<std::uint8_t> Device::fill(const VkMemoryRequirements& needs, VkDeviceSize offset,
                                     Bytes content, VkDeviceMemory& memory) const {
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(physical_, &kinds);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size};
    const auto suits = [&](std::uint32_t kind) {
        return (needs.memoryTypeBits >> kind & 1) != 0 &&
               (kinds.memoryTypes[kind].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0;
    };
    while (!suits(info.memoryTypeIndex)) {
        if (++info.memoryTypeIndex == kinds.memoryTypeCount) fail("the host can see no memory");
    }
    check(vkAllocateMemory(handle, &info, nullptr, &memory));
    void* mapped = nullptr;
    check(vkMapMemory(handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    const std::span seen(static_cast<std::uint8_t*>(mapped) + offset, content.size());
    std::ranges::copy(content, seen.begin());
    return seen;
}

void Device::finish() const {
    const VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, nullptr, 0, nullptr);
    check(vkEndCommandBuffer(commands));
    VkQueue queue = {};
    vkGetDeviceQueue(handle, 0, 0, &queue);
    const VkSubmitInfo submission = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                     .commandBufferCount = 1,
                                     .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue, 1, &submission, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(queue));
}

} // namespace galley::gpu
