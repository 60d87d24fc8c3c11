#include "editor/content/colors.h"

#include "cook/project/source_tree.h"
#include "documents/toml.h"
#include "editor/core/value_edit.h"
#include "os/path.h"
#include "os/read_only.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley::editor {
namespace {

Result<std::string> read_text(const std::string& path) {
    const Result<Buffer> bytes = read_file(path);
    if (bytes) return decode_text(*bytes);
    if (bytes.error().code != ErrorCode::not_found) return bytes.error();
    return "# What Galley's editor shows of this project. It changes nothing that is cooked.\n\n"
           "[colors]\n";
}

} // namespace

AssetColors::AssetColors(const std::string& project_root)
    : path_(join_path(project_root, colors_file_name)) {}

Result<void> AssetColors::update() {
    const Result<FileStatus> status = file_status(path_);
    const FileStamp stamp = status ? status->stamp : FileStamp();
    if (std::exchange(stamp_, stamp) == stamp) return {};
    GALLEY_LET(const std::string text, read_text(path_));
    GALLEY_LET(DataNode root, read_toml(bytes_of(text)));
    colors_ = root.remove("colors").value_or(DataNode());
    return {};
}

const NamedColor* AssetColors::color_of(std::string_view uri) const {
    for (; !uri.empty(); uri = folder_uri_above(uri)) {
        const DataNode* name = colors_.find(uri);
        if (name == nullptr) continue;
        const auto* const color =
            std::ranges::find(marker_colors, name->as_string().value_or(""), &NamedColor::name);
        if (color != marker_colors.end()) return color;
    }
    return nullptr;
}

Result<void> AssetColors::set(std::span<const std::string> uris, std::string_view color) {
    std::vector<Change> changes;
    for (const std::string& uri : uris)
        changes.emplace_back(uri, color.empty() ? DataNode() : DataNode(color));
    return write(changes);
}

Result<void> AssetColors::note_move(std::string_view from, std::string_view to) {
    GALLEY_TRY(update());
    std::vector<Change> changes;
    for (const DataNode::Member& member : colors_.members()) {
        if (member.key != from && !member.key.starts_with(concat(from, '/'))) continue;
        changes.emplace_back(member.key, DataNode());
        changes.emplace_back(concat(to, member.key.substr(from.size())), member.value);
    }
    return write(changes);
}

Result<void> AssetColors::write(std::span<const Change> changes) {
    if (changes.empty()) return {};
    GALLEY_LET(std::string text, read_text(path_));
    for (const auto& [uri, color] : changes) {
        GALLEY_LET(text, with_toml_value(text, {"colors", uri}, color));
    }
    GALLEY_TRY(check_not_read_only(path_));
    GALLEY_TRY(replace_file(path_, bytes_of(text)));
    stamp_.reset();
    return update();
}

} // namespace galley::editor
