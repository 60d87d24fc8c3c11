// A document is loaded into a world, as an editor would load it, and that world is baked. A nested
// prefab comes in cooked, so it is checked once however often it is used, and an edit that leaves
// its bytes alone cooks none of its users.
#include "processors/scene/scene_processor.h"

#include "cook/interface/references.h"
#include "processors/scene/scene_document.h"
#include "processors/scene/scene_export.h"
#include "processors/scene/syngine.h"
#include "processors/scene/syngine_numbering.h"
#include "processors/scene/syngine_paths.h"

#include <galley/core/text.h>
#include <galley/scene/instancing.h>
#include <galley/scene/model_prefab.h>
#include <galley_internal/scene/authoring.h>

#include <map>
#include <set>

namespace galley {

extern const std::string_view scene_documents_code_hash;

namespace {

/// Measured, with a transform and a mesh each: the world, the keys, and the payload in the making.
constexpr std::uint64_t bytes_per_entity = 550;

/// Measured: a document's tree against its text.
constexpr std::uint64_t tree_bytes_per_source_byte = 14;

/// Answers from the context, which it asks each question once.
class CookSources final : public SceneSources {
public:
    explicit CookSources(Context& context) : context_(context) {}

    const TypeInfo* type(std::string_view name) override {
        const auto known = types_.find(name);
        if (known != types_.end()) return known->second;
        return types_.emplace(name, context_.type(name)).first->second;
    }

    std::vector<std::string> type_names() override { return context_.type_names(); }
    bool does_without(const DataNode& name) override;
    Result<std::string> asset(const TypeInfo& reference, const DataNode& text) override;
    Result<PrefabView> prefab(const DataNode& text) override;

    Result<void> expect_entities(std::size_t count) override {
        return context_.need_memory(context_.source().size() * tree_bytes_per_source_byte +
                                    count * bytes_per_entity);
    }

    /// What nested prefabs preload.
    [[nodiscard]] std::vector<RecordAsset> inherited_preload() const;

    /// Makes edges to those of `assets` that the document does not name itself, but has from a
    /// prefab or from a field's default.
    [[nodiscard]] Result<void> refer_to_rest(std::span<const RecordAsset> assets);

private:
    Result<Bytes> prefab_payload(const DataNode& text);

