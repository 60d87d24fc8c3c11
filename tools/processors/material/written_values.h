// The parameters of a material whose shader was not compiled. Nothing then says what the shader
// declares, so each value has the name and the shape that its document gives it.

#pragma once

#include <galley/data/data_node.h>
#include <galley/formats/material_instance.h>

#include <map>

namespace galley {

/// The `buffer_binding` of such a material.
inline constexpr MaterialBinding unknown_binding = {0xFFFFFFFF, 0xFFFFFFFF};

/// Whether `material` was laid out by its shader, and so is not one of these.
[[nodiscard]] inline bool is_laid_out(const MaterialView& material) {
    return material.buffer_binding() != unknown_binding;
}

class WrittenValues {
public:
    /// Takes an entry of a material's `parameters`, which may declare more than its value.
    [[nodiscard]] Result<void> declare(const DataNode::Member& entry);

    /// Takes an entry of an instance's. A list of up to four numbers is a vector.
    [[nodiscard]] Result<void> assign(const std::string& name, const DataNode& node);

    /// Takes one of a parent's.
    void inherit(const MaterialParameter& parameter);

    /// Takes what a model gives, if that name has a value of a like shape.
    void map(const MaterialParameter& given);

    /// In the order of their names, which they view.
    [[nodiscard]] std::vector<MaterialParameter> parameters() const;

private:
    using Vector = std::vector<float>;

    void set(const std::string& name, Vector vector);

    std::map<std::string, Vector, std::less<>> vectors_;
};

} // namespace galley
