// The tree of records that an FBX file is, in text or in binary. Assimp gives us geometry and
// materials. It binds a skin to wherever its mesh is now, joins keys by straight lines and knows
// nodes only by name, so all that places and moves things is taken from these records instead.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

namespace galley {

/// A number or a string. What it is not is zero or empty.
struct FbxValue {
    double number = 0;
    std::int64_t whole = 0; ///< the same without loss, for an id
    std::string_view text = {};
};

/// Its views point into the file. Asking for what it lacks gives something empty.
struct FbxRecord {
    std::string_view name;
    std::vector<FbxValue> values = {};
    std::vector<double> array = {};
    std::vector<FbxRecord> children = {};

    /// The first child of that name.
    [[nodiscard]] const FbxRecord& operator[](std::string_view child) const;
    [[nodiscard]] FbxValue value(std::size_t index = 0) const;

    /// Component `index` of the entry `property` in its `Properties70`.
    [[nodiscard]] double number(std::string_view property, double absent,
                                std::size_t index = 0) const;
};

/// The file's top-level records as the children of one, without the contents of geometry, images
/// and weights. Text must be from `decode_text`. A version that Assimp cannot read is an error.
[[nodiscard]] Result<FbxRecord> read_fbx_records(Bytes file, bool is_binary);

} // namespace galley
