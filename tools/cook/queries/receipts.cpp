#include "cook/queries/receipts.h"

#include "cook/action.h"
#include "documents/unicode.h"

#include <galley/core/text.h>

#include <algorithm>
#include <numeric>

namespace galley {
namespace {

/// Less any role.
std::string_view address_of(const LastRun& run) {
    return std::string_view(run.receipt.address).substr(0, run.receipt.address.find('#'));
}

} // namespace

std::string_view LastRun::source() const {
    return std::string_view(key).substr(0, key.find('\0'));
}

std::string LastRun::name() const {
    return action_name(key);
}

std::string LastRun::uri_of(std::string_view path) const {
    if (path.empty()) return std::string(source());
    if (is_address(path)) return to_nfc(path);
    const Result<std::string> uri = resolve_uri(source(), path);
    return uri ? *uri : std::string(path);
}

const Output* LastRun::output(std::string_view fragment) const {
    const std::vector<Output>& outputs = receipt.derivation.outputs;
    const auto found = std::ranges::find(outputs, fragment, &Output::fragment);
    return found == outputs.end() ? nullptr : &*found;
}

Receipts::Receipts(const Ledger& ledger) {
    runs_.reserve(ledger.size(Ledger::Table::actions));
    ledger.for_each(Ledger::Table::actions, [&](std::string_view key, Bytes stored) {
        LastRun run = {std::string(key)};
        if (decode_record(stored, run.receipt)) runs_.push_back(std::move(run));
    });
    std::ranges::sort(runs_, {}, &LastRun::key);
    by_address_.resize(runs_.size());
    std::iota(by_address_.begin(), by_address_.end(), std::size_t{0});
    std::ranges::stable_sort(by_address_, {}, [&](std::size_t i) { return address_of(runs_[i]); });
}

std::string_view Receipts::source_with_address(std::string_view address) const {
    const auto found = std::ranges::lower_bound(
        by_address_, address, {}, [&](std::size_t i) { return address_of(runs_[i]); });
    if (found == by_address_.end() || address_of(runs_[*found]) != address) return {};
    return runs_[*found].source();
}

const LastRun* Receipts::find(std::string_view key) const {
    const auto found = std::ranges::lower_bound(runs_, key, std::less(), &LastRun::key);
    return found != runs_.end() && found->key == key ? &*found : nullptr;
}

Made Receipts::maker_of(std::string_view uri, std::string_view fragment) const {
    const LastRun* own = find(uri);
    // A processor that has no roles may call a fragment what it likes.
    if (!fragment.starts_with(role_prefix) || (own != nullptr && own->output(fragment) != nullptr))
        return {own, fragment};

    fragment.remove_prefix(role_prefix.size());
    const std::string_view role = fragment.substr(0, fragment.find('/'));
    fragment.remove_prefix(std::min(fragment.size(), role.size() + 1));
    const LastRun* in_role = find(concat(uri, '\0', role));
    return {in_role != nullptr ? in_role : own, fragment};
}

Made Receipts::maker_of(const LastRun& asker, const Input& input) const {
    const std::string name = asker.uri_of(input.subject);
    return maker_of(is_address(name) ? source_with_address(name) : name, input.detail);
}

} // namespace galley
