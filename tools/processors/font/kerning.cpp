#include "processors/font/kerning.h"

#include "processors/font/font_variations.h"

#include <galley/core/text.h>

#include <algorithm>
#include <map>
#include <set>

namespace galley {
namespace {

using GlyphNumbers = std::span<const std::uint16_t>;

/// For each glyph as the second of a pair.
using Amounts = std::vector<std::int64_t>;

std::optional<std::size_t> place_of(std::uint16_t glyph, GlyphNumbers glyphs) {
    const auto found = std::ranges::lower_bound(glyphs, glyph);
    if (found == glyphs.end() || *found != glyph) return std::nullopt;
    return static_cast<std::size_t>(found - glyphs.begin());
}

KerningRow row_of(const Amounts& amounts) {
    KerningRow row;
    for (std::size_t i = 0; i < amounts.size(); ++i) {
        if (amounts[i] != 0)
            row.emplace_back(i, std::clamp<std::int64_t>(amounts[i], INT16_MIN, INT16_MAX));
    }
    return row;
}

/// Of the records of `size` bytes that follow a format and a count, the first whose field at
/// `field` is not below `glyph`.
std::optional<std::size_t> search(FontTable table, std::size_t size, std::size_t field,
                                  std::uint16_t glyph) {
    std::size_t low = 0;
    for (std::size_t high = table.u16(2); low < high;) {
        const std::size_t middle = (low + high) / 2;
        if (table.u16(4 + middle * size + field) < glyph) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < table.u16(2) ? std::optional(low) : std::nullopt;
}

/// The record {first, last, value} that holds `glyph`.
std::optional<FontTable> range_with(FontTable table, std::uint16_t glyph) {
    const std::optional<std::size_t> index = search(table, 6, 2, glyph);
    if (!index || table.u16(4 + *index * 6) > glyph) return std::nullopt;
    return table.from(4 + *index * 6);
}

std::optional<std::size_t> coverage_index(FontTable coverage, std::uint16_t glyph) {
    if (coverage.empty()) return std::nullopt;
    if (coverage.u16(0) == 1) {
        const std::optional<std::size_t> index = search(coverage, 2, 0, glyph);
        return index && coverage.u16(4 + *index * 2) == glyph ? index : std::nullopt;
    }
    const std::optional<FontTable> range = range_with(coverage, glyph);
    if (!range) return std::nullopt;
    return std::size_t{range->u16(4)} + glyph - range->u16(0);
}

std::uint16_t class_of(FontTable classes, std::uint16_t glyph) {
    if (classes.empty()) return 0;
    if (classes.u16(0) == 1) {
        const auto index = static_cast<std::size_t>(glyph - classes.u16(2));
        return index < classes.u16(4) ? classes.u16(6 + index * 2) : 0;
    }
    const std::optional<FontTable> range = range_with(classes, glyph);
    return range ? range->u16(4) : 0;
}

/// A subtable of pair positioning: pairs of glyphs (format 1), or of classes (format 2).
class PairSubtable {
public:
    PairSubtable(FontTable table, GlyphNumbers glyphs, const FontVariations& variations)
        : table_(table), glyphs_(glyphs), variations_(&variations), first_fields_(table.u16(4)),
          second_fields_(table.u16(6)) {
        if (table.u16(0) != 2) return;
        for (const std::uint16_t glyph : glyphs)
            second_classes_.push_back(class_of(table.child(10), glyph));
    }

    /// Calls `found(second, amount)` for each pair with `first` that this subtable decides.
    void each_pair(std::uint16_t first, const auto& found) const {
        const std::optional<std::size_t> covered = coverage_index(table_.child(2), first);
        if (!covered) return;
        const std::size_t values_size = size_of(first_fields_) + size_of(second_fields_);
        if (table_.u16(0) == 1 && *covered < table_.u16(8)) {
            const FontTable set = table_.child(10 + *covered * 2);
            for (std::size_t i = 0; !set.empty() && i < set.u16(0); ++i) {
                const std::size_t at = 2 + i * (2 + values_size);
                if (const auto second = place_of(set.u16(at), glyphs_))
                    found(*second, amount_at(set, at + 2));
            }
        } else if (table_.u16(0) == 2) {
            const std::size_t row = class_of(table_.child(8), first);
            if (row >= table_.u16(12)) return;
            Amounts by_class;
            for (std::size_t i = 0; i < table_.u16(14); ++i)
                by_class.push_back(
                    amount_at(table_, 16 + (row * table_.u16(14) + i) * values_size));
            for (std::size_t second = 0; second < glyphs_.size(); ++second) {
                if (second_classes_[second] < by_class.size())
                    found(second, by_class[second_classes_[second]]);
            }
        }
    }

private:
    static constexpr unsigned x_placement = 0x1, x_advance = 0x4;

    static std::size_t size_of(unsigned fields) {
        return 2 * static_cast<std::size_t>(std::popcount(fields & 0xFFU));
    }

    /// A value record has the fields whose bits are set. Four bits up is each one's device table.
    [[nodiscard]] int value_at(FontTable parent, std::size_t at, unsigned fields,
                               unsigned field) const {
        const auto place = [&](unsigned bit) { return at + size_of(fields & (bit - 1)); };
        const int value = (fields & field) != 0 ? parent.i16(place(field)) : 0;
        if ((fields & field << 4) == 0) return value;
        return value + variations_->delta(parent.child(place(field << 4)));
    }

    /// How far the second glyph moves.
    [[nodiscard]] int amount_at(FontTable parent, std::size_t at) const {
        return value_at(parent, at, first_fields_, x_advance) +
               value_at(parent, at + size_of(first_fields_), second_fields_, x_placement);
    }

    FontTable table_;
    GlyphNumbers glyphs_;
    const FontVariations* variations_;
    unsigned first_fields_, second_fields_;
    std::vector<std::uint16_t> second_classes_;
};

using PairLookup = std::vector<PairSubtable>;
using LookupNumbers = std::set<std::uint16_t>;

PairLookup pair_lookup(FontTable lookup, GlyphNumbers glyphs, const FontVariations& variations) {
    constexpr std::uint16_t pair_type = 2, extension_type = 9;
    PairLookup subtables;
    for (std::size_t i = 0; i < lookup.u16(4); ++i) {
        const FontTable table = lookup.child(6 + 2 * i);
        if (lookup.u16(0) == pair_type) {
            subtables.emplace_back(table, glyphs, variations);
        } else if (lookup.u16(0) == extension_type && table.u16(2) == pair_type) {
            subtables.emplace_back(table.from(table.u32(4)), glyphs, variations);
        }
    }
    return subtables;
}

/// Those of the script's default language, or of its first if it has none.
LookupNumbers kerning_lookups(FontTable script, FontTable features) {
    const FontTable language =
        script.u16(0) != 0 || script.u16(2) == 0 ? script.child(0) : script.child(8);
    LookupNumbers numbers;
    if (language.empty()) return numbers;
    const auto add = [&](std::size_t index) {
        if (index >= features.u16(0) || features.tag(2 + index * 6) != "kern") return;
        const FontTable feature = features.child(2 + index * 6 + 4);
        for (std::size_t i = 0; i < feature.u16(2); ++i) numbers.insert(feature.u16(4 + 2 * i));
    };
    add(language.u16(2)); // the required feature
    for (std::size_t i = 0; i < language.u16(4); ++i) add(language.u16(6 + 2 * i));
    return numbers;
}

/// The distinct sets of lookups that scripts kern with, Latin's first.
std::vector<LookupNumbers> lookups_by_script(FontTable gpos) {
    std::vector<LookupNumbers> sets;
    if (gpos.empty() || gpos.child(4).empty() || gpos.child(6).empty()) return sets;
    const FontTable scripts = gpos.child(4);
    for (const bool latin : {true, false}) {
        for (std::size_t i = 0; i < scripts.u16(0); ++i) {
            if ((scripts.tag(2 + i * 6) == "latn") != latin) continue;
            LookupNumbers numbers = kerning_lookups(scripts.child(2 + i * 6 + 4), gpos.child(6));
            if (!numbers.empty() && std::ranges::find(sets, numbers) == sets.end())
                sets.push_back(std::move(numbers));
        }
    }
    return sets;
}

/// Lookups add up, and within one the first subtable that has a pair decides it. Empty if none has
/// a pair with `first`.
Amounts script_amounts(std::uint16_t first, const LookupNumbers& numbers,
                       const std::map<std::uint16_t, PairLookup>& lookups, std::size_t count) {
    Amounts amounts;
    std::vector<int> decided_by;
    for (const std::uint16_t number : numbers) {
        for (const PairSubtable& subtable : lookups.at(number)) {
            subtable.each_pair(first, [&](std::size_t second, std::int64_t amount) {
                if (amounts.empty()) {
                    amounts.resize(count);
                    decided_by.assign(count, -1);
                }
                if (std::exchange(decided_by[second], number) != number) amounts[second] += amount;
            });
        }
    }
    return amounts;
}

/// A cooked font knows no scripts. A pair takes its amount from the first that kerns it, since a
/// sum would count twice what each of them repeats.
std::vector<KerningRow> from_gpos(FontTable lookup_list, std::span<const LookupNumbers> scripts,
                                  GlyphNumbers glyphs, const FontVariations& variations) {
    std::map<std::uint16_t, PairLookup> lookups;
    for (const LookupNumbers& numbers : scripts) {
        for (const std::uint16_t number : numbers) {
            const auto [entry, is_new] = lookups.try_emplace(number);
            if (!is_new || number >= lookup_list.u16(0)) continue;
            entry->second = pair_lookup(lookup_list.child(2 + 2 * number), glyphs, variations);
        }
    }
    std::vector<KerningRow> rows;
    for (const std::uint16_t first : glyphs) {
        Amounts merged;
        for (const LookupNumbers& numbers : scripts) {
            const Amounts amounts = script_amounts(first, numbers, lookups, glyphs.size());
            merged.resize(std::max(merged.size(), amounts.size()));
            for (std::size_t i = 0; i < amounts.size(); ++i) {
                if (merged[i] == 0) merged[i] = amounts[i];
            }
        }
        rows.push_back(row_of(merged));
    }
    return rows;
}

/// Lists of horizontal pairs, behind Microsoft's headers or Apple's.
std::vector<KerningRow> from_kern(FontTable kern, GlyphNumbers glyphs) {
    std::vector<std::map<std::size_t, int>> pairs(glyphs.size());
    const bool apple = !kern.empty() && kern.u16(0) == 1;
    const std::size_t tables = kern.empty() ? 0 : kern.u16(apple ? 6 : 2);
    for (std::size_t number = 0, at = apple ? 8 : 4; number < tables; ++number) {
        const FontTable table = kern.from(at);
        const unsigned coverage = table.u16(4);
        const FontTable list = table.from(apple ? 8 : 6);
        const bool is_list = (apple ? coverage & 0xFF : coverage >> 8) == 0;
        const std::size_t count = is_list ? list.u16(0) : 0;
        // Microsoft's 16 bits of length overflow in a long list.
        at += apple ? table.u32(0) : std::max<std::size_t>(table.u16(2), 14 + count * 6);
        if (apple ? (coverage & 0xE000) != 0 : (coverage & 0x7) != 1) continue;
        const bool overrides = !apple && (coverage & 0x8) != 0;
        for (std::size_t i = 0; i < count; ++i) {
            const auto first = place_of(list.u16(8 + i * 6), glyphs);
            const auto second = place_of(list.u16(10 + i * 6), glyphs);
            if (!first || !second) continue;
            int& amount = pairs[*first][*second];
            amount =
                std::clamp((overrides ? 0 : amount) + list.i16(12 + i * 6), INT16_MIN, INT16_MAX);
        }
    }
    std::vector<KerningRow> rows;
    for (auto& row : pairs) {
        std::erase_if(row, [](const auto& pair) { return pair.second == 0; });
        rows.emplace_back(row.begin(), row.end());
    }
    return rows;
}

} // namespace

Result<std::vector<KerningRow>> read_kerning(const FontDirectory& font, GlyphNumbers glyphs,
                                             std::span<const double> coordinates) {
    // A sound font is read far less than once for each glyph.
    const std::uint64_t size = font.table("GPOS").size() + font.table("kern").size();
    FontReading reading = {.bytes_left = (glyphs.size() + 1) * (4 * size + 65536)};
    const FontTable gpos(font.table("GPOS"), reading);
    const std::vector<LookupNumbers> scripts = lookups_by_script(gpos);
    const bool in_gpos = reading.has_stopped() || !scripts.empty();
    std::vector<KerningRow> rows =
        in_gpos ? from_gpos(gpos.child(8), scripts, glyphs,
                            FontVariations({font.table("GDEF"), reading}, coordinates))
                : from_kern({font.table("kern"), reading}, glyphs);
    if (!reading.has_stopped()) return rows;
    return Error{ErrorCode::invalid,
                 concat("its kerning is damaged: the table '", in_gpos ? "GPOS" : "kern", "' ",
                        reading.overrun ? "points past its end" : "repeats itself endlessly")};
}

} // namespace galley
