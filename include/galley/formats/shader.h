// A `SHD` payload is one of two things. A shader's default fragment is its index, which lists the
// variants and where the code of each is. The fragments `#vertex`, `#pixel+FOG` and so on are code.
// An index says nothing that depends on what the code does, so an edit to code alone leaves it, and
// every material that was checked against it, as they are.
//
//   SHDR  one record: the stages, the size of the push constants, the workgroup
//   SPRV  code: the SPIR-V module, whose entry point is `main`
//   OPTS  index: one record a flag or enumeration
//   VALS  index: the names of the enumerations' values
//   KEYS  index: a u64 for each variant that is not excluded, in rising order
//   ADDR  index: for each of those, the address of each stage's code; empty if there is none
//   BIND  one record a binding
//   MEMB  the members of the push constants and of each buffer; a structure's follow it
//   ARRS  the dimensions of members that are arrays
//   INPT  OUTP  one record an input or output
//   SPEC  one record a specialization constant
//   TEXT  the characters of names and addresses

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>
#include <galley/formats/asset_type.h>
#include <galley/formats/shader_reflection.h>

namespace galley {

/// A stage of a pipeline.
enum class ShaderStage : std::uint8_t {
    vertex,
    hull,
    domain,
    geometry,
    pixel,
    compute,
    task,
    mesh,
    ray_generation,
    intersection,
    any_hit,
    closest_hit,
    miss,
    callable,
};

/// The number of enumerators of `ShaderStage`.
inline constexpr std::size_t shader_stage_count = 14;

/// The word that starts the fragment of a stage's code: "pixel".
[[nodiscard]] std::string_view name_of(ShaderStage stage);

/// A choice of flags and of enumerations' values, for one shader. `{}` has no flag, and the first
/// value of each enumeration. Choices for different options combine with `|`.
struct ShaderVariant {
    std::uint64_t bits = 0;

    friend ShaderVariant operator|(ShaderVariant a, ShaderVariant b) { return {a.bits | b.bits}; }
    friend auto operator<=>(ShaderVariant, ShaderVariant) = default;
};

/// A flag or an enumeration.
struct ShaderOption {
    std::string name;
    std::vector<std::string> values = {}; ///< empty for a flag
    std::uint32_t shift = 0; ///< a variant holds 1, or the value's index, from this bit on

    friend bool operator==(const ShaderOption&, const ShaderOption&) = default;
};

/// A shader's index or one compiled stage, viewed in place. Valid while the bytes that it was
/// opened on live.
///
///     const ShaderVariant fog = *index.flag("FOG"); // once
///     const ShaderVariant high = *index.value("QUALITY", "HIGH");
///     if (auto address = index.code_address(ShaderStage::pixel, fog | high)) load(*address);
class ShaderView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// Checks every offset and index, so `payload` may be untrusted. Of the SPIR-V, which was
    /// validated when it was cooked, only the header is looked at.
    [[nodiscard]] static Result<ShaderView> open(Bytes payload);

    /// Otherwise it is code.
    [[nodiscard]] bool is_index() const { return code_.empty(); }

    /// Code has one stage; an index has those that any of its variants has.
    [[nodiscard]] bool has_stage(ShaderStage stage) const;

    /// A copy, made by this call: keep what is needed of it.
    [[nodiscard]] ShaderReflection reflection() const;

    /// Of code, its stage; of an index, its first.
    [[nodiscard]] ShaderStage stage() const;

    /// The SPIR-V module, whose entry point is named `main`. Empty for an index.
    [[nodiscard]] std::span<const std::uint32_t> code() const { return code_; }

    /// A copy of an index's flags and enumerations, in the byte order of their names.
    [[nodiscard]] std::vector<ShaderOption> options() const;

    /// The variant with only the flag `name` set; nothing if there is no such flag.
    [[nodiscard]] std::optional<ShaderVariant> flag(std::string_view name) const;

    /// The same for the value `word` of the enumeration `name`.
    [[nodiscard]] std::optional<ShaderVariant> value(std::string_view name,
                                                     std::string_view word) const;

    /// The combinations that are not excluded, in rising order.
    [[nodiscard]] std::span<const ShaderVariant> variants() const { return variants_; }

    /// Where the code is. Nothing if the combination is excluded, lacks the stage, or was cooked
    /// without code. It is a binary search, and allocates nothing.
    [[nodiscard]] std::optional<std::string_view> code_address(ShaderStage stage,
                                                               ShaderVariant variant = {}) const;

private:
    ShaderView() = default;
    [[nodiscard]] Result<void> check_index() const;

    std::uint32_t stages_ = 0;
    std::span<const std::uint32_t> code_;
    std::span<const ShaderVariant> variants_;
    Bytes payload_, options_, values_, addresses_, text_;
};

/// The code of one stage of one variant.
struct ShaderCodeAddress {
    ShaderStage stage = ShaderStage::vertex;
    ShaderVariant variant = {};
    std::string address = {}; ///< empty if it was cooked without code
};

/// An index for `ShaderView`. Its stages and variants are those of `code`, which is not empty.
[[nodiscard]] Buffer write_shader_index(std::span<const ShaderOption> options,
                                        std::span<const ShaderCodeAddress> code,
                                        const ShaderReflection& reflection);

/// A compiled stage for `ShaderView`.
[[nodiscard]] Buffer write_shader_code(ShaderStage stage, std::span<const std::uint32_t> code,
                                       const ShaderReflection& reflection);

} // namespace galley
