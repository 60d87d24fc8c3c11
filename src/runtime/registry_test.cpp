#include "runtime/registry_test.h"

#include <future>
#include <thread>

namespace galley::sample {
namespace {

using Loading = Game;

/// What a game's loader might make.
struct Handle {
    std::string name;
};

/// Makes a `Handle` of raw bytes, lets them go, and writes down what it does.
Loader<Handle> handle_loader(Names& steps) {
    return {.type = raw_type(),
            .decode = [](const AssetBytes& asset) -> Result<Handle> {
                return Handle{std::string(asset.address.substr(root.size()))};
            },
            .upload = [&](Handle& handle, const AssetBytes& asset) -> Result<void> {
                if (text_of(asset.bytes) == "bad")
                    return Error{ErrorCode::limit, "the GPU is full"};
                steps.push_back("upload " + handle.name);
                return {};
            },
            .unload = [&](Handle& handle) { steps.push_back("unload " + handle.name); },
            .keeps_bytes = false};
}

TEST_F(Loading, ChecksAddressAndTypeBeforeReading) {
    AssetType newer = Mesh::type();
    ++newer.version;
    AssetType reshaped = Mesh::type();
    reshaped.signature = sha256({});
    open({{"notes", {"notes"}},
          {"newer", {"", {}, newer}},
          {"reshaped", {"", {}, reshaped}},
          {"owner", {"", {{"newer"}}}}});

    EXPECT_TRUE(failed_with(load("nothing"), ErrorCode::not_found, "Game/nothing"));
    EXPECT_TRUE(failed_with(load("notes.png"), ErrorCode::not_found,
                            "leave the extension out, as in assets:/Game/notes"));
    EXPECT_TRUE(failed_with(registry->load<Raw>("notes"), ErrorCode::invalid, "assets:/Game/Name"));
    EXPECT_TRUE(failed_with(load<Mesh>("notes"), ErrorCode::wrong_type,
                            "assets:/Game/notes: it was asked for as MSH, and is RAW"));
    EXPECT_TRUE(
        failed_with(registry->load_as("NAV", at("notes")), ErrorCode::wrong_type, "as NAV"));
    EXPECT_TRUE(failed_with(load<Mesh>("newer"), ErrorCode::unsupported,
                            "version 2, and this program reads version 1"));
    EXPECT_TRUE(failed_with(load<Mesh>("reshaped"), ErrorCode::unsupported, "signature e3b0c442"));
    EXPECT_TRUE(failed_with(load<Handle>("notes"), ErrorCode::unsupported, "has no loader"));
    EXPECT_TRUE(failed_with(loaded("owner"), ErrorCode::unsupported, "version 2"));
    EXPECT_EQ(reads, Names{"owner"});
    EXPECT_EQ(loaded("notes")->text(), "notes");
    EXPECT_EQ(must(registry->info(at("notes"))).size, 5U);
    EXPECT_TRUE(fails_with(registry->wait({}), "empty"));
}

TEST_F(Loading, TellsALoaderOfAnyVersionWhichOneItHas) {
    open({{"old", {"", {}, {"NAV", 1}}}, {"new", {"", {}, {"NAV", 2}}}});
    const auto version_of = [](const AssetBytes& asset) { return int{asset.type.version}; };
    registry->add_loader(Loader<int>{.type = {"NAV"}, .decode = version_of});
    EXPECT_EQ(*must(registry->load_now<int>(at("old"))), 1);
    EXPECT_EQ(*must(registry->load_now<int>(at("new"))), 2);
}

TEST_F(Loading, KeepsOneCopyOfAnAssetAndItsAlias) {
    open({{"wood", {"wood"}},
          {"wood#role/color", {.payload = "wood", .alias_of = "wood"}},
          {"stone#role/color", {.payload = "stone", .alias_of = "stone"}}});
    const Ref<Raw> alias = loaded("wood#role/color");
    EXPECT_EQ(alias.address(), at("wood#role/color"));
    EXPECT_EQ(alias.bytes().data(), load("wood").bytes().data());
    EXPECT_EQ(reads, Names{"wood"});
    EXPECT_EQ(loaded("stone#role/color")->text(), "stone");
}

TEST_F(Loading, FailsWithWhatItNeedsAndNamesIt) {
    const Assets assets = {{"level", {"", {{"boat"}, {"sky"}}}},
                           {"boat", {"", {{"level"}, {"wood", EdgeKind::client_only}}}},
                           {"sky", {"", {{"missing", EdgeKind::soft}}}},
                           {"sign", {"", {{"sky", EdgeKind::hard, "T2D"}}}},
                           {"menu", {"", {{"level"}}}}};
    open(assets);
    const Ref<Raw> level = loaded("level");
    EXPECT_TRUE(failed_with(level, ErrorCode::not_found,
                            "assets:/Game/level needs assets:/Game/wood: there is no such asset"));
    EXPECT_TRUE(failed_with(loaded("menu"), ErrorCode::not_found, "menu needs assets:/Game/wood"));
    ASSERT_EQ(log.lines.size(), 1U);
    EXPECT_TRUE(mentions(log.lines[0], "assets:/Game/wood: there is no such asset"));
    EXPECT_TRUE(failed_with(loaded("sign"), ErrorCode::wrong_type, "as T2D"));
    EXPECT_TRUE(loaded("sky").ready());

    open(assets, {.headless = true});
    EXPECT_TRUE(loaded("menu").ready());
}

TEST_F(Loading, HoldsAnUnknownTypeAsBytes) {
    open({{"path", {"abc", {}, {"NAV", 1, {}}}}, {"level", {"", {{"path"}}}}});
    const Ref<Raw> level = loaded("level");
    const AnyRef path = registry->load_any(at("path"));
    EXPECT_EQ(text_of(path.bytes()), "abc");
    EXPECT_EQ(path.type().text(), "NAV");
    EXPECT_TRUE(path.as<Raw>().empty());
    EXPECT_EQ(registry->load_any(at("level")).as<Raw>(), level);
}

TEST_F(Loading, ReadsNothingThatWasDroppedFirst) {
    open({{"boat", {"boat", {{"wood"}}}}, {"wood", {"wood"}}});
    EXPECT_TRUE(load("boat").loading());
    settle();
    Ref<Raw> queued = load("boat");
    update();
    queued = {};
    update();
    EXPECT_EQ(registry->memory_used(), 0U);
    settle();
    EXPECT_EQ(reads, Names());
    EXPECT_EQ(registry->held_count(), 0U);
}

TEST_F(Loading, ReadsByPriorityAndThenInTheOrderOfTheCatalog) {
    open({{"a", {}},
          {"b", {}},
          {"c", {}},
          {"late", {"", {{"late too"}}}},
          {"late too", {}},
          {"raised", {"", {{"raised too"}}}},
          {"raised too", {}},
          {"soon", {}}});
    const AnyRef refs[] = {load("late", Priority::urgent), load("raised", Priority::low), load("c"),
                           load("a"), load("b")};
    update();
    const AnyRef soon = load("soon", Priority::urgent);
    registry->set_priority(refs[0], Priority::low);
    registry->set_priority(refs[1], Priority::high);
    update();
    settle();
    EXPECT_EQ(reads, (Names{"soon", "raised", "raised too", "a", "b", "c", "late", "late too"}));
}

TEST_F(Loading, WaitsForNoMoreThanItWasAskedTo) {
    open({{"boat", {"boat", {{"wood"}}}}, {"wood", {"wood"}}, {"sky", {"sky"}}});
    const Ref<Raw> sky = load("sky"), wood = load("wood", Priority::low);
    update();
    EXPECT_EQ(must(registry->load_now<Raw>(at("boat")))->text(), "boat");
    EXPECT_TRUE(wood.ready() && sky.loading());
    registry->wait_all();
    EXPECT_TRUE(sky.ready());
    EXPECT_EQ(reads.size(), 3U);
}

TEST_F(Loading, LoadsASoftReferenceOnDemand) {
    open({{"level", {"level", {{"music", EdgeKind::soft}}}}, {"music", {"music"}}});
    const Ref<Raw> level = loaded("level");
    SoftRef<Raw> music = AssetRef<Raw, EdgeKind::soft>{at("music")};
    EXPECT_EQ(reads, Names{"level"});
    EXPECT_TRUE(music.get(*registry).loading());
    settle();
    EXPECT_EQ(music.get(*registry)->text(), "music");
    music.release();
    update();
    EXPECT_EQ(registry->held_count(), 1U);
    EXPECT_TRUE(SoftRef<Raw>().get(*registry).empty());
}

TEST_F(Loading, CountsEachAssetOfALevelOnce) {
    open({{"level", {"1", {{"boat"}, {"wood"}}}},
          {"boat", {"22", {{"wood"}, {"level"}}}},
          {"wood", {"4444"}}});
    const Ref<Raw> wood = loaded("wood"), level = load("level");
    const auto progress = [&] {
        const LoadProgress now = registry->progress(level);
        return concat(now.assets_done, '/', now.assets_total, ' ', now.bytes_done, '/',
                      now.bytes_total);
    };
    EXPECT_EQ(progress(), "1/3 4/7");
    settle();
    EXPECT_EQ(progress(), "3/3 7/7");
}

TEST_F(Loading, UploadsNeedsFirstAndUnloadsThemLast) {
    Names steps;
    open({{"boat", {"boat", {{"deck"}}}}, {"deck", {"deck", {{"wood"}}}}, {"wood", {"wood"}}});
    registry->add_loader(handle_loader(steps));
    Ref<Handle> boat = load<Handle>("boat");
    update();
    chores.run_all();
    EXPECT_EQ(steps, Names());
    EXPECT_EQ(registry->memory_used(), 12U);
    update();
    EXPECT_EQ(boat->name, "boat");
    EXPECT_TRUE(boat.bytes().empty());
    EXPECT_EQ(registry->memory_used(), 0U);
    EXPECT_EQ(load<Handle>("wood")->name, "wood");
    EXPECT_EQ(loaded<Raw>("wood")->text(), "wood");
    boat = {};
    update();
    EXPECT_EQ(steps, (Names{"upload wood", "upload deck", "upload boat", "unload boat",
                            "unload deck", "unload wood"}));
}

TEST_F(Loading, UndoesTheUploadsOfACycleThatFails) {
    Names steps;
    open({{"a", {"a", {{"b"}}}}, {"b", {"bad", {{"a"}}}}});
    registry->add_loader(handle_loader(steps));
    EXPECT_TRUE(failed_with(loaded<Handle>("a"), ErrorCode::limit,
                            "assets:/Game/a needs assets:/Game/b: the GPU is full"));
    EXPECT_EQ(steps, (Names{"upload a", "unload a"}));
}

TEST_F(Loading, LetsAnUploadTakeRefsToWhatItNeeds) {
    struct Boat {
        Ref<Raw> wood, flag;
    };
    const AssetType type = {"BOT", 3, sha256({})};
    open({{"boat", {"", {{"wood"}}, type}}, {"wood", {"wood"}}, {"flag", {"flag"}}});
    registry->add_loader(Loader<Boat>{.type = {"BOT", 3},
                                      .decode = [](const AssetBytes&) { return Boat(); },
                                      .upload = [&](Boat& boat, const AssetBytes&) -> Result<void> {
                                          boat = {load("wood"), load("flag")};
                                          EXPECT_TRUE(boat.wood.ready());
                                          return {};
                                      }});
    Ref<Boat> boat = loaded<Boat>("boat");
    EXPECT_EQ(boat->flag->text(), "flag");
    boat = {};
    update();
    EXPECT_EQ(registry->held_count(), 0U);

    boat = loaded<Boat>("boat");
    registry.reset();
    EXPECT_EQ(boat->wood->text(), "wood");
}

TEST_F(Loading, TakesALoaderWithoutAClass) {
    open({{"notes", {"notes"}}});
    const auto count = [](void* object, const AssetBytes& asset) -> Result<void> {
        ::new (object) std::size_t(asset.bytes.size());
        return {};
    };
    const LoaderId id = registry->add_loader(AnyLoader{raw_type(), sizeof(std::size_t), count});
    const AnyRef notes = AnyRef::adopt(registry->load_with(id, at("notes")).detach());
    must(registry->wait(notes));
    EXPECT_EQ(*static_cast<const std::size_t*>(notes.object()), 5U);
    EXPECT_EQ(registry->load_any(at("notes")), notes);
    EXPECT_TRUE(failed_with(registry->load_with({}, at("notes")), ErrorCode::invalid, "loader"));
}

TEST_F(Loading, FailsWhatTheBudgetCannotHoldUntilThereIsRoom) {
    open({{"a", {"123456"}}, {"b", {"123456"}}, {"level", {"1", {{"b"}}}}}, {.memory_budget = 10});
    Ref<Raw> a = loaded("a");
    const Ref<Raw> level = load("level");
    EXPECT_TRUE(fails_with(registry->wait(level), "assets:/Game/b: its 6 B do not fit the memory "
                                                  "budget of 10 B, of which 6 B are used"));
    EXPECT_EQ(level.error().code, ErrorCode::limit);
    a = {};
    registry->retry(level);
    must(registry->wait(level));
    EXPECT_EQ(registry->memory_used(), 7U);
}

TEST_F(Loading, PassesMoreThanTheBudgetThroughToUploads) {
    Assets assets = {{"level", {"level"}}};
    for (int i = 0; i < 20; ++i) {
        assets[concat("mesh", i)] = {"1234", {{concat("skin", i)}}};
        assets[concat("skin", i)] = {"123456"};
        assets["level"].needs.push_back({concat("mesh", i)});
    }
    Names steps;
    const auto source = source_of(assets);
    source->before_read = [&](const std::string&) -> Result<void> {
        EXPECT_LE(registry->memory_used(), 11U);
        return {};
    };
    open(source, {.memory_budget = 11});
    registry->add_loader(handle_loader(steps));
    EXPECT_TRUE(loaded<Handle>("level").ready());
    update();
    EXPECT_TRUE(registry->load_now<Handle>(at("level")));
    registry.reset();
    EXPECT_EQ(steps.size(), 4 * assets.size());
}

TEST_F(Loading, TakesPayloadsFromTheGamesAllocator) {
    struct Small final : Allocator {
        void* allocate(std::size_t size) override {
            return size > 4 ? nullptr : heap_allocator().allocate(used = size);
        }
        void deallocate(void* block, std::size_t size) override {
            used -= size;
            heap_allocator().deallocate(block, size);
        }
        std::size_t used = 0;
    } allocator;
    open({{"boat", {"boat"}}, {"ferry", {"ferry"}}}, {.allocator = &allocator});
    EXPECT_TRUE(loaded("boat").ready());
    EXPECT_EQ(allocator.used, 4U);
    EXPECT_TRUE(failed_with(loaded("ferry"), ErrorCode::limit, "no memory for 5 B"));
    EXPECT_EQ(allocator.used, 0U);
}

TEST_F(Loading, ReadsRangesAlone) {
    open({{"pages", {"0123456789", {{"missing"}}, Mesh::type()}}});
    const Ref<Raw> middle = registry->load_range(at("pages"), {3, 4});
    must(registry->wait(middle));
    EXPECT_EQ(middle->text(), "3456");
    EXPECT_EQ(registry->memory_used(), 4U);
    EXPECT_TRUE(failed_with(registry->load_range(at("pages"), {8, 3}), ErrorCode::invalid,
                            "3 bytes from 8 on were asked for, and it has 10"));
    EXPECT_TRUE(registry->load_range(at("pages"), {UINT64_MAX, 2}).failed());
    EXPECT_TRUE(failed_with(registry->load_range(load("pages"), {}), ErrorCode::invalid, "ready"));
}

TEST_F(Loading, FindsNeighboursAndLabelsThroughAllSources) {
    const auto from = [](const char* source, const char* labels = "") {
        return Asset{.labels = labels, .source = source};
    };
    open({{"maps/a.tmx", from("game:/maps/a.tmx", "map\nsea")},
          {"maps/tiles", from("game:/maps/tiles.png", "seabed")},
          {"moved", from("game:/art/Sky.png", "sea")},
          {"old", from("game:/maps/old.png", "sea")}});
    registry->mount(
        source_of({{"dlc", from("dlc:/x.png", "sea")}, {"moved", from("game:/art/Sky.png")}}), 1);
    change({{"maps/new", from("game:/maps/new.png", "sea")}}, {"old"});
    update();

    const auto resolve = [&](const char* path) {
        return registry->resolve(at("maps/a.tmx"), path);
    };
    EXPECT_EQ(must(resolve("tiles.png")), at("maps/tiles"));
    EXPECT_EQ(must(resolve("./NEW.png")), at("maps/new"));
    EXPECT_EQ(must(resolve("..\\art\\sky.PNG")), at("moved"));
    EXPECT_EQ(must(resolve("/art//Sky.png")), at("moved"));
    EXPECT_EQ(must(resolve("dlc:/x.png")), at("dlc"));
    EXPECT_TRUE(fails_with(resolve("old.png"), "nothing was cooked from game:/maps/old.png"));
    EXPECT_TRUE(fails_with(resolve("../../x"), "a.tmx names ../../x: it leads out of game:/"));

    EXPECT_EQ(must(registry->labelled("sea")),
              (Names{at("dlc"), at("maps/a.tmx"), at("maps/new")}));
    const std::vector<AnyRef> sea = must(registry->load_labelled("sea"));
    settle();
    ASSERT_EQ(sea.size(), 3U);
    EXPECT_TRUE(sea[2].ready() && sea[2].address() == at("maps/new"));
}

TEST_F(Loading, IsNotHeldUpByFarReadsAndInterruptsThemAtItsEnd) {
    Assets assets = {{"near", {"near"}}};
    for (int i = 0; i < 9; ++i) assets[concat("far", i)] = {};
    const auto source = source_of(assets);
    std::promise<void> begun, interrupted;
    std::once_flag first_read, first_interrupt;
    source->before_read =
        [&, end = interrupted.get_future().share()](const std::string& name) -> Result<void> {
        if (name == "near") return {};
        std::call_once(first_read, [&] { begun.set_value(); });
        end.wait();
        return Error{ErrorCode::cancelled, "interrupted"};
    };
    source->on_interrupt = [&] {
        std::call_once(first_interrupt, [&] { interrupted.set_value(); });
    };

    registry.emplace(must(Registry::open(source)));
    std::vector<AnyRef> distant;
    distant.reserve(9);
    for (int i = 0; i < 9; ++i) distant.push_back(load(concat("far", i), Priority::urgent));
    update();
    begun.get_future().wait();
    const Ref<Raw> local = load("near", Priority::low);
    while (local.loading()) update();
    registry.reset();
    EXPECT_EQ(local->text(), "near");
    for (const AnyRef& ref : distant) EXPECT_TRUE(failed_with(ref, ErrorCode::cancelled, "closed"));
}

TEST_F(Loading, LetsRefsOutliveTheRegistry) {
    open({{"early", {"early", {{"wood"}}}}, {"wood", {"", {{"early"}}}}, {"late", {}}});
    Ref<Raw> early = loaded("early");
    const Ref<Raw> late = load("late");
    update();
    registry.reset();
    std::thread([ref = std::move(early)] { EXPECT_EQ(ref->text(), "early"); }).join();
    EXPECT_TRUE(failed_with(late, ErrorCode::cancelled, "closed"));
}

TEST_F(Loading, LoadsReloadsAndFreesALongRing) {
    constexpr std::size_t length = 30'000;
    Assets assets;
    for (std::size_t i = 0; i < length; ++i) assets[concat(i)] = {"", {{concat((i + 1) % length)}}};
    open(std::move(assets));
    Ref<Raw> ring = loaded("7");
    EXPECT_EQ(registry->held_count(), length);
    change({{"9", {"new", {{"10"}}}}});
    registry->update();
    chores.run_all();
    registry->update();
    EXPECT_EQ(registry->events().size(), length);
    EXPECT_EQ(ring.generation(), 2U);
    ring = {};
    update();
    EXPECT_EQ(registry->held_count(), 0U);
}

} // namespace
} // namespace galley::sample
