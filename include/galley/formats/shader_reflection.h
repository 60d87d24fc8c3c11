// What a shader expects of the game: enough to make a pipeline layout and to fill its buffers.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace galley {

/// What a value is made of.
enum class ShaderScalar : std::uint8_t {
    structure, ///< no scalar: it has members
    boolean,   ///< only of specialization constants: a buffer holds a `bool` as a `uint32`
    int8,
    uint8,
    int16,
    uint16,
    int32,
    uint32,
    int64,
    uint64,
    float16,
    float32,
    float64,
    address, ///< of another buffer, in 64 bits
};

/// A scalar, vector or matrix, as it lies in memory: `vectors` runs of `components` scalars.
struct ShaderType {
    ShaderScalar scalar = ShaderScalar::float32;
    std::uint32_t components = 1;
    std::uint32_t vectors = 1;       ///< more than 1 for a matrix
    std::uint32_t vector_stride = 0; ///< of a matrix in a buffer, in bytes

    /// Whether a matrix's vectors are its rows, in the terms of the source's language. Unless the
    /// source says so they are columns: HLSL's `float3x4` is four vectors of three.
    bool row_major = false;

    friend bool operator==(const ShaderType&, const ShaderType&) = default;
};

/// One dimension of an array in a buffer.
struct ShaderArray {
    std::uint32_t count = 0;  ///< 0: as many as the buffer has room for
    std::uint32_t stride = 0; ///< in bytes

    friend bool operator==(const ShaderArray&, const ShaderArray&) = default;
};

/// A member of a buffer or of a structure in one.
struct ShaderMember {
    std::string name;
    ShaderType type = {};                   ///< of one element, if it is an array
    std::uint32_t offset = 0;               ///< in bytes, from the start of what it is a member of
    std::vector<ShaderArray> arrays = {};   ///< outermost first; empty if it is no array
    std::vector<ShaderMember> members = {}; ///< of a structure

    friend bool operator==(const ShaderMember&, const ShaderMember&) = default;
};

/// The layout of a buffer or of the push constants.
struct ShaderBlock {
    std::uint32_t size = 0; ///< up to the last member's end, with an array of count 0 as empty
    std::vector<ShaderMember> members = {}; ///< in the order of their offsets

    friend bool operator==(const ShaderBlock&, const ShaderBlock&) = default;
};

/// The type of a descriptor. Up to `storage_buffer`, the values are Vulkan's.
enum class BindingKind : std::uint8_t {
    sampler,
    combined_texture, ///< a texture with its sampler, as GLSL's `sampler2D`
    texture,
    storage_image,
    uniform_texel_buffer,
    storage_texel_buffer,
    uniform_buffer,
    storage_buffer,
    input_attachment,
    acceleration_structure,
};

/// The shape of one layer of an image.
enum class ImageDimension : std::uint8_t { none, d1, d2, d3, cube };

/// What a texture, image or texel buffer must be.
struct ShaderImage {
    ImageDimension dimension = ImageDimension::none;
    ShaderScalar scalar = ShaderScalar::float32; ///< what reading it gives
    bool layered = false;                        ///< as `Texture2DArray`
    bool multisampled = false;

    friend bool operator==(const ShaderImage&, const ShaderImage&) = default;
};

/// A resource that the game binds.
struct ShaderBinding {
    /// Of the variable; of the `cbuffer` or block if that has no variable. Loose uniforms of HLSL
    /// are the members of `$Global`.
    std::string name;
    BindingKind kind = BindingKind::uniform_buffer;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t count = 1; ///< of descriptors; 0 if the array has no size
    ShaderImage image = {};
    ShaderBlock block = {}; ///< of a uniform or storage buffer

    /// Only in an index: stages or variants declare this name in ways that contradict each other,
    /// so that no one description serves them all. This is then the first of them. A member that
    /// only some declare is no contradiction unless it moves or overlaps another.
    bool varies = false;

    friend bool operator==(const ShaderBinding&, const ShaderBinding&) = default;
};

/// An input or output of a stage. Built-in ones are left out.
struct ShaderVarying {
    std::string name;
    std::string semantic = {}; ///< HLSL's, in upper case, as `TEXCOORD0`; empty for GLSL
    std::uint32_t location = 0;
    ShaderType type = {};
    std::uint32_t count = 1; ///< of elements, if it is an array

    friend bool operator==(const ShaderVarying&, const ShaderVarying&) = default;
};

/// A specialization constant.
struct ShaderConstant {
    std::string name;
    std::uint32_t id = 0;
    ShaderScalar scalar = ShaderScalar::uint32;
    std::uint64_t default_bits = 0;

    friend bool operator==(const ShaderConstant&, const ShaderConstant&) = default;
};

/// The threads of one workgroup along x, y and z.
struct Workgroup {
    std::array<std::uint32_t, 3> size = {}; ///< zeros for a stage that has no workgroups

    /// The specialization constant that replaces each, if there is one.
    std::array<std::optional<std::uint32_t>, 3> constant_ids = {};

    friend bool operator==(const Workgroup&, const Workgroup&) = default;
};

/// For compiled code: what it uses. For an index: the bindings, push constants and specialization
/// constants that any stage or variant declares, used or not, so that it stays the same while only
/// code changes.
struct ShaderReflection {
    std::vector<ShaderBinding> bindings = {}; ///< by set, then binding, then name
    ShaderBlock push_constants = {};
    std::vector<ShaderVarying> inputs = {};     ///< by location
    std::vector<ShaderVarying> outputs = {};    ///< by location
    std::vector<ShaderConstant> constants = {}; ///< by id
    Workgroup workgroup = {};

    friend bool operator==(const ShaderReflection&, const ShaderReflection&) = default;
};

/// The bytes that one `scalar` takes in a buffer; 0 for a structure.
[[nodiscard]] std::uint32_t size_of(ShaderScalar scalar);

/// The bytes from the start of `member` to its end, without padding after it.
[[nodiscard]] std::uint64_t size_of(const ShaderMember& member);

/// "float32", "structure".
[[nodiscard]] std::string_view name_of(ShaderScalar scalar);
/// "uniform_buffer".
[[nodiscard]] std::string_view name_of(BindingKind kind);
/// "2d", "cube".
[[nodiscard]] std::string_view name_of(ImageDimension dimension);

} // namespace galley
