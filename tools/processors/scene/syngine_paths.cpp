#include "processors/scene/syngine_paths.h"

#include "cook/interface/references.h"
#include "processors/data/written_paths.h"
#include "processors/scene/syngine_numbering.h"

#include <galley/core/text.h>

#include <map>

namespace galley {
namespace {

constexpr std::string_view mount_root = ":/";

std::string_view text_of(const DataNode& mesh, std::string_view key) {
    const DataNode* value = mesh.find(key);
    return value ? value->as_string().value_or("") : "";
}

/// Whether `path` says where it starts: at a mount, a drive, or the root of another machine.
bool has_start(std::string_view path) {
    return path.starts_with(mount_root) || ContentUri::has_mount(path) ||
           path.find_first_of("/\\") == 0 || path.find(':') == 1;
}

/// Fills in where the file of `mesh` is looked for. The engine packs a folder of meshes into
/// bundles in a folder of the same name, and a path in a bundle starts there.
void locate(const DataNode& mesh, WrittenPath& written) {
    written.path = split_reference(text_of(mesh, "path")).path;
    if (has_start(written.path)) return;
    const std::string_view bundle = text_of(mesh, "bundle");
    if (const std::size_t slash = bundle.find_last_of("/\\"); slash != bundle.npos)
        written.fallback = concat(mount_root, bundle.substr(0, slash + 1), written.path);
    written.path.insert(0, mount_root);
}

std::string_view without_root(std::string_view path) {
    return path.substr(path.starts_with(mount_root) ? mount_root.size() : 0);
}

} // namespace

std::string find_syngine_mesh(Context& context, const DataNode& mesh) {
    const std::string_view text = text_of(mesh, "path");
    if (text.empty() || text.starts_with(AssetUri::scheme)) return std::string(text);
    WrittenPath written;
    locate(mesh, written);
    const std::string search_folders[] = {std::string(mount_root)};
    std::optional<Found> found = context.find(written.path, search_folders);
    if (!found && !written.fallback.empty()) found = context.find(written.fallback);
    if (found && !found->exact) {
        context.report(
            {.severity = Severity::warning,
             .position = mesh.find("path")->position(),
             .message = concat("there is no ", text, "; using ", without_root(found->path)),
             .help = "spell the path as it is on disk, from the root of the mount"});
    }
    const std::string_view fragment = text.substr(split_reference(text).path.size());
    return concat(found ? found->path : written.path, fragment);
}

Result<std::vector<WrittenPath>> list_syngine_paths(SceneTree& tree, Bytes source) {
    PathLister lister;
    // By line and column: the mesh of each path, or null for a material, which is spelt our way.
    std::map<std::pair<std::uint32_t, std::uint32_t>, const DataNode*> meshes;
    for_each_part(tree, [&](DataNode& part) {
        const DataNode* components = part.find("components");
        if (!components) return;
        for (const DataNode& component : components->items()) {
            // Both numberings agree on a mesh, so this works on a file that settles neither.
            const std::optional<SyngineId> id = syngine_id_of(component);
            const bool is_mesh = id && syngine_kind(id->number, Numbering::newer) == "Mesh";
            if (!is_mesh) continue;
            for (const std::string_view key : {"path", "material"}) {
                const std::string_view text = text_of(component, key);
                if (text.empty() || text == "null") continue;
                const Position place = component.find(key)->position();
                lister.add(text, place);
                meshes.emplace(std::pair(place.line, place.column),
                               key == "path" ? &component : nullptr);
            }
        }
    });
    if (meshes.empty()) return std::vector<WrittenPath>();
    GALLEY_LET(auto paths, std::move(lister).finish(source, DocumentSyntax::xml));
    auto written = paths.begin();
    for (const auto& [place, mesh] : meshes) {
        if (mesh) locate(*mesh, *written);
        ++written;
    }
    return paths;
}

std::string spell_scene_path(std::string_view path, std::string_view old_spelling) {
    const bool was_bare = old_spelling.find(mount_root) == old_spelling.npos;
    return spell_reference(was_bare ? without_root(path) : path, old_spelling);
}

} // namespace galley
