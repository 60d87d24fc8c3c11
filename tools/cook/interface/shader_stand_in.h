// With `shader.compile = false` a shader's source is not looked at, and its address holds a
// stand-in. So references to it are still checked, and a loose tree loads. No pack has one.

#pragma once

#include <galley/formats/shader.h>

#include <algorithm>

namespace galley {

/// The payload of every shader that was not compiled: an index that declares nothing and has no
/// code.
[[nodiscard]] inline Buffer shader_stand_in() {
    const ShaderCodeAddress none;
    return write_shader_index({}, {&none, 1}, {});
}

/// Whether `payload` is that.
[[nodiscard]] inline bool is_shader_stand_in(Bytes payload) {
    return std::ranges::equal(payload, shader_stand_in());
}

} // namespace galley
