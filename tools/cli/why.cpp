#include "cook/queries/why.h"
#include "cli/content_choice.h"
#include "cli/printing.h"
#include "cli/shipping.h"
#include "cook/report.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley_internal/formats/catalog_view.h>

#include <chrono>
#include <cstdio>

namespace galley {
namespace {

/// "2031-05-17T09:30:00Z", as ISO 8601 has it.
std::string moment_text(std::int64_t wall_time) {
    namespace chrono = std::chrono;
    const auto moment = chrono::sys_time(chrono::nanoseconds(wall_time));
    const auto midnight = chrono::floor<chrono::days>(moment);
    const chrono::year_month_day date(midnight);
    const auto seconds = static_cast<int>((moment - midnight) / chrono::seconds(1));
    char text[80];
    (void)std::snprintf(text, sizeof text, "%d-%02u-%02uT%02d:%02d:%02dZ", int(date.year()),
                        unsigned(date.month()), unsigned(date.day()), seconds / 3600,
                        seconds / 60 % 60, seconds % 60);
    return text;
}

DataNode to_json(const Occasion& occasion) {
    return DataNode::object(
        {{"source", occasion.name},
         {"address", occasion.address},
         {"outcome", name_of(occasion.outcome)},
         {"finished", occasion.finished ? moment_text(*occasion.finished) : DataNode()},
         {"seconds", static_cast<double>(occasion.duration) / 1e9},
         {"causes", DataNode::array({occasion.causes.begin(), occasion.causes.end()})},
         {"diagnostics", galley::to_json(occasion.diagnostics)}});
}

DataNode to_json(const Explanation& explanation) {
    DataNode result = DataNode::object({{"address", explanation.address}});
    DataNode& chain = result.set("chain", DataNode::array());
    for (const Occasion& occasion : explanation.chain) chain.push_back(to_json(occasion));
    result.set("overwritten", explanation.overwritten ? *explanation.overwritten : DataNode());
    DataNode& referrers = result.set("referrers", DataNode::array());
    for (const auto& [from, to, kind] : explanation.referrals)
        referrers.push_back(
            DataNode::object({{"from", from}, {"to", to}, {"kind", name_of(kind)}}));
    return result;
}

void print(const Occasion& occasion) {
    if (occasion.finished) {
        print_line(concat(occasion.name, occasion.outcome == Outcome::failed ? " " : " was ",
                          name_of(occasion.outcome), " at ", moment_text(*occasion.finished),
                          ", in ", duration_text(occasion.duration)));
    } else {
        print_line(concat(occasion.name, " fails before its processor can run"));
    }
    for (const std::string& cause : occasion.causes) print_line(concat("  because ", cause));
    print_diagnostics(occasion.diagnostics);
}

void print(const Explanation& explanation) {
    for (const Occasion& occasion : explanation.chain) print(occasion);
    if (explanation.overwritten) {
        print_line(concat("why ", *explanation.overwritten,
                          " changed is no longer known: a later cook has replaced that record"));
    }
    if (explanation.referrals.empty())
        return print_line(concat("nothing refers to ", explanation.address));
    print_line(concat(explanation.address, " is referred to by"));
    for (const auto& [from, to, kind] : explanation.referrals) {
        print_line(concat("  ", from, " (", name_of(kind),
                          to == explanation.address ? "" : concat(", as ", to), ')'));
    }
}

/// Ends the answer with whether the entry at `index` ships. A failed asset has no entry.
Result<ExitStatus> answer(const Invocation& invocation, DataNode document,
                          const CatalogView& catalog, std::optional<std::size_t> index) {
    document.set("shipping", DataNode());
    if (index) {
        GALLEY_LET(const PackPlan plan,
                   plan_pack(*invocation.project, catalog, {invocation.flavor.variant}));
        document.set("shipping", shipping_facts(plan, catalog, *index));
        if (!invocation.json) print_shipping(plan, catalog, *index);
    }
    if (invocation.json) print_json(document);
    return ExitStatus::done;
}

class WhyCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("why", "Say why an asset last cooked, and why it ships",
                       "  galley why assets:/Game/Boats/Ferry\n"
                       "  galley why Textures/sky.jpg --variant server\n"
                       "  galley why 'Textures/planks.png#role/normal' --json");
        syntax.argument("ADDRESS", name_, "The asset's address, or its source's path or URI");
        content_.declare(syntax);
    }

    Result<ExitStatus> run(Invocation& invocation) override {
        GALLEY_LET(const std::string name, invocation.uri_for(name_));
        if (content_.is_folder()) {
            GALLEY_LET(const CookedContent content, content_.open(invocation));
            GALLEY_LET(const std::size_t index, content.find(name));
            const CatalogView& catalog = content.catalog();
            if (!invocation.json)
                print_line(concat(content_.folder(), " has it. By the project file as it is now,"));
            return answer(invocation, DataNode::object({{"address", catalog.entry(index).address}}),
                          catalog, index);
        }
        JobSystem jobs;
        GALLEY_LET(const History history,
                   History::open(*invocation.project, invocation.flavor, jobs));
        GALLEY_LET(const Explanation explanation, explain(history, name));
        if (!invocation.json) print(explanation);
        return answer(invocation, to_json(explanation), history.catalog(),
                      history.catalog().find(explanation.address));
    }

private:
    std::string name_;
    ContentChoice content_;
};

} // namespace

std::unique_ptr<Command> why_command() {
    return std::make_unique<WhyCommand>();
}

} // namespace galley
