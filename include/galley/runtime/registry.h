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

#include <galley/runtime/assets.h>
#include <galley/runtime/ref.h>
#include <galley/runtime/vfs.h>

namespace galley {

class JobSystem;

/// How a registry reads.
struct RegistryOptions {
    /// Spreads reading and checking over its workers. Must outlive the registry.
    JobSystem* jobs = nullptr;

    /// Whether each payload is hashed and compared with the catalog. Without it, damage that leaves
    /// a payload well-formed goes unseen.
    bool verify_payloads = false;
};

/// The assets of one cooked tree, each in memory at most once. For one thread at a time.
class Registry {
public:
    /// Reads the catalog in the folder `root` of `vfs`, which must outlive the registry and stay
    /// where it is. If nothing was cooked there, the error's code is `not_found`.
    [[nodiscard]] static Result<Registry> open(const Vfs& vfs, std::string_view root,
                                               const RegistryOptions& options = {});

    /// Refs follow the move. The other registry may only be destroyed or assigned to.
    Registry(Registry&& other) noexcept;
    Registry& operator=(Registry&& other) noexcept;

    /// Refs that are ready keep their own asset; those that are loading fail.
    ~Registry();

    /// Asks for the asset at `address` and all that it needs. `T` is a type of `assets.h`. Reads
    /// nothing: the Ref is ready at once only if the asset is in memory, and failed at once if the
    /// catalog has no such address (`not_found`) or has it as another type (`wrong_type`).
    template <class T>
    [[nodiscard]] Ref<T> load(std::string_view address) {
        return Ref<T>(request(address, T::type()));
    }

    /// Once a frame: frees what no Ref needs any longer, and completes loads. With nothing to do it
    /// allocates nothing.
    void update();

    /// How many assets are in memory or on their way, those that failed included.
    [[nodiscard]] std::size_t held_count() const;

private:
    struct State;

    explicit Registry(std::unique_ptr<State> state);

    std::shared_ptr<const detail::LoadOutcome> request(std::string_view address,
                                                       const AssetType& type);

    std::unique_ptr<State> state_;
};

} // namespace galley
