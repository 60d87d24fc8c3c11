#pragma once

#include "cook/project/claims.h"
#include "cook/project/recipe.h"

#include <deque>
#include <set>

namespace galley {

/// What is to become of one file.
struct Source {
    const SourceFile* file = nullptr; ///< null only if it is `Skip::gone`
    Skip skip = Skip::none;
    const Settings* settings = nullptr;
    const Recipe* recipe = nullptr;      ///< null only if it is skipped or has a problem
    const Diagnostic* problem = nullptr; ///< why it fails before its processor can run
    std::string address;                 ///< the text of an `AssetUri`; empty if it is skipped

    [[nodiscard]] bool is_asset() const { return skip == Skip::none; }
    [[nodiscard]] bool is_builtin() const { return galley::is_builtin(file->uri); }
};

/// What `Plan::revise` has done.
struct Revision {
    /// A source that was planned again, since it or its sidecar has changed.
    struct Replanned {
        const Source* source = nullptr;
        std::string uri;
        std::string old_address; ///< empty if it was no asset
        bool differs = false;    ///< to those who name it: in skip, address, processor or role
    };

    std::vector<FileChange> files;
    std::vector<Replanned> sources;
    std::set<const SourceFolder*> reordered; ///< their files have moved in memory
};

/// A project's files, with the rules and sidecars for one flavor applied to them. May be used from
/// several threads, but for `revise`.
class Plan {
public:
    /// `project` must outlive the plan.
    Plan(const Project& project, Flavor flavor, JobSystem& jobs, Memory memory = Memory::trusted);

    /// The plan that there would be if the mounts held `folders`.
    Plan(const Project& project, Flavor flavor, SourceFolders folders, JobSystem& jobs);

    ~Plan();

    /// Looks again at the files at `paths`, at a cost in step with their number. Each source stays
    /// where it is. Nothing if that cannot give what a new plan would, or would be no quicker; this
    /// one is then of no more use.
    [[nodiscard]] std::optional<Revision> revise(const std::set<std::string>& paths);

    [[nodiscard]] const Project& project() const { return *project_; }
    [[nodiscard]] const Flavor& flavor() const { return flavor_; }
    [[nodiscard]] const SourceTree& tree() const { return tree_; }
    [[nodiscard]] const Claims& claims() const { return claims_; }

    /// One for each of `tree().files()`.
    [[nodiscard]] std::span<const Source> sources() const { return sources_; }

    /// What is wrong with no asset in particular.
    [[nodiscard]] std::span<const Diagnostic> diagnostics() const { return diagnostics_; }

    /// Each set of sources that have one address, letter case aside.
    [[nodiscard]] std::span<const std::vector<const Source*>> collisions() const {
        return collisions_;
    }

    /// The source at `uri`, if it is an asset; or null.
    [[nodiscard]] const Source* asset_at(std::string_view uri) const;

    /// Why `file`, which need not be listed, is no asset.
    [[nodiscard]] Skip skip_of(const SourceFile& file) const;

    /// The asset that has exactly `address`, which is without fragment; or null. Of several, all of
    /// which have a problem then, the first.
    [[nodiscard]] const Source* asset_with_address(std::string_view address) const;

    /// The address of the asset at `uri`, or the one that it would have if the file were there.
    [[nodiscard]] std::string address_of(std::string_view uri) const;

    /// What the rules say of a file at `uri`, which need not exist.
    [[nodiscard]] Settings settings_by_rules(std::string_view uri) const;

    /// The handler that takes `file`, a listed one, unless a rule names another; or null.
    [[nodiscard]] const Handler* usual_handler(const SourceFile& file) const;

    /// The settings that `handler` would cook `source` with, even if it is skipped.
    [[nodiscard]] const DataNode& settings_for(const Source& source, const Handler& handler) const;

    /// The recipe for `source` in another role; an error if there is no such role.
    [[nodiscard]] Result<const Recipe*> recipe_in_role(const Source& source,
                                                       std::string_view role) const;

private:
    class Resolver;
    struct Reviser;

    void resolve_sources(JobSystem& jobs);
    void find_collisions(std::span<const std::uint64_t> address_hashes);
    void warn_if_orphan(const SourceFile& file);
    [[nodiscard]] bool look_again(const std::set<std::string>& paths, Revision& revision);
    [[nodiscard]] bool plan_again(const std::string& uri, const SourceFolder& folder,
                                  Revision& revision);
    [[nodiscard]] bool replace(std::size_t index, std::string uri, Source now, Revision& revision);
    [[nodiscard]] bool claim_address(const Source& source);

    const Project* project_;
    Flavor flavor_;
    SourceTree tree_;
    mutable Claims claims_;
    mutable RecipeBook recipes_;
    std::vector<Source> sources_;
    std::vector<Diagnostic> diagnostics_;
    std::vector<std::vector<const Source*>> collisions_;

    /// An open-addressed table of the first source with each address, letter case aside, as its
    /// index plus one.
    std::vector<std::uint32_t> by_address_;

    // What the sources point to.
    std::mutex mutex_;
    std::deque<Settings> settings_;
    std::deque<Diagnostic> problems_;

    std::unique_ptr<Reviser> reviser_;
    std::size_t room_ = 0; ///< how many more sources, addresses and settings revisions may add
};

/// The address that the source at `uri` has unless a setting gives it another.
[[nodiscard]] std::string default_address(std::string_view uri, bool keep_extension);

} // namespace galley
