// The tables of a font that we read ourselves: the directory, names, kerning and its variations.

#include "target.h"

#include "processors/font/kerning.h"

#include <galley/core/text.h>

namespace galley::fuzz {
namespace {

bool read_font(Bytes input) {
    look(accepted(FontDirectory::open(input, 1)));
    const Result<FontDirectory> font = FontDirectory::open(input, 0);
    if (!accepted(font)) return false;
    require(is_utf8(font->family()));

    constexpr std::uint16_t glyphs[] = {0, 1, 2, 3, 5, 15, 34, 36, 53, 55, 57, 68, 82, 300, 0xFFFF};
    constexpr double coordinates[] = {0.5, -0.25};
    const Result<std::vector<KerningRow>> rows = read_kerning(*font, glyphs, coordinates);
    if (!accepted(rows)) return false;
    require(rows->size() == std::size(glyphs));
    const KerningClasses classes = *classes_of(*rows);
    for (std::size_t first = 0; first < rows->size(); ++first) {
        const std::size_t row = std::size_t{classes.row_of[first]} * classes.columns;
        for (const auto& [second, amount] : (*rows)[first])
            require(amount != 0 && classes.amounts[row + classes.column_of[second]] == amount);
    }
    return true;
}

/// Tables are found by offsets, so the bytes must mostly stay where they are.
void mutate_font(Buffer& file, Mutator& mutator) {
    if (file.empty() || mutator.one_in(4)) return mutator.change(file);
    const auto rest = std::span(file).subspan(mutator.below(file.size()));
    Buffer part = to_buffer(rest.first(std::min<std::size_t>(rest.size(), 8)));
    mutator.change(part);
    std::memcpy(rest.data(), part.data(), std::min(part.size(), rest.size()));
}

} // namespace

const Target font_target = {"font", read_font, mutate_font};

} // namespace galley::fuzz
