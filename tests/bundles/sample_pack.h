// Packs made without the tools, for the tests and benchmarks of what reads them. Link
// galley_sample_pack.

#pragma once

#include <galley/runtime/content.h>
#include <galley_internal/formats/bundle.h>

#include <map>

namespace galley {

/// The `RAW` assets of one bundle, by address.
struct SampleBundle {
    std::map<std::string, Buffer> assets;
    Codec codec = Codec::none;
    std::string group = "main";
    bool remote = false;
    std::uint16_t format_version = raw_type().version;
};

/// `size` bytes that depend on `seed` alone, and that compress to about half.
[[nodiscard]] Buffer sample_payload(std::size_t size, std::uint64_t seed);

/// An asset of each size, `assets:/Game/NAME/0` and so on.
[[nodiscard]] std::map<std::string, Buffer> sample_assets(std::string_view name,
                                                          const std::vector<std::size_t>& sizes);

/// `bytes` as an LZ4 block or a zstd frame, or as they are.
[[nodiscard]] Buffer compress_sample(Codec codec, Bytes bytes);

/// Writes a packed folder, and returns the path of each bundle.
[[nodiscard]] Result<std::vector<std::string>>
write_sample_pack(WritableDirectory& folder, const std::vector<SampleBundle>& bundles);

/// A file system with `folder` at `/content`.
[[nodiscard]] Vfs content_at(std::shared_ptr<const Directory> folder);

/// A copy of the payload at `address`, or of a range of it.
[[nodiscard]] Result<Buffer> read_asset(const ContentSource& source, std::string_view address,
                                        std::optional<ByteRange> range = {});

} // namespace galley
