"""FBX, OBJ and COLLADA files, and derived geometry, through the program."""

import csv
import io
import json
import shutil
import struct
from base64 import b64encode
from typing import Any

from PIL import Image
from support.galley import ProjectTest, main

QUAD = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n"
SIGN = f"""mtllib sign.mtl
o Shop sign
{QUAD}v 0.5 0.5 0.25
vt 0 0
vt 1 0
vt 1 1
vt 0 1
usemtl Red paint
f 1/1 2/2 3/3 4/4
usemtl Glass
f 1 2 5
o Wire
l 1 5 3
"""
PAINTS = """newmtl Red paint
Kd 0.5 0 0
Ks 1 1 1
Ns 30
map_Kd -s 2 0.5 -o 0.25 0 -clamp on wood.png
newmtl Glass
Kd 0.25
d 0.5
newmtl Unused
map_Kd absent.png
"""
TETRAHEDRON = "o Rock\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
COLLADA = """<?xml version="1.0"?>
<COLLADA version="1.4.1">
<library_images><image id="i"><init_from>{image}</init_from></image></library_images>
<library_visual_scenes><visual_scene id="s">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene>
</COLLADA>
"""


def png(color: tuple[int, ...]) -> bytes:
    file = io.BytesIO()
    Image.new("RGB", (4, 4), color).save(file, "PNG")
    return file.getvalue()


class Test(ProjectTest):
    program = "galley"

    def inspect(self, name: str) -> Any:
        return self.project.run("inspect", f"assets:/Game/{name}").json

    def fragments(self, name: str) -> list[str]:
        start = f"{name}#"
        return sorted(a.removeprefix(start) for a in self.project.assets() if a.startswith(start))

    def said(self, severity: str, status: int) -> list[tuple[str, int, str]]:
        found = self.project.cook(status=status)["diagnostics"]
        return [(d["file"], d["line"], d["message"]) for d in found if d["severity"] == severity]


