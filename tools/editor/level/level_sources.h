// What the names in one document lead to. Its world knows assets by their addresses, as a game's
// does, so that it can be drawn and played; its text knows them by paths.

#pragma once

#include <galley_internal/scene/editing.h>

#include <map>
#include <set>

namespace galley::editor {

class Workspace;

class LevelSources final : public SceneSources {
public:
    /// `uri` is the document's own, and may change. Both must outlive this.
    LevelSources(Workspace& workspace, const std::string& uri) : workspace_(workspace), uri_(uri) {}

    const TypeInfo* type(std::string_view name) override;
    std::vector<std::string> type_names() override;
    bool does_without(const DataNode& /*name*/) override { return true; }
    Result<std::string> asset(const TypeInfo& reference, const DataNode& text) override;
    Result<PrefabView> prefab(const DataNode& text) override;

    /// Of a path as the document would have it, without a fragment; nothing outside its mount.
    [[nodiscard]] std::optional<std::string> uri_of(std::string_view path) const;

    /// Of any such path. A file that is no asset keeps its URI.
    [[nodiscard]] std::string address_of(std::string_view path) const;

    /// The inverse: relative to the document, where that can be.
    [[nodiscard]] std::string path_of(std::string_view address) const {
        return path_from(uri_, address);
    }

    /// For the document at `uri`; with an empty one, a path that means the same in any.
    [[nodiscard]] std::string path_from(std::string_view uri, std::string_view address) const;

    /// Today's version of a prefab or a model. The error is `not_found` unless it has cooked.
    [[nodiscard]] Result<PrefabLink> link(std::string_view address);

    /// Has `payload` stand for a prefab that was just written, until a cook gives another.
    void expect(std::string_view address, Buffer payload);

    /// Whether `link` would now give another version of any prefab that it has given, or a file has
    /// come that `asset` had no address for.
    [[nodiscard]] bool look_for_changes();

    /// Whether either has ever been so, and whether the second has.
    [[nodiscard]] bool has_seen_changes() const { return !retired_.empty() || has_late_assets_; }
    [[nodiscard]] bool has_late_assets() const { return has_late_assets_; }

    /// Keeps those types alive that `world` owns, for when its components go to another.
    void keep_types_of(const World& world);

    /// Has links made anew, for when the project's types have changed.
    void forget_types();

private:
    struct Version {
        Digest hash; ///< of the cooked asset
        Buffer payload;
        std::optional<PrefabLink> link = {};
    };

    [[nodiscard]] Result<Buffer> read(std::string_view address) const;
    [[nodiscard]] Result<Version> read_prefab(std::string_view address) const;
    [[nodiscard]] Result<Version*> version(std::string_view address);
    void retire(Version& version);

    Workspace& workspace_;
    const std::string& uri_;
    std::map<std::string, Version, std::less<>> prefabs_;
    std::vector<PrefabLink> retired_; ///< they own the types of components whose module is missing
    std::vector<Snapshot> type_owners_;
    std::set<std::string> missing_; ///< the URIs that `asset` has given
    bool has_late_assets_ = false;
    std::uint64_t seen_inventory_ = 0;
};

} // namespace galley::editor
