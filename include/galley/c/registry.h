// Loads assets by address. A registry is for one thread at a time, which these comments call the
// registry's. Any thread may clone, release and read an asset, but a game that reloads or mounts
// keeps its readers out of `galley_update`. An asset that has failed is not to be read during a
// mount, an unmount or a retry either.

#pragma once

#include <galley/c/content.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The assets of a stack of sources, each in memory at most once.
typedef struct GalleyRegistry GalleyRegistry;

/// An error fails what it is about; a warning does not.
typedef uint32_t GalleySeverity;
enum {
    GALLEY_SEVERITY_WARNING = 0,
    GALLEY_SEVERITY_ERROR = 1,
};

/// A piece of the registry's work.
typedef void (*GalleyWork)(void* data);

/// How a registry reads. Every callback is optional, and gets `context`.
typedef struct GalleyRegistryOptions {
    void* context;

    /// Memory for payloads, at a multiple of 16; null fails the load. Give both or neither. Any
    /// thread may call.
    void* (*allocate)(void* context, uint64_t size);
    void (*deallocate)(void* context, void* block, uint64_t size);

    /// Hears of loads and cooks that fail, on the registry's thread. The text is whole lines, as
    /// `file:line:column: error: message`, and a zero follows it.
    void (*log)(void* context, GalleySeverity severity, GalleyText text);

    /// Has `work(data)` called once, on any thread; it may block. Any thread may call. Without it,
    /// the registry reads on a thread of its own.
    void (*run)(void* context, GalleyWork work, void* data);

    /// The last call, once the registry and all its assets are released. After a failure to open,
    /// it does not come.
    void (*release)(void* context);

    /// For hot reload: the folder of this machine that `galley serve` cooks into. A build without
    /// `GALLEY_FEATURE_RELOAD` ignores it.
    GalleyText reload_from;

    uint64_t memory_budget; ///< for payloads, in bytes; 0 for none
    uint32_t concurrency;   ///< how many calls of `work` may usefully run at once; 0 for 1
    GalleyBool headless;    ///< leave `client_only` references unloaded, as a game's server does

    /// An asset becomes ready although something that it needs has failed: for a game that looks at
    /// each asset by itself, and draws placeholders.
    GalleyBool lenient;
    uint32_t reserved; ///< zero
} GalleyRegistryOptions;

/// Reads from `base`. `options` may be null.
GalleyStatus galley_registry_open(const GalleySource* base, const GalleyRegistryOptions* options,
                                  uint32_t size, GalleyRegistry** registry, GalleyError* error);

/// Reads all content from `galley serve --listen`, with hot reload, for a device that has no files.
/// Blocks until the catalog has arrived. Needs `GALLEY_FEATURE_RELOAD`.
GalleyStatus galley_registry_connect(GalleyText host, uint16_t port, GalleyText token,
                                     const GalleyRegistryOptions* options, uint32_t size,
                                     GalleyRegistry** registry, GalleyError* error);

/// Waits for the reads that have begun. Assets that are ready stay so; those that are loading fail.
/// From one of the registry's own callbacks, it does nothing.
void galley_registry_release(GalleyRegistry* registry);

/// Lays a DLC or a mod over the sources of a lower or equal priority; the base has 0. Held assets
/// swap as in a reload. `mount` may be null.
GalleyStatus galley_registry_mount(GalleyRegistry* registry, const GalleySource* source,
                                   int32_t priority, uint32_t* mount);

/// Undoes a mount. Held assets that no other source has keep their data.
GalleyStatus galley_registry_unmount(GalleyRegistry* registry, uint32_t mount);

/// What a registry holds.
typedef struct GalleyRegistryInfo {
    uint64_t memory_used; ///< by payloads that are held or being read
    uint64_t held_count;  ///< of assets that are in memory, on their way, or failed
} GalleyRegistryInfo;

/// Describes a registry.
GalleyStatus galley_registry_info(GalleyRegistry* registry, GalleyRegistryInfo* info,
                                  uint32_t size);

