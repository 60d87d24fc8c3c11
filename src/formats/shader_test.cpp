#include <galley/formats/shader.h>

#include "support/damage.h"

namespace galley {
namespace {

using enum ShaderStage;

ShaderReflection sample_reflection() {
    const ShaderMember light = {"lights",
                                {ShaderScalar::structure},
                                64,
                                {{2, 96}, {3, 32}},
                                {{"color", {ShaderScalar::float32, 3}, 16}}};
    ShaderReflection reflection;
    reflection.bindings = {
        {.name = "Frame",
         .block = {252, {{"view", {ShaderScalar::float32, 3, 4, 16, true}}, light}}},
        {"sky",
         BindingKind::texture,
         1,
         100,
         0,
         {ImageDimension::cube, ShaderScalar::uint32, true},
         {},
         true}};
    reflection.push_constants = {4, {{"time"}}};
    reflection.inputs = {{"uv", "TEXCOORD0", 2, {ShaderScalar::float16, 2}, 3}};
    reflection.outputs = {{"color"}};
    reflection.constants = {{"taps", 7, ShaderScalar::int64, 1ULL << 40}};
    reflection.workgroup = {{8, 4, 1}, {std::nullopt, 5U, std::nullopt}};
    return reflection;
}

const std::vector<ShaderOption> options = {{"FOG"}, {"QUALITY", {"LOW", "MID", "HIGH"}, 1}};
constexpr std::uint32_t module[] = {0x07230203, 0x10500, 0, 9, 0, 42};

Buffer sample_index() {
    const ShaderCodeAddress code[] = {{pixel, {5}, "a#pixel+FOG+QUALITY=HIGH"},
                                      {vertex, {0}, "a#vertex"},
                                      {pixel, {0}, "a#pixel"}};
    return write_shader_index(options, code, sample_reflection());
}

void walk(const ShaderView& shader, Bytes payload) {
    EXPECT_FALSE(name_of(shader.stage()).empty());
    expect_within(text_of(bytes_of(shader.code())), payload);
    for (const ShaderOption& option : shader.options()) {
        EXPECT_TRUE(option.values.empty() ? shader.flag(option.name)
                                          : shader.value(option.name, option.values.back()));
    }
    for (const ShaderVariant variant : shader.variants()) {
        expect_within(shader.code_address(pixel, variant).value_or(""), payload);
    }
    for (const ShaderBinding& binding : shader.reflection().bindings) {
        EXPECT_FALSE(name_of(binding.kind).empty() || name_of(binding.image.dimension).empty());
        for (const ShaderMember& member : binding.block.members) {
            EXPECT_LE(size_of(member.type.scalar), 8U);
        }
    }
}

TEST(Shader, CodeReadsBack) {
    const Buffer payload = write_shader_code(compute, module, sample_reflection());
    const Result<ShaderView> shader = ShaderView::open(payload);
    ASSERT_TRUE(shader);
    EXPECT_FALSE(shader->is_index());
    EXPECT_EQ(shader->stage(), compute);
    EXPECT_EQ(text_of(bytes_of(shader->code())), text_of(bytes_of(std::span(module))));
    EXPECT_TRUE(shader->reflection() == sample_reflection());
    EXPECT_FALSE(shader->code_address(compute));
}

TEST(Shader, AnIndexFindsVariantsByTheirFlags) {
    const Buffer payload = sample_index();
    const Result<ShaderView> index = ShaderView::open(payload);
    ASSERT_TRUE(index && index->is_index());
    EXPECT_TRUE(index->options() == options);
    EXPECT_TRUE(index->reflection() == sample_reflection());
    const ShaderVariant fog = *index->flag("FOG"), high = *index->value("QUALITY", "HIGH");
    EXPECT_EQ(index->code_address(vertex), "a#vertex");
    EXPECT_EQ(index->code_address(pixel), "a#pixel");
    EXPECT_EQ(index->code_address(pixel, fog | high), "a#pixel+FOG+QUALITY=HIGH");
    EXPECT_FALSE(index->code_address(vertex, fog | high));
    EXPECT_FALSE(index->code_address(pixel, fog));
    EXPECT_FALSE(index->code_address(compute));
    EXPECT_FALSE(index->flag("QUALITY") || index->value("FOG", "") || index->value("QUALITY", "X"));
}

TEST(Shader, AMemberEndsWithItsLastScalar) {
    const std::vector<ShaderMember> members = sample_reflection().bindings[0].block.members;
    EXPECT_EQ(size_of(members[0]), 3 * 16 + 12U);
    EXPECT_EQ(size_of(members[1]), 96 + 2 * 32 + 16 + 12U);
    EXPECT_EQ(size_of(ShaderMember{.name = "open", .arrays = {{0, 4}}}), 0U);
}

TEST(Shader, IsSafeOnDamage) {
    expect_safe_on_damage(sample_index(), walk);
    expect_safe_on_damage(write_shader_code(mesh, module, sample_reflection()), walk);
}

} // namespace
} // namespace galley
