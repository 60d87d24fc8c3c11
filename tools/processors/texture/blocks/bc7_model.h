// The error that the BC7 encoder expects of each layout, before it tries any.
//
// A line through a set of pixels errs in three ways: the pixels lie off the line; they fall between
// its few index positions, by a share of their scatter along it; and its endpoints are rounded. The
// first two follow from the covariance, and the third is a constant of the mode.
//
// The coefficients began as those that this reasoning gives, and were then fitted for PSNR against
// time on game textures (docs/block-compression.md). A poor one costs quality, never correctness.
#pragma once

namespace galley::bc7 {

/// For a layout with one subset, a squared error is the sum of these, each times its measure.
struct WholeModel {
    float across;   ///< scatter off the line
    float along;    ///< scatter along it
    float lone;     ///< spread of the channel that has a line to itself
    float rounding; ///< one
};

inline constexpr WholeModel mode4_fine_scalar_model = {1.19f, 0.087f, 0.0041f, 68};
inline constexpr WholeModel mode4_fine_color_model = {1.3f, 0.0095f, 0.023f, 84};
inline constexpr WholeModel mode5_model = {1.36f, 0.089f, 0.022f, 8};
inline constexpr WholeModel mode6_model = {1, 0.0028f, 0, 9.3f};

/// A lone channel's spread is its scatter plus this times its range squared.
inline constexpr float lone_range_weight = 1.2f;

/// A partition's rating is its subsets' scatter off their lines, plus this share of that along
/// them.
inline constexpr float three_bit_share = 0.0088f;
inline constexpr float two_bit_share = 0.045f;

/// For a layout with a partition.
struct SplitModel {
    float rating;    ///< of the partition
    float off_plane; ///< scatter that the rating could not see
    float rounding;  ///< one
};

inline constexpr SplitModel mode0_model = {1.17f, 0.63f, 230};
inline constexpr SplitModel mode1_model = {0.96f, 0.71f, 35};
inline constexpr SplitModel mode2_model = {0.88f, 0.69f, 76};
inline constexpr SplitModel mode3_model = {0.99f, 1.19f, 10};
inline constexpr SplitModel mode7_model = {1.23f, 0.7f, 290};

/// The error that the best partition might reach, judged from the whole block's line.
inline constexpr WholeModel two_subset_hope = {0.042f, 0.0015f, 0, 54};
inline constexpr WholeModel three_subset_hope = {0.024f, 0.0023f, 0, 600};

/// What alpha adds to the hope of two subsets at most, since mode 7 can store it.
inline constexpr float mode7_hope = 4800;

} // namespace galley::bc7
