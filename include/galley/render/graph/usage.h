// The words in which a pass says what it does with an image or a buffer.
#pragma once

#include <cstdint>
#include <string_view>

namespace galley::render {

/// Passes on one queue start in order. Those on different queues overlap, unless one waits.
enum class Queue : std::uint8_t { graphics, compute };

inline constexpr std::size_t queue_count = 2;

/// A set of stages of the GPU's pipeline.
enum class Stages : std::uint8_t {
    none = 0,
    indirect = 1 << 0,     ///< where the arguments of a draw or a dispatch are fetched
    vertex_input = 1 << 1, ///< where vertices and indices are
    vertex = 1 << 2,       ///< vertex, task and mesh shaders
    fragment = 1 << 3,
    depth_test = 1 << 4,
    color_output = 1 << 5,
    compute = 1 << 6,
    copy = 1 << 7,
};

[[nodiscard]] constexpr Stages operator|(Stages a, Stages b) {
    return static_cast<Stages>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

[[nodiscard]] constexpr Stages operator&(Stages a, Stages b) {
    return static_cast<Stages>(static_cast<unsigned>(a) & static_cast<unsigned>(b));
}

constexpr Stages& operator|=(Stages& a, Stages b) {
    return a = a | b;
}

/// What a resource is used as. It has one role at a time, and for an image that is a layout.
enum class Role : std::uint8_t {
    none, ///< it holds nothing
    color_target,
    depth_target,
    depth_read, ///< tested against, or sampled, and not written
    sampled,
    storage,
    uniforms,
    geometry, ///< vertices or indices
    arguments,
    copy_source,
    copy_target,
    present, ///< only for what is imported or exported
};

/// The word in snake case.
[[nodiscard]] std::string_view name_of(Role role);

/// A role, with the stages at which it is played.
struct State {
    Role role = Role::none;
    Stages stages = Stages::none;

    friend bool operator==(State, State) = default;
};

/// What becomes of a resource's content.
enum class Access : std::uint8_t {
    read,
    write,  ///< all that was there is lost, as by a clear
    modify, ///< it is read or partly kept, and written: drawing on top, for one
};

} // namespace galley::render
