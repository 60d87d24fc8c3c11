#include "processors/model/assimp/mtl_library.h"

#include "documents/text_edit.h"
#include "processors/model/exchange_formats.h"
#include "processors/model/wavefront_text.h"

#include <galley/core/text.h>
#include <galley_internal/core/text_file.h>

#include <algorithm>

namespace galley {
namespace {

/// A material's numbers by keyword, in lower case. A lone number counts for red, green and blue.
using Values = std::map<std::string, Float3, std::less<>>;

constexpr std::string_view value_keywords[] = {"kd", "ks", "ke", "ns", "d", "tr", "pr", "pm"};

std::optional<MapKind> kind_of(std::string_view keyword, bool is_blender) {
    using enum MapKind;
    if (is_blender && keyword == "map_ns") return roughness;
    if (is_blender && keyword.ends_with("refl")) return metallic;
    constexpr std::pair<std::string_view, MapKind> kinds[] = {
        {"map_kd", color},     {"map_d", opacity},    {"map_ke", emissive}, {"norm", normal},
        {"map_kn", normal},    {"bump", bump},        {"map_bump", bump},   {"map_pm", metallic},
        {"map_pr", roughness}, {"map_ns", glossiness}};
    for (const auto& [name, kind] : kinds) {
        if (name == keyword) return kind;
    }
    return std::nullopt;
}

void apply(const Values& values, bool is_blender, SourceMaterial& material) {
    const auto color = [&](std::string_view key, const Float3& absent) {
        const auto found = values.find(key);
        return found != values.end() ? found->second : absent;
    };
    const auto number = [&](std::string_view key, float absent) { return color(key, {absent})[0]; };
    material.color = color("kd", material.color);
    material.emissive = color("ke", {});
    material.opacity = number("d", 1 - number("tr", 0));
    material.metallic = number("pm", 0);
    const float exponent = number("ns", 0);
    material.roughness = number("pr", is_blender ? roughness_of_blender(exponent, 1000)
                                                 : roughness_of_phong(exponent, color("ks", {})));
}

SourceMap source_map(const WavefrontMap& map, const std::string& file, Position position) {
    const Wrap wrap = map.clamps ? Wrap::clamp : Wrap::repeat;
    return {.path = std::string(map.path),
            .file = file,
            .position = position,
            .sampler = {.wrap_u = wrap, .wrap_v = wrap},
            .offset = map.offset,
            .scale = map.scale,
            .strength = map.strength};
}

} // namespace

Result<void> read_mtl(Bytes file, const std::string& path, MaterialLibrary& library) {
    GALLEY_TRY(check_not_lfs_pointer(file));
    GALLEY_LET(const std::string text, decode_legacy_text(file));
    GALLEY_TRY(check_no_conflict_marker(text));
    const bool is_blender = trimmed(text).starts_with("# Blender");
    TextCursor cursor(text);
    const auto position_of = [&](std::string_view part) {
        return cursor.position_at(static_cast<std::size_t>(part.data() - text.data()));
    };

    std::vector<std::pair<LibraryMaterial, Values>> found;
    std::string_view rest = text;
    while (std::optional<Statement> statement = take_statement(rest)) {
        const std::string keyword = ascii_lower(statement->keyword);
        if (keyword == "newmtl") found.push_back({{{.name = std::string(statement->rest)}}, {}});
        if (found.empty()) continue;
        auto& [entry, values] = found.back();
        if (const std::optional<WavefrontMap> written = map_of(*statement)) {
            const SourceMap map = source_map(*written, path, position_of(written->path));
            const std::optional<MapKind> kind = kind_of(keyword, is_blender);
            if (kind) entry.material.maps.insert_or_assign(*kind, map);
            if (!kind) entry.unused_maps.push_back(map);
        } else if (std::ranges::count(value_keywords, keyword) > 0) {
            if (statement->rest.starts_with("-halo")) statement->take_word();
            const std::optional<float> first = statement->take_number();
            if (!first) {
                return Error{ErrorCode::invalid,
                             concat('\'', statement->keyword, "' needs a number"),
                             position_of(statement->keyword)};
            }
            values[keyword] = {*first, statement->take_number().value_or(*first),
                               statement->take_number().value_or(*first)};
        }
    }
    for (auto& [entry, values] : found) {
        apply(values, is_blender, entry.material);
        library.try_emplace(entry.material.name, entry);
    }
    return {};
}

} // namespace galley