class Wavefront(Test):
    def write_sign(self) -> None:
        self.project.write({"sign.obj": SIGN, "sign.mtl": PAINTS, "wood.png": png((99, 66, 33))})

    def test_objects_become_meshes_and_materials_become_parts(self) -> None:
        self.write_sign()
        self.assertEqual(self.said("warning", 0), [])
        self.assertEqual(
            self.fragments("sign"),
            ["material/Glass", "material/Red paint", "mesh/Shop sign", "mesh/Wire"],
        )
        self.assertEqual(self.inspect("sign")["triangles"], 3)
        self.assertEqual(len(self.inspect("sign#mesh/Shop sign")["parts"]), 2)
        paint, glass = self.inspect("sign#material/Red paint"), self.inspect("sign#material/Glass")
        self.assertEqual(paint["parameters"]["base_color"], [1, 1, 1, 1])
        self.assertEqual(paint["parameters"]["roughness"], 0.5)
        wood = paint["textures"]["base_color"]
        self.assertEqual(wood["address"], "assets:/Game/wood#role/color")
        self.assertEqual([wood["scale"], wood["offset"]], [[2, 0.5], [0.25, 0.5]])
        self.assertEqual(wood["wrap"], ["clamp", "clamp"])
        self.assertEqual(glass["parameters"]["base_color"], [0.25, 0.25, 0.25, 0.5])
        self.assertEqual(glass["alpha_mode"], "blend")

    def test_however_the_files_were_saved_they_give_the_same_bytes(self) -> None:
        self.write_sign()
        self.project.cook()
        clean = self.project.tree()
        ways = {
            "bom": lambda text: text.encode("utf-8-sig"),
            "crlf": lambda text: text.replace("\n", "\r\n"),
            "cr": lambda text: text.replace("\n", "\r"),
            "utf-16": lambda text: text.encode("utf-16"),
            "utf-16 big": lambda text: text.encode("utf-16-be"),
            "latin-1": lambda text: f"# caf\xe9\n{text}".encode("latin-1"),
            "zbrush": lambda text: f"{text}\0\n",
            "indented": lambda text: "\t" + text.replace("\n", " \n  ").rstrip(),
            "numbers": lambda text: text.replace(" 0.5", " .5").replace(" 0.25", " +2,5e-1"),
            "continued": lambda text: text.replace("2/2 ", "2/2 \\\n").replace("2 5", "2 -1 # tip"),
        }
        for way, save in ways.items():
            self.project.write({"sign.obj": save(SIGN), "sign.mtl": save(PAINTS)})
            self.assertEqual(self.said("warning", 0), [], way)
            self.assertTrue(self.project.tree() == clean, way)

    def test_a_hash_starts_a_comment_only_between_blanks(self) -> None:
        obj = f"mtllib a.mtl # paints\n{QUAD}usemtl Material #25\t# red\nf 1 2 3\n"
        self.project.write({"a.obj": obj, "a.mtl": "newmtl Material #25\nKd 1 0 0\n"})
        self.assertEqual(self.said("warning", 0), [])
        paint = self.inspect("a#material/Material _25")
        self.assertEqual(paint["parameters"]["base_color"], [1, 0, 0, 1])

    def test_an_empty_library_is_missed_where_a_material_is_named(self) -> None:
        self.project.write({"a.obj": f"mtllib a.mtl\n{QUAD}usemtl Red\nf 1 2 3\n", "a.mtl": ""})
        [(file, line, message)] = self.said("warning", 0)
        self.assertEqual((file, line), ("a.obj", 6))
        self.assertIn("materials that no library has are grey", message)

    def test_the_library_is_an_input_and_the_image_is_not(self) -> None:
        self.write_sign()
        self.project.cook()
        for change in [{"sign.mtl": PAINTS.replace("0.25", "0.75")}, {"wood.png": png((1, 2, 3))}]:
            self.project.write(change)
            self.assertEqual(self.project.cook().counts(), {"cooked": 1, "up_to_date": 1})
        self.assert_equals_clean_cook()

    def test_a_texture_is_found_leniently_but_never_outside_the_project(self) -> None:
        self.write_sign()
        (self.project.outside / "far.png").write_bytes(png((1, 2, 3)))
        self.project.move("wood.png", "textures/wood.png")
        for path in [r"C:\Users\ann\Wood.PNG", "maps/wood.png", "wood.png"]:
            self.project.write({"sign.mtl": PAINTS.replace("wood.png", path)})
            message = f"there is no {path}; using textures/wood.png"
            self.assertEqual(self.said("warning", 0), [("sign.mtl", 5, message)])
        for path in ["../far.png", f"{self.project.outside}/far.png"]:
            self.project.write({"sign.mtl": PAINTS.replace("wood.png", path)})
            [(_, _, message)] = self.said("warning", 0)
            self.assertIn("nowhere to be found", message)
            self.assertIn("texture/far", self.fragments("sign"))
            self.project.cook("--strict", status=1)

    def test_separate_maps_are_packed(self) -> None:
        maps = "map_Kd c.png\nmap_d a.png\nmap_Pm m.png\nmap_Pr r.png\nbump -bm 2 n.png\n"
        colors = {"c": (10, 20, 30), "a": (40,) * 3, "m": (200,) * 3, "r": (70,) * 3}
        self.project.write({f"{name}.png": png(color) for name, color in colors.items()})
        self.project.write({"n.png": png((128, 128, 255)), "a.mtl": f"newmtl M\n{maps}"})
        self.project.write({"box.obj": f"mtllib a.mtl\n{QUAD}usemtl M\nf 1 2 3\n"})
        self.assertEqual(self.said("warning", 0), [])
        for name, texel in [("c+a", (10, 20, 30, 40)), ("r+m", (255, 70, 200, 255))]:
            file = self.project.outside / "out.png"
            self.project.text("export", f"assets:/Game/box#texture/{name}", "-o", file)
            with Image.open(file) as image:
                self.assertEqual(image.convert("RGBA").getpixel((1, 1)), texel)
        self.assertEqual(self.inspect("box#material/M")["parameters"]["normal_scale"], 2)

        self.project.write({"n.png": png((90, 90, 90))})
        [(_, _, message)] = self.said("warning", 0)
        self.assertIn("bump maps of heights", message)
        self.assertNotIn("normal", self.inspect("box#material/M")["textures"])

    def test_a_compilers_object_file_is_no_asset(self) -> None:
        coff = struct.pack("<HHIIIHH", 0x8664, 1, 0, 0, 0, 0, 0) + b".text\0\0\0"
        big = struct.pack("<HHHH", 0, 0xFFFF, 2, 0x8664) + bytes(48)
        self.project.write({"main.obj": coff, "big.obj": big, "rock.obj": TETRAHEDRON})
        self.assertEqual(self.project.cook().counts(), {"cooked": 1})

    def test_content_decides_the_format_and_no_other_importer_runs(self) -> None:
        stl = "solid a\nfacet normal 0 0 1\nouter loop\n" + "vertex 0 0 0\n" * 3 + "endloop\n"
        self.project.write({"rock.fbx": TETRAHEDRON, "part.dae": stl})
        [(file, _, message)] = self.said("error", 1)
        self.assertEqual(file, "part.dae")
        self.assertIn("no FBX or COLLADA file", message)
        self.assertEqual(self.inspect("rock")["triangles"], 4)


