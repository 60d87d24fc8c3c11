#include "runtime/registry_test.h"

#include <galley/jobs/job_system.h>

#include "support/allocations.h"

#include <condition_variable>
#include <mutex>
#include <random>
#include <set>
#include <sstream>
#include <thread>

namespace galley::sample {
namespace {

using Reloading = Game;

AssetDiagnostic cook_error(std::string_view name) {
    return {at(name), {Severity::error, "boat.prefab", {3, 7}, "a tag is not closed"}};
}

TEST_F(Reloading, SwapsWhatIsHeldTogetherAndTellsDependants) {
    open({{"level", {"level", {{"boat"}}}},
          {"boat", {"boat", {{"wood"}}}},
          {"wood", {"wood"}},
          {"sky", {"sky"}},
          {"moon", {"moon"}}});
    const Ref<Raw> level = loaded("level"), boat = load("boat"), sky = loaded("sky");
    EXPECT_TRUE(feed->started);
    EXPECT_EQ(feed->last_request, at("sky"));
    reads.clear();

    change({{"boat", {"BOAT", {{"steel"}}}}, {"steel", {"steel"}}, {"sky", {"SKY"}}, {"moon", {}}});
    EXPECT_EQ(update(), Names());
    registry->wait_all();
    EXPECT_EQ(concat(boat->text(), sky->text()), "boatsky");
    EXPECT_EQ(update(), (Names{"dependency level", "reloaded boat", "reloaded sky"}));
    EXPECT_EQ(concat(boat->text(), sky->text()), "BOATSKY");
    EXPECT_EQ(reads, (Names{"boat", "sky", "steel"}));
    EXPECT_EQ(load("boat"), boat);
    EXPECT_EQ(level.generation(), 2U);
    EXPECT_EQ(registry->held_count(), 4U);
    EXPECT_EQ(update(), Names());
    EXPECT_EQ(loaded("moon")->text(), "");
}

TEST_F(Reloading, KeepsTheOldDataWhenTheCookFailsOrTheFileGoes) {
    open({{"boat", {"boat"}}, {"sky", {"sky"}}, {"moon", {"moon"}}});
    const Ref<Raw> boat = loaded("boat"), sky = loaded("sky");
    change({}, {"boat", "sky", "moon"}, {cook_error("boat"), cook_error("moon")});
    EXPECT_EQ(update(), (Names{"cook boat", "cook moon", "removed sky"}));
    EXPECT_EQ(registry->events()[0].diagnostic, cook_error("boat").diagnostic);
    EXPECT_EQ(log.lines.size(), 3U);
    EXPECT_EQ(concat(boat->text(), sky->text()), "boatsky");
    const Ref<Raw> moon = load("moon");
    EXPECT_TRUE(failed_with(moon, ErrorCode::not_found, "boat.prefab:3:7: error: a tag is not"));

    change({{"boat", {"BOAT"}}, {"moon", {"MOON"}}});
    EXPECT_EQ(settle(), (Names{"mended moon", "reloaded boat"}));
    EXPECT_EQ(concat(boat->text(), moon->text()), "BOATMOON");
}

TEST_F(Reloading, KeepsAllThatNeedsAFailedLoadUntilThatIsMended) {
    open({{"boat", {"boat", {{"wood"}}}}, {"wood", {"wood"}}, {"sky", {"sky"}}});
    const Ref<Raw> boat = loaded("boat"), sky = loaded("sky");
    change({{"boat", {"BOAT", {{"wood"}, {"flag"}}}}, {"wood", {"unreadable"}}, {"sky", {"SKY"}}});
    EXPECT_EQ(settle(), (Names{"failed boat", "failed wood", "reloaded sky"}));
    EXPECT_EQ(concat(boat->text(), load("wood")->text()), "boatwood");

    change({{"wood", {"WOOD"}}});
    EXPECT_EQ(settle(), (Names{"dependency boat", "failed boat", "reloaded wood"}));
    EXPECT_TRUE(
        mentions(log.lines.back(), "assets:/Game/boat needs assets:/Game/flag: there is no"));
    change({{"flag", {"flag"}}});
    EXPECT_EQ(settle(), Names{"reloaded boat"});
    EXPECT_EQ(boat->text(), "BOAT");
}

TEST_F(Reloading, LoadsWhatWasMissingOnceItIsThere) {
    open({{"level", {"level", {{"boat"}}}}});
    const Ref<Raw> level = loaded("level");
    const Ref<Mesh> mistaken = load<Mesh>("boat");
    const AnyRef any = registry->load_any(at("boat"));
    change({{"boat", {"boat"}}});
    settle();
    EXPECT_TRUE(level.ready());
    EXPECT_EQ(any.as<Raw>()->text(), "boat");
    EXPECT_TRUE(failed_with(mistaken, ErrorCode::wrong_type, "as MSH"));

    change({{"boat", {"abc", {}, {"NAV", 1}}}});
    settle();
    EXPECT_EQ(any.as<Raw>()->text(), "boat");
}

TEST_F(Reloading, LetsALaterChangeOvertakeOneThatIsLoading) {
    open({{"a", {"a0"}}, {"b", {"b0"}}, {"c", {"c0"}}});
    const Ref<Raw> a = loaded("a"), b = loaded("b"), c = load("c");
    change({{"a", {"a1", {{"extra"}}}}, {"b", {"b1"}}, {"c", {"c1"}}, {"extra", {}}});
    update();
    change({{"a", {"a2"}}, {"c", {"c2"}}});
    update();
    reads.clear();
    EXPECT_EQ(settle(), (Names{"reloaded a", "reloaded b"}));
    EXPECT_EQ(concat(a->text(), b->text(), c->text()), "a2b1c2");
    EXPECT_EQ(reads.size(), 3U);
    EXPECT_EQ(registry->held_count(), 3U);
}

TEST_F(Reloading, ShowsANewOwnerOnlyWithItsNewNeedsUnlessItIsWaitedFor) {
    open({{"hull", {"hull"}}});
    const Ref<Raw> hull = loaded("hull");
    change({{"hull", {"HULL"}}, {"boat", {"", {{"hull"}}}}, {"ferry", {"", {{"hull"}}}}});
    update();
    const Ref<Raw> boat = load("boat");
    const Ref<Raw> ferry = must(registry->load_now<Raw>(at("ferry")));
    EXPECT_TRUE(boat.loading());
    EXPECT_EQ(hull->text(), "hull");
    EXPECT_EQ(settle(), (Names{"dependency ferry", "reloaded hull"}));
    EXPECT_EQ(boat.generation(), 1U);
}

TEST_F(Reloading, CatchesUpWithAWholeCatalogAndLetsTheOldOneGo) {
    std::shared_ptr<Source> base = source_of({{"a", {"a"}}, {"b", {"b"}}, {"c", {"c"}}});
    open(base, {});
    const std::weak_ptr<Source> watched = std::exchange(base, nullptr);
    Ref<Raw> a = loaded("a"), b = loaded("b"), c = loaded("c");
    change({{"d", {"d"}}});
    feed->changes.push_back({source_of({{"a", {"a"}}, {"b", {"B"}}}), true});
    reads.clear();
    EXPECT_EQ(settle(), (Names{"reloaded b", "removed c"}));
    EXPECT_EQ(reads, Names{"b"});
    EXPECT_TRUE(load("d").failed());
    c = {};
    update();
    EXPECT_TRUE(watched.expired());
}

TEST_F(Reloading, NeverChangesTheTypeBehindARef) {
    open({{"level", {"level", {{"path"}, {"map"}}}}, {"path", {"raw"}}, {"map", {"raw"}}});
    const Ref<Raw> level = loaded("level"), path = load("path");
    change({{"path", {"nav", {}, {"NAV", 1}}}, {"map", {"nav", {}, {"NAV", 1}}}});
    EXPECT_EQ(settle(), (Names{"failed path", "reloaded level"}));
    EXPECT_TRUE(mentions(log.lines.back(), "it was asked for as RAW, and is NAV"));
    EXPECT_EQ(path->text(), "raw");
    EXPECT_EQ(text_of(registry->load_any(at("path")).bytes()), "nav");
    EXPECT_EQ(registry->held_count(), 4U);
}

TEST_F(Reloading, FollowsAnAliasThatComesAndGoes) {
    const auto alias = [](const char* text) { return Asset{.payload = text, .alias_of = "wood"}; };
    open({{"wood", {"1"}}, {"wood#n", alias("1")}});
    const Ref<Raw> normal = loaded("wood#n");
    change({{"wood", {"2"}}, {"wood#n", alias("2")}});
    EXPECT_EQ(settle(), (Names{"reloaded wood", "reloaded wood#n"}));
    EXPECT_EQ(normal->text(), "2");

    change({{"wood#n", {"own"}}});
    EXPECT_EQ(settle(), Names{"reloaded wood#n"});
    EXPECT_EQ(normal->text(), "own");
    EXPECT_EQ(registry->held_count(), 1U);

    change({{"wood#n", alias("2")}});
    settle();
    EXPECT_EQ(normal.bytes().data(), load("wood").bytes().data());
}

TEST_F(Reloading, StacksSourcesByPriority) {
    open({{"a", {"base"}}, {"b", {"base"}}});
    const Ref<Raw> a = loaded("a"), b = loaded("b"), extra = load("extra");
    const MountId mod = registry->mount(source_of({{"a", {"mod"}}}), 2);
    const MountId dlc = registry->mount(source_of({{"a", {"dlc"}}, {"extra", {"dlc"}}}), 1);
    registry->mount(source_of({{"b", {"fallback"}}}), -1);
    must(registry->wait(extra));
    EXPECT_EQ(a->text(), "base");
    settle();
    EXPECT_EQ(concat(a->text(), b->text(), extra->text()), "modbasedlc");

    change({{"a", {"edited"}}}, {"b"});
    EXPECT_EQ(settle(), Names{"reloaded b"});
    EXPECT_EQ(b->text(), "fallback");
    registry->unmount(mod);
    registry->unmount(dlc);
    registry->unmount(dlc);
    EXPECT_EQ(settle(), (Names{"reloaded a", "removed extra"}));
    EXPECT_EQ(concat(a->text(), extra->text()), "editeddlc");
}

TEST_F(Reloading, ReadsRangesOfThePayloadThatAHeadShows) {
    open({{"song", {"old song"}}});
    const Ref<Raw> song = loaded("song");
    change({{"song", {"new song"}}});
    update();
    const Ref<Raw> shown = registry->load_range(song, {0, 3});
    const Ref<Raw> newest = registry->load_range(at("song"), {0, 3});
    EXPECT_EQ(settle(), Names{"reloaded song"});
    EXPECT_EQ(concat(shown->text(), newest->text()), "oldnew");
}

TEST_F(Reloading, AllocatesNothingInAnUpdateWithNothingToDo) {
    open({{"boat", {"boat", {{"wood"}}}}, {"wood", {"wood"}}});
    const Ref<Raw> boat = loaded("boat"), missing = load("missing");
    const std::size_t at_start = allocations;
    change({{"wood", {"WOOD"}}});
    settle();
    const std::size_t before = allocations;
    ASSERT_GT(before, at_start);
    for (int frame = 0; frame < 100; ++frame) registry->update();
    EXPECT_EQ(allocations, before);
}

/// Random loads, drops, changes and reads, against what the catalog says.
class ReloadModel : public Game, public testing::WithParamInterface<unsigned> {
protected:
    static constexpr unsigned count = 24;

