// A processor is a pure function of what it learns through its context. Every call is recorded, and
// the records are the cache's key: one that opens a file, reads the clock or asks the environment
// by itself gives stale results. A path is relative to the source's folder, or a URI.
#pragma once

#include <galley/core/diagnostic.h>
#include <galley/data/type.h>
#include <galley/extension/abi.h>
#include <galley/formats/asset_type.h>

namespace galley::extension {

/// Another asset, by the path of its source or by its address.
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

/// One run of a program in `PATH` that turns one file into another. No shell is involved.
struct ToolCall {
    std::string program;
    std::vector<std::string> arguments; ///< one that equals either name becomes that file's path
    std::string input_name;
    std::string output_name;
    Bytes input;
};

/// A costly part of a processor. It is a plain function, so that it sees nothing but its inputs.
/// What it adds to `warnings` is cached with its output, and reported each time.
using Step = Result<Buffer> (*)(std::span<const Bytes> inputs, std::vector<Diagnostic>& warnings);

/// A processor's only way to the world. What it gives lasts until the processor returns. Only
/// `memoize`, `run_tool` and `report` may be called from within `parallel_for`.
class Context {
public:
    explicit Context(GalleyContext& table) : table_(&table) {}

    /// The content of the source.
    [[nodiscard]] Bytes source();

    /// Its name, without folder. Who asks is cooked again when it is renamed.
    [[nodiscard]] std::string_view source_name();

    /// The settings, as the type that the processor has declared for them.
    template <class Settings>
    [[nodiscard]] Settings settings() {
        return *from_node<Settings>(settings_tree());
    }

    /// Another file. The error is `not_found` if it is absent, which is an input like any other.
    [[nodiscard]] Result<Bytes> read(std::string_view path);

    /// The file that `name` means to a person: in any letter case, with either slash, in the
    /// source's folder and then in each of `search_folders`.
    [[nodiscard]] std::optional<Found> find(std::string_view name,
                                            std::span<const std::string> search_folders = {});

    /// The paths that a glob matches in `folder`, which is empty or ends in a slash.
    [[nodiscard]] Result<std::vector<std::string>> list(std::string_view folder,
                                                        std::string_view pattern);

    /// A registered type, whoever has registered it, as a schema whose last entry it is.
    [[nodiscard]] Result<DataNode> type(std::string_view name);

    /// Another asset's cooked payload. Return any error as it is: after `pending`, the processor is
    /// run again from the start once the asset is done.
    [[nodiscard]] Result<Bytes> require(const Reference& asset);

    /// Says that the next output needs `asset` in the game, and gives its address. A target that is
    /// missing or of another type is reported after the cook.
    [[nodiscard]] Result<std::string_view> refer(const Reference& asset, TypeCode type,
                                                 EdgeKind kind = EdgeKind::hard);

    /// What `step` gives for `inputs`, from the cache if any asset has asked for that before.
    [[nodiscard]] Result<Bytes> memoize(std::string_view name, Step step,
                                        std::span<const Bytes> inputs);

    /// The file that the program writes, from the cache likewise.
    [[nodiscard]] Result<Bytes> run_tool(const ToolCall& call);

    /// An output, of one of the processor's types. There must be at least one.
    void emit(std::string_view fragment, TypeCode type, Bytes payload);

    /// An output of the type `DAT`, read as a `.data` document of the registered `type` would be:
    /// its asset references are paths or addresses, and become edges.
    [[nodiscard]] Result<void> emit_data(std::string_view fragment, std::string_view type,
                                         DataNode value);
    template <class T>
    [[nodiscard]] Result<void> emit_data(std::string_view fragment, const T& value) {
        return emit_data(fragment, type_of<T>().name, to_node(value));
    }

    /// A warning, or an error that fails the asset. `file` is empty for the source, or a path as
    /// given to `read`.
    void report(const Diagnostic& diagnostic);

    /// Calls `body(begin, end)` for each range of `grain` indices below `count`, on the free cores.
    void parallel_for(std::size_t count, std::size_t grain,
                      FunctionRef<void(std::size_t, std::size_t)> body);

    /// For code that rounds differently on different machines, as libm's `pow` and `sin` do. Who
    /// asks shares its outputs only with machines of this class.
    [[nodiscard]] std::string_view cpu_class();

private:
    [[nodiscard]] DataNode settings_tree();
    [[nodiscard]] Result<void> check(GalleyStatus status);

    GalleyContext* table_;
};

/// Turns a source into assets, in a worker process.
struct Processor {
    std::string name; ///< for `processor = "..."` and for its settings; of a-z, 0-9 and `_`
    std::vector<std::string> extensions = {}; ///< of the files that it takes, without the dot
    std::vector<TypeCode> emits = {};         ///< all types that it may emit
    const TypeInfo* settings = nullptr;       ///< a struct, if it has any

    /// An error that it returns is reported against the source; further lines become notes.
    Result<void> (*process)(Context& context) = nullptr;

    std::uint16_t version = 1;       ///< goes into the header of each cooked file
    bool takes_empty_source = false; ///< otherwise the cook refuses one for it
};

} // namespace galley::extension
