#include <galley/formats/scene.h>

#include "support/results.h"

#include <galley/core/text.h>
#include <galley/formats/data.h>
#include <galley_internal/formats/chunks.h>

#include <algorithm>
#include <map>

namespace galley {
namespace {

struct Buoy {
    std::string label;
    Entity anchor;
    AssetRef<PrefabView> drops;
};

void describe(StructType<Buoy>& type) {
    type.name("Buoy").field("label", &Buoy::label, {}).field("anchor", &Buoy::anchor, {});
    type.field("drops", &Buoy::drops, {});
}

/// What a later game has made of `Buoy`.
struct Beacon {
    float height = 3;
    std::string title;
};

void describe(StructType<Beacon>& type) {
    type.name("Beacon").formerly("Buoy").field("height", &Beacon::height, {});
    type.field("title", &Beacon::title, {}).formerly("label");
}

struct Tide {
    float range = 1;
};

void describe(StructType<Tide>& type) {
    type.name("Tide").field("range", &Tide::range, {});
}

/// A level whose parts a test may spoil before it is written.
struct Draft {
    Draft() {
        add(columns, {1, 3}, {Buoy{"port", {3}, {"assets:/Game/Net"}}, Buoy{"starboard"}});
        add(columns, {0}, {Tide{2}});
        add(settings, {}, {Tide{4}});
    }

    template <class T>
    void add(std::vector<ColumnContent>& to, std::vector<std::uint32_t> owners,
             std::initializer_list<T> values) {
        to.push_back({writer.add_type(type_of<T>()), std::move(owners)});
        for (const T& value : values) writer.write(type_of<T>(), &value, to.back().records);
    }

    [[nodiscard]] Buffer payload() const {
        const auto entity = [&](std::size_t index) { return entities[index]; };
        const auto key = [&](std::size_t index) { return entities[index].name.substr(0, 2); };
        return must(write_scene(
            {kind, "Dock", 2, entities.size(), entity, key, columns, settings, writer.schema()}));
    }

