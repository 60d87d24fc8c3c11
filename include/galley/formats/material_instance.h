// A `MIN` payload: how a surface looks, as named parameters and named texture slots. It names no
// shader, so any renderer can use it. docs/models.md lists the names that models use.
//
//   MATL  one record: alpha mode and sidedness
//   PARM  one record a parameter
//   SLOT  one record a texture slot
//   TEXT  the characters of names and addresses

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>
#include <galley/formats/geometry.h>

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

    /// For a shader: u becomes `dot(rows[0], (u, v, 1))`, and v the same with `rows[1]`.
    [[nodiscard]] std::array<Float3, 2> rows() const;

    friend bool operator==(const UvTransform&, const UvTransform&) = default;
};

/// A number or a vector. Colours are linear.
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
    Bytes parameters_, slots_, text_;
};

/// All that a material is written from. Someone else owns it.
struct MaterialInstanceContent {
    AlphaMode alpha_mode = AlphaMode::opaque;
    bool double_sided = false;
    std::span<const MaterialParameter> parameters;
    std::span<const TextureSlot> slots;
};

/// A payload for `MaterialInstanceView`.
[[nodiscard]] Buffer write_material_instance(const MaterialInstanceContent& material);

} // namespace galley
