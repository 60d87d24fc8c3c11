#pragma once

#include <cstddef>

namespace galley {

/// As `std::malloc`, and for `std::free`. Where the system offers huge pages only on request, a
/// block of a megabyte or more asks for them: faulting in small ones takes a quarter of the time
/// of cooking a large mesh. That may take up to a megabyte more than `size`.
[[nodiscard]] void* allocate_block(std::size_t size);

} // namespace galley
