// The error that the BC7 encoder expects of each layout, before it tries any.
//
// A line through a set of pixels errs in three ways: the pixels lie off the line; they fall between
// its few index positions, by a share of their scatter along it; and its endpoints are rounded. The
// first two follow from the covariance, and the third is about constant for a mode.
//
// That is far off for drawn art, where a channel often has one or two values in a block: nothing
// falls between indices, and the endpoints are known. Such a channel shows by its inner spread, the
// sum of (value - low) * (high - value), which is then zero, and else about twice the scatter.
//
// The coefficients began as those that this reasoning gives, and were then fitted for PSNR against
// time on game textures (docs/block-compression.md). A poor one costs quality, never correctness.
#pragma once

namespace galley::bc7 {

/// For a layout with one subset, a squared error is the sum of these, each times its measure.
struct WholeModel {
    float across;   ///< scatter off the line
    float along;    ///< scatter along it, or else
    float inner;    ///< the inner spread of its channels, whichever term is less
    float lone;     ///< spread of the channel that has a line to itself
    float rounding; ///< squared misses of the endpoints, in steps between codes
    float constant;
};

inline constexpr WholeModel mode4_fine_scalar_model = {1.19f, 0.078f, 0.19f, 0.0041f, 280, 4.5f};
inline constexpr WholeModel mode4_fine_color_model = {1.3f, 0.01f, 0.045f, 0.029f, 180, 16};
inline constexpr WholeModel mode5_model = {1.53f, 0.085f, 0.32f, 0.035f, 14, 2};
inline constexpr WholeModel mode6_model = {1.25f, 0.0016f, 0.02f, 0, 7.9f, 2.6f};

/// A channel's endpoints miss by what its lowest and highest value do, or by `expected_rounding`.
/// The two count equally at an inner spread of `trusted_inner`.
inline constexpr float expected_rounding = 0.27f;
inline constexpr float trusted_inner = 4.3f;

/// A lone channel's spread is its scatter plus a multiple of its range squared, but at most a
/// multiple of its inner spread.
inline constexpr float lone_range_weight = 2.9f;
inline constexpr float lone_inner_weight = 1.2f;

/// A partition's rating is its subsets' scatter off their lines, plus this share of that along
/// them.
inline constexpr float three_bit_share = 0.0049f;
inline constexpr float two_bit_share = 0.018f;

/// For a layout with a partition.
struct SplitModel {
    float rating;    ///< of the partition
    float off_plane; ///< scatter that the rating could not see
    float constant;
};

inline constexpr SplitModel mode0_model = {1.17f, 0.79f, 320};
inline constexpr SplitModel mode1_model = {1.08f, 1.02f, 44};
inline constexpr SplitModel mode2_model = {1.43f, 0.53f, 170};
inline constexpr SplitModel mode3_model = {1.49f, 2.8f, 6};
inline constexpr SplitModel mode7_model = {1.38f, 1.02f, 460};

/// The error that the best partition might reach, judged from the whole block's line.
struct HopeModel {
    float across;
    float along;
    float constant;
};

inline constexpr HopeModel two_subset_hope = {0.12f, 0.00004f, 81};
inline constexpr HopeModel three_subset_hope = {0.01f, 0.00018f, 570};

/// What alpha adds to the hope of two subsets at most, since mode 7 can store it.
inline constexpr float mode7_hope = 7500;

} // namespace galley::bc7
