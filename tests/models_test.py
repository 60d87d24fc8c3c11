"""Cooks glTF files: examples/harbor, as it is and as people would spoil it, and the corpus."""

import csv
import io
import itertools
import json
import shutil
import struct
import subprocess
from base64 import b64encode
from pathlib import Path

from PIL import Image
from support.galley import ProjectTest, main
from support.samples import HARBOR, HarborTest, copy_sources, picture


def glb(image: bytes, size: float = 1) -> bytes:
    """A triangle with `image` on it, as the material `Paint`."""
    data = struct.pack("<9f6f", 0, 0, 0, size, 0, 0, 0, size, 0, 0, 0, 1, 0, 0, 1) + image
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}
    floats = {"bufferView": 0, "componentType": 5126, "count": 3}
    gltf = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"name": "Sail", "primitives": [primitive]}],
        "materials": [{"name": "Paint", "emissiveTexture": {"index": 0}}],
        "textures": [{"source": 0}],
        "images": [{"name": "Livery", "bufferView": 1, "mimeType": "image/png"}],
        "accessors": [floats | {"type": "VEC3"}, floats | {"type": "VEC2", "byteOffset": 36}],
        "bufferViews": [
            {"buffer": 0, "byteLength": 60},
            {"buffer": 0, "byteOffset": 60, "byteLength": len(image)},
        ],
        "buffers": [{"byteLength": len(data)}],
    }
    chunks = b""
    for kind, body, pad in (b"JSON", json.dumps(gltf).encode(), b" "), (b"BIN\0", data, b"\0"):
        body += pad * (-len(body) % 4)
        chunks += struct.pack("<I4s", len(body), kind) + body
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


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
        self.assertIn("The harbor light flashes green every 6 s.", game.stdout)
        self.assertIn("rises 3.5 m, and is high at 05:52 18:17.", game.stdout)
        self.assertIn("10x5 tiles in 2 layers, and marks\n  the berth at 64,32\n", game.stdout)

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
        needed = [asset["dependencies"] for asset in self.project.assets().values()]
        self.assertIn("assets:/Game/Props/jet\u00e9e#role/color", sum(needed, []))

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

    def test_a_missing_image_has_a_placeholder_until_it_is_made(self) -> None:
        self.respell("../Textures/planks.png", "gone.png")
        [warning] = self.project.cook()["diagnostics"]
        self.assertEqual((warning["severity"], warning["file"]), ("warning", "Props/Pier.gltf"))
        self.assertIn("gone.png", warning["message"])
        self.assertIn("gone.png", self.line_of(warning))
        [placeholder] = [address for address in self.pier() if "#texture/" in address]
        self.project.text("export", placeholder, "-o", self.project.outside / "seen.png")
        with Image.open(self.project.outside / "seen.png") as seen:
            colors = {color for _, color in seen.convert("RGB").getcolors()}
        self.assertEqual(colors, {(255, 0, 255), (32, 0, 32)})
        strict = self.project.text("cook", "--strict", status=1)
        self.assertIn("gone.png", strict.err)
        self.assertIn("1 warning (an error under --strict)", strict.out)

        self.project.write({"Props/gone.png": picture()})
        self.assertEqual(self.project.cook("--strict")["cooked"], 2)
        self.assertNotIn(placeholder, self.pier())
        self.assert_equals_clean_cook()

    def test_settings_override_units_and_axes(self) -> None:
        def bounds() -> dict[str, list[float]]:
            self.project.cook("Props/Pier.gltf")
            return self.project.run("inspect", "assets:/Game/Props/Pier")["bounds"]

        (_, low, _), (x, _, z) = bounds().values()
        settings = 'model = {meters_per_unit = 0.5, up = "z"}'
        self.project.write({"Props/Pier.gltf.metadata": settings})
        for ours, expected in zip(bounds()["max"], (x / 2, z / 2, -low / 2), strict=True):
            self.assertAlmostEqual(ours, expected, delta=0.001)

    def test_a_setting_makes_materials_instances_of_another(self) -> None:
        def materials() -> list[dict]:
            self.project.cook("Props/Pier.gltf", "--strict")
            assets = self.project.assets()
            return [each for name, each in assets.items() if "Pier#material/" in name]

        def parents() -> list[bool]:
            return [standard in json.dumps(each["dependencies"]) for each in materials()]

        standard = "assets:/Engine/materials/standard"
        self.assertEqual(set(parents()), {False})
        setting = 'model.material = "engine:/materials/standard.mat"'
        self.project.write({"Props/Pier.gltf.metadata": setting})
        self.assertEqual(set(parents()), {True})
        self.assertIn("Textures/planks#role/color", json.dumps(materials()))

        self.project.write({"Props/Pier.gltf.metadata": 'model.material = "gone.mat"'})
        [(file, message)] = self.project.cook("Props/Pier.gltf", status=1).messages("error")
        self.assertEqual(file, "Props/Pier.gltf")
        self.assertRegex(message, "model.material.*gone.mat")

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


