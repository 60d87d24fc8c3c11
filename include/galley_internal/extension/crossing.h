// How Galley's C++ values cross the C ABI. Both sides of it use these.
#pragma once

#include <galley/core/diagnostic.h>
#include <galley/data/type_info.h>
#include <galley/extension/abi.h>

#include <memory>

namespace galley::abi {

/// Views of the same memory.
[[nodiscard]] GalleyText to_c(std::string_view text);
[[nodiscard]] GalleyBytes to_c(Bytes bytes);
[[nodiscard]] std::string_view from_c(GalleyText text);
[[nodiscard]] Bytes from_c(GalleyBytes bytes);

/// The same values.
[[nodiscard]] GalleyPosition to_c(Position position);
[[nodiscard]] GalleyType to_c(TypeCode type);
[[nodiscard]] GalleyStatus to_c(ErrorCode code);
[[nodiscard]] Position from_c(GalleyPosition position);
[[nodiscard]] TypeCode type_from_c(GalleyType type);
[[nodiscard]] ErrorCode error_from_c(GalleyStatus status);

/// A view of each of `items`.
template <class Items>
[[nodiscard]] auto each_to_c(const Items& items) {
    std::vector<decltype(to_c(*std::begin(items)))> views;
    views.reserve(std::size(items));
    for (const auto& item : items) views.push_back(to_c(item));
    return views;
}

/// Copies of `count` texts.
[[nodiscard]] std::vector<std::string> from_c(const GalleyText* texts, std::uint64_t count);

/// A `DataNode` laid out as `GalleyDataNode`s. They stay where they are when it moves.
class NodeTree {
public:
    explicit NodeTree(DataNode value);

    [[nodiscard]] const GalleyDataNode* root() const { return nodes_.data(); }

private:
    std::unique_ptr<const DataNode> value_; ///< has the text
    std::vector<GalleyDataNode> nodes_;
};

/// A copy of the tree at `root`. An unknown kind is an error, and so is nesting past 4,096.
[[nodiscard]] Result<DataNode> from_c(const GalleyDataNode* root);

/// Whether a value of `type` lies in memory as a C struct of its fields would, and owns nothing.
[[nodiscard]] bool has_c_layout(const TypeInfo& type);

} // namespace galley::abi
