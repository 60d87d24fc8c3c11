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
// a std::string, an AssetRef, an Entity, a described enum or struct, or a std::vector, std::array
// or std::optional of those. A struct must be copyable, and may not contain itself. Members that
// are not described are neither saved nor loaded.
#pragma once

#include <galley/data/data_node.h>
#include <galley/data/type_info.h>

#include <array>
#include <new>

namespace galley {

/// The descriptor of `T`: made on first use, from any thread, and never changed.
template <class T>
[[nodiscard]] const TypeInfo& type_of();

namespace detail {

void add_field(TypeInfo& owner, std::string_view name, std::string_view doc, const TypeInfo& type,
               NumberRange range, const void* sample, const void* member);
void add_value(TypeInfo& owner, std::string_view name, std::int64_t value, std::string_view doc);
void add_former_name(TypeInfo& owner, std::string_view name);
TypeInfo bare_type(TypeInfo::Kind kind, std::size_t size, std::size_t alignment, bool plain,
                   const TypeInfo::Lifetime& lifetime);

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

    /// A name that the last field once had; or the type, before the first field. Documents and
    /// records that use it are still read.
    StructType& formerly(std::string_view name) {
        detail::add_former_name(*type_, name);
        return *this;
    }

    /// Makes this the version after `Previous`, a described copy of the struct as it was. For a
    /// change of meaning: adding, removing and renaming fields need no new version.
    template <class Previous>
    StructType& succeeds(Migration migrate) {
        type_->previous = &type_of<Previous>();
        type_->version = type_->previous->version + 1;
        type_->migrate = migrate;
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
TypeInfo bare_type(TypeInfo::Kind kind) {
    using Type = const TypeInfo&;
    return bare_type(
        kind, sizeof(T), alignof(T), std::is_trivially_copyable_v<T>,
        {[](Type, void* at) { ::new (at) T(); },
         [](Type, void* at, const void* from) { ::new (at) T(*static_cast<const T*>(from)); },
         [](Type, void* at, void* from) { ::new (at) T(std::move(*static_cast<T*>(from))); },
         [](Type, void* at) { static_cast<T*>(at)->~T(); }});
}

template <class T>
TypeInfo container_type(TypeInfo::Kind kind, const TypeInfo::ItemAccess& items) {
    TypeInfo type = bare_type<T>(kind);
    type.element = &type_of<typename T::value_type>();
    type.items = items;
    return type;
}

template <class T>
std::size_t count_items(const TypeInfo& /*type*/, const void* all) {
    return static_cast<const T*>(all)->size();
}

template <class T>
const void* first_item(const TypeInfo& /*type*/, const void* all) {
    return static_cast<const T*>(all)->data();
}

template <class T>
TypeInfo outline(std::type_identity<T> /*tag*/) {
    using Kind = TypeInfo::Kind;
    if constexpr (std::is_same_v<T, bool>) {
        return bare_type<T>(Kind::boolean);
    } else if constexpr (std::is_integral_v<T>) {
        return bare_type<T>(std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer);
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return bare_type<T>(Kind::floating);
    } else if constexpr (std::is_same_v<T, std::string>) {
        return bare_type<T>(Kind::string);
    } else if constexpr (std::is_same_v<T, Entity>) {
        return bare_type<T>(Kind::entity);
    } else if constexpr (std::is_enum_v<T>) {
        // Compilers choose different integers for an enum that does not name one.
        static_assert(requires { T{0}; }, "use an enum class, or name the enum's integer type");
        TypeInfo type = bare_type<T>(Kind::enumeration);
        type.element = &type_of<std::underlying_type_t<T>>();
        EnumType<T> declaration(type);
        describe(declaration);
        return type;
    } else {
        TypeInfo type = bare_type<T>(Kind::structure);
        StructType<T> declaration(type);
        describe(declaration);
        return type;
    }
}

template <class Asset, EdgeKind Edge>
TypeInfo outline(std::type_identity<AssetRef<Asset, Edge>> /*tag*/) {
    TypeInfo type = bare_type<AssetRef<Asset, Edge>>(TypeInfo::Kind::asset);
    type.edge = Edge;
    if constexpr (std::is_void_v<Asset>) {
        type.asset_type = any_type;
    } else {
        type.asset_type = Asset::type().code;
    }
    return type;
}

template <class Item>
TypeInfo outline(std::type_identity<std::vector<Item>> /*tag*/) {
    static_assert(!std::is_same_v<Item, bool>, "the items of std::vector<bool> have no address");
    using T = std::vector<Item>;
    const auto resize = [](const TypeInfo&, void* all, std::size_t count) -> void* {
        return (*static_cast<T*>(all) = T(count)).data();
    };
    return container_type<T>(TypeInfo::Kind::vector, {count_items<T>, first_item<T>, resize});
}

template <class Item, std::size_t Length>
TypeInfo outline(std::type_identity<std::array<Item, Length>> /*tag*/) {
    static_assert(Length > 0);
    using T = std::array<Item, Length>;
    const auto resize = [](const TypeInfo&, void* all, std::size_t) -> void* {
        return static_cast<T*>(all)->data();
    };
    TypeInfo type =
        container_type<T>(TypeInfo::Kind::array, {count_items<T>, first_item<T>, resize});
    type.length = Length;
    return type;
}

template <class Item>
TypeInfo outline(std::type_identity<std::optional<Item>> /*tag*/) {
    static_assert(
        !std::is_same_v<Item, Entity> && !requires(Item item) { item.value_or(*item); },
        "a document could not tell which of the two is null");
    using T = std::optional<Item>;
    return container_type<T>(TypeInfo::Kind::optional,
                             {[](const TypeInfo&, const void* all) -> std::size_t {
                                  return *static_cast<const T*>(all) ? 1 : 0;
                              },
                              [](const TypeInfo&, const void* all) -> const void* {
                                  const T& optional = *static_cast<const T*>(all);
                                  return optional ? &*optional : nullptr;
                              },
                              [](const TypeInfo&, void* all, std::size_t count) -> void* {
                                  T& optional = *static_cast<T*>(all);
                                  if (count != 0) return &optional.emplace();
                                  optional.reset();
                                  return nullptr;
                              }});
}

} // namespace detail

template <class T>
const TypeInfo& type_of() {
    static const TypeInfo type = finish_type(detail::outline(std::type_identity<T>()));
    return type;
}

} // namespace galley
