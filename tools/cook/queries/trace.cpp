#include "cook/queries/trace.h"

#include "documents/json.h"

#include <galley/core/text.h>

#include <set>

namespace galley {
namespace {

constexpr std::string_view opening = R"({"displayTimeUnit":"ms","traceEvents":[)";
constexpr unsigned phase_track = 1;
constexpr unsigned first_lane_track = 2;

/// Both ends are rounded to microseconds alike, since a viewer drops slices that overlap.
DataNode slice(std::string_view name, std::string_view category, unsigned track, Interval time) {
    const std::int64_t start = time.start / 1000;
    return DataNode::object({{"name", name},
                             {"cat", category},
                             {"ph", "X"},
                             {"pid", 1},
                             {"tid", track},
                             {"ts", start},
                             {"dur", (time.start + time.duration) / 1000 - start}});
}

DataNode title(std::string_view of, unsigned track, std::string name) {
    return DataNode::object({{"name", of},
                             {"ph", "M"},
                             {"pid", 1},
                             {"tid", track},
                             {"args", DataNode::object({{"name", std::move(name)}})}});
}

} // namespace

std::string write_trace(const CookReport& report) {
    std::string text =
        concat(opening, '\n', write_json(title("process_name", phase_track, "galley cook")));
    const auto add = [&](const DataNode& event) { text += concat(",\n", write_json(event)); };
    add(title("thread_name", phase_track, "phases"));
    for (const PhaseReport& phase : report.phases)
        add(slice(phase.name, "phase", phase_track, phase.time));

    std::set<unsigned> lanes;
    for (const ActionReport& action : report.actions) {
        const unsigned track = first_lane_track + action.lane;
        if (lanes.insert(action.lane).second)
            add(title("thread_name", track, concat("lane ", action.lane + 1)));
        DataNode causes = DataNode::array();
        for (const Cause& cause : action.causes) causes.push_back(cause.text);
        DataNode event = slice(action.name, name_of(action.outcome), track, action.time);
        event.set("args", DataNode::object({{"address", action.address}, {"causes", causes}}));
        add(event);
    }
    return text + "\n]}\n";
}

bool is_trace(Bytes file) {
    return text_of(file).starts_with(opening);
}

} // namespace galley
