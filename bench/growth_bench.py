"""Cold cooks of each kind of input at a usual size and at ten times that, on one thread."""

import json
import math
import random
import struct
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from many_assets import png
from timing import Floors, Run, argument_parser, run

Files = dict[str, str | bytes]

PIXEL_SHADER = "float4 PSMain(float4 p : SV_Position) : SV_Target { return p; }\n"
TYPES = {
    "galley.toml": 'types = ["game.types"]',
    "game.types": '[Row.fields]\na = "i32"\ns = "string"\n[Rows.fields]\nrows = "vector<Row>"',
}
CORNERS = [0, 0, 0, 1, 0, 0, 0, 1, 0]


class Gltf:
    """A model of one triangle, for a caller to add to."""

    def __init__(self) -> None:
        self.bytes, self.accessors, self.views = bytearray(), [], []
        self.triangle = {"attributes": {"POSITION": self.accessor(CORNERS, 3)}}

    def accessor(self, values: list[float], width: int, code: str = "f") -> int:
        self.views.append(
            {"buffer": 0, "byteOffset": len(self.bytes), "byteLength": 4 * len(values)}
        )
        self.bytes += struct.pack(f"<{len(values)}{code}", *values)
        self.accessors.append(
            {
                "bufferView": len(self.views) - 1,
                "componentType": {"f": 5126, "I": 5125}[code],
                "count": len(values) // width,
                "type": "SCALAR" if width == 1 else f"VEC{width}",
            }
        )
        return len(self.accessors) - 1

    def files(self, **parts: list) -> Files:
        document = {
            "asset": {"version": "2.0"},
            "buffers": [{"uri": "model.bin", "byteLength": len(self.bytes)}],
            "bufferViews": self.views,
            "accessors": self.accessors,
            "meshes": [{"primitives": [self.triangle]}],
            "nodes": [{"mesh": 0}],
        }
        return {"model.gltf": json.dumps(document | parts), "model.bin": bytes(self.bytes)}


def hills(vertices: int) -> tuple[list[tuple[float, float, float]], list[tuple[int, int, int]]]:
    side = math.isqrt(vertices)
    points = [(a, math.sin(a / 5) * math.cos(b / 7), b) for a in range(side) for b in range(side)]
    cells = [a * side + b for a in range(side - 1) for b in range(side - 1)]
    halves = [((i, i + 1, i + side), (i + 1, i + side + 1, i + side)) for i in cells]
    return points, flat(halves)


def flat(rows: Iterable[Iterable]) -> list:
    return [item for row in rows for item in row]


def gltf_mesh(vertices: int) -> Files:
    model, (points, triangles) = Gltf(), hills(vertices)
    model.triangle = {
        "attributes": {"POSITION": model.accessor(flat(points), 3)},
        "indices": model.accessor(flat(triangles), 1, "I"),
    }
    return model.files()


def gltf_materials(count: int) -> Files:
    model = Gltf()
    return model.files(
        materials=[{"pbrMetallicRoughness": {"roughnessFactor": i / count}} for i in range(count)],
        meshes=[{"primitives": [model.triangle | {"material": i} for i in range(count)]}],
    )


def gltf_animation(keys: int) -> Files:
    model = Gltf()
    sampler = {
        "input": model.accessor([key / 30 for key in range(keys)], 1),
        "output": model.accessor(flat((math.sin(key / 9), 0, 0) for key in range(keys)), 3),
    }
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    return model.files(animations=[{"samplers": [sampler], "channels": [channel]}])


def obj_mesh(vertices: int) -> Files:
    points, triangles = hills(vertices)
    lines = [f"v {x} {y:f} {z}" for x, y, z in points]
    lines += [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in triangles]
    return {"model.obj": "\n".join(lines)}


def fbx_nodes(count: int) -> Files:
    numbers = range(2, count + 2)
    triangle = f"Vertices: *9 {{\na: {str(CORNERS)[1:-1]}\n}}\n"
    triangle += "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n"
    node = 'Model: {0}, "Model::n{0}", "Mesh" {{\nVersion: 232\nProperties70: {{\n}}\n}}\n'
    links = "".join(f'C: "OO",{i},0\nC: "OO",1,{i}\n' for i in numbers)
    return {
        "model.fbx": "; FBX 7.5.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7500\n}\n"
        f'Objects: {{\nGeometry: 1, "Geometry::", "Mesh" {{\n{triangle}}}\n'
        f"{''.join(map(node.format, numbers))}}}\nConnections: {{\n{links}}}\n"
    }


def noise(side: int, seed: int = 0) -> bytes:
    return png(random.Random(seed).randbytes(3 * side * side), side)


def atlas(sprites: int) -> Files:
    return {f"sprites/{i}.png": noise(4 + i % 13, i) for i in range(sprites)} | {
        "galley.toml": '[[rule]]\nmatch = "game:/sprites/**"\nignore = true',
        "sheet.atlas": 'sprites = ["sprites/*.png"]',
    }


