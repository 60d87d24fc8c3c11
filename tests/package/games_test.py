"""What `galley new` writes, built by Debian's GCC 12 through find_package and FetchContent; and the
game that the tutorial makes of it."""

import functools
import itertools
import json
import os
import re
import shutil
import sys
import time
import unittest
from pathlib import Path

from PIL import Image, ImageGrab
from reader import Reader
from sdk import ROOT, Build, replace_in, run, scratch_folder, snapshot_url, unpacked_sdk
from support.display import display
from support.galley import Project, ProjectTest, main, paths, wait_until
from support.samples import copy_harbor
from support.shaders import vulkan_environment

sdk = functools.cache(unpacked_sdk)

FETCH = """include(FetchContent)
FetchContent_Declare(Galley GIT_REPOSITORY {url} GIT_TAG snapshot SOURCE_DIR "{sources}")
FetchContent_MakeAvailable(Galley)"""

EXAMPLES = """cmake_minimum_required(VERSION 3.25)
project(examples LANGUAGES C) # Galley brings C++ along
find_package(Galley REQUIRED COMPONENTS scene opus)
add_compile_options(-Wno-missing-field-initializers)
add_executable(harbor harbor/harbor.cpp)
target_link_libraries(harbor PRIVATE Galley::scene)
add_executable(sound_to_wav sound/sound_to_wav.cpp)
target_link_libraries(sound_to_wav PRIVATE Galley::runtime Galley::opus)
add_executable(describe c/describe.c)
target_link_libraries(describe PRIVATE Galley::c)
"""
HORN = "assets:/Game/Sounds/horn"


def galley(*arguments: object, **options: object) -> str:
    return run(sdk() / "bin/galley", *arguments, **options)


def new_game(folder: Path) -> Build:
    galley("new", "project", folder)
    return Build(folder, folder.with_name(f"{folder.name}-build"))


def value_of(project: Path, source: str) -> object:
    return json.loads(galley("inspect", source, "--json", cwd=project))["value"]


class Games(unittest.TestCase):
    def check_installed(self, game: Build, name: str, greeting: str) -> None:
        """With the project and its cooked tree gone."""
        prefix = game.folder.with_name("installed")
        game.install(prefix)
        shutil.rmtree(game.source)
        self.assertEqual(run(prefix / name), greeting)
        self.assertEqual(run(name, env={"PATH": str(prefix)}), greeting)
        shutil.copy(sdk() / "lib/galley/sdk/lib/libzstd.so.1", prefix)
        self.assertIn(f"{prefix}/libzstd.so.1", run("ldd", prefix / name))

    def test_a_new_project_with_a_new_plugin_finds_the_sdk(self) -> None:
        game = new_game(sdk().parent / "Night Ferry")
        galley("new", "plugin", "ship_log", "--extension", "voyage", cwd=game.source)
        (game.source / "content/first.voyage").write_bytes(b"# Monday\r\nsail\r\n\r\nfog\r\n")
        game.configure(PATH=f"{sdk()}/bin:{os.defpath}")
        rules = (game.folder / "build.ninja").read_text()
        self.assertNotIn(f"{ROOT}/", rules)
        self.assertIn("our sdk/lib/galley/sdk/lib/libzstd.so", rules)

        self.assertNotIn("warning", game.build("night_ferry"))
        self.assertEqual(run(game.folder / "night_ferry"), "night_ferry: 3 lives\n")
        self.assertEqual(value_of(game.source, "content/first.voyage"), {"lines": ["sail", "fog"]})
        self.assertIn(" 2 up to date", galley("cook", "--strict", cwd=game.source))

        replace_in(game.source / "content/rules.data", "lives = 3", "lives = 300")
        self.assertIn("rules.data:3:9: error: 'lives' must be", game.build(succeeds=False))
        replace_in(game.source / "content/rules.data", "lives = 300", "lives = 9")
        self.check_installed(game, "night_ferry", "night_ferry: 9 lives\n")

    def test_a_new_plugin_builds_on_its_own(self) -> None:
        project = sdk().parent / "art"
        project.mkdir()
        (project / "galley.toml").touch()
        galley("new", "plugin", "verse", cwd=project)
        plugin = Build(project / "Plugins/verse", sdk().parent / "verse-build")
        plugin.configure(f"-DGalley_ROOT={sdk()}")
        plugin.build()
        library = project / "Plugins/verse/verse_plugin.so"
        self.assertRegex(run("readelf", "--string-dump=.comment", library), r"GCC: \(.*\) 12\.")

        (project / "shanty.verse").write_text("; by the crew\n# heave\n")
        (project / "shanty.verse.metadata").write_text('verse.comment = ";"')
        galley("cook", "--strict", cwd=project)
        self.assertEqual(value_of(project, "shanty.verse"), {"lines": ["# heave"]})

    def test_the_other_libraries_need_only_what_the_sdk_brings(self) -> None:
        game = Build(sdk().parent / "examples", sdk().parent / "examples-build")
        shutil.copytree(ROOT / "examples", game.source)
        (game.source / "CMakeLists.txt").write_text(EXAMPLES)
        game.configure(f"-DGalley_ROOT={sdk()}", "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON")
        game.build()
        with Project("galley") as project:
            copy_harbor(project)
            project.pack()
            played = run(game.folder / "harbor", project.packed)
            self.assertIn("The ferry is in", played)
            self.assertEqual(played, run(paths.bin / "harbor", project.packed))
            ferry = run(game.folder / "describe", project.packed, "assets:/Game/Boats/Ferry")
            self.assertIn("base_color: 256x256", ferry)
            theirs, ours = project.outside / "theirs.wav", project.outside / "ours.wav"
            run(game.folder / "sound_to_wav", project.packed, HORN, theirs)
            run(paths.bin / "sound_to_wav", project.packed, HORN, ours)
            self.assertEqual(theirs.read_bytes(), ours.read_bytes())

    def test_a_game_fetches_galley_from_a_git_url(self) -> None:
        if not Path("/usr/include/zstd.h").exists() or not Path("/usr/include/xxhash.h").exists():
            self.skipTest("needs libxxhash-dev and libzstd-dev")
        scratch = scratch_folder()
        game = new_game(scratch / "tug")
        lists = game.source / "CMakeLists.txt"
        (finding,) = (line for line in lists.read_text().splitlines() if "find_package" in line)
        sources = scratch / sdk().name / "share/galley/sdk"  # as the SDK's lie, for ccache's sake
        replace_in(lists, finding, FETCH.format(url=snapshot_url(), sources=sources))

        refusal = game.configure(succeeds=False)
        self.assertIn("needs the program galley, and there is none", refusal)
        self.assertIn("-DGALLEY_PROGRAM=", refusal)
        game.configure(PATH=f"{sdk()}/bin:{os.defpath}")
        game.configure()  # as a build does by itself, perhaps from an editor with another PATH
        self.assertNotIn(f"{sys.prefix}/lib", (game.folder / "build.ninja").read_text())
        game.build()
        self.assertEqual(run(game.folder / "tug"), "tug: 3 lives\n")
        self.check_installed(game, "tug", "tug: 3 lives\n")


