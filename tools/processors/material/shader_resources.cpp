#include "processors/material/shader_resources.h"

#include "processors/material/parameter_buffer.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

bool is_buffer(const ShaderBinding& binding) {
    return binding.kind == BindingKind::uniform_buffer;
}

bool is_texture(const ShaderBinding& binding) {
    return binding.kind == BindingKind::texture || binding.kind == BindingKind::combined_texture;
}

bool is_sampler(const ShaderBinding& binding) {
    return binding.kind == BindingKind::sampler;
}

MaterialBinding place_of(const ShaderBinding& binding) {
    return {binding.set, binding.binding};
}

std::string_view without_suffix(std::string_view name, std::string_view suffix) {
    const bool has_it = name.size() > suffix.size() && name.ends_with(suffix);
    return name.substr(0, name.size() - (has_it ? suffix.size() : 0));
}

bool holds(const ShaderBlock& block, std::string_view parameter) {
    return std::ranges::any_of(block.members, [&](const ShaderMember& member) {
        return is_part_of(parameter, member.name) ||
               is_part_of(parameter, without_suffix(member.name, "_value"));
    });
}

/// What `albedo_texture`, `samplerAlbedo` and `AlbedoSampler` have in common.
std::string stem_of(std::string_view name) {
    std::string stem = ascii_lower(name);
    std::erase(stem, '_');
    for (const std::string_view word : {"texture", "sampler"}) {
        if (const std::size_t at = stem.find(word); at != stem.npos) stem.erase(at, word.size());
    }
    return stem;
}

Result<void> check_bindable(const ShaderBinding& binding, Position position) {
    if (!binding.varies && binding.count == 1) return {};
    return Error{ErrorCode::invalid,
                 concat("a material cannot bind '", binding.name, "', which ",
                        binding.varies ? "is declared differently in different stages or variants"
                                       : "is an array of descriptors"),
                 position};
}

Result<SlotDimension> dimension_of(const ShaderBinding& texture, Position position) {
    const auto& [dimension, scalar, layered, multisampled] = texture.image;
    const bool reads_floats = scalar == ShaderScalar::float32 || scalar == ShaderScalar::float16;
    if (reads_floats && !multisampled) {
        if (dimension == ImageDimension::d2)
            return layered ? SlotDimension::array : SlotDimension::flat;
        if (dimension == ImageDimension::cube)
            return layered ? SlotDimension::cube_array : SlotDimension::cube;
    }
    return Error{ErrorCode::unsupported,
                 concat("no cooked texture fits '", texture.name, "', which ",
                        multisampled    ? "is multisampled"
                        : !reads_floats ? "holds integers"
                                        : concat("is ", name_of(dimension))),
                 position};
}

} // namespace

std::string_view parameter_name(const ShaderBlock& block, const ShaderMember& member,
                                const DataNode& description) {
    const std::string_view shorter = without_suffix(member.name, "_value");
    const auto is_it = [&](const DataNode::Member& entry) {
        return is_part_of(entry.key, shorter);
    };
    const bool is_wanted = std::ranges::any_of(members_of(description, "parameters"), is_it);
    const bool is_free = std::ranges::count(block.members, shorter, &ShaderMember::name) == 0;
    return is_wanted && is_free ? shorter : member.name;
}

ShaderResources::ShaderResources(std::span<const ShaderView> shaders) {
    for (const ShaderView& shader : shaders) {
        ShaderReflection reflection = shader.reflection();
        for (ShaderBinding& binding : reflection.bindings) add(std::move(binding));
        if (push_constants_.members.empty()) push_constants_ = std::move(reflection.push_constants);
    }
}

/// The file of one stage often declares only the start of a buffer, or calls it otherwise.
void ShaderResources::add(ShaderBinding binding) {
    const auto known = std::ranges::find_if(bindings_, [&](const ShaderBinding& other) {
        if (is_buffer(other) && is_buffer(binding)) return place_of(other) == place_of(binding);
        return other.name == binding.name && other.kind == binding.kind;
    });
    if (known == bindings_.end()) return bindings_.push_back(std::move(binding));
    const auto [mine, theirs] = std::ranges::mismatch(known->block.members, binding.block.members);
    const bool is_longer = theirs != binding.block.members.end();
    known->varies |= binding.varies || place_of(*known) != place_of(binding) ||
                     known->image != binding.image ||
                     (is_longer && mine != known->block.members.end());
    if (is_longer) known->block = std::move(binding.block);
}

Result<const ShaderBinding*> ShaderResources::named(IsKind is_kind, std::string_view kind,
                                                    std::string_view name,
                                                    Position position) const {
    std::vector<std::string_view> known;
    const ShaderBinding* found = nullptr;
    for (const ShaderBinding& binding : bindings_) {
        if (!is_kind(binding)) continue;
        known.push_back(without_suffix(binding.name, "_texture"));
        if (binding.name == name || (known.back() == name && found == nullptr)) found = &binding;
    }
    if (found == nullptr) return unknown_name(concat("shader ", kind), name, known, position);
    GALLEY_TRY(check_bindable(*found, position));
    return found;
}