/// Which of the waiting assets is read first. What an asset needs has at least its priority.
typedef int32_t GalleyPriority;
enum {
    GALLEY_PRIORITY_LOW = -1,
    GALLEY_PRIORITY_NORMAL = 0,
    GALLEY_PRIORITY_HIGH = 1,
    GALLEY_PRIORITY_URGENT = 2,
};

/// Asks for an asset and all that it needs. It is null only after a wrong call: a missing address
/// or another type than `type` gives an asset that has failed, and that a reload may mend.
GalleyAsset* galley_load(GalleyRegistry* registry, GalleyType type, GalleyText address,
                         GalleyPriority priority);

/// The same for a part of a payload of any type, as bytes. It is never reloaded.
GalleyAsset* galley_load_range(GalleyRegistry* registry, GalleyText address, uint64_t offset,
                               uint64_t size, GalleyPriority priority);

/// For streaming: only the head of a texture or a sound, without its texels or samples. Of the
/// accessors, `galley_texture_info` and `galley_sound_info` take one, and so does an Opus reader.
GalleyAsset* galley_load_head(GalleyRegistry* registry, GalleyType type, GalleyText address,
                              GalleyPriority priority);

/// One mip of a texture, or one chunk of a sound, as bytes. It is null unless `head` is ready and
/// has that index. If a cook has replaced the payload, it fails rather than give other bytes.
GalleyAsset* galley_load_piece(GalleyRegistry* registry, const GalleyAsset* head, uint32_t index,
                               GalleyPriority priority);

/// Once a frame: completes loads, swaps what has changed, and frees what nothing needs any longer.
/// It waits for no read, and with nothing to do it allocates nothing.
GalleyStatus galley_update(GalleyRegistry* registry);

/// Helps to load `asset`, and gives its status once it is ready or has failed.
GalleyStatus galley_wait(GalleyRegistry* registry, const GalleyAsset* asset, GalleyError* error);

/// Helps to load until no asset is loading.
GalleyStatus galley_wait_all(GalleyRegistry* registry);

/// For what is not yet being read of `asset` and all that it needs.
GalleyStatus galley_set_priority(GalleyRegistry* registry, const GalleyAsset* asset,
                                 GalleyPriority priority);

/// Loads again whatever has failed of `asset`: after memory was freed, or the network is back.
GalleyStatus galley_retry(GalleyRegistry* registry, const GalleyAsset* asset);

/// How much of an asset and all that it needs has been read. What has failed counts as done.
typedef struct GalleyProgress {
    uint64_t assets_done;
    uint64_t assets_total;
    uint64_t bytes_done;
    uint64_t bytes_total;
} GalleyProgress;

/// For a loading screen.
GalleyStatus galley_progress(GalleyRegistry* registry, const GalleyAsset* asset,
                             GalleyProgress* progress, uint32_t size);

/// What the catalog says of an asset.
typedef struct GalleyEntry {
    uint64_t size; ///< of the payload
    GalleyType type;
    uint32_t version; ///< of the type's format
    uint8_t signature[32];
    uint8_t hash[32]; ///< the payload's SHA-256
} GalleyEntry;

/// Loads nothing.
GalleyStatus galley_find(GalleyRegistry* registry, GalleyText address, GalleyEntry* entry,
                         uint32_t size, GalleyError* error);

/// The addresses that have `label`, sorted. They are valid until this is next called.
GalleyStatus galley_labelled(GalleyRegistry* registry, GalleyText label,
                             const GalleyText** addresses, uint32_t* count, GalleyError* error);

/// The address of what was cooked from the file at `path`, which is relative to the source of the
/// asset `owner`. It is valid until this is next called.
GalleyStatus galley_resolve(GalleyRegistry* registry, GalleyText owner, GalleyText path,
                            GalleyText* address, GalleyError* error);

