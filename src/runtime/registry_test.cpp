#include <galley/runtime/registry.h>

#include <galley/core/text.h>
#include <galley/formats/catalog.h>
#include <galley/formats/cooked_file.h>
#include <galley/jobs/job_system.h>

#include "support/results.h"
#include "support/scratch_folder.h"

#include <random>
#include <set>
#include <thread>

namespace galley {
namespace {

using Files = std::map<std::string, Buffer, std::less<>>;

class MemoryDirectory final : public Directory {
public:
    MemoryDirectory(const Files& files, std::atomic<int>& reads) : files_(&files), reads_(&reads) {}

    [[nodiscard]] Result<std::unique_ptr<File>> open(std::string_view path) const override {
        ++*reads_;
        const auto found = files_->find(path);
        const auto copy = memory_directory();
        if (found != files_->end()) GALLEY_TRY(copy->replace(path, found->second));
        return copy->open(path);
    }

private:
    const Files* files_;
    std::atomic<int>* reads_;
};

Buffer cooked_file(const AssetType& type, Bytes payload) {
    Buffer file = to_buffer(encode(CookedHeader{type, 1, sha256(payload)}));
    file.insert(file.end(), payload.begin(), payload.end());
    return file;
}

std::string at(std::string_view name) {
    return concat("assets:/Game/", name);
}

template <class T>
testing::AssertionResult failed_with(const Ref<T>& ref, ErrorCode code, std::string_view part) {
    if (!ref.failed()) return testing::AssertionFailure() << "it has not failed";
    if (ref.error().code != code) return testing::AssertionFailure() << ref.error().message;
    return mentions(ref.error().message, part);
}

class Loading : public testing::Test {
protected:
    struct Need {
        std::string name;
        EdgeKind kind = EdgeKind::hard;
        TypeCode type = any_type;
    };

    struct Asset {
        AssetType type;
        Buffer payload;
        std::vector<Need> needs;
        std::string stored_as;
    };

    void add(std::string_view name, const AssetType& type, Buffer payload,
             std::vector<Need> needs = {}) {
        files[cooked_path(at(name))] = cooked_file(type, payload);
        assets[at(name)] = {type, std::move(payload), std::move(needs), at(name)};
    }

    /// A raw asset that holds its own name.
    void add(std::string_view name, std::vector<Need> needs = {}) {
        add(name, raw_type(), to_buffer(bytes_of(name)), std::move(needs));
    }

    void write_catalog() {
        CatalogWriter catalog;
        for (const auto& [address, asset] : assets) {
            std::vector<std::string> targets;
            std::vector<CatalogEdge> edges;
            targets.reserve(asset.needs.size());
            edges.reserve(asset.needs.size());
            for (const Need& need : asset.needs) {
                edges.push_back({targets.emplace_back(at(need.name)), need.type, need.kind});
            }
            catalog.add(
                {address, asset.stored_as, asset.type, sha256(asset.payload), asset.payload.size()},
                edges);
        }
        files[std::string(catalog_file_name)] = cooked_file(catalog_type(), must(catalog.finish()));
    }

    Registry open(const RegistryOptions& options = {}) {
        write_catalog();
        vfs.mount("/content", std::make_unique<MemoryDirectory>(files, reads));
        Registry registry = must(Registry::open(vfs, "/content", options));
        reads = 0;
        return registry;
    }

    template <class T = Raw>
    static Ref<T> loaded(Registry& registry, std::string_view name) {
        Ref<T> ref = registry.load<T>(at(name));
        registry.update();
        return ref;
    }