    Context& context_;
    std::vector<Buffer> models_; ///< as prefabs
    std::map<std::string, const TypeInfo*, std::less<>> types_;
    std::map<std::pair<const TypeInfo*, std::string>, std::string> addresses_;
    std::set<std::string> left_out_;
    std::set<RecordAsset> referred_;            ///< they point into `addresses_`
    std::map<RecordAsset, Position> inherited_; ///< where the first instance that has each is
};

bool CookSources::does_without(const DataNode& name) {
    if (!context_.awaits_types()) return false;
    if (left_out_.emplace(*name.as_string()).second) {
        context_.report({Severity::warning,
                         {},
                         name.position(),
                         concat("unknown component '", *name.as_string(), "', which is left out")});
    }
    return true;
}

Result<std::string> CookSources::asset(const TypeInfo& reference, const DataNode& text) {
    std::string& address = addresses_[{&reference, std::string(*text.as_string())}];
    if (address.empty()) {
        GALLEY_LET(const DataNode resolved, resolve_asset(context_, reference, text));
        address = *resolved.as_string();
        referred_.insert({address, reference.asset_type, reference.edge});
    }
    return address;
}

/// The prefab that `text` names, or the one that stands for the model that it names.
Result<Bytes> CookSources::prefab_payload(const DataNode& text) {
    const Reference target = find_reference(context_, *text.as_string(), text.position());
    GALLEY_LET(const Bytes payload, context_.require(target));
    const Result<ModelView> model = ModelView::open(payload);
    if (!model) return payload;

    const auto find_skeleton = [&](std::string_view address) -> Result<SkeletonView> {
        GALLEY_LET(const Bytes bytes, context_.require(split_reference(address, text.position())));
        return SkeletonView::open(bytes);
    };
    std::string_view name = std::string_view(target.path).substr(target.path.rfind('/') + 1);
    if (!target.path.starts_with(AssetUri::scheme)) name = name.substr(0, name.rfind('.'));
    GALLEY_LET(models_.emplace_back(), prefab_of(*model, name, find_skeleton));
    return Bytes(models_.back());
}

Result<PrefabView> CookSources::prefab(const DataNode& text) {
    GALLEY_LET(const Bytes payload, prefab_payload(text));
    Result<PrefabView> view = PrefabView::open(payload);
    if (!view) {
        const bool is_level = view.error().code == ErrorCode::wrong_type;
        return Error{ErrorCode::wrong_type,
                     concat('\'', *text.as_string(), "' is ", is_level ? "a level, and " : "",
                            "no prefab or model"),
                     text.position()};
    }
    for (const RecordAsset& asset : view->assets()) inherited_.emplace(asset, text.position());
    return view;
}

std::vector<RecordAsset> CookSources::inherited_preload() const {
    std::vector<RecordAsset> preload;
    for (const auto& [asset, place] : inherited_) {
        if (is_preload(asset)) preload.push_back(asset);
    }
    return preload;
}

Result<void> CookSources::refer_to_rest(std::span<const RecordAsset> assets) {
    for (const RecordAsset& asset : assets) {
        if (referred_.contains(asset)) continue;
        const auto origin = inherited_.find(asset);
        if (!asset.address.starts_with(AssetUri::scheme)) {
            return Error{ErrorCode::invalid,
                         concat("a component has '", asset.address, "' by default, and a default ",
                                "must be an address that starts with ", AssetUri::scheme)};
        }
        const Position place = origin == inherited_.end() ? Position() : origin->second;
        GALLEY_TRY(context_.refer(split_reference(asset.address, place), asset.type, asset.kind));
    }
    return {};
}

template <SceneKind Kind>
Result<void> process(Context& context) {
    CookSources sources(context);
    const SourceLimits limits = context.limits();
    const auto find_type = [&](std::string_view name) { return sources.type(name); };
    GALLEY_LET(SceneDocument document,
               read_scene_document(context.source(), Kind, find_type, limits));
    if (document.syntax == DocumentSyntax::xml)
        GALLEY_TRY(translate_syngine(document.tree, context));

    World world;
    GALLEY_LET(const LoadedScene loaded, load_scene(world, std::move(document.tree), sources,
                                                    {.purpose = LoadPurpose::cooking,
                                                     .max_prefab_nesting = limits.prefab_nesting,
                                                     .max_entities = limits.entities}));
    const DocumentFacts& facts =
        *world.find<Authoring>(loaded.top ? loaded.top : world.root())->document;
    std::vector<RecordAsset> preload = sources.inherited_preload();
    for (const std::string& address : facts.preload) preload.push_back({address, any_type});

    const auto key_of = [&](Entity entity) -> std::string_view {
        return loaded.keys[World::index_of(entity)];
    };
    BakeOptions options = {.top = loaded.top, .name = facts.name, .preload = preload};
    if (Kind == SceneKind::prefab) { // for the documents that use it
        options.nesting = loaded.nesting;
        options.key_of = key_of;
    }
    GALLEY_LET(Buffer payload, bake(world, options));
    GALLEY_LET(const SceneView baked, SceneView::open(payload));
    GALLEY_TRY(sources.refer_to_rest(baked.assets()));
    context.emit("", Kind == SceneKind::prefab ? "PFB" : "LVL", std::move(payload));
    return {};
}

template <SceneKind Kind>
Result<std::vector<WrittenPath>> list_paths(const SourceToList& source) {
    const auto find_type = [&](std::string_view name) { return source.types.find(name); };
    GALLEY_LET(SceneDocument document,
               read_scene_document(source.bytes, Kind, find_type, source.limits));
    return list_scene_paths(std::move(document), source.bytes, source.types);
}

std::uint64_t estimate_memory(Bytes /*head*/, std::uint64_t size, const DataNode& /*settings*/) {
    // Enough for a document without instances, whose objects take about 200 bytes of text each.
    return size * (tree_bytes_per_source_byte + bytes_per_entity / 200);
}

template <SceneKind Kind>
Handler scene_handler(std::string_view name, const AssetType& type) {
    return {.name = name,
            .code_hash = scene_documents_code_hash,
            .extensions = {name},
            .settings = {{PrefabSettings::section, &type_of<PrefabSettings>()}},
            .types = {type},
            .is_foreign = is_no_scene,
            .process = process<Kind>,
            .estimate_memory = estimate_memory,
            .list_paths = list_paths<Kind>,
            .spell_path = spell_scene_path};
}

} // namespace

Handler prefab_handler() {
    Handler handler = scene_handler<SceneKind::prefab>("prefab", PrefabView::type());
    handler.shared_extensions = {"xml"};
    handler.claims = starts_as_prefab;
    return handler;
}

Handler level_handler() {
    return scene_handler<SceneKind::level>("level", LevelView::type());
}

} // namespace galley
