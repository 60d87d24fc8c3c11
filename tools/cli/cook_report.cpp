#include "cli/cook_report.h"

#include "cli/printing.h"
#include "cook/extensions/extensions.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {

DataNode to_json(const ActionReport& action) {
    DataNode causes = DataNode::array();
    for (const Cause& cause : action.causes) causes.push_back(cause.text);
    return DataNode::object({{"source", action.name},
                             {"address", action.address},
                             {"outcome", name_of(action.outcome)},
                             {"seconds", static_cast<double>(action.time.duration) / 1e9},
                             {"causes", std::move(causes)}});
}

DataNode to_json(const CookReport& report, std::int64_t time) {
    return DataNode::object({{"cooked", report.cooked},
                             {"restored", report.restored},
                             {"up_to_date", report.up_to_date},
                             {"failed", report.failed},
                             {"removed", report.removed},
                             {"seconds", static_cast<double>(time) / 1e9},
                             {"diagnostics", to_json(report.diagnostics)}});
}

std::string counts_text(const CookReport& report, std::int64_t time, bool dry_run) {
    std::string line = concat(report.cooked, dry_run ? " to cook, " : " cooked, ", report.restored,
                              dry_run ? " to restore, " : " restored, ", report.up_to_date,
                              " up to date, ", report.failed, " failed in ", duration_text(time));
    for (const Severity severity : {Severity::error, Severity::warning}) {
        if (const std::size_t count = report.count(severity); count > 0)
            line += concat("; ", counted(count, name_of(severity)));
    }
    return line;
}

void require_modules(const Project& project, std::string_view who, CookReport& report) {
    const auto is_module = [](const Extensions::Absence& each) { return !each.add_on->claims; };
    if (!project.extensions || std::ranges::none_of(project.extensions->absences(), is_module))
        return;
    report.diagnostics.push_back({.message = concat(who, " needs all of the game's modules"),
                                  .help = "build the game first, or mend the module"});
}

} // namespace galley
