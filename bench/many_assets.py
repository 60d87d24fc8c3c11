"""Generates a project of many small assets with dependencies, and a ninja build of the same shape.

Each folder holds 100 assets: 90 data files, 5 images and 5 models. A data file depends on its
folder's index and on one file that all share. A model reads its folder's buffer, refers to an
image, and gives three outputs. In the ninja build each asset is one edge with the same inputs and
as many outputs.
"""

import json
import random
import struct
import zlib
from pathlib import Path

ASSETS_PER_FOLDER = 100
MODELS_PER_FOLDER = 5

PROJECT_FILE = """\
[mounts]
game = "source"

[[rule]]
match = "game:/**/item*.json"
depends = ["index.json", "game:/zone0/area0/index.json"]
"""

NINJA_RULE = """\
rule cook
  command = tee $out < $in > /dev/null
"""


def png(pixels: bytes, side: int) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    size = len(pixels) // side
    rows = b"".join(b"\0" + pixels[y * size : (y + 1) * size] for y in range(side))
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    data = b"IDAT" + zlib.compress(rows, 1)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(data) + chunk(b"IEND")


def gltf(name: str, image: str) -> bytes:
    corners = {"bufferView": 0, "componentType": 5126, "count": 3}
    attributes = {"POSITION": 0, "TEXCOORD_0": 1}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": name, "mesh": 0}],
        "meshes": [{"name": "body", "primitives": [{"attributes": attributes, "material": 0}]}],
        "materials": [{"name": "skin", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": image}],
        "accessors": [corners | {"type": "VEC3"}, corners | {"type": "VEC2"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "shapes.bin", "byteLength": 36}],
    }
    return json.dumps(document).encode()


def write_folder(root: Path, folder: str, chance: random.Random) -> list[str]:
    """Writes one folder's sources, and gives its ninja edges."""
    source = f"source/{folder}"
    (root / source).mkdir(parents=True)
    edges = []

    def asset(name, content, needs=(), fragments=("",)):
        (root / source / name).write_bytes(content)
        outputs = " ".join(f"built/{folder}/{name}{fragment}.cooked" for fragment in fragments)
        edges.append(f"build {outputs}: cook {source}/{name} | {' '.join(needs)}\n")

    def data() -> bytes:
        return json.dumps({"text": chance.randbytes(chance.randint(50, 1000)).hex()}).encode()

    corners = (0, 0, 0, chance.uniform(1, 2), 0, 0, 0, 1, 0)
    (root / source / "shapes.bin").write_bytes(struct.pack("<9f", *corners))
    for n in range(MODELS_PER_FOLDER):
        image = f"skin{n}.png"
        asset(image, png(chance.randbytes(8 * 8 * 3), 8))
        needs = (f"{source}/shapes.bin", f"{source}/{image}")
        asset(f"prop{n}.gltf", gltf(f"{folder}/{n}", image), needs, ("", ".mesh", ".material"))
    asset("index.json", data())
    while len(edges) < ASSETS_PER_FOLDER:
        needs = (f"{source}/index.json", "source/zone0/area0/index.json")
        asset(f"item{len(edges)}.json", data(), needs)
    return edges


def generate(root: Path, assets: int):
    chance = random.Random(1)
    root.mkdir(parents=True)
    with open(root / "build.ninja", "w") as ninja:
        ninja.write(NINJA_RULE)
        for n in range(assets // ASSETS_PER_FOLDER):
            ninja.writelines(write_folder(root, f"zone{n // 32}/area{n % 32}", chance))
    (root / "galley.toml").write_text(PROJECT_FILE)
