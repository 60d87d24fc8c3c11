#include "program.h"

#include <cmath>

namespace {

// The locations are those of `location_of`. The palette is a buffer texture, which holds any number
// of joints.
constexpr const char* vertex_source = R"(#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 3) in vec2 uv;
layout(location = 5) in vec4 joints;
layout(location = 6) in vec4 weights;
uniform samplerBuffer palette;
uniform vec3 position_scale, position_bias, uv_scale, uv_bias, uv_rows[2], center, zoom;
out vec3 facing;
out vec2 at;

// Its columns are the view's right, its up, and the way to the eye.
const mat3 view = mat3(0.6, 0, -0.8,  -0.48, 0.8, -0.36,  0.64, 0.6, 0.48);

mat4 joint(float index) {
    int first = 4 * int(index);
    return mat4(texelFetch(palette, first), texelFetch(palette, first + 1),
                texelFetch(palette, first + 2), texelFetch(palette, first + 3));
}

void main() {
    mat4 skin = weights.x * joint(joints.x) + weights.y * joint(joints.y) +
                weights.z * joint(joints.z) + weights.w * joint(joints.w);
    vec3 placed = (skin * vec4(position * position_scale + position_bias, 1)).xyz;
    gl_Position = vec4((placed - center) * view * zoom, 1);
    facing = mat3(skin) * normal;
    vec3 stored = vec3(uv * uv_scale.xy + uv_bias.xy, 1);
    at = vec2(dot(uv_rows[0], stored), dot(uv_rows[1], stored));
})";

constexpr const char* fragment_source = R"(#version 330 core
in vec3 facing;
in vec2 at;
uniform sampler2D image;
uniform bool has_image;
uniform vec4 base_color;
out vec4 color;

void main() {
    vec4 surface = has_image ? base_color * texture(image, at) : base_color;
    vec3 normal = length(facing) > 0 ? normalize(gl_FrontFacing ? facing : -facing) : vec3(0, 1, 0);
    float light = 0.6 + 0.4 * dot(normal, vec3(0.48, 0.8, 0.36));
    color = vec4(pow(surface.rgb * light, vec3(1 / 2.2)), 1);
})";

void attach(GLuint program, GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader); // it goes with the program
}

void set_sampler(const galley::Sampler& sampler) {
    constexpr GLint wraps[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE};
    const bool is_smooth = sampler.magnify == galley::Filter::linear;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[static_cast<int>(sampler.wrap_u)]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[static_cast<int>(sampler.wrap_v)]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, is_smooth ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

} // namespace

Program::Program() : program_(glCreateProgram()) {
    attach(program_, GL_VERTEX_SHADER, vertex_source);
    attach(program_, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program_);
    GLint linked = GL_FALSE;
    glGetProgramiv(program_, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        char log[1024] = {};
        glGetProgramInfoLog(program_, sizeof log, nullptr, log);
        failure_ = std::string("the shader does not link: ") + log;
    }

    glGenBuffers(1, &palette_buffer_);
    glBindBuffer(GL_TEXTURE_BUFFER, palette_buffer_);
    glGenTextures(1, &palette_texture_);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_BUFFER, palette_texture_);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, palette_buffer_);
    glActiveTexture(GL_TEXTURE0);
}

Program::~Program() {
    glDeleteTextures(1, &palette_texture_);
    glDeleteBuffers(1, &palette_buffer_);
    glDeleteProgram(program_);
}

void Program::begin(const galley::Bounds& bounds, int width, int height) const {
    glViewport(0, 0, width, height);
    glClearColor(0.05F, 0.2F, 0.25F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glUseProgram(program_);
    glUniform1i(uniform("palette"), 1);

    const auto [low, high] = bounds;
    const float diagonal = std::hypot(high[0] - low[0], high[1] - low[1], high[2] - low[2]);
    const float zoom = 2 / diagonal;
    const float aspect = static_cast<float>(width) / static_cast<float>(height);
    glUniform3f(uniform("center"), (low[0] + high[0]) / 2, (low[1] + high[1]) / 2,
                (low[2] + high[2]) / 2);
    glUniform3f(uniform("zoom"), zoom / aspect, zoom, -zoom / 4);
}

void Program::set_palette(std::span<const galley::Matrix4> palette) const {
    glBindBuffer(GL_TEXTURE_BUFFER, palette_buffer_);
    glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(palette.size_bytes()), palette.data(),
                 GL_STREAM_DRAW);
}

void Program::set_surface(const galley::MaterialInstance* material,
                          const GpuTexture* texture) const {
    const auto color = material ? material->find_parameter("base_color") : std::nullopt;
    glUniform4fv(uniform("base_color"), 1,
                 (color ? color->value : galley::Float4{1, 1, 1, 1}).data());
    glUniform1i(uniform("has_image"), texture != nullptr);
    if (material == nullptr || texture == nullptr) return;
    const galley::TextureSlot slot = *material->find_slot("base_color");
    glUniform3fv(uniform("uv_rows"), 2, slot.transform.rows()[0].data());
    glBindTexture(GL_TEXTURE_2D, texture->name);
    set_sampler(slot.sampler);
}

void Program::draw(const GpuMesh& mesh, const GpuMesh::Part& part) const {
    glUniform3fv(uniform("position_scale"), 1, mesh.position.scale.data());
    glUniform3fv(uniform("position_bias"), 1, mesh.position.bias.data());
    glUniform3fv(uniform("uv_scale"), 1, mesh.uv.scale.data());
    glUniform3fv(uniform("uv_bias"), 1, mesh.uv.bias.data());
    glBindVertexArray(mesh.vertex_array);
    // What the shader reads of the attributes that the mesh lacks.
    glVertexAttrib3f(location_of(galley::Semantic::normal), 0, 0, 0);
    glVertexAttrib4f(location_of(galley::Semantic::joints), 0, 0, 0, 0);
    glVertexAttrib4f(location_of(galley::Semantic::weights), 1, 0, 0, 0);
    glDrawElements(part.mode, part.index_count, mesh.index_type, as_pointer(part.offset));
}
