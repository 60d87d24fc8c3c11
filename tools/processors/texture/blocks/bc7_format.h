// The BC7 format, as the Khronos specification of BPTC gives it.
//
// A block is 128 bits for 4x4 pixels. Its mode splits the pixels into one, two or three subsets by
// a partition from a fixed table. Each subset has a line through colour space, given by two
// endpoints, and each pixel has an index that picks a point on its subset's line. Modes 4 and 5
// instead split the channels: three share a line, and the fourth (the rotation says which) has a
// line and indices of its own. From the lowest bit up:
//
//   mode (that many zeros, then a one) | partition | rotation | index selection |
//   endpoints (by channel, then subset, then end) | p-bits | indices | second indices
//
// A p-bit is a lowest bit that all channels of an endpoint share. One pixel of each subset, its
// anchor, stores no top index bit: the encoder orders the endpoints so that it is zero.
#pragma once

#include "processors/texture/blocks/blocks.h"

#include <array>
#include <cstdint>
#include <string_view>

namespace galley::bc7 {

enum class PBits : std::uint8_t { none, per_subset, per_endpoint };

/// The widths of one mode's fields, in bits.
struct Mode {
    unsigned subsets;
    unsigned partition_bits;
    unsigned rotation_bits;
    unsigned selection_bits; ///< a set selection bit gives the second indices to the colour
    unsigned color_bits;
    unsigned alpha_bits; ///< with none, alpha is 255
    PBits p_bits;
    unsigned index_bits;
    unsigned second_index_bits;
};

inline constexpr std::array<Mode, 8> modes = {{
    {3, 4, 0, 0, 4, 0, PBits::per_endpoint, 3, 0},
    {2, 6, 0, 0, 6, 0, PBits::per_subset, 3, 0},
    {3, 6, 0, 0, 5, 0, PBits::none, 2, 0},
    {2, 6, 0, 0, 7, 0, PBits::per_endpoint, 2, 0},
    {1, 0, 2, 1, 5, 6, PBits::none, 2, 3},
    {1, 0, 2, 0, 7, 8, PBits::none, 2, 2},
    {1, 0, 0, 0, 7, 7, PBits::per_endpoint, 4, 0},
    {2, 6, 0, 0, 5, 5, PBits::per_endpoint, 2, 0},
}};

/// How far along its line an index lies, in 64ths. The specification's tables are these quotients.
constexpr unsigned index_weight(unsigned index, unsigned index_bits) {
    const unsigned last = (1u << index_bits) - 1;
    return (64 * index + last / 2) / last;
}

constexpr unsigned interpolate(unsigned from, unsigned to, unsigned weight) {
    return (from * (64 - weight) + to * weight + 32) >> 6;
}

/// Widens an endpoint's channel, p-bit included, to a byte by repeating its top bits.
constexpr unsigned widen(unsigned code, unsigned bits) {
    return (code << (8 - bits)) | (code >> (2 * bits - 8));
}

struct Partition {
    std::array<std::uint16_t, 3> members = {}; ///< for each subset, a bit for each pixel
    std::array<std::uint8_t, 3> anchors = {};

    /// From four rows of four letters: a letter names a subset, and a capital is its anchor.
    consteval Partition(const char* picture) {
        unsigned pixel = 0;
        for (const char letter : std::string_view(picture)) {
            if (letter == ' ') continue;
            const bool is_anchor = letter < 'a';
            const auto subset = static_cast<unsigned>(letter - (is_anchor ? 'A' : 'a'));
            members[subset] |= static_cast<std::uint16_t>(1u << pixel);
            if (is_anchor) anchors[subset] = static_cast<std::uint8_t>(pixel);
            ++pixel;
        }
    }

