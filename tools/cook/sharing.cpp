#include "cook/sharing.h"

#include "cook/interface/known_processors.h"
#include "cook/shared/shared_cache.h"
#include "documents/unicode.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

constexpr std::uint64_t most_transfer_memory = std::uint64_t{512} << 20;

/// Of an output's file below its source's. A longer one may be more than a system can name.
constexpr std::size_t longest_fragment_path = 2048;

/// A preview is nobody's business.
bool is_shared(const CookState& cook, const Action& action) {
    return cook.shared && cook.transience == nullptr && action.recipe != nullptr &&
           !only_copies(*action.recipe->handler);
}

bool could_emit(const Handler& handler, const Derivation& derivation, const Output& output) {
    const AssetType* const type = handler.type_named(output.header.type.code);
    const auto is_reference = [&](const Edge& edge) {
        return derivation.inputs[edge.input].question == Question::refer;
    };
    const Output* const original =
        output.alias_of ? &derivation.outputs[*output.alias_of] : nullptr;
    return type != nullptr && *type == output.header.type &&
           output.header.processor_version == handler.version && is_utf8(output.fragment) &&
           to_nfc(output.fragment) == output.fragment &&
           cooked_path("assets:/a#" + output.fragment).size() <= longest_fragment_path &&
           (handler.guess_role == nullptr || !output.fragment.starts_with(role_prefix)) &&
           std::ranges::all_of(output.edges, is_reference) &&
           (original == nullptr || (!original->alias_of && original->header == output.header &&
                                    original->size == output.size));
}

/// A shard keeps nothing, so without the cache it would cook for nobody.
void end_shard_if_in_vain(CookState& cook) {
    if (cook.options.shard && (cook.shared->has_given_up() || cook.shared->has_dropped_an_offer()))
        cook.reporter.abort({ErrorCode::io, "this share cannot be given to the shared cache"});
}

/// Holds a record to the rules that a processor's context holds the processor to.
bool could_make(const Handler& handler, const Derivation& derivation) {
    std::set<std::string> names;
    for (const Output& output : derivation.outputs) {
        if (!could_emit(handler, derivation, output) ||
            !names.insert(fold_case(output.fragment)).second)
            return false;
    }
    return !derivation.outputs.empty() || !handler.no_output_means.empty();
}

} // namespace

Result<void> open_shared_cache(CookState& cook) {
    const CookOptions& options = cook.options;
    const std::string& text =
        options.shared_cache ? *options.shared_cache : cook.project.shared_cache;
    if (text.empty() && (options.writes_shared_cache || options.shard)) {
        return Error{ErrorCode::invalid, "there is no shared cache to write to; give --cache URL, "
                                         "GALLEY_CACHE, or 'url' under [cache]"};
    }
    if (text.empty() || (options.aside && !options.shard)) return {};
    GALLEY_LET(CacheUrl url, parse_cache_url(text));
    const std::uint64_t memory = cook.project.limits.memory.value_or(machine_memory() / 2) / 8;
    using enum SharedCache::Use;
    const auto use = options.dry_run ? look_up : options.writes_shared_cache ? write : read;
    cook.shared = std::make_shared<SharedCache>(std::move(url), use, cook.cache,
                                                std::min(memory, most_transfer_memory));
    return {};
}

Result<const SharedRecord*> find_shared(CookState& cook, Action& action, const Digest& root,
                                        Inquiry& inquiry) {
    if (!is_shared(cook, action)) return nullptr;
    if (!action.visit) action.visit = std::make_shared<Visit>();
    const auto ask = [&](const Input& input) { return inquiry.answer(input); };
    Result<const SharedRecord*> found = cook.shared->find(action.visit, root, ask);
    if (!found && found.error().code == ErrorCode::pending) return found;
    if (!found) return nullptr;

    if (!could_make(*action.recipe->handler, (*found)->derivation)) {
        cook.shared->note_damage();
        action.visit->has_fetched = action.visit->lacks_a_payload = true;
        action.visit->has_met_nonsense = true;
        return nullptr;
    }
    if (cook.options.dry_run) return found;
    GALLEY_LET(const bool has_payloads, cook.shared->fetch(action.visit, **found));
    return has_payloads ? *found : nullptr;
}

std::optional<Bytes> take_in_fetched(CookState& cook, const Action& action, const Output& output,
                                     Buffer& room) {
    return action.visit ? cook.shared->take_in(*action.visit, output, room) : std::nullopt;
}

void count_hit(CookState& cook, Action& action, const SharedRecord& hit) {
    ++cook.shared->counts.hits;
    cook.shared->counts.time_saved += hit.duration;
    action.visit.reset();
    action.came_from_shared = true;
}

void offer_result(CookState& cook, Action& action, Outcome outcome, const Receipt& receipt) {
    if (!is_shared(cook, action) || action.came_from_shared || action.left_alone) return;
    end_shard_if_in_vain(cook);
    const std::shared_ptr<Visit> visit = std::move(action.visit);
    if (visit && outcome != Outcome::restored) ++cook.shared->counts.misses; // else by its twin

    // Who only reads still compares with a record whose payloads were lost.
    const bool has_met_record = visit && !visit->is_out() && visit->has_fetched;
    if (outcome == Outcome::failed || cook.options.dry_run ||
        (!cook.shared->is_written() && !has_met_record)) {
        return;
    }
    const auto payload_of = [&tree = cook.cooked_folder,
                             address = receipt.address](const Output& output) {
        return CookedTree(tree).read(cooked_path(fragment_address(address, output.fragment)),
                                     output.header.hash);
    };
    cook.shared->offer({.file = action.source->file->shown(),
                        .source = receipt.source,
                        .root = root_key(receipt.recipe, receipt.source),
                        .record = {receipt.duration, receipt.derivation},
                        .replaces = has_met_record,
                        .is_compared = !has_met_record || !visit->has_met_nonsense,
                        .payload_of = payload_of});
}

void expect_changes(CookState& cook, std::size_t files) {
    constexpr std::size_t most_saved_at_once = 4;
    if (cook.shared) cook.shared->is_passed_over = files > 0 && files <= most_saved_at_once;
}

void finish_sharing(CookState& cook, CookReport& report) {
    if (!cook.shared) return;
    if (!cook.reporter.aborted()) cook.shared->finish();
    end_shard_if_in_vain(cook);
    cook.shared->is_passed_over = false;
    for (Diagnostic& warning : cook.shared->take_warnings())
        cook.reporter.report(std::move(warning));
    SharedCounts& counts = cook.shared->counts;
    report.shared_cache = {counts.hits.exchange(0),           counts.misses.exchange(0),
                           counts.uploaded.exchange(0),       counts.downloaded_bytes.exchange(0),
                           counts.uploaded_bytes.exchange(0), counts.time_saved.exchange(0)};
}

} // namespace galley
