#include "runtime/registry_test.h"

#include <galley/jobs/job_system.h>
#include <galley_internal/formats/cooked_file.h>

#include "support/scratch_folder.h"

namespace galley::sample {
namespace {

class LooseTree : public testing::Test {
protected:
    void write(std::string_view name, const AssetType& type, Bytes payload) {
        Buffer file = to_buffer(encode(CookedHeader{type, 1, sha256(payload)}));
        file.insert(file.end(), payload.begin(), payload.end());
        folder.write(cooked_path(at(name)), file);
    }

    void add(const std::string& name, const AssetType& type, Bytes payload,
             std::vector<Need> needs = {}) {
        write(name, type, payload);
        assets[name] = {std::string(text_of(payload)), std::move(needs), type};
    }

    void add(const std::string& name) { add(name, raw_type(), bytes_of(name)); }

    Registry open(RegistryOptions options = {}) {
        folder.write(catalog_file_name, catalog_of(assets));
        vfs.mount("/content", host_directory(folder.path("")));
        return must(Registry::open(vfs, "/content", std::move(options)));
    }

    /// Gives the file of `name` what `edit` makes of it.
    void damage(std::string_view name, const std::function<void(Buffer&)>& edit) {
        const std::string path = cooked_path(at(name));
        Buffer file = must(must(host_directory(folder.path(""))->open(path))->read_all());
        edit(file);
        folder.write(path, file);
    }

