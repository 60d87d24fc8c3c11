// What is known of a type at run time. A descriptor is plain data (sizes, offsets, defaults), so
// the code that walks values exists once instead of once for each type, and a descriptor need not
// come from a C++ declaration. <galley/data/type.h> makes one from a struct or an enum, and
// <galley/data/type_store.h> from data.
#pragma once

#include <galley/core/function_ref.h>
#include <galley/core/hash.h>
#include <galley/data/data_node.h>
#include <galley/data/references.h>

#include <limits>

namespace galley {

struct TypeInfo;

/// The numbers that a field takes, both ends included. In a container it holds for each item.
struct NumberRange {
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();
};

/// A member of a struct.
struct FieldInfo {
    std::string name;
    std::string doc;
    const TypeInfo* type = nullptr;
    std::size_t offset = 0; ///< in bytes from the start of the struct
    NumberRange range = {};
    DataNode default_value = {};
    std::vector<std::string> former_names = {}; ///< are read, and never written
};

/// A value of an enum and the word for it. Of several words for one value, the first is written.
struct EnumValue {
    std::string name;
    std::int64_t value = 0;
    std::string doc = {};
};

/// Turns the fields of a struct's previous version into its own. `fields` is an object, checked
/// against that version. Any field may be absent, since an override gives only what it changes.
/// Afterwards, those of the previous version that this one lacks are dropped.
using Migration = void (*)(DataNode& fields);

/// A `Migration` that a plain function cannot be, such as a script's.
class Migrator {
public:
    virtual ~Migrator() = default;

    /// Any thread that reads a value may call.
    virtual void migrate(DataNode& fields) const = 0;
};

/// The key under which a document gives a struct's version. Without it, the version is 1.
inline constexpr std::string_view version_key = "_version";

/// The run-time descriptor of a type. What it points to must outlive it.
struct TypeInfo {
    /// The numbers are part of every signature and never change.
    enum class Kind : std::uint8_t {
        boolean = 0,
        signed_integer = 1,
        unsigned_integer = 2,
        floating = 3,
        string = 4,
        enumeration = 5,
        vector = 6,
        array = 7,
        optional = 8,
        structure = 9,
        asset = 10,  ///< an `AssetRef`, which is a `std::string` in memory
        entity = 11, ///< an `Entity`
    };

    /// Begins and ends values in raw memory. `copy` and `move` construct.
    struct Lifetime {
        void (*construct)(const TypeInfo& type, void* at) = nullptr;
        void (*copy)(const TypeInfo& type, void* at, const void* from) = nullptr;
        void (*move)(const TypeInfo& type, void* at, void* from) = nullptr;
        void (*destroy)(const TypeInfo& type, void* at) = nullptr;
    };

    /// Reaches the items of a vector, an array or an optional, which lie side by side.
    struct ItemAccess {
        std::size_t (*count)(const TypeInfo& type, const void* container) = nullptr;
        const void* (*first)(const TypeInfo& type, const void* container) = nullptr;

        /// Returns the first item. Those of a vector or an optional have their defaults afterwards.
        void* (*resize)(const TypeInfo& type, void* container, std::size_t count) = nullptr;
    };

    Kind kind = Kind::structure;
    std::string name = {};     ///< as declared, or such as "u32" and "vector<string>"
    std::size_t size = 0;      ///< of a value, in bytes
    std::size_t alignment = 1; ///< of a value
    bool plain = false;        ///< whether `memcpy` may copy a value, and none needs destroying
    Lifetime lifetime = {};

    std::vector<FieldInfo> fields = {}; ///< of a struct
    std::vector<EnumValue> values = {}; ///< of an enum
    const TypeInfo* element = nullptr;  ///< a container's item, or the integer under an enum
    std::size_t length = 0;             ///< of an array
    ItemAccess items = {};              ///< of a container
    TypeCode asset_type = {};           ///< what an asset reference points at
    EdgeKind edge = EdgeKind::hard;     ///< when the game needs that

    std::vector<std::string> former_names = {}; ///< by which a registry also finds it
    std::uint32_t version = 1;                  ///< of a struct
    const TypeInfo* previous = nullptr;         ///< the version before, if it can still be read
    Migration migrate = nullptr;                ///< from `previous`
    const Migrator* migrator = nullptr;         ///< in place of `migrate`

    // The rest follows from the above: see `finish_type`.

    /// Changes with the shape: the names, order and types of fields, the words and numbers of
    /// enums, and the version. Not with the type's own name, docs, ranges, defaults, the compiler
    /// or the platform.
    Digest signature = {};

    /// Changes with all that decides how a document is read, but for the code of a migration: the
    /// signature, names, ranges, defaults and previous versions.
    Digest definition = {};

    /// What `complete` starts from. For a struct, an object with every field.
    DataNode defaults = {};

    std::size_t least_record_size = 0; ///< in bytes; never 0
    bool packed = false;               ///< whether its record is the bytes that it has in memory

    /// Whether `word` is its name or one of its former names.
    [[nodiscard]] bool answers_to(std::string_view word) const;

    /// The field that is or was called `key`, or null.
    [[nodiscard]] const FieldInfo* field(std::string_view key) const;
};

/// `type` with what follows from the rest filled in, its name included unless it is a struct or an
/// enum.
[[nodiscard]] TypeInfo finish_type(TypeInfo type);

/// Checks `partial` against `type` and gives its canonical form: migrated to today's version, with
/// every field in the order of declaration, each number in its field's kind and precision.
/// Documents that mean the same value give equal nodes. An error has the position of the key or
/// value at fault, and names it starting from `path`, as in `texture.mips`.
[[nodiscard]] Result<DataNode> complete(const TypeInfo& type, const DataNode& partial,
                                        std::string_view path = {});

/// The value of `type` at `value`, in canonical form. `name_entity` says how to write an entity
/// other than none; without it, that is its id.
[[nodiscard]] DataNode to_node(const TypeInfo& type, const void* value,
                               std::optional<FunctionRef<DataNode(Entity)>> name_entity = {});

/// Sets the value of `type` at `value` to `canonical`, which must come from `complete`.
void assign(const TypeInfo& type, const DataNode& canonical, void* value);

/// `complete`, then `assign`. After an error the value is untouched.
[[nodiscard]] Result<void> from_node(const TypeInfo& type, const DataNode& node, void* value,
                                     std::string_view path = {});

/// What a value may be, for messages and manuals: "true or false", "an integer from 1 to 16".
[[nodiscard]] std::string allowed_values(const TypeInfo& type, NumberRange range = {});

/// Types by name.
class TypeRegistry {
public:
    /// `type` must outlive the registry. Adding it again does nothing; adding another type that has
    /// or had one of its names is an error.
    [[nodiscard]] Result<void> add(const TypeInfo& type);

    /// The type that is or was called `name`, or null.
    [[nodiscard]] const TypeInfo* find(std::string_view name) const;

    /// Every type, sorted by name.
    [[nodiscard]] std::span<const TypeInfo* const> types() const { return types_; }

private:
    std::vector<const TypeInfo*> types_;
};

} // namespace galley
