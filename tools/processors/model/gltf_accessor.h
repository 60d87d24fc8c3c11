#pragma once

#include "processors/model/gltf_file.h"

namespace galley {

/// How glTF stores one number, by its codes.
enum class ComponentType : std::uint32_t {
    int8 = 5120,
    uint8 = 5121,
    int16 = 5122,
    uint16 = 5123,
    uint32 = 5125,
    float32 = 5126,
};

/// A glTF accessor of scalars or vectors, whose every element is known to lie within its buffer.
/// It reads elements at random, so that a primitive costs what it uses of a shared pool of
/// vertices and not what the pool holds.
class Accessor {
public:
    /// Nothing if the file is at fault.
    [[nodiscard]] static std::optional<Accessor> open(GltfFile& file, JsonValue accessor);

    [[nodiscard]] std::uint32_t count() const { return count_; }
    [[nodiscard]] std::uint32_t components() const { return components_; }
    [[nodiscard]] ComponentType type() const { return type_; }

    /// Whether it holds unsigned whole numbers, one an element.
    [[nodiscard]] bool holds_indices() const;

    /// Every element. Needs `holds_indices()`.
    [[nodiscard]] std::vector<std::uint32_t> indices() const;

    /// `width` floats for each of `elements`, which ascend. Components that it lacks are 1.
    [[nodiscard]] std::vector<float> floats(std::span<const std::uint32_t> elements,
                                            std::uint32_t width) const;

private:
    Accessor() = default;
    [[nodiscard]] std::uint32_t element_size() const;
    [[nodiscard]] bool open_dense(GltfFile& file, JsonValue accessor);
    [[nodiscard]] bool open_sparse(GltfFile& file, JsonValue sparse);
    [[nodiscard]] const std::uint8_t* element(std::uint32_t index) const;

    template <class Component>
    void gather(std::span<const std::uint32_t> elements, std::uint32_t width, float* out) const;

    std::uint32_t count_ = 0;
    std::uint32_t components_ = 0;
    ComponentType type_ = ComponentType::float32;
    bool normalized_ = false;
    const std::uint8_t* dense_ = nullptr;
    std::size_t stride_ = 0;
    std::vector<std::uint32_t> sparse_indices_;
    const std::uint8_t* sparse_values_ = nullptr;
};

} // namespace galley
