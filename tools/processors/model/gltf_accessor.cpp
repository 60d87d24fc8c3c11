#include "processors/model/gltf_accessor.h"

#include <galley/core/text.h>

#include <algorithm>
#include <limits>

namespace galley {
namespace {

/// Every element of an accessor that has no buffer view.
constexpr std::array<std::uint8_t, 16> zeros = {};

/// 0 for a code that glTF does not have.
std::uint32_t size_of(ComponentType type) {
    switch (type) {
    case ComponentType::int8:
    case ComponentType::uint8: return 1;
    case ComponentType::int16:
    case ComponentType::uint16: return 2;
    case ComponentType::uint32:
    case ComponentType::float32: return 4;
    }
    return 0;
}

bool is_unsigned(ComponentType type) {
    return type == ComponentType::uint8 || type == ComponentType::uint16 ||
           type == ComponentType::uint32;
}

std::uint32_t load_unsigned(const std::uint8_t* from, ComponentType type) {
    if (type == ComponentType::uint8) return *from;
    return type == ComponentType::uint16 ? load<std::uint16_t>(from) : load<std::uint32_t>(from);
}

std::uint32_t components_of(JsonValue type) {
    constexpr std::array<std::string_view, 4> names = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    const auto found = std::ranges::find(names, type.text());
    if (found == names.end()) type.fail("geometry needs SCALAR, VEC2, VEC3 or VEC4");
    return static_cast<std::uint32_t>(found - names.begin()) + 1;
}

/// Where the elements start that `owner` places in `view`, if all of them lie within it.
const std::uint8_t* first_element(JsonValue owner, Bytes view, std::uint64_t count,
                                  std::uint64_t size, std::uint64_t stride) {
    const std::uint32_t offset = owner["byteOffset"].whole();
    const std::uint64_t extent = count == 0 ? 0 : (count - 1) * stride + size;
    if (fits(offset, extent, view.size())) return view.data() + offset;
    owner.fail(concat(counted(count, "element"), " from offset ", offset, " take ", extent,
                      " bytes, and run past the ", view.size(), " of bufferViews[",
                      owner["bufferView"].whole(), ']'));
    return nullptr;
}

} // namespace

std::optional<Accessor> Accessor::open(GltfFile& file, JsonValue accessor) {
    Accessor result;
    result.count_ = accessor["count"].required().whole();
    result.components_ = components_of(accessor["type"].required());
    result.type_ = ComponentType{accessor["componentType"].required().whole()};
    result.normalized_ = accessor["normalized"].flag();
    if (size_of(result.type_) == 0) accessor["componentType"].fail("glTF has no such type");
    if (!file.ok() || !result.open_dense(file, accessor)) return std::nullopt;
    if (accessor["sparse"] && !result.open_sparse(file, accessor["sparse"])) return std::nullopt;
    return result;
}

bool Accessor::open_dense(GltfFile& file, JsonValue accessor) {
    dense_ = zeros.data();
    if (!accessor["bufferView"]) return true;
    const auto view = file.view(accessor["bufferView"]);
    if (!view) return false;
    stride_ = view->stride != 0 ? view->stride : element_size();
    if (stride_ < element_size()) {
        accessor.fail(concat("its elements have ", element_size(),
                             " bytes, and its view's byteStride is only ", stride_));
    }
    dense_ = first_element(accessor, view->bytes, count_, element_size(), stride_);
    return file.ok();
}

bool Accessor::open_sparse(GltfFile& file, JsonValue sparse) {
    const std::uint32_t count = sparse["count"].required().whole();
    const JsonValue indices = sparse["indices"].required();
    const JsonValue values = sparse["values"].required();
    const auto type = ComponentType{indices["componentType"].required().whole()};
    if (!is_unsigned(type)) indices["componentType"].fail("indices need an unsigned type");
    const auto index_view = file.view(indices["bufferView"]);
    const auto value_view = file.view(values["bufferView"]);
    if (!file.ok()) return false;

    const std::size_t size = size_of(type);
    const std::uint8_t* from = first_element(indices, index_view->bytes, count, size, size);
    sparse_values_ =
        first_element(values, value_view->bytes, count, element_size(), element_size());
    if (!file.afford(count * sizeof(std::uint32_t), sparse)) return false;
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t index = load_unsigned(from + i * size, type);
        if (index >= count_ || (i > 0 && index <= sparse_indices_.back())) {
            indices.fail(
                concat("index ", i, " is ", index, ", and they must rise and stay below ", count_));
            return false;
        }
        sparse_indices_.push_back(index);
    }
    return true;
}

std::uint32_t Accessor::element_size() const {
    return components_ * size_of(type_);
}

const std::uint8_t* Accessor::element(std::uint32_t index) const {
    const auto found = std::ranges::lower_bound(sparse_indices_, index);
    if (found == sparse_indices_.end() || *found != index) return dense_ + index * stride_;
    return sparse_values_ + (found - sparse_indices_.begin()) * element_size();
}

bool Accessor::holds_indices() const {
    return components_ == 1 && is_unsigned(type_);
}

std::vector<std::uint32_t> Accessor::indices() const {
    std::vector<std::uint32_t> indices(count_);
    for (std::uint32_t i = 0; i < count_; ++i) indices[i] = load_unsigned(element(i), type_);
    return indices;
}

template <class Component>
void Accessor::gather(std::span<const std::uint32_t> elements, std::uint32_t width,
                      float* out) const {
    const std::uint32_t present = std::min(width, components_);
    for (const std::uint32_t index : elements) {
        const std::uint8_t* from = element(index);
        for (std::size_t i = 0; i < present; ++i) {
            out[i] = static_cast<float>(load<Component>(from + i * sizeof(Component)));
            if constexpr (std::is_integral_v<Component>) {
                constexpr auto one = static_cast<float>(std::numeric_limits<Component>::max());
                if (normalized_) out[i] = std::max(out[i] / one, -1.0F);
            }
        }
        out += width;
    }
}

std::vector<float> Accessor::floats(std::span<const std::uint32_t> elements,
                                    std::uint32_t width) const {
    std::vector<float> values(elements.size() * width, 1.0F);
    switch (type_) {
    case ComponentType::int8: gather<std::int8_t>(elements, width, values.data()); break;
    case ComponentType::uint8: gather<std::uint8_t>(elements, width, values.data()); break;
    case ComponentType::int16: gather<std::int16_t>(elements, width, values.data()); break;
    case ComponentType::uint16: gather<std::uint16_t>(elements, width, values.data()); break;
    case ComponentType::uint32: gather<std::uint32_t>(elements, width, values.data()); break;
    case ComponentType::float32: gather<float>(elements, width, values.data()); break;
    }
    return values;
}

} // namespace galley
