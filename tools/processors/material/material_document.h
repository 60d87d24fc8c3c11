// The two documents, as far as they can be read without a shader. They are TOML, which people edit
// most easily, or JSON, which tools write and which a material graph is in.

#pragma once

#include "cook/interface/handler.h"

#include <galley/formats/material_instance.h>

namespace galley {

enum class MaterialDocument : std::uint8_t { material, instance };

/// The tree of a document; its keys are not yet checked.
[[nodiscard]] Result<DataNode> read_material_document(Bytes source, SourceLimits limits);

/// Reports an error of `outcome`, which fails the action, so that the caller can go on to find the
/// document's other mistakes. True if there is none. It may not be `pending`.
bool passes(Context& context, const Result<void>& outcome);

/// Checks the keys at the top of `root`, and that each holds the right kind of value. False after
/// it has reported those that are wrong.
[[nodiscard]] bool check_keys(Context& context, const DataNode& root, MaterialDocument kind);

/// Those of the table under `key`; none if it is absent.
[[nodiscard]] std::span<const DataNode::Member> members_of(const DataNode& root,
                                                           std::string_view key);

/// The strings under `shader` or `parent`; at least one.
[[nodiscard]] Result<std::span<const DataNode>> bases_of(const DataNode& root,
                                                         MaterialDocument kind);

/// `state` with what the table `state` of `root` says.
/// A mistake is reported, and leaves `state` as it is.
[[nodiscard]] RenderState read_state(Context& context, const DataNode& root, RenderState state);

/// What only a material says of a slot. Each is empty if it is left out.
struct SlotDeclaration {
    std::string role, variable, sampler;
};

[[nodiscard]] Result<SlotDeclaration> read_slot_declaration(const DataNode::Member& entry);

/// The string that names the texture of an entry of `textures`, or null.
[[nodiscard]] const DataNode* texture_in(const DataNode& entry);

/// `slot` with the sampler and the coordinates that an entry of `textures` gives it.
[[nodiscard]] Result<TextureSlot> read_slot(const DataNode::Member& entry, MaterialDocument kind,
                                            TextureSlot slot);

/// Whether `text` is "white", "black" or "flat_normal", and so no path.
[[nodiscard]] bool is_builtin_texture(std::string_view text);

/// What a material may say of a parameter besides its value.
struct ParameterDeclaration {
    std::string type; ///< empty to take the shader's
    std::optional<float> min, max;
};

/// Of an entry of `parameters` that is a table; its `value` is not looked at.
[[nodiscard]] Result<ParameterDeclaration> read_parameter_declaration(const DataNode& table,
                                                                      std::string_view name);

/// For `Handler::is_foreign`: Unity, Godot, MATLAB and others have `.mat` files too.
[[nodiscard]] bool is_foreign_material(Bytes head);

/// For `Handler::list_paths` of both kinds.
[[nodiscard]] Result<std::vector<WrittenPath>> list_material_paths(const SourceToList& source);

/// The JSON Schema of a document, as far as it does not depend on the shader.
[[nodiscard]] DataNode material_schema(MaterialDocument kind);

} // namespace galley
