// Finds a material's buffer, textures and samplers among what its shaders declare.

#pragma once

#include "processors/material/material_document.h"

namespace galley {

/// The descriptor set that the built-in shaders keep for the material.
inline constexpr std::uint32_t material_set = 1;

/// The name of the parameter that `member` of `block` is: its own, or that less `_value` if
/// `description` has such a parameter and no other member is called so.
[[nodiscard]] std::string_view parameter_name(const ShaderBlock& block, const ShaderMember& member,
                                              const DataNode& description);

/// The bindings that some shaders declare between them, used or not.
class ShaderResources {
public:
    explicit ShaderResources(std::span<const ShaderView> shaders);

    /// The uniform buffer that holds the parameters of `description`; null if it has none, and no
    /// buffer is called `Material`.
    [[nodiscard]] Result<const ShaderBinding*> parameter_buffer(const DataNode& description) const;

    /// An error unless the parameter `entry` is in `buffer`, which may be null.
    [[nodiscard]] Result<void> check_place(const DataNode::Member& entry,
                                           const ShaderBinding* buffer) const;

    /// The dimension and the bindings of the slot `entry`.
    [[nodiscard]] Result<SlotLayout> bind(const DataNode::Member& entry,
                                          const SlotDeclaration& declaration) const;

    /// The names of the textures in `material_set` that none of `slots` binds.
    [[nodiscard]] std::vector<std::string_view> unbound(std::span<const SlotLayout> slots) const;

private:
    using IsKind = bool (*)(const ShaderBinding& binding);

    void add(ShaderBinding binding);
    [[nodiscard]] Result<const ShaderBinding*>
    named(IsKind is_kind, std::string_view kind, std::string_view name, Position position) const;
    [[nodiscard]] Result<const ShaderBinding*> likeliest_buffer(const DataNode& description) const;
    [[nodiscard]] Result<const ShaderBinding*> sampler_for(const DataNode::Member& entry,
                                                           const ShaderBinding& texture) const;

    std::vector<ShaderBinding> bindings_;
    ShaderBlock push_constants_;
};

} // namespace galley
