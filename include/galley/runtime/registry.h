// Loads cooked assets by address.
//
//     galley::Vfs vfs;
//     vfs.mount("/content", galley::host_directory("cooked/desktop"));
//     auto assets = galley::Registry::open(vfs, "/content");
//     if (!assets) return log(assets.error());
//
//     galley::Ref<galley::Model> ferry = assets->load<galley::Model>("assets:/Game/Boats/Ferry");
//     assets->update(); // once a frame
//     if (ferry.ready()) draw(*ferry);

#pragma once

#include <galley/data/references.h>
#include <galley/runtime/assets.h>
#include <galley/runtime/content.h>
#include <galley/runtime/loader.h>
#include <galley/runtime/ref.h>
#include <galley/runtime/vfs.h>

namespace galley {

class JobSystem;

/// Which of the waiting assets is read first. What an asset needs has at least its priority.
enum class Priority : std::uint8_t { low, normal, high, urgent };

/// How a registry reads. What it points to must outlive the registry and all its Refs.
struct RegistryOptions {
    /// Where reading and decoding run. With neither, the registry starts a thread of its own.
    JobSystem* jobs = nullptr;
    Executor* executor = nullptr;

    /// For payloads; null for the heap.
    Allocator* allocator = nullptr;

    /// Hears of each load and cook that fails, and of the cook's warnings.
    Logger* logger = nullptr;

    /// The most that `memory_used` may reach. A load that does not fit waits only for bytes that
    /// are about to be let go, after an upload or a cancelled read. Otherwise it fails with
    /// `limit`, and `retry` tries it again. The new copy of an asset that is reloaded is never
    /// refused.
    std::uint64_t memory_budget = UINT64_MAX;

    /// For the `open` that takes a folder.
    ContentOptions content = {};

    /// Whether `client_only` references are left unloaded, as on a game's server.
    bool headless = false;

    /// Whether an asset becomes ready although something that it needs has failed. For a program
    /// that looks at each Ref by itself and draws placeholders, as the renderer does.
    bool lenient = false;

    /// Null for no hot reload.
    std::unique_ptr<ChangeFeed> changes = {};
};

/// How much of an asset and all that it needs has been read. What has failed counts as done.
struct LoadProgress {
    std::size_t assets_done = 0;
    std::size_t assets_total = 0;
    std::uint64_t bytes_done = 0;
    std::uint64_t bytes_total = 0;
};

/// What the catalog says of an asset.
struct AssetInfo {
    AssetType type;
    std::uint64_t size = 0; ///< of the payload
    Digest hash;            ///< of the payload
};

/// Something that a change has done to an asset.
struct AssetEvent {
    enum class Kind : std::uint8_t {
        reloaded,            ///< its Refs show new data
        dependency_reloaded, ///< so do those of something that it needs, directly or not
        mended,              ///< it had failed, and is now ready
        reload_failed,       ///< the new data could not be loaded; the old stays
        removed,             ///< it is no longer in any catalog; the old data stays
        cook_failed,         ///< an error of the cook, held or not; any old data stays
        cook_warning,        ///< a warning of the cook, held or not
    };

    Kind kind = Kind::reloaded;
    std::string address;        ///< empty for a diagnostic about no asset in particular
    Diagnostic diagnostic = {}; ///< from `reload_failed` on
};

/// Names a source that was mounted.
enum class MountId : std::uint32_t {};

/// The assets of a stack of content sources, each in memory at most once for a loader. For one
/// thread at a time, which these comments call the registry's.
class Registry {
public:
    /// Reads from the loose tree or the pack in the folder `root` of `vfs`. If nothing was cooked
    /// there, the error's code is `not_found`. Its time does not depend on the number of assets.
    [[nodiscard]] static Result<Registry> open(const Vfs& vfs, std::string_view root,
                                               RegistryOptions options = {});

    /// Reads from `base`. It fails if that is null.
    [[nodiscard]] static Result<Registry> open(std::shared_ptr<const ContentSource> base,
                                               RegistryOptions options = {});

    /// Refs follow the move. The other registry may only be destroyed or assigned to.
    Registry(Registry&& other) noexcept;
    Registry& operator=(Registry&& other) noexcept;

    /// Waits for the reads that have begun. Refs that are ready keep their assets; those that are
    /// loading fail with `cancelled`.
    ~Registry();

    /// Asks for the asset at `address` and all that it needs. `T` is a type of assets.h, or one
    /// with a loader. Reading begins in the next `update` or `wait` at the latest. The Ref is ready
    /// at once if the asset is in memory, and failed at once if there is no such address
    /// (`not_found`), or it has another type (`wrong_type`) or format version (`unsupported`).
    template <class T>
    [[nodiscard]] Ref<T> load(std::string_view address, Priority priority = Priority::normal) {
        return Ref<T>(load_class(&detail::class_tag<T>, address, priority));
    }

    /// `load` and `wait` in one.
    template <class T>
    [[nodiscard]] Result<Ref<T>> load_now(std::string_view address) {
        Ref<T> ref = load<T>(address, Priority::urgent);
        GALLEY_TRY(wait(ref));
        return ref;
    }

    /// `load` for whatever type the asset has. A type without a loader is held as bytes.
    [[nodiscard]] AnyRef load_any(std::string_view address, Priority priority = Priority::normal);

