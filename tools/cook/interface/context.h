// A processor is a pure function of what it learns through its context. Every call here is
// recorded, and the records are the cache's key, so an input cannot be forgotten: a processor that
// opens a file, reads the clock or asks the environment by itself breaks the one rule.
//
// Paths are taken as the source spells them: relative to its folder with `/`, as a URI such as
// `game:/art/wood.png`, or as `:/art/wood.png` from the root of the source's own mount. They are
// recorded that way, so that a copy of the source in another folder gets that folder's files. No
// path reaches outside the project's mounts.

#pragma once

#include "cook/interface/tool_runner.h"

#include <galley/core/diagnostic.h>
#include <galley/data/type.h>
#include <galley/formats/asset_type.h>
#include <galley_internal/core/uri.h>

#include <optional>

namespace galley {

class JobSystem;

/// Another asset, named by the path of its source, or by an address without fragment, such as
/// `assets:/Game/Boats/Ferry`, which means whichever source has it.
struct Reference {
    std::string path;          ///< empty for the source that is being cooked
    std::string fragment = {}; ///< `mesh/Hull`; `role/normal`; empty for the default one
    Position position = {};    ///< where the source says so, for diagnostics
};

/// What a lenient look-up found.
struct Found {
    std::string path;  ///< ready for `read`, `require` and `refer`
    bool exact = true; ///< false if the name had to be mended, which deserves a warning
};

/// The files in one folder, or below it, that a pattern matches.
struct Listing {
    Found folder;                        ///< empty or ending in `/`, so that a name can follow it
    std::vector<std::string> names = {}; ///< paths from there, in byte order
};

/// The project's limits that processors enforce. A refusal names the setting.
struct SourceLimits {
    std::uint32_t image_side = 32768;      ///< `limits.image_side`
    std::uint32_t document_nesting = 1024; ///< `limits.document_nesting`
    std::uint32_t prefab_nesting = 64;     ///< `limits.prefab_nesting`
    std::uint32_t entities = 10'000'000;   ///< `limits.entities`
    std::uint32_t include_nesting = 64;    ///< `limits.include_nesting`
    std::uint32_t shader_variants = 4096;  ///< `limits.shader_variants`
};

/// The key in `[limits]` of each of them.
inline constexpr std::pair<std::string_view, std::uint32_t SourceLimits::*> source_limit_keys[] = {
    {"image_side", &SourceLimits::image_side},
    {"document_nesting", &SourceLimits::document_nesting},
    {"prefab_nesting", &SourceLimits::prefab_nesting},
    {"entities", &SourceLimits::entities},
    {"include_nesting", &SourceLimits::include_nesting},
    {"shader_variants", &SourceLimits::shader_variants},
};

/// What a memoized step gives. Diagnostics are cached with it; the caller reports them.
struct StepOutput {
    Buffer bytes;
    std::vector<Diagnostic> diagnostics = {};
};

/// A costly inner part of a processor. A plain function, so that it sees nothing but its inputs.
struct Step {
    std::string_view name;
    Result<StepOutput> (*run)(std::span<const Bytes> inputs, JobSystem& jobs);
};

/// A processor's only way to the world. Bytes that it gives out live as long as it does. Only
/// `memoize`, `run_tool`, `jobs` and `limits` may be called from the processor's own jobs.
///
/// `run_tool` records the program's hash, and answers from the cache if any asset has made the same
/// call before.
class Context : public ToolRunner {
public:
    /// The content of the source that is being cooked.
    [[nodiscard]] virtual Bytes source() = 0;

    /// The source's file name, without folder. Who asks is cooked again when it is renamed.
    [[nodiscard]] virtual std::string_view source_name() = 0;

    /// One of the handler's sections of settings: every field, already validated.
    [[nodiscard]] virtual const DataNode& section(std::string_view name) = 0;

    /// The same, as the type that the handler declared for it.
    template <class Settings>
    [[nodiscard]] Settings settings(std::string_view name) {
        return *from_node<Settings>(section(name));
    }

