// What a project adds to a program's toolset: the types and processors of its modules and plugins,
// and the types of its schema files.
//
// The cook and its workers each build this from the same add-ons, in the same order. Neither runs a
// library's code to do so, and an add-on is added whole or not at all.

#pragma once

#include "cook/extensions/manifest.h"
#include "cook/project/toolset.h"

#include <galley/data/type_store.h>

#include <functional>
#include <map>

namespace galley {

/// A module, a plugin or a schema file.
struct AddOn {
    std::string name;     ///< a plugin's folder's, or another's file's without suffix
    Library library = {}; ///< that of a schema file has a manifest and no files

    /// A plugin's extensions. A module has those that its processors name.
    std::optional<std::vector<std::string>> claims = {};

    /// Whether it could not be loaded, so that its files pass through raw.
    bool is_missing = false;

    /// "the plugin 'tiled'", or "the module 'harbor'".
    [[nodiscard]] std::string title() const;
};

class Extensions {
public:
    /// Runs the migration that the library of `add_on` has for the struct with `key`.
    using Migrate =
        std::function<void(const AddOn& add_on, std::string_view key, DataNode& fields)>;

    /// Why an add-on is missing. `cause` lacks the list of its files, which only a plan knows.
    struct Absence {
        Diagnostic cause;
        const AddOn* add_on = nullptr;
        bool is_awaited = false; ///< it is a module that is yet to be built
    };

    /// `base` must outlive it. Without `migrate`, old versions of a library's types are misread.
    explicit Extensions(const Toolset& base, Migrate migrate = {});
    Extensions(const Extensions&) = delete;
    Extensions& operator=(const Extensions&) = delete;
    ~Extensions();

    /// An error leaves all as it was. It has a place if the add-on is a schema file.
    [[nodiscard]] Result<void> add(AddOn add_on);

    /// Adds `add_on` as one that is missing.
    void add_absent(AddOn add_on, Diagnostic cause, bool is_awaited = false);

    /// Adds all the add-ons that another one's `description` has.
    [[nodiscard]] Result<void> add_described(Bytes description);
    [[nodiscard]] Buffer description() const;

    [[nodiscard]] const Toolset& base() const { return *base_; }
    [[nodiscard]] const Toolset& toolset() const { return toolset_; }
    [[nodiscard]] std::vector<const AddOn*> add_ons() const;
    [[nodiscard]] std::span<const Absence> absences() const { return absences_; }

    /// The add-on that `handler` is of or stands in for; null for a program's own.
    [[nodiscard]] const AddOn* add_on_of(const Handler& handler) const;

    /// Whether `handler` only passes through the files of an add-on that is missing.
    [[nodiscard]] bool stands_in(const Handler& handler) const;

    /// What takes the files of a processor that nobody has, while an add-on is missing; or null.
    [[nodiscard]] const Handler* stand_in_for(std::string_view processor) const;

    /// Every handler that claims `extension`, if there are several.
    [[nodiscard]] std::vector<const Handler*> rivals_for(std::string_view extension) const;

    /// The type of payload that the program or any add-on has under `code`.
    [[nodiscard]] std::optional<AssetType> payload_type(TypeCode code) const;

    /// Whether a module is yet to be built.
    [[nodiscard]] bool awaits_types() const;

    /// Of the code of the libraries called `name`.
    [[nodiscard]] Digest hash_of(std::string_view name) const;

    /// The files that all this was made from, and those whose absence mattered.
    std::vector<StampedFile> files;

    /// `Probe::news`, for a cook to keep.
    std::map<std::string, Buffer> news;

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

/// The program's own toolset, from which `toolset` was made.
[[nodiscard]] const Toolset* base_of(const Toolset* toolset);

} // namespace galley
