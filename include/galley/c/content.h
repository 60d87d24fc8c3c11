// Where assets come from. A *directory* is a tree of files, and a *source* is the loose tree or the
// pack in a folder of one. Any thread may use either, and whatever is made from one keeps it alive.

#pragma once

#include <galley/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A tree of files. Its paths are UTF-8 with `/`, and never lead out of it.
typedef struct GalleyDirectory GalleyDirectory;

/// A folder of the operating system, which need not exist yet.
GalleyDirectory* galley_directory_host(GalleyText path);

/// An empty directory that lives in memory.
GalleyDirectory* galley_directory_memory(void);

/// The files of `upper`, and those of `lower` that it lacks.
GalleyDirectory* galley_directory_overlay(const GalleyDirectory* upper,
                                          const GalleyDirectory* lower);

/// A directory under a path such as `/content`. Fixed.
typedef struct GalleyMount {
    GalleyText point;
    const GalleyDirectory* directory;
} GalleyMount;

/// A virtual file system of these mounts. Where points nest, the longest wins.
GalleyDirectory* galley_directory_mounts(const GalleyMount* mounts, uint32_t count);

/// The game's own files: an archive, or a console's storage. Any thread may call these, several at
/// once and for one file too. One that fails may leave a message in `error`, which is never null.
typedef struct GalleyFileCallbacks {
    void* context;

    /// Sets a handle of the game's choice, and the size. A zero follows `path`. If there is no such
    /// file, the status must be `GALLEY_ERROR_NOT_FOUND`.
    GalleyStatus (*open)(void* context, GalleyText path, void** file, uint64_t* size,
                         GalleyError* error);

    /// Fills all of `into` from `offset` on. The range lies within the file.
    GalleyStatus (*read)(void* context, void* file, uint64_t offset, uint8_t* into, uint64_t size,
                         GalleyError* error);

    /// Optional. The whole file where it lies until it is closed, at a multiple of 16, or null.
    const uint8_t* (*map)(void* context, void* file);

    /// Optional. Called once for each `open` that succeeded.
    void (*close)(void* context, void* file);

    /// Optional. The last call, once nothing uses the directory or a file of it.
    void (*release)(void* context);
} GalleyFileCallbacks;

/// A directory of the game's. After a failure, none of the callbacks is ever called.
GalleyStatus galley_directory_custom(const GalleyFileCallbacks* callbacks, uint32_t size,
                                     GalleyDirectory** directory, GalleyError* error);

/// Makes `bytes` the file at `path` of a host or memory directory, in one step.
GalleyStatus galley_directory_write(GalleyDirectory* directory, GalleyText path, GalleyBytes bytes,
                                    GalleyError* error);

/// Gives up the handle.
void galley_directory_release(GalleyDirectory* directory);

/// A catalog that never changes, and the assets that it lists.
typedef struct GalleySource GalleySource;

/// How a cooked or packed folder is read.
typedef struct GalleySourceOptions {
    uint64_t block_cache_size;  ///< the bytes of decompressed blocks that a pack keeps; 0 for 8 MiB
    uint32_t open_bundles;      ///< how many of a pack stay open between reads; 0 for 32
    GalleyBool verify_payloads; ///< hash each loose payload, and compare it with the catalog
} GalleySourceOptions;

/// Opens what lies in `folder`, which is empty for the top. `options` may be null. If nothing was
/// cooked there, the status is `GALLEY_ERROR_NOT_FOUND`.
GalleyStatus galley_source_open(const GalleyDirectory* directory, GalleyText folder,
                                const GalleySourceOptions* options, uint32_t size,
                                GalleySource** source, GalleyError* error);

/// Gives up the handle.
void galley_source_release(GalleySource* source);

#ifdef __cplusplus
}
#endif
