// What a broken reference may have meant.

#pragma once

#include "cook/file_hashes.h"
#include "cook/project/plan.h"

namespace galley {

/// Many names, of which those that may be like another are found without a look at each. When a
/// folder is deleted, thousands of references ask.
class NameIndex {
public:
    /// The names must outlive it.
    explicit NameIndex(std::vector<std::string_view> names);

    /// A few dozen that start or end most like `name`, since a slip spoils only one end. Sorted.
    [[nodiscard]] std::vector<std::string_view> around(std::string_view name) const;

private:
    std::vector<std::string_view> by_start_;
    std::vector<std::string_view> by_end_;
};

/// Costs nothing until it is asked. For any number of threads.
class Suggestions {
public:
    /// All of these must outlive it.
    Suggestions(const Plan& plan, const Ledger& ledger, FileHashes& hashes)
        : plan_(&plan), ledger_(&ledger), hashes_(&hashes) {}

    /// "; did you mean …?" for a URI or an address that leads `asker` nowhere, or else empty.
    [[nodiscard]] std::string similar_to(std::string_view name, const Source& asker);

    /// Why a URI or an address names no asset, with that suggestion.
    [[nodiscard]] std::string no_asset_at(std::string_view name, const Source& asker);

    /// If the file that was at a URI or an address seems to have moved, says where to, and how to
    /// mend references.
    void suggest_move(std::string_view name, Diagnostic& diagnostic);

    /// For when sources have come, gone or changed their addresses. No other thread may use it.
    void forget() { known_ = std::make_unique<Known>(); }

private:
    struct Known {
        std::once_flag names_indexed;
        std::optional<NameIndex> uris;
        std::optional<NameIndex> addresses;

        std::once_flag gone_files_indexed;
        std::multimap<std::string, std::string_view, std::less<>> gone_by_address;
    };

    void index_names();
    void index_gone_files();

    const Plan* plan_;
    const Ledger* ledger_;
    FileHashes* hashes_;
    std::unique_ptr<Known> known_ = std::make_unique<Known>();
};

/// "; did you mean …?" with the one of `fragments` that is nearest to `wanted`, or else empty. If
/// `any_will_do`, there is a suggestion however far they all are.
[[nodiscard]] std::string suggest_fragment(std::string_view wanted,
                                           std::span<const std::string_view> fragments,
                                           bool any_will_do);

} // namespace galley
