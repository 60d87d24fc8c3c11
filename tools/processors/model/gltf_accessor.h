#pragma once

#include "processors/model/gltf_draco.h"
#include "processors/model/gltf_file.h"
#include "processors/model/gltf_topology.h"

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

/// A glTF accessor, whose every element is known to lie within its buffer. It reads elements at
/// random, so that a primitive costs what it uses of a shared pool of vertices and not what the
/// pool holds.
class Accessor {
public:
    /// Nothing if the file is at fault.
    [[nodiscard]] static std::optional<Accessor> open(GltfFile& file, JsonValue accessor);

    /// `accessor` with the values that Draco gave for it, which must outlive the result.
    [[nodiscard]] static Accessor over(const DracoAttribute& decoded, std::uint32_t count,
                                       JsonValue accessor);

    [[nodiscard]] std::uint32_t count() const { return count_; }
    [[nodiscard]] std::uint32_t components() const { return components_; }

    /// Whether it holds unsigned whole numbers, one an element.
    [[nodiscard]] bool holds_indices() const;

    /// Every element. Needs `holds_indices()`.
    [[nodiscard]] std::vector<std::uint32_t> indices() const;

    /// `width` floats for each of `elements`. Components that it lacks are 1.
    [[nodiscard]] std::vector<float> floats(const Elements& elements, std::uint32_t width) const;

private:
    Accessor() = default;
    [[nodiscard]] std::uint32_t element_size() const;
    [[nodiscard]] bool open_dense(GltfFile& file, JsonValue accessor);
    [[nodiscard]] bool open_sparse(GltfFile& file, JsonValue sparse);

    template <class Stored, class Out>
    [[nodiscard]] std::vector<Out> gather(const Elements& elements, std::uint32_t width) const;

    std::uint32_t count_ = 0;
    std::uint32_t components_ = 0;
    ComponentType type_ = ComponentType::float32;
    std::optional<float> one_; ///< the stored value that stands for 1, if it is normalized
    const std::uint8_t* dense_ = nullptr;
    std::size_t stride_ = 0;
    std::vector<std::uint32_t> sparse_indices_;
    const std::uint8_t* sparse_values_ = nullptr;
};

/// A file's accessors, each opened on first use.
class Accessors {
public:
    explicit Accessors(GltfFile& file) : file_(&file), opened_(file.accessors.size()) {}

    /// The one that `reference` names; null if the file is at fault.
    [[nodiscard]] const Accessor* operator[](JsonValue reference);

    /// All of its values, which must be finite and come `width` to an element. Nothing if the file
    /// is at fault.
    [[nodiscard]] std::optional<std::vector<float>> floats(JsonValue reference,
                                                           std::uint32_t width);

private:
    GltfFile* file_;
    std::vector<std::optional<Accessor>> opened_;
};

/// Whether `accessor` has `width` components. If not, that is a fault at `reference`.
bool check_width(const Accessor& accessor, std::uint32_t width, JsonValue reference);

/// Where the first NaN or infinity is, if there is one.
[[nodiscard]] std::optional<std::size_t> find_not_finite(std::span<const float> values);

} // namespace galley
