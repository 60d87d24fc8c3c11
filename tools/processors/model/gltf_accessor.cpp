#include "processors/model/gltf_accessor.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

/// Every element of an accessor that has no buffer view.
constexpr std::array<std::uint8_t, sizeof(Matrix4)> zeros = {};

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

/// The stored value that stands for 1, if `accessor` is normalized.
std::optional<float> one_of(JsonValue accessor) {
    if (!accessor["normalized"].flag()) return std::nullopt;
    switch (ComponentType{accessor["componentType"].whole()}) {
    case ComponentType::int8: return 127.0F;
    case ComponentType::uint8: return 255.0F;
    case ComponentType::int16: return 32767.0F;
    case ComponentType::uint16: return 65535.0F;
    case ComponentType::uint32: return 4294967295.0F;
    default: return std::nullopt;
    }
}

/// `Count` is a constant so that the loop unrolls; 0 stands for any number.
template <class Stored, std::size_t Count, class Out>
void convert(const std::uint8_t* from, std::size_t count, Out* to) {
    for (std::size_t i = 0; i < (Count != 0 ? Count : count); ++i) {
        to[i] = static_cast<Out>(load<Stored>(from + i * sizeof(Stored)));
    }
}

std::uint32_t load_unsigned(const std::uint8_t* from, ComponentType type) {
    if (type == ComponentType::uint8) return *from;
    return type == ComponentType::uint16 ? load<std::uint16_t>(from) : load<std::uint32_t>(from);
}

std::uint32_t components_of(JsonValue type) {
    constexpr std::array<std::string_view, 4> names = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    if (type.text() == "MAT4") return 16;
    const auto found = std::ranges::find(names, type.text());
    if (found == names.end()) type.fail("a model needs SCALAR, VEC2, VEC3, VEC4 or MAT4");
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
    result.one_ = one_of(accessor);
    if (size_of(result.type_) == 0) accessor["componentType"].fail("glTF has no such type");
    if (!file.ok() || !result.open_dense(file, accessor)) return std::nullopt;
    if (accessor["sparse"] && !result.open_sparse(file, accessor["sparse"])) return std::nullopt;
    return result;
}

Accessor Accessor::over(const DracoAttribute& decoded, std::uint32_t count, JsonValue accessor) {
    Accessor result;
    result.count_ = count;
    result.components_ = decoded.components;
    if (decoded.is_whole) result.one_ = one_of(accessor);
    result.dense_ = bytes_of(std::span(decoded.values)).data();
    result.stride_ = result.element_size();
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

bool Accessor::holds_indices() const {
    return components_ == 1 && is_unsigned(type_);
}

template <class Stored, class Out>
std::vector<Out> Accessor::gather(const Elements& elements, std::uint32_t width) const {
    const std::size_t size = std::size_t{elements.count} * width;
    const std::uint8_t* const first = dense_ + elements.first * stride_;
    std::vector<Out> values;
    const bool is_packed = elements.listed.empty() && width == components_ &&
                           stride_ == element_size() &&
                           reinterpret_cast<std::uintptr_t>(first) % alignof(Stored) == 0;
    if (is_packed) { // what most exporters write, and one pass over fresh memory
        const auto* const stored = reinterpret_cast<const Stored*>(first);
        values.assign(stored, stored + size);
    } else {
        values.resize(size);
        if (width > components_) std::ranges::fill(values, static_cast<Out>(one_.value_or(1)));
        const auto convert_all = [&]<std::size_t Count>() {
            for (std::size_t i = 0; i < elements.count; ++i) {
                convert<Stored, Count>(dense_ + elements[i] * stride_, components_,
                                       &values[i * width]);
            }
        };
        switch (components_) {
        case 2: convert_all.template operator()<2>(); break;
        case 3: convert_all.template operator()<3>(); break;
        case 4: convert_all.template operator()<4>(); break;
        default: convert_all.template operator()<0>();
        }
    }

    auto index = std::ranges::lower_bound(sparse_indices_, elements.first);
    for (; index != sparse_indices_.end() && *index <= elements[elements.count - 1]; ++index) {
        const std::uint8_t* from =
            sparse_values_ + (index - sparse_indices_.begin()) * element_size();
        if (const auto at = elements.find(*index)) {
            convert<Stored, 0>(from, components_, &values[*at * width]);
        }
    }
    return values;
}

std::vector<std::uint32_t> Accessor::indices() const {
    const Elements all = {0, count_};
    if (type_ == ComponentType::uint8) return gather<std::uint8_t, std::uint32_t>(all, 1);
    if (type_ == ComponentType::uint16) return gather<std::uint16_t, std::uint32_t>(all, 1);
    return gather<std::uint32_t, std::uint32_t>(all, 1);
}

std::vector<float> Accessor::floats(const Elements& elements, std::uint32_t width) const {
    assert(width >= components_);
    std::vector<float> values;
    switch (type_) {
    case ComponentType::int8: values = gather<std::int8_t, float>(elements, width); break;
    case ComponentType::uint8: values = gather<std::uint8_t, float>(elements, width); break;
    case ComponentType::int16: values = gather<std::int16_t, float>(elements, width); break;
    case ComponentType::uint16: values = gather<std::uint16_t, float>(elements, width); break;
    case ComponentType::uint32: values = gather<std::uint32_t, float>(elements, width); break;
    case ComponentType::float32: values = gather<float, float>(elements, width); break;
    }
    if (const float one = one_.value_or(0); one != 0) {
        for (float& value : values) value = std::max(value / one, -1.0F);
    }
    return values;
}

const Accessor* Accessors::operator[](JsonValue reference) {
    const auto index = file_->accessors.index(reference.required());
    if (!index) return nullptr;
    std::optional<Accessor>& opened = opened_[*index];
    if (!opened) opened = Accessor::open(*file_, file_->accessors[*index]);
    return opened ? &*opened : nullptr;
}

std::optional<std::vector<float>> Accessors::floats(JsonValue reference, std::uint32_t width) {
    const Accessor* accessor = (*this)[reference];
    if (!accessor || !check_width(*accessor, width, reference) ||
        !file_->afford(std::uint64_t{accessor->count()} * width * sizeof(float), reference)) {
        return std::nullopt;
    }
    std::vector<float> values = accessor->floats({0, accessor->count()}, width);
    if (const auto at = find_not_finite(values)) {
        return reference.fail(concat("element ", *at / width, " of accessors[", reference.whole(),
                                     "] is not finite"));
    }
    return values;
}

bool check_width(const Accessor& accessor, std::uint32_t width, JsonValue reference) {
    if (accessor.components() == width) return true;
    reference.fail(concat("accessors[", reference.whole(), "] has ",
                          counted(accessor.components(), "component"), " and needs ", width));
    return false;
}

std::optional<std::size_t> find_not_finite(std::span<const float> values) {
    // Adding one to an exponent of all ones carries into the sign. Without a branch, this loop is
    // vectorised.
    std::uint32_t carries = 0;
    for (const float value : values) {
        carries |= (std::bit_cast<std::uint32_t>(value) & 0x7F800000U) + 0x00800000U;
    }
    if (carries >> 31U == 0) return std::nullopt;
    return std::ranges::find_if(values, [](float x) { return !std::isfinite(x); }) - values.begin();
}

} // namespace galley