    std::string any_name() { return concat(random() % count); }

    /// Its payload names the change that made it, and what it needs.
    Asset any_asset() {
        Asset asset = {concat(stamp, ':')};
        for (auto i = random() % 3; i != 0; --i) {
            const Need need = {any_name(), EdgeKind(random() % 3), random() % 2 ? "RAW" : any_type};
            asset.needs.push_back(need);
            if (need.kind != EdgeKind::soft) asset.payload += need.name + ' ';
        }
        return asset;
    }

    void change_some(bool may_break) {
        ++stamp;
        Assets changed;
        Names removed;
        for (auto i = 1 + random() % 4; i != 0; --i) changed[any_name()] = any_asset();
        for (auto& [name, asset] : changed) {
            if (may_break && random() % 4 == 0) asset = {"unreadable"};
            if (may_break && random() % 4 == 0) asset.alias_of = any_name();
            truth[name] = asset;
        }
        if (const std::string name = any_name(); may_break && !changed.contains(name))
            truth.erase(removed.emplace_back(name));
        if (random() % 8 != 0) return change(changed, removed);
        feed->changes.push_back({source_of(truth), true});
    }

    void act(bool may_break) {
        Ref<Raw>& ref = refs[random() % refs.size()];
        switch (random() % 9) {
        case 0: ref = {}; break;
        case 1:
        case 2: ref = load(any_name(), Priority(random() % 4)); break;
        case 3: registry->set_priority(ref, Priority(random() % 4)); break;
        case 4: change_some(may_break); break;
        case 5: chores.run_all(); break;
        case 6: random() % 4 == 0 ? registry->wait_all() : (void)registry->wait(ref); break;
        default: update();
        }
    }