GOLD, GREEN = 30, 100  # hues, of 256


def coin_hue(picture: Image.Image) -> int | None:
    """That of the coin on the tutorial's middle platform, where it is before the violet sky."""
    width, height = picture.size
    around = width * 0.48, height * 0.37, width * 0.52, height * 0.42
    texels = picture.crop(around).convert("RGB").convert("HSV").tobytes()
    hues = [hue for hue, saturation, _ in itertools.batched(texels, 3) if saturation > 130]
    return next((each for each in (GOLD, GREEN) if any(abs(hue - each) < 12 for hue in hues)), None)


class Tutorial(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        art = self.corpus("game/kenney-3d-platformer")
        if not all(Path("/usr/include", each).exists() for each in ("SDL2", "vulkan")):
            self.skipTest("needs libsdl2-dev and libvulkan-dev")
        self.screen = self.enterContext(display((320, 180)))
        self.build = Build(sdk().parent / "hop", sdk().parent / "hop-build")
        self.env = self.build.shell_environment(sdk()) | {
            "ART": str(art),
            "DISPLAY": self.screen,
            "VK_DRIVER_FILES": vulkan_environment(self.project)["VK_DRIVER_FILES"],
            "MESA_SHADER_CACHE_DIR": str(paths.bin.parent / "tests/package/shader_cache"),
            "GALLEY_SOCKET_DIR": self.project.env["GALLEY_SOCKET_DIR"],
            "XDG_RUNTIME_DIR": str(self.project.outside),
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        }
        self.reader = self.enterContext(Reader(ROOT / "docs/tutorial.md", sdk().parent, self.env))

    def await_coins(self, hue: int | None) -> None:
        def are_drawn() -> bool:
            time.sleep(0.05)  # the game needs the processor
            return coin_hue(ImageGrab.grab(xdisplay=self.screen)) == hue

        wait_until(are_drawn)

    def test_each_step_does_what_the_page_says(self) -> None:
        reader, hop = self.reader, self.build.source
        reader.follow("galley new")
        self.build.folder.mkdir()  # where it shares objects with the other games
        (hop / "build").symlink_to(self.build.folder)
        reader.follow("--screenshot")
        with Image.open(hop / "island.png") as screenshot:
            self.assertEqual(coin_hue(screenshot), GOLD)

        reader.follow("build/hop &")
        self.await_coins(GOLD)
        run("xdotool", "search", "--name", "Hop", "windowfocus", "keydown", "Right", env=self.env)
        reader.await_lines("score 1")
        run("xdotool", "keyup", "Right", env=self.env)

        reader.follow("#00e040")
        self.await_coins(GREEN)
        reader.follow('s/value="500"')
        self.await_coins(GREEN)
        reader.follow("kill")
        self.await_coins(None)

        with self.subTest("a game whose level leaves the frame out is told what to do"):
            level, preload = (
                hop / "content/island.level",
                '<Preload path="engine:/frames/default.frame"/>',
            )
            replace_in(level, preload, "<!--none-->")
            galley("cook", cwd=hop)
            self.assertIn(preload, run(hop / "build/hop", env=self.env, succeeds=False))
            replace_in(level, "<!--none-->", preload)

        reader.follow("hop_server packed")
        models = re.findall(
            r"Game/models/([\w-]+)#mesh", galley("ls", "--from", "shipped/content", cwd=hop)
        )
        self.assertEqual(set(models), {"character", "coin", "platform-medium"})
        server = galley("ls", "--from", "packed/desktop-server", cwd=hop)
        self.assertEqual(re.findall(r"assets:/Game/(.*)", server), ["island"])

        reader.follow("--apply")
        self.assertLess((hop / "1.1.patch").stat().st_size, 1024)
        galley("verify", "--from", hop / "shipped/content")
        for folder in "cooked", "packed", "content":
            shutil.rmtree(hop / folder)
        reader.follow()
        self.await_coins(GOLD)


if __name__ == "__main__":
    main()
