# The null preset's Dear ImGui: the last package of it that does not link Vulkan's loader.
channels: [conda-forge, nodefaults]
dependencies: [imgui=1.92.2=hc6652ba_0]
