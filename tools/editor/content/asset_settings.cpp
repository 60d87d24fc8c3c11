#include "editor/content/asset_settings.h"

#include "cook/project/plan.h"
#include "documents/toml.h"
#include "editor/content/new_files.h"
#include "os/read_only.h"

#include <galley/core/text.h>
#include <galley/data/type.h>

#include <algorithm>

namespace galley::editor {
namespace {

/// It holds any text, so that a broken one is shown with its error and is never written over.
class Sidecar final : public TextDocument {
    [[nodiscard]] bool is_optional() const override { return true; }
};

struct GeneralSettings {
    bool ignore = false;
    bool keep_extension = false;
    std::vector<std::string> labels = {};
};

void describe(StructType<GeneralSettings>& type) {
    type.name("GeneralSettings")
        .field("ignore", &GeneralSettings::ignore, "Whether the file gives no asset of its own.")
        .field("keep_extension", &GeneralSettings::keep_extension,
               "Whether its address keeps the file's extension.")
        .field("labels", &GeneralSettings::labels, "Words by which a game loads many assets.");
}

SettingsGroup general_group(const Settings& settings, const Handler* handler) {
    const GeneralSettings general = {
        settings.ignore.value_or(false),
        settings.keep_extension.value_or(handler != nullptr && handler->keeps_extension),
        settings.labels.value_or(std::vector<std::string>())};
    return {"", &type_of<GeneralSettings>(), to_node(type_of<GeneralSettings>(), &general)};
}

} // namespace

Result<std::unique_ptr<AssetSettings>> AssetSettings::open(Workspace& workspace,
                                                           std::string_view uri) {
    GALLEY_LET(auto sidecar, workspace.documents().open<Sidecar>(concat(uri, sidecar_suffix)));
    auto settings = std::make_unique<AssetSettings>(workspace, std::move(sidecar));
    settings->update();
    return settings;
}

std::string AssetSettings::uri() const {
    return sidecar_->uri().substr(0, sidecar_->uri().size() - sidecar_suffix.size());
}

void AssetSettings::update() {
    // A save that fails is not tried in each frame. The sidecar stays unsaved, as any document.
    if (std::exchange(saved_revision_, sidecar_->revision()) != sidecar_->revision() &&
        sidecar_->is_dirty()) {
        if (const Result<void> saved = sidecar_->save(); !saved)
            workspace_.report(to_diagnostic(saved.error(), sidecar_->uri()), uri());
    }
    if (preview_ends_after_ && workspace_.inventory_revision() > *preview_ends_after_) {
        preview_ends_after_.reset();
        preview_.reset();
    }
    const std::pair revisions(sidecar_->revision(), workspace_.inventory_revision());
    if (std::exchange(resolved_revisions_, revisions) == revisions) return;
    const Result<DataNode> table = read_toml(bytes_of(sidecar_->text()));
    Result<std::vector<SettingsGroup>> groups = resolve(sidecar_->text());
    table_ = table ? *table : DataNode();
    problem_.reset();
    if (!groups) problem_ = to_diagnostic(groups.error(), sidecar_->uri());
    groups_ = groups ? *std::move(groups) : std::vector<SettingsGroup>();
}

Result<std::vector<SettingsGroup>> AssetSettings::resolve(std::string_view text) const {
    std::vector<SettingsGroup> groups;
    const Plan* plan = workspace_.inventory().plan();
    const SourceFile* file = plan != nullptr ? plan->tree().find(uri()) : nullptr;
    if (file == nullptr || file->index == SourceFile::unlisted) return groups;

    GALLEY_LET(const DataNode table, read_toml(bytes_of(text)));
    GALLEY_LET(const Rule rule, read_rule(table, *plan->project().toolset, sidecar_->uri(), false));
    Settings settings = plan->settings_by_rules(file->uri);
    rule.apply_to(settings, plan->flavor());
    const Handler* handler = settings.processor ? settings.processor : plan->usual_handler(*file);
    if (handler == nullptr) return groups;

    RecipeBook recipes(plan->flavor().target);
    GALLEY_LET(const Recipe* recipe, recipes.recipe(*handler, settings.sections, ""));
    for (const SettingsSection& section : handler->settings)
        groups.push_back(
            {std::string(section.name), section.type, *recipe->settings.find(section.name)});
    // A model lists its textures' section first, since that is where the engine looks for a role.
    std::ranges::stable_sort(groups, {}, [](const SettingsGroup& group) {
        return group.name == "model" ? 0 : group.name == "texture" ? 2 : 1;
    });
    groups.push_back(general_group(settings, handler));
    return groups;
}

/// Where the sidecar says it for this variant or target, only that place has an effect.
KeyPath AssetSettings::path_of(const std::string& group, const std::string& field) const {
    const Flavor& flavor = workspace_.flavor();
    KeyPath path;
    for (const KeyPath& start : {KeyPath{"variant", std::string(name_of(flavor.variant))},
                                 KeyPath{"target", flavor.target}, KeyPath()}) {
        path = start;
        if (!group.empty()) path.push_back(group);
        path.push_back(field);
        if (value_at(table_, path) != nullptr) break;
    }
    return path;
}

bool AssetSettings::is_overridden(const std::string& group, const std::string& field) const {
    return value_at(table_, path_of(group, field)) != nullptr;
}

Result<void> AssetSettings::set(const std::string& group, const std::string& field,
                                const DataNode& value) {
    std::unique_ptr<LivePreview> preview = std::move(preview_);
    GALLEY_TRY(writable_path(workspace_.project(), uri()));
    sidecar_->look_at_file();
    update();
    GALLEY_LET(const std::string text,
               with_toml_value(sidecar_->text(), path_of(group, field), value));
    GALLEY_TRY(resolve(text));
    if (text == sidecar_->text()) return {};
    GALLEY_TRY(check_not_read_only(sidecar_->path()));
    sidecar_->edit(concat(value.is_null() ? "Revert " : "Set ", field), text);
    preview_ = std::move(preview);
    preview_ends_after_ = workspace_.inventory_revision();
    update();
    return {};
}

void AssetSettings::try_out(const std::string& group, const std::string& field,
                            const DataNode& value) {
    if (group.empty()) return; // those change no cooked byte
    const Result<std::string> settings = with_toml_value("", {group, field}, value);
    if (!settings) return;
    if (!preview_) preview_ = std::make_unique<LivePreview>(workspace_);
    preview_ends_after_.reset();
    preview_->show({.source = uri(), .settings = *settings});
}

std::string_view AssetSettings::preview_address() const {
    return preview_ ? preview_->address() : std::string_view();
}

} // namespace galley::editor
