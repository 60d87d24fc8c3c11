#pragma once

#include <galley/runtime/loader.h>

#include <deque>
#include <map>

namespace galley {

/// The loaders of a registry, with the built-in ones. Each stays where it is.
class Loaders {
public:
    Loaders();

    /// It becomes the one for its type, and for its class.
    LoaderId add(AnyLoader loader);

    /// Null if there is none.
    [[nodiscard]] const AnyLoader* with_id(LoaderId id) const;
    [[nodiscard]] const AnyLoader* of_class(const void* tag) const;

    /// For a type that has none, one that only keeps the bytes. That of `any_type` stands for the
    /// loader of an asset that is not there yet.
    [[nodiscard]] const AnyLoader& of_type(TypeCode code);

    /// Makes a `Raw` of any bytes.
    [[nodiscard]] const AnyLoader& of_ranges() const { return *ranges_; }

private:
    std::deque<AnyLoader> all_;
    std::map<TypeCode, const AnyLoader*> by_type_;
    std::map<const void*, const AnyLoader*> by_class_;
    const AnyLoader* ranges_ = nullptr;
};

/// Whether an asset that is `cooked` may be read as `wanted`, which is a loader's type. The error
/// says what each is.
[[nodiscard]] Result<void> check_type(const AssetType& wanted, const AssetType& cooked);

} // namespace galley
