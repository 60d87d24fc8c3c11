// LVL, PFB, DAT and FRM: the formats that hold records with their schema.

#include "cooked.h"

#include <galley/data/any_value.h>
#include <galley/formats/data.h>
#include <galley/scene/components.h>
#include <galley/scene/instancing.h>
#include <galley_internal/formats/frame_passes.h>

#include <algorithm>

namespace galley::fuzz {
namespace {

const TypeRegistry& known_types() {
    static const TypeRegistry types = [] {
        TypeRegistry made;
        require(accepted(add_builtin_components(made)));
        for (const TypeInfo* pass : builtin_pass_types()) require(accepted(made.add(*pass)));
        return made;
    }();
    return types;
}

/// Reads it as it was stored, and as the game's type, from which mutation makes it differ.
void walk_record(const RecordView& record) {
    look(record.to_node().kind());
    for (const RecordAsset& asset : record.assets()) look(asset.address, name_of(asset.kind));
    const TypeInfo& stored = record.stored_type();
    for (const TypeInfo* type : {&stored, known_types().find(stored.name)}) {
        if (type == nullptr) continue;
        AnyValue value(*type);
        look(accepted(record.read(*type, value.get())));
    }
}

void walk_data(const DataView& data) {
    walk_record(data.record());
}

void walk_frame(const FrameView& frame) {
    for (const FrameImage& image : frame.outline().images) {
        require(image.format <= FrameFormat::depth32f &&
                (image.samples == 1 || image.samples == 4));
        require(!image.size || std::ranges::max(*image.size) <= FrameView::max_side);
    }
    for (const FramePass& pass : frame.passes()) {
        look(pass.name());
        walk_record(pass.record);
        for (const FieldInfo& field : pass.record.stored_type().fields)
            look(slot_kind_of(*field.type));
    }
}

void walk_columns(const SceneView& scene, std::span<const SceneColumn> columns) {
    for (const SceneColumn& column : columns) {
        look(column.records, column.owners);
        scene.each_node(column, [&](std::uint32_t owner, const DataNode& /*value*/) {
            require(owner < scene.entity_count() || owner == SceneView::no_owner);
        });
    }
}

template <class View>
void walk_scene(const View& scene) {
    look(scene.name(), scene.nesting());
    for (const std::size_t i : indices(scene.entity_count())) {
        const SceneEntity entity = scene.entity(i);
        look(entity.name, scene.key(i));
        require((!entity.parent || *entity.parent < i) && entity.tag_set < scene.tag_set_count());
        require(std::ranges::is_sorted(entity.tags));
    }
    for (const RecordAsset& asset : scene.assets()) look(asset.address, name_of(asset.kind));
    walk_columns(scene, scene.columns());
    walk_columns(scene, scene.settings());

    World world;
    const auto made =
        instantiate(world, scene, known_types(), {.unknown = UnknownComponents::keep});
    require(world.size() == (accepted(made) ? scene.entity_count() : 0));
}

bool read_scene(Bytes file) {
    return open_and_walk(file, walk_scene<LevelView>) ||
           open_and_walk(file, walk_scene<PrefabView>) || open_and_walk(file, walk_data) ||
           open_and_walk(file, walk_frame);
}

} // namespace

const Target cooked_scene_target = {"cooked_scene", read_scene, mutate_cooked};

} // namespace galley::fuzz