class BadInput(Test):
    def test_each_fault_is_named_with_its_line(self) -> None:
        loop = '\n<node id="a"><instance_node url="#a"/></node>'
        old = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 6100) + bytes(200)
        faults = {
            "a.obj": (f"{QUAD}f 1 2 9\n", 5, "there is no vertex 9: the file has 4"),
            "b.obj": (f"{QUAD}f 1/1 2/1 3/1\n", 5, "there is no texture coordinate 1"),
            "c.obj": ("v 0 0 0\nv 1 nan 0\n", 2, "'nan' is no finite number"),
            "d.obj": (f"{QUAD}f 1 2", 5, "too few corners"),
            "e.obj": (f"{QUAD}<<<<<<< ours\nf 1 2 3\n=======\n>>>>>>> theirs\n", 5, "merge"),
            "f.obj": (f"{QUAD}f 1 2 x\n", 5, "'x' is no corner"),
            "g.dae": (COLLADA.format(image="a.png", nodes=loop), 5, "'a' is part of a cycle"),
            "h.dae": (COLLADA.format(image="a.png", nodes="\n<node>"), 5, "node"),
            "i.fbx": (old, None, "FBX 6100 cannot be read"),
            "j.fbx": (old.replace(struct.pack("<I", 6100), b"\xe8\x1c\0\0\xff"), None, "damaged"),
            "k.fbx": (b"\0\1\2\3", None, "no FBX, OBJ or COLLADA file"),
        }
        self.project.write({name: content for name, (content, _, _) in faults.items()})
        errors = {file: (line, message) for file, line, message in self.said("error", 1)}
        for name, (_, line, words) in faults.items():
            self.assertIn(words, errors[name][1])
            self.assertEqual(errors[name][0] or None, line, name)


class Moving(Test):
    def test_a_librarys_textures_are_followed(self) -> None:
        self.project.write({"sign.mtl": PAINTS, "wood.png": png((1, 2, 3))})
        self.project.run("mv", "wood.png", "maps/old oak.png")
        moved = PAINTS.replace("wood.png", "maps/old oak.png")
        self.assertEqual((self.project.root / "sign.mtl").read_text(), moved)

    def test_libraries_and_collada_images_are_followed(self) -> None:
        room = COLLADA.format(image="\n old%20wood.png ", nodes="<node/>")
        self.project.write({"sign.obj": SIGN, "sign.mtl": "", "room.dae": room})
        self.project.write({"old wood.png": png((1, 2, 3))})
        self.project.run("mv", "sign.mtl", "paints/shop signs.mtl")
        self.project.run("mv", "old wood.png", "maps/oak & ash.png")
        read = lambda name: (self.project.root / name).read_text()  # noqa: E731
        self.assertEqual(read("sign.obj"), SIGN.replace("sign.mtl", "paints/shop signs.mtl"))
        moved = COLLADA.format(image="maps/oak%20%26%20ash.png", nodes="<node/>")
        self.assertEqual(read("room.dae"), moved)


