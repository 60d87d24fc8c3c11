"""Exports models, and holds the files to Khronos's validator, gltfpack and a reader of our own."""

import csv
import io
import itertools
import json
import math
import os
import random
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from PIL import Image
from support.galley import Project, ProjectTest, main, paths
from support.gltf_scene import Gltf, gltf_text, strays
from support.samples import copy_sources, picture

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
VALIDATOR = CACHE / "galley/node/node_modules/gltf-validator"
ERROR = 0.001  # the default of `animation.error`

RULE = '[[rule]]\nmatch = "game:/**"\n'
FLOATS = 'mesh.layout.preset = "float"\n'
EXACT = RULE + FLOATS
TRIANGLE = {"POSITION": ("VEC3", "f", [0, 0, 0, 1, 0, 0, 0, 1, 0])}
UVS = {"TEXCOORD_0": ("VEC2", "f", [0, 0, 1, 0, 0, 1])}


def export(project: Project, name: str, file: str = "out.glb") -> Path:
    project.text("export", name, "-o", project.outside / file)
    return project.outside / file


def swaps_of(file: Gltf) -> set[tuple[str, int, int, str]]:
    """The name of a variant, a mesh, a primitive, and the name of the material that it gets."""
    extension = "KHR_materials_variants"
    names = [each["name"] for each in file["extensions"][extension]["variants"]]
    return {
        (names[variant], i, k, file["materials"][mapping["material"]]["name"])
        for i, mesh in enumerate(file["meshes"])
        for k, primitive in enumerate(mesh["primitives"])
        for mapping in primitive.get("extensions", {}).get(extension, {}).get("mappings", [])
        for variant in mapping["variants"]
    }


class ExportTest(ProjectTest):
    program = "galley"

    def validator_errors(self, *files: Path) -> dict[str, list[str]]:
        if not shutil.which("node") or not VALIDATOR.exists():
            self.skipTest(f"no node, or no {VALIDATOR}; .ci/run shows how to install it")
        command = ["node", Path(__file__).parent / "support/validate_gltf.js", VALIDATOR, *files]
        found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        self.assertEqual(len(found), len(files))
        return {file: errors for file, errors in found.items() if errors}

    def assert_same_poses(self, source: Gltf, copy: Gltf, distance: float, samples: int) -> None:
        """At keys and between them, of every clip."""
        self.assertEqual(len(copy["animations"]), len(source["animations"]))
        chance = random.Random(1)
        for clip in range(len(source["animations"])):
            keys = source.times(clip)
            self.assertEqual(copy.times(clip)[-1], keys[-1])
            between = [chance.uniform(0, keys[-1]) for _ in range(samples)]
            for time in [chance.choice(keys), *between]:
                ours, theirs = copy.vertices(clip, time), source.vertices(clip, time)
                self.assertEqual(strays(ours, theirs, distance), [], (clip, time))
                self.assertEqual(strays(theirs, ours, distance), [], (clip, time))


