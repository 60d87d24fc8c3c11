#include "gpu_assets.h"

namespace {

using galley::AssetBytes;
using galley::Result;

/// Runs on a worker: checks the bytes, so that the main thread only copies them.
template <class Gpu, class View>
Result<Gpu> decode(const AssetBytes& asset) {
    GALLEY_LET(const View view, View::open(asset.bytes));
    return Gpu{.cooked = view};
}

/// As OpenGL names a texture's format. A compressed one has only the first.
struct TexelLayout {
    GLenum internal = 0, channels = 0, type = 0;
};

TexelLayout layout_of(const galley::TextureShape& shape) {
    const auto by_srgb = [&](GLenum srgb, GLenum linear) { return shape.srgb ? srgb : linear; };
    constexpr GLenum srgb_bc1 = 0x8C4D, srgb_bc3 = 0x8C4F; // of EXT_texture_sRGB
    using enum galley::PixelFormat;
    switch (shape.format) {
    case r8: return {GL_R8, GL_RED, GL_UNSIGNED_BYTE};
    case rg8: return {GL_RG8, GL_RG, GL_UNSIGNED_BYTE};
    case rgba8: return {by_srgb(GL_SRGB8_ALPHA8, GL_RGBA8), GL_RGBA, GL_UNSIGNED_BYTE};
    case r16: return {GL_R16, GL_RED, GL_UNSIGNED_SHORT};
    case rgba16f: return {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
    case bc1: return {by_srgb(srgb_bc1, GL_COMPRESSED_RGBA_S3TC_DXT1_EXT)};
    case bc3: return {by_srgb(srgb_bc3, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT)};
    case bc4: return {GL_COMPRESSED_RED_RGTC1};
    case bc5: return {GL_COMPRESSED_RG_RGTC2};
    case bc6h: return {GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT};
    case bc7: return {by_srgb(GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM, GL_COMPRESSED_RGBA_BPTC_UNORM)};
    default: return {}; // ASTC is for phones
    }
}

void unload_texture(GpuTexture& texture) {
    glDeleteTextures(1, &texture.name);
}

Result<void> upload_texture(GpuTexture& texture, const AssetBytes& /*asset*/) {
    const galley::Texture cooked = *std::exchange(texture.cooked, std::nullopt);
    const galley::TextureShape& shape = cooked.shape();
    const TexelLayout layout = layout_of(shape);
    glGenTextures(1, &texture.name);
    glBindTexture(GL_TEXTURE_2D, texture.name);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(shape.mip_count - 1));
    for (std::uint32_t mip = 0; mip < shape.mip_count; ++mip) {
        const auto level = static_cast<GLint>(mip);
        const auto width = static_cast<GLsizei>(shape.mip_width(mip));
        const auto height = static_cast<GLsizei>(shape.mip_height(mip));
        const galley::Bytes texels = cooked.slice(mip, 0);
        if (is_compressed(shape.format)) {
            glCompressedTexImage2D(GL_TEXTURE_2D, level, layout.internal, width, height, 0,
                                   static_cast<GLsizei>(texels.size()), texels.data());
        } else {
            glTexImage2D(GL_TEXTURE_2D, level, static_cast<GLint>(layout.internal), width, height,
                         0, layout.channels, layout.type, texels.data());
        }
    }
    if (glGetError() == GL_NO_ERROR) return {};
    unload_texture(texture);
    return galley::Error{galley::ErrorCode::unsupported,
                         "OpenGL has refused it as " + std::string(name_of(shape.format))};
}

/// As OpenGL names an attribute's format.
struct VertexLayout {
    GLint components = 0;
    GLenum type = 0;
    GLboolean normalized = GL_FALSE;
};

VertexLayout layout_of(galley::VertexFormat format) {
    using enum galley::VertexFormat;
    switch (format) {
    case float2: return {2, GL_FLOAT};
    case float3: return {3, GL_FLOAT};
    case float4: return {4, GL_FLOAT};
    case half2: return {2, GL_HALF_FLOAT};
    case half4: return {4, GL_HALF_FLOAT};
    case unorm16x2: return {2, GL_UNSIGNED_SHORT, GL_TRUE};
    case unorm16x4: return {4, GL_UNSIGNED_SHORT, GL_TRUE};
    case snorm16x4: return {4, GL_SHORT, GL_TRUE};
    case unorm8x4: return {4, GL_UNSIGNED_BYTE, GL_TRUE};
    case snorm8x4: return {4, GL_BYTE, GL_TRUE};
    case uint8x4: return {4, GL_UNSIGNED_BYTE};
    case uint16x4: return {4, GL_UNSIGNED_SHORT};
    }
    return {};
}

void fill_buffer(GLenum target, GLuint buffer, galley::Bytes bytes) {
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), GL_STATIC_DRAW);
}

void bind_attribute(const galley::VertexAttribute& attribute) {
    const VertexLayout layout = layout_of(attribute.format);
    glEnableVertexAttribArray(location_of(attribute.semantic));
    glVertexAttribPointer(location_of(attribute.semantic), layout.components, layout.type,
                          layout.normalized, static_cast<GLsizei>(attribute.stride),
                          as_pointer(attribute.offset));
}

Result<void> upload_mesh(GpuMesh& mesh, const AssetBytes& /*asset*/) {
    const galley::Mesh cooked = *std::exchange(mesh.cooked, std::nullopt);
    glGenVertexArrays(1, &mesh.vertex_array);
    glBindVertexArray(mesh.vertex_array);
    glGenBuffers(2, mesh.buffers.data());
    fill_buffer(GL_ARRAY_BUFFER, mesh.buffers[0], cooked.vertices());
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh.buffers[1], cooked.indices());
    for (std::size_t i = 0; i < cooked.attribute_count(); ++i) {
        if (cooked.attribute(i).set == 0) bind_attribute(cooked.attribute(i));
    }
    mesh.position = *cooked.find_attribute(galley::Semantic::position);
    mesh.uv = cooked.find_attribute(galley::Semantic::uv).value_or(mesh.uv);

    const std::size_t index_size = size_of(cooked.index_format());
    mesh.index_type = index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
    constexpr GLenum modes[] = {GL_TRIANGLES, GL_LINES, GL_POINTS};
    for (std::size_t i = 0; i < cooked.part_count(); ++i) {
        const galley::MeshPart part = cooked.part(i);
        mesh.parts.push_back({.material = std::string(part.material),
                              .mode = modes[static_cast<std::size_t>(part.topology)],
                              .index_count = static_cast<GLsizei>(part.index_count),
                              .offset = part.first_index * index_size});
    }
    return {};
}

void unload_mesh(GpuMesh& mesh) {
    glDeleteVertexArrays(1, &mesh.vertex_array);
    glDeleteBuffers(2, mesh.buffers.data());
}

} // namespace

void add_gpu_loaders(galley::Registry& assets) {
    assets.add_loader<GpuTexture>({.type = galley::Texture::type(),
                                   .decode = decode<GpuTexture, galley::Texture>,
                                   .upload = upload_texture,
                                   .unload = unload_texture,
                                   .keeps_bytes = false});
    assets.add_loader<GpuMesh>({.type = galley::Mesh::type(),
                                .decode = decode<GpuMesh, galley::Mesh>,
                                .upload = upload_mesh,
                                .unload = unload_mesh,
                                .keeps_bytes = false});
}
