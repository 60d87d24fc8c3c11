#include "cook/host/extension_host.h"

#include "cook/host/library_processor.h"

#include <galley/core/text.h>

namespace galley {
namespace {

Error blame(const AddOn& add_on, const Error& error) {
    return {error.code, concat(add_on.title(), " cannot be used: ", error.message)};
}

} // namespace

ExtensionHost::ExtensionHost(const Toolset& base)
    : extensions_(base, std::bind_front(&ExtensionHost::migrate, this)) {}

bool ExtensionHost::can_run(const Handler& handler) const {
    return handler.process != nullptr || extensions_.add_on_of(handler) != nullptr;
}

Result<void> ExtensionHost::process(const Handler& handler, Context& context) {
    context_ = &context;
    failed_migration_.reset();
    Result<void> result = run(handler, context);
    context_ = nullptr;
    if (failed_migration_) return *failed_migration_;
    return result;
}

Result<void> ExtensionHost::run(const Handler& handler, Context& context) {
    if (handler.process != nullptr) return handler.process(context);
    const AddOn& add_on = *extensions_.add_on_of(handler);
    const Result<const LoadedLibrary*> library = library_of(add_on);
    if (!library) return blame(add_on, library.error());
    return run_library_processor(**library, handler, context);
}

Result<const LoadedLibrary*> ExtensionHost::library_of(const AddOn& add_on) {
    if (const auto known = loaded_.find(&add_on); known != loaded_.end()) return &known->second;
    GALLEY_LET(LoadedLibrary library, LoadedLibrary::load(add_on.library));
    return &loaded_.emplace(&add_on, std::move(library)).first->second;
}

/// Only a document that is really migrated depends on the library's code.
void ExtensionHost::migrate(const AddOn& add_on, std::string_view key, DataNode& fields) {
    const std::scoped_lock lock(mutex_);
    if (context_ == nullptr) return; // for a default, as the cook has read it too
    context_->note_library(add_on.name);
    const Result<const LoadedLibrary*> library = library_of(add_on);
    const Result<void> migrated = library ? (*library)->migrate(key, fields) : library.error();
    if (!migrated) failed_migration_ = blame(add_on, migrated.error());
}

} // namespace galley
