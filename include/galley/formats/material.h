// A `MAT` payload: what a renderer needs to draw any instance of a material. That is the shader,
// and where each parameter and texture is bound. The values are in the instances, so changing one
// leaves these bytes as they are; the material's own are in its fragment `#instance`.
//
//   MTRL  one record: the parameter buffer's binding and size
//   STAT  one record: the render state
//   FLAG  one record for each flag of the shader that the material chooses
//   SHDR  one record a shader: its address
//   PARM  one record a parameter: name, type, place in the buffer, range
//   SLOT  one record a texture slot: name, role, dimension, bindings
//   TEXT  the characters of names and addresses

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>
#include <galley/formats/asset_type.h>

#include <limits>
#include <optional>

namespace galley {

/// How a pixel's colour `c` and alpha `a` meet the colour `d` that lies behind it.
enum class Blend : std::uint8_t {
    opaque,        ///< `c`
    mask,          ///< `c`, but the shader leaves pixels out by their alpha
    alpha,         ///< `c * a + d * (1 - a)`
    premultiplied, ///< `c + d * (1 - a)`
    additive,      ///< `c * a + d`
    multiply,      ///< `c * d`
};

/// Which side of a triangle is not drawn.
enum class Cull : std::uint8_t { back, front, none };

/// Where a pixel must lie, beside the depth that is there, to be drawn. It says nothing of which
/// way a renderer's depth runs.
enum class DepthTest : std::uint8_t {
    nearer,
    nearer_or_equal,
    equal,
    farther_or_equal,
    farther,
    always
};

/// What each component of a parameter is. All take four bytes; a boolean is 0 or 1.
enum class ParameterType : std::uint8_t { float32, int32, uint32, boolean };

/// How a shader reads a slot's texture.
enum class SlotDimension : std::uint8_t { flat, array, cube, cube_array };

/// The enumerator's own word: "additive".
[[nodiscard]] std::string_view name_of(Blend blend);
/// The enumerator's own word: "back".
[[nodiscard]] std::string_view name_of(Cull cull);
/// The enumerator's own word: "nearer".
[[nodiscard]] std::string_view name_of(DepthTest test);
/// HLSL's word: "float", "int", "uint" or "bool".
[[nodiscard]] std::string_view name_of(ParameterType type);
/// The enumerator's own word: "cube".
[[nodiscard]] std::string_view name_of(SlotDimension dimension);

/// The fixed part of a pipeline.
struct RenderState {
    Blend blend = Blend::opaque;
    Cull cull = Cull::back;
    DepthTest depth_test = DepthTest::nearer_or_equal;
    bool depth_write = true;
    float depth_bias = 0; ///< towards the camera, in the least steps of depth, as for a decal

    friend bool operator==(const RenderState&, const RenderState&) = default;
};

/// A choice among a shader's variants. Those that a material leaves open are the renderer's.
struct MaterialFlag {
    std::string_view name;
    std::string_view value; ///< "true", "false", or a value of an enumeration

    friend bool operator==(const MaterialFlag&, const MaterialFlag&) = default;
};

/// A place in a pipeline's descriptor sets.
struct MaterialBinding {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;

    friend bool operator==(const MaterialBinding&, const MaterialBinding&) = default;
};

/// A number or a vector in the parameter buffer. Each item of an array, and each vector of a
/// matrix in the order of memory, is one by itself: `weights[2]`, `waves[0].height`.
struct ParameterLayout {
    std::string_view name;
    ParameterType type = ParameterType::float32;
    std::uint32_t components = 1;                        ///< from 1 to 4
    std::uint32_t offset = 0;                            ///< in bytes
    bool is_color = false;                               ///< linear, so an editor converts it
    float min = -std::numeric_limits<float>::infinity(); ///< of each component
    float max = std::numeric_limits<float>::infinity();

    friend bool operator==(const ParameterLayout&, const ParameterLayout&) = default;
};

/// Where a texture is bound.
struct SlotLayout {
    std::string_view name;
    std::string_view role = {}; ///< that its textures are cooked in; empty for their own
    SlotDimension dimension = SlotDimension::flat;
    MaterialBinding texture = {};

    /// The same as `texture` for a combined image sampler. Nothing if the shader has none for it.
    /// Slots that share one have equal samplers in every instance.
    std::optional<MaterialBinding> sampler = {};

    /// Of two `float4` in the parameter buffer, if the shader has them: `UvTransform::rows()`, with
    /// the UV set as the first one's w.
    std::optional<std::uint32_t> uv_offset = {};

    friend bool operator==(const SlotLayout&, const SlotLayout&) = default;
};

/// A cooked material, viewed in place. Valid while the bytes that it was opened on live.
class MaterialView {
public:
    /// No parameter buffer is larger.
    static constexpr std::uint32_t max_buffer_size = 65536;

    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// Checks every offset and enumeration, so `payload` may be untrusted.
    [[nodiscard]] static Result<MaterialView> open(Bytes payload);

    /// At least 1. There are more if the stages come from several files, as GLSL's do.
    [[nodiscard]] std::size_t shader_count() const;
    /// The address of a shader's index. `index` must be below `shader_count()`.
    [[nodiscard]] std::string_view shader(std::size_t index = 0) const;

    /// That of `#instance`. Draw another instance with its own.
    [[nodiscard]] const RenderState& state() const { return state_; }

    /// The number of flags that `#instance` chooses. Draw another instance with its own.
    [[nodiscard]] std::size_t flag_count() const;
    /// `index` must be below `flag_count()`.
    [[nodiscard]] MaterialFlag flag(std::size_t index) const;

    /// The bytes in the uniform buffer of parameters; 0 if the shader has none.
    [[nodiscard]] std::uint32_t buffer_size() const { return buffer_size_; }
    /// Where that is bound. All its bits are set, as in its slots', if no shader was compiled.
    [[nodiscard]] MaterialBinding buffer_binding() const { return buffer_binding_; }

    /// The number of parameters. Each lies within the buffer.
    [[nodiscard]] std::size_t parameter_count() const;
    /// `index` must be below `parameter_count()`.
    [[nodiscard]] ParameterLayout parameter(std::size_t index) const;
    /// The parameter with this name, if there is one.
    [[nodiscard]] std::optional<ParameterLayout> find_parameter(std::string_view name) const;

    /// The number of slots. Every instance has the same, in the same order.
    [[nodiscard]] std::size_t slot_count() const;
    /// `index` must be below `slot_count()`.
    [[nodiscard]] SlotLayout slot(std::size_t index) const;
    /// The slot with this name, if there is one.
    [[nodiscard]] std::optional<SlotLayout> find_slot(std::string_view name) const;

private:
    MaterialView() = default;
    [[nodiscard]] Result<void> check() const;

    RenderState state_;
    MaterialBinding buffer_binding_;
    std::uint32_t buffer_size_ = 0;
    Bytes shaders_, flags_, parameters_, slots_, text_;
};

/// All that a material is written from. Someone else owns it.
struct MaterialContent {
    std::span<const std::string_view> shaders;
    RenderState state = {};
    std::span<const MaterialFlag> flags = {};
    MaterialBinding buffer_binding = {};
    std::uint32_t buffer_size = 0;
    std::span<const ParameterLayout> parameters = {};
    std::span<const SlotLayout> slots = {};
};

/// A payload for `MaterialView`.
[[nodiscard]] Buffer write_material(const MaterialContent& material);

} // namespace galley
