#include "runtime/pack_files.h"

#include <galley/core/text.h>

namespace galley {

std::string_view finished_name(std::string_view name) {
    if (name.ends_with(partial_suffix)) name.remove_suffix(partial_suffix.size());
    return name;
}

bool is_named_by_hash(std::string_view name, std::string_view extension) {
    constexpr std::size_t digits = 32;
    return name.find_first_not_of("0123456789abcdef") == digits && name.substr(digits) == extension;
}

Result<void> read_exactly(const File& file, std::uint64_t offset, std::span<std::uint8_t> into,
                          std::string_view kind) {
    GALLEY_LET(const std::size_t count, file.read(offset, into));
    if (count == into.size()) return {};
    return Error{ErrorCode::invalid, concat("damaged ", kind, ": it is cut short")};
}

Result<BundleIndex> read_bundle_index(const File& file, const BundleRecord& bundle) {
    GALLEY_LET(const std::uint64_t size, file.size());
    const auto read = [&](std::uint64_t offset, std::span<std::uint8_t> into) {
        return read_exactly(file, offset, into, "bundle");
    };
    GALLEY_LET(BundleIndex index, BundleIndex::read(size, read));
    if (index.name() == bundle.name) return index;
    return Error{ErrorCode::invalid, "it is not the bundle that its name says"};
}

} // namespace galley
