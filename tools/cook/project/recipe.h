#pragma once

#include "cook/interface/handler.h"

#include <map>
#include <mutex>

namespace galley {

/// All that shapes an action's output and is known before any source is read.
struct Recipe {
    const Handler* handler = nullptr;
    DataNode settings; ///< the handler's sections, complete
    std::string role;  ///< empty if the handler has no roles

    /// The processor, its code, libraries and types, and the settings, as JSON. It is kept with a
    /// cooked tree, so that a later cook can say what has changed.
    std::string description;
    Digest key; ///< the hash of the description
};

/// Makes each distinct recipe once. For any number of threads.
class RecipeBook {
public:
    explicit RecipeBook(std::string target) : target_(std::move(target)) {}

    /// The recipe for `handler` with `sections`, which may be partial and may hold other handlers'.
    /// A `role` that is not empty replaces theirs; an error says that there is no such role. The
    /// recipe lives as long as the book.
    [[nodiscard]] Result<const Recipe*> recipe(const Handler& handler, const DataNode& sections,
                                               std::string_view role);

private:
    std::string target_;
    std::mutex mutex_;
    std::map<Digest, Recipe> recipes_;
};

/// The role that `sections` set for `handler`; empty if they leave it to be guessed.
[[nodiscard]] std::string_view role_set_in(const DataNode& sections, const Handler& handler);

/// The role that the `name` of a file suggests, unless `sections` set one; or else empty.
[[nodiscard]] std::string_view guessed_role(const DataNode& sections, const Handler& handler,
                                            std::string_view name);

/// What differs between two descriptions of recipes, a sentence each.
[[nodiscard]] std::vector<std::string> recipe_changes(std::string_view before,
                                                      std::string_view after);

} // namespace galley
