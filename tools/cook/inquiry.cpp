#include "cook/inquiry.h"

#include "cook/extensions/extensions.h"
#include "cook/project/lookup.h"
#include "cook/project/source_size.h"
#include "documents/unicode.h"
#include "os/path.h"
#include "os/system.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

/// Undoes `as_detail`.
std::vector<std::string> from_detail(std::string_view detail) {
    std::vector<std::string> paths;
    for (std::size_t end = detail.find('\0'); end != detail.npos; end = detail.find('\0')) {
        paths.emplace_back(detail.substr(0, end));
        detail.remove_prefix(end + 1);
    }
    return paths;
}

/// "now matches a.png", or the like, for two answers to a `list`.
std::string change_in_listing(std::string_view before, std::string_view now) {
    const std::vector<std::string> old_names = from_detail(before.substr(before.find('\0') + 1));
    const std::vector<std::string> names = from_detail(now.substr(now.find('\0') + 1));
    const auto [old_name, name] = std::ranges::mismatch(old_names, names);
    if (name != names.end() && (old_name == old_names.end() || *name < *old_name))
        return concat("now matches ", *name);
    if (old_name != old_names.end()) return concat("no longer matches ", *old_name);
    return "now finds another folder";
}

/// "has changed", or the like, for a file or an output.
std::string_view change_between(std::string_view before, std::string_view now) {
    if (is_miss(now)) return is_miss(before) ? "is still missing, for another reason" : "is gone";
    if (now == unanswerable) return "cannot be read";
    if (is_miss(before)) return "now exists";
    return before == unanswerable ? "can be read again" : "changed";
}

std::string tool_in_words(std::string_view name) {
    if (name.starts_with('$'))
        return concat("the variable ", name.substr(1), ", which it is given, ");
    if (name.find('/') != name.npos) return concat(normal_path(name), ", which its command uses, ");
    return concat("the program ", name, ", which it runs, ");
}

} // namespace

Result<std::string> Inquiry::answer(const Input& input) {
    const Extensions* extensions = cook_->project.extensions.get();
    switch (input.question) {
    case Question::name: return std::string(action_->source->file->name());
    case Question::read: {
        const Result<const SourceFile*> found = file(input.subject);
        const Result<Digest> hash = found ? cook_->hashes.hash(**found) : found.error();
        return hash ? as_answer(*hash) : as_answer(hash.error());
    }
    case Question::find: return as_answer(find(input.subject, from_detail(input.detail)));
    case Question::list: return as_answer(list(input.subject, input.detail));
    case Question::type: return as_answer(cook_->project.toolset->types.find(input.subject));
    case Question::require: {
        const Result<Required> output = require(input.subject, input.detail);
        if (!output && output.error().code == ErrorCode::pending) return output.error();
        return output ? as_answer(output->hash)
                      : refusal(input.subject, input.detail, output.error());
    }
    case Question::tool: return tool(input.subject);
    case Question::type_names: return as_answer(sha256(bytes_of(as_detail(type_names()))));
    case Question::limits: return as_answer(cook_->project.limits.sources);
    case Question::cpu_class: return cpu_class();
    case Question::awaits_types: return extensions && extensions->awaits_types() ? "yes" : "";
    case Question::library: return extensions ? as_answer(extensions->hash_of(input.subject)) : "";
    case Question::path: return action_->source->file->shown();
    case Question::refer: break;
    }
    const Result<AssetUri> target = address(input.subject, input.detail);
    return target ? target->text() : as_answer(target.error());
}

