#include <galley_internal/formats/frame_passes.h>

#include <galley_internal/formats/chunks.h>

#include "support/damage.h"
#include "support/results.h"

#include <cmath>

namespace galley {
namespace {

FrameOutline sample_outline() {
    return {.images = {{.name = "lit", .samples = 4},
                       {.name = "atlas", .format = FrameFormat::depth32f, .size = {{64, 32}}}},
            .meshlets = {}};
}

template <class Pass>
FramePassContent content_of(const Pass& pass, bool enabled = true) {
    return {enabled, to_record(type_of<Pass>(), &pass)};
}

Buffer sample_frame(const FrameOutline& outline = sample_outline()) {
    const FramePassContent passes[] = {
        content_of(ShadowsPass{.atlas = {{"atlas"}}, .distance = 7}, false),
        content_of(DepthPass{{{"depth"}}})};
    return write_frame(outline, passes);
}

TEST(Frame, GivesBackWhatWasWritten) {
    const Buffer payload = sample_frame();
    const FrameView frame = must(FrameView::open(payload));
    EXPECT_EQ(frame.outline().images, sample_outline().images);
    EXPECT_EQ(frame.outline().meshlets.address, "");
    ASSERT_EQ(frame.passes().size(), 2U);
    EXPECT_EQ(frame.passes()[0].name(), "Shadows");
    EXPECT_TRUE(!frame.passes()[0].enabled && frame.passes()[1].enabled);

    ShadowsPass shadows;
    must(frame.passes()[0].record.read(type_of<ShadowsPass>(), &shadows));
    EXPECT_EQ(std::pair(shadows.atlas.image, shadows.distance),
              std::pair(std::string("atlas"), 7.0F));
    EXPECT_FALSE(frame.passes()[1].record.read(type_of<ShadowsPass>(), &shadows));
}

TEST(Frame, KnowsSlotsAndPassesByNameAndShape) {
    const TypeInfo& opaque = type_of<OpaquePass>();
    EXPECT_EQ(slot_kind_of(*opaque.field("target")->type), SlotKind::color_target);
    EXPECT_EQ(slot_kind_of(*opaque.field("shadows")->type), SlotKind::depth_input);
    EXPECT_FALSE(slot_kind_of(type_of<std::string>()));
    EXPECT_EQ(pass_name_of(type_of<FrameImage>()), "");
    for (const TypeInfo* type : builtin_pass_types()) EXPECT_NE(pass_name_of(*type), "");
}

TEST(Frame, RefusesAnImageThatNoGpuCouldMakeAndARecordThatIsNoPass) {
    const FrameImage wrong[] = {{.name = "a", .samples = 2},
                                {.scale = 0},
                                {.scale = NAN},
                                {.size = {{0, 1}}},
                                {.size = {{1, FrameView::max_side + 1}}}};
    for (const FrameImage& image : wrong)
        EXPECT_FALSE(FrameView::open(sample_frame({.images = {image}})));
    const FramePassContent no_pass[] = {content_of(FrameImage())};
    EXPECT_TRUE(fails_with(FrameView::open(write_frame({}, no_pass)), "no pass"));
    EXPECT_TRUE(fails_with(FrameView::open(write_chunks({})), "damaged frame"));
}

TEST(Frame, IsSafeOnDamage) {
    expect_safe_on_damage<FrameView>(sample_frame(), [](const FrameView& frame, Bytes /*payload*/) {
        for (const FramePass& pass : frame.passes()) {
            EXPECT_NE(pass.name(), "");
            EXPECT_TRUE(pass.record.to_node().is_object());
        }
    });
}

} // namespace
} // namespace galley
