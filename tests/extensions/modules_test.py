"""The game's own types: from its modules, and from schema files."""

import json

from libraries import built, put_library

from support.galley import ProjectTest, main


def level_with(*components: str) -> str:
    return f'<Level><GameObject name="it">{"".join(components)}</GameObject></Level>'


BEACON = '<Component type="Beacon" range="9"/>'
SOURCES = {
    "beacon.data": "type = 'Beacon'",
    "coast.level": level_with(BEACON),
    "wind.data": "type = 'Wind'\nknots = 12",
    "sea.level": level_with('<Component type="Wind"/>'),
    "tea.data": "type = 'Freight'\n_version = 2\nkilograms = 3",
}


class TypesTest(ProjectTest):
    program = "galley"

    def value_of(self, name: str, *options: object) -> dict:
        return self.project.run("inspect", f"assets:/Game/{name}", *options)["value"]

    def cooked_now(self) -> set[str]:
        actions = self.project.cook("--explain")["actions"]
        return {each["source"].removeprefix("game:/") for each in actions}


class Modules(TypesTest):
    def setUp(self):
        super().setUp()
        self.project.write(SOURCES | {"galley.toml": "modules = 'bin/game'"})
        put_library(self.project, "boats", "bin/libgame.so")

    def test_the_modules_that_it_links_come_along(self):
        self.assertEqual(self.project.cook("--strict").counts(), {"cooked": 5})
        self.assertEqual(self.value_of("wind"), {"knots": 12})
        self.project.write({"wind.data": "type = 'Wind'\nknots = 201"})
        self.assertIn("wind.data:2:9: error: ", self.project.text("cook", status=1).err)

    def test_the_flag_does_what_the_key_does(self):
        self.project.cook()
        self.project.write({"galley.toml": ""})
        for modules in (["bin/libgame.so"], [built("weather"), "bin/game", "bin/game"]):
            flags = [word for module in modules for word in ("--module", module)]
            self.assertEqual(self.project.cook("--strict", *flags).counts(), {"up_to_date": 5})
        self.assertEqual(self.project.cook(status=1).counts(), {"failed": 5})

    def test_a_new_field_cooks_exactly_the_assets_of_its_type(self):
        self.project.cook()
        put_library(self.project, "boats_taller", "bin/libgame.so")
        self.assertEqual(self.cooked_now(), {"beacon.data", "coast.level"})
        self.assertEqual(self.value_of("beacon"), {"range": 2, "height": 1})
        self.assert_equals_clean_cook()

    def test_only_what_is_migrated_depends_on_the_code(self):
        old = '<Component type="Freight" pounds="8"/>'
        self.project.write({"old.data": "type = 'Freight'\npounds = 10", "old_hold.level": level_with(old)})
        self.project.cook("--strict")
        self.assertEqual(self.value_of("old")["kilograms"], 5)
        self.project.text("export", "old_hold.level", "-o", self.project.outside / "hold.json")
        self.assertRegex((self.project.outside / "hold.json").read_text(), '"kilograms": 4')
        put_library(self.project, "boats_taller", "bin/libgame.so")
        self.assertEqual(self.cooked_now() - {"beacon.data", "coast.level"}, {"old.data", "old_hold.level"})

    def test_a_migration_that_comes_later_is_run(self):
        types = """
            Old = { name = "Freight", fields.pounds = "f32" }
            Freight = { previous = "Old", fields = { kilograms = "f32", label = "string" } }
            """
        self.project.write({"galley.toml": "types = 'a.types'", "a.types": types})
        self.project.write({"old.data": "type = 'Freight'\npounds = 10"})
        self.project.cook("old.data")
        self.assertEqual(self.value_of("old")["kilograms"], 0)
        self.project.write({"galley.toml": "modules = 'bin/game'"})
        self.project.cook()
        self.assertEqual(self.value_of("old")["kilograms"], 5)

    def use_in_schema(self, field: str) -> None:
        self.project.write({"galley.toml": "modules = 'bin/game'\ntypes = 'a.types'"})
        self.project.write({"a.types": f"[Hold.fields]\ncargo = {field}", "hold.data": "type = 'Hold'"})

    def test_a_default_that_would_need_a_migration_is_refused(self):
        self.use_in_schema("{ type = 'vector<Freight>', default = [{ pounds = 10 }] }")
        said = "a.types:2:48: error: a default is not migrated; write it as the latest Freight"
        self.assertIn(said, self.project.text("cook", status=1).err)
        self.use_in_schema("{ type = 'Freight', default = { kilograms = 5, _version = 2 } }")
        self.project.cook("--strict")
        self.assertEqual(self.value_of("hold")["cargo"]["kilograms"], 5)

    def test_a_schema_file_waits_for_the_first_build(self):
        self.use_in_schema("'Beacon'")
        self.project.remove("bin")
        self.assertIn("unknown type 'Beacon'", dict(self.project.cook().messages("warning"))["a.types"])
        self.assertNotIn("\\x0a", self.project.text("mv", "sea.level", "bay.level").err)
        put_library(self.project, "boats", "bin/game.so")
        self.project.cook("--strict")
        self.assertEqual(self.value_of("hold"), {"cargo": {"range": 2}})

    def test_before_the_first_build_unknown_types_only_warn(self):
        self.project.remove("bin")
        self.project.write({"typo.level": level_with(BEACON.replace("Beacon", "Bacon"))})
        early = self.project.cook()
        self.assertEqual(early.counts(), {"cooked": 6})
        warnings = dict(early.messages("warning"))
        self.assertEqual(set(warnings), {*SOURCES, "typo.level", "galley.toml"})
        self.assertEqual(warnings["galley.toml"], "the module 'game' is not built yet: there is no bin/game.so")
        self.project.cook("--strict", status=1)
        self.assertIn("a pack needs all", self.project.text("pack", status=1).err)
        self.assertFalse((self.project.packed / "galley.catalog").exists())

        put_library(self.project, "boats", "bin/game.so")
        late = self.project.cook(status=1)
        self.assertEqual(late.counts(), {"cooked": 5, "failed": 1})
        said = "unknown component 'Bacon'; did you mean 'Beacon'?"
        self.assertEqual(late.messages("error"), [("typo.level", said)])
        self.assert_equals_clean_cook()

    def test_so_do_the_files_that_it_will_have_a_processor_for(self):
        mesh = '<Component type="Mesh" path="ferry.boat"/>'
        self.project.write({"ferry.boat": "?", "dock.level": level_with(mesh)})
        self.project.write({"crew.ase": "?", "dock.level.metadata": "depends = ['crew.ase']"})
        self.project.cook(status=1)
        self.project.remove("bin")
        self.project.cook()
        put_library(self.project, "boats", "bin/game.so")
        self.project.cook(status=1)
        self.project.remove("bin")
        self.project.cook()
        self.project.remove("ferry.boat")
        self.project.cook(status=1)

    def test_a_broken_module_excuses_nothing(self):
        put_library(self.project, "shout_crash", "bin/libgame.so")
        cook = self.project.cook(status=1)
        self.assertEqual(cook.counts(), {"failed": 5})
        self.assertIn("the module 'game' could not be loaded", cook.messages("warning")[0][1])

    def test_no_pack_lacks_the_files_of_a_broken_module(self):
        self.project.write({"galley.toml": "modules = ['bin/game', 'bin/shout']", "a.say": "ahoy"})
        put_library(self.project, "shout_crash", "bin/shout.so")
        self.project.cook()
        self.assertIn("a pack needs all", self.project.text("pack", status=1).err)
        put_library(self.project, "shout_none", "bin/shout.so")
        self.assertEqual(self.project.pack()["assets"], 6)

    def test_two_modules_may_not_disagree_about_a_type(self):
        cook = self.project.cook("--module", built("boats_taller"))
        ((_, said),) = cook.messages("warning")
        self.assertRegex(said, "'boats_taller' could not be loaded: two types are called 'Beacon'")
        self.project.cook("--strict", "--module", built("boats"))

    def test_editors_get_completion_for_them(self):
        folder = self.project.outside / "schemas"
        self.project.text("schema", "-o", folder)
        self.assertIn("In miles.", (folder / "level.schema.json").read_text())


