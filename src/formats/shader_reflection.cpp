#include <galley/formats/shader_reflection.h>

#include <algorithm>

namespace galley {

std::uint32_t size_of(ShaderScalar scalar) {
    constexpr std::uint32_t sizes[] = {0, 4, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8, 8};
    return sizes[static_cast<std::size_t>(scalar)];
}

std::uint64_t size_of(const ShaderMember& member) {
    const ShaderType& type = member.type;
    std::uint64_t size = std::uint64_t{type.vectors - 1} * type.vector_stride +
                         type.components * size_of(type.scalar);
    for (const ShaderMember& inner : member.members) {
        size = std::max(size, inner.offset + size_of(inner));
    }
    for (const ShaderArray& array : member.arrays) {
        if (array.count == 0) return 0;
        size += std::uint64_t{array.count - 1} * array.stride;
    }
    return size;
}

std::string_view name_of(ShaderScalar scalar) {
    constexpr std::string_view names[] = {"structure", "bool",    "int8",    "uint8",  "int16",
                                          "uint16",    "int32",   "uint32",  "int64",  "uint64",
                                          "float16",   "float32", "float64", "address"};
    return names[static_cast<std::size_t>(scalar)];
}

std::string_view name_of(BindingKind kind) {
    constexpr std::string_view names[] = {"sampler",
                                          "combined_texture",
                                          "texture",
                                          "storage_image",
                                          "uniform_texel_buffer",
                                          "storage_texel_buffer",
                                          "uniform_buffer",
                                          "storage_buffer",
                                          "input_attachment",
                                          "acceleration_structure"};
    return names[static_cast<std::size_t>(kind)];
}

std::string_view name_of(ImageDimension dimension) {
    constexpr std::string_view names[] = {"none", "1d", "2d", "3d", "cube"};
    return names[static_cast<std::size_t>(dimension)];
}

} // namespace galley
