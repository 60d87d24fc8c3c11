#pragma once

#include "cook/extensions/extensions.h"
#include "cook/host/loaded_library.h"

#include <mutex>

namespace galley {

/// A worker's side of a project's extensions. It loads a library when its code is first needed, so
/// an action is not put at risk by one that it does not use.
class ExtensionHost {
public:
    /// `base` must outlive it.
    explicit ExtensionHost(const Toolset& base);

    /// Takes the cook's `Extensions::description`.
    [[nodiscard]] Result<void> extend(Bytes description) {
        return extensions_.add_described(description);
    }

    [[nodiscard]] const Toolset& toolset() const { return extensions_.toolset(); }

    /// Whether this program has the code of `handler`, which is one of the toolset's.
    [[nodiscard]] bool can_run(const Handler& handler) const;

    /// Runs it. For one action at a time.
    [[nodiscard]] Result<void> process(const Handler& handler, Context& context);

private:
    [[nodiscard]] Result<const LoadedLibrary*> library_of(const AddOn& add_on);
    [[nodiscard]] Result<void> run(const Handler& handler, Context& context);
    void migrate(const AddOn& add_on, std::string_view key, DataNode& fields);

    Extensions extensions_;
    std::mutex mutex_; ///< a processor's jobs may migrate
    std::map<const AddOn*, LoadedLibrary> loaded_;

    // Of the current action.
    Context* context_ = nullptr;
    std::optional<Error> failed_migration_;
};

} // namespace galley