class SchemaFiles(TypesTest):
    TYPES = """
        [Beacon.fields]
        range = { type = "f32", default = 2, doc = "In miles." }
        [Chart.fields]
        where = "Transform"
        beacons = "vector<Beacon>"
        legend = "asset<RAW, soft>"
        """

    def setUp(self):
        super().setUp()
        self.project.write({"galley.toml": "types = 'game.types'", "game.types": self.TYPES})
        self.project.write({"beacon.data": SOURCES["beacon.data"], "coast.level": level_with(BEACON)})

    def test_they_cook_the_bytes_that_a_module_does(self):
        self.assertEqual(self.project.cook("--strict")["skipped"], {})
        self.project.write({"galley.toml": ""})
        self.assertEqual(self.project.cook("--module", built("boats")).counts(), {"up_to_date": 2})

    def test_any_syntax_will_do(self):
        self.project.cook()
        tree = {"Beacon": {"fields": {"range": {"type": "f32", "default": 2}}}}
        for text in (json.dumps(tree), "Beacon:\n  fields:\n    range: {type: f32, default: 2}"):
            self.project.write({"game.types": text})
            self.assertEqual(self.project.cook("--strict").counts(), {"up_to_date": 2})

    def test_references_and_changes_are_followed(self):
        self.project.write({"key.txt": "", "map.data": "type = 'Chart'\nlegend = 'key.txt'"})
        self.project.cook()
        self.assertEqual(self.project.assets()["map"]["dependencies"], ["assets:/Game/key.txt"])
        self.project.text("mv", "key.txt", "legend.txt")
        self.assertIn("legend.txt", (self.project.root / "map.data").read_text())
        self.project.cook()
        self.project.write({"game.types": self.TYPES + "scale = 'u32'"})
        self.assertEqual(self.cooked_now(), {"map.data"})
        self.project.cook("--isolate")
        self.assert_equals_clean_cook()

    def test_a_mistake_has_its_place_and_the_rest_cooks(self):
        self.project.write({"game.types": "[Mesh.fields]\nx = 'f32'", "a.txt": ""})
        run = self.project.text("cook", status=1)
        self.assertIn("game.types:1:2: error: two types are called 'Mesh'", run.err)
        self.assertIn("a.txt", self.project.assets())
        self.project.remove("game.types")
        said = "galley.toml:1:9: error: there is no game.types"
        self.assertIn(said, self.project.text("cook", status=1).err)


if __name__ == "__main__":
    main()
