// How long the encoders of BC1 to BC5 search. Their qualities differ in nothing else.
#pragma once

#include <array>
#include <span>

namespace galley::bc1_to_bc5 {

/// Where a search first puts a block's lowest and highest pixel: this many rungs inward from the
/// two ends of the ladder.
struct Start {
    float low;
    float high;
};

/// Each start and each refit costs about the same.
struct Search {
    std::span<const Start> starts;
    unsigned refits = 0;  ///< of the best ladder so far
    unsigned lengths = 0; ///< for colour: the distances between the endpoints that each fit tries
};

struct Plan {
    Search fine;   ///< for four rungs of colour, or eight of a channel; a channel may do without
    Search coarse; ///< for three, or six; with no starts, there is none
};

/// Those that gain most come first. The ones far inward serve smooth blocks, where rungs reach
/// values that lie between the codes of the endpoints.
inline constexpr std::array<Start, 8> color_starts = {
    {{-0.2f, -0.2f}, {0.7f, -0.3f}, {-0.3f, 0.7f}, {-0.6f, 0}, {0, -0.6f}, {1, 1}, {2, 0}, {0, 2}}};

inline constexpr std::array<Start, 12> channel_starts = {{{0, 0},
                                                          {-0.3f, -0.3f},
                                                          {0.6f, -0.3f},
                                                          {-0.3f, 0.6f},
                                                          {0, -0.6f},
                                                          {-0.6f, 0},
                                                          {0, 1},
                                                          {1, 0},
                                                          {0, 2},
                                                          {2, 0},
                                                          {-0.3f, 0.3f},
                                                          {0.3f, -0.3f}}};

/// By `EncodeQuality`.
inline constexpr std::array<Plan, 3> color_plans = {{
    {.fine = {std::span(color_starts).first(1), 0, 2}},
    {.fine = {std::span(color_starts).first(3), 1, 2}},
    {.fine = {color_starts, 2, 3}, .coarse = {std::span(color_starts).first(1), 1, 3}},
}};

/// By `EncodeQuality`.
inline constexpr std::array<Plan, 3> channel_plans = {{
    {},
    {.fine = {std::span(channel_starts).first(2)}, .coarse = {std::span(channel_starts).first(1)}},
    {.fine = {channel_starts, 1}, .coarse = {std::span(channel_starts).first(4), 1}},
}};

} // namespace galley::bc1_to_bc5
