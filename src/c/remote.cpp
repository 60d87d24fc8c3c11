#include <galley/c/remote.h>

#include "c/callbacks.h"
#include "c/content.h"

#include <galley/runtime/remote.h>

using namespace galley;
using namespace galley::c;

struct GalleyReceiver {
    Receiver& receiver;
};

namespace {

class GameTransport final : public Transport {
public:
    explicit GameTransport(const GalleyRemoteOptions& given) : game(given) {}

    Result<void> get(std::string_view name, std::uint64_t offset,
                     Receiver& receiver) const override {
        const std::string file(name); // for the zero after it
        GalleyReceiver lent = {receiver};
        return call(file, [&](GalleyError* error) {
            return game->get(game->context, to_c(file), offset, &lent, error);
        });
    }

    Callbacks<GalleyRemoteOptions> game;
};

GalleyStatus check_remote(const GalleySource* source, GalleyError* error) {
    if (source == nullptr) return report(error, GALLEY_ERROR_ARGUMENT);
    if (source->remote != nullptr) return GALLEY_OK;
    return report(error, GALLEY_ERROR_WRONG_TYPE, "the source was not opened as remote");
}

} // namespace

GalleyBool galley_receive(GalleyReceiver* receiver, uint64_t offset, GalleyBytes bytes) {
    if (receiver == nullptr || check_array(bytes.data, bytes.size) != GALLEY_OK) return 0;
    if (bytes.size != 0)
        receiver->receiver.receive(offset, {bytes.data, static_cast<std::size_t>(bytes.size)});
    return receiver->receiver.wants_more();
}

GalleyStatus galley_source_open_remote(const GalleyDirectory* directory, GalleyText folder,
                                       const GalleyRemoteOptions* options, uint32_t size,
                                       GalleySource** source, GalleyError* error) {
    const std::optional<std::string_view> root = from_c(folder);
    if (!clear_handle(source) || directory == nullptr || !root)
        return report(error, GALLEY_ERROR_ARGUMENT);
    GalleyRemoteOptions given = {};
    GALLEY_C_TRY(take(options, size, given, error));
    if (given.get == nullptr) return report(error, GALLEY_ERROR_ARGUMENT, "a remote needs `get`");
    GALLEY_C_TRY(check_writable(given.cache, error));

    using std::chrono::milliseconds;
    const auto transport = std::make_shared<GameTransport>(given);
    RemoteOptions how = {.transport = transport,
                         .cache = given.cache->writable,
                         .update_catalog = given.update_catalog != 0};
    if (given.catalog_patience != 0) how.catalog_patience = milliseconds(given.catalog_patience);
    if (given.attempts != 0) how.attempts = given.attempts;
    if (given.retry_pause != 0) how.retry_pause = milliseconds(given.retry_pause);
    const auto opened = RemoteContent::open(vfs_of(*directory), *root, std::move(how));
    if (!opened) {
        transport->game.disown();
        return report(error, opened.error());
    }
    *source = new GalleySource{*opened, opened->get()};
    return report(error, GALLEY_OK);
}

GalleyStatus galley_remote_status(const GalleySource* source, GalleyText group, uint64_t* done,
                                  uint64_t* total, GalleyError* error) {
    const std::optional<std::string_view> name = from_c(group);
    const bool has_done = clear(done), has_total = clear(total);
    if (!has_done || !has_total || !name) return report(error, GALLEY_ERROR_ARGUMENT);
    GALLEY_C_TRY(check_remote(source, error));
    const Result<FetchProgress> now = source->remote->status(*name);
    if (!now) return report(error, now.error());
    *done = now->bytes_done;
    *total = now->bytes_total;
    return report(error, GALLEY_OK);
}

GalleyStatus galley_remote_fetch(const GalleySource* source, GalleyText group,
                                 GalleyProceed proceed, void* context, GalleyError* error) {
    const std::optional<std::string_view> name = from_c(group);
    if (!name) return report(error, GALLEY_ERROR_ARGUMENT);
    GALLEY_C_TRY(check_remote(source, error));
    const auto ask = [&](const FetchProgress& now) {
        return proceed == nullptr || proceed(context, now.bytes_done, now.bytes_total) != 0;
    };
    return report(error, source->remote->fetch(*name, ask));
}

GalleyStatus galley_remote_fetch_catalog(const GalleySource* source, GalleyProceed proceed,
                                         void* context, GalleyBool* differs, GalleyError* error) {
    if (!clear(differs)) return report(error, GALLEY_ERROR_ARGUMENT);
    GALLEY_C_TRY(check_remote(source, error));
    const auto ask = [&] { return proceed == nullptr || proceed(context, 0, 0) != 0; };
    const Result<bool> fetched = source->remote->fetch_catalog(ask);
    if (fetched) *differs = *fetched;
    return report(error, fetched);
}

GalleyStatus galley_remote_drop_stale(const GalleySource* source, uint64_t* freed,
                                      GalleyError* error) {
    if (!clear(freed)) return report(error, GALLEY_ERROR_ARGUMENT);
    GALLEY_C_TRY(check_remote(source, error));
    const Result<std::uint64_t> bytes = source->remote->drop_stale();
    if (bytes) *freed = *bytes;
    return report(error, bytes);
}