Cause Inquiry::cause_of(const Input& input, std::string_view answer) {
    const Result<std::string> resolved = full_name(input.subject);
    const std::string& subject = resolved ? *resolved : input.subject;
    const auto found = [&](std::string_view path) {
        const Result<std::string> whole = uri(found_path(path));
        return path.empty() || !whole ? "nothing" : *whole;
    };
    switch (input.question) {
    case Question::name: return {concat("its name changed from '", input.answer, '\'')};
    case Question::read:
        return {concat(subject, ", which it reads, ", change_between(input.answer, answer))};
    case Question::find:
        return {concat('\'', input.subject, "' now finds ", found(answer), ", and found ",
                       found(input.answer))};
    case Question::list:
        return {concat('\'', input.subject, input.detail, "' ",
                       change_in_listing(input.answer, answer))};
    case Question::type:
        return {concat("the type ", input.subject, ' ', change_between(input.answer, answer))};
    case Question::refer:
        return {concat("the address of ", subject, ", which it refers to, changed from ",
                       input.answer, " to ", answer)};
    case Question::tool:
        return {concat(tool_in_words(input.subject), change_between(input.answer, answer))};
    case Question::awaits_types:
        return {answer.empty() ? "the game's modules are built now" : "a module is not built"};
    case Question::library:
        return {concat("the library ", input.subject, ", which migrates it, changed")};
    case Question::path: return {concat("it has moved from ", input.answer)};
    case Question::type_names: return {"a type was registered or removed"};
    case Question::limits: return {change_in_limits(input.answer, answer)};
    case Question::cpu_class:
        return {concat("it was cooked with ", input.answer, ", and this machine has ", answer)};
    case Question::require: break;
    }
    const Result<Maker> other = maker(input.subject, input.detail);
    if (!other) return {concat(subject, ", which it requires, is gone")};
    const Action& required = *other->action;
    std::string_view change = change_between(input.answer, answer);
    if (answer == unanswerable) {
        const bool unknown = required.is_done() && required.outcome == Outcome::cooked;
        change = unknown ? "may change" : "cannot be made"; // unknown only in a dry run
    }
    return {concat("the output of ", required.name(), ", which it requires",
                   is_address(subject) ? " as " + subject : "", ", ", change),
            std::string(required.key)};
}

Result<std::string> Inquiry::uri(std::string_view path) const {
    const std::string& own = action_->source->file->uri;
    return path.empty() ? own : resolve_uri(own, path);
}

Result<std::string> Inquiry::full_name(std::string_view path) const {
    if (!is_address(path)) return uri(path);
    GALLEY_LET(const AssetUri address, AssetUri::parse(to_nfc(path)));
    if (address.fragment().empty()) return address.text();
    return Error{ErrorCode::invalid,
                 concat('\'', path, "' names a fragment, where only an asset's address can stand")};
}

const Source* Inquiry::asset(std::string_view path) const {
    if (path.empty()) return action_->source;
    const Result<std::string> name = full_name(path);
    if (!name) return nullptr;
    return is_address(*name) ? cook_->plan.asset_with_address(*name) : cook_->plan.asset_at(*name);
}

Result<const SourceFile*> Inquiry::file(std::string_view path) const {
    GALLEY_LET(const std::string target, uri(path));
    const SourceFile* found = cook_->plan.tree().find(target);
    if (found == nullptr)
        return Error{ErrorCode::not_found, concat('\'', path, "' does not exist")};
    if (found->stamp.size > cook_->project.limits.source_size)
        return source_too_large(concat('\'', path, '\''), cook_->project.limits);
    return found;
}

std::optional<Found> Inquiry::find(std::string_view name,
                                   std::span<const std::string> search_folders) const {
    return look_up(cook_->plan.tree(), action_->source->file->uri, name, search_folders);
}

Result<Listing> Inquiry::list(std::string_view folder, std::string_view pattern) const {
    return list_files(cook_->plan.tree(), action_->source->file->uri, folder, pattern);
}

std::string Inquiry::refusal(std::string_view path, std::string_view fragment,
                             const Error& error) const {
    if (error.code != ErrorCode::not_found) return as_answer(error);
    const Result<Maker> other = maker(path, fragment);
    if (!other) return std::string(no_such_asset);
    return std::string(other->action->is_no_asset ? no_output_at_all : no_such_thing);
}

std::string Inquiry::tool(const std::string& program) const {
    const Result<Digest> hash = cook_->tools.hash_of(program);
    return hash ? as_answer(*hash) : as_answer(hash.error());
}

std::vector<std::string> Inquiry::type_names() const {
    std::vector<std::string> names;
    for (const TypeInfo* type : cook_->project.toolset->types.types())
        names.emplace_back(type->name);
    return names;
}

