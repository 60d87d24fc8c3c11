"""Cooks copies of examples/harbor, as it is and as people would spoil it, and runs its game."""

import io
import itertools
import json
import shutil
import subprocess
from base64 import b64encode
from pathlib import Path

from PIL import Image
from support.galley import main
from support.samples import HARBOR, HarborTest, picture


class TheGame(HarborTest):
    with_scenes = True

    def play(self) -> subprocess.CompletedProcess[str]:
        command = [self.project.program.with_name("harbor"), self.project.cooked]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    def test_the_game_loads_what_was_cooked(self) -> None:
        self.assertIn("never cooked", self.play().stderr)
        self.assertEqual(self.project.cook()["diagnostics"], [])
        game = self.play()
        self.assertEqual(game.returncode, 0, game.stderr)
        for part in "14 m", "Starboard buoy: 144 triangles, mirrored", "256x256 bc7 with 9 mips":
            self.assertIn(part, game.stdout)
        self.assertIn("a 24x17 flag from an atlas of 5 sprites", game.stdout)
        self.assertIn("40 kg of tea, with a lantern\n  40 kg of gunpowder\n", game.stdout)

    def test_a_repainted_image_cooks_alone(self) -> None:
        self.project.cook()
        Image.new("RGB", (64, 64), "teal").save(self.project.root / "Textures/planks.png")
        self.assertEqual(self.project.cook()["cooked"], 1)
        self.assertIn("64x64", self.play().stdout)


class Harbor(HarborTest):
    def pier(self) -> dict[str, str]:
        assets = self.project.run("ls", "Props/Pier.gltf")["assets"]
        return {each["address"]: each["hash"] for each in assets}

    def line_of(self, diagnostic: dict) -> str:
        lines = (self.project.root / diagnostic["file"]).read_text().splitlines()
        return lines[diagnostic["line"] - 1]

    def respell(self, old: str, new: str) -> None:
        """Writes the pier with one of its JSON strings replaced."""
        text = (HARBOR / "Props/Pier.gltf").read_text()
        self.assertIn(f'"{old}"', text)
        self.project.write({"Props/Pier.gltf": text.replace(f'"{old}"', json.dumps(new))})

    def test_paths_from_windows_give_the_same_bytes_and_a_warning(self) -> None:
        shutil.copy(HARBOR / "Textures/planks.png", self.project.root / "Props/boards.png")
        planks = "../Textures/planks.png"
        for old, clean, written in [
            (planks, planks, r"..\Textures\planks.png"),
            (planks, planks, "../textures/PLANKS.PNG"),
            (planks, "boards.png", r"C:\Users\art\Desktop\boards.png"),
            (planks, "boards.png", "file:///C:/Users/art/My%20Maps/Boards.png"),
            ("Pier.bin", "Pier.bin", r".\pier.BIN"),
        ]:
            with self.subTest(written):
                self.respell(old, clean)
                self.assertEqual(self.project.cook()["diagnostics"], [])
                expected = self.pier()
                self.respell(old, written)
                [warning] = self.project.cook()["diagnostics"]
                self.assertEqual(warning["severity"], "warning")
                self.assertIn(json.dumps(written), self.line_of(warning))
                self.assertIn(Path(clean).name, warning["message"])
                self.assertEqual(self.pier(), expected)

    def test_a_composed_path_finds_a_decomposed_name(self) -> None:
        shutil.copy(HARBOR / "Textures/planks.png", self.project.root / "Props/jete\u0301e.png")
        self.respell("../Textures/planks.png", "jet\u00e9e.png")
        self.assertEqual(self.project.cook()["diagnostics"], [])

    def test_parts_of_one_name_or_none_keep_their_addresses_in_any_order(self) -> None:
        gltf = json.loads((HARBOR / "Props/Pier.gltf").read_text())
        images = [
            {"name": name, "uri": f"data:image/png;base64,{b64encode(picture(seed)).decode()}"}
            for seed, name in enumerate(("Wood", "wood"))
        ]
        parts = [part for mesh in gltf["meshes"] for part in mesh["primitives"]]
        meshes = [{"name": "Post", "primitives": [part]} for part in parts[:2]]
        meshes += [{"primitives": [part]} for part in parts[:2]]

        def cook(order: int) -> dict[str, str]:
            gltf["images"], gltf["meshes"] = images[::order], meshes[::order]
            gltf["textures"] = [{"source": n} for n in range(2)[::order]]
            gltf["nodes"] = [{"name": f"n{i}", "mesh": n} for i, n in enumerate(range(4)[::order])]
            gltf["scenes"] = [{"nodes": [0, 1, 2, 3]}]
            self.project.write({"Props/Pier.gltf": json.dumps(gltf)})
            self.project.cook("--strict")
            return {name: hash for name, hash in self.pier().items() if "#" in name}

        fragments = cook(1)
        self.assertEqual(len({name.lower() for name in fragments}), 2 + 4 + len(gltf["materials"]))
        self.assertEqual(cook(-1), fragments)

    def test_small_files_with_large_images_wait_for_their_memory(self) -> None:
        model = json.loads((HARBOR / "Props/Pier.gltf").read_text())
        for n in range(4):
            file = io.BytesIO()
            Image.new("RGB", (1024, 1024), (n, 0, 0)).save(file, "PNG")
            uri = "data:image/png;base64," + b64encode(file.getvalue()).decode()
            model["images"] = [{"uri": uri} for _ in model["images"]]
            self.project.write({f"Props/flat{n}.gltf": json.dumps(model)})
        self.project.write({"galley.toml": '[limits]\nmemory = "16 MiB"'})
        trace = self.project.outside / "trace.json"
        self.project.cook("game:/Props/flat*", "-j4", "--trace", trace)
        events = json.loads(trace.read_text())["traceEvents"]
        spans = sorted((e["ts"], e["ts"] + e["dur"]) for e in events if "flat" in e["name"])
        self.assertEqual(len(spans), 4)
        for (_, end), (start, _) in itertools.pairwise(spans):
            self.assertLessEqual(end, start)

    def test_a_missing_image_is_an_error_at_a_model_that_stays(self) -> None:
        self.respell("../Textures/planks.png", "gone.png")
        [error] = self.project.cook(status=1)["diagnostics"]
        self.assertEqual(error["file"], "Props/Pier.gltf")
        self.assertIn("gone", error["message"])
        self.assertIn("gone.png", self.line_of(error))
        self.assertIn("assets:/Game/Props/Pier", self.pier())

    def test_an_image_that_is_passed_through_raw_is_no_texture(self) -> None:
        self.project.write(
            {"Props/oak.tga": "pixels", "Props/oak.tga.metadata": 'processor = "raw"'}
        )
        self.respell("../Textures/planks.png", "oak.tga")
        [(file, message)] = self.project.cook(status=1).messages("error")
        self.assertEqual(file, "Props/Pier.gltf")
        self.assertIn("game:/Props/oak.tga in the role 'color', which the processor 'raw'", message)

    def test_a_broken_model_is_named_with_its_line_and_the_rest_is_cooked(self) -> None:
        self.respell("Pier.bin", "gone.bin")
        [error] = self.project.cook(status=1)["diagnostics"]
        self.assertEqual(error["file"], "Props/Pier.gltf")
        self.assertIn("gone.bin", self.line_of(error))
        self.assertIn("buffers[0].uri", error["message"])
        self.assertEqual(self.pier(), {})
        self.assertIn("Boats/Ferry", self.project.assets())


if __name__ == "__main__":
    main()
