// Reads `galley.toml`.

#include "cook/project/project.h"

#include "cook/extensions/loading.h"
#include "cook/project/values.h"
#include "documents/toml.h"
#include "documents/unicode.h"
#include "os/disk.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley_internal/data/nearest.h>

#include <algorithm>
#include <charconv>

namespace galley {
namespace {

using Member = DataNode::Member;

/// Major and minor, from "0.1" or "0.1.4".
std::optional<std::array<unsigned, 2>> parse_version(std::string_view text) {
    std::array<unsigned, 3> parts = {};
    const char* at = text.data();
    const char* const end = at + text.size();
    for (unsigned& part : parts) {
        const auto [next, fault] = std::from_chars(at, end, part);
        if (fault != std::errc()) break;
        if (next == end) return {{parts[0], parts[1]}};
        if (*next != '.') break;
        at = next + 1;
    }
    return std::nullopt;
}

Result<void> check_version(const DataNode& value, Project& project) {
    const std::string_view text = value.as_string().value_or("");
    const auto wanted = parse_version(text);
    if (!wanted) return error_at(value, "'galley' takes a version in quotes, such as \"0.1\"");
    if (wanted == parse_version(galley_version())) return {};
    const std::string facts =
        concat("this project is for Galley ", text, ", and this is Galley ", galley_version());
    if (wanted > parse_version(galley_version()))
        return error_at(value, facts + "; get a newer one");
    project.warnings.push_back({.severity = Severity::warning,
                                .file = std::string(project_file_name),
                                .position = value.position(),
                                .message = facts,
                                .help = "raise the version once everyone has the newer tool"});
    return {};
}

Result<Mount> read_mount(const Member& member, const Project& project) {
    const std::string& name = member.key;
    if (!ContentUri::has_mount(name + ":/") || name.find(':') != name.npos) {
        return Error{ErrorCode::invalid,
                     "a mount's name is a small letter and then one or more of a-z, 0-9, '_', '-'",
                     member.key_position};
    }
    if (name == "assets" || name == builtin_mount || name == "transient") {
        return Error{ErrorCode::invalid, concat("the name '", name, "' is Galley's own"),
                     member.key_position};
    }
    GALLEY_LET(std::string spelled, from_node<std::string>(member.value, name));
    std::ranges::replace(spelled, '\\', '/');
    const Result<std::string> folder = real_path(join_path(project.root, spelled));
    if (!folder) return error_at(member.value, folder.error().message);
    if (const auto status = file_status(*folder); !status || status->kind != FileKind::folder) {
        return error_at(member.value, concat(*folder, " is not a folder"));
    }
    const auto twin = std::ranges::find(project.mounts, *folder, &Mount::folder);
    if (twin != project.mounts.end()) {
        return error_at(member.value,
                        concat("this folder is already the mount '", twin->name, '\''));
    }
    return Mount{name, *folder};
}

Result<void> read_mounts(const Member* table, Project& project) {
    if (table == nullptr) {
        project.mounts = {{"game", project.root}};
        return {};
    }
    GALLEY_TRY(expect_table(*table));
    for (const Member& member : table->value.members()) {
        GALLEY_LET(Mount mount, read_mount(member, project));
        project.mounts.push_back(std::move(mount));
    }
    if (project.mounts.empty())
        return error_at(table->value, "[mounts] is empty; add game = \".\"");
    return {};
}

Result<std::vector<Glob>> read_patterns(const Member& member, const Project& project) {
    GALLEY_LET(const auto items, strings_of(member));
    std::vector<Glob> globs;
    for (const DataNode& item : items) {
        const std::string pattern = to_nfc(*item.as_string());
        if (!ContentUri::has_mount(pattern)) {
            return error_at(item, concat("a pattern starts with a mount; did you mean \"",
                                         project.mounts[0].name, ":/", pattern, "\"?"));
        }
        if (!project.path_of(pattern)) {
            std::vector<std::string_view> known;
            known.reserve(project.mounts.size());
            for (const Mount& mount : project.mounts) known.emplace_back(mount.name);
            return unknown_word("mount", pattern.substr(0, pattern.find(':')), known,
                                item.position());
        }
        Result<Glob> glob = Glob::parse(pattern);
        if (!glob) return error_at(item, glob.error().message);
        if (const auto uri = ContentUri::parse(pattern); !uri) {
            return error_at(item, uri.error().message);
        }
        globs.push_back(*std::move(glob));
    }
    return globs;
}

Result<std::vector<Glob>> read_match(const DataNode& table, const Project& project) {
    const Member* match = table.find_member("match");
    if (match == nullptr) return error_at(table, "this table needs a 'match'");
    return read_patterns(*match, project);
}

/// A project may make up a target just by naming it, so a slip would otherwise go unseen.
void warn_of_misspelled_targets(const Rule& rule, Project& project) {
    constexpr std::string_view built_in[] = {default_target, "mobile"};
    for (const Rule::ForTarget& target : rule.targets) {
        const auto near = nearest(target.name, built_in);
        if (!near || target.name.starts_with(*near)) continue;
        project.warnings.push_back(
            {Severity::warning, std::string(project_file_name), target.position,
             concat("this makes a new target '", target.name, "'; did you mean '", *near, "'?")});
    }
}

Result<void> read_rules(const DataNode& list, Project& project) {
    if (!list.is_array() || !std::ranges::all_of(list.items(), &DataNode::is_object)) {
        return error_at(list, "each rule starts with a line [[rule]], with two brackets a side");
    }
    for (const DataNode& table : list.items()) {
        GALLEY_LET(Rule rule, read_rule(table, *project.toolset, project_file_name, true));
        GALLEY_LET(rule.match, read_match(table, project));
        warn_of_misspelled_targets(rule, project);
        project.rules.push_back(std::move(rule));
    }
    return {};
}

/// The value of `Enum` that `value` names. `names` are in the order of the enumeration.
template <class Enum>
Result<Enum> read_choice(const Member& member, std::initializer_list<std::string_view> names) {
    GALLEY_LET(const std::string name, from_node<std::string>(member.value, member.key));
    const auto* found = std::ranges::find(names, name);
    if (found == names.end()) return unknown_word(member.key, name, names, member.value.position());
    return static_cast<Enum>(found - names.begin());
}

Result<int> read_level(const DataNode& value, Compression compression) {
    if (compression == Compression::none)
        return error_at(value, "there is no 'level' with compression = \"none\"");
    const bool is_lz4 = compression == Compression::lz4;
    const std::uint64_t highest = is_lz4 ? 12 : 22;
    const std::uint64_t level = value.as_unsigned().value_or(0);
    if (level >= 1 && level <= highest) return static_cast<int>(level);
    return error_at(value, concat("the 'level' of ", is_lz4 ? "lz4" : "zstd",
                                  " is a whole number from 1 to ", highest));
}

/// What `table` leaves out is as in `packing`, but for the budget and another codec's level.
Result<Packing> read_packing(const DataNode& table, Packing packing) {
    packing.budget.reset();
    if (const Member* bundling = table.find_member("bundling")) {
        GALLEY_LET(packing.bundling,
                   read_choice<Bundling>(*bundling, {"together", "apart", "by_folder"}));
    }
    if (const Member* codec = table.find_member("compression")) {
        GALLEY_LET(const auto chosen, read_choice<Compression>(*codec, {"none", "lz4", "zstd"}));
        if (std::exchange(packing.compression, chosen) != chosen) packing.level.reset();
    }
    if (const DataNode* level = table.find("level")) {
        GALLEY_LET(packing.level, read_level(*level, packing.compression));
    }
    if (const Member* size = table.find_member("bundle_size")) {
        GALLEY_LET(packing.bundle_size, size_of(*size));
        if (packing.bundle_size == 0)
            return error_at(size->value, "'bundle_size' must be above zero");
    }
    if (const Member* budget = table.find_member("budget")) {
        GALLEY_LET(packing.budget, size_of(*budget));
        packing.budget_position = budget->value.position();
    }
    return packing;
}

Result<void> read_pack(const Member& member, Project& project) {
    GALLEY_TRY(expect_table(member));
    GALLEY_TRY(
        expect_keys(member.value, {"bundling", "compression", "level", "bundle_size", "budget"}));
    GALLEY_LET(project.packing, read_packing(member.value, {}));
    return {};
}

Result<Group> read_group(const Member& member, const Project& project) {
    GALLEY_TRY(expect_table(member));
    if (member.key.empty() || member.key == default_group) {
        return Error{ErrorCode::invalid,
                     "this group needs another name; [pack] has the settings of the default group",
                     member.key_position};
    }
    const DataNode& table = member.value;
    GALLEY_TRY(expect_keys(table, {"match", "exclude_from", "ship", "remote", "bundling",
                                   "compression", "level", "bundle_size", "budget"}));
    Group group = {to_nfc(member.key), member.key_position};
    GALLEY_LET(group.match, read_match(table, project));
    if (const Member* variants = table.find_member("exclude_from")) {
        GALLEY_LET(const auto items, strings_of(*variants));
        for (const DataNode& item : items) {
            GALLEY_LET(group.exclude_from.emplace_back(),
                       variant_named(*item.as_string(), item.position()));
        }
    }
    if (const DataNode* ship = table.find("ship")) {
        GALLEY_LET(group.ship, from_node<bool>(*ship, "ship"));
    }
    if (const DataNode* remote = table.find("remote")) {
        GALLEY_LET(group.remote, from_node<bool>(*remote, "remote"));
    }
    GALLEY_LET(group.packing, read_packing(table, project.packing));
    return group;
}

Result<void> read_limits(const DataNode& table, Limits& limits) {
    GALLEY_TRY(expect_keys(table, {"image_side", "document_nesting", "prefab_nesting", "entities",
                                   "include_nesting", "shader_variants", "source_size", "memory",
                                   "action_memory", "action_seconds"}));
    for (const Member& member : table.members()) {
        const auto& [key, value, key_position] = member;
        const Result<std::uint64_t> size = size_of(member);
        const double number = size ? static_cast<double>(*size) : value.as_number().value_or(1);
        if (!(number > 0 && number < 0x1p63)) {
            return error_at(value, concat("limits.", key, " must be a finite number above zero"));
        }
        const auto* count = std::ranges::find_if(
            source_limit_keys, [&](const auto& limit) { return limit.first == member.key; });
        if (count != std::end(source_limit_keys)) {
            GALLEY_LET(limits.sources.*count->second, from_node<std::uint32_t>(value, key));
        } else if (key == "action_seconds") {
            GALLEY_LET(limits.action_seconds, from_node<double>(value, key));
        } else if (key == "source_size") {
            GALLEY_LET(limits.source_size, size_of(member));
        } else if (key == "memory") {
            GALLEY_LET(limits.memory, size_of(member));
        } else {
            GALLEY_LET(limits.action_memory, size_of(member));
        }
    }
    return {};
}

Result<void> read_part(const Member& member, Project& project) {
    if (member.key == "rule") return read_rules(member.value, project);
    if (member.key == "roots") {
        GALLEY_LET(project.roots, read_patterns(member, project));
        project.roots_position = member.value.position();
        if (project.roots.empty())
            return error_at(member.value, "'roots' is empty; to ship everything, leave it out");
    } else if (member.key == "group") {
        GALLEY_TRY(expect_table(member));
        for (const Member& table : member.value.members()) {
            GALLEY_LET(project.groups.emplace_back(), read_group(table, project));
        }
    } else if (member.key == "cache") {
        GALLEY_TRY(expect_table(member));
        GALLEY_TRY(expect_keys(member.value, {"max_size", "url"}));
        if (const DataNode* url = member.value.find("url")) {
            if (url->as_string().value_or("").find("://") == std::string_view::npos)
                return error_at(*url, "'url' must start with file://, http://, https:// or s3://");
            project.shared_cache = *url->as_string();
        }
        if (const Member* size = member.value.find_member("max_size")) {
            GALLEY_LET(project.cache_size, size_of(*size));
        }
    }
    return {};
}

} // namespace

Result<Project> parse_project(Bytes text, const std::string& root, const Toolset& toolset) {
    GALLEY_LET(const DataNode document, read_toml(text));
    Project project = {.toolset = base_of(&toolset)};
    GALLEY_LET(project.root, real_path(root));
    project.cache_folder = join_path(project.state_folder(), "cache");

    // The version comes first: to an older tool, a newer project's keys look like slips.
    if (const DataNode* version = document.find("galley"))
        GALLEY_TRY(check_version(*version, project));
    GALLEY_TRY(expect_keys(document, {"galley", "roots", "modules", "types", "mounts", "rule",
                                      "pack", "group", "limits", "cache"}));
    GALLEY_TRY(read_mounts(document.find_member("mounts"), project));
    if (!toolset.content_folder.empty())
        project.mounts.push_back({std::string(builtin_mount), toolset.content_folder});
    if (const Member* limits = document.find_member("limits")) {
        GALLEY_TRY(expect_table(*limits));
        GALLEY_TRY(read_limits(limits->value, project.limits));
    }
    GALLEY_TRY(load_extensions(document, project)); // rules name their processors and settings
    if (const Member* pack = document.find_member("pack")) GALLEY_TRY(read_pack(*pack, project));
    for (const Member& member : document.members()) GALLEY_TRY(read_part(member, project));
    return project;
}

} // namespace galley
