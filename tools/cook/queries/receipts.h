#pragma once

#include "cook/store/ledger.h"
#include "cook/store/records.h"

namespace galley {

/// An action, with its receipt.
struct LastRun {
    std::string key; ///< as `Action::key`
    Receipt receipt;

    /// The URI of its source.
    [[nodiscard]] std::string_view source() const;

    /// For people: `game:/wood.png`, or `game:/wood.png#role/normal`.
    [[nodiscard]] std::string name() const;

    /// The URI that one of its inputs spells as `path`; `path` itself if that leads nowhere or
    /// is an address.
    [[nodiscard]] std::string uri_of(std::string_view path) const;

    /// Null if it gave no such fragment.
    [[nodiscard]] const Output* output(std::string_view fragment) const;

    /// The place of one of its outputs, and so of that output's stamp.
    [[nodiscard]] std::size_t index_of(const Output& own) const {
        return static_cast<std::size_t>(&own - receipt.derivation.outputs.data());
    }
};

/// The run that answers for what a reference names, and the fragment as that run calls it.
struct Made {
    const LastRun* run = nullptr; ///< null if there is no receipt
    std::string_view fragment;
};

/// All receipts of a ledger, decoded.
class Receipts {
public:
    /// Copies what it needs of `ledger`, which must have been loaded.
    explicit Receipts(const Ledger& ledger);

    /// By key.
    [[nodiscard]] std::span<const LastRun> all() const { return runs_; }

    /// Null if there is none.
    [[nodiscard]] const LastRun* find(std::string_view key) const;

    /// A role that has no receipt of its own is taken for the source's own role.
    [[nodiscard]] Made maker_of(std::string_view uri, std::string_view fragment) const;

    /// The URI of the source whose receipt has `address`, which is without fragment; or empty.
    [[nodiscard]] std::string_view source_with_address(std::string_view address) const;

    /// The same as `maker_of` for a `require` or `refer` among the inputs of `asker`.
    [[nodiscard]] Made maker_of(const LastRun& asker, const Input& input) const;

private:
    std::vector<LastRun> runs_;
    std::vector<std::size_t> by_address_; ///< places in `runs_`
};

} // namespace galley
