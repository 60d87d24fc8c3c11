#include "cook/queries/receipts.h"

#include "cook/action.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {

std::string_view LastRun::source() const {
    return std::string_view(key).substr(0, key.find('\0'));
}

std::string LastRun::name() const {
    return action_name(key);
}

std::string LastRun::uri_of(std::string_view path) const {
    if (path.empty()) return std::string(source());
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
    return maker_of(asker.uri_of(input.subject), input.detail);
}

} // namespace galley
