// Which passes run, and in which order.
#pragma once

#include "render/graph/declarations.h"

namespace galley::render {

class Ordering {
public:
    /// An error is a cycle, or the use of a resource that holds nothing.
    [[nodiscard]] Result<void> run(const Declarations& graph);

    /// The indices of all passes. Where nothing says otherwise, they are as they were declared.
    [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }

    [[nodiscard]] bool is_kept(std::uint32_t pass) const { return is_kept_[pass] != 0; }

    /// The passes that `Graph::order` has put directly before `pass`.
    [[nodiscard]] std::span<const Precedence> orders_before(std::uint32_t pass) const;

    /// Empty unless the last run has found one.
    [[nodiscard]] std::span<const Pass> cycle() const { return cycle_; }

private:
    enum class Mark : std::uint8_t { unseen, on_path, placed };

    /// A pass on the path of the search, with the next of its edges to follow.
    struct Visit {
        std::uint32_t pass = 0;
        std::uint32_t edge = 0;
    };

    /// What the passes so far have done with a resource.
    struct History {
        std::uint32_t writer = no_step;
        std::uint32_t last_read = no_step; ///< since then, in `reads_`
    };

    struct Read {
        std::uint32_t pass = 0;
        std::uint32_t previous = no_step;
    };

    void find_edges(const Declarations& graph);
    [[nodiscard]] Result<void> place_after_its_needs(const Declarations& graph, std::uint32_t pass);
    [[nodiscard]] Error cycle_from(const Declarations& graph, std::uint32_t pass);
    [[nodiscard]] Result<void> cull(const Declarations& graph);

    std::vector<std::uint32_t> order_;
    std::vector<std::uint8_t> is_kept_;
    std::vector<Pass> cycle_;
    std::vector<Precedence> orders_; ///< by the later pass

    std::vector<std::uint32_t> edges_;      ///< the passes that each must follow
    std::vector<std::uint32_t> first_edge_; ///< of each pass, and the end of the last one's
    std::vector<History> histories_;
    std::vector<Read> reads_;
    std::vector<Mark> marks_;
    std::vector<Visit> path_;
    std::vector<std::uint32_t> needed_by_; ///< of each resource's content; see `cull`
};

} // namespace galley::render
