// The engine's one shader: skinned, with a base colour and a light from above.

#pragma once

#include "gpu_assets.h"

/// Needs the current context for as long as it lives.
class Program {
public:
    Program();
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    /// What the driver's compiler had against it; empty if it can be used.
    [[nodiscard]] const std::string& failure() const { return failure_; }

    /// Clears the frame, and looks at `bounds` from above and aside, without perspective.
    void begin(const galley::Bounds& bounds, int width, int height) const;

    /// Each vertex blends four of these. A mesh without joints follows the first.
    void set_palette(std::span<const galley::Matrix4> palette) const;

    /// Either may be null. The texture is that of the material's `base_color`.
    void set_surface(const galley::MaterialInstance* material, const GpuTexture* texture) const;

    /// Draws one part of `mesh`.
    void draw(const GpuMesh& mesh, const GpuMesh::Part& part) const;

private:
    [[nodiscard]] GLint uniform(const char* name) const {
        return glGetUniformLocation(program_, name);
    }

    GLuint program_ = 0, palette_buffer_ = 0, palette_texture_ = 0;
    std::string failure_;
};
