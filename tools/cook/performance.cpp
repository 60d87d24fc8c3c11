// The order of writes is what makes a kill harmless at any instruction: the cache first, then the
// intents, then the files, then the receipt. A file without its receipt fails the old receipt's
// stamp and is written again; a file that nobody wants any more is named by an intent.

#include "cook/performance.h"

#include "cook/action_context.h"
#include "cook/conclusion.h"
#include "cook/shared/shared_record.h"
#include "cook/sharing.h"

#include <algorithm>

namespace galley {
namespace {

/// What a thread keeps between actions is outside the budget of memory.
constexpr std::size_t most_kept_room = std::size_t{8} << 20;

/// Tells one derivation from another, for counting alone.
std::uint64_t identity_of(const Digest& root, const Derivation& derivation) {
    Buffer bytes = to_buffer(root.bytes);
    ByteWriter out(bytes);
    for (const Input& input : derivation.inputs) write(out, input);
    return checksum(bytes);
}

class Performance {
public:
    Performance(CookState& cook, Action& action, Scratch& scratch);

    /// An error is `pending`, or ends the whole cook.
    Result<void> run();

private:
    /// Gives the payload of the output with that index, or nothing if it is lost.
    using Payloads = FunctionRef<std::optional<Bytes>(std::size_t index)>;

    /// A file of the tree, as the last receipt describes it.
    struct Held {
        CookedHeader header;
        FileStamp stamp;
    };

    Result<Outcome> restore_or_cook();
    Result<bool> restore();
    Result<bool> restore_shared(const Digest& root, Inquiry& inquiry);
    Result<Outcome> cook();
    Result<Outcome> fail_to_read(const Error& error);
    Result<void> read_source();
    Result<bool> publish(Payloads payloads);
    [[nodiscard]] Bytes store_receipt();

