"""The limits at their defaults: at the edge a source cooks, and just past it comes a refusal that
names the setting. Cooks have a cap on their memory, so a refusal that comes late fails too.

running_test.py has the limits on isolated actions, and incremental/running_test.cpp the budget.
"""

import os
import resource

from PIL import Image
from support.galley import ProjectTest, main, paths
from support.pictures import saved
from support.text_sources import COLLADA, FBX, GLTF
from support.textures import model_with

MEMORY_CAP = 2 << 30
PIXEL = "float4 PSMain() : SV_Target { return 1; }\n"
INGREDIENTS = '[[rule]]\nmatch = "game:/parts/**"\nignore = true\n'


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


def nested(start: str, end: str, depth: int, inside: str = "") -> str:
    return start * depth + inside + end * depth


def prefab(children: str) -> str:
    return (
        f'<Prefab Version="1.0"><GameObject><Children>{children}</Children></GameObject></Prefab>'
    )


def fbx_with(parents: dict[int, list[int]]) -> str:
    """More nodes, by their ids. The file's own is 2."""
    nodes = "".join(f'Model: {id}, "Model::n{id}", "Null" {{\n}}\n' for id in parents)
    links = "".join(f'C: "OO",{id},{parent}\n' for id in parents for parent in parents[id])
    text = FBX.replace("Objects: {\n", "Objects: {\n" + nodes)
    return text.replace("Connections: {\n", "Connections: {\n" + links)


def collada_with(nodes: str) -> str:
    return COLLADA.replace("</visual_scene>", nodes + "</visual_scene>")


