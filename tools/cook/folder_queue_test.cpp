#include "cook/folder_queue.h"

#include <gtest/gtest.h>

namespace galley {
namespace {

TEST(FolderQueue, GivesEachLaneAFolderAndSharesTheLast) {
    constexpr std::array folder_of_action = {0U, 0U, 0U, 0U, 1U, 2U};
    std::array<SourceFolder, 3> folders;
    std::array<SourceFile, folder_of_action.size()> files;
    std::array<Source, files.size()> sources;
    std::array<Action, files.size()> actions;
    FolderQueue queue;
    for (std::size_t i = 0; i < actions.size(); ++i) {
        files[i].folder = &folders[folder_of_action[i]];
        sources[i].file = &files[i];
        actions[i].source = &sources[i];
        queue.push(actions[i]);
    }

    std::vector<std::ptrdiff_t> taken;
    for (unsigned turn = 0; !queue.empty(); ++turn)
        taken.push_back(&queue.take(turn % 2) - actions.data());
    EXPECT_EQ(taken, (std::vector<std::ptrdiff_t>{0, 4, 1, 5, 2, 3}));
}

} // namespace
} // namespace galley
