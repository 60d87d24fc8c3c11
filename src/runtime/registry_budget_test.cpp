// The memory budget together with priorities and streaming, and loaders that are set up wrongly.

#include "runtime/registry_test.h"

namespace galley::sample {
namespace {

struct Uploaded {};

Loader<Uploaded> uploader(const AssetType& type) {
    return {.type = type,
            .decode = [](const AssetBytes&) -> Result<Uploaded> { return Uploaded(); },
            .keeps_bytes = false};
}

/// A level of some 200 bytes under a budget of 20. Its meshes share some of their skins.
class TightBudget : public Game {
protected:
    TightBudget() {
        Assets assets = {{"level", {"level"}}};
        for (int i = 0; i < 30; ++i) {
            assets[concat("mesh", i)] = {"1234", {{concat("skin", i % 10)}}};
            assets[concat("skin", i % 10)] = {"123456"};
            assets["level"].needs.push_back({concat("mesh", i)});
        }
        open(std::move(assets), {.memory_budget = 20});
        registry->add_loader(uploader(raw_type()));
    }
};

TEST_F(TightBudget, LetsALevelThroughThatIsWaitedFor) {
    const Ref<Uploaded> level = load<Uploaded>("level");
    must(registry->wait(level));
    EXPECT_EQ(reads.size(), 41U);
    EXPECT_EQ(registry->memory_used(), 0U);
}

TEST_F(TightBudget, LetsALevelThroughWhosePriorityChangesOnTheWay) {
    for (const Priority priority : {Priority::low, Priority::high}) {
        update(); // frees the last one
        const Ref<Uploaded> level = load<Uploaded>("level");
        update();
        registry->set_priority(level, priority);
        settle();
        EXPECT_TRUE(level.ready()) << level.error().message;
    }
    EXPECT_EQ(reads.size(), 2 * 41U);
}

using Retrying = Game;

TEST_F(Retrying, ReadsARangeOnceThereIsRoom) {
    open({{"song", {"0123456789"}}}, {.memory_budget = 6});
    Ref<Raw> first = registry->load_range(at("song"), {0, 5});
    const Ref<Raw> second = registry->load_range(at("song"), {5, 5});
    const Ref<Raw> outside = registry->load_range(at("song"), {10, 5});
    settle();
    ASSERT_TRUE(failed_with(second, ErrorCode::limit, "budget"));

    first = {};
    registry->retry(second);
    registry->retry(outside);
    EXPECT_EQ(settle(), Names());
    ASSERT_TRUE(second.ready());
    EXPECT_EQ(second->text(), "56789");
    EXPECT_TRUE(failed_with(outside, ErrorCode::invalid, "it has 10"));
}

using WrongLoaders = Game;

TEST_F(WrongLoaders, OneOfAnyTypeIsGivenNoObjectOfAnotherClass) {
    open({{"notes", {"notes"}}});
    registry->add_loader(uploader({any_type}));
    EXPECT_TRUE(failed_with(loaded<Uploaded>("notes"), ErrorCode::invalid, "must name one type"));
}

} // namespace
} // namespace galley::sample
