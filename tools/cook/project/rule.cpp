#include "cook/project/rule.h"

#include "cook/extensions/extensions.h"
#include "cook/interface/known_processors.h"
#include "cook/project/values.h"
#include "documents/unicode.h"

#include <galley/core/text.h>
#include <galley_internal/formats/cooked_file.h>

#include <algorithm>

namespace galley {
namespace {

constexpr std::string_view own_keys[] = {"processor",      "ignore", "address",
                                         "keep_extension", "labels", "depends"};
constexpr std::string_view nesting_keys[] = {"target", "variant", "match"};

/// Nobody knows what a library that is missing would have called its processors and settings.
const Handler* stand_in_for(std::string_view name, const Toolset& toolset) {
    return toolset.extensions != nullptr ? toolset.extensions->stand_in_for(name) : nullptr;
}

void merge(DataNode& table, const DataNode& later) {
    for (const DataNode::Member& member : later.members()) {
        DataNode* earlier = table.find(member.key);
        if (earlier != nullptr && earlier->is_object() && member.value.is_object()) {
            merge(*earlier, member.value);
        } else {
            table.set(member.key, member.value);
        }
    }
}

Result<const Handler*> read_processor(const DataNode& value, const Toolset& toolset) {
    GALLEY_LET(const std::string name, from_node<std::string>(value, "processor"));
    if (const Handler* handler = toolset.handler_named(name)) return handler;
    if (const Handler* stand_in = stand_in_for(name, toolset)) return stand_in;
    std::vector<std::string_view> known;
    known.reserve(toolset.handlers.size());
    for (const Handler& handler : toolset.handlers) known.push_back(handler.name);
    return unknown_word("processor", name, known, value.position());
}

Result<AssetUri> read_address(const DataNode& value) {
    GALLEY_LET(const std::string text, from_node<std::string>(value, "address"));
    Result<AssetUri> address = AssetUri::parse(to_nfc(text));
    if (!address) return error_at(value, address.error().message);
    if (!address->fragment().empty()) return error_at(value, "a source's address has no '#'");
    return address;
}

Result<std::vector<std::string>> read_labels(const DataNode::Member& member) {
    GALLEY_LET(const auto items, strings_of(member));
    std::vector<std::string> labels;
    for (const DataNode& item : items) {
        const std::string_view label = *item.as_string();
        if (label.empty() || label.find('\n') != label.npos) {
            return error_at(item, "a label is one line of text, and not empty");
        }
        labels.push_back(to_nfc(label));
    }
    return labels;
}

Result<std::vector<Dependency>> read_depends(const DataNode::Member& member,
                                             std::string_view file) {
    GALLEY_LET(const auto items, strings_of(member));
    std::vector<Dependency> depends;
    for (const DataNode& item : items) {
        const Result<Glob> glob = Glob::parse(to_nfc(*item.as_string()));
        if (!glob) return error_at(item, glob.error().message);
        depends.push_back({glob->text(), std::string(file), item.position()});
    }
    return depends;
}

Error unknown_key(const DataNode::Member& member, const Toolset& toolset,
                  std::span<const std::string_view> others) {
    std::vector<std::string_view> known(std::begin(own_keys), std::end(own_keys));
    known.insert(known.end(), others.begin(), others.end());
    for (const Handler& handler : toolset.handlers) {
        for (const SettingsSection& section : handler.settings) {
            if (section.type->defaults.find(member.key) != nullptr) {
                return {ErrorCode::invalid,
                        concat("unknown key '", member.key, "'; did you mean '", section.name, '.',
                               member.key, "'?"),
                        member.key_position};
            }
            if (std::ranges::find(known, section.name) == known.end())
                known.push_back(section.name);
        }
    }
    return unknown_word("key", member.key, known, member.key_position);
}

/// `others` are keys that the caller reads.
Result<Settings> read_settings(const DataNode& table, const Toolset& toolset, std::string_view file,
                               std::span<const std::string_view> others) {
    Settings settings;
    for (const DataNode::Member& member : table.members()) {
        const auto& [key, value, key_position] = member;
        if (key == "processor") {
            GALLEY_LET(settings.processor, read_processor(value, toolset));
        } else if (key == "ignore") {
            GALLEY_LET(settings.ignore, from_node<bool>(value, key));
        } else if (key == "keep_extension") {
            GALLEY_LET(settings.keep_extension, from_node<bool>(value, key));
        } else if (key == "address") {
            GALLEY_LET(settings.address, read_address(value));
        } else if (key == "labels") {
            GALLEY_LET(settings.labels, read_labels(member));
        } else if (key == "depends") {
            GALLEY_LET(settings.depends, read_depends(member, file));
        } else if (const TypeInfo* type = toolset.section_type(key)) {
            GALLEY_TRY(complete(*type, value, key));
            settings.sections.set(key, value);
            if (key == command_processor_name && value.find("program") &&
                settings.processor == nullptr)
                settings.processor = toolset.handler_named(key);
        } else if (value.is_object() && !is_general_key(key) && stand_in_for(key, toolset)) {
            settings.sections.set(key, value);
        } else if (std::ranges::find(others, key) == others.end()) {
            return unknown_key(member, toolset, others);
        }
    }
    return settings;
}

/// Which assets there are, and under which addresses, is the same for every variant: only groups
/// leave something out, and then the pack checks that nothing needs it.
Result<void> read_variants(const DataNode::Member& table, const Toolset& toolset,
                           std::string_view file, Rule& rule) {
    GALLEY_TRY(expect_table(table));
    for (const DataNode::Member& member : table.value.members()) {
        GALLEY_LET(const BuildVariant variant, variant_named(member.key, member.key_position));
        GALLEY_TRY(expect_table(member));
        GALLEY_LET(Settings settings, read_settings(member.value, toolset, file, {}));
        if (settings.sections.members().size() != member.value.members().size()) {
            return Error{ErrorCode::invalid,
                         "a variant takes only processors' settings; to leave assets out of it, "
                         "put them in a group with exclude_from",
                         member.key_position};
        }
        settings.processor = nullptr; // which a command's program implies
        rule.variants.emplace_back(variant, std::move(settings));
    }
    return {};
}

/// A target's name becomes a folder's, on every system.
bool is_target_name(std::string_view name) {
    return !name.empty() && !name.ends_with("-server") &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == name.npos;
}

} // namespace

void Settings::apply(const Settings& later) {
    if (later.processor != nullptr) processor = later.processor;
    if (later.ignore) ignore = later.ignore;
    if (later.keep_extension) keep_extension = later.keep_extension;
    if (later.address) address = later.address;
    if (later.labels) labels = later.labels;
    if (later.depends) depends = later.depends;
    merge(sections, later.sections);
}

void Rule::apply_to(Settings& resolved, const Flavor& flavor) const {
    resolved.apply(settings);
    for (const ForTarget& special : targets) {
        if (special.name == flavor.target) resolved.apply(special.settings);
    }
    for (const auto& [variant, special] : variants) {
        if (variant == flavor.variant) resolved.apply(special);
    }
}

bool is_general_key(std::string_view key) {
    return std::ranges::count(own_keys, key) + std::ranges::count(nesting_keys, key) != 0;
}

Result<BuildVariant> variant_named(std::string_view name, Position position) {
    const auto* found = std::ranges::find(variant_names, name);
    if (found == variant_names.end()) return unknown_word("variant", name, variant_names, position);
    return static_cast<BuildVariant>(found - variant_names.begin());
}

Result<Rule> read_rule(const DataNode& table, const Toolset& toolset, std::string_view file,
                       bool allow_match) {
    if (const auto* match = table.find_member("match"); match != nullptr && !allow_match) {
        return Error{ErrorCode::invalid, "a sidecar has no 'match': it is about the file beside it",
                     match->key_position};
    }
    Rule rule;
    if (const DataNode* match = table.find("match")) rule.match_position = match->position();
    GALLEY_LET(rule.settings, read_settings(table, toolset, file,
                                            std::span(nesting_keys).first(allow_match ? 3 : 2)));
    if (const DataNode::Member* variants = table.find_member("variant"))
        GALLEY_TRY(read_variants(*variants, toolset, file, rule));

    const DataNode::Member* targets = table.find_member("target");
    if (targets == nullptr) return rule;
    GALLEY_TRY(expect_table(*targets));
    for (const DataNode::Member& target : targets->value.members()) {
        if (!is_target_name(target.key)) {
            return Error{
                ErrorCode::invalid,
                "a target's name has only a-z, 0-9, '_' and '-', and does not end in -server",
                target.key_position};
        }
        if (cooked_file_name(target.key) != target.key + ".cooked") {
            return Error{ErrorCode::invalid,
                         concat("Windows can have no folder '", target.key,
                                "', so the target needs another name"),
                         target.key_position};
        }
        GALLEY_TRY(expect_table(target));
        GALLEY_LET(Settings settings, read_settings(target.value, toolset, file, {}));
        rule.targets.push_back({target.key, target.key_position, std::move(settings)});
    }
    return rule;
}

} // namespace galley
