"""The archive of ./dev package, unpacked elsewhere and used without CMake."""

import functools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from fonts_test import builder, saved
from sdk import ENVIRONMENT, HERE, ROOT, needs, run, scratch_folder, unpacked_sdk
from support.galley import Project, ProjectTest, main, paths, read_tree
from support.manual import broken_links
from support.samples import copy_harbor, copy_sources, picture
from support.shaders import vulkan_environment

sys.path.append(str(ROOT / "scripts"))
from licences import Environment, MissingLicence

sdk = functools.cache(unpacked_sdk)


def hidden(*command: object) -> list[object]:
    """`command` in a mount namespace of its own, with empty folders over all that is ours."""
    covers = (f"mount -t tmpfs none {shlex.quote(str(folder))}" for folder in ours())
    script = " && ".join([*covers, 'exec "$@"'])
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *command]


def ours() -> list[Path]:
    return [paths.bin.parent, ROOT, ENVIRONMENT.resolve()]


def can_hide() -> bool:
    if not shutil.which("unshare"):
        return False
    return subprocess.run(hidden("true"), capture_output=True).returncode == 0


def write_every_kind(project: Project) -> None:
    """The sample game with its plugin, what the worker's other libraries read, and `engine:/`."""
    copy_harbor(project)
    project.write(
        {
            "plain.matinst": 'parent = "engine:/materials/standard.mat"',
            "quay.ttf": saved(builder()),
            "scan.tif": picture(kind="TIFF"),
            "wedge.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
            "flat.frag": "#version 450\nvoid main() { gl_FragDepth = 0.5; }",
        }
    )


