#pragma once

#include <galley/core/hash.h>
#include <galley/core/type_code.h>

namespace galley {

/// What a reader must agree with before it looks at a payload.
struct AssetType {
    TypeCode code;
    std::uint16_t version = 0; ///< of the payload's format
    Digest signature;          ///< changes whenever the payload's structure does

    friend auto operator<=>(const AssetType&, const AssetType&) = default;
};

/// `RAW`: the payload is the source file's bytes.
[[nodiscard]] AssetType raw_type();

} // namespace galley
