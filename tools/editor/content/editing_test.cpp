#include "editor/content/asset_facts.h"
#include "editor/content/asset_settings.h"
#include "editor/content/colors.h"
#include "editor/content/importing.h"
#include "editor/content/moving.h"
#include "editor/content/new_files.h"
#include "editor/content/packed_texture.h"
#include "editor/core/open_project_test.h"

#include <galley/core/text.h>
#include <galley/runtime/registry.h>

#include <filesystem>

namespace galley::editor {
namespace {

class EditingContent : public OpenProject {
protected:
    Moved move(std::string from, std::string to) {
        Moved result;
        move_source(*workspace, std::move(from), std::move(to),
                    [&](const Moved& moved) { result = moved; });
        workspace->settle();
        return result;
    }

    Imported import(std::initializer_list<const char*> names) {
        Imported result;
        std::vector<std::string> paths;
        for (const char* name : names) paths.push_back(outside.path(name));
        import_files(*workspace, paths, "game:/", [&](const Imported& done) { result = done; });
        workspace->settle();
        return result;
    }

    Ref<Texture> texture(std::string_view address) {
        return must(workspace->assets().load_now<Texture>(address));
    }

    ScratchFolder outside;
};

TEST_F(EditingContent, a_setting_goes_into_the_sidecar_and_undo_takes_it_out) {
    folder.write("wood.tga", picture(16, {200, 100, 0}));
    const auto settings = must(AssetSettings::open(open(), "game:/wood.tga"));
    const Ref<Texture> wood = texture("assets:/Game/wood");

    settings->try_out("texture", "max_size", 4);
    workspace->settle();
    EXPECT_EQ(texture(settings->preview_address())->width(), 4U);
    EXPECT_FALSE(folder.exists("wood.tga.metadata"));
    EXPECT_EQ(wood->width(), 16U);

    must(settings->set("texture", "max_size", 8));
    EXPECT_EQ(folder.read("wood.tga.metadata"), "texture.max_size = 8\n");
    workspace->settle();
    settings->update();
    EXPECT_EQ(wood->width(), 8U);
    EXPECT_EQ(settings->preview_address(), "");
    EXPECT_TRUE(settings->is_overridden("texture", "max_size"));
    const Explanation why = must(explain_cook(workspace->inventory(), "game:/wood.tga", jobs));
    EXPECT_TRUE(mentions(why.chain.at(0).causes.at(0), "max_size changed from 0 to 8"));

    EXPECT_FALSE(settings->set("texture", "format", "bc9"));
    settings->sidecar().history().undo();
    settings->update();
    EXPECT_FALSE(folder.exists("wood.tga.metadata"));
}

TEST_F(EditingContent, a_setting_changes_where_it_has_an_effect_and_not_in_a_broken_sidecar) {
    folder.write("wood.tga", picture(16, {200, 100, 0}));
    folder.write("wood.tga.metadata", "# Ours.\n[target.desktop]\ntexture.max_size = 8 # small\n");
    const auto settings = must(AssetSettings::open(open(), "game:/wood.tga"));
    EXPECT_EQ(*settings->groups()[0].value.find("max_size"), DataNode(8));
    must(settings->set("texture", "max_size", 4));
    EXPECT_EQ(folder.read("wood.tga.metadata"),
              "# Ours.\n[target.desktop]\ntexture.max_size = 4 # small\n");

    folder.write("wood.tga.metadata", "texture.mips = \n");
    EXPECT_FALSE(settings->set("texture", "max_size", 2));
    EXPECT_EQ(settings->problem().value_or(Diagnostic()).position.line, 1U);
    EXPECT_EQ(folder.read("wood.tga.metadata"), "texture.mips = \n");
}

TEST_F(EditingContent, maps_are_found_by_name_and_packed) {
    folder.write("Art/wall.tga", picture(2, {1, 2, 3}));
    folder.write("Art/wall_AO.tga", picture(2, {10, 10, 10}));
    folder.write("Art/wall_gloss.tga", picture(2, {55, 55, 55}));
    folder.write("rust.tga", picture(2, {30, 0, 0}));
    const std::string uri = must(create_packed_texture(open(), "game:/Art/wall_gloss.tga"));
    const auto packed = must(workspace->documents().open<PackedTexture>(uri));
    const PackedChannel metal = {.image = "game:/rust.tga", .from = 0};
    must(packed->set_channel(2, metal));
    EXPECT_EQ(must(packed->channels())[2], metal);
    must(packed->save());
    workspace->settle();
    const Ref<Texture> cooked = texture("assets:/Game/Art/wall_orm");
    EXPECT_EQ(to_buffer(cooked->mip(0).first(4)), (Buffer{10, 200, 30, 255}));
}

TEST_F(EditingContent, a_move_mends_references_and_open_documents_follow) {
    folder.write("a.tga", picture(2, {1, 2, 3}));
    folder.write("Art/p.texture", "channels.red = '../a.tga'\n");
    const auto packed = must(open().documents().open<PackedTexture>("game:/Art/p.texture"));
    const auto settings = must(AssetSettings::open(*workspace, "game:/a.tga"));
    must(settings->set("texture", "mips", false));

    must(packed->set_channel(1, {"game:/a.tga"}));
    EXPECT_TRUE(mentions(move("game:/a.tga", "game:/Art/").problems.at(0).message, "save"));
    EXPECT_TRUE(folder.exists("a.tga"));
    must(packed->save());

    EXPECT_EQ(move("game:/a.tga", "game:/Art/").references, 2U);
    EXPECT_TRUE(move("game:/Art/", "game:/Maps").is_done);
    EXPECT_EQ(packed->uri(), "game:/Maps/p.texture");
    EXPECT_EQ(must(packed->channels())[1].image, "game:/Maps/a.tga");
    EXPECT_EQ(packed->conflict(), Conflict::none);
    EXPECT_EQ(settings->uri(), "game:/Maps/a.tga");
    EXPECT_EQ(settings->sidecar().text(), "texture.mips = false\n");
    EXPECT_TRUE(workspace->problems().empty());
}

TEST_F(EditingContent, nothing_writes_over_a_read_only_file) {
    const std::map<std::string, std::string> locked = {
        {"a.tga.metadata", "texture.mips = false\n"},
        {"p.texture", "channels.red = 'a.tga'\n"},
        {std::string(colors_file_name), "[colors]\n"}};
    for (const auto& [name, text] : locked) {
        folder.write(name, text);
        std::filesystem::permissions(folder.path(name), std::filesystem::perms::owner_read);
    }
    folder.write("a.tga", picture(2, {1, 2, 3}));
    const auto settings = must(AssetSettings::open(open(), "game:/a.tga"));
    EXPECT_TRUE(fails_with(settings->set("texture", "mips", {}), "a.tga.metadata is read-only"));
    EXPECT_FALSE(settings->sidecar().is_dirty());
    const std::string marked[] = {"game:/a.tga"};
    EXPECT_TRUE(fails_with(AssetColors(folder.path()).set(marked, "red"), "is read-only"));
    EXPECT_TRUE(mentions(move("game:/a.tga", "game:/b.tga").problems.at(0).message,
                         "p.texture is read-only"));
    EXPECT_TRUE(folder.exists("a.tga"));

    const auto packed = must(workspace->documents().open<PackedTexture>("game:/p.texture"));
    EXPECT_TRUE(packed->save()) << "there is nothing to write";
    must(packed->set_channel(1, {.value = 1}));
    EXPECT_TRUE(fails_with(packed->save(), "p.texture is read-only"));
    EXPECT_TRUE(packed->is_dirty());
    for (const auto& [name, text] : locked) EXPECT_EQ(folder.read(name), text);
}

TEST_F(EditingContent, an_import_brings_companions_and_writes_over_nothing) {
    folder.write("wood.tga", picture(2, {1, 1, 1}));
    outside.write("wood.tga", picture(2, {2, 2, 2}));
    outside.write("wall.texture", "channels.red = 'wood.tga'\n");
    outside.write("Set/deep/a.txt", "a");
    open();
    using Uris = std::vector<std::string>;
    EXPECT_EQ(import({"wood.tga", "wall.texture"}).uris, Uris{"game:/wall/wall.texture"});
    EXPECT_EQ(texture("assets:/Game/wall/wall")->mip(0)[0], 2);
    EXPECT_EQ(import({"wood.tga", "Set"}).uris, (Uris{"game:/wood 2.tga", "game:/Set/"}));
    EXPECT_EQ(import({"Set/deep/a.txt"}).uris, import({"Set/deep/a.txt"}).uris);
    EXPECT_EQ(import({"missing.png"}).problems.size(), 1U);
    EXPECT_EQ(folder.read("wood.tga"), picture(2, {1, 1, 1}));
    EXPECT_NE(workspace->inventory().asset("assets:/Game/Set/deep/a.txt"), nullptr);
    EXPECT_TRUE(workspace->problems().empty());
}

TEST_F(EditingContent, each_blank_cooks_and_names_are_checked) {
    const std::string place = must(create_folder(open(), "game:/", "New"));
    for (const Blank& blank : blanks()) {
        const std::string name = concat("a ", blank.extension, '.', blank.extension);
        must(create_file(*workspace, place, name, blank.text));
    }
    workspace->settle();
    EXPECT_TRUE(workspace->problems().empty()) << to_text(workspace->problems()[0].diagnostic);
    const Inventory& inventory = workspace->inventory();
    const auto facts =
        must(read_payload_facts(inventory, *inventory.asset("assets:/Game/New/a level")));
    EXPECT_EQ(facts.header.type.code, TypeCode("LVL"));
    EXPECT_FALSE(facts.chunks.empty());

    EXPECT_TRUE(fails_with(create_file(*workspace, place, "A LEVEL.level", ""), "exists"));
    EXPECT_TRUE(fails_with(create_file(*workspace, place, "a level.prefab", ""), "address"));
    EXPECT_TRUE(fails_with(create_file(*workspace, place, "../x.level", ""), "dot"));
    EXPECT_TRUE(fails_with(create_folder(*workspace, "engine:/", "x"), "built-in"));

    const std::string kept = must(move_to_trash(*workspace, place));
    EXPECT_FALSE(folder.exists("New"));
    EXPECT_TRUE(file_status(kept + "/a level.level"));
}

} // namespace
} // namespace galley::editor
