"""`galley init && galley cook` in folders that were laid out with no thought of Galley."""

import csv
import io

from PIL import Image, ImageChops, ImageStat
from support.galley import ProjectTest, main
from support.samples import copy_sources, picture, stamps

OWN = ("cooked", ".galley")


class ARealGame(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.game = self.corpus("game/kenney-3d-platformer")
        self.files = set(stamps(self.game))
        self.project.remove("galley.toml")
        copy_sources(self.game, self.project.root)
        self.project.run("init")

    def test_from_the_first_cook_to_the_first_edit(self) -> None:
        project, count = self.project, len(self.files)
        sources = stamps(project.root, *OWN)
        self.assertEqual(project.cook("-j1").counts(), {"cooked": count})
        assets = project.assets()
        self.assertEqual({asset["source"] for asset in assets.values()}, self.files)
        tree, written = project.tree(), stamps(project.cooked)
        project.runs()

        with self.subTest("a second cook does nothing"):
            self.assertEqual(project.cook().counts(), {"up_to_date": count})
            self.assertEqual((project.runs(), stamps(project.cooked)), ([], written))

        with self.subTest("a deleted tree is restored"):
            project.remove("cooked")
            self.assertEqual(project.cook().counts(), {"restored": count})
            self.assertEqual(project.runs(), [])
            self.assertTrue(project.tree() == tree)

        with self.subTest("two cores give the bytes of one"):
            project.remove("cooked")
            project.remove(".galley")
            self.assertEqual(project.cook("-j2").counts(), {"cooked": count})
            self.assertTrue(project.tree() == tree)

        with self.subTest("no source is touched"):
            self.assertEqual(stamps(project.root, *OWN), sources)

        with self.subTest("the models have the triangles that another reader counts"):
            with self.corpus("models.tsv").open(encoding="utf-8") as table:
                rows = [
                    row
                    for row in csv.DictReader(table, delimiter="\t")
                    if "kenney-3d" in row["path"]
                ]
            self.assertEqual(len(rows), sum(name.endswith(".glb") for name in self.files))
            for row in rows:
                facts = project.run("inspect", row["path"].split("/", 2)[2])
                self.assertEqual(facts["triangles"], int(row["triangles"]), row["path"])

        with self.subTest("the models' texture looks like its source"):
            name, file = "models/Textures/colormap.png", project.outside / "out.dds"
            project.run("export", name, "-o", file)
            with Image.open(file) as ours, Image.open(self.game / name) as source:
                errors = ImageChops.difference(ours.convert("RGB"), source.convert("RGB"))
            self.assertLess(max(ImageStat.Stat(errors).rms), 2)

        with self.subTest("an edited image cooks alone"):
            written = stamps(project.cooked)
            project.runs()
            project.write({name: picture(side=16)})
            self.assertEqual(project.cook().counts(), {"cooked": 1, "up_to_date": count - 1})
            self.assertEqual(project.runs(), ["texture"])
            changed = {file for file, _ in stamps(project.cooked).items() - written.items()}
            self.assertEqual(changed, {"Game/models/Textures/colormap.cooked", "galley.catalog"})


class AnotherEnginesFolder(ProjectTest):
    program = "galley"

    def test_its_documents_pass_through_and_ours_cook(self) -> None:
        self.project.remove("galley.toml")
        theirs = {
            "door.prefab": "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1 &1\nGameObject:\n",
            "hero.atlas": "\nhero.png\nsize: 64,64\nhead\n  xy: 2, 2\n",
            "web.data": b"UnityWebData1.0\0\x9c\x01\0\0\xff\x07",
            "one.level": b"\x89LVL\x02\0\0\0\x10",
        }
        self.project.write(theirs | {"buoy.prefab": "<Prefab><GameObject/></Prefab>"})
        report = self.project.run("init")
        self.assertEqual(report["raw_extensions"], ["atlas", "data", "level"])
        self.assertEqual(report["raw_files"], ["door.prefab"])
        self.project.cook("--strict")
        types = {name: asset["type"] for name, asset in self.project.assets().items()}
        self.assertEqual(types, dict.fromkeys(theirs, "RAW") | {"buoy": "PFB"})


class AProgrammersFolder(ProjectTest):
    program = "galley"

    def setUp(self) -> None:
        super().setUp()
        self.project.remove("galley.toml")
        self.project.write(
            {
                "art/font.png": picture(1),
                "art/font.fnt": b"BMF\3 glyphs",
                "art/hero.png": picture(2),
                "art/hero.jpg": picture(3, kind="JPEG"),
                "art/hero.psd": b"8BPS layers",
                "art/Thumbs.db": b"thumbnails",
                "levels/one.tmx": "<map/>",
                "src/main.cpp": "int main() {}",
                "src/game.h": "#pragma once",
                "CMakeLists.txt": "project(game)",
                "README.md": "# A game",
                "build/art/hero.png": picture(2),
                "out/debug/CMakeCache.txt": "",
                "out/debug/compile.json": "{}",
                ".git/config": "",
                ".gitignore": "/build/\n",
            }
        )

    def test_only_the_art_is_cooked(self) -> None:
        said = self.project.text("init").out
        for part in (
            ".fnt .tmx",
            "art/hero.jpg is assets:/Game/art/hero.jpg",
            "out/debug/ is skipped",
        ):
            self.assertIn(part, said)
        self.assertEqual(self.project.cook("--strict").counts(), {"cooked": 5})
        self.assertEqual(
            {name: (each["type"], each["source"]) for name, each in self.project.assets().items()},
            {
                "art/font": ("T2D", "art/font.png"),
                "art/font.fnt": ("RAW", "art/font.fnt"),
                "art/hero": ("T2D", "art/hero.png"),
                "art/hero.jpg": ("T2D", "art/hero.jpg"),
                "levels/one.tmx": ("RAW", "levels/one.tmx"),
            },
        )
        self.assertEqual(self.project.payload("art/font.fnt"), b"BMF\3 glyphs")
        ignored = (self.project.root / ".gitignore").read_text().splitlines()
        self.assertLessEqual({"/build/", "/.galley/", "/cooked/"}, set(ignored))

    def test_each_skipped_file_has_its_reason(self) -> None:
        self.project.run("init")
        listed = self.project.run("ls", "--ignored")["ignored"]
        reasons = {each["file"]: each["reason"] for each in listed}
        for file, reason in [
            ("art/hero.psd", "authoring"),
            ("art/Thumbs.db", "system"),
            ("src/main.cpp", "program source"),
            ("CMakeLists.txt", "program source"),
            ("README.md", "no processor"),
            ("build/", "build tree"),
            ("out/debug/", "build tree"),
            (".git/", "hidden"),
        ]:
            self.assertIn(reason, reasons[file])
        self.assertEqual(self.project.cook()["skipped"], {"md": 1})

    def test_in_two_dimensions_pixels_stay_exact(self) -> None:
        self.project.write({"art/button_normal.png": picture(4, side=32)})
        self.project.run("init", "--2d")
        self.project.cook()
        self.assertEqual(self.project.run("inspect", "art/button_normal.png")["mips"], 1)
        self.project.run("export", "art/button_normal.png", "-o", "../out.png")
        with Image.open(self.project.outside / "out.png") as ours:
            source = Image.open(io.BytesIO(picture(4, side=32)))
            self.assertEqual(ours.convert("RGB").tobytes(), source.tobytes())

    def test_a_second_init_changes_nothing(self) -> None:
        self.project.run("init")
        before = stamps(self.project.root)
        self.assertIn("galley.toml exists already", self.project.text("init", status=2).err)
        self.assertEqual(stamps(self.project.root), before)


if __name__ == "__main__":
    main()
