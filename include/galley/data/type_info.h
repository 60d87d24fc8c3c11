// What is known of a type at run time. A descriptor is plain data (sizes, offsets, defaults), so
// the code that walks values exists once instead of once for each type, and a descriptor need not
// come from a C++ declaration. <galley/data/type.h> makes one from a struct or an enum.
#pragma once

#include <galley/core/hash.h>
#include <galley/data/data_node.h>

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
};

/// A value of an enum and the word for it. Of several words for one value, the first is written.
struct EnumValue {
    std::string name;
    std::int64_t value = 0;
    std::string doc = {};
};

/// The run-time descriptor of a type. The descriptors that it points to must outlive it.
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
    };

    /// Reaches the items of a vector, an array or an optional, which lie side by side.
    struct ItemAccess {
        std::size_t (*count)(const void* container) = nullptr;
        const void* (*first)(const void* container) = nullptr;
        void* (*resize)(void* container, std::size_t count) = nullptr; ///< returns the first item
    };

    Kind kind = Kind::structure;
    std::string name = {}; ///< as declared, or such as "u32" and "vector<string>"
    std::size_t size = 0;  ///< of a value, in bytes

    /// Changes with the shape: the names, order and types of fields, and the words and numbers of
    /// enums. Not with the type's own name, docs, ranges, defaults, the compiler or the platform.
    Digest signature = {};

    std::vector<FieldInfo> fields = {}; ///< of a struct
    std::vector<EnumValue> values = {}; ///< of an enum
    const TypeInfo* element = nullptr;  ///< a container's item, or the integer under an enum
    std::size_t length = 0;             ///< of an array
    ItemAccess items = {};              ///< of a container

    /// What `complete` starts from. For a struct, an object with every field.
    DataNode defaults = {};
};

/// `type` with what follows from the rest filled in: its signature, its defaults and, unless it is
/// a struct or an enum, its name.
[[nodiscard]] TypeInfo finish_type(TypeInfo type);

/// Checks `partial` against `type` and gives its canonical form: every field, in the order of
/// declaration, each number in its field's kind and precision. Documents that mean the same value
/// give equal nodes. An error has the position of the key or value at fault; its message names that
/// value starting from `path`, as in `texture.mips`.
[[nodiscard]] Result<DataNode> complete(const TypeInfo& type, const DataNode& partial,
                                        std::string_view path = {});

/// The value of `type` at `value`, in canonical form.
[[nodiscard]] DataNode to_node(const TypeInfo& type, const void* value);

/// Sets the value of `type` at `value` to what `complete` makes of `node`. After an error it is
/// untouched.
[[nodiscard]] Result<void> from_node(const TypeInfo& type, const DataNode& node, void* value,
                                     std::string_view path = {});

/// What a value may be, for messages and manuals: "true or false", "an integer from 1 to 16".
[[nodiscard]] std::string allowed_values(const TypeInfo& type, NumberRange range = {});

/// Types by name.
class TypeRegistry {
public:
    /// `type` must outlive the registry. Adding it again does nothing; adding another type of the
    /// same name is an error.
    [[nodiscard]] Result<void> add(const TypeInfo& type);

    /// The type called `name`, or null.
    [[nodiscard]] const TypeInfo* find(std::string_view name) const;

    /// Every type, sorted by name.
    [[nodiscard]] std::span<const TypeInfo* const> types() const { return types_; }

private:
    std::vector<const TypeInfo*> types_;
};

} // namespace galley
