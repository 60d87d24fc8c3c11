// A place in a document, what is expected there, and the words for a mistake in it.
#pragma once

#include <galley/data/type_info.h>

namespace galley {

/// The way from the root to a value, as a chain on the stack: only an error pays for its text.
struct Path {
    const Path* parent = nullptr;
    std::string_view key = {};
    std::optional<std::size_t> index = {};

    [[nodiscard]] std::string text() const;
};

struct Slot {
    const TypeInfo& type;
    NumberRange range;
    const DataNode& defaults; ///< for the fields that a struct leaves out
    const Path& path;
    bool overrides = false; ///< whether `defaults` is a value that the document only amends
};

/// `node` is not what `slot` takes.
[[nodiscard]] Error mismatch(const Slot& slot, const DataNode& node);

/// The struct of `slot` has no field for `member`.
[[nodiscard]] Error unknown_key(const Slot& slot, const DataNode::Member& member);

} // namespace galley
