#include "editor/app/preferences.h"

#include "documents/json.h"
#include "os/disk.h"
#include "os/path.h"
#include "os/user.h"

#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley::editor {
namespace {

constexpr std::size_t most_recent = 12;

std::span<const DataNode> items_of(const DataNode& object, std::string_view key) {
    const DataNode* found = object.find(key);
    return found ? found->items() : std::span<const DataNode>();
}

template <class Number>
void read_number(const DataNode& object, std::string_view key, double least, double most,
                 Number& number) {
    const DataNode* found = object.find(key);
    const std::optional<double> value = found ? found->as_number() : std::nullopt;
    if (value && *value >= least && *value <= most) number = static_cast<Number>(*value);
}

} // namespace

RecentProject& Preferences::touch(const std::string& root) {
    auto found = std::ranges::find(recent, root, &RecentProject::root);
    if (found == recent.end()) found = recent.insert(found, {root});
    std::rotate(recent.begin(), found, found + 1);
    if (recent.size() > most_recent) recent.resize(most_recent);
    return recent.front();
}

std::string preferences_path() {
    const std::string folder = user_settings_folder();
    return folder.empty() ? "" : join_path(folder, "galley/editor.json");
}

Preferences load_preferences(const std::string& path) {
    Preferences preferences;
    const Result<Buffer> bytes = read_file(path);
    const Result<DataNode> file = bytes ? read_json(*bytes) : bytes.error();
    if (!file) return preferences;

    for (const DataNode& project : items_of(*file, "recent")) {
        const DataNode* root = project.find("root");
        if (!root || !root->as_string()) continue;
        RecentProject& recent = preferences.recent.emplace_back(std::string(*root->as_string()));
        for (const DataNode& source : items_of(project, "open")) {
            if (source.as_string()) recent.open.emplace_back(*source.as_string());
        }
    }
    if (const DataNode* layout = file->find("layout")) preferences.layout = *layout;
    read_number(*file, "width", 100, 16384, preferences.window_size.width);
    read_number(*file, "height", 100, 16384, preferences.window_size.height);
    read_number(*file, "zoom", Preferences::least_zoom, Preferences::most_zoom, preferences.zoom);
    return preferences;
}

Result<void> save_preferences(const Preferences& preferences, const std::string& path) {
    if (path.empty()) return {};
    DataNode recent = DataNode::array();
    for (const auto& [root, open] : preferences.recent) {
        recent.push_back(DataNode::object(
            {{"root", root}, {"open", DataNode::array({open.begin(), open.end()})}}));
    }
    GALLEY_LET(const Buffer text,
               json_document(DataNode::object({{"width", preferences.window_size.width},
                                               {"height", preferences.window_size.height},
                                               {"zoom", double{preferences.zoom}},
                                               {"recent", std::move(recent)},
                                               {"layout", preferences.layout}})));
    GALLEY_TRY(create_folders(std::string(folder_of(path))));
    return replace_file(path, text);
}

} // namespace galley::editor
