// Games keep addresses in their code and their saved files, so a part's name may depend on its
// place in the source only when nothing else tells it from another part. Each part takes the first
// of these that no other part of its kind wants, whatever the letter case:
//
//   with a name                                          without
//   Hull
//   Hull~3fa2     a hash of the spelling                 Bow       what uses it
//   Hull~Bow      what uses it                           Bow~9c41  a hash of that spelling
//   Hull~7        its index                              Bow~7, or 7

#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace galley {

/// What is known of a mesh, a material, an image, a skin or an animation.
struct PartName {
    std::string_view own;  ///< may be empty
    std::string user = {}; ///< may be empty
    std::size_t index = 0;

    /// Of several users, the same one is kept in whatever order they come.
    void used_by(std::string_view name);
};

/// A name for each part: in NFC, not empty, without `/`, `#` or control characters.
[[nodiscard]] std::vector<std::string> fragment_names(std::span<const PartName> parts);

} // namespace galley
