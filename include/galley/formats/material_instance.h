// A `MIN` payload: how a surface looks, as named parameters and named texture slots. A *plain
// description* is no more than that, so any renderer can use it; docs/models.md lists the names
// that models use. An instance of a material has all that material's values, whichever document in
// its chain gave them, so a game walks no chain.
//
//   MATL  one record: alpha mode and sidedness
//   PARM  one record a parameter
//   SLOT  one record a texture slot
//   TEXT  the characters of names and addresses
//
// and for an instance of a material:
//
//   BASE  one record: the material's address
//   STAT  one record: the render state
//   FLAG  one record for each flag of the shader that it chooses
//   BUFF  the parameter buffer

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>
#include <galley/formats/geometry.h>
#include <galley/formats/material.h>
#include <galley/formats/shader.h>

#include <optional>

namespace galley {

/// What a surface does with its alpha.
enum class AlphaMode : std::uint8_t {
    opaque, ///< ignores it
    mask,   ///< is absent where it is below the parameter `alpha_cutoff`
    blend,  ///< is blended over what lies behind
};

/// How a sampler mixes neighbouring texels, or neighbouring mips.
enum class Filter : std::uint8_t { nearest, linear };

/// What a sampler does outside 0 to 1.
enum class Wrap : std::uint8_t { repeat, mirror, clamp };

/// The enumerator's own word: "mask".
[[nodiscard]] std::string_view name_of(AlphaMode mode);
/// The enumerator's own word: "linear".
[[nodiscard]] std::string_view name_of(Filter filter);
/// The enumerator's own word: "repeat".
[[nodiscard]] std::string_view name_of(Wrap wrap);

/// `blend` for all modes but the two that have a namesake.
[[nodiscard]] AlphaMode alpha_mode_of(Blend blend);

/// `state` with what a plain description asks for, where it is opaque or culls backs so far. What
/// becomes blended writes no depth.
[[nodiscard]] RenderState with_plain_state(RenderState state, AlphaMode alpha_mode,
                                           bool double_sided);

/// How a texture is read.
struct Sampler {
    Filter magnify = Filter::linear;
    Filter minify = Filter::linear;
    std::optional<Filter> mips = Filter::linear; ///< nothing: read the largest mip alone
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;

    friend bool operator==(const Sampler&, const Sampler&) = default;
};

/// Scales texture coordinates, then rotates, then offsets them.
struct UvTransform {
    Float2 offset = {0, 0};
    float rotation = 0; ///< in radians, counter-clockwise as the texture is seen
    Float2 scale = {1, 1};

    /// For a shader: u becomes `dot(rows[0], (u, v, 1))`, and v the same with `rows[1]`. The
    /// bits do not depend on the C library.
    [[nodiscard]] std::array<Float3, 2> rows() const;

    friend bool operator==(const UvTransform&, const UvTransform&) = default;
};

/// A number or a vector. Colours are linear. Integers and booleans are given as floats here.
struct MaterialParameter {
    std::string_view name;
    Float4 value = {};            ///< zeros past `components`
    std::uint32_t components = 1; ///< from 1 to 4

    friend bool operator==(const MaterialParameter&, const MaterialParameter&) = default;
};

/// A texture, and how it lies on the surface.
struct TextureSlot {
    std::string_view name;
    std::string_view texture; ///< an address
    Sampler sampler = {};
    std::uint16_t uv_set = 0; ///< the `set` of the mesh's attribute
    UvTransform transform = {};

    friend bool operator==(const TextureSlot&, const TextureSlot&) = default;
};

/// A cooked material, viewed in place. Valid while the bytes that it was opened on live.
class MaterialInstanceView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// Checks every offset and enumeration, so `payload` may be untrusted.
    [[nodiscard]] static Result<MaterialInstanceView> open(Bytes payload);

    /// See `AlphaMode`.
    [[nodiscard]] AlphaMode alpha_mode() const { return alpha_mode_; }
    /// Whether the backs of triangles are drawn too, lit with the normal reversed.
    [[nodiscard]] bool double_sided() const { return double_sided_; }

    /// The address of the `MAT` that says where its values are bound; empty for a plain
    /// description.
    [[nodiscard]] std::string_view material() const { return material_; }
    /// All of the above two, and more. That of a plain description follows from them.
    [[nodiscard]] const RenderState& state() const { return state_; }

    /// The number of the shader's flags that it chooses, those of its material included.
    [[nodiscard]] std::size_t flag_count() const;
    /// `index` must be below `flag_count()`.
    [[nodiscard]] MaterialFlag flag(std::size_t index) const;

    /// Those flags as a variant of `shader`, the index of one of the material's shaders. A renderer
    /// adds its own choices with `|`.
    [[nodiscard]] ShaderVariant variant_of(const ShaderView& shader) const;

    /// The parameter buffer, ready to be uploaded; empty for a plain description. Its size is the
    /// material's `buffer_size()` if both come from one cook.
    [[nodiscard]] Bytes buffer() const { return buffer_; }

    /// The number of parameters.
    [[nodiscard]] std::size_t parameter_count() const;
    /// `index` must be below `parameter_count()`.
    [[nodiscard]] MaterialParameter parameter(std::size_t index) const;
    /// The parameter with this name, if there is one.
    [[nodiscard]] std::optional<MaterialParameter> find_parameter(std::string_view name) const;

    /// The number of slots. Each holds a texture.
    [[nodiscard]] std::size_t slot_count() const;
    /// `index` must be below `slot_count()`.
    [[nodiscard]] TextureSlot slot(std::size_t index) const;
    /// The slot with this name, if there is one.
    [[nodiscard]] std::optional<TextureSlot> find_slot(std::string_view name) const;

private:
    MaterialInstanceView() = default;
    [[nodiscard]] Result<void> check() const;

    AlphaMode alpha_mode_ = AlphaMode::opaque;
    bool double_sided_ = false;
    std::string_view material_;
    RenderState state_;
    Bytes flags_, buffer_, parameters_, slots_, text_;
};

/// All that a material is written from. Someone else owns it.
struct MaterialInstanceContent {
    AlphaMode alpha_mode = AlphaMode::opaque;
    bool double_sided = false;
    std::span<const MaterialParameter> parameters;
    std::span<const TextureSlot> slots;

    /// Empty for a plain description, which has nothing of what follows. Otherwise `state` stands
    /// in for `alpha_mode` and `double_sided`.
    std::string_view material = {};
    RenderState state = {};
    std::span<const MaterialFlag> flags = {};
    Bytes buffer = {};
};

/// A payload for `MaterialInstanceView`.
[[nodiscard]] Buffer write_material_instance(const MaterialInstanceContent& material);

} // namespace galley
