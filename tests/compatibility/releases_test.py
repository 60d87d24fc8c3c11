"""Today's runtime and commands, on what every release has written. If this fails, the content of
someone's game no longer opens: mend the reader, and never the files."""

import shutil
import wave
from pathlib import Path

from freeze import SUMS, current_release, releases, sums_of
from PIL import Image
from support.galley import ProjectTest, main, paths
from support.samples import copy_sources

# The documents that no processor cooks, by the names of their schemas where they have one.
SETTINGS = {
    "project": "galley.toml",
    "sidecar": "*.metadata",
    "types": "*.types",
    "plugin": "plugin.toml",
}


class ReleaseTest(ProjectTest):
    program = "galley"

    def read(self, *arguments: object) -> str:
        return self.project.text(*arguments, executable=paths.bin / "read_release").out

    def install(self, release: Path) -> Path:
        """Its patch lies beside it."""
        shutil.copy(release / "update.patch", self.project.root)
        local = shutil.ignore_patterns("remote")
        return shutil.copytree(release / "pack", self.project.outside / release.name, ignore=local)


class Runtime(ReleaseTest):
    def test_it_reads_each_tree_and_pack(self) -> None:
        for release in releases():
            for form in "tree", "pack":
                self.assertIn("PASSED", self.read(release / form))

    def test_it_applies_each_patch(self) -> None:
        for release in releases():
            install = self.install(release)
            self.assertNotIn("SKIPPED", self.read(install, "update.patch"))
            self.project.text("verify", "--from", install)
            self.assertEqual(len(list((install / "bundles").iterdir())), 3)


class Commands(ReleaseTest):
    def export(self, folder: Path, name: str, extension: str) -> Path:
        file = self.project.outside / f"exported.{extension}"
        self.project.text("export", f"assets:/Game/{name}", "--from", folder, "-o", file)
        return file

    def test_each_release_s_documents_still_mean_the_same(self) -> None:
        for release in releases():
            shutil.rmtree(self.project.root)
            copy_sources(release / "sources", self.project.root)
            self.project.pack()
            self.assertIn("PASSED", self.read(self.project.packed))
            self.project.cook("flag.png", "--target", "mobile")
            self.assertEqual(
                self.project.run("inspect", "flag.png", "--target", "mobile")["width"], 2
            )

    def test_they_read_each_tree_and_pack(self) -> None:
        for folder in (release / form for release in releases() for form in ("tree", "pack")):
            assets = self.project.assets("--from", folder)
            for asset in {asset["type"]: asset for asset in assets.values()}.values():
                shown = self.project.run("inspect", asset["address"], "--from", folder)
                self.assertEqual(shown["type"], asset["type"])
            with Image.open(self.export(folder, "wood", "png")) as wood:
                for ours, given in zip(wood.getpixel((5, 5)), (160, 110, 60)):
                    self.assertAlmostEqual(ours, given, delta=1)
            with wave.open(str(self.export(folder, "bell", "wav"))) as bell:
                self.assertEqual(bell.readframes(2), (1000 << 16).to_bytes(4, "little"))
            remote = self.export(folder, "packs/far.txt", "txt")
            self.assertEqual(remote.read_text(), "far " * 100 + "\n")

    def test_they_verify_each_pack_and_apply_its_patch(self) -> None:
        for release in releases():
            self.assertEqual(
                self.project.run("verify", "--from", release / "pack")["diagnostics"], []
            )
            install = self.install(release)
            self.project.text("patch", "--apply", "update.patch", install)
            changes = self.project.run("diff", release / "pack", install)
            self.assertEqual((changes["added"], changes["changed"], changes["removed"]), (1, 2, 0))


class Fixtures(ReleaseTest):
    def setUp(self) -> None:
        super().setUp()
        self.release = current_release(self.project)
        self.assertIn(self.release, releases(), "run ./dev freeze")
        lines = self.project.text(executable=paths.bin / "list_handlers").out.splitlines()
        self.handlers = {name: rest for name, *rest in (line.split("\t") for line in lines)}

    def test_none_has_changed(self) -> None:
        for release in releases():
            self.assertEqual(sums_of(release), (release / SUMS).read_text())

    def test_each_runtime_type_has_one_and_is_looked_at(self) -> None:
        types = {code for _, codes in self.handlers.values() for code in codes.split()}
        assets = self.project.assets("--from", self.release / "tree").values()
        self.assertEqual({asset["type"] for asset in assets}, types)
        tests = self.read("--gtest_list_tests", "--gtest_filter=Type.*").split()
        self.assertEqual(set(tests) - {"Type."}, types)

    def test_each_kind_of_document_has_one(self) -> None:
        sources = self.release / "sources"
        kinds = {
            name: [f"*.{extension}" for extension in extensions.split()]
            for name, (extensions, _) in self.handlers.items()
        }
        kinds["command"] = ["*.verse"]  # a rule names it
        schemas = self.project.run("schema", "-o", "schemas")["files"]
        kinds = {name: [f"*.{name}"] for name in schemas} | kinds
        kinds |= {name: [pattern] for name, pattern in SETTINGS.items()}
        lacking = [
            name
            for name, patterns in kinds.items()
            if not any(any(sources.rglob(pattern)) for pattern in patterns)
        ]
        self.assertEqual(lacking, [])


if __name__ == "__main__":
    main()
