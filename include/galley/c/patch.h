// Updates an installed pack with a file that `galley patch` has made. The folder holds one whole
// build at every moment, however the process ends.

#pragma once

#include <galley/c/content.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Makes the pack at the top of `installed`, a host or memory directory, the new build of the patch
/// at `path` in `directory`. It blocks, and succeeds too if that build is there already. `proceed`
/// may be null. The status is `GALLEY_ERROR_WRONG_TYPE` if the patch is for another build.
GalleyStatus galley_patch_apply(const GalleyDirectory* directory, GalleyText path,
                                GalleyDirectory* installed, GalleyProceed proceed, void* context,
                                GalleyError* error);

/// Removes the bundles of earlier builds, and tells how many. No game may still be running on one.
GalleyStatus galley_patch_remove_unused(GalleyDirectory* installed, uint64_t* removed,
                                        GalleyError* error);

#ifdef __cplusplus
}
#endif
