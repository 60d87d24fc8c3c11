#include <galley_internal/formats/patch_delta.h>

#include <galley/core/byte_stream.h>

#include <algorithm>
#include <functional>

namespace galley {

Result<void> apply_delta(Bytes base, Bytes delta, std::span<std::uint8_t> into) {
    ByteReader rest(delta);
    ByteReader steps(rest.blob());
    ByteReader literals(rest.blob());
    std::size_t at = 0;
    std::uint64_t from = 0;
    while (!steps.rest().empty()) {
        const std::uint64_t count = steps.varint();
        const std::uint64_t match = steps.varint();
        const std::uint64_t length = match / 2;
        from += count + from_zigzag(steps.varint());
        if (!fits(count, length, into.size() - at) ||
            (length > 0 && !fits(from, length, base.size()))) {
            steps.fail();
            break;
        }
        std::ranges::copy(literals.raw(static_cast<std::size_t>(count)), into.data() + at);
        at += static_cast<std::size_t>(count);
        if (length == 0) continue;

        const Bytes source =
            base.subspan(static_cast<std::size_t>(from), static_cast<std::size_t>(length));
        if (match % 2 == 0) {
            std::ranges::copy(source, into.data() + at);
        } else {
            const Bytes differences = rest.raw(source.size());
            std::transform(differences.begin(), differences.end(), source.begin(), into.data() + at,
                           std::plus<std::uint8_t>());
        }
        at += source.size();
        from += length;
    }
    const auto is_used_up = [](const ByteReader& part) { return part.ok() && part.rest().empty(); };
    if (at != into.size() || !is_used_up(steps) || !is_used_up(literals) || !is_used_up(rest))
        return Error{ErrorCode::invalid, "a delta does not fit its base"};
    return {};
}

} // namespace galley
