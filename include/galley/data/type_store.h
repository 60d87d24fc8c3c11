// Types that no C++ declaration stands behind: those of a script, a schema file or a record.
//
//     TypeStore store;
//     const TypeInfo* cargo = *store.structure({
//         .name = "Cargo",
//         .fields = {{.name = "tonnes", .type = &type_of<float>(), .default_value = 2},
//                    {.name = "ports", .type = *store.vector_of(type_of<std::string>())}}});
#pragma once

#include <galley/data/type_info.h>

#include <memory>

namespace galley {

/// Makes and owns descriptors. They equal those of a C++ declaration of the same shape in all but
/// the layout in memory, and stay where they are while the store lives, moves included.
///
/// What it is given may be untrusted: a type that nests more than 64 deep, or that brings the sizes
/// of all its types past 1 MiB, is a `limit` error.
class TypeStore {
public:
    TypeStore();
    TypeStore(TypeStore&& other) noexcept;
    TypeStore& operator=(TypeStore&& other) noexcept;
    ~TypeStore();

    /// Containers of `item`, which must outlive the store or be one of its own.
    [[nodiscard]] Result<const TypeInfo*> vector_of(const TypeInfo& item);
    [[nodiscard]] Result<const TypeInfo*> array_of(const TypeInfo& item, std::size_t length);
    [[nodiscard]] Result<const TypeInfo*> optional_of(const TypeInfo& item);

    /// The type of an `AssetRef`.
    [[nodiscard]] Result<const TypeInfo*> asset(TypeCode type, EdgeKind edge = EdgeKind::hard);

    /// An enum on `integer`. Its first value is its default.
    [[nodiscard]] Result<const TypeInfo*> enumeration(std::string name, const TypeInfo& integer,
                                                      std::vector<EnumValue> values);

    /// A struct with the name, fields, former names and versions of `outline`. The fields' offsets
    /// are worked out. A null default stands for that of the field's type.
    [[nodiscard]] Result<const TypeInfo*> structure(TypeInfo outline);

    /// The descriptor of a run-time type, and what its values need.
    struct Entry;

private:
    Result<Entry*> add(TypeInfo type);

    std::vector<std::unique_ptr<Entry>> entries_;
    std::size_t total_size_ = 0;
};

} // namespace galley
