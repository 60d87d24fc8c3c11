#include "incremental/compiled_sources.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

namespace galley {
namespace {

/// Now and then, so that most shaders compile whichever files there are.
std::string include_line(const Author& author) {
    if (!author.dice.percent(50)) return "\n";
    return concat("#include \"", author.mention({"hlsli"}), "\"\n");
}

/// As a font has its numbers: in 16 bits, the high byte first.
std::string words(std::initializer_list<int> values) {
    std::string bytes;
    for (const int value : values)
        bytes += {static_cast<char>(value >> 8), static_cast<char>(value)};
    return bytes;
}

} // namespace

std::string write_shader(const Author& author) {
    if (author.dice.percent(15)) return "float helper() { return 1; }";
    const std::string include = include_line(author);
    return concat(include, author.dice.one_of({"", "// a remark\n", "#pragma galley flags FOG\n"}),
                  R"(
[[vk::binding(0, 1)]] cbuffer Material { float4 tint; };
[[vk::binding(1, 1)]] Texture2D base_texture;
[[vk::binding(2, 1)]] SamplerState base_sampler;
#ifndef GAIN
#define GAIN 1
#endif
float4 VSMain(float4 at : POSITION) : SV_Position { return at; }
float4 PSMain() : SV_Target { return GAIN * tint * base_texture.Sample(base_sampler, 0); })");
}

std::string write_shader_stage(const Author& author) {
    return concat("#version 450\n", include_line(author), "void main() {}\n");
}

std::string write_shader_include(const Author& author) {
    return std::string(
        author.dice.one_of({"#define GAIN 2\n", "#define GAIN 2 // twice\n", "#define GAIN 3\n"}));
}

std::string write_mat(const Author& author) {
    const std::string shader = author.mention({"hlsl"});
    const std::string texture = concat("[textures]\nbase = '", author.mention({"png"}), '\'');
    return concat("shader = '", shader, "'\n[parameters]\ntint = [1, 1, 1, 1]\n",
                  author.dice.one_of({texture, ""}));
}

std::string write_matinst(const Author& author) {
    if (author.dice.percent(15))
        return "parent = 'engine:/materials/standard.mat'\n[parameters]\nroughness = 0.25";
    const std::string parent = author.mention({"mat", "mat", "matinst", "matgraph"});
    return concat("parent = '", parent, "'\n[parameters]\ntint = [1, 0, ", author.dice.below(2),
                  ", 1]");
}

std::string write_matgraph(const Author& author) {
    const std::size_t place = author.dice.below(2);
    return concat(
        R"({"version": 1, "parameters": {"tint": [1, 1, 1, )", author.dice.below(2),
        R"(]}, "nodes": {"t": {"type": "parameter", "parameter": "tint", "position": [0, )", place,
        R"(]}, "s": {"type": "split", "inputs": {"value": "t"}},)",
        R"("out": {"type": "surface", "inputs": {"alpha": "s.w"}}}})");
}

std::string write_obj(const Author& author) {
    const std::string library = author.mention({"mtl"});
    return concat("mtllib ", library, "\no Rock\nv 0 0 0\nv 1 0 0\nv 0 ", 1 + author.dice.below(2),
                  " 0\nusemtl Stone\nf 1 2 3\n");
}

std::string write_mtl(const Author& author) {
    const std::string texture = concat("map_Kd ", author.mention({"png"}), '\n');
    return concat("newmtl Stone\nKd 0.5 0.5 0.5\n", author.dice.one_of({texture, ""}));
}

std::string write_wav(const Author& author) {
    constexpr std::uint32_t rate = 8000;
    const std::vector<std::int16_t> samples(64,
                                            static_cast<std::int16_t>(1000 * author.dice.below(3)));
    const Bytes data = bytes_of(std::span(samples));
    Buffer file;
    ByteWriter out(file);
    out.raw(bytes_of("RIFF"));
    out.value(static_cast<std::uint32_t>(36 + data.size()));
    out.raw(bytes_of("WAVEfmt "));
    // PCM in one channel; two bytes a frame, 16 bits a sample.
    for (const std::uint32_t field : {16U, 0x1'0001U, rate, 2 * rate, 0x10'0002U}) out.value(field);
    out.raw(bytes_of("data"));
    out.value(static_cast<std::uint32_t>(data.size()));
    out.raw(data);
    return std::string(text_of(file));
}

/// Its one letter is an A, and a triangle.
std::string write_ttf(const Author& author) {
    const int width = 400 + 100 * static_cast<int>(author.dice.below(2));
    const std::pair<std::string_view, std::string> tables[] = {
        {"cmap", words({0, 1, 3, 1, 0, 12, 6, 12, 0, 'A', 1, 1})},
        {"glyf", words({1, 0, 0, width, 700, 2, 0, 0x0101, 0x0100}).substr(0, 17) +
                     words({0, 200, width - 200, 0, 700, -700}) + '\0'},
        {"head", words({1, 0, 0, 0, 0, 0, 0x5F0F, 0x3CF5, 0, 1000, 0, 0, 0, 0,
                        0, 0, 0, 0, 0, 0, width,  700,    0, 8,    2, 0, 0})},
        {"hhea", words({1, 0, 800, -200, 0, 600, 0, 0, width, 1, 0, 0, 0, 0, 0, 0, 0, 2})},
        {"hmtx", words({600, 0, 600, 0})},
        {"loca", words({0, 0, 15})},
        {"maxp", words({1, 0, 2, 3, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0})}};
    std::string directory = words({1, 0, std::size(tables), 64, 2, 48});
    std::string contents;
    for (const auto& [tag, table] : tables) {
        const std::size_t offset = 12 + 16 * std::size(tables) + contents.size();
        directory += concat(
            tag, words({0, 0, 0, static_cast<int>(offset), 0, static_cast<int>(table.size())}));
        contents += table + std::string(table.size() % 4, '\0');
    }
    return directory + contents;
}

} // namespace galley
