#include "c/asset.h"

namespace galley::c {
namespace {

/// How one type is checked and opened.
struct Opener {
    AssetType type;
    Result<AnyView> (*open)(const AssetBytes& asset);
    std::uint64_t (*head_size)(Bytes start) = nullptr; ///< null for the whole payload
};

template <class View>
constexpr bool is_head = std::is_same_v<View, TextureIndex> || std::is_same_v<View, SoundIndex>;

template <class View>
Result<AnyView> open_as(const AssetBytes& asset) {
    if constexpr (std::is_same_v<View, Raw>) {
        return Raw{asset.bytes};
    } else if constexpr (is_head<View>) {
        GALLEY_LET(View view, View::open(asset.bytes, asset.payload_size));
        return view;
    } else {
        GALLEY_LET(View view, View::open(asset.bytes));
        return view;
    }
}

template <class View>
Opener opener_of() {
    Opener opener = {View::type(), open_as<View>};
    if constexpr (is_head<View>) opener.head_size = View::head_size;
    return opener;
}

template <class... Views>
Opener opener_among(const std::variant<std::monostate, Views...>& /*views*/, const AssetType& own,
                    bool heads_only) {
    for (const Opener& built_in : {opener_of<Views>()...}) {
        if (built_in.type.code == own.code && (built_in.head_size != nullptr) == heads_only)
            return built_in;
    }
    return {own, [](const AssetBytes&) -> Result<AnyView> { return AnyView(); }};
}

/// Runs `decode` or `upload`, either of which may replace the object.
Result<void> run_step(decltype(GalleyLoader::decode) step, void* context, GameObject& made,
                      const AssetBytes& asset) {
    if (step == nullptr) return {};
    const GalleyAsset lent = {.lent = &made, .lent_bytes = asset};
    void* object = made.object.release();
    Result<void> done =
        call("", [&](GalleyError* error) { return step(context, &lent, &object, error); });
    made.object.reset(object);
    return done;
}

} // namespace

void GameObject::Destroy::operator()(void* held) const {
    const auto& game = *loader;
    if (game->destroy != nullptr) game->destroy(game->context, held);
}

Loader<GameObject> loader_of(const GalleyLoader& given, Hooks& hooks) {
    AssetType own = {.code = code_of(given.type), .version = static_cast<uint16_t>(given.version)};
    std::ranges::copy(given.signature, own.signature.bytes.begin());
    const Opener opener = opener_among(AnyView(), own, given.heads_only != 0);
    const LoaderCallbacks game = std::make_shared<Callbacks<GalleyLoader>>(given);

    const auto decode = [game, opener](const AssetBytes& asset) -> Result<GameObject> {
        GALLEY_LET(AnyView view, opener.open(asset));
        GameObject made = {
            .type = opener.type.code, .view = std::move(view), .object = {nullptr, {game}}};
        const Result<void> done = run_step((*game)->decode, (*game)->context, made, asset);
        if (done) return made;
        std::ignore = made.object.release(); // `destroy` may not be called on this thread
        return done.error();
    };
    const auto upload = [game, &hooks](GameObject& made, const AssetBytes& asset) {
        const Hooks::Phase before = hooks.phase.exchange(Hooks::Phase::upload);
        Result<void> done = run_step((*game)->upload, (*game)->context, made, asset);
        hooks.phase = before;
        made.has_bytes = (*game)->drop_bytes == 0;
        return done;
    };
    return {.type = opener.type,
            .decode = decode,
            .upload = upload,
            .keeps_bytes = given.drop_bytes == 0,
            .head_size = opener.head_size};
}

} // namespace galley::c
