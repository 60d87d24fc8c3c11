// Memory straight from the system, in huge pages where it gives them on request. Loading many small
// assets into ordinary pages spends nearly half of its time on page faults.

#pragma once

#include <cstddef>

namespace galley {

/// What `allocate_huge_page` gives.
inline constexpr std::size_t huge_page_size = std::size_t{2} << 20;

/// That many bytes at a multiple of 4096, or null. Any thread may call.
[[nodiscard]] void* allocate_huge_page();

/// Gives them back to the system.
void free_huge_page(void* page);

} // namespace galley