    /// `load_any`, but it fails unless the asset is of `type`, which may be `any_type`.
    [[nodiscard]] AnyRef load_as(TypeCode type, std::string_view address,
                                 Priority priority = Priority::normal);

    /// `load` through one loader of this registry, even if a later one has taken its type over.
    [[nodiscard]] AnyRef load_with(LoaderId loader, std::string_view address,
                                   Priority priority = Priority::normal);

    /// `load_any` for each asset of `labelled`, in that order.
    [[nodiscard]] Result<std::vector<AnyRef>> load_labelled(std::string_view label,
                                                            Priority priority = Priority::normal);

    /// A part of a payload of any type, without what the asset needs. It is read anew for each
    /// call, and never reloaded. A range that leaves the payload fails with `invalid`.
    [[nodiscard]] Ref<Raw> load_range(std::string_view address, ByteRange range,
                                      Priority priority = Priority::normal);

    /// The same of the very payload that `head` shows, such as a `Ref<TextureIndex>`: if a cook has
    /// replaced that, the load fails rather than give other bytes. So it does unless `head` is
    /// ready.
    [[nodiscard]] Ref<Raw> load_range(const AnyRef& head, ByteRange range,
                                      Priority priority = Priority::normal);

    /// Once a frame: completes loads, swaps what has changed, frees what no Ref needs any longer,
    /// and starts reads. It waits for no read. With nothing to do it allocates nothing.
    void update();

    /// What changes have done in the last `update`. Valid until the next.
    [[nodiscard]] std::span<const AssetEvent> events() const;

    /// Makes the load urgent, helps with it, and returns when `ref` is ready or failed. Other loads
    /// may complete and what no Ref needs is freed, but nothing is swapped.
    [[nodiscard]] Result<void> wait(const AnyRef& ref);

    /// Helps to read until no Ref is loading and all changes that were taken are read; the next
    /// `update` swaps those.
    void wait_all();

    /// For what is not yet being read of `ref` and all that it needs. Nothing is lowered that
    /// others need too.
    void set_priority(const AnyRef& ref, Priority priority);

    /// Loads again whatever has failed of `ref` and all that it needs: after memory was freed, or
    /// the network is back.
    void retry(const AnyRef& ref);

    /// Its time grows with the number of assets that `ref` needs.
    [[nodiscard]] LoadProgress progress(const AnyRef& ref) const;

    /// Loads nothing.
    [[nodiscard]] Result<AssetInfo> info(std::string_view address) const;

    /// The addresses that have `label`, sorted. It goes through the whole of each catalog.
    [[nodiscard]] Result<std::vector<std::string>> labelled(std::string_view label) const;

    /// The address of what was cooked from the file at `path`, which is relative to the source of
    /// the asset `owner`: for a raw file that names its neighbours. The path may have `..` and `\`,
    /// differ in the case of A to Z, start at its mount's top with `/`, or be a source's URI.
    [[nodiscard]] Result<std::string> resolve(std::string_view owner, std::string_view path) const;

    /// From now on `load<T>` uses `loader`, and so do `load_any` and dependencies of its type.
    /// Assets that are held stay as they are, and earlier loaders go on serving their own classes.
    template <class T>
    LoaderId add_loader(Loader<T> loader) {
        return add_loader(std::move(loader).erased());
    }

    /// The same for `load_any`, `load_as`, `load_with` and dependencies.
    LoaderId add_loader(AnyLoader loader);

    /// Lays `source`, which is not null, over those of a lower or equal priority; the base has 0.
    /// Loads see it at once, and held assets swap as in a reload.
    MountId mount(std::shared_ptr<const ContentSource> source, int priority);

    /// Undoes `mount`. Held assets that no other source has keep their data.
    void unmount(MountId mount);

    /// How many assets are in memory or on their way, with aliases, ranges and those that failed.
    [[nodiscard]] std::size_t held_count() const;

    /// The bytes of payloads that are held or being read, mapped ones too.
    [[nodiscard]] std::uint64_t memory_used() const;

private:
    struct State;

    explicit Registry(std::unique_ptr<State> state);
    AnyRef load_class(const void* tag, std::string_view address, Priority priority);

    std::unique_ptr<State> state_;
};

/// An address that is loaded when it is first used.
template <class T>
class SoftRef {
public:
    /// No address: `get` gives an empty Ref.
    SoftRef() = default;

    /// Loads nothing.
    explicit SoftRef(std::string address) : address_(std::move(address)) {}

    /// From a field of a component or of data.
    template <class Asset, EdgeKind Edge>
    SoftRef(const AssetRef<Asset, Edge>& field) : address_(field.address) {}

    /// Asks `assets` for it the first time, and keeps it from then on.
    const Ref<T>& get(Registry& assets, Priority priority = Priority::normal) {
        if (ref_.empty() && !address_.empty()) ref_ = assets.load<T>(address_, priority);
        return ref_;
    }

    /// Lets the asset go until the next `get`.
    void release() { ref_ = {}; }

    /// Empty for none.
    [[nodiscard]] const std::string& address() const { return address_; }

private:
    std::string address_;
    Ref<T> ref_;
};

} // namespace galley
