#include "c/content.h"

#include "c/callbacks.h"

using namespace galley;
using namespace galley::c;

namespace {

using FileCallbacks = std::shared_ptr<const Callbacks<GalleyFileCallbacks>>;

class GameFile final : public File {
public:
    GameFile(const FileCallbacks& game, std::string path, void* handle, std::uint64_t size)
        : game_(game), path_(std::move(path)), size_(size), handle_(handle, [game](void* file) {
              if ((*game)->close != nullptr) (*game)->close((*game)->context, file);
          }) {}

    Result<std::uint64_t> size() const override { return size_; }

    Result<std::size_t> read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
        const std::uint64_t rest = size_ - std::min(offset, size_);
        const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(into.size(), rest));
        if (count == 0) return count;
        const auto& game = *game_;
        GALLEY_TRY(call(path_, [&](GalleyError* error) {
            return game->read(game->context, handle_.get(), offset, into.data(), count, error);
        }));
        return count;
    }

    std::optional<SharedBytes> map() const override {
        const auto& game = *game_;
        const std::uint8_t* start = game->map ? game->map(game->context, handle_.get()) : nullptr;
        if (!start || reinterpret_cast<std::uintptr_t>(start) % 16 != 0) return std::nullopt;
        return SharedBytes{{start, static_cast<std::size_t>(size_)}, handle_};
    }

private:
    FileCallbacks game_;
    std::string path_;
    std::uint64_t size_;
    std::shared_ptr<void> handle_; ///< shared with what was mapped
};

class GameDirectory final : public Directory {
public:
    explicit GameDirectory(const GalleyFileCallbacks& given)
        : game_(std::make_shared<Callbacks<GalleyFileCallbacks>>(given)) {}

    Result<std::unique_ptr<File>> open(std::string_view path) const override {
        std::string name(path); // for the zero after it
        void* handle = nullptr;
        std::uint64_t size = 0;
        const auto& game = *game_;
        GALLEY_TRY(call(name, [&](GalleyError* error) {
            return game->open(game->context, to_c(name), &handle, &size, error);
        }));
        return std::make_unique<GameFile>(game_, std::move(name), handle, size);
    }

private:
    FileCallbacks game_;
};

GalleyDirectory* hand_over(const std::shared_ptr<WritableDirectory>& directory) {
    return new GalleyDirectory{directory, directory};
}

} // namespace

Vfs c::vfs_of(const GalleyDirectory& directory) {
    Vfs vfs;
    vfs.mount("/", directory.readable);
    return vfs;
}

GalleyStatus c::check_writable(const GalleyDirectory* directory, GalleyError* error) {
    if (directory == nullptr) return report(error, GALLEY_ERROR_ARGUMENT);
    if (directory->writable) return GALLEY_OK;
    return report(error, GALLEY_ERROR_UNSUPPORTED,
                  "only a host or memory directory can be written to");
}

GalleyDirectory* galley_directory_host(GalleyText path) {
    const std::optional<std::string_view> text = from_c(path);
    return text ? hand_over(host_directory(std::string(*text))) : nullptr;
}

GalleyDirectory* galley_directory_memory() {
    return hand_over(memory_directory());
}

GalleyDirectory* galley_directory_overlay(const GalleyDirectory* upper,
                                          const GalleyDirectory* lower) {
    if (upper == nullptr || lower == nullptr) return nullptr;
    return new GalleyDirectory{overlay_directory(upper->readable, lower->readable)};
}

GalleyDirectory* galley_directory_mounts(const GalleyMount* mounts, uint32_t count) {
    if (check_array(mounts, count) != GALLEY_OK) return nullptr;
    Vfs vfs;
    for (const GalleyMount& mount : std::span(mounts, count)) {
        const std::optional<std::string_view> point = from_c(mount.point);
        if (!point || mount.directory == nullptr) return nullptr;
        vfs.mount(*point, mount.directory->readable);
    }
    return new GalleyDirectory{vfs.below("/")};
}

GalleyStatus galley_directory_custom(const GalleyFileCallbacks* callbacks, uint32_t size,
                                     GalleyDirectory** directory, GalleyError* error) {
    if (!clear_handle(directory)) return report(error, GALLEY_ERROR_ARGUMENT);
    GalleyFileCallbacks given = {};
    GALLEY_C_TRY(take(callbacks, size, given, error));
    if (given.open == nullptr || given.read == nullptr)
        return report(error, GALLEY_ERROR_ARGUMENT, "a directory needs both `open` and `read`");
    *directory = new GalleyDirectory{std::make_shared<GameDirectory>(given)};
    return report(error, GALLEY_OK);
}

GalleyStatus galley_directory_write(GalleyDirectory* directory, GalleyText path, GalleyBytes bytes,
                                    GalleyError* error) {
    const std::optional<std::string_view> name = from_c(path);
    if (!name || check_array(bytes.data, bytes.size) != GALLEY_OK)
        return report(error, GALLEY_ERROR_ARGUMENT);
    GALLEY_C_TRY(check_writable(directory, error));
    const Bytes content(bytes.data, static_cast<std::size_t>(bytes.size));
    return report(error, directory->writable->replace(*name, content));
}

void galley_directory_release(GalleyDirectory* directory) {
    delete directory;
}

GalleyStatus galley_source_open(const GalleyDirectory* directory, GalleyText folder,
                                const GalleySourceOptions* options, uint32_t size,
                                GalleySource** source, GalleyError* error) {
    const std::optional<std::string_view> root = from_c(folder);
    if (!clear_handle(source) || directory == nullptr || !root)
        return report(error, GALLEY_ERROR_ARGUMENT);
    GalleySourceOptions given = {};
    GALLEY_C_TRY(take(options, size, given, error));
    ContentOptions how = {.verify_payloads = given.verify_payloads != 0};
    if (given.block_cache_size != 0)
        how.block_cache_size = static_cast<std::size_t>(given.block_cache_size);
    if (given.open_bundles != 0) how.open_bundles = given.open_bundles;
    const auto opened = open_content(vfs_of(*directory), *root, how);
    if (opened) *source = new GalleySource{*opened};
    return report(error, opened);
}

void galley_source_release(GalleySource* source) {
    delete source;
}