class EmbeddedImages(ProjectTest):
    program = "galley"

    def test_an_image_is_not_encoded_again_for_new_geometry_or_another_model(self) -> None:
        """Only a worker reads TIFF, so a `galley` that has none cannot encode one."""
        image = picture(kind="TIFF")
        self.project.write({"boat.glb": glb(image)})
        self.project.cook()
        before = self.project.assets()
        self.project.program = Path(shutil.copy(self.project.program, self.project.outside))

        self.project.write({"boat.glb": glb(image, 2), "twin.glb": glb(image, 3)})
        self.assertEqual(self.project.cook().counts(), {"cooked": 2})
        after = self.project.assets()
        self.assertNotEqual(after["boat#mesh/Sail"]["hash"], before["boat#mesh/Sail"]["hash"])
        for name in "boat", "twin":
            livery = after[f"{name}#texture/Livery"]
            self.assertEqual(livery["hash"], before["boat#texture/Livery"]["hash"])

        self.project.write({"boat.glb": glb(picture(1, kind="TIFF"), 2)})
        [(_, message)] = self.project.cook(status=1).messages("error")
        self.assertIn("galley-worker", message)


class Corpus(ProjectTest):
    program = "galley"

    def test_every_gltf_file_gives_the_counts_of_the_table(self) -> None:
        with self.corpus("models.tsv").open(encoding="utf-8") as file:
            table = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            rows = [row for row in table if row["format"] in ("gltf", "glb")]
        self.assertGreater(len(rows), 60)
        for folder in "models/gltf", "game/kenney-3d-platformer/models":
            copy_sources(self.corpus(folder), self.project.root / folder)
        rule = '[[rule]]\nmatch = "game:/**"\nkeep_extension = true\ntexture.max_size = 16'
        self.project.write({"galley.toml": rule})

        cook = self.project.cook(*(row["path"] for row in rows))
        for file, message in cook.messages("warning"):
            self.assertRegex(message, "KHR_texture_basisu", file)
        addresses = self.project.assets()
        for row in rows:
            with self.subTest(row["path"]):
                facts = self.project.run("inspect", f"assets:/Game/{row['path']}").json
                facts["triangles"] += facts["dropped_triangles"]
                facts["materials"] = sum(f"{row['path']}#material/" in each for each in addresses)
                keys = "meshes", "triangles", "materials", "skins", "animations"
                self.assertEqual({k: facts[k] for k in keys}, {k: int(row[k]) for k in keys})

    def test_compressed_files_have_the_shape_of_their_plain_twins(self) -> None:
        twins = [
            ("RiggedSimple/glTF-Draco", "RiggedSimple/glTF"),
            ("Box/glTF-Draco", "Box/glTF"),
            ("AnimatedMorphCube/glTF-Quantized", "AnimatedMorphCube/glTF"),
        ]
        for name in itertools.chain(*twins):
            copy_sources(self.corpus(f"models/gltf/features/{name}"), self.project.root / name)
        self.project.cook("--strict")

        def bounds(folder: str) -> list[float]:
            address = f"assets:/Game/{folder}/{folder.partition('/')[0]}"
            box = self.project.run("inspect", address)["bounds"]
            return box["min"] + box["max"]

        for compressed, plain in twins:
            for ours, theirs in zip(bounds(compressed), bounds(plain), strict=True):
                self.assertAlmostEqual(ours, theirs, delta=0.01, msg=compressed)


if __name__ == "__main__":
    main()