def sound(seconds: int) -> Files:
    samples = random.Random(1).randbytes(4 * 44100) * seconds
    shape = struct.pack("<4sIHHIIHH", b"fmt ", 16, 1, 2, 44100, 4 * 44100, 4, 16)
    body = b"WAVE" + shape + struct.pack("<4sI", b"data", len(samples)) + samples
    return {
        "sound.wav": struct.pack("<4sI", b"RIFF", len(body)) + body,
        "sound.wav.metadata": 'audio.format = "opus"\naudio.loudness = -18',
    }


def shader_variants(count: int) -> Files:
    values = " ".join(f"V{i}" for i in range(count))
    code = PIXEL_SHADER.replace("return p", "return p * QUALITY")
    return {"shader.hlsl": f"#pragma galley enum QUALITY {values}\n{code}"}


def shader_includes(count: int) -> Files:
    files = {f"{i}.hlsli": f"#pragma once\n#define M{i} {i}\n" for i in range(count)}
    return files | {"shader.hlsl": "".join(f'#include "{name}"\n' for name in files) + PIXEL_SHADER}


def material_graph(count: int) -> Files:
    nodes = {"n0": {"type": "time"}}
    for i in range(count):
        nodes[f"n{i + 1}"] = {"type": "multiply", "inputs": {"a": f"n{i}", "b": f"n{i // 2}"}}
    nodes["out"] = {"type": "surface", "inputs": {"roughness": f"n{count}"}}
    return {"graph.matgraph": json.dumps({"version": 1, "nodes": nodes})}


def level(objects: str) -> Files:
    return {
        "dock.level": f'<Level Version="1.0">\n{objects}</Level>',
        "buoy.prefab": '<Prefab Version="1.0"><GameObject name="top"><Children>'
        '<GameObject name="lamp"/></Children></GameObject></Prefab>',
    }


def rows(start: str, row: str, end: str = "") -> Callable[[int], Files]:
    return lambda count: TYPES | {"rows.data": start + row * count + end}


OBJECT = '<GameObject name="a"><Component type="Transform" position="1,0,0"/></GameObject>\n'
INSTANCE = '<GameObject prefab="buoy.prefab"><Override target="lamp" tags="lit"/></GameObject>\n'

# What is counted, its usual number, and the project with so many.
KINDS: list[tuple[str, int, Callable[[int], Files]]] = [
    ("pixels of an image", 512 * 512, lambda n: {"image.png": noise(math.isqrt(n) // 4 * 4)}),
    ("sprites of an atlas", 500, atlas),
    ("vertices in glTF", 20_000, gltf_mesh),
    ("nodes in glTF", 5000, lambda n: Gltf().files(nodes=[{"mesh": 0}] * n)),
    ("materials in glTF", 500, gltf_materials),
    ("keys of an animation", 10_000, gltf_animation),
    ("vertices in OBJ", 10_000, obj_mesh),
    ("nodes in FBX", 1000, fbx_nodes),
    ("seconds of a sound", 5, sound),
    ("variants of a shader", 32, shader_variants),
    ("includes of a shader", 300, shader_includes),
    ("nodes of a material graph", 50, material_graph),
    ("objects of a level", 10_000, lambda n: level(OBJECT * n)),
    ("instances in a level", 5000, lambda n: level(INSTANCE * n)),
    ("rows in JSON", 20_000, rows('{"type": "Rows", "rows": [', '{"a": 1, "s": "é"},', "]}")),
    ("rows in TOML", 10_000, rows('type = "Rows"\n', '[[rows]]\na = 1\ns = "é"\n')),
    ("rows in YAML", 5000, rows("type: Rows\nrows:\n", "- a: 1\n  s: é\n")),
    ("rows in XML", 20_000, rows("<Rows><rows>", '<Item a="1" s="é"/>', "</rows></Rows>")),
    ("bytes of a raw file", 10**7, lambda n: {"notes.txt": "a" * n}),
]


def cold_cook(galley: Path, files: Files) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in ({"galley.toml": ""} | files).items():
            path = Path(folder, name)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        result = run(galley, "-C", folder, "cook", "--json", "-j1")
    if json.loads(result.output)["cooked"] == 0:
        sys.exit(f"nothing was cooked of {min(files)}")
    return result


def main() -> int:
    galley = argument_parser(__doc__).parse_args().bin / "galley"
    floors = Floors()
    print("processor time of ten times as many:")
    for name, usual, project_of in KINDS:
        small, large = (cold_cook(galley, project_of(count)) for count in (usual, 10 * usual))
        growth = large.processor_seconds / small.processor_seconds
        floors.at_most(f"{name}, from {usual:,}", growth, 15)
    return floors.exit_status()


if __name__ == "__main__":
    sys.exit(main())