class Elsewhere(ProjectTest):
    program = "galley"

    def check_cook_and_pack(self, galley: list[object], **options: object) -> None:
        write_every_kind(self.project)
        for command in ["cook"], ["pack"], ["verify", "--from", self.project.packed]:
            run(*galley, *command, cwd=self.project.root, **options)
        assets = self.project.assets()
        isolated = {"quay", "scan", "wedge", "flat.frag", "Sounds/horn", "Maps/bay"}
        self.assertLessEqual(isolated, set(assets))
        self.assertTrue(any(address.startswith("assets:/Engine/") for address in assets))

        with Project("galley") as own:
            copy_sources(self.project.root, own.root)
            own.pack()
            self.assertEqual(self.project.tree(), own.tree())
            self.assertEqual(read_tree(self.project.packed), read_tree(own.packed))

    def test_it_cooks_and_packs_with_the_checkout_and_the_environment_hidden(self) -> None:
        if not can_hide():
            self.skipTest("this system gives us no mount namespace")
        self.assertEqual(run(*hidden("find", ROOT, ENVIRONMENT.resolve(), "-mindepth", 1)), "")
        self.check_cook_and_pack(hidden(sdk() / "bin/galley"))

    def test_the_loader_takes_nothing_but_glibc_from_outside(self) -> None:
        """The system has some of the same libraries, so hiding ours does not show that."""
        env = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(self.project.outside / "loader")}
        link = self.project.outside / "galley"  # as in someone's ~/.local/bin
        link.symlink_to(sdk() / "bin/galley")
        self.check_cook_and_pack([link], env=env)
        log = "".join(file.read_text() for file in self.project.outside.glob("loader.*"))
        loaded = {Path(path).resolve() for path in re.findall(r"calling init: (.*)", log)}
        self.assertIn(sdk() / "lib/galley/libassimp.so.6", loaded)
        for library in loaded:
            if not library.is_relative_to(sdk()) and not library.is_relative_to(self.project.root):
                self.assertRegex(library.name, r"^(ld|lib(c|m|dl|rt|pthread|resolv))[-.]")

    def test_the_viewer_draws_what_the_builds_does(self) -> None:
        self.project.write({"plain.matinst": 'parent = "engine:/materials/standard.mat"'})
        self.project.cook()
        options = {"cwd": self.project.root, "env": vulkan_environment(self.project)}
        for name, folder in ("theirs", sdk() / "bin"), ("ours", paths.bin):
            run(folder / "galley", "view", "plain.matinst", "--size", "32x32",
                "--screenshot", f"../{name}.png", **options)
        self.assertEqual(*(file.read_bytes() for file in self.project.outside.glob("*.png")))
        self.assertNotRegex(run("ldd", sdk() / "bin/galley"), "vulkan|SDL")
        self.assertNotRegex(run("ldd", sdk() / "bin/galley-viewer"), "Tracy|not found")

    def test_no_file_names_the_checkout_or_the_environment_and_no_link_leads_out(self) -> None:
        # A checkout at /src would be found in many an innocent text.
        named = [paths.bin.parent, ENVIRONMENT.resolve(), *filter(Path.is_dir, ROOT.iterdir())]
        folders = [f"{folder}/".encode() for folder in named]
        for file in sdk().rglob("*"):
            self.assertTrue(file.resolve(strict=True).is_relative_to(sdk()), file)
            content = file.read_bytes() if file.is_file() else b""
            self.assertEqual([folder for folder in folders if folder in content], [], file)

    def test_the_manual_is_whole_and_its_examples_are_as_they_are_kept(self) -> None:
        manual = sdk() / "share/doc/galley"
        self.assertEqual(broken_links(manual), [])
        made = {".galley", "cooked", "packed", "bin"}
        self.assertEqual([each for each in manual.rglob("*") if each.name in made], [])
        self.assertEqual(list(manual.rglob("*.so")), [])

    def test_it_runs_on_glibc_2_28(self) -> None:
        binaries = [*sdk().glob("bin/*"), *sdk().glob("lib/**/*.so*")]
        versions = re.findall(r"Name: GLIBC_2\.(\d+)", run("readelf", "--version-info", *binaries))
        self.assertLessEqual(max(map(int, versions)), 28)

    def test_all_parts_have_one_version(self) -> None:
        version = re.search(r"galley VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
        self.assertEqual(run(sdk() / "bin/galley", "--version"), f"galley {version}\n")
        self.assertEqual(pkg_config("--modversion", "galley", "galley-extension"), [version] * 2)

    def test_the_completions_are_where_shells_look(self) -> None:
        for shell, file in [
            ("bash", "bash-completion/completions/galley"),
            ("zsh", "zsh/site-functions/_galley"),
            ("fish", "fish/vendor_completions.d/galley.fish"),
        ]:
            script = self.project.text("completion", shell).out
            self.assertEqual((sdk() / "share" / file).read_text(), script)


class Licences(unittest.TestCase):
    def test_each_library_has_its_text(self) -> None:
        folder = sdk() / "share/licenses"
        listed = (folder / "README.txt").read_text()
        records = [json.loads(file.read_bytes()) for file in ENVIRONMENT.glob("conda-meta/*.json")]
        owners = {path: record for record in records for path in record["files"]}
        bundled = [file for file in sdk().glob("lib/galley/**/*") if file.is_file()]
        bundled.remove(sdk() / "lib/galley/galley_tracy.so")  # our own
        self.assertGreater(len(bundled), 40)
        for file in bundled:
            path = file.relative_to(sdk() / "lib/galley").as_posix()
            original = ENVIRONMENT / (path[4:] if path.startswith("sdk/") else f"lib/{path}")
            record = owners[original.resolve().relative_to(ENVIRONMENT.resolve()).as_posix()]
            self.assertRegex(listed, rf"\n{record['name']} +{re.escape(record['license'])} ")
            texts = b"".join(filter(None, read_tree(folder / record["name"]).values()))
            self.assertRegex(texts, rb"(?i)copyright|licen[sc]e", record["name"])
            if "LGPL" in record["license"]:
                self.assertRegex(texts, rb"GNU (LESSER|LIBRARY) GENERAL PUBLIC LICENSE")
                self.assertIn(record["name"], (ROOT / "docs/installing.md").read_text())
            if "GCC-exception" in record["license"]:
                self.assertIn(b"GCC RUNTIME LIBRARY EXCEPTION", texts)
                self.assertIn(b"GNU GENERAL PUBLIC LICENSE", texts)
        self.assertEqual((folder / "galley/LICENSE").read_bytes(), (ROOT / "LICENSE").read_bytes())

    def test_only_the_worker_loads_what_is_under_the_lgpl(self) -> None:
        lesser = "sndfile|mpg123|mp3lame"
        self.assertRegex(run("ldd", sdk() / "bin/galley-worker"), lesser)
        self.assertNotRegex(run("ldd", sdk() / "bin/galley", sdk() / "lib/libgalley.so"), lesser)

    def test_a_missing_text_is_an_error(self) -> None:
        prefix = scratch_folder()
        record = {"name": "libquay", "files": [], "link": {"source": str(prefix / "unpacked")}}
        (prefix / "conda-meta").mkdir()
        (prefix / "conda-meta/libquay.json").write_text(json.dumps(record))
        environment = Environment(prefix)
        with self.assertRaisesRegex(MissingLicence, "stray.so is of no package"):
            environment.owner_of(prefix / "lib/stray.so")
        with self.assertRaisesRegex(MissingLicence, "unpacked, which is gone"):
            environment.texts("libquay")
        (prefix / "unpacked/info/licenses").mkdir(parents=True)
        with self.assertRaisesRegex(MissingLicence, "libquay has no licence text"):
            environment.texts("libquay")
        (prefix / "unpacked/info/licenses/COPYING").write_text("terms")
        self.assertEqual(environment.texts("libquay"), {"COPYING": b"terms"})


def pkg_config(*arguments: str) -> list[str]:
    env = {"PKG_CONFIG_LIBDIR": str(sdk() / "lib/pkgconfig"), "PATH": os.environ["PATH"]}
    return shlex.split(run("pkg-config", *arguments, env=env))


class PkgConfig(ProjectTest):
    program = "galley"

    def setUp(self) -> None:
        super().setUp()
        needs("gcc-12", "g++-12")
        self.project.program = sdk() / "bin/galley"

    def test_a_game_in_c_loads_a_pack_beside_an_older_cxx_library(self) -> None:
        copy_sources(ROOT / "examples/opengl", self.project.root)
        self.project.pack()
        game = self.project.outside / "describe"
        flags = [*pkg_config("--cflags", "--libs", "galley"), f"-Wl,-rpath,{sdk()}/lib"]
        run("gcc-12", ROOT / "examples/c/describe.c", *flags, "-o", game)
        older = run("g++-12", "-print-file-name=libstdc++.so").strip()
        for env in {}, {"LD_PRELOAD": older}:
            said = run(game, self.project.packed, "assets:/Game/Koi", env=env)
            self.assertIn("base_color: 256x256", said)

    def test_a_plugin_in_c_cooks(self) -> None:
        plugin = 'library = "shout"\nextensions = ["say"]'
        self.project.write({"Plugins/shout/plugin.toml": plugin, "hail.say": "Ship ahoy!"})
        library = self.project.root / "Plugins/shout/shout.so"
        flags = pkg_config("--cflags", "--libs", "galley-extension")
        run("gcc-12", "-shared", HERE / "shout.c", *flags, "-o", library)
        self.project.cook("--strict")
        self.assertEqual(self.project.payload("hail"), b"SHIP AHOY!")


if __name__ == "__main__":
    main()
