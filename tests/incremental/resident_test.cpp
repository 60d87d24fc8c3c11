// What a resident cook promises besides equal trees, which the model test sees to.

#include "cook/project_lock.h"
#include "incremental/listener.h"
#include "incremental/tree_snapshot.h"
#include "support/sample_project.h"
#include "testbed/testbed.h"

#include <galley_internal/formats/catalog_view.h>

#include <algorithm>
#include <filesystem>

#include <malloc.h>

namespace galley {
namespace {

using Texts = std::vector<std::string>;

class ResidentCookTest : public testing::Test {
protected:
    ResidentCookTest() {
        project.toolset.content_folder = content.path();
        project.write("galley.toml", "");
    }
    ~ResidentCookTest() override { testbed::observe({}); }

    /// Starts the cook, and takes its first turn.
    CookReport start(Turn first = {}) {
        cook.emplace(must(load_project(project.path(), project.toolset)), CookOptions(), jobs);
        listener.emplace(*cook, project.path("cooked/desktop"));
        return must(listener->hear(std::move(first)));
    }

    void save(std::string_view file, std::string_view text) {
        project.write(file, text);
        cook->note_changed(project.path(file));
    }

    /// Takes a turn, which must not plan again.
    CookReport quick_turn(Turn turn = {}) {
        CookReport report = must(listener->hear(std::move(turn)));
        EXPECT_EQ(std::ranges::count(report.phases, "check", &PhaseReport::name), 0);
        return report;
    }

    /// The last turn's changes, each as its new entries and then `-` and each that it removes.
    [[nodiscard]] Texts heard() const {
        Texts lines;
        for (const CookedChange& change : listener->changes()) {
            std::string line;
            for (const std::string& address : addresses_in(change.catalog))
                line += concat(' ', address.substr(prefix.size()));
            for (const std::string& address : change.removed)
                line += concat(" -", address.substr(prefix.size()));
            lines.push_back(line.empty() ? line : line.substr(1));
        }
        return lines;
    }

    [[nodiscard]] static Turn wanting(std::string_view name) {
        return {.is_wanted = [wanted = concat(prefix, name)](std::string_view address) {
            return address == wanted;
        }};
    }

    [[nodiscard]] bool is_locked() const {
        return !must(must(FileLock::open(project.path(".galley/lock"))).try_lock());
    }

