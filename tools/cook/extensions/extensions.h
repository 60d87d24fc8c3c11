// What a project adds to a program's toolset: the types and processors of its modules and plugins,
// and the types of its schema files.
//
// The cook and its workers each build this from the same pieces, in the same order. Neither runs a
// library's code to do so, and a piece is added whole or not at all.

#pragma once

#include "cook/extensions/manifest.h"
#include "cook/project/toolset.h"

#include <galley/data/type_store.h>

#include <deque>
#include <functional>

namespace galley {

/// A module, a plugin or a schema file.
struct Piece {
    std::string name;     ///< a plugin's folder's, or another's file's without suffix
    Library library = {}; ///< that of a schema file has a manifest and no files

    /// A plugin's extensions. A module has those that its processors name.
    std::optional<std::vector<std::string>> claims = {};

    /// Whether it could not be loaded, so that its files pass through raw.
    bool is_missing = false;
};

class Extensions {
public:
    /// Runs the migration that the library of `piece` has for the struct with `key`.
    using Migrate = std::function<void(const Piece& piece, std::string_view key, DataNode& fields)>;

    /// Why a piece is missing. `cause` lacks the list of its files, which only a plan knows.
    struct Absence {
        Diagnostic cause;
        const Piece* piece = nullptr;
        bool is_awaited = false; ///< it is a module that is yet to be built
    };

    /// `base` must outlive it. Without `migrate`, old versions of a library's types are misread.
    explicit Extensions(const Toolset& base, Migrate migrate = {});
    Extensions(const Extensions&) = delete;
    Extensions& operator=(const Extensions&) = delete;
    ~Extensions();

    /// An error leaves all as it was. It has a place if the piece is a schema file.
    [[nodiscard]] Result<void> add(Piece piece);

    /// Adds `piece` as one that is missing.
    void add_absent(Piece piece, Diagnostic cause, bool is_awaited = false);

    /// Adds all the pieces that another one's `description` has.
    [[nodiscard]] Result<void> add_described(Bytes description);
    [[nodiscard]] Buffer description() const;

    [[nodiscard]] const Toolset& base() const { return *base_; }
    [[nodiscard]] const Toolset& toolset() const { return toolset_; }
    [[nodiscard]] std::vector<const Piece*> pieces() const;
    [[nodiscard]] std::span<const Absence> absences() const { return absences_; }

    /// The piece that `handler` is of or stands in for; null for a program's own.
    [[nodiscard]] const Piece* piece_of(const Handler& handler) const;

    /// What takes the files of a processor that nobody has, while a piece is missing; or null.
    [[nodiscard]] const Handler* stand_in_for(std::string_view processor) const;

    /// Every handler that claims `extension`, if there are several.
    [[nodiscard]] std::vector<const Handler*> rivals_for(std::string_view extension) const;

    /// The type of payload that the program or any piece has under `code`.
    [[nodiscard]] std::optional<AssetType> payload_type(TypeCode code) const;

    /// Whether a module is yet to be built.
    [[nodiscard]] bool awaits_types() const;

    /// Of the code of the libraries called `name`.
    [[nodiscard]] Digest hash_of(std::string_view name) const;

    /// The files that all this was made from, and those whose absence mattered.
    std::vector<StampedFile> files;

private:
    struct Entry;

    [[nodiscard]] Result<void> add_code(Entry& entry, Toolset& toolset) const;
    void add_stand_in(Entry& entry, Toolset& toolset) const;
    void resolve_emitted_types();

    const Toolset* base_;
    Migrate migrate_;
    Toolset toolset_;
    std::vector<std::unique_ptr<Entry>> entries_;
    std::vector<Absence> absences_;
};

/// Whether `handler` only passes through the files of a piece that is missing.
[[nodiscard]] bool stands_in(const Handler& handler);

/// The program's own toolset, from which `toolset` was made.
[[nodiscard]] const Toolset& base_of(const Toolset& toolset);

} // namespace galley
