#include "incremental/tree_snapshot.h"

#include "cook/project/project.h"
#include "support/results.h"

#include <galley_internal/core/file.h>
#include <galley_internal/formats/catalog_view.h>
#include <galley_internal/formats/cooked_file.h>

#include <filesystem>
#include <set>

namespace galley {
namespace {

namespace fs = std::filesystem;

CatalogView catalog_of(const TreeSnapshot& tree) {
    return must(CatalogView::open(tree.at(std::string(catalog_file_name)).bytes));
}

} // namespace

TreeSnapshot snapshot_of(const std::string& folder) {
    TreeSnapshot tree;
    if (!fs::exists(folder)) return tree;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        const std::string path = entry.path().generic_string();
        const std::string name = path.substr(folder.size() + 1);
        if (!entry.is_directory()) {
            tree[name] = {must(read_file(path)), must(file_status(path)).stamp};
        } else if (fs::is_empty(entry)) {
            tree[name + '/'] = {};
        }
    }
    return tree;
}

void expect_same_bytes(const TreeSnapshot& tree, const TreeSnapshot& clean) {
    for (const auto& [path, file] : tree) EXPECT_TRUE(clean.contains(path)) << path << " is stray";
    for (const auto& [path, file] : clean) {
        const auto ours = tree.find(path);
        EXPECT_TRUE(ours != tree.end() && ours->second.bytes == file.bytes)
            << path << (ours == tree.end() ? " is missing" : " differs from a clean cook's");
    }
}

void expect_true_catalog(const TreeSnapshot& tree) {
    const CatalogView catalog = catalog_of(tree);
    std::set<std::string> listed = {std::string(catalog_file_name)};
    for (std::size_t i = 0; i < catalog.size(); ++i) {
        const CatalogEntry entry = catalog.entry(i);
        const auto file = tree.find(*listed.insert(cooked_path(entry.stored_as)).first);
        ASSERT_TRUE(file != tree.end()) << entry.address << " has no file";
        EXPECT_TRUE(sha256(must(CookedFile::open(file->second.bytes)).payload) == entry.hash)
            << entry.address << " has another hash than the catalog says";
    }
    for (const auto& [path, file] : tree) EXPECT_TRUE(listed.contains(path)) << path << " is stray";
}

void expect_same_assets(const TreeSnapshot& tree, const TreeSnapshot& clean, std::string_view uri,
                        bool follow_edges) {
    const CatalogView ours = catalog_of(tree);
    const CatalogView theirs = catalog_of(clean);
    std::vector<std::string_view> pending;
    for (std::size_t i = 0; i < theirs.size(); ++i) {
        const CatalogEntry entry = theirs.entry(i);
        // Which roles exist depends on the assets that were left alone.
        const bool is_role = entry.address.find("#role/") != entry.address.npos;
        if (entry.source == uri && (!is_role || ours.find(entry.address)))
            pending.push_back(entry.address);
    }
    for (std::set<std::string_view> seen; !pending.empty();) {
        const std::string_view address = pending.back();
        pending.pop_back();
        if (!seen.insert(address).second) continue;
        const std::optional<std::size_t> mine = ours.find(address);
        const std::optional<std::size_t> right = theirs.find(address);
        ASSERT_TRUE(mine && right) << address << " is missing";
        EXPECT_TRUE(ours.entry(*mine) == theirs.entry(*right)) << address << " differs";
        EXPECT_TRUE(ours.edges(*mine) == theirs.edges(*right)) << address << " has other edges";
        if (!follow_edges) continue;
        for (const CatalogEdge& edge : theirs.edges(*right)) pending.push_back(edge.address);
    }
}

void expect_no_source_lost(const TreeSnapshot& last_cook, const TreeSnapshot& tree,
                           const TreeSnapshot& clean) {
    if (last_cook.empty()) return;
    const auto sources_in = [](const TreeSnapshot& snapshot) {
        const CatalogView catalog = catalog_of(snapshot);
        std::set<std::string_view> sources;
        for (std::size_t i = 0; i < catalog.size(); ++i) sources.insert(catalog.entry(i).source);
        return sources;
    };
    const std::set<std::string_view> kept = sources_in(tree);
    const std::set<std::string_view> sound = sources_in(clean);
    const CatalogView before = catalog_of(last_cook);
    const CatalogView now = catalog_of(tree);
    std::set<std::string_view> asked_for;
    for (std::size_t i = 0; i < now.size(); ++i) {
        for (const CatalogEdge& edge : now.edges(i)) {
            if (const auto target = before.find(edge.address))
                asked_for.insert(before.entry(*target).source);
        }
    }
    for (const std::string_view source : sources_in(last_cook)) {
        if (is_builtin(source) && !asked_for.contains(source)) continue;
        EXPECT_TRUE(kept.contains(source) || !sound.contains(source)) << source << " was lost";
    }
}

void expect_no_needless_write(const TreeSnapshot& last_cook, const TreeSnapshot& before,
                              const TreeSnapshot& tree) {
    if (last_cook.empty()) return;
    const CatalogView old_catalog = catalog_of(last_cook);
    const CatalogView catalog = catalog_of(tree);
    for (std::size_t i = 0; i < catalog.size(); ++i) {
        const CatalogEntry entry = catalog.entry(i);
        const std::optional<std::size_t> old = old_catalog.find(entry.stored_as);
        if (!old || old_catalog.entry(*old).source != entry.source) continue;
        const std::string path = cooked_path(entry.stored_as);
        if (!last_cook.contains(path) || !before.contains(path) || !tree.contains(path)) continue;
        const SnapshotFile& was = before.at(path);
        if (was.stamp != last_cook.at(path).stamp || was.bytes != tree.at(path).bytes) continue;
        EXPECT_TRUE(was.stamp == tree.at(path).stamp) << path << " was written for nothing";
    }
}

} // namespace galley
