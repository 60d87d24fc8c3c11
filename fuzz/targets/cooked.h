// What the targets of cooked files share. A view that has opened must stand every call that its
// header allows, and hand out only indices and ranges that can be followed. Its values and their
// order may be anything: it is the hash that vouches for those.

#pragma once

#include "target.h"

#include <galley_internal/formats/cooked_file.h>

namespace galley::fuzz {

/// Gives `file` to `walk`, if its header says that it is for a `View`, and it opens as one.
template <class View>
bool open_and_walk(Bytes file, void (*walk)(const View& view)) {
    static const TypeCode code = View::type().code;
    const Result<CookedFile> cooked = CookedFile::open(file);
    if (!accepted(cooked) || cooked->header.type.code != code) return false;
    require(text_of(encode(cooked->header)) == text_of(file.first(payload_offset)));
    const Result<View> view = View::open(cooked->payload);
    if (view) walk(*view);
    return accepted(view);
}

/// 0 up to `count`, without it.
template <class Count>
auto indices(Count count) {
    return std::views::iota(Count{0}, count);
}

} // namespace galley::fuzz
