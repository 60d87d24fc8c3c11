#include "cli/entry_facts.h"

#include "os/path.h"

#include <galley/formats/atlas.h>

namespace galley {
namespace {

std::string source_path(const Project& project, const SourceTree& sources, std::string_view uri) {
    if (const SourceFile* file = sources.find(uri)) return file->shown();
    const std::optional<std::string> path = project.path_of(uri);
    return path ? relative_path(project.root, *path) : std::string(uri);
}

} // namespace

DataNode entry_facts(const Invocation& invocation, const SourceTree* sources,
                     const CookedContent& content, std::size_t index) {
    const CatalogEntry entry = content.catalog().entry(index);
    DataNode labels = DataNode::array();
    for (std::string_view rest = entry.labels; !rest.empty();) {
        const std::string_view label = rest.substr(0, rest.find('\n'));
        labels.push_back(label);
        rest.remove_prefix(std::min(rest.size(), label.size() + 1));
    }
    DataNode dependencies = DataNode::array();
    std::string_view previous; // one target may be needed in two ways
    for (const CatalogEdge& edge : content.catalog().edges(index)) {
        if (std::exchange(previous, edge.address) != edge.address)
            dependencies.push_back(edge.address);
    }
    const std::string source = sources != nullptr
                                   ? source_path(*invocation.project, *sources, entry.source)
                                   : std::string(entry.source);
    return DataNode::object({{"address", entry.address},
                             {"type", entry.type.code.text()},
                             {"source", source},
                             {"file", content.file_of(entry)},
                             {"size", entry.size},
                             {"hash", entry.hash.hex()},
                             {"labels", std::move(labels)},
                             {"dependencies", std::move(dependencies)}});
}

Result<Buffer> payload_named(const CookedContent& content, std::string_view name) {
    GALLEY_LET(const std::size_t index, content.find(name));
    return content.payload_of(content.catalog().entry(index));
}

Result<CatalogEntry> through_atlas(const CookedContent& content, const CatalogEntry& entry) {
    if (entry.type != AtlasView::type()) return entry;
    GALLEY_LET(const Buffer payload, content.payload_of(entry));
    GALLEY_LET(const AtlasView atlas, AtlasView::open(payload));
    GALLEY_LET(const std::size_t texture, content.find(atlas.texture()));
    return content.catalog().entry(texture);
}

} // namespace galley
