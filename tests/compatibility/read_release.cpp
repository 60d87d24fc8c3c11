// read_release FOLDER [PATCH]: opens a cooked tree or a pack of a release's `sources` as a game
// would, and holds what it finds against what those sources say. With a patch, it first applies
// that to the folder, under a running game. There is a test `Type.CODE` for each runtime type.

#include "support/results.h"

#include <galley/core/text.h>
#include <galley/runtime/patch.h>
#include <galley/runtime/registry.h>
#include <galley/scene/components.h>

#include <set>

namespace galley {
namespace {

constexpr std::string_view notes = "aux/K\u00fcste?";

std::string folder;
std::optional<std::string> patch_file;

enum class Paint : std::int32_t { red, green };
void describe(EnumType<Paint>& type) {
    type.name("Paint").value("red", Paint::red).value("green", Paint::green);
}

/// As game.types has it.
struct Buoy {
    Paint paint = Paint::red;
    float mass = 0;
    std::string label;
    AssetRef<Sound, EdgeKind::soft> bell;
    std::vector<std::array<std::int16_t, 2>> chain;
};
void describe(StructType<Buoy>& type) {
    type.name("Buoy")
        .field("paint", &Buoy::paint, "")
        .field("mass", &Buoy::mass, "")
        .field("label", &Buoy::label, "")
        .field("bell", &Buoy::bell, "")
        .field("chain", &Buoy::chain, "");
}

std::string address(std::string_view name) {
    return concat("assets:/Game/", name);
}

Registry open_folder() {
    Vfs vfs;
    vfs.mount("/content", host_directory(folder));
    return must(Registry::open(vfs, "/content", {.content = {.verify_payloads = true}}));
}

/// The only one of its type in `scene`.
template <class Component>
Component component_of(const SceneView& scene) {
    std::vector<Component> found;
    must(scene.each<Component>([&](std::uint32_t, Component& each) { found.push_back(each); }));
    EXPECT_EQ(found.size(), 1U);
    return found.at(0);
}

Buffer pixel(const Texture& texture, std::size_t x, std::size_t y) {
    return to_buffer(texture.mip(0).subspan(4 * (y * texture.width() + x), 4));
}

class Type : public testing::Test {
protected:
    template <class T>
    Ref<T> load(std::string_view name) {
        return must(assets.load_now<T>(address(name)));
    }