Result<const ShaderBinding*> ShaderResources::likeliest_buffer(const DataNode& description) const {
    const std::span<const DataNode::Member> entries = members_of(description, "parameters");
    const Position position = entries.empty() ? description.position() : entries[0].key_position;
    const auto merit_of = [&](const ShaderBinding& buffer) {
        const auto held = std::ranges::count_if(
            entries, [&](const DataNode::Member& entry) { return holds(buffer.block, entry.key); });
        return std::tuple(held, ascii_lower(buffer.name) == "material", buffer.set == material_set);
    };
    const ShaderBinding* best = nullptr;
    const ShaderBinding* rival = nullptr;
    for (const ShaderBinding& buffer : bindings_) {
        if (!is_buffer(buffer) || merit_of(buffer) <= std::tuple(0, false, true)) continue;
        if (best != nullptr && merit_of(buffer) < merit_of(*best)) continue;
        rival = best != nullptr && merit_of(buffer) == merit_of(*best) ? best : nullptr;
        best = &buffer;
    }
    if (rival != nullptr) {
        return Error{ErrorCode::invalid,
                     concat("both '", rival->name, "' and '", best->name,
                            "' hold parameters, and a "
                            "material fills one buffer\nchoose it with buffer = \"NAME\""),
                     position};
    }
    if (best != nullptr) GALLEY_TRY(check_bindable(*best, position));
    return best;
}

Result<void> ShaderResources::check_place(const DataNode::Member& entry,
                                          const ShaderBinding* buffer) const {
    if (buffer != nullptr && holds(buffer->block, entry.key)) return {};
    const auto refusal = [&](const auto&... words) {
        return Error{ErrorCode::invalid, concat('\'', entry.key, "' ", words...),
                     entry.key_position};
    };
    std::vector<std::string_view> known;
    for (const ShaderBinding& other : bindings_) {
        if (is_texture(other) && without_suffix(other.name, "_texture") == entry.key)
            return refusal("is a texture, which belongs under [textures]");
        if (!is_buffer(other)) continue;
        if (buffer != nullptr && holds(other.block, entry.key)) {
            return refusal("lies in the shader's buffer '", other.name,
                           "', and this material fills '", buffer->name, '\'');
        }
        if (buffer != nullptr && buffer != &other) continue;
        for (const ShaderMember& member : other.block.members) known.push_back(member.name);
    }
    if (holds(push_constants_, entry.key))
        return refusal("is a push constant, and a material fills a uniform buffer");
    return unknown_name("parameter", entry.key, known, entry.key_position);
}

Result<const ShaderBinding*> ShaderResources::parameter_buffer(const DataNode& description) const {
    const DataNode* name = description.find("buffer");
    if (name == nullptr) return likeliest_buffer(description);
    return named(is_buffer, "buffer", *name->as_string(), name->position());
}

/// The one that is named after it; or else the only one in its set that is named after no texture.
Result<const ShaderBinding*> ShaderResources::sampler_for(const DataNode::Member& entry,
                                                          const ShaderBinding& texture) const {
    if (texture.kind == BindingKind::combined_texture) return &texture;
    std::vector<const ShaderBinding*> spare;
    for (const ShaderBinding& sampler : bindings_) {
        if (!is_sampler(sampler)) continue;
        const std::string stem = stem_of(sampler.name);
        if (stem == stem_of(texture.name) || stem == stem_of(entry.key))
            return named(is_sampler, "sampler", sampler.name, entry.key_position);
        const auto is_namesake = [&](const ShaderBinding& other) {
            return is_texture(other) && stem_of(other.name) == stem;
        };
        if (sampler.set == texture.set && std::ranges::none_of(bindings_, is_namesake))
            spare.push_back(&sampler);
    }
    if (spare.empty()) return nullptr;
    if (spare.size() == 1) return named(is_sampler, "sampler", spare[0]->name, entry.key_position);
    return Error{ErrorCode::invalid,
                 concat("the slot '", entry.key, "' may be read with '", spare[0]->name,
                        "' or with '", spare[1]->name, "'\nchoose one with sampler = \"NAME\""),
                 entry.key_position};
}

Result<SlotLayout> ShaderResources::bind(const DataNode::Member& entry,
                                         const SlotDeclaration& declaration) const {
    const auto position_of = [&](std::string_view key) {
        const DataNode* node = entry.value.find(key);
        return node != nullptr ? node->position() : entry.key_position;
    };
    const std::string& variable = declaration.variable.empty() ? entry.key : declaration.variable;
    GALLEY_LET(const ShaderBinding* texture,
               named(is_texture, "texture", variable, position_of("variable")));
    GALLEY_LET(const ShaderBinding* sampler,
               declaration.sampler.empty()
                   ? sampler_for(entry, *texture)
                   : named(is_sampler, "sampler", declaration.sampler, position_of("sampler")));
    SlotLayout slot = {.name = entry.key, .texture = place_of(*texture)};
    GALLEY_LET(slot.dimension, dimension_of(*texture, entry.key_position));
    if (sampler != nullptr) slot.sampler = place_of(*sampler);
    return slot;
}

std::vector<std::string_view> ShaderResources::unbound(std::span<const SlotLayout> slots) const {
    std::vector<std::string_view> names;
    for (const ShaderBinding& binding : bindings_) {
        if (is_texture(binding) && binding.set == material_set &&
            std::ranges::count(slots, place_of(binding), &SlotLayout::texture) == 0) {
            names.push_back(without_suffix(binding.name, "_texture"));
        }
    }
    return names;
}

} // namespace galley