class Limits(ProjectTest):
    program = "galley"

    def errors(self, files: dict[str, str | bytes]) -> dict[str, str]:
        self.project.write(files)
        # A sanitizer reserves terabytes.
        is_plain = paths.bin.parent.name not in ("asan", "tsan")
        run = self.project.cook("-j", 2, status=None, preexec_fn=cap_memory if is_plain else None)
        self.assertIn(run.status, (0, 1), run.err)
        return dict(run.messages("error"))

    def assert_refused(self, errors: dict[str, str], files: object, *words: str) -> None:
        self.assertEqual(sorted(errors), sorted(files))
        for file, message in errors.items():
            for word in words:
                self.assertIn(word, message, file)

    def test_the_side_of_an_image(self) -> None:
        def sources(side: int) -> dict[str, str | bytes]:
            wide, tall = Image.new("RGB", (side, 1)), Image.new("RGB", (1, side))
            files = {"parts/wide.png": saved(wide)}
            for kind in "png", "jpeg", "tga", "bmp", "tiff", "dds":
                files |= {f"wide_{kind}.{kind}": saved(wide, kind)}
                files |= {f"tall_{kind}.{kind}": saved(tall, kind)}
            return files | {
                "light.hdr": b"#?RADIANCE\n\n-Y 1 +X %d\n" % side + b"\x80" * 4 * side,
                "channels.texture": 'channels.red = "parts/wide.png"',
                "layers.texture": 'layers = ["parts/wide.png"]',
                "sheet.atlas": 'sprites = ["parts/wide.png"]\nextrude = 0\nmax_size = 32768',
                "embedded.gltf": model_with(saved(wide)),
            }

        self.project.write({"galley.toml": INGREDIENTS})
        self.assertEqual(self.errors(sources(32768)), {})
        self.assertEqual(self.project.run("inspect", "tall_png.png")["height"], 32768)
        past = sources(32769)
        refused = past.keys() - {"parts/wide.png"}
        self.assert_refused(self.errors(past), refused, "32769", "limits.image_side is 32768")

    def test_the_size_of_any_file_that_is_read(self) -> None:
        large = ["a.png", "b.txt", "c.wav", "d.glb", "e.txt.metadata", "f.types"]
        parts = ["parts/g.bin", "parts/h.hlsli", "parts/i.mtl", "parts/j.png"]
        for name in large + parts:
            self.project.write({name: ""})
            os.truncate(self.project.root / name, (4 << 30) + 1)  # it takes no room
        users = {
            "g.gltf": GLTF.replace(GLTF[GLTF.index("data:") : GLTF.index('"}]')], "parts/g.bin"),
            "h.hlsl": '#include "parts/h.hlsli"\n' + PIXEL,
            "i.obj": "mtllib parts/i.mtl\nv 0 0 0\n",
            "j.atlas": 'sprites = ["parts/j.png"]',
        }
        others = {"e.txt": "", "galley.toml": 'types = ["f.types"]\n' + INGREDIENTS}
        errors = self.errors(users | others)
        self.assert_refused(errors, [*large, *users], "larger than 4 GiB (limits.source_size)")

    def test_the_nesting_of_each_syntax(self) -> None:
        def sources(depth: int) -> dict[str, str]:
            arrays = nested("[", "]", depth - 1, "0")
            return {
                "json.data": f'{{"type": "Light", "$schema": {arrays}}}',
                "toml.data": f'type = "Light"\n"$schema" = {arrays}',
                "keys.data": 'type = "Light"\n"$schema"' + ".a" * (depth - 1) + " = 0",
                "xml.prefab": prefab(
                    f'<GameObject editorOnly="true">{nested("<a>", "</a>", depth - 4)}</GameObject>'
                ),
                "gltf.gltf": f'{{"extras": {arrays}, {GLTF[1:]}',
                "dae.dae": collada_with(nested("<node>", "</node>", depth - 3)),
                "fbx.fbx": fbx_with({id: [id - 1] for id in range(3, depth + 2)}),
            }

        self.assertEqual(self.errors(sources(1024)), {})
        past = sources(1025)
        self.assert_refused(self.errors(past), past, "1024 levels", "limits.document_nesting")

    def test_the_nesting_of_yaml_which_its_parser_bounds(self) -> None:
        def source(depth: int) -> dict[str, str]:
            return {"a.data": "type: Light\n$schema: " + nested("[", "]", depth - 1, "0")}

        self.assertEqual(self.errors(source(256)), {})
        errors = self.errors(source(257))
        self.assert_refused(errors, ["a.data"], "256 levels", "limits.document_nesting")

    def test_the_nesting_of_includes(self) -> None:
        files = {f"{n}.hlsli": f'#include "{n + 1}.hlsli"\n' for n in range(1, 64)}
        files |= {"a.hlsl": '#include "1.hlsli"\n' + PIXEL, "64.hlsli": "", "65.hlsli": ""}
        self.assertEqual(self.errors(files), {})
        errors = self.errors({"64.hlsli": '#include "65.hlsli"\n'})
        self.assert_refused(errors, ["64.hlsli"], "more than 64 deep (limits.include_nesting)")

    def test_the_variants_of_a_shader(self) -> None:
        def source(**sizes: int) -> dict[str, str]:
            values = {name: " ".join(f"V{n}" for n in range(size)) for name, size in sizes.items()}
            lines = [f"#pragma galley enum {name} {each}\n" for name, each in values.items()]
            return {"a.hlsl": "".join(lines) + PIXEL}

        self.assertEqual(self.errors(source(A=64, B=64)), {})
        errors = self.errors(source(A=17, B=241))
        self.assert_refused(errors, ["a.hlsl"], "more than 4096 (limits.shader_variants)")

    def test_entities_are_counted_before_they_are_made(self) -> None:
        instances = '<GameObject prefab="crowd.prefab"/>' * 1000
        twice = '<instance_node url="#n{0}"/>' * 2
        doubling = "".join(f'<node id="n{n}">{twice.format(n + 1)}</node>' for n in range(24))
        past = {
            "one_more.level": f'<Level Version="1.0">{instances}<GameObject/></Level>',
            "dae.dae": collada_with(doubling + '<node id="n24"/>'),
            "fbx.fbx": fbx_with({3: [2]} | {id: [id - 1, id - 2] for id in range(4, 60)}),
        }
        errors = self.errors(past | {"crowd.prefab": prefab("<GameObject/>" * 9999)})
        self.assert_refused(errors, past, "more than 10000000", "(limits.entities)")

    def test_a_level_may_have_as_many_entities_as_the_setting_says(self) -> None:
        level = '<Level Version="1.0">' + '<GameObject prefab="p.prefab"/>' * 3 + "</Level>"
        files = {"a.level": level, "p.prefab": prefab("<GameObject/>")}
        self.assertEqual(self.errors(files | {"galley.toml": "limits.entities = 6"}), {})
        errors = self.errors({"galley.toml": "limits.entities = 5"})
        self.assert_refused(errors, ["a.level"], "more than 5 entities (limits.entities)")


if __name__ == "__main__":
    main()