    /// The texts of all that the ready Refs reach, by what those texts say they need.
    std::map<std::string, std::string> shown() {
        std::map<std::string, std::string> texts;
        Names open;
        for (const Ref<Raw>& ref : refs) {
            if (ref.ready()) open.emplace_back(ref.address().substr(root.size()));
        }
        while (!open.empty()) {
            const std::string name = std::move(open.back());
            open.pop_back();
            if (texts.contains(name)) continue;
            const Ref<Raw> ref = load(name);
            if (!ref.ready()) throw std::runtime_error(name + " is needed, and not ready");
            std::istringstream words(texts[name] = ref->text());
            words.ignore(99, ':');
            for (std::string need; words >> need;) open.push_back(need);
        }
        return texts;
    }

    void start() {
        for (unsigned i = 0; i < count; ++i) truth[concat(i)] = any_asset();
        open(truth);
    }

    void expect_the_truth() {
        settle();
        for (const Ref<Raw>& ref : refs) ASSERT_TRUE(ref.empty() || ref.ready());
        const auto texts = shown();
        std::size_t bytes = 0;
        for (const auto& [name, text] : texts) {
            ASSERT_EQ(text, truth[name].payload) << name;
            bytes += text.size();
        }
        ASSERT_EQ(registry->held_count(), texts.size());
        ASSERT_EQ(registry->memory_used(), bytes);
    }

