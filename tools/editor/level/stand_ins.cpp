#include "editor/level/stand_ins.h"

#include "editor/level/inner_references.h"
#include "os/path.h"
#include "processors/scene/scene_document.h"

#include <galley/core/text.h>
#include <galley/scene/instancing.h>
#include <galley_internal/scene/tree_parts.h>

namespace galley::editor {
namespace {

/// The key of a stand-in's top. No text has this as a name.
constexpr std::string_view top_key = "\x01";

class StandIn {
public:
    StandIn(std::string_view path, Error why) : why_(std::move(why)) {
        const std::string_view name = name_of_file(path);
        top_ = create(name.substr(0, name.rfind('.')), {}, std::string(top_key));
    }

    [[nodiscard]] const Error& why() const { return why_; }

    void fit(const DataNode& instance, const InnerReferences& references, LevelSources& sources) {
        add_removed(top_, instance, sources);
        for (const DataNode& change : list_of(instance, "overrides"))
            add_removed(object_for(string_at(change, "target")), change, sources);

        for (const auto& reference : references.into(id_or_name(instance, world_.name(top_))))
            object_for(reference.object);
    }

    [[nodiscard]] Result<Buffer> payload() const {
        const auto key_of = [this](Entity each) -> std::string_view {
            return keys_[World::index_of(each)];
        };
        return bake(world_, {.top = top_, .key_of = key_of});
    }

private:
    Entity create(std::string_view name, Entity parent, std::string key) {
        const Entity made = world_.create(name, parent);
        keys_.resize(world_.index_limit());
        keys_[World::index_of(made)] = std::move(key);
        return made;
    }

    /// `port/lamp` is a child of `port`, and a cooked prefab has `/lamp` for its key.
    Entity object_for(std::string_view target) {
        Entity object = top_;
        std::string slashes;
        for (std::size_t start = 0; start < target.size(); slashes += '/') {
            const std::string_view own = target.substr(start, target.find('/', start) - start);
            Entity& inside = targets_[std::string(target.substr(0, start + own.size()))];
            if (!inside) inside = create(own, object, concat(slashes, own));
            object = inside;
            start += own.size() + 1;
        }
        return object;
    }

    void add_removed(Entity entity, const DataNode& part, LevelSources& sources) {
        for (const DataNode& name : list_of(part, "remove")) {
            if (const TypeInfo* type = sources.type(name.as_string().value_or("")))
                world_.add(entity, *type);
        }
    }

    Error why_;
    World world_;
    Entity top_;
    std::map<std::string, Entity> targets_;
    std::vector<std::string> keys_; ///< by the index of an entity
};

} // namespace

bool is_stand_in(const PrefabLink& link) {
    return link.keys().front() == top_key;
}

std::vector<Error> provide_stand_ins(Bytes bytes, SceneKind kind, LevelSources& sources) {
    const auto find_type = [&](std::string_view name) { return sources.type(name); };
    Result<SceneDocument> document = read_scene_document(bytes, kind, find_type, {});
    if (!document) return {};

    const InnerReferences references(document->tree, sources);
    std::map<std::string, StandIn> stand_ins; // by address
    for_each_part(document->tree, [&](const DataNode& part) {
        const std::string_view path = string_at(part, "prefab");
        if (path.empty()) return;
        const std::string address = sources.address_of(path);
        const Result<PrefabLink> link = sources.link(address);
        if (link ? !is_stand_in(*link) : link.error().code != ErrorCode::not_found) return;
        const std::string fault =
            link ? concat('\'', path, "' is still missing") : link.error().message;
        Error why = {ErrorCode::not_found, concat("instances are shown empty: ", fault),
                     part.find("prefab")->position()};
        StandIn& stand_in = stand_ins.try_emplace(address, path, std::move(why)).first->second;
        stand_in.fit(part, references, sources);
    });

    std::vector<Error> faults;
    for (const auto& [address, stand_in] : stand_ins) {
        if (Result<Buffer> payload = stand_in.payload())
            sources.expect(address, *std::move(payload));
        faults.push_back(stand_in.why());
    }
    return faults;
}

} // namespace galley::editor
