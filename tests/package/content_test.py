"""galley_add_content and its kin. The libraries are in C, so nothing of Galley's is compiled. The
SDK is that of our build tree, and CMake the system's, which is the oldest that we have."""

import os
import shutil

from sdk import ENVIRONMENT, HERE, Build, replace_in
from support.galley import ProjectTest, main, paths, read_tree
from support.samples import picture

START = """cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C)
find_package(Galley REQUIRED)
add_custom_target(game)
"""
MODULE = "galley_add_module(buoys SOURCES schema_module.c)\n"
BUOY = 'type = "Buoy"\nmass = 2'


class Content(ProjectTest):
    program = "galley"

    def setUp(self) -> None:
        super().setUp()
        cmake = shutil.which("cmake", path=os.defpath) or ENVIRONMENT / "bin/cmake"
        self.game = Build(self.project.outside, self.project.outside / "build", cmake)
        self.installed = self.project.outside / "installed"
        for source in HERE.glob("*.c"):
            shutil.copy(source, self.project.outside)

    def configure(self, lines: str, *options: str, succeeds: bool = True) -> str:
        (self.project.outside / "CMakeLists.txt").write_text(START + lines)
        return self.game.configure(f"-DGalley_ROOT={paths.bin.parent}", *options, succeeds=succeeds)

    def test_an_unknown_type_is_a_warning_until_the_module_is_linked(self) -> None:
        self.project.write({"buoy.data": BUOY, "wreck.data": 'type = "Wreck"', "a.png": picture()})
        self.configure(MODULE + "galley_add_content(game PROJECT project MODULES buoys)")
        early = self.game.build("game_content_only")
        self.assertFalse((self.game.folder / "buoys.so").exists())
        self.assertRegex(early, r"wreck\.data:1:\d+: warning: unknown type 'Wreck'")
        self.assertRegex(early, r"buoy\.data:1:\d+: warning: unknown type 'Buoy'")
        self.assertTrue((self.project.cooked / "Game/a.cooked").exists())
        self.assertIn("could not be packed", self.game.install(self.installed, succeeds=False))

        late = self.game.build("game", succeeds=False)
        self.assertRegex(late, r"wreck\.data:1:\d+: error: unknown type 'Wreck'")
        self.assertNotIn("unknown type 'Buoy'", late)
        self.project.remove("wreck.data")
        self.assertIn("0 cooked, 0 restored, 2 up to date, 0 failed", self.game.build())
        self.project.write({"galley.toml": 'modules = "misspelled"'})
        self.assertIn("this cook needs all of the game's modules", self.game.build(succeeds=False))

    def test_libraries_in_the_project_are_built_first_wherever_they_are_declared(self) -> None:
        self.project.write(
            {
                "galley.toml": 'modules = ["Modules/lights", "Modules/buoys"]',
                "Plugins/shout/plugin.toml": 'library = "shout"\nextensions = ["say"]',
                "hail.say": "ahoy",
                "light.data": 'type = "Beacon"\nbuoy.mass = 2',
            }
        )
        self.configure(
            """galley_add_module(buoys SOURCES schema_module.c FOLDER project/Modules)
            galley_add_module(lights SOURCES schema_module.c FOLDER project/Modules USES buoys)
            target_compile_definitions(lights PRIVATE [[SCHEMA="Beacon.fields.buoy = 'Buoy'"]])
            galley_add_content(game PROJECT project MODULES lights STRICT)
            galley_add_plugin(shout SOURCES shout.c FOLDER project/Plugins/shout)"""
        )
        self.game.build("game")
        self.assertEqual(self.project.payload("hail"), b"AHOY")
        shutil.rmtree(self.game.folder)  # the copies must do without it
        self.assertEqual(self.project.cook("--strict").counts(), {"up_to_date": 2})

    def test_the_variant_and_the_target_are_passed_through(self) -> None:
        self.project.write({"a.png": picture(), "notes.txt": "tide"})
        lines = """galley_add_content(game PROJECT project DESTINATION share/game COMPONENT data)
            file(GENERATE OUTPUT cooked.txt CONTENT $<TARGET_PROPERTY:game,GALLEY_COOKED_FOLDER>)"""
        self.configure(lines, "-DGALLEY_VARIANT=server", "-DGALLEY_TARGET=mobile")
        self.game.build()
        self.game.install(self.installed)
        self.assertEqual(os.listdir(self.project.root / "cooked"), ["mobile-server"])
        cooked = (self.game.folder / "cooked.txt").read_text()
        self.assertEqual(cooked, str(self.project.root / "cooked/mobile-server"))
        self.project.pack("--variant", "server", "--target", "mobile")
        packed = read_tree(self.project.root / "packed/mobile-server")
        self.assertEqual(read_tree(self.installed / "share/game"), packed)

    def test_an_installation_is_current_and_lacks_what_players_download(self) -> None:
        groups = '[group.far]\nmatch = "game:/far.txt"\nremote = true'
        self.project.write({"galley.toml": groups, "near.txt": "old", "far.txt": "far"})
        self.configure("galley_add_content(game PROJECT project)")
        self.game.build()
        self.project.write({"near.txt": "new"})
        self.game.install("/opt/game", DESTDIR=str(self.installed))
        self.project.pack()
        packed = read_tree(self.project.packed)
        self.assertIn("remote", packed)
        local = {name: data for name, data in packed.items() if not name.startswith("remote")}
        self.assertEqual(read_tree(self.installed / "opt/game/content"), local)

    def test_an_installation_packs_with_the_libraries_of_its_own_build_tree(self) -> None:
        plugin = 'library = "shout"\nextensions = ["say"]'
        self.project.write({"Plugins/shout/plugin.toml": plugin, "a.say": "hi", "buoy.data": BUOY})
        lines = """cmake_policy(VERSION 3.10) # as an old game has it
            galley_add_module(buoys SOURCES schema_module.c FOLDER project/Modules)
            galley_add_content(game PROJECT project MODULES buoys)
            galley_add_plugin(shout SOURCES shout.c FOLDER project/Plugins/shout)"""
        self.configure(lines)
        self.game.build("buoys_in_place")
        self.assertIn("shout.so is not built", self.game.install(self.installed, succeeds=False))
        self.game.build()
        self.project.pack("--module", str(self.game.folder / "buoys.so"))

        other = Build(self.game.source, self.project.outside / "other", self.game.program)
        wider = r"""-DCMAKE_C_FLAGS=-DSCHEMA='"Buoy.fields.mass=\"f64\""'"""
        other.configure(f"-DGalley_ROOT={paths.bin.parent}", wider)
        other.build()
        other.install(self.installed)
        catalog = self.installed / "content/galley.catalog"
        wanted = (self.project.packed / "galley.catalog").read_bytes()
        self.assertNotEqual(catalog.read_bytes(), wanted)
        self.game.install(self.installed)  # as a rule within a second, which is "up to date"
        self.assertEqual(catalog.read_bytes(), wanted)

    def test_a_used_module_is_in_place_though_its_folder_is_outside_the_project(self) -> None:
        self.project.write({"light.data": 'type = "Beacon"\nbuoy.mass = 2'})
        self.configure(
            """galley_add_module(buoys SOURCES schema_module.c FOLDER Modules/)
            galley_add_module(lights SOURCES schema_module.c FOLDER Modules USES buoys)
            target_compile_definitions(lights PRIVATE [[SCHEMA="Beacon.fields.buoy = 'Buoy'"]])
            galley_add_content(game PROJECT project MODULES lights)"""
        )
        self.game.build()
        replace_in(self.project.outside / "schema_module.c", "fields.mass", "fields.weight")
        self.assertRegex(self.game.build("game", succeeds=False), r"light\.data:2:\d+: error")

    def test_strict_fails_the_build_on_a_warning(self) -> None:
        self.project.write({"a_mask.png": picture()})  # which loses its colour
        self.configure("galley_add_content(game PROJECT project STRICT)")
        self.assertIn("a_mask.png: warning", self.game.build(succeeds=False))
        self.configure("galley_add_content(game PROJECT project)")
        self.assertIn("a_mask.png: warning", self.game.build())

    def test_a_wrong_call_is_explained(self) -> None:
        older = self.project.outside / "older"
        older.write_text("#!/bin/sh\necho galley 0.0.9")
        older.chmod(0o755)
        call = "\ngalley_add_content(game PROJECT project)"
        for lines, said in [
            ("galley_add_content(gam PROJECT project)", "the game's target first, not 'gam'"),
            ("galley_add_content(game)", "needs PROJECT"),
            ("galley_add_content(game PROJECT .)", "no galley.toml in"),
            ("galley_add_content(game PROJECT project MODULE a)", "does not take 'MODULE'"),
            ("galley_add_content(game PROJECT project MODULES a)", "'a' is no target"),
            ("galley_add_content(game PROJECT project MODULES game)", "is no shared library"),
            ("set(GALLEY_VARIANT editor)" + call, "client or server, not 'editor'"),
            (f"set(GALLEY_PROGRAM {older})" + call, "older is 'galley 0.0.9'"),
            (f"set(GALLEY_PROGRAM {older}-gone)" + call, "older-gone does not run"),
            ("galley_add_plugin(tide)", "'tide' needs SOURCES"),
            ("find_package(Galley REQUIRED COMPONENTS scene opus sails)", "no Galley::sails"),
            ("find_package(Galley 9 REQUIRED)", 'compatible with requested version "9"'),
        ]:
            with self.subTest(lines):
                self.assertIn(said, self.configure(lines, succeeds=False))


if __name__ == "__main__":
    main()