class Corpus(Test):
    def assert_same_bounds(self, a: str, b: str) -> None:
        ours, theirs = self.inspect(a)["bounds"], self.inspect(b)["bounds"]
        for x, y in zip(ours["min"] + ours["max"], theirs["min"] + theirs["max"], strict=True):
            self.assertAlmostEqual(x, y, delta=0.001, msg=f"{a}: {ours}, {b}: {theirs}")

    def test_counts_match_and_twins_agree(self) -> None:
        for kind in ["obj", "fbx"]:
            shutil.copytree(self.corpus(f"models/{kind}"), self.project.root / "models" / kind)
        self.project.write({"galley.toml": '[[rule]]\nmatch = "game:/**"\ntexture.max_size = 8\n'})
        errors = {file: message for file, _, message in self.said("error", 1)}
        with self.corpus("models.tsv").open(encoding="utf-8") as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        rows = [row for row in rows if row["format"].startswith(("obj", "fbx"))]
        self.assertGreater(len(rows), 50)
        for row in rows:
            if "6100" in row["format"]:
                self.assertIn("FBX 6100 cannot be read", errors.pop(row["path"]))
                continue
            model = self.inspect(row["path"][:-4])
            triangles = model["triangles"] + model["dropped_triangles"]
            self.assertEqual(triangles, int(row["triangles"]), row["path"])
            self.assertIn(row["meshes"], ["-", str(model["meshes"])], row["path"])
        self.assertEqual(errors, {})
        self.assertEqual([a for a in self.project.assets() if set(a) & set("$*~")], [])

        # The OBJ files of the cars have no wheels.
        for name in ["bench", "building_A", "firehydrant", "streetlight", "trafficlight_B"]:
            obj, fbx = f"models/obj/kaykit-city/{name}", f"models/fbx/kaykit-city/{name}"
            self.assert_same_bounds(obj, fbx)
        self.assert_same_bounds(
            "models/obj/kaykit-city/bench#mesh/bench_Cube.926",
            "models/fbx/kaykit-city/bench#mesh/Cube.926",
        )
        ufbx = "models/fbx/ufbx"
        self.assert_same_bounds(*(f"{ufbx}/blender_340_{up}_up_7400_binary" for up in "yz"))
        twins = ["maya_pivots_7500", "max_geometry_transform_7700", "max_transformed_skin_7500"]
        for name in twins:
            self.assert_same_bounds(f"{ufbx}/{name}_ascii", f"{ufbx}/{name}_binary")
        pbr = self.inspect(f"{ufbx}/max_pbr_metal_rough_material_7700_ascii#material/01 - Default")
        slots = ["base_color", "emissive", "metallic_roughness", "occlusion"]
        self.assertEqual(sorted(set(pbr["textures"]) - {"normal"}), slots)

    def test_collada_files_cook(self) -> None:
        for name in ["cube_UTF16LE", "weapon_pistol"]:
            shutil.copy(self.corpus(f"xml/real/{name}.dae"), self.project.root)
        self.project.cook()
        self.assertEqual(self.inspect("cube_UTF16LE")["triangles"], 12)
        pistol = self.inspect("weapon_pistol")
        self.assertEqual(pistol["triangles"] + pistol["dropped_triangles"], 1386 + 52)

    def test_a_file_that_is_cut_short_is_an_error(self) -> None:
        for kind in ["ascii", "binary"]:
            file = self.corpus(f"models/fbx/ufbx/max_transformed_skin_7500_{kind}.fbx")
            whole = file.read_bytes()
            for i in range(1, 16):
                self.project.write({f"{kind}{i}.fbx": whole[: len(whole) * i // 16]})
        errors = self.said("error", 1)
        self.assertEqual(len(errors), 30)
        for _, _, message in errors:
            self.assertIn("damaged or cut short", message)


class Derived(Test):
    def test_each_is_off_until_its_setting_turns_it_on(self) -> None:
        self.project.write({"rock.obj": TETRAHEDRON.replace("f 1 3 2", "usemtl Stone\nf 1 3 2")})
        self.project.cook()
        plain = ["material/Stone", "mesh/Rock"]
        self.assertEqual(self.fragments("rock"), plain)
        settings = "collision.enabled = true\nclusters = {enabled = true, page_kib = 8}\n"
        settings += "sdf = {enabled = true, resolution = 4}"
        self.project.write({"rock.obj.metadata": settings})
        self.project.cook()
        derived = ["clusters/Rock", "collision/Rock", "pages/Rock", "sdf/Rock"]
        self.assertEqual(self.fragments("rock"), sorted(plain + derived))

        collision = self.inspect("rock#collision/Rock")
        self.assertEqual([collision[k] for k in ["type", "vertices", "triangles"]], ["COL", 4, 4])
        self.assertEqual(self.project.assets()["rock#collision/Rock"]["dependencies"], [])
        field = struct.unpack_from("<4s4I4f", self.project.payload("rock#sdf/Rock"))
        self.assertEqual(field, (b"GSDF", 1, 9, 9, 9, -0.5, -0.5, -0.5, 0.25))
        clusters = self.project.payload("rock#clusters/Rock")
        self.assertEqual(struct.unpack_from("<4s6I", clusters), (b"GCLU", 1, 8192, 1, 1, 1, 1))
        self.assertEqual(clusters[32 + 36 + 56 :], b"assets:/Game/rock#material/Stone\0")
        self.assertEqual(len(self.project.payload("rock#pages/Rock")), 8192)

    def test_a_collision_error_is_in_metres_whatever_a_node_scales_the_mesh_by(self) -> None:
        """A square with a peak that is a tenth of its side high."""
        corners = [(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 0), (0.5, 0.1, 0.5)]
        points = [x for i in range(4) for k in (i, (i + 1) % 4, 4) for x in corners[k]]
        data = b64encode(struct.pack("<36f", *points)).decode()
        floats = {"bufferView": 0, "componentType": 5126}
        for name, scale in ("tile", 0.1), ("hill", 100):
            gltf = {
                "asset": {"version": "2.0"},
                "nodes": [{"name": "Top", "mesh": 0, "scale": [scale] * 3}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                "accessors": [floats | {"count": 12, "type": "VEC3"}],
                "bufferViews": [{"buffer": 0, "byteLength": 144}],
                "buffers": [{"byteLength": 144, "uri": f"data:;base64,{data}"}],
            }
            settings = "collision = {enabled = true, error = 0.2}"
            self.project.write({f"{name}.gltf": json.dumps(gltf)})
            self.project.write({f"{name}.gltf.metadata": settings})
        self.project.cook()
        self.assertLess(self.inspect("tile#collision/Top")["triangles"], 4)
        self.assertEqual(self.inspect("hill#collision/Top")["triangles"], 4)


if __name__ == "__main__":
    main()
