#include "render/graph/ordering.h"

#include <galley/core/text.h>

#include <algorithm>
#include <numeric>

namespace galley::render {
namespace {

constexpr std::uint32_t nobody = UINT32_MAX;
constexpr std::uint32_t an_export = nobody - 1;

bool by_later(Precedence a, Precedence b) {
    return a.later < b.later;
}

} // namespace

Result<void> Ordering::run(const Declarations& graph) {
    cycle_.clear();
    orders_.assign(graph.orders.begin(), graph.orders.end());
    std::sort(orders_.begin(), orders_.end(), [](Precedence a, Precedence b) {
        return a.later != b.later ? a.later < b.later : a.earlier < b.earlier;
    });

    // A resource only ever makes a pass follow one that was declared before it.
    const auto agrees = [](Precedence order) { return order.earlier < order.later; };
    if (std::all_of(orders_.begin(), orders_.end(), agrees)) {
        order_.resize(graph.passes.size());
        std::iota(order_.begin(), order_.end(), 0);
        return cull(graph);
    }

    find_edges(graph);
    order_.clear();
    marks_.assign(graph.passes.size(), Mark::unseen);
    for (std::uint32_t pass = 0; pass < count_of(graph.passes); ++pass)
        GALLEY_TRY(place_after_its_needs(graph, pass));
    return cull(graph);
}

std::span<const Precedence> Ordering::orders_before(std::uint32_t pass) const {
    const auto [begin, end] =
        std::equal_range(orders_.begin(), orders_.end(), Precedence{.later = pass}, by_later);
    return {begin, end};
}

void Ordering::find_edges(const Declarations& graph) {
    edges_.clear();
    reads_.clear();
    first_edge_.assign(1, 0);
    histories_.assign(graph.resources.size(), {});
    for (std::uint32_t pass = 0; pass < count_of(graph.passes); ++pass) {
        for (const Use& use : graph.uses_of(pass)) {
            History& history = histories_[use.resource.index];
            if (history.writer != no_step) edges_.push_back(history.writer);
            if (use.access == Access::read) {
                reads_.push_back({pass, std::exchange(history.last_read, count_of(reads_))});
                continue;
            }
            for (std::uint32_t at = history.last_read; at != no_step; at = reads_[at].previous)
                edges_.push_back(reads_[at].pass);
            history = {.writer = pass};
        }
        for (const Precedence order : orders_before(pass)) edges_.push_back(order.earlier);
        first_edge_.push_back(count_of(edges_));
    }
}

/// Depth first, without recursion: a chain may be as long as the frame.
Result<void> Ordering::place_after_its_needs(const Declarations& graph, std::uint32_t pass) {
    const auto enter = [&](std::uint32_t next) {
        if (marks_[next] == Mark::placed) return;
        marks_[next] = Mark::on_path;
        path_.push_back({next, first_edge_[next]});
    };
    path_.clear();
    for (enter(pass); !path_.empty();) {
        Visit& visit = path_.back();
        if (visit.edge == first_edge_[visit.pass + 1]) {
            marks_[visit.pass] = Mark::placed;
            order_.push_back(visit.pass);
            path_.pop_back();
            continue;
        }
        const std::uint32_t need = edges_[visit.edge++];
        if (marks_[need] == Mark::on_path) return cycle_from(graph, need);
        enter(need);
    }
    return {};
}

/// The end of the path must follow `pass`, which is on it.
Error Ordering::cycle_from(const Declarations& graph, std::uint32_t pass) {
    cycle_.push_back({pass, graph.frame});
    for (; path_.back().pass != pass; path_.pop_back())
        cycle_.push_back({path_.back().pass, graph.frame});
    std::string chain;
    for (const Pass link : cycle_)
        chain += concat('\'', graph.text(graph.passes[link.index].name), "' -> ");
    return {ErrorCode::invalid, concat("each of these passes must come before the next: ", chain,
                                       '\'', graph.text(graph.passes[pass].name), '\'')};
}

/// Goes backward, and knows of each resource who needs the content that it has at that point.
Result<void> Ordering::cull(const Declarations& graph) {
    needed_by_.resize(graph.resources.size());
    for (std::size_t i = 0; i < needed_by_.size(); ++i)
        needed_by_[i] = graph.resources[i].exported ? an_export : nobody;
    is_kept_.resize(graph.passes.size());
    for (std::uint32_t pass = count_of(graph.passes); pass-- > 0;) {
        bool writes = false;
        bool is_needed = graph.passes[pass].options.has_side_effects;
        for (const Use& use : graph.uses_of(pass)) {
            writes |= use.access != Access::read;
            is_needed |= use.access != Access::read && needed_by_[use.resource.index] != nobody;
        }
        is_kept_[pass] = is_needed || !writes ? 1 : 0;
        if (!is_kept(pass)) continue;
        for (const Use& use : graph.uses_of(pass))
            needed_by_[use.resource.index] = use.access == Access::write ? nobody : pass;
    }

    for (std::size_t i = 0; i < needed_by_.size(); ++i) {
        const ResourceRecord& resource = graph.resources[i];
        const std::uint32_t who = needed_by_[i];
        if (who == nobody || resource.imported.value_or(State()).role != Role::none) continue;
        const std::string need =
            who == an_export ? "the frame exports"
                             : concat("the pass '", graph.text(graph.passes[who].name), "' needs");
        return Error{ErrorCode::invalid, concat(need, " '", graph.text(resource.name),
                                                "', which no earlier pass has written")};
    }
    return {};
}

} // namespace galley::render
