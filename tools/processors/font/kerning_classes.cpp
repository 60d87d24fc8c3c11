#include "processors/font/kerning.h"

#include <galley/core/text.h>

#include <map>

namespace galley {
namespace {

/// Numbers the distinct `lines` in the order in which they first appear.
std::vector<std::uint16_t> classify(std::span<const KerningRow> lines,
                                    std::vector<const KerningRow*>& distinct) {
    const auto by_content = [](const KerningRow* a, const KerningRow* b) { return *a < *b; };
    std::map<const KerningRow*, std::uint16_t, decltype(by_content)> known;
    std::vector<std::uint16_t> classes;
    for (const KerningRow& line : lines) {
        const auto [entry, is_new] = known.try_emplace(&line, distinct.size());
        if (is_new) distinct.push_back(&line);
        classes.push_back(entry->second);
    }
    return classes;
}

} // namespace

Result<KerningClasses> classes_of(std::span<const KerningRow> rows) {
    std::vector<const KerningRow*> distinct_rows;
    KerningClasses classes = {.row_of = classify(rows, distinct_rows)};
    std::vector<KerningRow> columns(rows.size());
    for (std::size_t row = 0; row < distinct_rows.size(); ++row) {
        for (const auto& [second, amount] : *distinct_rows[row])
            columns[second].emplace_back(row, amount);
    }
    std::vector<const KerningRow*> distinct_columns;
    classes.column_of = classify(columns, distinct_columns);
    classes.columns = static_cast<std::uint32_t>(distinct_columns.size());

    const std::size_t count = distinct_rows.size() * classes.columns;
    if (count > 128 << 20) {
        return Error{ErrorCode::limit, concat("its kerning would take ", size_text(count * 2),
                                              "; choose fewer characters in font.ranges")};
    }
    classes.amounts.resize(count);
    for (std::size_t column = 0; column < classes.columns; ++column) {
        for (const auto& [row, amount] : *distinct_columns[column])
            classes.amounts[std::size_t{row} * classes.columns + column] = amount;
    }
    return classes;
}

} // namespace galley
