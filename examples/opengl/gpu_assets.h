// Textures and meshes as this engine keeps them: on the GPU alone.

#pragma once

#include "gl.h"

#include <galley/runtime/registry.h>

struct GpuTexture {
    std::optional<galley::Texture> cooked; ///< only between decoding and uploading
    GLuint name = 0;
};

/// Where the vertex shader reads an attribute.
constexpr GLuint location_of(galley::Semantic semantic) {
    return static_cast<GLuint>(semantic);
}

struct GpuMesh {
    struct Part {
        std::string material; ///< an address, or empty
        GLenum mode = GL_TRIANGLES;
        GLsizei index_count = 0;
        std::size_t offset = 0; ///< in the index buffer, in bytes
    };

    std::optional<galley::Mesh> cooked; ///< only between decoding and uploading
    GLuint vertex_array = 0;
    std::array<GLuint, 2> buffers = {};
    GLenum index_type = GL_UNSIGNED_SHORT;
    std::vector<Part> parts = {};
    galley::VertexAttribute position = {}, uv = {}; ///< for their scale and bias
};

/// From now on, the textures and meshes that `assets` loads go to the GPU, and their bytes are
/// freed. The current context must outlive the registry and its Refs.
void add_gpu_loaders(galley::Registry& assets);
