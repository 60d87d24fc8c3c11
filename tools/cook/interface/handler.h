#pragma once

#include "cook/interface/context.h"

#include <galley/core/function_ref.h>

namespace galley {

/// A table of settings, such as `texture` in `texture.mips = false`. Handlers may share one.
struct SettingsSection {
    std::string_view name;
    const TypeInfo* type = nullptr;

    /// Optional: an object of the fields whose defaults are different for `target`.
    DataNode (*defaults_for)(std::string_view target) = nullptr;
};

/// A place where a source names another file. It does not cover a `#fragment` that follows.
struct WrittenPath {
    std::string path;          ///< as given to `Context::find`, or a `Reference`'s address
    Position position = {};    ///< where `spelling` starts, counted as in `decode_text`'s result
    std::string spelling = {}; ///< the text that says `path`; empty if it cannot be rewritten
    std::string place = {};    ///< for a person, where a position says nothing: `images[2].uri`
    std::string fallback = {}; ///< what the processor tries if `path` finds nothing
    std::string pattern = {};  ///< if there is one, `path` is the folder given to `Context::list`
};

/// What `Handler::list_paths` may go by.
struct SourceToList {
    Bytes bytes;
    SourceLimits limits;
    const TypeRegistry& types;
    const DataNode& settings; ///< the handler's sections by name, complete
};

/// The first 64 KiB of a file, and the size of all of it.
struct FileHead {
    Bytes bytes;
    std::uint64_t size = 0;
};

/// Gives the head of one more file at each call, valid until the next, and then nothing.
using NextInput = FunctionRef<std::optional<FileHead>()>;

/// Ties file extensions to a processor, and tells the engine all that shapes the processor's output
/// besides what it learns from its context.
struct Handler {
    std::string_view name;      ///< what `processor = "..."` says
    std::uint16_t version = 1;  ///< goes into the header of each cooked file
    std::string_view code_hash; ///< from `galley_code_hash()` in the processor's CMakeLists.txt
    std::string libraries = {}; ///< the versions of libraries and tools that shape its bytes

    std::vector<std::string_view> extensions = {}; ///< in lower case, without the dot

    /// Optional: extensions of which it takes only the files that it `claims`, ahead of any handler
    /// that takes them all. `head` is a file's first 64 KiB, and may be anything.
    std::vector<std::string_view> shared_extensions = {};
    bool (*claims)(Bytes head) = nullptr;

    std::vector<SettingsSection> settings = {};
    std::vector<AssetType> types = {}; ///< all that it may emit

    bool keeps_extension = false;    ///< whether addresses keep the source's extension
    bool isolated = false;           ///< whether it runs in a worker process
    bool takes_empty_source = false; ///< otherwise the engine refuses one for it

    /// Whether an output that equals an earlier one of its action, and refers to nothing, is an
    /// alias of that one in the catalog and has no file of its own.
    bool shares_equal_outputs = false;

    /// Optional: the processor may emit nothing. The source is then no asset, for this reason.
    std::string_view no_output_means = {};

    /// Optional: whether a file that has one of `extensions` is plainly another program's, and no
    /// broken one of ours. `galley init` has those passed through raw.
    bool (*is_foreign)(Bytes head) = nullptr;

    /// The processor. An error that it returns is reported against the source. An isolated handler
    /// needs one only in the worker, so that no other program has to link its libraries.
    Result<void> (*process)(Context& context) = nullptr;

    /// Optional: about how much memory the processor will need at its peak, source and outputs
    /// included, judged by the source's first 64 KiB, its size, and all sections of its settings.
    std::uint64_t (*estimate_memory)(Bytes head, std::uint64_t size,
                                     const DataNode& settings) = nullptr;

    /// Optional, in place of that, for a small source whose work lies in the files that it names:
    /// those that the paths from `list_paths` find, in their order.
    std::uint64_t (*estimate_from_inputs)(Bytes source, NextInput next_input) = nullptr;

    /// Optional: the role that a file's name suggests, or "auto" to leave it to the processor. A
    /// handler that has this has a `role` in its first section. The engine puts the guess there
    /// when the setting is "auto", and cooks the source once more for each other role that a
    /// reference names.
    std::string_view (*guess_role)(std::string_view file_name) = nullptr;

    /// Optional: every path in a source, so that `galley mv` can keep them true.
    Result<std::vector<WrittenPath>> (*list_paths)(const SourceToList& source) = nullptr;

    /// Optional: the text that says `path` in place of `old_spelling`. Without it, `path` itself.
    std::string (*spell_path)(std::string_view path, std::string_view old_spelling) = nullptr;

    /// The one of `types` that has `code`, or null.
    [[nodiscard]] const AssetType* type_named(TypeCode code) const;
};

} // namespace galley
