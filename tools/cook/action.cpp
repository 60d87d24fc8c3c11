#include "cook/action.h"

#include <galley/core/text.h>

namespace galley {

std::string action_name(std::string_view key) {
    const std::size_t end = key.find('\0');
    if (end == key.npos) return std::string(key);
    return concat(key.substr(0, end), '#', role_prefix, key.substr(end + 1));
}

std::string Action::name() const {
    return action_name(key);
}

Actions::Actions(const Plan& plan) : plan_(&plan), by_file_(plan.sources().size()) {
    own_.reserve(by_file_.size());
    for (const Source& source : plan.sources()) {
        if (!source.is_asset()) continue;
        Action& action = by_file_[static_cast<std::size_t>(&source - plan.sources().data())];
        action.source = &source;
        action.recipe = source.recipe;
        action.key = source.file->uri;
        action.address = source.address;
        (source.is_builtin() ? builtin_ : own_).push_back(&action);
    }
}

std::vector<Action*> Actions::all() {
    std::vector<Action*> actions = own_;
    actions.insert(actions.end(), builtin_.begin(), builtin_.end());
    const std::scoped_lock lock(mutex_);
    for (auto& [key, in_role] : in_roles_) actions.push_back(&in_role.action);
    return actions;
}

Result<Maker> Actions::maker_of(const Source& asset, std::string_view fragment) {
    if (asset.problem != nullptr || asset.recipe->handler->guess_role == nullptr ||
        !fragment.starts_with(role_prefix)) {
        return Maker{&of(asset), fragment};
    }
    fragment.remove_prefix(role_prefix.size());
    const std::string_view role = fragment.substr(0, fragment.find('/'));
    fragment.remove_prefix(std::min(fragment.size(), role.size() + 1));
    if (!role.empty() && role == asset.recipe->role) return Maker{&of(asset), fragment};

    const std::string key = concat(asset.file->uri, '\0', role);
    const std::scoped_lock lock(mutex_);
    auto entry = in_roles_.find(key);
    if (entry == in_roles_.end()) {
        GALLEY_LET(const Recipe* recipe, plan_->recipe_in_role(asset, role));
        entry = in_roles_.try_emplace(key).first;
        auto& [address, action] = entry->second;
        address = concat(asset.address, '#', role_prefix, role);
        action.source = &asset;
        action.recipe = recipe;
        action.key = entry->first;
        action.address = address;
    }
    return Maker{&entry->second.action, fragment};
}

const Action* Actions::find(std::string_view key) {
    if (key.find('\0') == key.npos) {
        const Source* asset = plan_->asset_at(key);
        return asset == nullptr ? nullptr : &of(*asset);
    }
    const std::scoped_lock lock(mutex_);
    const auto entry = in_roles_.find(key);
    return entry == in_roles_.end() ? nullptr : &entry->second.action;
}

} // namespace galley
