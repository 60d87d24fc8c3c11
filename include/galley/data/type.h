// Declares a plain struct or enum to Galley, by a function `describe` in the type's own namespace:
//
//     enum class Paint : std::uint8_t { red, green };
//     inline void describe(EnumType<Paint>& type) {
//         type.name("Paint").value("red", Paint::red).value("green", Paint::green);
//     }
//
//     struct Buoy {
//         Paint paint = Paint::red;
//         float mass = 2;
//     };
//     inline void describe(StructType<Buoy>& type) {
//         type.name("Buoy")
//             .field("paint", &Buoy::paint, "The side of the channel that it marks.")
//             .field("mass", &Buoy::mass, "In kilograms.", {.min = 0, .max = 500});
//     }
//
// Defaults are the struct's own initialisers. A field may be a bool, an integer, a float, a double,
// a std::string, a described enum or struct, or a std::vector, std::array or std::optional of
// those. A struct may not contain itself.
#pragma once

#include <galley/data/data_node.h>
#include <galley/data/nearest.h>
#include <galley/data/type_info.h>

#include <array>

namespace galley {

/// The descriptor of `T`: made on first use, from any thread, and never changed.
template <class T>
[[nodiscard]] const TypeInfo& type_of();

namespace detail {

void add_field(TypeInfo& owner, std::string_view name, std::string_view doc, const TypeInfo& type,
               NumberRange range, const void* sample, const void* member);
void add_value(TypeInfo& owner, std::string_view name, std::int64_t value, std::string_view doc);
TypeInfo bare_type(TypeInfo::Kind kind, std::size_t size, const TypeInfo* element = nullptr,
                   TypeInfo::ItemAccess items = {}, std::size_t length = 0);

} // namespace detail

/// What `describe` fills in for the struct `T`.
template <class T>
class StructType {
public:
    /// Writes to `type`.
    explicit StructType(TypeInfo& type) : type_(&type) {}

    /// The stable name, by which documents and registries know the type.
    StructType& name(std::string_view name) {
        type_->name = name;
        return *this;
    }

    /// The next field, with its key in documents and a sentence for the manual.
    template <class Field, class Owner>
    StructType& field(std::string_view key, Field Owner::* member, std::string_view doc,
                      NumberRange range = {}) {
        detail::add_field(*type_, key, doc, type_of<Field>(), range, &sample_, &(sample_.*member));
        return *this;
    }

private:
    TypeInfo* type_;
    T sample_ = T();
};

/// What `describe` fills in for the enum `T`.
template <class T>
class EnumType {
public:
    /// Writes to `type`.
    explicit EnumType(TypeInfo& type) : type_(&type) {}

    /// The stable name, by which documents and registries know the type.
    EnumType& name(std::string_view name) {
        type_->name = name;
        return *this;
    }

    /// The word for `value` in documents.
    EnumType& value(std::string_view word, T value, std::string_view doc = {}) {
        detail::add_value(*type_, word, static_cast<std::int64_t>(value), doc);
        return *this;
    }

private:
    TypeInfo* type_;
};

/// `node` as a `T`; fields that it leaves out have their defaults. See `complete` for the errors.
template <class T>
[[nodiscard]] Result<T> from_node(const DataNode& node, std::string_view path = {}) {
    T value = T();
    GALLEY_TRY(from_node(type_of<T>(), node, &value, path));
    return value;
}

/// `value` in canonical form.
template <class T>
[[nodiscard]] DataNode to_node(const T& value) {
    return to_node(type_of<T>(), &value);
}

namespace detail {

template <class T>
TypeInfo outline(std::type_identity<T> /*tag*/) {
    using Kind = TypeInfo::Kind;
    if constexpr (std::is_same_v<T, bool>) {
        return bare_type(Kind::boolean, sizeof(T));
    } else if constexpr (std::is_integral_v<T>) {
        return bare_type(std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer,
                         sizeof(T));
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return bare_type(Kind::floating, sizeof(T));
    } else if constexpr (std::is_same_v<T, std::string>) {
        return bare_type(Kind::string, sizeof(T));
    } else if constexpr (std::is_enum_v<T>) {
        // Compilers choose different integers for an enum that does not name one.
        static_assert(requires { T{0}; }, "use an enum class, or name the enum's integer type");
        TypeInfo type =
            bare_type(Kind::enumeration, sizeof(T), &type_of<std::underlying_type_t<T>>());
        EnumType<T> declaration(type);
        describe(declaration);
        return type;
    } else {
        TypeInfo type = bare_type(Kind::structure, sizeof(T));
        StructType<T> declaration(type);
        describe(declaration);
        return type;
    }
}

template <class Item>
TypeInfo outline(std::type_identity<std::vector<Item>> /*tag*/) {
    static_assert(!std::is_same_v<Item, bool>, "the items of std::vector<bool> have no address");
    using T = std::vector<Item>;
    return bare_type(
        TypeInfo::Kind::vector, sizeof(T), &type_of<Item>(),
        {[](const void* all) { return static_cast<const T*>(all)->size(); },
         [](const void* all) -> const void* { return static_cast<const T*>(all)->data(); },
         [](void* all, std::size_t count) -> void* {
             return (*static_cast<T*>(all) = T(count)).data();
         }});
}

template <class Item, std::size_t Length>
TypeInfo outline(std::type_identity<std::array<Item, Length>> /*tag*/) {
    using T = std::array<Item, Length>;
    return bare_type(
        TypeInfo::Kind::array, sizeof(T), &type_of<Item>(),
        {[](const void*) { return Length; },
         [](const void* all) -> const void* { return static_cast<const T*>(all)->data(); },
         [](void* all, std::size_t) -> void* { return static_cast<T*>(all)->data(); }},
        Length);
}

template <class Item>
TypeInfo outline(std::type_identity<std::optional<Item>> /*tag*/) {
    using T = std::optional<Item>;
    return bare_type(
        TypeInfo::Kind::optional, sizeof(T), &type_of<Item>(),
        {[](const void* all) -> std::size_t { return *static_cast<const T*>(all) ? 1 : 0; },
         [](const void* all) -> const void* {
             const T& optional = *static_cast<const T*>(all);
             return optional ? &*optional : nullptr;
         },
         [](void* all, std::size_t count) -> void* {
             T& optional = *static_cast<T*>(all);
             optional.reset();
             return count == 0 ? nullptr : &optional.emplace();
         }});
}

} // namespace detail

template <class T>
const TypeInfo& type_of() {
    static const TypeInfo type = finish_type(detail::outline(std::type_identity<T>()));
    return type;
}

} // namespace galley
