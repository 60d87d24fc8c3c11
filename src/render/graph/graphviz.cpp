// Each content of a resource is a node of its own, so the picture has no loops that the frame
// lacks.
#include "render/graph/graphviz.h"

#include <galley/core/diagnostic.h>
#include <galley/core/text.h>

namespace galley::render {
namespace {

std::string label(std::string_view name) {
    std::string quoted = "label=\"";
    for (const char letter : printable(name)) {
        if (letter == '"' || letter == '\\') quoted += '\\';
        quoted += letter == '&' ? "&amp;" : std::string(1, letter);
    }
    return quoted + '"';
}

class Picture {
public:
    explicit Picture(const Declarations& graph) : graph_(graph), writes_(graph.resources.size()) {}

    void add_pass(std::uint32_t pass, std::string_view style) {
        line(concat('p', pass, " [shape=box, ", label(graph_.text(graph_.passes[pass].name)), ", ",
                    style, ']'));
        for (const Use& use : graph_.uses_of(pass)) {
            const std::uint32_t resource = use.resource.index;
            const std::string role = concat(" [", label(name_of(use.role)), ']');
            if (use.access != Access::write) line(concat(content(resource), " -> p", pass, role));
            if (use.access == Access::read) continue;
            ++writes_[resource];
            line(concat('p', pass, " -> ", content(resource), role));
        }
    }

    void add_export(std::uint32_t resource) { line(content(resource) + " [peripheries=2]"); }
    void line(const std::string& statement) { text_ += concat("  ", statement, ";\n"); }
    [[nodiscard]] std::string finish() const { return concat("digraph frame {\n", text_, "}\n"); }

private:
    /// Declares the node of what `resource` holds now, and gives its name.
    std::string content(std::uint32_t resource) {
        const ResourceRecord& record = graph_.resources[resource];
        std::string node = concat('r', resource, '_', writes_[resource]);
        line(concat(node, " [", label(graph_.text(record.name)),
                    record.imported ? ", style=bold]" : "]"));
        return node;
    }

    const Declarations& graph_;
    std::vector<std::uint32_t> writes_;
    std::string text_;
};

} // namespace

std::string write_graphviz(const Declarations& graph, std::span<const Step> steps) {
    std::vector<std::string_view> styles(graph.passes.size(),
                                         steps.empty() ? "style=solid" : "style=dashed");
    Picture picture(graph);
    picture.line("rankdir=LR");
    for (const Step& step : steps) {
        if (step.pass == Pass()) continue;
        styles[step.pass.index] = step.queue == Queue::compute
                                      ? "style=filled, fillcolor=khaki"
                                      : "style=filled, fillcolor=lightblue";
        if (step.waits_for == no_step) continue;
        picture.line(concat('p', steps[step.waits_for].pass.index, " -> p", step.pass.index,
                            " [color=red, label=wait]"));
    }
    for (std::uint32_t pass = 0; pass < count_of(graph.passes); ++pass)
        picture.add_pass(pass, styles[pass]);
    for (const auto [earlier, later] : graph.orders)
        picture.line(concat('p', earlier, " -> p", later, " [style=dotted]"));
    for (std::uint32_t i = 0; i < count_of(graph.resources); ++i) {
        if (graph.resources[i].exported) picture.add_export(i);
    }
    return picture.finish();
}

} // namespace galley::render
