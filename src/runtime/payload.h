#pragma once

#include <galley/runtime/content_source.h>

namespace galley {

/// The heap under another name. Payloads may share a block only if `heap_allocator()` is asked for,
/// so with this one each frees as much as it has, which a budget relies on.
[[nodiscard]] Allocator& unshared_heap_allocator();

} // namespace galley
