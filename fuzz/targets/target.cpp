#include "target.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace galley::fuzz {
namespace {

/// A place in a text, and a length.
struct Stretch {
    std::size_t at = 0;
    std::size_t size = 0;
};

/// The next run of `members` from a random place on; empty if there is none.
Stretch some_run_of(std::string_view members, std::string_view text, Mutator& mutator) {
    const std::size_t hit = text.find_first_of(members, mutator.below(text.size()));
    if (hit == text.npos) return {};
    const std::size_t start = text.find_last_not_of(members, hit) + 1;
    return {start, std::min(text.find_first_not_of(members, hit), text.size()) - start};
}

/// From one of `marks` up to the next of the same.
Stretch some_item(std::string_view marks, std::string_view text, Mutator& mutator) {
    const std::size_t start = text.find_first_of(marks, mutator.below(text.size()));
    const std::size_t end = start == text.npos ? start : text.find(text[start], start + 1);
    return end == text.npos ? Stretch() : Stretch{start, end - start};
}

std::string some_number(Mutator& mutator) {
    static constexpr std::string_view odd[] = {"-1",    "0.5",  "-0.0",  "1e-45", "3e38",
                                               "-3e38", "1e39", "1e308", "1e999"};
    if (mutator.one_in(2)) return concat(mutator.below(std::size_t{4} << mutator.below(5)));
    if (mutator.one_in(2)) return std::string(mutator.pick(odd));
    return concat((UINT64_MAX >> mutator.below(64)) + mutator.below(2));
}

} // namespace

void mutate_bytes(Buffer& file, Mutator& mutator) {
    mutator.change(file);
}

void mutate_text(Buffer& text, Mutator& mutator) {
    if (text.empty() || mutator.one_in(3)) return mutator.change(text);
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    constexpr std::string_view marks = ",\n{<";
    const std::string_view old = text_of(text);
    const auto piece = [&](Stretch stretch) { return old.substr(stretch.at, stretch.size); };
    Stretch place;
    std::string filling;
    switch (mutator.below(6)) {
    case 0:
        place = some_run_of(letters, old, mutator);
        filling = piece(some_run_of(letters, old, mutator));
        break;
    case 1: place = some_item(marks, old, mutator); break;
    case 2:
        filling = piece(some_item(marks, old, mutator));
        place.at = some_item(std::string_view(filling).substr(0, 1), old, mutator).at;
        break;
    default: place = some_run_of("0123456789.-", old, mutator); filling = some_number(mutator);
    }
    text = to_buffer(bytes_of(std::string(old).replace(place.at, place.size, filling)));
}

std::span<const Target* const> all_targets() {
    static const Target* const targets[] = {&xml_target,
                                            &json_target,
                                            &level_target,
                                            &gltf_target,
                                            &fbx_obj_target,
                                            &png_target,
                                            &image_target,
                                            &dds_ktx2_target,
                                            &sound_target,
                                            &font_target,
                                            &cooked_mesh_target,
                                            &cooked_model_target,
                                            &cooked_material_target,
                                            &cooked_scene_target,
                                            &cooked_media_target,
                                            &catalog_target,
                                            &bundle_target,
                                            &patch_target,
                                            &cache_target,
                                            &messages_target};
    return targets;
}

const Target& target_named(std::string_view name) {
    for (const Target* target : all_targets()) {
        if (target->name == name) return *target;
    }
    std::fputs(concat("error: there is no fuzz target '", name, "'\n").c_str(), stderr);
    std::exit(2);
}

void require(bool holds, std::source_location place) {
    if (holds) return;
    std::fprintf(stderr, "%s:%u: error: a contract is broken\n", place.file_name(), place.line());
    std::abort();
}

void touch(Bytes bytes) {
    if (bytes.empty()) return;
    [[maybe_unused]] const volatile std::uint8_t ends = bytes.front() ^ bytes.back();
}

} // namespace galley::fuzz
