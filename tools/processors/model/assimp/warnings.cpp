#include "processors/model/assimp/warnings.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {

void Warnings::add(std::string_view kind, std::string_view subject, Position position,
                   std::string_view file) {
    const auto known = std::ranges::find(entries_, kind, &Entry::kind);
    if (known != entries_.end()) {
        known->others += known->subject != subject ? 1U : 0U;
        return;
    }
    entries_.push_back({std::string(kind), std::string(subject), std::string(file), position});
}

void Warnings::report_to(Context& context) const {
    for (const Entry& entry : entries_) {
        const std::string others = entry.others > 0 ? concat(" and ", entry.others, " more") : "";
        context.report({.severity = Severity::warning,
                        .file = entry.file,
                        .position = entry.position,
                        .message = concat(entry.kind, " (", entry.subject, others, ')')});
    }
}

} // namespace galley
