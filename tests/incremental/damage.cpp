#include "incremental/damage.h"

#include "os/path.h"
#include "support/results.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <fstream>

namespace galley {
namespace {

/// In place, so that the inode stays.
void overwrite(const std::string& path, Bytes content) {
    std::ofstream(path, std::ios::binary) << text_of(content);
}

} // namespace

std::string damage_tree(Dice& dice, const std::string& folder, const TreeSnapshot& earlier) {
    const TreeSnapshot tree = snapshot_of(folder);
    if (tree.empty()) return "there is no tree to damage";
    const std::string& name = dice.percent(20) ? tree.rbegin()->first : dice.pick(tree).first;
    const std::string path = join_path(folder, name);
    if (dice.percent(25)) {
        must(remove_tree(std::string(folder_of(path))));
        return "delete the folder of " + path;
    }
    if (!earlier.contains(name) || dice.percent(60)) return damage_file(dice, path);
    overwrite(path, earlier.at(name).bytes);
    return "put back an earlier " + path;
}

std::string damage_file(Dice& dice, const std::string& path) {
    Result<Buffer> bytes = read_file(path);
    if (!bytes || bytes->empty() || dice.percent(30)) {
        must(remove_file(path));
        return "delete " + path;
    }
    const std::size_t place = dice.below(bytes->size());
    const bool cut = dice.percent(50);
    (*bytes)[place] ^= 1U;
    overwrite(path, Bytes(*bytes).first(cut ? place : bytes->size()));
    return concat(cut ? "cut " : "change ", path, " at byte ", place);
}

} // namespace galley
