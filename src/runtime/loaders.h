#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>

#include <memory>

namespace galley {

/// Turns a payload of one type into what a `Ref` points to.
struct Loader {
    AssetType (*type)();
    Result<std::shared_ptr<const void>> (*open)(Bytes payload);
};

/// Null for a type that the runtime does not know.
[[nodiscard]] const Loader* loader_for(TypeCode code);

/// Whether an asset that is `cooked` may be read as `wanted`. The error says what each is.
[[nodiscard]] Result<void> check_type(const AssetType& wanted, const AssetType& cooked);

/// The same for the three letters alone; `wanted` may be `any_type`.
[[nodiscard]] Result<void> check_type(TypeCode wanted, TypeCode cooked);

} // namespace galley
