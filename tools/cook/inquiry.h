// The answers to a processor's questions. A running processor's context, the check of a receipt and
// the search of the cache all get theirs here, so the three cannot disagree.

#pragma once

#include "cook/cook_state.h"

namespace galley {

/// Stands for "there is none" in `Input::answer`.
inline constexpr std::string_view no_such_thing;

/// For `require`, that means the fragment. A processor is told which of three things it has missed,
/// and may say so in a warning, so the other two have answers of their own.
inline constexpr std::string_view no_such_asset = "-";
inline constexpr std::string_view no_output_at_all = "#";

/// Whether `answer` is one of those three.
[[nodiscard]] inline bool is_miss(std::string_view answer) {
    return answer == no_such_thing || answer == no_such_asset || answer == no_output_at_all;
}

/// Stands for any other error.
inline constexpr std::string_view unanswerable = "!";

/// An output of an action that is done.
struct Required {
    std::string address;
    Digest hash;
};

/// The questions of one action.
class Inquiry {
public:
    Inquiry(CookState& cook, Action& action) : cook_(&cook), action_(&action) {}

    /// Today's answer to a recorded question. The only error is `pending`.
    [[nodiscard]] Result<std::string> answer(const Input& input);

    /// Why a cook is needed, given that `input` now gets `answer`.
    [[nodiscard]] Cause cause_of(const Input& input, std::string_view answer);

    // The messages of these errors name paths as spelled, since a processor may put them into what
    // is cached.
    [[nodiscard]] Result<const SourceFile*> file(std::string_view path) const;
    [[nodiscard]] std::optional<Found> find(std::string_view name,
                                            std::span<const std::string> search_folders) const;
    [[nodiscard]] Result<Listing> list(std::string_view folder, std::string_view pattern) const;
    [[nodiscard]] Result<Required> require(std::string_view path, std::string_view fragment);
    [[nodiscard]] Result<AssetUri> address(std::string_view path, std::string_view fragment) const;

    /// The answer to a `require` that has ended with `error`.
    [[nodiscard]] std::string refusal(std::string_view path, std::string_view fragment,
                                      const Error& error) const;

    /// The answer to the question `tool`.
    [[nodiscard]] std::string tool(const std::string& program) const;

    /// The names of the registered types, sorted.
    [[nodiscard]] std::vector<std::string> type_names() const;

    /// The asset that a reference's path or address names, or null.
    [[nodiscard]] const Source* asset(std::string_view path) const;

    /// The same as a URI or an address, whether or not anything is there.
    [[nodiscard]] Result<std::string> full_name(std::string_view path) const;

    /// The URI that `path` means to the action.
    [[nodiscard]] Result<std::string> uri(std::string_view path) const;

    /// The action that makes what `require` asks for.
    [[nodiscard]] Result<Maker> maker(std::string_view path, std::string_view fragment) const;

private:
    CookState* cook_;
    Action* action_;
};

// How questions and answers are written down.
[[nodiscard]] std::string as_detail(std::span<const std::string> texts);
[[nodiscard]] std::string as_answer(const Digest& hash);
[[nodiscard]] std::string as_answer(const Error& error);
[[nodiscard]] std::string as_answer(const std::optional<Found>& found);
[[nodiscard]] std::string as_answer(const Result<Listing>& listing);
[[nodiscard]] std::string as_answer(const TypeInfo* type);
[[nodiscard]] std::string as_answer(const SourceLimits& limits);

/// "limits.entities changed from 5 to 6", for two answers to the question `limits`.
[[nodiscard]] std::string change_in_limits(std::string_view before, std::string_view now);

/// The paths in the answer to a `list`.
[[nodiscard]] std::vector<std::string> listed_paths(std::string_view answer);

/// The path in the answer to a `find`.
[[nodiscard]] std::string_view found_path(std::string_view answer);

} // namespace galley
