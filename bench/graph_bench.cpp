// Declaring and compiling a frame's graph from nothing, as a renderer does each frame.

#include "measure.h"
#include "support/allocations.h"

#include <galley/render/graph/graph.h>

namespace galley::bench {
namespace {

using namespace render;

/// Each pass writes a new image, and reads the last and two older ones. One in four is on the
/// compute queue, one in ten is culled, and one order goes against that of declaration.
std::size_t plan_frame(Graph& graph, std::vector<Resource>& images, std::size_t passes) {
    graph.reset();
    images.assign(1, graph.import("history", {Role::sampled, Stages::fragment}));
    const Pass marker = graph.add_pass("marker", {});
    for (std::size_t i = 1; i < passes; ++i) {
        const bool computes = i % 4 == 0;
        const Stages shader = computes ? Stages::compute : Stages::fragment;
        const Resource target = graph.create("intermediate image");
        const Pass pass =
            graph.add_pass("a pass of the frame",
                           {{images.back(), Access::read, Role::sampled, shader},
                            {images[images.size() / 2], Access::read, Role::sampled, shader},
                            {images[i * 7919 % images.size()], Access::read, Role::sampled, shader},
                            computes ? Use{target, Access::write, Role::storage, shader}
                                     : Use{target, Access::write, Role::color_target}},
                           {.queue = computes ? Queue::compute : Queue::graphics});
        if (i == passes / 2) graph.order(pass, marker);
        if (i % 10 != 5) images.push_back(target);
    }
    graph.export_as(images.back(), {Role::present});
    return graph.compile().steps.size();
}

int run() {
    constexpr std::size_t frames = 200;
    Graph small, large;
    std::vector<Resource> images;
    if (plan_frame(small, images, 100) != 91 || plan_frame(large, images, 1000) != 901) {
        std::printf("error: the plan is not the one that is meant\n");
        return 2;
    }
    std::size_t allocated = 0;
    const auto plan_frames = [&](Graph& graph, std::size_t passes) {
        const std::size_t before = allocations;
        for (std::size_t i = 0; i < frames; ++i) plan_frame(graph, images, passes);
        allocated += allocations - before;
    };
    const Race times = race([&] { plan_frames(small, 100); }, [&] { plan_frames(large, 1000); });
    const double microseconds = times.ours / frames * 1e6;
    std::printf("100 passes     %8.1f us   at most 50\n", microseconds);
    std::printf("1,000 passes   %8.1f us   %.1fx that; at most 15x\n", microseconds * times.ratio(),
                times.ratio());
    std::printf("allocations after the first frame: %zu\n", allocated);
    record_seconds("100 passes", times.ours / frames);
    record("1,000 passes against 100", times.ratio(), "x", FigureKind::ratio, Better::lower);
    record("allocations", static_cast<double>(allocated), "", FigureKind::counter, Better::lower);
    return microseconds < 50 && times.ratio() <= 15 && allocated == 0 ? 0 : 1;
}

} // namespace
} // namespace galley::bench

int main() {
    return galley::bench::run();
}
