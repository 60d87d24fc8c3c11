#include <galley/formats/material.h>
#include <galley_internal/formats/chunks.h>

#include "support/damage.h"
#include "support/results.h"

namespace galley {
namespace {

constexpr std::string_view shaders[] = {"assets:/Game/sea.vert", "assets:/Game/sea.frag"};
constexpr RenderState state = {Blend::additive, Cull::front, DepthTest::always, false, 2};
constexpr MaterialFlag flags[] = {{"FOAM", "true"}, {"QUALITY", "HIGH"}};
constexpr ParameterLayout parameters[] = {{"tint", ParameterType::float32, 3, 0, true, 0, 1},
                                          {"layers", ParameterType::uint32, 1, 12}};
constexpr SlotLayout slots[] = {
    {"normal", "normal", SlotDimension::flat, {1, 1}, MaterialBinding{1, 2}, 16},
    {"sky", {}, SlotDimension::cube, {1, 3}}};
constexpr MaterialContent sea = {shaders, state, flags, {1, 0}, 48, parameters, slots};

void walk(const MaterialView& material, Bytes payload) {
    EXPECT_LE(material.state().blend, Blend::multiply);
    EXPECT_LE(material.buffer_size(), MaterialView::max_buffer_size);
    expect_within(material.shader(), payload);
    expect_within(material.shader(material.shader_count() - 1), payload);
    for (std::size_t i = 0; i < material.flag_count(); ++i) {
        expect_within(material.flag(i).name, payload);
        expect_within(material.flag(i).value, payload);
    }
    for (std::size_t i = 0; i < material.parameter_count(); ++i) {
        const ParameterLayout parameter = material.parameter(i);
        expect_within(parameter.name, payload);
        EXPECT_TRUE(fits(parameter.offset, 4ULL * parameter.components, material.buffer_size()));
    }
    for (std::size_t i = 0; i < material.slot_count(); ++i) {
        const SlotLayout slot = material.slot(i);
        expect_within(slot.name, payload);
        expect_within(slot.role, payload);
        EXPECT_LE(slot.dimension, SlotDimension::cube_array);
        EXPECT_TRUE(!slot.uv_offset || fits(*slot.uv_offset, 32, material.buffer_size()));
    }
}

TEST(MaterialFormat, ReadsBackWhatWasWritten) {
    const Buffer payload = write_material(sea);
    const MaterialView material = must(MaterialView::open(payload));
    ASSERT_EQ(material.shader_count(), 2U);
    EXPECT_EQ(material.shader(1), shaders[1]);
    EXPECT_EQ(material.state(), state);
    ASSERT_EQ(material.flag_count(), 2U);
    EXPECT_EQ(material.flag(1), flags[1]);
    EXPECT_EQ(material.buffer_binding(), (MaterialBinding{1, 0}));
    EXPECT_EQ(material.buffer_size(), 48U);
    EXPECT_EQ(material.find_parameter("tint"), parameters[0]);
    EXPECT_EQ(material.find_parameter("layers"), parameters[1]);
    EXPECT_EQ(material.find_slot("normal"), slots[0]);
    EXPECT_EQ(material.find_slot("sky"), slots[1]);
    EXPECT_FALSE(material.find_parameter("sky"));
    EXPECT_FALSE(material.find_slot("tint"));
}

TEST(MaterialFormat, SurvivesTruncationAndDamage) {
    expect_safe_on_damage<MaterialView>(write_material(sea), walk);
}

TEST(MaterialFormat, RefusesAnotherPayload) {
    EXPECT_TRUE(fails_with(MaterialView::open(write_chunks({})), "damaged material"));
    EXPECT_TRUE(fails_with(MaterialView::open(write_material({})), "it has no shader"));
}

// Games hold cooked files with it, so it changes only with a new version of the format.
TEST(MaterialFormat, KeepsItsSignature) {
    EXPECT_EQ(MaterialView::type().signature.hex().substr(0, 16), "8e9e9bef148761f4");
}

} // namespace
} // namespace galley