    SceneKind kind = SceneKind::level;
    std::array<std::string_view, 2> tags = {"red", "wet"};
    std::vector<SceneEntity> entities = {{"pier"},
                                         {"buoy", 0, tags},
                                         {"", 1, std::span(tags).first(1), false},
                                         {"anchor", 0, tags},
                                         {"sea"}};
    RecordWriter writer;
    std::vector<ColumnContent> columns, settings;
};

/// `payload` with the chunk `tag` put in front, where it hides any other of that tag.
Buffer with_chunk(const Buffer& payload, ChunkTag tag, Bytes bytes) {
    std::vector<Chunk> chunks = {{tag, bytes}};
    const ChunkView old = must(ChunkView::open(payload));
    for (const ChunkTag kept :
         std::initializer_list<ChunkTag>{"LEVL", "NAME", "ENTS", "TEXT", "TAGS", "SCHM", "COLS",
                                         "SETS", "OWNR", "RECS", "KEYS", "KTXT"}) {
        chunks.push_back({kept, *old.find(kept)});
    }
    return write_chunks(chunks);
}

TEST(Scene, GivesBackItsEntities) {
    const Draft draft;
    const Buffer payload = draft.payload();
    const LevelView level = must(LevelView::open(payload));
    EXPECT_EQ(concat(level.name(), level.nesting()), "Dock2");
    ASSERT_EQ(level.entity_count(), draft.entities.size());
    for (std::size_t i = 0; i < level.entity_count(); ++i) {
        const SceneEntity got = level.entity(i), wanted = draft.entities[i];
        EXPECT_EQ(std::tie(got.name, got.parent, got.active),
                  std::tie(wanted.name, wanted.parent, wanted.active));
        EXPECT_TRUE(std::ranges::equal(got.tags, wanted.tags));
        EXPECT_EQ(level.key(i), wanted.name.substr(0, 2));
    }
    EXPECT_EQ(level.tag_set_count(), 3U);
    EXPECT_EQ(level.entity(1).tag_set, level.entity(3).tag_set);
    ASSERT_EQ(level.assets().size(), 1U);
    EXPECT_EQ(level.assets()[0], (RecordAsset{"assets:/Game/Net", "PFB"}));
}

TEST(Scene, IsVisitedTypedOrAsNodesWithoutAWorld) {
    const Buffer payload = Draft().payload();
    const LevelView level = must(LevelView::open(payload));
    std::string seen;
    must(level.each<Buoy>([&](std::uint32_t owner, Buoy& buoy) {
        seen += concat(owner, buoy.label, buoy.anchor ? level.entity(buoy.anchor.id).name : "-");
    }));
    must(level.each<Beacon>([&](std::uint32_t, Beacon& beacon) {
        seen += concat(' ', beacon.title, double{std::exchange(beacon.height, 0.0F)});
    }));
    EXPECT_EQ(seen, "1portanchor3starboard- port3 starboard3");
    EXPECT_EQ(must(level.setting<Tide>()).range, 4);
    EXPECT_EQ(must(level.setting<Beacon>()).height, 3);

    std::map<std::uint32_t, DataNode> nodes;
    const auto keep = [&](std::uint32_t owner, const DataNode& node) { nodes[owner] = node; };
    level.each_node(level.columns()[0], keep);
    level.each_node(level.settings()[0], keep);
    EXPECT_EQ(nodes[1],
              DataNode::object({{"label", "port"}, {"anchor", 3}, {"drops", "assets:/Game/Net"}}));
    EXPECT_EQ(nodes[SceneView::no_owner], DataNode::object({{"range", 4.0}}));
}

TEST(Scene, TellsLevelsFromPrefabs) {
    Draft draft;
    EXPECT_TRUE(fails_with(PrefabView::open(draft.payload()), "as a prefab, and is a level"));
    draft.kind = SceneKind::prefab;
    EXPECT_TRUE(fails_with(PrefabView::open(draft.payload()), "one top"));
    draft.entities.pop_back();
    EXPECT_TRUE(fails_with(PrefabView::open(draft.payload()), "no settings"));
    draft.settings.clear();
    EXPECT_TRUE(PrefabView::open(draft.payload()));
    EXPECT_TRUE(fails_with(LevelView::open(draft.payload()), "as a level, and is a prefab"));
}

TEST(Scene, RefusesWhatLaterUseWouldTripOver) {
    const std::pair<void (*)(Draft&), const char*> cases[] = {
        {[](Draft& d) { d.entities[0].parent = 0; }, "entity 0"},
        {[](Draft& d) { d.entities[1].parent = 2; }, "entity 1"},
        {[](Draft& d) { d.entities[4].parent = 1; }, "entity 4"}, // whose subtree has ended
        {[](Draft& d) { d.tags[1] = "red"; }, "set 1 of its tags"},
        {[](Draft& d) { d.columns[0].owners = {3, 3}; }, "owners of Buoy"},
        {[](Draft& d) { d.columns[0].owners = {1, 5}; }, "owners of Buoy"},
        {[](Draft& d) { d.columns[0].owners = {1}; }, "records of Buoy"},
        {[](Draft& d) { d.columns[0].records.pop_back(); }, "records of Buoy"},
        {[](Draft& d) { d.columns[0].records[5] = 5; }, "records of Buoy"}, // its anchor
        {[](Draft& d) { d.columns[1].owners = {0, 1}; }, "records of Tide"},
        {[](Draft& d) { d.columns[1].owners = {}; }, "column 1 is malformed"},
        {[](Draft& d) { d.columns[1].type = 99; }, "column 1 is malformed"},
        {[](Draft& d) { d.settings[0].owners = {0}; }, "column 0 is malformed"},
        {[](Draft& d) { d.add(d.columns, {4}, {Tide()}); }, "column 2 is of no fit type"},
        {[](Draft& d) { d.add(d.columns, {4}, {1U}); }, "column 2 is of no fit type"}};
    for (const auto& [spoil, message] : cases) {
        Draft draft;
        spoil(draft);
        EXPECT_TRUE(fails_with(SceneView::open(draft.payload()), message));
    }
}

TEST(Scene, SkipsUnknownChunksAndDoesWithoutKeys) {
    const Buffer sound = Draft().payload();
    EXPECT_TRUE(SceneView::open(with_chunk(sound, "NAVM", bytes_of("later"))));
    const Buffer keyless = with_chunk(sound, "KEYS", {});
    EXPECT_EQ(must(SceneView::open(keyless)).key(4), "");
    for (const ChunkTag needed : std::initializer_list<ChunkTag>{
             "LEVL", "ENTS", "TEXT", "TAGS", "SCHM", "COLS", "SETS", "OWNR", "RECS", "KTXT"}) {
        EXPECT_FALSE(SceneView::open(with_chunk(sound, needed, {})));
    }
}

TEST(Scene, RefusesAnotherLengthAndAnotherKind) {
    const Tide tide;
    const Buffer scene = Draft().payload(), data = write_data(type_of<Tide>(), &tide);
    for (std::size_t size = 0; size <= scene.size() + 16; ++size) {
        Buffer cut_scene = scene, cut_data = data;
        cut_scene.resize(size);
        cut_data.resize(size);
        EXPECT_EQ(bool(SceneView::open(cut_scene)), size == scene.size()) << size;
        EXPECT_EQ(bool(DataView::open(cut_data)), size == data.size()) << size;
    }
    EXPECT_TRUE(fails_with(SceneView::open(data), "damaged scene"));
    EXPECT_TRUE(fails_with(DataView::open(scene), "damaged data"));
}

TEST(Scene, WhateverOpensAfterAChangedBitCanBeVisited) {
    const Buffer sound = Draft().payload();
    std::size_t refused = 0;
    for (std::size_t bit = 0; bit < sound.size() * 8; ++bit) {
        Buffer payload = sound;
        payload[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
        const Result<SceneView> scene = SceneView::open(payload);
        refused += !scene;
        if (!scene) continue;

        std::string text(scene->name());
        for (std::uint32_t i = 0; i < scene->entity_count(); ++i) {
            const SceneEntity entity = scene->entity(i);
            EXPECT_TRUE(!entity.parent || *entity.parent < i);
            text += concat(entity.name, scene->key(i), entity.tags.empty() ? "" : entity.tags[0]);
        }
        EXPECT_LT(text.size(), payload.size());
        for (const SceneColumn& column : scene->columns()) {
            scene->each_node(column, [&](std::uint32_t owner, const DataNode& node) {
                EXPECT_LT(owner, scene->entity_count());
                const DataNode* anchor = node.find("anchor");
                if (!anchor || column.type->signature != type_of<Buoy>().signature) return;
                EXPECT_LT(anchor->as_unsigned().value_or(0), scene->entity_count());
            });
        }
    }
    EXPECT_GT(refused, sound.size() * 4);
}

// A change here strands cooked files: it needs a new format version, and a reader for the old one.
TEST(Scene, KeepsTheLayoutOfVersionOne) {
    EXPECT_EQ(sha256(Draft().payload()).hex().substr(0, 16), "f07ec9280b494137");
    EXPECT_EQ(LevelView::type().signature.hex().substr(0, 16), "8fe310cacb3969cb");
}

TEST(Data, IsReadAsItsTypeAsALaterOneOrAsANode) {
    const Buoy buoy = {"port", {}, {"assets:/Game/Net"}};
    const Buffer payload = write_data(type_of<Buoy>(), &buoy);
    const DataView data = must(DataView::open(payload));
    EXPECT_EQ(must(data.read<Buoy>()).drops, buoy.drops);
    EXPECT_EQ(to_node(must(data.read<Beacon>())), to_node(Beacon{3, "port"}));
    EXPECT_EQ(data.record().to_node(), to_node(buoy));
    EXPECT_TRUE(fails_with(data.read<Tide>(), "asked for as Tide, and is Buoy"));
}

} // namespace
} // namespace galley
