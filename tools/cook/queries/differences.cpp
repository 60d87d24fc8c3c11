#include "cook/queries/differences.h"

#include "cook/inquiry.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>
#include <galley_internal/formats/catalog_view.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

const Ledger& loaded(Ledger& ledger) {
    ledger.load();
    return ledger;
}

/// An output that a receipt has put at some path.
struct Claim {
    const LastRun* run = nullptr;
    const Output* output = nullptr;
};

using Claims = std::map<std::string, Claim>;

Claims claims_of(const Receipts& receipts) {
    Claims claims;
    for (const LastRun& run : receipts.all()) {
        for (const Output& output : run.receipt.derivation.outputs) {
            if (!output.alias_of)
                claims[cooked_path(run.receipt.address_of(output))] = {&run, &output};
        }
    }
    return claims;
}

Claim claim_at(const Claims& claims, const std::string& path) {
    const auto found = claims.find(path);
    return found == claims.end() ? Claim() : found->second;
}

/// Adds the files below `folder`, relative to `root`. File browsers drop hidden ones anywhere.
void add_visible_files(const std::string& root, const std::string& folder,
                       std::set<std::string>& files) {
    for (const std::string& path : paths_in(folder)) {
        const Result<FileStatus> status = file_status(path);
        if (!status || name_of_file(path).starts_with('.')) continue;
        const bool is_folder = status->kind == FileKind::folder;
        const Result<std::string> real = is_folder ? real_path(path) : path;
        if (is_folder && real && *real == path) { // a link could lead in a circle
            add_visible_files(root, path, files);
        } else if (!is_folder) {
            files.emplace(*path_below(root, path));
        }
    }
}

std::optional<std::uint64_t> first_difference(Bytes one, Bytes other) {
    const auto from = [&](std::size_t start) -> std::optional<std::uint64_t> {
        if (start > std::min(one.size(), other.size())) return std::nullopt;
        const Bytes left = one.subspan(start);
        const Bytes right = other.subspan(start);
        if (std::ranges::equal(left, right)) return std::nullopt;
        return std::ranges::mismatch(left, right).in1 - left.begin() + std::ptrdiff_t(start);
    };
    const std::optional<std::uint64_t> in_payload = from(payload_offset);
    return in_payload ? in_payload : from(0);
}

bool is_as_written(Bytes file, const CookedHeader& header) {
    const Result<CookedFile> cooked = CookedFile::open(file);
    return cooked && cooked->header == header && sha256(cooked->payload) == header.hash;
}

Difference out_of_date(std::string reason) {
    return {Fault::out_of_date, std::move(reason)};
}

Difference damage(const Result<Buffer>& file) {
    if (file) return {Fault::damaged, "the file is not what the cook wrote"};
    const bool is_missing = file.error().code == ErrorCode::not_found;
    return {Fault::damaged, is_missing ? "the file is missing" : file.error().message};
}

/// The catalog holds every hash, so it differs whenever the cooks gave different assets.
void blame_catalog_on_assets(std::span<Difference> sorted) {
    if (sorted.empty()) return;
    Difference& last = sorted.back();
    const bool has_cause = std::ranges::any_of(sorted, [](const Difference& difference) {
        return !difference.action.empty() && difference.fault != Fault::damaged;
    });
    if (last.file != catalog_file_name || last.fault == Fault::damaged || !has_cause) return;
    last.fault = Fault::inherited;
    last.reason = "it lists the assets that do";
}

class Comparer {
public:
    Comparer(const RecordedTree& tree, const RecordedTree& clean)
        : tree_(tree), clean_(clean), old_claims_(claims_of(tree.receipts)),
          new_claims_(claims_of(clean.receipts)),
          intents_(tree.ledger.intents().begin(), tree.ledger.intents().end()) {}

    [[nodiscard]] Result<Comparison> compare() const;

private:
    [[nodiscard]] Result<std::optional<Difference>> compare_file(const std::string& path) const;
    [[nodiscard]] Difference judge_file(const std::string& path, const Result<Buffer>& file) const;
    [[nodiscard]] Difference judge_action(const std::string& key) const;
    [[nodiscard]] std::optional<Difference> change_in_inputs(const LastRun& old,
                                                             const LastRun& fresh) const;

    const RecordedTree& tree_;
    const RecordedTree& clean_;
    Claims old_claims_;
    Claims new_claims_;
    std::set<std::string_view> intents_;
};

Result<Comparison> Comparer::compare() const {
    std::set<std::string> paths = {std::string(catalog_file_name)};
    for (const auto& [path, claim] : new_claims_) paths.insert(path);
    if (const Result<std::string> root = real_path(tree_.folder))
        add_visible_files(*root, *root, paths);

    Comparison comparison = {paths.size()};
    for (const std::string& path : paths) {
        GALLEY_LET(std::optional<Difference> difference, compare_file(path));
        if (difference) comparison.differences.push_back(*std::move(difference));
    }
    std::ranges::stable_sort(comparison.differences, {}, [](const Difference& difference) {
        return std::pair(difference.file == catalog_file_name,
                         difference.fault == Fault::inherited);
    });
    blame_catalog_on_assets(comparison.differences);
    return comparison;
}

