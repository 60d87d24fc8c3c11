// A loose cooked file: a header, zeros up to byte 128, then the payload. The payload starts there
// so that it is aligned for any use in place. Integers are little-endian.
//
//   0-2    runtime type
//   3-4    version of that type's format
//   5-6    processor version
//   7-38   structural signature of the runtime type
//   39-70  SHA-256 of the payload

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>

namespace galley {

/// Where the payload starts.
inline constexpr std::size_t payload_offset = 128;

/// The 71 bytes that a cooked file starts with.
struct CookedHeader {
    AssetType type;
    std::uint16_t processor_version = 0;
    Digest hash;

    friend bool operator==(const CookedHeader&, const CookedHeader&) = default;
};

/// All that comes before the payload.
[[nodiscard]] std::array<std::uint8_t, payload_offset> encode(const CookedHeader& header);

/// A cooked file, split. The payload points into the file's bytes.
struct CookedFile {
    CookedHeader header;
    Bytes payload;

    /// `file` may be untrusted. The payload's hash is not checked.
    [[nodiscard]] static Result<CookedFile> open(Bytes file);
};

/// Where the asset at `address`, the text of an `AssetUri`, lies in a cooked tree:
/// `Game/Ferry#mesh/Hull.cooked`. What Windows forbids in a name is written `%XX`, and a name too
/// long for a file system ends in a hash of itself. No two addresses share a path.
[[nodiscard]] std::string cooked_path(std::string_view address);

/// The last part of that path, from what follows the address's last `/`.
[[nodiscard]] std::string cooked_file_name(std::string_view last_part);

} // namespace galley