    Assets assets;
    ScratchFolder folder;
    Vfs vfs;
};

TEST_F(LooseTree, GivesAModelWithAllThatItNeeds) {
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const VertexAttribute layout[] = {{.stride = 12}};
    const std::uint32_t indices[] = {0, 1, 2};
    const ModelMesh meshes[] = {{"assets:/Game/Boat#mesh/Hull", 1}};
    add("Wood", texture_type(), TextureWriter({.width = 4, .height = 2}).finish());
    add("Boat#material/Deck", MaterialInstance::type(),
        write_material_instance({.double_sided = true}), {{"Wood", EdgeKind::client_only, "T2D"}});
    add("Boat#mesh/Hull", Mesh::type(),
        write_mesh({3, layout, bytes_of(std::span(corners)), indices}), {{"Boat#material/Deck"}});
    add("Boat", Model::type(), write_model({.meshes = meshes}), {{"Boat#mesh/Hull"}});

    JobSystem jobs({.workers = 2});
    Registry registry = open({.jobs = &jobs});
    const Ref<Model> boat = registry.load<Model>("assets:/Game/Boat");
    EXPECT_TRUE(boat.loading());
    while (boat.loading()) registry.update();
    ASSERT_TRUE(boat.ready());

    const Ref<Mesh> hull = registry.load<Mesh>(boat->mesh(0).address);
    const Ref<MaterialInstance> deck = registry.load<MaterialInstance>(at("Boat#material/Deck"));
    const Ref<Texture> wood = registry.load<Texture>(at("Wood"));
    ASSERT_TRUE(hull.ready() && deck.ready() && wood.ready());
    EXPECT_EQ(hull->triangle_count(), 1U);
    EXPECT_TRUE(deck->double_sided());
    EXPECT_EQ(wood->width(), 4U);
}

TEST_F(LooseTree, GivesALevelWithItsPrefabsAndData) {
    const auto scene = [](SceneKind kind) {
        const auto entity = [](std::size_t) { return SceneEntity{"top"}; };
        return must(write_scene({.kind = kind,
                                 .entity_count = 1,
                                 .entity = entity,
                                 .schema = RecordWriter().schema()}));
    };
    const std::string motto = "ahoy";
    add("Motto", Data::type(), write_data(type_of<std::string>(), &motto));
    add("Buoy", Prefab::type(), scene(SceneKind::prefab));
    add("Dock", Level::type(), scene(SceneKind::level), {{"Buoy"}, {"Motto"}});
    add("Mislabelled", Level::type(), scene(SceneKind::prefab));
    Registry registry = open();

    const Ref<Level> dock = must(registry.load_now<Level>(at("Dock")));
    const Ref<Prefab> buoy = registry.load<Prefab>(at("Buoy"));
    const Ref<Data> data = registry.load<Data>(at("Motto"));
    ASSERT_TRUE(buoy.ready() && data.ready());
    EXPECT_EQ(buoy->entity(0).name, "top");
    EXPECT_EQ(must(data->read<std::string>()), motto);
    EXPECT_TRUE(fails_with(registry.load_now<Level>(at("Mislabelled")), "is a prefab"));
}

TEST_F(LooseTree, SaysThatAProjectWasNeverCooked) {
    vfs.mount("/content", host_directory(folder.path("cooked/desktop")));
    const Result<Registry> registry = Registry::open(vfs, "/content");
    ASSERT_TRUE(fails_with(registry, "never cooked"));
    EXPECT_TRUE(fails_with(registry, "cooked/desktop/galley.catalog"));
    EXPECT_EQ(registry.error().code, ErrorCode::not_found);
    EXPECT_TRUE(fails_with(Registry::open(vfs, ""), "the folder was never cooked"));

    folder.write("cooked/desktop/galley.catalog", "no catalog");
    EXPECT_TRUE(fails_with(Registry::open(vfs, "/content"), "/content/galley.catalog: "));
}

TEST_F(LooseTree, RefusesFilesThatDisagreeWithTheCatalog) {
    for (const char* name : {"recooked", "retyped", "short"}) add(name);
    add("malformed", Mesh::type(), Buffer(64));
    assets["gone"] = {"gone"};
    Registry registry = open();
    write("recooked", raw_type(), bytes_of("RECOOKED"));
    write("retyped", Mesh::type(), bytes_of("retyped"));
    damage("short", [](Buffer& file) { file.pop_back(); });

    EXPECT_TRUE(fails_with(registry.load_now<Raw>(at("recooked")), "cook is under way"));
    EXPECT_TRUE(fails_with(registry.wait(registry.load_range(at("recooked"), {2, 2})), "a cook"));
    EXPECT_TRUE(fails_with(registry.load_now<Raw>(at("retyped")), "cook is under way"));
    EXPECT_TRUE(fails_with(registry.load_now<Raw>(at("short")), "less than 5 bytes"));
    EXPECT_TRUE(fails_with(registry.wait(registry.load_range(at("short"), {3, 2})), "damaged"));
    EXPECT_TRUE(fails_with(registry.load_now<Raw>(at("gone")), "Game/gone.cooked"));
    EXPECT_TRUE(fails_with(registry.load_now<Mesh>(at("malformed")), "damaged"));

    add("gone"); // a failure lasts only while it is held
    registry.update();
    EXPECT_EQ(must(registry.load_now<Raw>(at("gone")))->text(), "gone");
}

TEST_F(LooseTree, HashesPayloadsOnRequest) {
    add("notes");
    damage("notes", [](Buffer& file) { file.back() = 'z'; });
    EXPECT_EQ(must(open().load_now<Raw>(at("notes")))->text(), "notez");
    EXPECT_TRUE(fails_with(open({.content = {.verify_payloads = true}}).load_now<Raw>(at("notes")),
                           "hash does not match"));
}

TEST_F(LooseTree, GivesAnErrorOrTheRightAssetForAnyDamageToTheCatalog) {
    add("wood");
    add("boat", raw_type(), bytes_of("boat"), {{"wood"}});
    (void)open();
    const Buffer whole = catalog_of(assets);
    const auto catalogs = memory_directory();
    vfs.mount("/content", overlay_directory(catalogs, host_directory(folder.path(""))));
    std::size_t failures = 0;
    for (std::size_t i = 0; i < whole.size(); i += 3) {
        Buffer damaged = whole;
        damaged[i] ^= 0x10;
        must(catalogs->replace(catalog_file_name, damaged));
        Chores chores;
        Result<Registry> registry = Registry::open(vfs, "/content", {.executor = &chores});
        const auto boat = registry ? registry->load_now<Raw>(at("boat")) : registry.error();
        failures += boat ? 0U : 1U;
        ASSERT_TRUE(!boat || ((*boat)->text() == "boat" && registry->held_count() == 2)) << i;
    }
    EXPECT_GT(failures, whole.size() / 6);
}

} // namespace
} // namespace galley::sample
