#pragma once

#include "cook/project/project.h"

#include <galley_internal/formats/bundle.h>

namespace galley {

/// A block as a bundle holds it.
struct StoredBlock {
    Codec codec = Codec::none;
    Buffer bytes;
};

/// A codec at one level. What it gives depends on nothing but that and the block. For any number of
/// threads.
class Compressor {
public:
    explicit Compressor(const Packing& packing);

    /// For `bundle_name`: it differs wherever the compressed bytes might.
    [[nodiscard]] const Digest& settings() const { return settings_; }

    /// A block that would hardly shrink stays plain, which a game can map.
    [[nodiscard]] Result<StoredBlock> compress(Buffer block) const;

private:
    Compression compression_;
    int level_;
    Digest settings_;
};

} // namespace galley
