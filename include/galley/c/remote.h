// Packs whose remote groups are downloaded, through the game's own HTTP client or store. Any thread
// may call; calls that download block.

#pragma once

#include <galley/c/content.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Takes a file as it arrives. It is valid during one call of `get`.
typedef struct GalleyReceiver GalleyReceiver;

/// Hands over the next bytes, which lie at `offset` in the file. Call it several times a second
/// with none while none come. Once it gives 0, `get` should return.
GalleyBool galley_receive(GalleyReceiver* receiver, uint64_t offset, GalleyBytes bytes);

/// How the files of a pack's `remote` folder are fetched.
typedef struct GalleyRemoteOptions {
    void* context;

    /// Required. Gives the file `name`, which a zero follows, to `receiver` from `offset` or
    /// earlier to its end. Any thread may call, several at once. It need not check, retry or cache.
    /// After `GALLEY_ERROR_IO` it is called again for the rest, and after `GALLEY_ERROR_INVALID`,
    /// for a file that ends before `offset`, from the start.
    GalleyStatus (*get)(void* context, GalleyText name, uint64_t offset, GalleyReceiver* receiver,
                        GalleyError* error);

    /// Optional. The last call. After a failure to open, it does not come.
    void (*release)(void* context);

    /// Required. A host or memory directory that keeps the downloads of this pack alone.
    const GalleyDirectory* cache;

    GalleyBool update_catalog; ///< ask the remote for a newer catalog on opening
    uint32_t catalog_patience; ///< for so many milliseconds at most; 0 for 3,000
    uint32_t attempts;         ///< tries in a row that may bring no new byte; 0 for 3
    uint32_t retry_pause;      ///< after each of them, in milliseconds; 0 for 500
} GalleyRemoteOptions;

/// As `galley_source_open` with its defaults. A remote bundle is downloaded when it is
/// first read. Nothing that the remote or the cache holds makes this fail.
GalleyStatus galley_source_open_remote(const GalleyDirectory* directory, GalleyText folder,
                                       const GalleyRemoteOptions* options, uint32_t size,
                                       GalleySource** source, GalleyError* error);

/// How many bytes of a group are on this device. Uses no network. This and the next three give
/// `GALLEY_ERROR_WRONG_TYPE` for a source that was not opened as remote.
GalleyStatus galley_remote_status(const GalleySource* source, GalleyText group, uint64_t* done,
                                  uint64_t* total, GalleyError* error);

/// Downloads what is missing of a group. `proceed` may be null. What has come is kept.
GalleyStatus galley_remote_fetch(const GalleySource* source, GalleyText group,
                                 GalleyProceed proceed, void* context, GalleyError* error);

/// Fetches the remote's catalog for the next opening, and tells whether it differs from the one in
/// use. `proceed` may be null, and hears only zeros.
GalleyStatus galley_remote_fetch_catalog(const GalleySource* source, GalleyProceed proceed,
                                         void* context, GalleyBool* differs, GalleyError* error);

/// Deletes the cache's bundles that the catalog does not list, and tells how many bytes they had.
GalleyStatus galley_remote_drop_stale(const GalleySource* source, uint64_t* freed,
                                      GalleyError* error);

#ifdef __cplusplus
}
#endif
