#include "cook/project/recipe.h"

#include "documents/json.h"

#include <galley/core/text.h>

namespace galley {

/// Of the whole engine, which decides what a processor's calls mean and what is made of them.
extern const std::string_view cook_project_code_hash;

namespace {

/// The keys are phrases, since `recipe_changes` puts them into sentences.
DataNode describe_recipe(const Recipe& recipe) {
    const Handler& handler = *recipe.handler;
    DataNode facts =
        DataNode::object({{"the processor", handler.name},
                          {"the processor's version", handler.version},
                          {"the processor's code", handler.code_hash.substr(0, 24)},
                          {"the processor's libraries", handler.libraries},
                          {"the cook engine's code", cook_project_code_hash.substr(0, 24)}});
    for (const AssetType& type : handler.types) {
        facts.set(concat("the format of ", type.code.text()),
                  concat(type.version, '/', type.signature.hex().substr(0, 24)));
    }
    for (const DataNode::Member& section : recipe.settings.members()) {
        for (const DataNode::Member& field : section.value.members()) {
            facts.set(concat(section.key, '.', field.key), field.value);
        }
    }
    return facts;
}

/// What `sections` say of `section`, over the defaults of `target`.
DataNode stated_settings(const SettingsSection& section, const DataNode& sections,
                         std::string_view target) {
    const DataNode* given = sections.find(section.name);
    DataNode stated = given != nullptr ? *given : DataNode::object();
    if (section.defaults_for == nullptr) return stated;
    const DataNode defaults = section.defaults_for(target);
    for (const DataNode::Member& field : defaults.members()) {
        if (stated.find(field.key) == nullptr) stated.set(field.key, field.value);
    }
    return stated;
}

std::string value_text(const DataNode* value) {
    return value == nullptr || value->is_null() ? "unset" : write_json(*value);
}

} // namespace

Result<const Recipe*> RecipeBook::recipe(const Handler& handler, const DataNode& sections,
                                         std::string_view role) {
    Recipe recipe = {&handler, DataNode::object()};
    for (const SettingsSection& section : handler.settings) {
        DataNode partial = stated_settings(section, sections, target_);
        if (!role.empty() && &section == handler.settings.data()) partial.set("role", role);
        GALLEY_LET(DataNode whole, complete(*section.type, partial, section.name));
        recipe.settings.set(std::string(section.name), std::move(whole));
    }
    recipe.role = role_set_in(recipe.settings, handler);
    recipe.description = write_json(describe_recipe(recipe));
    recipe.key = sha256(bytes_of(recipe.description));

    const Digest key = recipe.key;
    const std::scoped_lock lock(mutex_);
    return &recipes_.try_emplace(key, std::move(recipe)).first->second;
}

std::string_view role_set_in(const DataNode& sections, const Handler& handler) {
    if (handler.guess_role == nullptr) return {};
    const DataNode* section = sections.find(handler.settings.front().name);
    const DataNode* role = section != nullptr ? section->find("role") : nullptr;
    return role == nullptr || role->as_string() == "auto" ? "" : role->as_string().value_or("");
}

std::string_view guessed_role(const DataNode& sections, const Handler& handler,
                              std::string_view name) {
    const bool guess = handler.guess_role != nullptr && role_set_in(sections, handler).empty();
    return guess ? handler.guess_role(name) : "";
}

std::vector<std::string> recipe_changes(std::string_view before, std::string_view after) {
    const Result<DataNode> old_facts = read_json(bytes_of(before));
    const Result<DataNode> new_facts = read_json(bytes_of(after));
    std::vector<std::string> changes;
    if (old_facts && new_facts) {
        for (const auto& [key, value, position] : new_facts->members()) {
            const DataNode* old_value = old_facts->find(key);
            if (old_value != nullptr && *old_value == value) continue;
            changes.push_back(
                concat(key, " changed from ", value_text(old_value), " to ", value_text(&value)));
            if (key == "the processor") break; // then all the rest differs too
        }
    }
    if (changes.empty()) changes.emplace_back("the processor or its settings changed");
    return changes;
}

} // namespace galley