    Registry assets = open_folder();
};

TEST(Patch, IsAppliedUnderARunningGame) {
    if (!patch_file) GTEST_SKIP();
    const auto install = host_directory(folder);
    const auto text_in = [](Registry& assets, std::string_view name) {
        return std::string(must(assets.load_now<Raw>(address(name)))->text());
    };
    {
        Registry running = open_folder();
        const Ref<Raw> mapped = must(running.load_now<Raw>(address("packs/plain.txt")));
        const auto patch = must(host_directory(".")->open(*patch_file));
        EXPECT_EQ(must(apply_patch(*patch, *install)), PatchOutcome::patched);
        EXPECT_EQ(text_in(running, notes), "High water is at six.\n");
        EXPECT_EQ(must(remove_unused_bundles(*install)), 2U);
        EXPECT_TRUE(mapped->text().ends_with("plain \n"));
    }
    Registry next = open_folder();
    EXPECT_EQ(text_in(next, notes), "High water is at six.\nPatched.\n");
    EXPECT_TRUE(text_in(next, "packs/plain.txt").ends_with("plain \nPatched.\n"));
    EXPECT_EQ(text_in(next, "added.txt"), "Patched.\n");
}

TEST_F(Type, RAW) {
    EXPECT_TRUE(load<Raw>(notes)->text().starts_with("High water is at six.\n"));
    EXPECT_EQ(must(assets.labelled("tides")), std::vector{address(notes)});
    EXPECT_EQ(load<Raw>("song.verse")->text(), "second\nfirst\n");
    for (const std::string word : {"plain", "quick"}) { // not compressed, and with LZ4
        std::string text;
        for (int count = 0; count < 100; ++count) text += word + ' ';
        EXPECT_TRUE(load<Raw>(concat("packs/", word, ".txt"))->text().starts_with(text));
    }
}

TEST_F(Type, T2D) {
    const auto flag = load<Texture>("flag");
    EXPECT_EQ(flag->shape(), (TextureShape{.width = 4, .height = 2, .srgb = true}));
    EXPECT_EQ(pixel(*flag, 3, 1), (Buffer{70, 107, 200, 255}));
    EXPECT_EQ(pixel(*load<Texture>("mix"), 3, 1), (Buffer{107, 255 - 70, 255, 255}));
    const auto wood = load<Texture>("wood");
    EXPECT_EQ(wood->shape(), (TextureShape{8, 8, 4, PixelFormat::bc7, true}));
    EXPECT_EQ(wood->mip(0).size(), 64U);
    EXPECT_EQ(wood->mip(3).size(), 16U);
}

TEST_F(Type, ATL) {
    const auto icons = load<Atlas>("icons");
    EXPECT_EQ(icons->sprite_count(), 2U);
    const Sprite dot = icons->sprite(0);
    EXPECT_EQ(dot, (Sprite{"dot", dot.x, dot.y, 1, 1, 2, 1, 4, 4}));
    const auto sheet = must(assets.load_now<Texture>(icons->texture()));
    EXPECT_EQ(pixel(*sheet, dot.x, dot.y), (Buffer{255, 255, 0, 255}));
}

TEST_F(Type, MDL) {
    const auto sail = load<Model>("sail");
    ASSERT_EQ(sail->node_count(), 3U);
    EXPECT_EQ(sail->node(1).name, "Top");
    EXPECT_EQ(sail->node(1).parent, 0U);
    EXPECT_EQ(sail->node(1).local, (Transform{.translation = {0, 2, 0}}));
    EXPECT_EQ(sail->mesh(0).address, address("sail#mesh/Cloth"));
    EXPECT_EQ(sail->animation(0).address, address("sail#animation/Lean"));
    EXPECT_EQ(load<Model>("rock")->bounds(), (Bounds{{0, 0, 0}, {3, 3, 0}}));
}

TEST_F(Type, MSH) {
    const auto cloth = load<Mesh>("sail#mesh/Cloth");
    ASSERT_EQ(cloth->index_count(), 3U);
    EXPECT_EQ(cloth->part(0).material, address("sail#material/Canvas"));
    const VertexAttribute position =
        cloth->find_attribute(Semantic::position).value_or(VertexAttribute());
    Float3 sum = {};
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
        const Float4 place = cloth->value(position, cloth->index(corner));
        for (std::size_t axis = 0; axis < 3; ++axis) sum[axis] += place[axis];
    }
    EXPECT_NEAR(sum[0], 1, 1e-3);
    EXPECT_NEAR(sum[1], 2, 1e-3);
    EXPECT_NEAR(sum[2], 0, 1e-3);
    EXPECT_TRUE(cloth->find_attribute(Semantic::joints));
}

TEST_F(Type, COL) {
    const auto cloth = load<Collision>("sail#collision/Cloth");
    EXPECT_EQ(cloth->triangles().size(), 1U);
    EXPECT_EQ(std::set(cloth->positions().begin(), cloth->positions().end()),
              (std::set<Float3>{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}));
}

TEST_F(Type, SKL) {
    const auto mast = load<Skeleton>("sail#skeleton/Mast");
    ASSERT_EQ(mast->joint_count(), 2U);
    EXPECT_EQ(mast->find_bone("Top"), 1U);
    EXPECT_EQ(mast->bone(1), (SkeletonBone{"Top", 0, 1, {.translation = {0, 2, 0}}}));
    EXPECT_EQ(mast->joint(1).inverse_bind[13], -2);
}

TEST_F(Type, ANM) {
    const auto lean = load<Animation>("sail#animation/Lean");
    EXPECT_EQ(lean->facts().duration, 2);
    ASSERT_EQ(lean->track_count(), 1U);
    EXPECT_EQ(lean->target(0).name, "Top");
    EXPECT_NEAR(lean->value(0, lean->at(0.5))[0], 1, 1e-3);
    EXPECT_NEAR(lean->value(0, lean->at(0.5))[1], 2, 1e-3);
}

TEST_F(Type, SHD) {
    const auto paint = load<Shader>("paint");
    const ShaderVariant wet = paint->flag("WET").value_or(ShaderVariant());
    EXPECT_EQ(paint->code_address(ShaderStage::pixel, wet), address("paint#pixel+WET"));
    const ShaderBinding material = paint->reflection().bindings.at(0);
    EXPECT_EQ(material.set, 1U);
    EXPECT_EQ(material.block.members.at(1).name, "gloss");
    EXPECT_EQ(material.block.members.at(1).offset, 16U);
    const auto compute = load<Shader>("idle.comp#compute");
    EXPECT_EQ(compute->code().front(), 0x07230203U); // SPIR-V's magic number
    EXPECT_EQ(compute->reflection().workgroup.size, (std::array<std::uint32_t, 3>{8, 4, 1}));
}

TEST_F(Type, MAT) {
    const auto varnish = load<Material>("varnish");
    EXPECT_EQ(varnish->shader(), address("paint"));
    EXPECT_EQ(varnish->state().blend, Blend::alpha);
    EXPECT_EQ(varnish->find_parameter("gloss"),
              (ParameterLayout{.name = "gloss", .offset = 16, .min = 0, .max = 2}));
    EXPECT_EQ(varnish->slot(0).texture, (MaterialBinding{1, 1}));
    const auto graph = load<Material>("glow");
    EXPECT_EQ(graph->shader(), address("glow#shader"));
    EXPECT_EQ(graph->state().cull, Cull::none);
}

TEST_F(Type, MIN) {
    const auto soaked = load<MaterialInstance>("soaked");
    EXPECT_EQ(soaked->material(), address("varnish"));
    EXPECT_EQ(soaked->flag(0), (MaterialFlag{"WET", "true"}));
    EXPECT_EQ(galley::load<Float4>(soaked->buffer().data()), (Float4{1, 0.5, 0.25, 1}));
    EXPECT_EQ(galley::load<float>(soaked->buffer().data() + 16), 1.5);
    EXPECT_EQ(soaked->slot(0).texture, address("wood"));
    EXPECT_EQ(soaked->slot(0).sampler.wrap_v, Wrap::clamp);
    EXPECT_EQ(load<MaterialInstance>("glow#instance")->find_parameter("Glow"),
              (MaterialParameter{"Glow", {0.5}}));
    EXPECT_EQ(load<MaterialInstance>("sail#material/Canvas")->find_parameter("roughness"),
              (MaterialParameter{"roughness", {0.75}}));
}

TEST_F(Type, AUD) {
    const auto bell = load<Sound>("bell");
    EXPECT_EQ(bell->shape().rate, 8000U);
    EXPECT_EQ(std::vector(bell->pcm16().begin(), bell->pcm16().end()),
              (std::vector<std::int16_t>{0, 1000, 2000, 1000, 0, -1000, -2000, -1000}));
}

TEST_F(Type, FNT) {
    const auto sign = load<Font>("sign");
    EXPECT_EQ(sign->metrics().ascent, 0.75);
    const Glyph* letter = sign->find(U'A');
    ASSERT_NE(letter, nullptr);
    EXPECT_EQ(letter->advance, 0.625);
    EXPECT_FLOAT_EQ(sign->kerning(*letter, *letter), -0.125);
    EXPECT_EQ(sign->atlas().texels_per_em, 16);
    EXPECT_EQ(must(assets.load_now<Texture>(sign->atlas().texture))->format(), PixelFormat::r8);
}

TEST_F(Type, FRM) {
    const auto frame = load<Frame>("main");
    EXPECT_EQ(frame->outline().material.address, address("soaked"));
    EXPECT_EQ(frame->outline().images.at(0),
              (FrameImage{"depth", FrameFormat::depth32f, 1, {{320, 200}}}));
    ASSERT_EQ(frame->passes().size(), 2U);
    EXPECT_FALSE(frame->passes()[0].enabled);
    EXPECT_EQ(frame->passes()[1].name(), "Effect");
    const DataNode effect = frame->passes()[1].record.to_node();
    ASSERT_NE(effect.find("values"), nullptr);
    EXPECT_EQ(*effect.find("values"), DataNode::array({0.5, 2.0}));
}

TEST_F(Type, DAT) {
    const Buoy buoy = must(load<Data>("buoy")->read<Buoy>());
    EXPECT_EQ(buoy.paint, Paint::green);
    EXPECT_EQ(buoy.mass, 2);
    EXPECT_EQ(buoy.label, "North");
    EXPECT_EQ(buoy.bell.address, address("bell"));
    EXPECT_EQ(buoy.chain, (decltype(buoy.chain){{1, -2}, {3, 4}}));
}

TEST_F(Type, PFB) {
    const auto mark = load<Prefab>("mark");
    ASSERT_EQ(mark->entity_count(), 2U);
    EXPECT_EQ(mark->entity(0).tags.front(), "floats");
    EXPECT_EQ(mark->entity(1).parent, 0U);
    EXPECT_EQ(component_of<Buoy>(*mark).mass, 40);
    EXPECT_EQ(component_of<Light>(*mark), (Light{.color = {1, 0, 0}, .intensity = 12}));
    EXPECT_EQ(component_of<MeshInstance>(*mark).path.address, address("sail"));
}

TEST_F(Type, LVL) {
    const auto bay = load<Level>("bay");
    ASSERT_EQ(bay->entity_count(), 2U);
    EXPECT_EQ(bay->entity(0).name, "port");
    EXPECT_FALSE(bay->entity(1).active);
    EXPECT_EQ(component_of<Transform>(*bay).translation, (Float3{-12, 0, 40}));
    EXPECT_EQ(must(bay->setting<Environment>()).sky.address, address("wood"));
    for (const char* brought : {"icons#texture", "sail#mesh/Cloth", "varnish"})
        EXPECT_TRUE(assets.load_any(address(brought)).ready()) << brought;
}

} // namespace
} // namespace galley

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    if (argc > 1) galley::folder = argv[1];
    if (argc > 2) galley::patch_file = argv[2];
    return RUN_ALL_TESTS();
}