/// What a change has done to an asset.
typedef uint32_t GalleyEventKind;
enum {
    GALLEY_EVENT_RELOADED = 0,            ///< it shows new data
    GALLEY_EVENT_DEPENDENCY_RELOADED = 1, ///< so does something that it needs
    GALLEY_EVENT_MENDED = 2,              ///< it had failed, and is now ready
    GALLEY_EVENT_RELOAD_FAILED = 3,       ///< the new data could not be loaded; the old stays
    GALLEY_EVENT_REMOVED = 4,             ///< it is in no catalog any longer; the old data stays
    GALLEY_EVENT_COOK_FAILED = 5,         ///< held or not; any old data stays
    GALLEY_EVENT_COOK_WARNING = 6,
};

/// Its text is valid until the next update. What an event lacks is empty or zero.
typedef struct GalleyEvent {
    GalleyText address;
    GalleyText file; ///< where the problem is
    GalleyText message;
    GalleyText help; ///< the way to mend it
    GalleyEventKind kind;
    uint32_t line;
    uint32_t column;
    uint32_t reserved;
} GalleyEvent;

/// The events of the last update, until the status is `GALLEY_ERROR_OUT_OF_RANGE`.
GalleyStatus galley_event(GalleyRegistry* registry, uint32_t index, GalleyEvent* event,
                          uint32_t size);

/// Gives each asset of one type an object of the game's, such as a texture on the GPU. Each step is
/// optional. A step is lent the new asset for the call, and every accessor of its type works on it.
/// One that fails may leave a message in `error`, which is never null.
typedef struct GalleyLoader {
    void* context;

    /// Runs on any thread, for several assets at once. `*object` is null at first.
    GalleyStatus (*decode)(void* context, const GalleyAsset* asset, void** object,
                           GalleyError* error);

    /// Runs on the registry's thread, before the asset is ready or swapped. Of the registry's
    /// functions it may call `galley_load`.
    GalleyStatus (*upload)(void* context, const GalleyAsset* asset, void** object,
                           GalleyError* error);

    /// Frees an object that is not null, when its asset is freed or replaced, or `upload` has
    /// failed; a `decode` that fails cleans up itself. It runs on the registry's thread; once the
    /// registry is gone, on whichever releases the asset.
    void (*destroy)(void* context, void* object);

    /// The last call. After a failure to add the loader, it does not come.
    void (*release)(void* context);

    GalleyType type;
    GalleyBool drop_bytes; ///< free the payload after `upload`; accessors then fail

    /// For textures or sounds: read only what `galley_load_head` does, so that a level brings none
    /// of their texels or samples along. `galley_load_piece` takes one that has kept its bytes.
    GalleyBool heads_only;

    /// Only for a type that is not built in: an asset with others fails before it is read. Zeros
    /// accept any.
    uint32_t version;
    uint8_t signature[32];
} GalleyLoader;

/// From now on, assets of its type are loaded through it, as dependencies too.
GalleyStatus galley_add_loader(GalleyRegistry* registry, const GalleyLoader* loader, uint32_t size,
                               GalleyError* error);

/// `GALLEY_OK` once the asset and all that it needs can be used; `GALLEY_ERROR_PENDING` while it is
/// loading; and otherwise why it has failed.
GalleyStatus galley_asset_status(const GalleyAsset* asset, GalleyError* error);

/// An asset, in any state.
typedef struct GalleyAssetInfo {
    GalleyText address;
    GalleyBytes bytes; ///< its payload; empty unless it is ready and has kept them
    void* object;      ///< what a loader of the game's has made, once it is ready
    GalleyType type;
    uint32_t generation; ///< 0 until it is ready; more whenever it or what it needs is swapped

    /// Only while it is lent to a loader: that of its type's format, for one that accepts any.
    uint32_t version;
    uint32_t reserved;
} GalleyAssetInfo;

/// Describes an asset.
GalleyStatus galley_asset_info(const GalleyAsset* asset, GalleyAssetInfo* info, uint32_t size);

/// A further reference to the same asset; null for one that is lent to a loader.
GalleyAsset* galley_asset_clone(const GalleyAsset* asset);

/// Releasing the last reference cancels a load, and lets the next update free the asset.
void galley_asset_release(GalleyAsset* asset);

#ifdef __cplusplus
}
#endif