Result<std::optional<Difference>> Comparer::compare_file(const std::string& path) const {
    const Claim claim = claim_at(new_claims_.contains(path) ? new_claims_ : old_claims_, path);
    const bool is_wanted = path == catalog_file_name || new_claims_.contains(path);
    if (!is_wanted && claim.run == nullptr) {
        if (intents_.contains(path) || name_of_file(path).starts_with('%'))
            return Difference{Fault::out_of_date, "an interrupted cook left it", path};
        return Difference{Fault::stray, "no cook is known to have written it", path};
    }
    const Result<Buffer> file = read_file(join_path(tree_.folder, path));
    std::optional<std::uint64_t> offset;
    if (file && is_wanted) {
        GALLEY_LET(const MappedFile wanted, MappedFile::open(join_path(clean_.folder, path)));
        offset = first_difference(*file, wanted.bytes());
        if (!offset) return std::nullopt;
    }

    Difference difference = judge_file(path, file);
    difference.file = path;
    difference.offset = offset;
    if (claim.run != nullptr) {
        difference.action = claim.run->key;
        difference.address = claim.run->receipt.address_of(*claim.output);
        difference.fragment = claim.output->fragment;
    }
    return difference;
}

Difference Comparer::judge_file(const std::string& path, const Result<Buffer>& file) const {
    if (path == catalog_file_name) {
        const bool is_due = !file && !tree_.ledger.seal(); // no cook has got that far
        if (!is_due && !(file && CatalogView::open(*file))) return damage(file);
        return out_of_date("it is not the catalog of a clean cook");
    }
    const Claim old = claim_at(old_claims_, path);
    if (old.run != nullptr && !(file && is_as_written(*file, old.output->header))) {
        // A cook writes the file before the receipt, and may have been killed between them.
        const Result<FileStatus> status = file_status(join_path(tree_.folder, path));
        const bool was_replaced =
            !status || status->stamp != old.run->receipt.stamps[old.run->index_of(*old.output)];
        if (!was_replaced || !intents_.contains(path)) return damage(file);
        return out_of_date("the cook that wrote it was interrupted");
    }
    const Claim fresh = claim_at(new_claims_, path);
    return judge_action((fresh.run != nullptr ? fresh : old).run->key);
}

Difference Comparer::judge_action(const std::string& key) const {
    const LastRun* old = tree_.receipts.find(key);
    const LastRun* fresh = clean_.receipts.find(key);
    if (old == nullptr)
        return out_of_date(concat("no cook of ", action_name(key), " is on record"));
    if (fresh == nullptr) return out_of_date(concat(old->name(), " is no longer cooked"));

    const Receipt& before = old->receipt;
    const Receipt& now = fresh->receipt;
    if (before.recipe != now.recipe) {
        const auto description = [](const RecordedTree& side, const Digest& recipe) {
            return text_of(side.ledger.find(Ledger::Table::recipes, text_of(recipe.bytes)));
        };
        return out_of_date(
            recipe_changes(description(tree_, before.recipe), description(clean_, now.recipe))[0]);
    }
    if (before.source != now.source) return out_of_date(concat(old->source(), " changed"));
    if (before.address != now.address)
        return out_of_date(concat("its address changed to ", now.address));
    if (std::optional<Difference> change = change_in_inputs(*old, *fresh)) return *change;
    if (before.outcome == Outcome::failed) return out_of_date("it failed the last time");

    const std::vector<Diagnostic>& diagnostics = now.derivation.diagnostics;
    const auto error = std::ranges::find(diagnostics, Severity::error, &Diagnostic::severity);
    return {Fault::non_deterministic,
            concat("from the same inputs, the processor of ", old->name(),
                   error == diagnostics.end() ? " gave another result"
                                              : concat(" failed this time: ", error->message))};
}

/// Another question after the same answers is no change in the inputs, but the processor's doing.
std::optional<Difference> Comparer::change_in_inputs(const LastRun& old,
                                                     const LastRun& fresh) const {
    const std::vector<Input>& old_inputs = old.receipt.derivation.inputs;
    const std::vector<Input>& new_inputs = fresh.receipt.derivation.inputs;
    const auto [before, now] = std::ranges::mismatch(old_inputs, new_inputs);
    if (before == old_inputs.end() || now == new_inputs.end() ||
        *before != Input{now->question, now->subject, now->detail, before->answer}) {
        return std::nullopt;
    }
    if (before->question == Question::name) return out_of_date("its name changed");
    if (before->question == Question::path) return out_of_date("it has moved");
    if (before->question == Question::awaits_types)
        return out_of_date("a module was built or removed");
    if (before->question == Question::library || before->question == Question::tool)
        return out_of_date(concat(before->subject, ", which it was cooked with, changed"));
    if (before->question == Question::type)
        return out_of_date(concat("the type ", before->subject, " changed"));
    if (before->question == Question::type_names)
        return out_of_date("a type was registered or removed");
    if (before->question == Question::limits)
        return out_of_date(change_in_limits(before->answer, now->answer));
    if (before->question == Question::cpu_class)
        return out_of_date(concat("it was cooked with ", before->answer));
    if (before->question == Question::require) {
        const Made made = tree_.receipts.maker_of(old, *before);
        const Output* output = made.run != nullptr ? made.run->output(made.fragment) : nullptr;
        if (output != nullptr && as_answer(output->header.hash) == before->answer) {
            return Difference{Fault::inherited,
                              concat("it requires ", made.run->name(), ", which differs")};
        }
    }
    return out_of_date(concat("its input ", old.uri_of(before->subject), " changed"));
}

} // namespace

RecordedTree::RecordedTree(std::string tree_folder, std::string ledger_file)
    : folder(std::move(tree_folder)), ledger(std::move(ledger_file)), receipts(loaded(ledger)) {}

Result<Comparison> compare_trees(const RecordedTree& tree, const RecordedTree& clean) {
    return Comparer(tree, clean).compare();
}

std::string_view name_of(Fault fault) {
    constexpr std::string_view names[] = {"damaged", "non_deterministic", "out_of_date", "stray",
                                          "inherited"};
    return names[static_cast<std::size_t>(fault)];
}

} // namespace galley
