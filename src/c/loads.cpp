// Finding assets, asking for them, and waiting.
#include "c/registry.h"
#include "c/views.h"

using namespace galley;
using namespace galley::c;

namespace {

std::optional<Priority> priority_of(GalleyPriority priority) {
    static_assert(u32(Priority::urgent) == GALLEY_PRIORITY_URGENT - GALLEY_PRIORITY_LOW);
    if (priority < GALLEY_PRIORITY_LOW || priority > GALLEY_PRIORITY_URGENT) return std::nullopt;
    return static_cast<Priority>(priority - GALLEY_PRIORITY_LOW);
}

/// Gives the game what `load` asks for; null after a wrong call.
GalleyAsset* start_load(GalleyRegistry* registry, GalleyPriority priority,
                        FunctionRef<AnyRef(Registry&, Priority)> load) {
    const std::optional<Priority> known = priority_of(priority);
    const Entered call(registry, Entered::InUpload::allowed);
    if (!call || !known) return nullptr;
    return new GalleyAsset{.hooks = registry->hooks, .ref = load(registry->assets, *known)};
}

/// Where a mip or a chunk lies, if `head` is a head that has it.
std::optional<ByteRange> piece_of(const GalleyAsset* head, std::uint32_t index) {
    const TextureIndex* texture = nullptr;
    if (find_view(head, texture) == GALLEY_OK && index < texture->shape().mip_count)
        return texture->mip_range(index);
    const SoundIndex* sound = nullptr;
    if (find_view(head, sound) == GALLEY_OK && index < sound->chunk_count())
        return sound->chunk_range(index);
    return std::nullopt;
}

} // namespace

GalleyAsset* galley_load(GalleyRegistry* registry, GalleyType type, GalleyText address,
                         GalleyPriority priority) {
    const std::optional<std::string_view> text = from_c(address);
    if (!text || !is_type(type)) return nullptr;
    return start_load(registry, priority, [&](Registry& assets, Priority known) {
        return assets.load_as(code_of(type), *text, known);
    });
}

GalleyAsset* galley_load_range(GalleyRegistry* registry, GalleyText address, uint64_t offset,
                               uint64_t size, GalleyPriority priority) {
    const std::optional<std::string_view> text = from_c(address);
    if (!text) return nullptr;
    return start_load(registry, priority, [&](Registry& assets, Priority known) -> AnyRef {
        return assets.load_range(*text, {offset, size}, known);
    });
}

GalleyAsset* galley_load_head(GalleyRegistry* registry, GalleyType type, GalleyText address,
                              GalleyPriority priority) {
    const std::optional<std::string_view> text = from_c(address);
    if (!text || !has_head(type)) return nullptr;
    return start_load(registry, priority, [&](Registry& assets, Priority known) -> AnyRef {
        if (type == GALLEY_TYPE_SOUND) return assets.load<SoundIndex>(*text, known);
        return assets.load<TextureIndex>(*text, known);
    });
}

GalleyAsset* galley_load_piece(GalleyRegistry* registry, const GalleyAsset* head, uint32_t index,
                               GalleyPriority priority) {
    const std::optional<ByteRange> range = piece_of(head, index);
    if (!range || registry == nullptr || head->hooks != registry->hooks) return nullptr;
    return start_load(registry, priority, [&](Registry& assets, Priority known) -> AnyRef {
        return assets.load_range(head->ref, *range, known);
    });
}

GalleyStatus galley_wait(GalleyRegistry* registry, const GalleyAsset* asset, GalleyError* error) {
    const Entered call(registry, asset);
    return call ? report(error, registry->assets.wait(asset->ref)) : report(error, call.status());
}

GalleyStatus galley_wait_all(GalleyRegistry* registry) {
    const Entered call(registry);
    if (call) registry->assets.wait_all();
    return call.status();
}

GalleyStatus galley_set_priority(GalleyRegistry* registry, const GalleyAsset* asset,
                                 GalleyPriority priority) {
    const std::optional<Priority> known = priority_of(priority);
    const Entered call(known ? registry : nullptr, asset);
    if (call) registry->assets.set_priority(asset->ref, *known);
    return call.status();
}

GalleyStatus galley_retry(GalleyRegistry* registry, const GalleyAsset* asset) {
    const Entered call(registry, asset);
    if (call) registry->assets.retry(asset->ref);
    return call.status();
}

GalleyStatus galley_progress(GalleyRegistry* registry, const GalleyAsset* asset,
                             GalleyProgress* progress, uint32_t size) {
    const Entered call(clear(progress, size) ? registry : nullptr, asset);
    if (!call) return call.status();
    const LoadProgress now = registry->assets.progress(asset->ref);
    return put({now.assets_done, now.assets_total, now.bytes_done, now.bytes_total}, progress,
               size);
}

GalleyStatus galley_find(GalleyRegistry* registry, GalleyText address, GalleyEntry* entry,
                         uint32_t size, GalleyError* error) {
    const std::optional<std::string_view> text = from_c(address);
    const Entered call(clear(entry, size) && text ? registry : nullptr);
    if (!call) return report(error, call.status());
    const Result<AssetInfo> info = registry->assets.info(*text);
    if (!info) return report(error, info.error());
    GalleyEntry found = {
        .size = info->size, .type = to_c(info->type.code), .version = info->type.version};
    std::ranges::copy(info->type.signature.bytes, found.signature);
    std::ranges::copy(info->hash.bytes, found.hash);
    return report(error, put(found, entry, size));
}

GalleyStatus galley_labelled(GalleyRegistry* registry, GalleyText label,
                             const GalleyText** addresses, uint32_t* count, GalleyError* error) {
    const std::optional<std::string_view> text = from_c(label);
    const bool has_addresses = clear_handle(addresses), has_count = clear(count);
    const Entered call(has_addresses && has_count && text ? registry : nullptr);
    if (!call) return report(error, call.status());
    Result<std::vector<std::string>> found = registry->assets.labelled(*text);
    if (!found) return report(error, found.error());
    registry->labelled = *std::move(found);
    std::vector<GalleyText>& texts = registry->labelled_texts;
    texts.clear();
    for (const std::string& address : registry->labelled) texts.push_back(to_c(address));
    *addresses = texts.data();
    *count = u32(texts.size());
    return report(error, GALLEY_OK);
}

GalleyStatus galley_resolve(GalleyRegistry* registry, GalleyText owner, GalleyText path,
                            GalleyText* address, GalleyError* error) {
    const std::optional<std::string_view> from = from_c(owner), to = from_c(path);
    const Entered call(clear(address) && from && to ? registry : nullptr);
    if (!call) return report(error, call.status());
    Result<std::string> found = registry->assets.resolve(*from, *to);
    if (!found) return report(error, found.error());
    registry->resolved = *std::move(found);
    *address = to_c(registry->resolved);
    return report(error, GALLEY_OK);
}
