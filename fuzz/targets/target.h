// A target feeds any bytes to some of our parsers, and uses all that they hand out.
//
// Its inputs are the very files that a user could have, so whatever a fuzzer finds can be given to
// `galley` as it is. Random damage to such a file seldom gets past a length or a checksum. So a
// target's `mutate` takes the file apart, has one part changed, and puts it together again. No
// check of the product's is switched off.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

#include <ranges>
#include <source_location>

namespace galley::fuzz {

/// Where changes come from: libFuzzer, or a seeded generator.
class Mutator {
public:
    virtual ~Mutator() = default;

    /// `limit` is not zero.
    [[nodiscard]] virtual std::size_t below(std::size_t limit) = 0;

    /// May change their number too.
    virtual void change(Buffer& bytes) = 0;

    [[nodiscard]] bool one_in(std::size_t times) { return below(times) == 0; }

    /// `items` is not empty.
    [[nodiscard]] auto& pick(auto& items) { return items[below(std::size(items))]; }
};

/// For a format that has nothing to keep in step.
void mutate_bytes(Buffer& file, Mutator& mutator);

/// Mostly changes whole numbers, words and items, which leaves the syntax sound.
void mutate_text(Buffer& text, Mutator& mutator);

/// A cooked file: changes its header, its table of chunks, or one chunk.
void mutate_cooked(Buffer& file, Mutator& mutator);

/// The same, and then makes every checksum fit.
void mutate_catalog(Buffer& file, Mutator& mutator);

struct Target {
    std::string_view name;

    /// Says whether `input` was accepted. It ends the process if a parser breaks its contract.
    bool (*read)(Bytes input);

    void (*mutate)(Buffer& input, Mutator& mutator) = mutate_bytes;

    /// Those that ../seeds.py cannot make.
    std::vector<Buffer> (*seeds)() = [] { return std::vector<Buffer>(); };
};

extern const Target xml_target, json_target, level_target, gltf_target, fbx_obj_target, png_target,
    image_target, dds_ktx2_target, sound_target, font_target, cooked_mesh_target,
    cooked_model_target, cooked_material_target, cooked_scene_target, cooked_media_target,
    catalog_target, bundle_target, patch_target, cache_target, messages_target;

[[nodiscard]] std::span<const Target* const> all_targets();

/// Ends the process if there is none.
[[nodiscard]] const Target& target_named(std::string_view name);

/// Ends the process unless a contract `holds`.
void require(bool holds, std::source_location place = std::source_location::current());

/// Reads both ends of `bytes`, which a sanitizer then checks.
void touch(Bytes bytes);

/// Uses values, and the memory of those that are arrays.
template <class... Values>
void look(const Values&... values) {
    const auto look_at = []<class Value>(const Value& value) {
        if constexpr (std::ranges::contiguous_range<Value>) {
            touch({reinterpret_cast<const std::uint8_t*>(value.data()),
                   value.size() * sizeof *value.data()});
        } else {
            touch({reinterpret_cast<const std::uint8_t*>(&value), sizeof value});
        }
    };
    (look_at(values), ...);
}

/// Whether `result` is a success. A refusal must give a reason.
template <class T>
bool accepted(const Result<T>& result) {
    require(result || !result.error().message.empty());
    return static_cast<bool>(result);
}

} // namespace galley::fuzz