    static constexpr std::string_view prefix = "assets:/Game/";
    ScratchFolder content;
    SampleProject project{testbed::make_toolset()};
    JobSystem jobs = JobSystem({.workers = 1});
    std::optional<ResidentCook> cook;
    std::optional<Listener> listener;
};

TEST_F(ResidentCookTest, ChangesToFilesTakeTheQuickPathAndTouchOnlyWhatTheyConcern) {
    project.write("a.bed", "optional x.inc");
    project.write("b.bed", "require a.bed");
    project.write("c.bed", "refer a.bed");
    start();

    save("x.inc", "text more");
    const CookReport report = quick_turn();
    EXPECT_EQ(heard(), Texts{"a b"});
    EXPECT_EQ(report.cooked, 2U);
    EXPECT_EQ(report.up_to_date, 0U);

    save("c.bed.metadata", "labels = ['red']");
    quick_turn();
    EXPECT_EQ(heard(), Texts{"c"});

    project.move("b.bed", "d.bed");
    cook->note_changed(project.path("b.bed"));
    cook->note_changed(project.path("d.bed"));
    EXPECT_EQ(quick_turn().restored, 1U);
    EXPECT_EQ(heard(), Texts{"d -b"});
    EXPECT_FALSE(project.exists("cooked/desktop/Game/b.cooked"));

    save("a.bed", "optional x.inc\n# the same output");
    save("a.bed~", "an editor's");
    quick_turn();
    EXPECT_EQ(heard(), Texts{});
}

TEST_F(ResidentCookTest, WantedAssetsComeFirstWithAllThatTheyNeed) {
    for (const std::string_view name : {"level", "far", "other"})
        project.write(concat(name, ".bed"),
                      concat("name\ninclude x.inc\n", name == "level" ? "refer near.bed" : ""));
    project.write("near.bed", "refer far.bed");
    project.write("x.inc", "text 1");
    start(wanting("level"));
    EXPECT_EQ(heard(), (Texts{"far level near", "other"}));

    save("x.inc", "text 2");
    quick_turn(wanting("level"));
    EXPECT_EQ(heard(), (Texts{"far level", "other"}));
}

TEST_F(ResidentCookTest, ARequestInMidTurnGoesAheadOfTheRest) {
    for (const std::string_view name : {"a", "b", "c", "d", "e"})
        project.write(concat(name, ".bed"), concat("name\ninclude x.inc\n",
                                                   name == "d" ? "refer e.bed\nrefer a.bed" : ""));
    project.write("x.inc", "text 1");
    std::size_t runs = 0;
    testbed::observe({[&](const Handler& handler, Context& context) {
        if (runs++ % 5 == 0) cook->note_request("assets:/Game/d#part");
        return handler.process(context);
    }});
    start(wanting("nothing"));
    EXPECT_EQ(heard(), (Texts{"a d e", "b c"}));

    save("x.inc", "text 2");
    EXPECT_EQ(quick_turn(wanting("nothing")).cooked, 5U);
    ASSERT_EQ(heard().size(), 2U);
    EXPECT_EQ(heard()[0], "a d e");
    EXPECT_EQ(runs, 10U);
}

TEST_F(ResidentCookTest, AFailureIsPublishedOnceWithItsAddress) {
    project.write("a.bed", "text fine");
    project.write("b.bed", "text fine too");
    start();

    save("a.bed", "error broken");
    quick_turn();
    ASSERT_EQ(heard(), Texts{"-a"});
    const std::vector<AssetDiagnostic> said = listener->changes()[0].diagnostics;
    ASSERT_EQ(said.size(), 1U);
    EXPECT_EQ(said[0].address, "assets:/Game/a");
    EXPECT_EQ(said[0].diagnostic.message, "broken");

    save("b.bed", "text other");
    EXPECT_EQ(quick_turn().failed, 0U) << "it was tried again";
    EXPECT_EQ(must(listener->hear({.whole_report = true})).failed, 1U);
    EXPECT_EQ(heard(), Texts{});
    EXPECT_EQ(cook->diagnostics(), said);

    save("a.bed", "text fine");
    quick_turn();
    EXPECT_EQ(heard(), Texts{"a"});
    EXPECT_TRUE(cook->diagnostics().empty());
}

TEST_F(ResidentCookTest, TheLastSoundProjectFileHolds) {
    project.write("a.bed", "settings");
    start();
    project.write("galley.toml", "[[rule]]\nmatch = 'game:/*.bed'\nbed.flavor = 1");
    must(listener->hear());
    EXPECT_EQ(heard(), Texts{"a"});

    save("galley.toml", "[[rule]\n");
    save("b.bed", "settings");
    quick_turn();
    ASSERT_EQ(heard(), Texts{"b"});
    const std::vector<AssetDiagnostic> said = listener->changes()[0].diagnostics;
    ASSERT_EQ(said.size(), 1U);
    EXPECT_EQ(said[0].address, "");
    EXPECT_EQ(said[0].diagnostic.file, "galley.toml");
    EXPECT_EQ(project.read("cooked/desktop/Game/b.cooked"),
              project.read("cooked/desktop/Game/a.cooked"));
    EXPECT_FALSE(listener->hear({.whole_report = true}));
    EXPECT_EQ(heard(), Texts{});
}

TEST_F(ResidentCookTest, AWholeReportFollowsALinkToAMountAnew) {
    project.write("galley.toml", "[mounts]\ngame = 'current'");
    project.write("first/a.bed", "text 1");
    project.write("second/b.bed", "text 2");
    std::filesystem::create_symlink("first", project.path("current"));
    start();
    std::filesystem::remove(project.path("current"));
    std::filesystem::create_symlink("second", project.path("current"));
    must(listener->hear({.whole_report = true}));
    EXPECT_EQ(heard(), Texts{"b -a"});
}

TEST_F(ResidentCookTest, TheLockIsHeldFromATurnUntilItSettles) {
    project.write("a.bed", "text 1");
    start();
    save("a.bed", "text 2");
    quick_turn();
    EXPECT_TRUE(is_locked());

    cook->settle_in_background();
    const FileLock ours = must(lock_project(cook->project(), "a test", {}));
    EXPECT_EQ(project.read("cooked/desktop/galley.catalog"), text_of(must(cook->catalog())));
}

TEST_F(ResidentCookTest, WhatOthersDidMeanwhileIsPublishedUnnoted) {
    project.write("a.bed", "text 1");
    start();
    must(cook->settle());
    project.write("a.bed", "text 2");
    must(Cook(project.load(), {}, jobs).run());
    EXPECT_EQ(must(listener->hear()).up_to_date, 1U);
    EXPECT_EQ(heard(), Texts{"a"});

    must(cook->settle());
    (void)must(lock_project(project.load(), "galley mv", {}));
    project.move("a.bed", "b.bed");
    must(listener->hear());
    EXPECT_EQ(heard(), Texts{"b -a"});
}

TEST_F(ResidentCookTest, ACookMendsWhatItLeavesIfItNeverSettles) {
    project.write("a.bed", "text 1");
    project.write("b.bed", "text 2");
    start();
    save("a.bed", "text 3\nemit part\ntext 4");
    project.remove("b.bed");
    cook->note_changed(project.path("b.bed"));
    quick_turn();

    // As a kill would leave it, but for the stamps.
    SampleProject left(project.toolset);
    std::filesystem::copy(project.path(), left.path(), std::filesystem::copy_options::recursive);
    left.write("a.bed", "text 1");
    const ScratchFolder aside;
    must(Cook(left.load(), {}, jobs).run());
    must(Cook(left.load(), {.aside = aside.path()}, jobs).run());
    expect_same_bytes(snapshot_of(left.path("cooked/desktop")), snapshot_of(aside.path("cooked")));
}

TEST_F(ResidentCookTest, ARequiredOutputThatWasDamagedIsWrittenAgain) {
    project.write("a.bed", "text 1");
    project.write("b.bed", "text 2");
    start();
    project.remove("cooked/desktop/Game/a.cooked");
    save("b.bed", "require a.bed\ntext 2");
    EXPECT_TRUE(must(listener->hear()).diagnostics.empty());
    EXPECT_EQ(heard(), Texts{"b"});
}

TEST_F(ResidentCookTest, AFileInAFolderThatNobodyWatchesIsSeenByTheNextTurn) {
    project.write("a.bed", "optional build/x.inc");
    project.write("build/y.inc", "");
    start();
    EXPECT_TRUE(cook->is_ignored(project.path("build/y.inc")));
    EXPECT_TRUE(cook->is_ignored(project.path("cooked/desktop/Game")));
    EXPECT_FALSE(cook->is_ignored(project.path("art/build/x.inc")));
    EXPECT_FALSE(cook->is_ignored(project.path(".hidden.inc")));

    project.write("build/x.inc", "text made");
    quick_turn();
    EXPECT_EQ(heard(), Texts{"a"});
}

TEST_F(ResidentCookTest, TheArrivalOfAFolderThatNobodyWatchesIsOfInterest) {
    project.write("a.bed", "optional build/x.inc");
    start();
    project.write("build/x.inc", "text made");
    ASSERT_FALSE(cook->is_ignored(project.path("build")));
    cook->note_changed(project.path("build"));
    must(listener->hear());
    EXPECT_EQ(heard(), Texts{"a"});
}

TEST_F(ResidentCookTest, AStopEndsTheWaitForTheLock) {
    const FileLock theirs = must(lock_project(project.load(), "a test", {}));
    cook.emplace(project.load(), CookOptions{.on_wait = [&](std::string_view) { cook->stop(); }},
                 jobs);
    EXPECT_TRUE(fails_with(cook->cook({}), "stopped"));
    EXPECT_TRUE(mentions(last_holder(cook->project()), "a test"));
}

TEST_F(ResidentCookTest, AStopEndsTheTurnAndKeepsWhatIsFinished) {
    for (const std::string_view name : {"a", "b", "c"}) project.write(concat(name, ".bed"), "name");
    testbed::observe({[&](const Handler& handler, Context& context) {
        cook->stop();
        return handler.process(context);
    }});
    cook.emplace(project.load(), CookOptions(), jobs);
    EXPECT_TRUE(fails_with(cook->cook({}), "stopped"));
    EXPECT_TRUE(fails_with(cook->cook({}), "stopped"));
    cook.reset();

    testbed::observe({});
    const CookReport report = must(Cook(project.load(), {}, jobs).run());
    EXPECT_EQ(report.up_to_date, 1U);
    EXPECT_EQ(report.cooked, 2U);
}

TEST_F(ResidentCookTest, MemoryStaysFlat) {
    project.write("a.bed", "text 0");
    start();
    const auto peak_over = [&](int first, int turns) {
        int peak = 0;
        for (int turn = first; turn < first + turns; ++turn) {
            project.remove(concat(turn - 1, ".inc"));
            cook->note_changed(project.path(concat(turn - 1, ".inc")));
            save(concat(turn, ".inc"), "text");
            save("a.bed", concat("text ", turn % 7));
            must(cook->cook({}));
            if (turn % 10 == 0) must(cook->settle());
            const struct mallinfo heap = ::mallinfo();
            peak = std::max(peak, heap.uordblks + heap.hblkhd);
        }
        return peak;
    };
    const int early = peak_over(0, 1200);
    EXPECT_LT(peak_over(1200, 2400), early + 50'000);
}

class PreviewTest : public ResidentCookTest {
protected:
    PreviewTest() {
        content.write("rope.bed", "text rope");
        project.write("art/a.bed", "settings");
        project.write("art/b.bed", "text other");
        project.write("art/x.inc", "text included");
        start();
        must(cook->settle());
    }

    [[nodiscard]] static std::string payload_of(const Preview& preview) {
        return std::string(text_of(preview.payloads.at(preview.address)));
    }
};

TEST_F(PreviewTest, OtherSettingsGiveWhatASidecarWould) {
    const Preview preview = must(cook->preview(
        {.name = "transient:/slider", .source = "game:/art/a.bed", .settings = "bed.flavor = 1"}));
    EXPECT_EQ(addresses_in(preview.catalog), Texts{"assets:/Transient/slider"});
    EXPECT_EQ(must(CatalogView::open(preview.catalog)).entry(0).source, "transient:/slider");

    const auto cooked = [&] {
        return project.read("cooked/desktop/Game/art/a.cooked").substr(payload_offset);
    };
    EXPECT_NE(payload_of(preview), cooked());
    save("art/a.bed.metadata", "bed.flavor = 1");
    EXPECT_EQ(quick_turn().cooked, 1U) << "the cache had it";
    EXPECT_EQ(payload_of(preview), cooked());
}

TEST_F(PreviewTest, ItUsesTheProjectAndLeavesNoTrace) {
    const auto before = project.tree("");
    const std::string script = "include x.inc\nrequire b.bed\nrequire engine:/rope.bed\n"
                               "refer a.bed#role/bold\nmemoize step";
    const Preview preview = must(cook->preview({.name = "transient:/new",
                                                .source = "game:/art/new.bed",
                                                .content = to_buffer(bytes_of(script))}));
    EXPECT_TRUE(preview.diagnostics.empty());
    for (const std::string_view part : {"included", "other", "rope", "art/a#role/bold", "pets"})
        EXPECT_TRUE(mentions(payload_of(preview), part));
    EXPECT_EQ(addresses_in(preview.catalog),
              (Texts{"assets:/Engine/rope", "assets:/Game/art/a#role/bold", preview.address}));
    EXPECT_EQ(preview.payloads.size(), 3U);
    EXPECT_EQ(project.tree(""), before);

    save("art/b.bed", "require engine:/rope.bed");
    EXPECT_EQ(quick_turn().cooked, 2U);
}

TEST_F(PreviewTest, MistakesAreErrorsOrDiagnostics) {
    const auto of_script = [&](std::string_view script) {
        return must(
            cook->preview({"transient:/p", "game:/art/new.bed", to_buffer(bytes_of(script))}));
    };
    for (const std::string_view script :
         {"error broken", "include absent.inc", "require engine:/absent.bed"}) {
        const Preview failed = of_script(script);
        EXPECT_EQ(addresses_in(failed.catalog), Texts{}) << script;
        ASSERT_EQ(failed.diagnostics.size(), 1U);
        EXPECT_EQ(failed.diagnostics[0].address, failed.address);
        EXPECT_EQ(failed.diagnostics[0].diagnostic.file, "art/new.bed");
    }
    const Preview dangling = of_script("refer c.bed");
    ASSERT_EQ(dangling.diagnostics.size(), 1U);
    EXPECT_TRUE(mentions(dangling.diagnostics[0].diagnostic.message, "does not exist"));

    EXPECT_TRUE(
        fails_with(cook->preview({"game:/p", "game:/art/a.bed"}), "starts with transient:/"));
    EXPECT_TRUE(fails_with(cook->preview({"transient:/p", "game:/c.bed"}), "does not exist"));
    EXPECT_TRUE(fails_with(cook->preview({"transient:/p", "far:/c.bed"}), "none of the mounts"));
    EXPECT_TRUE(
        fails_with(cook->preview({"transient:/p", "game:/x.xyz", Buffer(1)}), "no processor"));
    EXPECT_TRUE(fails_with(
        cook->preview({"transient:/p", "game:/art/a.bed", {}, "bed.flavour = 1"}), "bed.flavor"));
    EXPECT_TRUE(cook->diagnostics().empty());
}

} // namespace
} // namespace galley
