// Opening a registry, and what changes it as a whole.
#include "c/registry.h"

#include "c/content.h"

#include <galley/runtime/reload.h>

using namespace galley;
using namespace galley::c;

static_assert(u32(AssetEvent::Kind::cook_warning) == GALLEY_EVENT_COOK_WARNING);

Entered::Entered(GalleyRegistry* registry, InUpload in_upload) {
    if (registry == nullptr) return;
    before_ = registry->hooks->phase;
    const bool is_allowed = before_ == Hooks::Phase::game ||
                            (before_ == Hooks::Phase::upload && in_upload == InUpload::allowed);
    status_ = is_allowed ? GALLEY_OK : GALLEY_ERROR_REENTERED;
    if (!is_allowed) return;
    hooks_ = registry->hooks.get();
    hooks_->phase = Hooks::Phase::registry;
}

Entered::Entered(GalleyRegistry* registry, const GalleyAsset* asset)
    : Entered(registry && asset && asset->hooks == registry->hooks ? registry : nullptr) {}

Entered::~Entered() {
    if (hooks_ != nullptr) hooks_->phase = before_;
}

namespace {

GalleyStatus take_options(const GalleyRegistryOptions* options, std::uint32_t size,
                          GalleyRegistryOptions& given, GalleyError* error) {
    GALLEY_C_TRY(take(options, size, given, error));
    if ((given.allocate == nullptr) != (given.deallocate == nullptr))
        return report(error, GALLEY_ERROR_ARGUMENT, "give `allocate` and `deallocate`, or neither");
    if (!from_c(given.reload_from) || given.reserved != 0)
        return report(error, GALLEY_ERROR_ARGUMENT);
    return GALLEY_OK;
}

GalleyStatus open_on(ServedContent content, const GalleyRegistryOptions& given,
                     GalleyRegistry** registry, GalleyError* error) {
    const auto hooks = std::make_shared<Hooks>(given);
    Result<Registry> opened = Registry::open(
        std::move(content.source),
        {.executor = given.run != nullptr ? hooks.get() : nullptr,
         .allocator = given.allocate != nullptr ? hooks.get() : nullptr,
         .logger = given.log != nullptr ? hooks.get() : nullptr,
         .memory_budget = given.memory_budget != 0 ? given.memory_budget : UINT64_MAX,
         .headless = given.headless != 0,
         .lenient = given.lenient != 0,
         .changes = std::move(content.changes)});
    if (!opened) {
        hooks->game.disown();
        return report(error, opened.error());
    }
    *registry = new GalleyRegistry{hooks, *std::move(opened)};
    return report(error, GALLEY_OK);
}

} // namespace

GalleyStatus galley_registry_open(const GalleySource* base, const GalleyRegistryOptions* options,
                                  uint32_t size, GalleyRegistry** registry, GalleyError* error) {
    if (!clear_handle(registry) || base == nullptr) return report(error, GALLEY_ERROR_ARGUMENT);
    GalleyRegistryOptions given = {};
    GALLEY_C_TRY(take_options(options, size, given, error));
    const std::string folder(*from_c(given.reload_from));
    return open_on({base->source, folder.empty() ? nullptr : cook_server_changes(folder)}, given,
                   registry, error);
}

GalleyStatus galley_registry_connect(GalleyText host, uint16_t port, GalleyText token,
                                     const GalleyRegistryOptions* options, uint32_t size,
                                     GalleyRegistry** registry, GalleyError* error) {
    const std::optional<std::string_view> name = from_c(host), secret = from_c(token);
    if (!clear_handle(registry) || !name || !secret) return report(error, GALLEY_ERROR_ARGUMENT);
    GalleyRegistryOptions given = {};
    GALLEY_C_TRY(take_options(options, size, given, error));
    Result<ServedContent> served =
        connect_to_cook_server({std::string(*name), port, std::string(*secret)});
    if (!served) return report(error, served.error());
    return open_on(*std::move(served), given, registry, error);
}

void galley_registry_release(GalleyRegistry* registry) {
    if (!Entered(registry)) return;
    registry->hooks->phase = Hooks::Phase::registry; // for the callbacks that closing makes
    delete registry;
}

GalleyStatus galley_registry_mount(GalleyRegistry* registry, const GalleySource* source,
                                   int32_t priority, uint32_t* mount) {
    if (mount != nullptr) *mount = 0;
    const Entered call(source != nullptr ? registry : nullptr);
    if (!call) return call.status();
    registry->mounts.push_back(registry->assets.mount(source->source, priority));
    if (mount != nullptr) *mount = u32(registry->mounts.back());
    return GALLEY_OK;
}

GalleyStatus galley_registry_unmount(GalleyRegistry* registry, uint32_t mount) {
    const Entered call(registry);
    if (!call) return call.status();
    if (std::erase(registry->mounts, MountId{mount}) == 0) return GALLEY_ERROR_NOT_FOUND;
    registry->assets.unmount(MountId{mount});
    return GALLEY_OK;
}

GalleyStatus galley_registry_info(GalleyRegistry* registry, GalleyRegistryInfo* info,
                                  uint32_t size) {
    const Entered call(clear(info, size) ? registry : nullptr);
    if (!call) return call.status();
    const Registry& assets = registry->assets;
    return put({.memory_used = assets.memory_used(), .held_count = assets.held_count()}, info,
               size);
}

GalleyStatus galley_add_loader(GalleyRegistry* registry, const GalleyLoader* loader, uint32_t size,
                               GalleyError* error) {
    const Entered call(registry);
    if (!call) return report(error, call.status());
    GalleyLoader given = {};
    GALLEY_C_TRY(take(loader, size, given, error));
    if (given.type == GALLEY_TYPE_ANY || !is_type(given.type) || given.version > UINT16_MAX) {
        return report(error, GALLEY_ERROR_ARGUMENT,
                      "a loader needs a type of three letters, and a version of 16 bits");
    }
    if (given.heads_only != 0 && !has_head(given.type))
        return report(error, GALLEY_ERROR_ARGUMENT, "only textures and sounds have heads");
    registry->assets.add_loader(loader_of(given, *registry->hooks));
    return report(error, GALLEY_OK);
}

GalleyStatus galley_update(GalleyRegistry* registry) {
    const Entered call(registry);
    if (call) registry->assets.update();
    return call.status();
}

GalleyStatus galley_event(GalleyRegistry* registry, uint32_t index, GalleyEvent* event,
                          uint32_t size) {
    const Entered call(clear(event, size) ? registry : nullptr);
    if (!call) return call.status();
    const std::span<const AssetEvent> events = registry->assets.events();
    if (index >= events.size()) return GALLEY_ERROR_OUT_OF_RANGE;
    const Diagnostic& diagnostic = events[index].diagnostic;
    return put({.address = to_c(events[index].address),
                .file = to_c(diagnostic.file),
                .message = to_c(diagnostic.message),
                .help = to_c(diagnostic.help),
                .kind = u32(events[index].kind),
                .line = diagnostic.position.line,
                .column = diagnostic.position.column},
               event, size);
}
