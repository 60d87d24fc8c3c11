#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include "processors/texture/images/png_file.h"
#include "processors/texture/texture_cook.h"
#include "processors/texture/texture_processor.h"
#include "support/results.h"

namespace galley {
namespace {

/// A source with settings, and nothing else in the world.
struct LoneImage : Context {
    Buffer file = write_png(Buffer{200, 9, 9, 255, 9, 9, 90, 100, 0, 0, 0, 0, 1, 2, 3, 40}, 2, 2,
                            PngColor::rgba, Depth::u8);
    DataNode texture;
    SourceLimits source_limits;
    JobSystem pool{{.workers = 1}};
    std::vector<Buffer> outputs;
    std::vector<Diagnostic> diagnostics;

    static Error absent() { return {ErrorCode::not_found, "there is only the image"}; }

    Bytes source() override { return file; }
    std::string_view source_name() override { return "image.png"; }
    const DataNode& section(std::string_view) override { return texture; }
    Result<Bytes> read(std::string_view) override { return absent(); }
    std::optional<Found> find(std::string_view, std::span<const std::string>) override {
        return {};
    }
    Result<Listing> list(std::string_view, std::string_view) override { return absent(); }
    const TypeInfo* type(std::string_view) override { return nullptr; }
    std::vector<std::string> type_names() override { return {}; }
    Result<Bytes> require(const Reference&) override { return absent(); }
    Result<AssetUri> refer(const Reference&, TypeCode, EdgeKind) override { return absent(); }
    Result<StepOutput> memoize(const Step& step, std::span<const Bytes> inputs) override {
        return step.run(inputs, pool);
    }
    Result<Buffer> run_tool(const ToolCall&) override { return absent(); }
    void emit(std::string_view, TypeCode, Buffer payload) override {
        outputs.push_back(std::move(payload));
    }
    void report(Diagnostic diagnostic) override { diagnostics.push_back(std::move(diagnostic)); }
    JobSystem& jobs() override { return pool; }
    SourceLimits limits() override { return source_limits; }
    std::string cpu_class() override { return "any"; }
};

TEST(TextureProcessor, AnEmbeddedImageCooksAsAFileDoes) {
    for (const TextureSettings& settings :
         {TextureSettings{}, TextureSettings{.role = TextureRole::mask, .mips = false},
          TextureSettings{TextureRole::sprite, TextureFormat::bc7, EncodeQuality::best, true},
          TextureSettings{.role = TextureRole::normal, .wrap = true, .flip_green = true},
          TextureSettings{.max_size = 1, .alpha = TextureAlpha::cutout, .alpha_cutoff = 0.9F}}) {
        LoneImage context;
        context.texture = to_node(settings);
        must(texture_handler().process(context));
        const StepOutput embedded = must(cook_embedded_image(context, context.file, settings));
        EXPECT_EQ(context.outputs, std::vector<Buffer>(1, embedded.bytes));
        EXPECT_EQ(context.diagnostics, embedded.diagnostics);

        context.source_limits.image_side = 1;
        EXPECT_TRUE(fails_with(texture_handler().process(context), "image_side"));
        EXPECT_TRUE(fails_with(cook_embedded_image(context, context.file, settings), "image_side"));
    }
}

TEST(TextureSettings, TakeOnlyWhatWorks) {
    const auto read = [](const char* key, const DataNode& value) {
        return from_node<TextureSettings>(DataNode::object({{key, value}}));
    };
    EXPECT_EQ(must(read("quality", "default")).quality, EncodeQuality::normal);
    EXPECT_FALSE(must(read("role", "sprite")).mips.has_value());
    EXPECT_EQ(pixel_format(must(read("format", "bc5")).format), PixelFormat::bc5);
    EXPECT_FALSE(read("format", "bc2"));
    EXPECT_FALSE(read("alpha_cutoff", 128));
}

TEST(GuessRole, GoesByWholeWordsFromTheEnd) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"wall.png", "color "},
        {"wall_normal.png", "normal normal"},
        {"WallNormalMap.PNG", "normal normal"},
        {"T_Rock_N.png", "normal n"},
        {"chair_01_nor_gl_1k.jpg", "normal nor"},
        {"Bricks076_2K-JPG_NormalGL.jpg", "normal normal"},
        {"abnormal.png", "color "},
        {"normal_enemy.png", "color "},
        {"Bottle_occlusionRoughnessMetallic.png", "data metallic"},
        {"rockAOMap.png", "data ao"},
        {"chaos.png", "color "},
        {"metal_door.png", "color "},
        {"door_metal_2k.png", "data metal"},
        {"metallic_paint_baseColor.png", "color color"},
        {"chair_arm_1k.jpg", "data arm"},
        {"robot_arm.png", "color "},
        {"leaf.mask.png", "mask mask"},
        {"island-height2.png", "height height"},
        {"LUT_warm.png", "lut lut"},
        {"se\u00F1n.png", "color "},
        {"", "color "}};
    for (const auto& [name, expected] : cases) {
        const RoleGuess guess = guess_role(name);
        EXPECT_EQ(concat(name_of(guess.role), ' ', guess.word), expected) << name;
        EXPECT_EQ(texture_handler().guess_role(name), name_of(guess.role));
    }
}

} // namespace
} // namespace galley
