#include "cook/resident/dependents.h"

#include "cook/conclusion.h"
#include "cook/inquiry.h"
#include "cook/linked_assets.h"
#include "cook/project/lookup.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <algorithm>

namespace galley {
namespace {

std::uint64_t key_of(Topic topic, std::string_view name) {
    return checksum(bytes_of(name)) + static_cast<std::uint64_t>(topic);
}

template <class T>
void make_set(std::vector<T>& items) {
    std::ranges::sort(items);
    items.erase(std::ranges::unique(items).begin(), items.end());
}

void add_topics(const Inquiry& inquiry, const Source& source, const Input& input,
                std::vector<std::uint64_t>& topics) {
    const auto add = [&](Topic topic, const Result<std::string>& name) {
        if (name) topics.push_back(key_of(topic, *name));
    };
    switch (input.question) {
    case Question::read: return add(Topic::content, inquiry.uri(input.subject));
    case Question::require: return add(Topic::output, inquiry.full_name(input.subject));
    case Question::refer: return add(Topic::reference, inquiry.full_name(input.subject));
    case Question::tool: return add(Topic::tool, input.subject);
    case Question::find: {
        std::string mended = input.subject;
        std::ranges::replace(mended, '\\', '/');
        add(Topic::file_name, sought_name(input.subject));
        return add(Topic::file_name, sought_name(mended));
    }
    case Question::list: {
        const std::string_view folder =
            found_path(std::string_view(input.answer).substr(0, input.answer.find('\0')));
        return add(Topic::listing, resolve_folder_uri(source.file->uri, folder));
    }
    // These answers last as long as the plan.
    case Question::name:
    case Question::type:
    case Question::type_names:
    case Question::limits:
    case Question::awaits_types:
    case Question::library:
    case Question::path:
    case Question::cpu_class: return;
    }
}

/// One that has failed follows no reference, but has had what it requires made.
std::vector<Action*> needs_of(CookState& cook, Action& action, const Derivation& derivation) {
    std::vector<Action*> needed;
    if (action.outcome != Outcome::failed) {
        note_needs(cook, action, derivation, needed);
        return needed;
    }
    for (const Input& input : derivation.inputs) {
        if (input.question != Question::require) continue;
        if (const Result<Maker> maker = Inquiry(cook, action).maker(input.subject, input.detail))
            needed.push_back(maker->action);
    }
    return needed;
}

Demands demands_in(CookState& cook, Action& action, const Derivation& derivation) {
    Demands demands;
    const Source& source = *action.source;
    const Inquiry inquiry(cook, action);
    for (const Input& input : derivation.inputs) add_topics(inquiry, source, input, demands.topics);
    if (source.settings->depends) {
        for (const Dependency& dependency : *source.settings->depends) {
            const Result<Glob> glob = glob_of(source, dependency);
            if (!glob) continue;
            demands.topics.push_back(
                glob->has_wildcards() ? key_of(Topic::pattern, folder_uri_of(glob->fixed_start()))
                                      : key_of(Topic::reference, glob->text()));
        }
    }
    for (const Action* needed : needs_of(cook, action, derivation)) {
        if (!needed->is_on_demand()) continue;
        demands.needs.emplace_back(needed->key);
        demands.topics.push_back(key_of(Topic::need, needed->key));
    }
    for (const Output& output : derivation.outputs) {
        for (const Edge& edge : output.edges) {
            std::string alias = alias_for(cook, action, derivation.inputs[edge.input]);
            if (!alias.empty()) demands.aliases.push_back(std::move(alias));
        }
    }
    make_set(demands.topics);
    make_set(demands.needs);
    make_set(demands.aliases);
    return demands;
}

} // namespace

std::string sought_name(std::string_view path) {
    const std::string normal = normal_path(path);
    const std::string_view name = name_of_file(normal);
    return name == "." || name == ".." ? "" : fold_case(to_nfc(name));
}

std::vector<Demands> demands_of(CookState& cook, std::span<Action* const> actions) {
    std::vector<Demands> demands(actions.size());
    cook.jobs.parallel_for(actions.size(), 512, [&](std::size_t begin, std::size_t end) {
        Receipt receipt;
        for (std::size_t i = begin; i < end; ++i) {
            if (decode_record(actions[i]->receipt, receipt))
                demands[i] = demands_in(cook, *actions[i], receipt.derivation);
        }
    });
    return demands;
}

Demands Dependents::replace(Action& action, Demands demands) {
    Demands old;
    if (auto known = by_action_.extract(&action)) old = std::move(known.mapped());
    if (old != demands) {
        for (const std::uint64_t topic : old.topics) by_topic_.erase({topic, &action});
        for (const std::uint64_t topic : demands.topics) by_topic_.emplace(topic, &action);
        for (const std::string& alias : demands.aliases) ++aliases_[alias];
        for (const std::string& alias : old.aliases) {
            if (--aliases_[alias] == 0) aliases_.erase(alias);
        }
    }
    if (demands != Demands()) by_action_.emplace(&action, std::move(demands));
    return old;
}

void Dependents::for_each(Topic topic, std::string_view name, Visit visit) const {
    const std::uint64_t key = key_of(topic, name);
    for (auto entry = by_topic_.lower_bound({key, nullptr});
         entry != by_topic_.end() && entry->first == key; ++entry) {
        visit(*entry->second);
    }
}

void Dependents::for_each_above(Topic topic, std::string_view uri, Visit visit) const {
    for (std::string_view folder = folder_uri_of(uri);; folder = folder_uri_above(folder)) {
        for_each(topic, folder, visit);
        if (folder.empty()) return; // which stands for all mounts
    }
}

void Dependents::for_each_referrer(const Source& source, Visit visit) const {
    for_each(Topic::reference, source.file->uri, visit);
    for_each(Topic::reference, source.address, visit);
    for_each_above(Topic::pattern, source.file->uri, visit);
}

void Dependents::for_each_requirer(const Source& source, Visit visit) const {
    for_each(Topic::output, source.file->uri, visit);
    for_each(Topic::output, source.address, visit);
}

bool Dependents::is_needed(const Action& action) const {
    // Counting would not do, since built-in assets may refer to each other.
    std::set<const Action*> seen = {&action};
    for (std::vector<const Action*> open = {&action}; !open.empty();) {
        const std::uint64_t key = key_of(Topic::need, open.back()->key);
        open.pop_back();
        for (auto entry = by_topic_.lower_bound({key, nullptr});
             entry != by_topic_.end() && entry->first == key; ++entry) {
            const Action* user = entry->second;
            if (!user->is_done()) continue;
            if (!user->is_on_demand()) return true;
            if (seen.insert(user).second) open.push_back(user);
        }
    }
    return false;
}

void Dependents::add_aliases(std::string_view address,
                             std::vector<std::string_view>& aliases) const {
    const std::string start = concat(address, '#');
    for (auto alias = aliases_.lower_bound(start);
         alias != aliases_.end() && alias->first.starts_with(start); ++alias) {
        aliases.push_back(alias->first);
    }
}

} // namespace galley
