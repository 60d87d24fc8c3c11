#pragma once

#include <galley/data/type_info.h>

namespace galley {

/// How a document's value is read. It borrows all that it is given, a lambda too.
struct ReadOptions {
    /// Is given a reference's type and its string, and returns the canonical node: the address of
    /// an asset, the id of an entity.
    using Resolver = FunctionRef<Result<DataNode>(const TypeInfo& type, const DataNode& text)>;

    /// Messages name a value starting from this, as in `texture.mips`.
    std::string_view path = {};

    /// A canonical node that gives what the document leaves out, in place of the defaults.
    const DataNode* base = nullptr;

    /// Whether a key that a struct lacks is kept, after its fields, instead of being an error.
    bool keep_unknown = false;

    /// Without it, an asset's path stays as it is and an entity must be given by its id.
    std::optional<Resolver> resolve = {};
};

/// As the `complete` that takes only a path.
[[nodiscard]] Result<DataNode> complete(const TypeInfo& type, const DataNode& partial,
                                        const ReadOptions& options);

} // namespace galley
