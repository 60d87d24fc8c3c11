#include <galley/c/patch.h>

#include "c/content.h"

#include <galley/runtime/patch.h>

using namespace galley;
using namespace galley::c;

GalleyStatus galley_patch_apply(const GalleyDirectory* directory, GalleyText path,
                                GalleyDirectory* installed, GalleyProceed proceed, void* context,
                                GalleyError* error) {
    const std::optional<std::string_view> name = from_c(path);
    if (directory == nullptr || !name) return report(error, GALLEY_ERROR_ARGUMENT);
    GALLEY_C_TRY(check_writable(installed, error));
    const Result<std::unique_ptr<File>> patch = vfs_of(*directory).open(*name);
    if (!patch) return report(error, patch.error());
    const auto on_progress = [&](PatchProgress now) {
        return proceed == nullptr || proceed(context, now.done, now.total) != 0;
    };
    return report(error, apply_patch(**patch, *installed->writable, {.on_progress = on_progress}));
}

GalleyStatus galley_patch_remove_unused(GalleyDirectory* installed, uint64_t* removed,
                                        GalleyError* error) {
    if (!clear(removed)) return report(error, GALLEY_ERROR_ARGUMENT);
    GALLEY_C_TRY(check_writable(installed, error));
    const Result<std::size_t> count = remove_unused_bundles(*installed->writable);
    if (count) *removed = *count;
    return report(error, count);
}