Result<Maker> Inquiry::maker(std::string_view path, std::string_view fragment) const {
    if (const Source* found = asset(path)) return cook_->actions.maker_of(*found, fragment);
    GALLEY_TRY(full_name(path));
    return Error{ErrorCode::not_found, concat("there is no asset at '", path, '\'')};
}

Result<Required> Inquiry::require(std::string_view path, std::string_view fragment) {
    GALLEY_LET(const Maker other, maker(path, fragment));
    // Before all else, so that each member of a cycle says the same whichever of them fails first.
    if (action_->cycle && other.action == action_->awaited) {
        return Error{ErrorCode::invalid,
                     concat("these assets require each other: ", *action_->cycle)};
    }
    if (!other.action->is_done()) {
        action_->awaited = other.action;
        action_->cycle.reset();
        return Error{ErrorCode::pending, {}};
    }
    Receipt receipt;
    if (!decode_record(other.action->receipt, receipt) || receipt.outcome == Outcome::failed) {
        return Error{ErrorCode::invalid,
                     concat("it requires ", other.action->name(), ", which failed")};
    }
    if (receipt.is_of_no_asset()) {
        return Error{ErrorCode::not_found, concat('\'', path, "' is not an asset: ",
                                                  other.action->recipe->handler->no_output_means)};
    }
    const auto& outputs = receipt.derivation.outputs;
    const auto output = std::ranges::find(outputs, other.fragment, &Output::fragment);
    if (output == outputs.end()) {
        return Error{ErrorCode::not_found,
                     concat('\'', path, "' has no fragment '", fragment, '\'')};
    }
    return Required{receipt.stored_as(*output), output->header.hash};
}

Result<AssetUri> Inquiry::address(std::string_view path, std::string_view fragment) const {
    if (path.empty()) return AssetUri::parse(fragment_address(action_->address, fragment));
    GALLEY_LET(std::string target, full_name(path));
    if (!is_address(target)) target = cook_->plan.address_of(target);
    return AssetUri::parse(fragment_address(target, fragment));
}

std::string as_detail(std::span<const std::string> texts) {
    std::string detail;
    for (const std::string& text : texts) detail += concat(text, '\0');
    return detail;
}

std::string as_answer(const Digest& hash) {
    return std::string(text_of(hash.bytes));
}

std::string as_answer(const Error& error) {
    return std::string(error.code == ErrorCode::not_found ? no_such_thing : unanswerable);
}

std::string as_answer(const std::optional<Found>& found) {
    return found ? concat(found->exact ? '=' : '~', found->path) : std::string(no_such_thing);
}

std::string as_answer(const Result<Listing>& listing) {
    if (!listing) return as_answer(listing.error());
    return concat(as_answer(listing->folder), '\0', as_detail(listing->names));
}

std::string as_answer(const TypeInfo* type) {
    return type != nullptr ? as_answer(type->definition) : std::string(no_such_thing);
}

std::string as_answer(const SourceLimits& limits) {
    static_assert(std::has_unique_object_representations_v<SourceLimits>);
    return std::string(text_of(bytes_of(std::span(&limits, 1))));
}

std::string change_in_limits(std::string_view before, std::string_view now) {
    const auto old_limits = ByteReader(bytes_of(before)).value<SourceLimits>();
    const auto limits = ByteReader(bytes_of(now)).value<SourceLimits>();
    for (const auto& [key, limit] : source_limit_keys) {
        if (old_limits.*limit != limits.*limit)
            return concat("limits.", key, " changed from ", old_limits.*limit, " to ",
                          limits.*limit);
    }
    return "a limit changed";
}

std::vector<std::string> listed_paths(std::string_view answer) {
    const std::size_t end = answer.find('\0');
    if (end == answer.npos) return {};
    std::vector<std::string> paths = from_detail(answer.substr(end + 1));
    for (std::string& path : paths) path.insert(0, found_path(answer.substr(0, end)));
    return paths;
}

std::string_view found_path(std::string_view answer) {
    return answer.empty() ? answer : answer.substr(1);
}

} // namespace galley
