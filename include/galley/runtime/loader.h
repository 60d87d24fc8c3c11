// A loader turns a payload into what a Ref points to. The types of assets.h have theirs; a game
// adds one for a type of its own, or to have a built-in type arrive in another form:
//
//     assets.add_loader(galley::Loader<GpuTexture>{
//         .type = galley::Texture::type(),
//         .decode = [](const galley::AssetBytes& asset) { return GpuTexture::plan(asset.bytes); },
//         .upload = [&](GpuTexture& texture, const galley::AssetBytes& asset) { ... },
//         .unload = [&](GpuTexture& texture) { gpu.destroy(texture.handle); },
//         .keeps_bytes = false});

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>
#include <galley/runtime/ref.h>

#include <functional>
#include <new>

namespace galley {

/// What a loader is given.
struct AssetBytes {
    std::string_view address;       ///< valid during the call
    Bytes bytes;                    ///< at a multiple of 16; they may be damaged
    std::uint64_t payload_size = 0; ///< more than `bytes` has only for a loader with `head_size`

    /// As it was cooked. A loader that takes any version learns here which one it has.
    AssetType type = {};
};

/// A loader with a `head_size` is first shown this many bytes, or all of a smaller payload.
inline constexpr std::size_t first_head_size = 4096;

/// A loader without its C++ type, as other languages add one. See `Loader` for each step.
struct AnyLoader {
    AssetType type;

    /// The registry sets this much aside for each asset, at a multiple of 16: its `object`.
    std::size_t object_size = 0;

    /// Fills `object`. After an error there is nothing in it to destroy.
    std::function<Result<void>(void* object, const AssetBytes&)> decode = {};
    std::function<Result<void>(void* object, const AssetBytes&)> upload = {};

    /// Called once for each `decode` that succeeded. `uploaded` says whether `upload` did too.
    std::function<void(void* object, bool uploaded)> destroy = {};

    bool keeps_bytes = true;
    std::function<std::uint64_t(Bytes start)> head_size = {};

    /// Null, but for a loader that comes from a `Loader<T>`.
    const void* class_tag = nullptr;
};

/// Names a loader to the registry that it was added to.
enum class LoaderId : std::uint32_t {};

/// How assets of one cooked type become a `T`. All steps but `decode` are optional.
template <class T>
struct Loader {
    static_assert(alignof(T) <= 16);

    /// An asset of another version or signature fails before it is read. Zeros stand for any.
    AssetType type;

    /// Runs on any thread, for several assets at once.
    std::function<Result<T>(const AssetBytes&)> decode;

    /// Runs on the registry's thread, before the asset is ready or swapped. What the asset needs is
    /// ready by then, unless that needs it in turn or swaps with it. Of the registry's calls it may
    /// use those that start a load.
    std::function<Result<void>(T&, const AssetBytes&)> upload = {};

    /// Undoes an `upload` that succeeded, when the asset is freed or replaced. Like `~T`, it runs
    /// on the registry's thread and may drop Refs; once the registry is gone, on whichever thread
    /// drops the last Ref.
    std::function<void(T&)> unload = {};

    /// Whether `T` goes on using the bytes. If not, they are freed after `upload`.
    bool keeps_bytes = true;

    /// For streaming: only the head of the payload is read. Given its start, this says how long the
    /// head is; if that is more than it was given, it is asked again with so much. Any thread
    /// calls.
    std::function<std::uint64_t(Bytes start)> head_size = {};

    /// The same without its type.
    [[nodiscard]] AnyLoader erased() && {
        AnyLoader any = {.type = type,
                         .object_size = sizeof(T),
                         .keeps_bytes = keeps_bytes,
                         .head_size = std::move(head_size),
                         .class_tag = &detail::class_tag<T>};
        any.decode = [step = std::move(decode)](void* to, const AssetBytes& asset) -> Result<void> {
            GALLEY_LET(T made, step(asset));
            ::new (to) T(std::move(made));
            return {};
        };
        if (upload) {
            any.upload = [step = std::move(upload)](void* object, const AssetBytes& asset) {
                return step(*static_cast<T*>(object), asset);
            };
        }
        any.destroy = [step = std::move(unload)](void* object, bool uploaded) {
            if (uploaded && step) step(*static_cast<T*>(object));
            static_cast<T*>(object)->~T();
        };
        return any;
    }
};

/// The loader of `TextureIndex` or `SoundIndex`. A registry has both. Adding one makes it the
/// loader of its type, so that a level brings only the heads of its textures or sounds along.
template <class Index>
[[nodiscard]] Loader<Index> index_loader() {
    const auto open = [](const AssetBytes& head) {
        return Index::open(head.bytes, head.payload_size);
    };
    return {.type = Index::type(), .decode = open, .head_size = Index::head_size};
}

} // namespace galley