    std::mt19937 random{GetParam()};
    Assets truth;
    int stamp = 0;
    std::array<Ref<Raw>, 4> refs;
};

TEST_P(ReloadModel, ShowsAllOfAChangeOrNone) {
    start();
    for (int step = 0; step < 1500; ++step) {
        const auto before = shown();
        act(false);
        // Whoever has been swapped to the newest state of an asset has brought its change along.
        std::set<int> swapped, behind;
        for (const auto& [name, text] : shown()) {
            if (!before.contains(name)) continue;
            if (before.at(name) != text) swapped.insert(std::stoi(text));
            if (text != truth[name].payload) behind.insert(std::stoi(truth[name].payload));
        }
        for (const int change : swapped) ASSERT_FALSE(behind.contains(change)) << step;
        if (step % 50 != 49) continue;
        ASSERT_NO_FATAL_FAILURE(expect_the_truth()) << step;
    }
}

TEST_P(ReloadModel, RecoversFromAnyFailuresOnceTheyAreMended) {
    start();
    for (int round = 0; round < 30; ++round) {
        for (int step = 0; step < 60; ++step) {
            act(true);
            ASSERT_NO_THROW(shown());
        }
        for (unsigned i = 0; i < count; ++i) {
            Asset& asset = truth[concat(i)];
            if (asset.payload.ends_with("unreadable") || asset.payload.empty() ||
                !asset.alias_of.empty()) {
                change({{concat(i), asset = any_asset()}});
                if (random() % 2 == 0) settle();
            }
        }
        ASSERT_NO_FATAL_FAILURE(expect_the_truth()) << round;
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, ReloadModel, testing::Range(1U, 4U));

/// Copies and drops Refs on a thread of its own.
class Dropper {
public:
    ~Dropper() {
        change([&] { ending_ = true; });
        thread_.join();
    }

    void take(AnyRef ref) {
        change([&] { refs_[next_++ % refs_.size()] = std::move(ref); });
    }

private:
    void change(FunctionRef<void()> step) {
        const std::lock_guard lock(mutex_);
        step();
        changed_.notify_one();
    }

    void run() {
        for (std::size_t seen = 0;;) {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [&] { return ending_ || next_ != seen; });
            if (ending_) return;
            seen = next_;
            const auto taken = std::exchange(refs_, {});
            lock.unlock();
            for (const AnyRef& ref : taken) EXPECT_FALSE(AnyRef(ref).failed());
        }
    }

    std::mutex mutex_;
    std::array<AnyRef, 8> refs_;
    std::size_t next_ = 0;
    bool ending_ = false;
    std::condition_variable changed_;
    std::thread thread_{[this] { run(); }};
};

TEST(ReloadStress, TakesTenThousandReloadsDuringLoadsAndReleasesInFlatMemory) {
    constexpr unsigned count = 16;
    const auto asset = [](unsigned number, int round) {
        return Asset{concat(round, std::string(200, '.')), {{concat((number * 7 + 1) % count)}}};
    };
    Assets assets;
    for (unsigned i = 0; i < count; ++i) assets[concat(i)] = asset(i, 0);
    assets["held"] = asset(0, 0);
    JobSystem jobs({.workers = 2});
    auto* feed = new Feed;
    Registry registry = must(Registry::open(
        std::make_shared<Source>(assets), {.jobs = &jobs, .changes = std::unique_ptr<Feed>(feed)}));
    const Ref<Raw> held = must(registry.load_now<Raw>(at("held")));
    std::mt19937 random(1);
    std::size_t early_bytes = 0;
    Dropper dropper;
    for (int round = 1; round <= 10'000; ++round) {
        // Of a file that comes and goes under a new name each time, nothing may be left.
        const auto other = static_cast<unsigned>(random() % count);
        feed->changes.push_back(
            {std::make_shared<Source>(Assets{{"held", asset(other, round)},
                                             {concat(other), asset(other, round)},
                                             {concat("new", round), {}}}),
             false,
             {at(concat("new", round - 1))}});
        registry.update();
        dropper.take(registry.load<Raw>(at(concat(random() % count)), Priority(random() % 4)));
        registry.wait_all();
        registry.update();
        ASSERT_EQ(held->text(), asset(0, round).payload);
        if (round == 1000) early_bytes = allocated_bytes;
    }
    EXPECT_LT(allocated_bytes, early_bytes + 100'000); // 11 bytes a reload would show
    EXPECT_LE(registry.memory_used(), (count + 1) * 205);
}

} // namespace
} // namespace galley::sample
