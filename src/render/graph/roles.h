// What each role allows.
#pragma once

#include <galley/render/graph/graph.h>

namespace galley::render {

/// The stages that a compute queue has.
inline constexpr Stages compute_stages = Stages::indirect | Stages::compute | Stages::copy;

/// Whether all of `some` are among `all`.
[[nodiscard]] constexpr bool is_within(Stages some, Stages all) {
    return (some | all) == all;
}

/// `state`, with the stages that its role has by itself if it names none.
[[nodiscard]] State with_own_stages(State state);

/// What is wrong with `use`, as the end of a sentence; empty if nothing is. It has its stages.
[[nodiscard]] std::string_view fault_in(const Use& use);

} // namespace galley::render