class Samples(ExportTest):
    """Whatever a test exports goes to the validator after the test's own checks."""

    def cooked(self, settings: str = EXACT, **lists: Any) -> Gltf:
        """The export of a model that, unless `lists` says otherwise, places one triangle."""
        plain = {"meshes": [{"primitives": [{"attributes": TRIANGLE}]}], "nodes": [{"mesh": 0}]}
        text = gltf_text(**plain | {"scenes": [{"nodes": [0]}]} | lists)
        self.project.write({"galley.toml": settings, "model.gltf": text})
        self.project.cook()
        self.source = Gltf(self.project.root / "model.gltf")
        return Gltf(export(self.project, "model.gltf"))

    def assert_valid(self) -> None:
        self.assertEqual(self.validator_errors(*self.project.outside.glob("*.glb")), {})

    def textured(self, material: dict, attributes: dict = UVS, **lists: Any) -> Gltf:
        primitive = {"attributes": TRIANGLE | attributes, "material": 0}
        textures = {"images": [{"uri": "map.png"}], "textures": [{"source": 0}]}
        meshes = [{"primitives": [primitive]}]
        return self.cooked(materials=[material], meshes=meshes, **textures | lists)

    def image(self, file: Gltf, use: dict) -> Image.Image:
        image = file["images"][file["textures"][use["index"]]["source"]]
        return Image.open(io.BytesIO(file.view(image["bufferView"]))).convert("RGBA")

    def test_the_validator_finds_a_fault(self) -> None:
        self.cooked()
        file = self.project.outside / "out.glb"
        file.write_bytes(file.read_bytes().replace(b'"mesh":0', b'"mesh":7'))
        self.assertIn("UNRESOLVED_REFERENCE", self.validator_errors(file)[str(file)][0])

    def test_scenes_cameras_and_lights_come_back(self) -> None:
        cameras = [
            {"type": "perspective", "perspective": {"yfov": 0.75, "znear": 0.5, "aspectRatio": 2}},
            {"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 2, "znear": 0, "zfar": 9}},
        ]
        cone = {"innerConeAngle": 0.25, "outerConeAngle": 0.5}
        spot = {"type": "spot", "color": [1, 0.5, 0], "intensity": 8, "range": 3, "spot": cone}
        lights = {"KHR_lights_punctual": {"lights": [spot]}}
        nodes = [
            {"name": 'a "boat"', "mesh": 0, "scale": [-1, 2, 1], "children": [1]},
            {"camera": 0, "translation": [0, 0, 5], "rotation": [0, 1, 0, 0]},
            {"camera": 1, "extensions": {"KHR_lights_punctual": {"light": 0}}},
        ]
        scenes = [{"name": "day", "nodes": [0]}, {"name": "night", "nodes": [0, 2]}, {}]
        file = self.cooked(nodes=nodes, scenes=scenes, cameras=cameras, extensions=lights)
        for key in "nodes", "scenes", "cameras", "extensions":
            self.assertEqual(file[key], self.source[key])
        self.assert_valid()

    def test_each_topology_comes_back_and_a_mesh_exports_alone(self) -> None:
        flat = {"POSITION": ("VEC3", "f", [0] * 9)}
        primitives = [{"attributes": TRIANGLE, "mode": mode} for mode in (0, 2, 5)]
        meshes = [{"name": "All", "primitives": primitives}, {"primitives": [{"attributes": flat}]}]
        model = self.cooked(meshes=meshes, nodes=[{"mesh": 0, "children": [1]}, {"mesh": 1}])
        mesh = Gltf(export(self.project, "assets:/Game/model#mesh/All", "mesh.glb"))
        for file in model, mesh:
            [drawn] = [each["primitives"] for each in file["meshes"]]
            found = [(each["mode"], len(file.accessor(each["indices"]))) for each in drawn]
            self.assertEqual(found, [(0, 3), (1, 6), (4, 3)])
            self.assertEqual(file.triangles(), [((0, 0, 0), (1, 0, 0), (0, 1, 0))])
        self.assert_valid()

    def test_a_material_comes_back_with_its_sampler_and_transform(self) -> None:
        self.project.write({"map.png": picture(side=2)})
        transform = {"offset": [0.5, 0], "rotation": 0.25, "scale": [2, 3]}
        use = {"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": transform}}
        pbr = {"baseColorFactor": [1, 0.5, 0, 1], "roughnessFactor": 0.5, "baseColorTexture": use}
        material = {"name": "Paint", "pbrMetallicRoughness": pbr, "emissiveFactor": [0, 1, 0]}
        material |= {"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": True}
        sampler = {"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648}
        textures = [{"source": 0, "sampler": 0}]
        file = self.textured(material, {}, samplers=[sampler], textures=textures)
        self.assertEqual((file["materials"], file["samplers"]), ([material], [sampler]))
        original = Image.open(self.project.root / "map.png").convert("RGBA")
        self.assertEqual(self.image(file, use).tobytes(), original.tobytes())
        self.assert_valid()  # though the mesh has no UVs

    def test_the_extensions_of_a_material_come_back(self) -> None:
        self.project.write({"map.png": picture()})
        coat = {"clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.25}
        extensions = {
            "KHR_materials_clearcoat": coat | {"clearcoatNormalTexture": {"index": 0, "scale": 2}},
            "KHR_materials_emissive_strength": {"emissiveStrength": 8},
            "KHR_materials_sheen": {"sheenColorFactor": [1, 0, 0.5], "sheenRoughnessFactor": 1},
        }
        material = {"normalTexture": {"index": 0}, "emissiveFactor": [1, 1, 0]}
        file = self.textured(material | {"extensions": extensions})
        self.assertEqual(file["materials"][0]["extensions"], extensions)
        self.assert_valid()

    def test_an_instance_of_a_material_gives_its_values(self) -> None:
        self.project.write({"map.png": picture(side=2)})
        use = {"index": 0}
        pbr = {"baseColorFactor": [1, 0.5, 0, 1], "metallicFactor": 0, "baseColorTexture": use}
        mapping = EXACT + 'model.material = "engine:/materials/standard.mat"'
        file = self.textured({"name": "Paint", "pbrMetallicRoughness": pbr}, settings=mapping)
        cooked = self.project.run("inspect", "assets:/Game/model#material/Paint")
        self.assertIn("standard", cooked["material"])
        found = file["materials"][0]["pbrMetallicRoughness"]
        fallback = self.image(file, found.pop("metallicRoughnessTexture"))
        self.assertEqual((found, fallback.getpixel((0, 0))), (pbr, (255, 255, 255, 255)))
        self.assertEqual(self.image(file, use).size, (2, 2))
        self.assert_valid()

    def test_a_normal_map_gets_its_third_channel_back(self) -> None:
        Image.new("RGB", (64, 64), (204, 128, 229)).save(self.project.root / "map.png")
        file = self.textured({"normalTexture": {"index": 0, "scale": 2}})
        cooked = self.project.run("inspect", "assets:/Game/map#role/normal")
        self.assertEqual(cooked["format"], "bc5")
        use = file["materials"][0]["normalTexture"]
        self.assertEqual(use["scale"], 2)
        self.assertLess(math.dist(self.image(file, use).getpixel((9, 9)), (204, 128, 229, 255)), 2)
        self.assert_valid()

    def test_premultiplied_colour_is_made_straight(self) -> None:
        Image.new("RGBA", (2, 2), (200, 100, 50, 128)).save(self.project.root / "map.png")
        self.project.write({"map.png.metadata": 'texture.alpha = "premultiply"'})
        use = {"index": 0}
        file = self.textured({"pbrMetallicRoughness": {"baseColorTexture": use}})
        self.assertLess(math.dist(self.image(file, use).getpixel((0, 0)), (200, 100, 50, 128)), 3)

    def test_cubic_weights_and_half_a_turn_keep_their_course(self) -> None:
        moves = [0, 0, 1] + [0] * 6, [0] * 6 + [0, 0, 1]
        targets = [{"POSITION": ("VEC3", "f", move)} for move in moves]
        times = [i / 8 for i in range(17)]
        slopes = [(3 * math.cos(3 * t), 0.5 * math.cos(t / 2)) for t in times]
        values = [(math.sin(3 * t), math.sin(t / 2)) for t in times]
        weights = [x for s, v in zip(slopes, values) for x in (*s, *v, *s)]
        turns = [0.6, 0, 0, 0.8, -0.8, 0, 0, 0.6]
        cubic = {"interpolation": "CUBICSPLINE"}
        samplers = [
            {"input": ("SCALAR", "f", times), "output": ("SCALAR", "f", weights)} | cubic,
            {"input": ("SCALAR", "f", [0, 2]), "output": ("VEC4", "f", turns)},
        ]
        channels = [
            {"sampler": i, "target": {"node": 0, "path": path}}
            for i, path in enumerate(["weights", "rotation"])
        ]
        file = self.cooked(
            meshes=[{"primitives": [{"attributes": TRIANGLE, "targets": targets}]}],
            animations=[{"name": "Wave", "channels": channels, "samplers": samplers}],
        )
        facts = self.project.run("inspect", "assets:/Game/model#animation/Wave").json
        self.assertEqual((facts["duration"], facts["tracks"], facts["source_keys"]), (2, 3, 36))
        self.assertLess(facts["keys"], 26)
        self.assertEqual(list(facts["settings"]), ["animation", "model"])
        self.assert_same_poses(self.source, file, facts["error"] + facts["weight_error"] + 1e-6, 99)
        self.assert_valid()

    def test_morphs_of_uvs_and_colours_come_back_on_their_vertices(self) -> None:
        """A quad in six corners, whose copies of (1, 0, 0) differ only in what a target adds."""
        chance = random.Random(2)

        def drawn(width: int, low: float, high: float) -> tuple:
            rows = [[chance.uniform(low, high) for _ in range(width)] for _ in range(4)]
            return (f"VEC{width}", "f", [x for i in (0, 1, 2, 2, 1, 3) for x in rows[i]])

        corners = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0]
        attributes = {"POSITION": ("VEC3", "f", corners), "COLOR_0": drawn(4, 0, 1)}
        attributes |= {"TEXCOORD_0": drawn(2, 0, 1), "TEXCOORD_1": drawn(2, 0, 1)}
        targets = [
            {"TEXCOORD_1": drawn(2, -1, 1), "COLOR_0": drawn(3, -1, 1)},
            {"TEXCOORD_0": drawn(2, -40, 40), "COLOR_0": drawn(4, -2, 2)},
        ]
        targets[0]["TEXCOORD_1"][2][8] += 0.5
        meshes = [{"name": "Flag", "primitives": [{"attributes": attributes, "targets": targets}]}]

        def blended(file: Gltf, name: str, weight: float) -> list:
            """At each corner, with the weights `weight` and 1 - `weight`, sorted by triangle."""
            [primitive] = file["meshes"][0]["primitives"]
            order = file.accessor(primitive["indices"]) if "indices" in primitive else None
            order = [i for (i,) in order] if order else range(6)
            points = file.accessor(primitive["attributes"]["POSITION"])
            values = [list(each) for each in file.accessor(primitive["attributes"][name])]
            for target, share in zip(primitive["targets"], (weight, 1 - weight)):
                deltas = file.accessor(target[name]) if name in target else []
                for value, delta in zip(values, deltas):
                    value[: len(delta)] = [x + share * d for x, d in zip(value, delta)]
            triangles = [sorted((points[i], values[i]) for i in order[k : k + 3]) for k in (0, 3)]
            return [value for triangle in sorted(triangles) for _, value in triangle]

        for settings, uv_error, color_error in (EXACT, 0, 0), (RULE, 0.0001, 0.004):
            file = self.cooked(settings, meshes=meshes)
            allowed = {"TEXCOORD_0": uv_error, "TEXCOORD_1": uv_error, "COLOR_0": color_error}
            for name, weight in itertools.product(allowed, (0, 0.25, 1)):
                pairs = zip(blended(file, name, weight), blended(self.source, name, weight))
                self.assertLessEqual(max(math.dist(*each) for each in pairs), 2 * allowed[name])
            self.assert_valid()
        self.assertEqual(self.project.cook()["diagnostics"], [])
        facts = self.project.run("inspect", "assets:/Game/model#mesh/Flag")
        self.assertEqual(facts["vertices"], 5)
        self.assertEqual(
            [each["attributes"] for each in facts["morph_targets"]],
            [{"uv1": "unorm16x2", "color0": "snorm16x4"}, {"uv0": "float2", "color0": "float4"}],
        )

    def test_material_variants_come_back_and_the_mesh_serves_them_all(self) -> None:
        def variants(**content: list) -> dict:
            return {"KHR_materials_variants": content}

        def mapped(*mappings: tuple[int, list[int]]) -> dict:
            listed = [{"material": material, "variants": each} for material, each in mappings]
            return {"attributes": TRIANGLE | UVS, "extensions": variants(mappings=listed)}

        self.project.write({"map.png": picture()})
        rope = {"name": "Rope", "normalTexture": {"index": 0}}
        names = ["Day", "", "Night", "Unused"]
        hull = [{"attributes": TRIANGLE}, mapped((2, [0, 2]), (1, [1])) | {"material": 0}]
        lists = {
            "images": [{"uri": "map.png"}],
            "textures": [{"source": 0}],
            "materials": [{"name": "Tar"}, rope, {"name": "Red"}],
            "meshes": [{"name": "Hull", "primitives": hull}, {"primitives": [mapped((0, [2]))]}],
            "extensions": variants(variants=[{"name": name} for name in names]),
        }
        file = self.cooked(EXACT + "mesh.layout.keep_unused = false", **lists)
        self.assertEqual(swaps_of(file), swaps_of(self.source))
        self.assertEqual(len(swaps_of(file)), 4)
        self.assertIn("TANGENT", file["meshes"][0]["primitives"][1]["attributes"])
        self.assert_valid()
        facts = self.project.run("inspect", "model.gltf")
        self.assertEqual(facts["material_variants"], names)
        needed = self.project.assets()["model"]["dependencies"]
        self.assertIn("assets:/Game/model#material/Red", needed)

        for wrong, message in [
            (mapped((0, [4])), "there is no variants[4]"),
            (mapped((3, [0])), "there is no materials[3]"),
            (mapped((0, [1]), (1, [1])), "variants[1] is named twice"),
        ]:
            text = gltf_text(**lists | {"meshes": [{"primitives": [wrong]}]})
            self.project.write({"model.gltf": text})
            self.assertIn(message, self.project.cook(status=1).messages("error")[0][1])

    def test_a_skin_that_gltf_forbids_is_mended(self) -> None:
        """Its joints are in two trees, and a vertex names one twice."""
        influences = {
            "JOINTS_0": ("VEC4", "B", [0, 0, 1, 1] * 3),
            "WEIGHTS_0": ("VEC4", "f", [0.25, 0.25, 0.5, 0] * 3),
        }
        file = self.cooked(
            meshes=[{"primitives": [{"attributes": TRIANGLE | influences}]}],
            nodes=[{"mesh": 0, "skin": 0}, {"translation": [2, 0, 0]}, {"translation": [0, 4, 0]}],
            skins=[{"joints": [1, 2]}],
            scenes=[{"nodes": [0, 1, 2]}],
        )
        self.assertEqual(file.triangles(), [((1, 2, 0), (2, 2, 0), (1, 3, 0))])
        self.assert_valid()

    def test_a_scene_gets_the_joints_of_its_skins(self) -> None:
        influences = {
            "JOINTS_0": ("VEC4", "B", [0] * 12),
            "WEIGHTS_0": ("VEC4", "f", [1, 0, 0, 0] * 3),
        }
        file = self.cooked(
            meshes=[{"primitives": [{"attributes": TRIANGLE | influences}]}],
            nodes=[{"mesh": 0, "skin": 0}, {"translation": [2, 0, 0]}],
            skins=[{"joints": [1]}],
        )
        self.assertEqual(file["scenes"][0]["nodes"], [0, 1])
        self.assert_valid()

    def test_a_refusal_says_why_and_writes_nothing(self) -> None:
        self.project.write({"map.png": picture()})
        self.textured({"emissiveTexture": {"index": 0}})
        target = self.project.outside / "new.glb"
        other = target.with_suffix(".obj")
        refusal = self.project.text("export", "model.gltf", "-o", other, status=2)
        self.assertIn("a model exports as .glb, not as .obj", refusal.err)
        self.project.write({"map.png": b"no picture"})
        self.project.cook(status=1)
        refusal = self.project.text("export", "model.gltf", "-o", target, status=None)
        self.assertIn("the export needs assets:/Game/map", refusal.err)
        self.assertEqual(list(self.project.outside.glob("new.*")), [])


class Corpus(ExportTest):
    """All models are cooked and exported once. The glTF files that `Gltf` can read keep floats."""

    exports: dict[str, Path] = {}
    rows: dict[str, dict[str, str]] = {}

    def setUp(self) -> None:
        self.corpus("models.tsv")
        if not self.exports:
            Corpus.project = self.enterClassContext(Project(self.program))
            self.export_all()

    def export_all(self) -> None:
        for folder in "models", "game/kenney-3d-platformer/models", "xml/real":
            copy_sources(self.corpus(folder), self.project.root / folder)
        with open(self.corpus("models.tsv"), encoding="utf-8") as table:
            rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
            self.rows.update({row["path"]: row for row in rows if "6100" not in row["format"]})
        for path in sorted(self.project.root.rglob("*.dae")):
            self.rows[path.relative_to(self.project.root).as_posix()] = {"format": "dae"}
        only_motion_errs = FLOATS + "animation.weight_error = 0"
        self.project.write({f"{name}.metadata": only_motion_errs for name in self.plain()})
        self.project.write({"galley.toml": RULE + "keep_extension = true\ntexture.max_size = 16"})
        self.project.cook(*self.rows)
        self.exports.update(
            {name: export(self.project, name, f"{i}.glb") for i, name in enumerate(self.rows)}
        )

    def plain(self) -> list[str]:
        """Small enough for Python, and without what only other tests' readers know."""
        return [
            name
            for name, row in self.rows.items()
            if row["format"] in ("glb", "gltf")
            and int(row["triangles"]) < 2500
            and not re.search("Draco|meshopt|Instancing|Modes", name)
        ]

    def test_every_export_passes_the_validator(self) -> None:
        names = {str(file): name for name, file in self.exports.items()}
        errors = self.validator_errors(*self.exports.values())
        self.assertEqual({names[file]: found for file, found in errors.items()}, {})

    def test_material_variants_are_those_of_the_source(self) -> None:
        for model in "GlamVelvetSofa", "SheenChair":
            [name] = [each for each in self.rows if model in each]
            source, copy = Gltf(paths.corpus / name), Gltf(self.exports[name])
            self.assertEqual(swaps_of(copy), swaps_of(source))

    def test_triangles_are_those_of_the_source(self) -> None:
        for name in self.plain():
            with self.subTest(name):
                source, copy = Gltf(paths.corpus / name), Gltf(self.exports[name])
                theirs = [each for each in source.triangles() if len(set(each)) == 3]
                ours = copy.triangles()
                self.assertEqual(len(ours), len(theirs))
                # One point for each triangle, which also tells its two sides apart.
                marks = [set(map(mark_of, triangles)) for triangles in (ours, theirs)]
                self.assertEqual(strays(*marks, 1e-4), [])

    def test_poses_stay_within_the_stated_error_of_the_source(self) -> None:
        animated = [name for name in self.plain() if self.rows[name]["animations"] != "0"]
        self.assertGreater(len(animated), 10)
        for name in animated:
            with self.subTest(name):
                source, copy = Gltf(paths.corpus / name), Gltf(self.exports[name])
                self.assert_same_poses(source, copy, ERROR, samples=4)

    def test_an_export_cooks_again_to_the_same_triangles_and_poses(self) -> None:
        with Project(self.program) as again:
            again.write({file.name: file.read_bytes() for file in self.exports.values()})
            again.write({"galley.toml": EXACT + "animation = {error = 0, weight_error = 0}"})
            self.assertEqual(again.cook()["diagnostics"], [])
            for name, file in self.exports.items():
                with self.subTest(name):
                    first = Gltf(file)
                    facts = again.run("inspect", file.name)
                    # Rounded positions may have closed a sliver, which this cook then drops.
                    found = facts["triangles"] + facts["dropped_triangles"]
                    self.assertEqual(found, triangle_count(first))
                    if first["animations"] or first["skins"]:
                        second = Gltf(export(again, file.name))
                        self.assertEqual(strays(second.vertices(), first.vertices(), 1e-4), [])
                        self.assert_same_poses(first, second, 1e-4, samples=1)

    def test_gltfpack_finds_the_triangles_that_were_cooked(self) -> None:
        if not shutil.which("gltfpack"):
            self.skipTest("gltfpack is not installed")
        for name, file in self.exports.items():
            with self.subTest(name):
                command = ["gltfpack", "-v", "-i", file, "-o", self.project.outside / "packed.glb"]
                report = subprocess.run(command, capture_output=True, check=True, text=True).stdout
                [count] = re.findall(r"input: \d+ mesh primitives \((\d+) triangles", report)
                # It counts lines too, and not the meshes that no node places.
                if not re.search("Modes|line_point|lod_group", name):
                    self.assertEqual(int(count), self.project.run("inspect", name)["triangles"])


def triangle_count(file: Gltf) -> int:
    primitives = [each for mesh in file["meshes"] for each in mesh["primitives"]]
    return sum(file["accessors"][p["indices"]]["count"] // 3 for p in primitives if p["mode"] == 4)


def mark_of(triangle: tuple) -> tuple[float, ...]:
    """Its centre, lifted off its front by a share of its size."""
    a, b, c = triangle
    u, v = [b[i] - a[i] for i in range(3)], [c[i] - a[i] for i in range(3)]
    around = math.dist(a, b) + math.dist(b, c) + math.dist(c, a)
    lift = [(u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2]) / around for i in range(3)]
    return tuple((a[i] + b[i] + c[i]) / 3 + lift[i] for i in range(3))


if __name__ == "__main__":
    main()
