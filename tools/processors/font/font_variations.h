#pragma once

#include "processors/font/font_tables.h"

namespace galley {

/// How far the values of the layout tables move at one place of a variable font: the item variation
/// store of its table GDEF.
class FontVariations {
public:
    /// `gdef` may be empty. `coordinates` are normalised, one for each axis.
    FontVariations(FontTable gdef, std::span<const double> coordinates);

    /// In font units, for the device table of a value. 0 if that is empty, or is one for hinting.
    [[nodiscard]] int delta(FontTable device) const;

private:
    std::optional<FontTable> store_;
    std::vector<double> region_shares_;
};

} // namespace galley
