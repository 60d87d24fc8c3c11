#pragma once

#include <galley/core/bytes.h>
#include <galley/data/data_node.h>

namespace galley {

/// Collects the JSON and the one buffer of a binary glTF file.
class GlbWriter {
public:
    /// What an accessor is for, which decides what glTF wants said of it.
    enum class Use : std::uint8_t { positions, attribute, indices, times, other };

    GlbWriter();

    /// Appends `item` to the list at `path`, such as `nodes`, and gives its index.
    std::uint32_t add(std::string_view path, DataNode item);

    /// The same, unless an equal item is there. For short lists.
    std::uint32_t add_once(std::string_view path, DataNode item);

    /// Sets the member of `object` at `path`, whose keys are joined by `/`, and makes the objects
    /// on the way. It declares an extension that the path names.
    DataNode& put(DataNode& object, std::string_view path, DataNode value);

    /// The index of a new buffer view.
    std::uint32_t add_view(Bytes bytes, Use use = Use::other);

    /// The index of a new accessor of at least one element, of 1, 2, 3, 4 or 16 numbers each.
    std::uint32_t add_floats(std::span<const float> numbers, std::uint32_t width, Use use);
    /// The same in 16 bits, or in 32 for indices that need them.
    std::uint32_t add_integers(std::span<const std::uint32_t> numbers, std::uint32_t width,
                               Use use);

    /// The file. The only error is that it is too large for the format.
    [[nodiscard]] Result<Buffer> finish() &&;

private:
    DataNode& member(DataNode& object, std::string_view path);
    DataNode accessor(Bytes bytes, std::uint32_t component_type, std::size_t numbers,
                      std::uint32_t width, Use use);

    DataNode root_;
    std::vector<std::string> extensions_;
    Buffer binary_;
};

/// An array of `numbers`, each of which reads back as the same float.
[[nodiscard]] DataNode json_numbers(std::span<const float> numbers);

/// An object that has `name`, unless that is empty.
[[nodiscard]] DataNode named(std::string_view name);

/// What an asset is called in an export: the last part of its address.
[[nodiscard]] std::string_view name_in(std::string_view address);

} // namespace galley
