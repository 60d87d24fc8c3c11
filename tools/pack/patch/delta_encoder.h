#pragma once

#include <galley/core/bytes.h>

namespace galley {

/// Makes the deltas of formats/patch_delta.h against one base, in a time that grows in step with
/// the target. The same bytes always give the same delta.
class DeltaEncoder {
public:
    /// `base` must outlive the encoder, and be less than 32 GiB.
    explicit DeltaEncoder(Bytes base) : base_(base) {}

    /// A delta is at most a third larger than its target, and 16 bytes.
    [[nodiscard]] Buffer encode(Bytes target);

private:
    struct Match;

    void make_index();
    [[nodiscard]] Match look_up(Bytes target, std::size_t at, std::size_t earliest);

    Bytes base_;
    std::vector<std::uint32_t> index_; ///< made when the target first departs from the base
};

} // namespace galley