    /// Another file. The error is `not_found` if it is absent, which is an input like any other.
    [[nodiscard]] virtual Result<Bytes> read(std::string_view path) = 0;

    /// The file that `name` means to a person: as it is spelled; then with `\` for `/` and in any
    /// letter case; then, for a path from another machine, by its last parts beside the source.
    /// Each of `search_folders` is tried in turn after the source's own folder.
    [[nodiscard]] virtual std::optional<Found>
    find(std::string_view name, std::span<const std::string> search_folders = {}) = 0;

    /// What `pattern` matches in `folder`, in any letter case. `folder` is empty or ends in a
    /// slash, has no wildcards, and is looked for as leniently as by `find`; one that is absent
    /// holds nothing. The source itself, sidecars and editors' droppings are left out. The only
    /// error is a malformed pattern.
    [[nodiscard]] virtual Result<Listing> list(std::string_view folder,
                                               std::string_view pattern) = 0;

    /// A registered type, or null.
    [[nodiscard]] virtual const TypeInfo* type(std::string_view name) = 0;

    /// The names of all registered types, sorted. Who asks is cooked again when any comes or goes,
    /// so ask only to make a suggestion.
    [[nodiscard]] virtual std::vector<std::string> type_names() = 0;

    /// Whether a module of the game is yet to be built, so that an unknown type deserves only a
    /// warning.
    [[nodiscard]] virtual bool awaits_types() { return false; }

    /// Says that code of the project's library `name` has run, such as a type's migration.
    virtual void note_library(std::string_view /*name*/) {}

    /// Another asset's cooked payload. Return any error as it is: after `pending`, the processor is
    /// run again from the start once the asset is done.
    [[nodiscard]] virtual Result<Bytes> require(const Reference& asset) = 0;

    /// Says that the next output to be emitted needs `asset` in the game, and gives its address.
    /// A target that is missing or of another type is reported by the engine, after the cook, and
    /// does not fail this action. The only error is a path that cannot name a source.
    [[nodiscard]] virtual Result<AssetUri> refer(const Reference& asset, TypeCode type,
                                                 EdgeKind kind) = 0;

    /// The result of `step` on `inputs`, from the cache if any asset has asked for it before.
    [[nodiscard]] virtual Result<StepOutput> memoize(const Step& step,
                                                     std::span<const Bytes> inputs) = 0;

    /// The file that the program wrote. Its own file, its scripts and variables, the source's path
    /// and all that its depfile lists are recorded. What it prints is reported.
    [[nodiscard]] virtual Result<Buffer> run_command(const CommandCall& /*call*/) {
        return Error{ErrorCode::unsupported, "no command can be run here"};
    }

    /// An output, of one of the handler's types. There must be at least one, and no two whose
    /// names differ only in case.
    virtual void emit(std::string_view fragment, TypeCode type, Buffer payload) = 0;

    /// A warning, or an error that fails the action. `file` is empty for the source, or a path as
    /// given to `read`.
    virtual void report(Diagnostic diagnostic) = 0;

    /// For a processor that learns only now that it needs more memory than its handler estimated.
    /// The error is `pending`: it runs again once that much is granted. In a worker process, which
    /// has a limit of its own, nothing happens.
    [[nodiscard]] virtual Result<void> need_memory(std::uint64_t /*bytes*/) { return {}; }

    /// For spreading one large asset over the cores. The output may not depend on how many there
    /// are.
    [[nodiscard]] virtual JobSystem& jobs() = 0;

    /// Who asks is cooked again when any of them changes.
    [[nodiscard]] virtual SourceLimits limits() = 0;

    /// For a processor that runs a library whose rounding differs between machines. Who asks shares
    /// its outputs only with machines of this class. A memoized step must take it as an input.
    [[nodiscard]] virtual std::string cpu_class() = 0;
};

} // namespace galley