    CookState& cook_;
    Action& action_;
    Scratch& scratch_;
    std::map<std::string, Held> held_; ///< by path
    std::span<const Output> last_outputs_;
    std::optional<Content> source_;
    Receipt receipt_;
};

Performance::Performance(CookState& cook, Action& action, Scratch& scratch)
    : cook_(cook), action_(action), scratch_(scratch),
      receipt_{.recipe = action.recipe->key, .address = std::string(action.address)} {
    const Bytes stored = cook.ledger.find(Ledger::Table::actions, action.key);
    if (Receipt& last = scratch.receipt; !stored.empty() && decode_record(stored, last)) {
        // To those who name it by address, all that it has at a new one is new.
        if (last.address == action.address) last_outputs_ = last.derivation.outputs;
        for (std::size_t i = 0; i < last.stamps.size(); ++i) {
            const Output& output = last.derivation.outputs[i];
            if (output.alias_of) continue;
            held_.emplace(cooked_path(last.address_of(output)),
                          Held{output.header, last.stamps[i]});
        }
    }
}

Result<void> Performance::run() {
    const std::int64_t start = steady_clock();
    cook_.reporter.begin(action_.name());
    GALLEY_LET(receipt_.outcome, restore_or_cook());
    receipt_.causes = std::move(action_.causes);
    receipt_.altered = altered_fragments(last_outputs_, receipt_.derivation.outputs);
    receipt_.finished = wall_clock();
    receipt_.duration = steady_clock() - start;

    const Bytes stored = store_receipt();
    cook_.reporter.end({action_.name(), receipt_.address, receipt_.outcome,
                        std::move(receipt_.causes),
                        Interval{start - cook_.start, receipt_.duration}, scratch_.lane,
                        receipt_.is_of_no_asset() && !stored.empty()},
                       action_.work);
    conclude(cook_, action_, receipt_.outcome, receipt_, stored, scratch_);
    return {};
}

Result<Outcome> Performance::restore_or_cook() {
    // A file that must be hashed is read whole, since it will most likely be cooked.
    if (const std::optional<Digest> known = cook_.hashes.known(*action_.source->file)) {
        receipt_.source = *known;
    } else if (const Result<void> read = read_source(); !read) {
        return fail_to_read(read.error());
    }

    const Digest root = root_key(receipt_.recipe, receipt_.source);
    Inquiry inquiry(cook_, action_);
    Result<Derivation> found =
        cook_.derivations.find(root, [&](const Input& input) { return inquiry.answer(input); });
    if (!found && found.error().code == ErrorCode::pending) return found.error();
    if (found) {
        receipt_.derivation = *std::move(found);
        GALLEY_LET(const bool restored, restore());
        // Twins both count as cooked, or the counts would depend on which thread came first.
        const bool is_twin = cook_.new_derivations.contains(identity_of(root, receipt_.derivation));
        if (restored) return is_twin ? Outcome::cooked : Outcome::restored;
        receipt_.derivation = {};
        receipt_.stamps.clear();
    }
    GALLEY_LET(const bool was_shared, restore_shared(root, inquiry));
    if (was_shared) return Outcome::restored;
    if (cook_.options.dry_run) return Outcome::cooked;
    return cook();
}

Result<bool> Performance::restore_shared(const Digest& root, Inquiry& inquiry) {
    GALLEY_LET(const SharedRecord* const found, find_shared(cook_, action_, root, inquiry));
    if (found == nullptr) return false;
    receipt_.derivation = found->derivation;
    GALLEY_LET(const bool restored,
               cook_.options.dry_run ? publish([](std::size_t) { return Bytes(); }) : restore());
    if (restored) {
        cook_.derivations.add(root, receipt_.derivation);
        count_hit(cook_, action_, *found);
    } else {
        receipt_.derivation = {};
        receipt_.stamps.clear();
    }
    return restored;
}

Result<bool> Performance::restore() {
    std::optional<Buffer> blob;
    Result<bool> restored = publish([&](std::size_t index) -> std::optional<Bytes> {
        const Output& output = receipt_.derivation.outputs[index];
        // What passes through unchanged is not in the cache, since the source is at hand.
        const Digest& hash = output.header.hash;
        if (hash == receipt_.source) {
            const bool is_intact = read_source() && hash == receipt_.source;
            return is_intact ? std::optional<Bytes>(source_->bytes) : std::nullopt;
        }
        if (const auto fetched = take_in_fetched(cook_, action_, output, scratch_.unpacked))
            return fetched;
        blob.reset();
        blob = cook_.cache.blob(hash);
        return blob;
    });
    if (scratch_.unpacked.size() > most_kept_room) scratch_.unpacked = Buffer();
    return restored;
}

Result<Outcome> Performance::cook() {
    if (const Result<void> read = read_source(); !read) return fail_to_read(read.error());
    GALLEY_LET(Product product, run_processor(cook_, action_, *source_, scratch_.needed));
    // A worker that was ended with the cook has failed through no fault of the source.
    if (cook_.reporter.aborted() && product.derivation.has_failed())
        return Error{ErrorCode::pending, {}};
    source_.reset();
    receipt_.derivation = std::move(product.derivation);

    const std::vector<Output>& outputs = receipt_.derivation.outputs;
    const bool has_failed = receipt_.derivation.has_failed();
    if (!has_failed) {
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            const Digest& hash = outputs[i].header.hash;
            if (hash != receipt_.source && !outputs[i].alias_of)
                cook_.cache.put_blob(hash, product.payloads[i]);
        }
        const Digest root = root_key(receipt_.recipe, receipt_.source);
        cook_.new_derivations.add(identity_of(root, receipt_.derivation));
        cook_.derivations.add(root, receipt_.derivation);
    }
    GALLEY_TRY(publish([&](std::size_t index) { return Bytes(product.payloads[index]); }));
    return has_failed ? Outcome::failed : Outcome::cooked;
}

Result<Outcome> Performance::fail_to_read(const Error& error) {
    receipt_.derivation = {.diagnostics = {to_diagnostic(error, "")}};
    GALLEY_TRY(publish([](std::size_t) { return std::nullopt; }));
    return Outcome::failed;
}

/// Afterwards the receipt names what was read, even if the file has changed since it was hashed.
Result<void> Performance::read_source() {
    if (source_) return {};
    GALLEY_LET(source_, cook_.hashes.read(*action_.source->file));
    receipt_.source = source_->hash;
    return {};
}

/// Makes the tree hold the receipt's outputs. False if a payload is lost.
Result<bool> Performance::publish(Payloads payloads) {
    const std::vector<Output>& outputs = receipt_.derivation.outputs;
    receipt_.stamps.resize(outputs.size());
    std::map<std::string, Held> unwanted = held_;
    std::vector<std::size_t> to_write;
    std::vector<std::string> paths; // of those, and then of the unwanted
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        if (outputs[i].alias_of) continue;
        std::string path = cooked_path(receipt_.address_of(outputs[i]));
        const auto held = unwanted.extract(path);
        if (held && held.mapped().header == outputs[i].header &&
            scratch_.tree.stamp(path) == held.mapped().stamp) {
            receipt_.stamps[i] = held.mapped().stamp; // so a running game has nothing to reload
        } else {
            to_write.push_back(i);
            paths.push_back(std::move(path));
        }
    }
    if (cook_.options.dry_run)
        return std::ranges::all_of(to_write, [&](std::size_t i) { return bool(payloads(i)); });

    // Nothing is removed yet: another action may have taken over one of these addresses.
    for (const auto& [path, file] : unwanted) cook_.retired.add(paths.emplace_back(path));
    if (!paths.empty()) GALLEY_TRY(cook_.ledger.intend(paths));
    for (std::size_t n = 0; n < to_write.size(); ++n) {
        const std::size_t i = to_write[n];
        const std::optional<Bytes> payload = payloads(i);
        if (!payload || payload->size() != outputs[i].size) {
            for (std::size_t written = 0; written < n; ++written) cook_.retired.add(paths[written]);
            return false;
        }
        cook_.tree_changed = true;
        GALLEY_LET(receipt_.stamps[i], scratch_.tree.write(paths[n], outputs[i].header, *payload));
    }
    return true;
}

Bytes Performance::store_receipt() {
    // What a dry run would cook has outputs that nobody knows.
    if (cook_.options.dry_run && receipt_.outcome == Outcome::cooked) return {};
    const Recipe& recipe = *action_.recipe;
    const std::string_view key = text_of(recipe.key.bytes);
    if (cook_.described.add(&recipe) && cook_.ledger.find(Ledger::Table::recipes, key).empty())
        cook_.ledger.put(Ledger::Table::recipes, key, bytes_of(recipe.description));
    return cook_.ledger.put(Ledger::Table::actions, action_.key, encode_record(receipt_));
}

} // namespace

void perform(CookState& cook, Action& action, Scratch& scratch) {
    const Result<void> performed = Performance(cook, action, scratch).run();
    if (!performed && performed.error().code != ErrorCode::pending)
        cook.reporter.abort(performed.error());
}

} // namespace galley
