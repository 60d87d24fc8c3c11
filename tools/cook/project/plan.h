#pragma once

#include "cook/project/claims.h"
#include "cook/project/recipe.h"

#include <deque>

namespace galley {

/// What is to become of one file.
struct Source {
    const SourceFile* file = nullptr;
    Skip skip = Skip::none;
    const Settings* settings = nullptr;
    const Recipe* recipe = nullptr;      ///< null only if it is skipped or has a problem
    const Diagnostic* problem = nullptr; ///< why it fails before its processor can run
    std::string address;                 ///< the text of an `AssetUri`; empty if it is skipped

    [[nodiscard]] bool is_asset() const { return skip == Skip::none; }
    [[nodiscard]] bool is_builtin() const { return galley::is_builtin(file->uri); }
};

/// A project's files, with the rules and sidecars for one flavor applied to them. May be used from
/// several threads.
class Plan {
public:
    /// `project` must outlive the plan.
    Plan(const Project& project, Flavor flavor, JobSystem& jobs, Memory memory = Memory::trusted);

    /// The plan that there would be if the mounts held `folders`.
    Plan(const Project& project, Flavor flavor, SourceFolders folders, JobSystem& jobs);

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

    /// The handler that takes `file`, a listed one, unless a rule names another; or null.
    [[nodiscard]] const Handler* usual_handler(const SourceFile& file) const;

    /// The settings that `handler` would cook `source` with, even if it is skipped.
    [[nodiscard]] const DataNode& settings_for(const Source& source, const Handler& handler) const;

    /// The recipe for `source` in another role; an error if there is no such role.
    [[nodiscard]] Result<const Recipe*> recipe_in_role(const Source& source,
                                                       std::string_view role) const;

private:
    class Resolver;

    void resolve_sources(JobSystem& jobs);
    void find_collisions(std::span<const std::uint64_t> address_hashes);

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
};

/// The address that the source at `uri` has unless a setting gives it another.
[[nodiscard]] std::string default_address(std::string_view uri, bool keep_extension);

} // namespace galley