    std::map<std::string, Asset> assets;
    Files files;
    std::atomic<int> reads = 0;
    Vfs vfs;
};

TEST_F(Loading, GivesAModelWithAllThatItNeedsFromAHostFolder) {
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
    write_catalog();
    const ScratchFolder folder;
    for (const auto& [path, bytes] : files) folder.write(concat("desktop/", path), bytes);

    JobSystem jobs({.workers = 2});
    vfs.mount("/content", host_directory(folder.path("desktop")));
    Registry registry = must(Registry::open(vfs, "/content", {.jobs = &jobs}));
    const Ref<Model> boat = registry.load<Model>("assets:/Game/Boat");
    EXPECT_TRUE(boat.loading());
    registry.update();
    ASSERT_TRUE(boat.ready());

    const Ref<Mesh> hull = registry.load<Mesh>(boat->mesh(0).address);
    const Ref<MaterialInstance> deck = registry.load<MaterialInstance>(at("Boat#material/Deck"));
    const Ref<Texture> wood = registry.load<Texture>(at("Wood"));
    ASSERT_TRUE(hull.ready() && deck.ready() && wood.ready());
    EXPECT_EQ(hull->triangle_count(), 1U);
    EXPECT_TRUE(deck->double_sided());
    EXPECT_EQ(wood->width(), 4U);
}

TEST_F(Loading, GivesALevelWithItsPrefabsAndData) {
    const auto scene = [](SceneKind kind) {
        const auto entity = [](std::size_t) { return SceneEntity{"top"}; };
        return must(write_scene({.kind = kind,
                                 .entity_count = 1,
                                 .entity = entity,
                                 .schema = RecordWriter().schema()}));
    };
    const std::string motto = "ahoy";
    AssetType older = Level::type();
    --older.version;
    add("Motto", Data::type(), write_data(type_of<std::string>(), &motto));
    add("Buoy", Prefab::type(), scene(SceneKind::prefab));
    add("Dock", Level::type(), scene(SceneKind::level), {{"Buoy"}, {"Motto"}});
    add("Old", older, scene(SceneKind::level));
    add("Mislabelled", Level::type(), scene(SceneKind::prefab));
    Registry registry = open();

    const Ref<Level> dock = loaded<Level>(registry, "Dock");
    const Ref<Prefab> buoy = registry.load<Prefab>(at("Buoy"));
    const Ref<Data> data = registry.load<Data>(at("Motto"));
    ASSERT_TRUE(dock.ready() && buoy.ready() && data.ready());
    EXPECT_EQ(buoy->entity(0).name, "top");
    EXPECT_EQ(must(data->read<std::string>()), motto);
    EXPECT_TRUE(failed_with(loaded<Level>(registry, "Old"), ErrorCode::unsupported, "version 0"));
    EXPECT_TRUE(
        failed_with(loaded<Level>(registry, "Mislabelled"), ErrorCode::wrong_type, "is a prefab"));
}

TEST_F(Loading, SaysThatAProjectWasNeverCooked) {
    const ScratchFolder folder;
    vfs.mount("/content", host_directory(folder.path("cooked/desktop")));
    const Result<Registry> registry = Registry::open(vfs, "/content");
    ASSERT_TRUE(fails_with(registry, "never cooked"));
    EXPECT_TRUE(fails_with(registry, "cooked/desktop/galley.catalog"));
    EXPECT_EQ(registry.error().code, ErrorCode::not_found);

    folder.write("cooked/desktop/galley.catalog", "no catalog");
    EXPECT_TRUE(fails_with(Registry::open(vfs, "/content"), "/content/galley.catalog: "));
}

TEST_F(Loading, ChecksAddressAndTypeBeforeReading) {
    AssetType newer = Mesh::type();
    ++newer.version;
    AssetType reshaped = Mesh::type();
    reshaped.signature = sha256({});
    add("notes");
    add("newer", newer, {});
    add("reshaped", reshaped, {});
    add("owner", {{"newer"}});
    Registry registry = open();

    EXPECT_TRUE(failed_with(loaded(registry, "nothing"), ErrorCode::not_found, "Game/nothing"));
    EXPECT_TRUE(failed_with(loaded(registry, "notes.png"), ErrorCode::not_found,
                            "leave the extension out, as in assets:/Game/notes"));
    EXPECT_TRUE(failed_with(registry.load<Raw>("notes"), ErrorCode::invalid, "assets:/Game/Name"));
    EXPECT_TRUE(failed_with(loaded<Mesh>(registry, "notes"), ErrorCode::wrong_type,
                            "assets:/Game/notes: it was asked for as MSH, and is RAW"));
    EXPECT_TRUE(failed_with(loaded<Mesh>(registry, "newer"), ErrorCode::unsupported,
                            "version 2, and this program reads version 1"));
    EXPECT_TRUE(failed_with(loaded<Mesh>(registry, "reshaped"), ErrorCode::unsupported,
                            "signature e3b0c442"));
    EXPECT_EQ(reads, 0);
    EXPECT_TRUE(failed_with(loaded(registry, "owner"), ErrorCode::unsupported, "version 2"));
    EXPECT_EQ(loaded(registry, "notes")->text(), "notes");
}

TEST_F(Loading, RefusesFilesThatDisagreeWithTheCatalog) {
    for (const char* name : {"recooked", "retyped", "short", "gone"}) add(name);
    add("malformed", Mesh::type(), Buffer(64));
    Registry registry = open();
    files["Game/recooked.cooked"] = cooked_file(raw_type(), bytes_of("RECOOKED"));
    files["Game/retyped.cooked"] = cooked_file(Mesh::type(), bytes_of("retyped"));
    files["Game/short.cooked"].pop_back();
    files.erase("Game/gone.cooked");

    EXPECT_TRUE(failed_with(loaded(registry, "recooked"), ErrorCode::invalid, "cook is under way"));
    EXPECT_TRUE(failed_with(loaded(registry, "retyped"), ErrorCode::invalid, "cook is under way"));
    EXPECT_TRUE(failed_with(loaded(registry, "short"), ErrorCode::invalid, "4 bytes, not 5"));
    EXPECT_TRUE(failed_with(loaded(registry, "gone"), ErrorCode::not_found, "Game/gone.cooked"));
    EXPECT_TRUE(failed_with(loaded<Mesh>(registry, "malformed"), ErrorCode::invalid, "damaged"));

    add("gone"); // a failure lasts only while it is held
    EXPECT_TRUE(loaded(registry, "gone").ready());
}

TEST_F(Loading, HashesPayloadsOnRequest) {
    add("notes");
    files["Game/notes.cooked"].back() = 'z';
    Registry trusting = open();
    EXPECT_EQ(loaded(trusting, "notes")->text(), "notez");
    Registry wary = open({.verify_payloads = true});
    EXPECT_TRUE(failed_with(loaded(wary, "notes"), ErrorCode::invalid, "hash does not match"));
}

TEST_F(Loading, KeepsOneCopyOfAnAssetAndItsAlias) {
    add("wood");
    assets[at("wood#role/color")] = assets[at("wood")];
    Registry registry = open();
    const Ref<Raw> alias = registry.load<Raw>(at("wood#role/color"));
    EXPECT_EQ(loaded(registry, "wood"), alias);
    EXPECT_EQ(loaded(registry, "wood")->text(), "wood");
    EXPECT_EQ(reads, 1);
}

TEST_F(Loading, FailsWithWhatItNeedsAndNamesIt) {
    add("level", {{"boat"}, {"sky"}});
    add("boat", {{"level"}, {"wood", EdgeKind::client_only}});
    add("sky", {{"missing", EdgeKind::soft}});
    add("sign", {{"sky", EdgeKind::hard, "T2D"}});
    add("menu", {{"level"}});
    Registry registry = open();
    const Ref<Raw> level = loaded(registry, "level");
    EXPECT_TRUE(failed_with(level, ErrorCode::not_found,
                            "assets:/Game/level needs assets:/Game/wood: there is no such asset"));
    EXPECT_TRUE(failed_with(loaded(registry, "menu"), ErrorCode::not_found, "Game/wood"));
    EXPECT_TRUE(failed_with(loaded(registry, "sign"), ErrorCode::wrong_type, "as T2D"));
    EXPECT_TRUE(loaded(registry, "sky").ready());
}

TEST_F(Loading, HoldsADependencyOfAnUnknownTypeAsBytes) {
    add("path", {"NAV", 1, {}}, Buffer(3));
    add("level", {{"path"}});
    Registry registry = open();
    EXPECT_TRUE(loaded(registry, "level").ready());
    EXPECT_EQ(reads, 2);
}

TEST_F(Loading, ReadsNothingThatWasDroppedFirst) {
    add("boat", {{"wood"}});
    add("wood");
    Registry registry = open();
    EXPECT_TRUE(registry.load<Raw>(at("boat")).loading());
    registry.update();
    EXPECT_EQ(reads, 0);
    EXPECT_EQ(registry.held_count(), 0U);
}

TEST_F(Loading, LetsRefsOutliveTheRegistry) {
    add("early");
    add("late");
    Ref<Raw> early, late;
    EXPECT_FALSE(early.loading() || early.ready() || early.failed());
    {
        Registry registry = open();
        early = loaded(registry, "early");
        late = registry.load<Raw>(at("late"));
    }
    EXPECT_EQ(early->text(), "early");
    EXPECT_TRUE(failed_with(late, ErrorCode::cancelled, "closed"));
}

TEST_F(Loading, LoadsAndFreesALongRing) {
    constexpr std::size_t length = 50'000;
    for (std::size_t i = 0; i < length; ++i) add(concat(i), {{concat((i + 1) % length)}});
    Registry registry = open();
    EXPECT_TRUE(loaded(registry, "7").ready());
    EXPECT_EQ(registry.held_count(), length);
    registry.update();
    EXPECT_EQ(registry.held_count(), 0U);
}

TEST_F(Loading, HoldsExactlyWhatItsRefsReach) {
    constexpr std::size_t count = 60;
    std::mt19937 random(7);
    for (std::size_t i = 0; i < count; ++i) {
        std::vector<Need> needs(random() % 4);
        for (Need& need : needs) need = {concat(random() % count), EdgeKind(random() % 3)};
        add(concat(i), needs);
    }
    Registry registry = open();
    std::vector<std::pair<std::string, Ref<Raw>>> held(4);
    for (int step = 0; step < 2000; ++step) {
        auto& [name, ref] = held[random() % held.size()];
        name = random() % 3 == 0 ? "" : concat(random() % count);
        ref = name.empty() ? Ref<Raw>() : registry.load<Raw>(at(name));
        if (random() % 2 == 0) continue;
        registry.update();

        std::set<std::string> reached;
        const auto reach = [&](const auto& self, const std::string& from) -> void {
            if (from.empty() || !reached.insert(from).second) return;
            for (const Need& need : assets[at(from)].needs) {
                if (need.kind != EdgeKind::soft) self(self, need.name);
            }
        };
        for (const auto& [root, kept] : held) reach(reach, root);
        ASSERT_EQ(registry.held_count(), reached.size()) << step;
        ASSERT_TRUE(name.empty() || ref->text() == name);
    }
}

TEST_F(Loading, LetsAnotherThreadDropRefs) {
    add("boat", {{"wood"}});
    add("wood", {{"boat"}});
    Registry registry = open();
    for (int round = 0; round < 200; ++round) {
        std::thread user([ref = loaded(registry, "boat")]() mutable {
            EXPECT_EQ(std::exchange(ref, {})->text(), "boat");
        });
        EXPECT_EQ(loaded(registry, "wood")->text(), "wood");
        registry.update();
        user.join();
    }
    registry.update();
    EXPECT_EQ(registry.held_count(), 0U);
}

} // namespace
} // namespace galley
