#include "processors/model/imported_model.h"

namespace galley {

std::size_t default_node_count(const ImportedModel& model) {
    if (model.scenes.empty()) return model.nodes.size();
    std::vector<bool> is_listed(model.nodes.size());
    for (const std::uint32_t root : model.scenes[0].roots) is_listed[root] = true;
    std::size_t count = 0;
    while (count < model.nodes.size() && (model.nodes[count].parent || is_listed[count])) ++count;
    return count;
}

} // namespace galley