    [[nodiscard]] constexpr unsigned subset_of(unsigned pixel) const {
        return ((members[1] >> pixel) & 1u) + 2 * ((members[2] >> pixel) & 1u);
    }
};

inline constexpr Partition whole_block = "Aaaa aaaa aaaa aaaa";

inline constexpr std::array<Partition, 64> two_subsets = {
    "Aabb aabb aabb aabB", "Aaab aaab aaab aaaB", "Abbb abbb abbb abbB", "Aaab aabb aabb abbB",
    "Aaaa aaab aaab aabB", "Aabb abbb abbb bbbB", "Aaab aabb abbb bbbB", "Aaaa aaab aabb abbB",
    "Aaaa aaaa aaab aabB", "Aabb abbb bbbb bbbB", "Aaaa aaab abbb bbbB", "Aaaa aaaa aaab abbB",
    "Aaab abbb bbbb bbbB", "Aaaa aaaa bbbb bbbB", "Aaaa bbbb bbbb bbbB", "Aaaa aaaa aaaa bbbB",
    "Aaaa baaa bbba bbbB", "AbBb aaab aaaa aaaa", "Aaaa aaaa Baaa bbba", "AbBb aabb aaab aaaa",
    "AaBb aaab aaaa aaaa", "Aaaa baaa Bbaa bbba", "Aaaa aaaa Baaa bbaa", "Abbb aabb aabb aaaB",
    "AaBb aaab aaab aaaa", "Aaaa baaa Baaa bbaa", "AbBa abba abba abba", "AaBb abba abba bbaa",
    "Aaab abbb Bbba baaa", "Aaaa bbbb Bbbb aaaa", "AbBb aaab baaa bbba", "AaBb baab baab bbaa",
    "Abab abab abab abaB", "Aaaa bbbb aaaa bbbB", "Abab baBa abab baba", "Aabb aabb Bbaa bbaa",
    "AaBb bbaa aabb bbaa", "Abab abab Baba baba", "Abba baab abba baaB", "Abab baba baba abaB",
    "AbBb aabb bbaa bbba", "Aaab aabb Bbaa baaa", "AaBb aaba abaa bbaa", "AaBb babb bbab bbaa",
    "AbBa baab baab abba", "Aabb bbaa bbaa aabB", "Abba abba baab baaB", "Aaaa abBa abba aaaa",
    "Abaa bbBa abaa aaaa", "AaBa abbb aaba aaaa", "Aaaa aaBa abbb aaba", "Aaaa abaa Bbba abaa",
    "Abba bbaa baab aabB", "Aabb abba bbaa baaB", "AbBa aabb baab bbaa", "AaBb baab bbaa abba",
    "Abba bbaa bbaa baaB", "Abba aabb aabb baaB", "Abbb bbba baaa aaaB", "Aaab baaa bbba abbB",
    "Aaaa bbbb aabb aabB", "AaBb aabb bbbb aaaa", "AaBa aaba bbba bbba", "Abaa abaa abbb abbB",
};

inline constexpr std::array<Partition, 64> three_subsets = {
    "AabB aabb accb cccC", "AaaB aabb Ccbb cccb", "Aaaa caab Ccbb ccbB", "AccC aacc aabb abbB",
    "Aaaa aaaa Bbcc bbcC", "AabB aabb aacc aacC", "AacC aacc bbbb bbbB", "Aabb aabb Ccbb ccbB",
    "Aaaa aaaa Bbbb cccC", "Aaaa bbbb Bbbb cccC", "Aaaa bbBb cccc cccC", "Aabc aaBc aabc aabC",
    "Abbc abBc abbc abbC", "Abcc aBcc abcc abcC", "AabB abbc bbcc bccC", "AabB caab Ccaa ccca",
    "AaaB aabb abbc bbcC", "AbbB aabb Caab ccaa", "Aaaa bbcc Bbcc bbcC", "AacC aacc aacc bbbB",
    "AbbB abbb accc accC", "AaaB aaab Cccb cccb", "Aaaa aaBb abcc abcC", "Aaaa bbaa CcBa ccba",
    "AbcC aBcc aabb aaaa", "Aabc aabc Bbcc cccC", "Abba bcCb Bccb abba", "Aaaa abBa bcCb bccb",
    "Aacc bbac Bbac aacC", "Abba aBba caac cccC", "Aabb abcc abCc aabB", "Aaaa caaa Ccbb cccB",
    "Aaaa aaac Bbcc bccC", "AccC aacc aabc aabB", "AabB aabc aacc accC", "Abca aBca abCa abca",
    "Aaaa bbBb ccCc aaaa", "Abca bcab CaBc abca", "Abca cabc BCab abca", "Aabb ccaa bbCc aabB",
    "Aabb bbCc ccaa aabB", "AbaB abab cccc cccC", "Aaaa aaaa Cbcb cbcB", "Aacc bBcc aacc bbcC",
    "AacC aabb aacc aabB", "Acca bcCb acca bccB", "Abab ccCc cccc abaB", "Aaaa cbcb Cbcb cbcB",
    "AbaB abab abab cccC", "AccC abbb accc abbB", "Aaac bBbc aaac bbbC", "Aaaa cBbc cbbc cbbC",
    "Accc aBbb abbb accC", "Aaac bbbc Bbbc aaaC", "Abba aBba abba cccC", "Aaaa aaaa cbBc cbbC",
    "Abba aBba cccc cccC", "Aacc aabb aaBb aacC", "Aacc bbcc Bbcc aacC", "Aaaa aaaa aaaa cBbC",
    "AaaC aaab aaac aaaB", "Accc bccc accc BccC", "AbaB cccc cccc cccC", "AbbB cabb Ccab ccca",
};

constexpr const Partition& partition_of(unsigned subsets, unsigned number) {
    if (subsets == 1) return whole_block;
    return subsets == 2 ? two_subsets[number] : three_subsets[number];
}

} // namespace galley::bc7
