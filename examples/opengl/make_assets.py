"""Paints, builds and animates the koi of this folder: ./dev run python make_assets.py

The results are committed, so this runs only when they are to change. Units are metres, Y is up,
and the fish swims along +Z.
"""

import json
import math
import struct
from pathlib import Path

from PIL import Image, ImageDraw

HERE = Path(__file__).parent
LENGTH, BONES = 0.6, 6  # of the body, from the nose to the root of the tail
BODY = 0.75  # the part of the image's height that is skin; the fins have the rest
WHITE, RED, BLACK = "#f6f1e7", "#e8501c", "#1d1d26"


def skin():
    """The nose is at the left, and the spine runs along the middle of the body's part."""
    image = Image.new("RGB", (1024, 1024), WHITE)
    draw = ImageDraw.Draw(image)
    for x, y, across, down, colour in [
        (110, 384, 70, 80, RED),
        (370, 350, 125, 170, RED),
        (460, 480, 80, 130, RED),
        (760, 400, 110, 200, RED),
        (600, 290, 40, 50, BLACK),
        (590, 520, 35, 45, BLACK),
        (930, 360, 40, 90, BLACK),
    ]:
        draw.ellipse((x - across, y - down, x + across, y + down), fill=colour)
    for y in 384 - 150, 384 + 150:
        draw.ellipse((62, y - 34, 102, y + 34), fill="#d9b45a")
        draw.ellipse((69, y - 22, 95, y + 22), fill=BLACK)
    draw.rectangle((0, 768, 300, 1024), fill=RED)
    for y in range(784, 1024, 32):
        draw.line((300, y, 1024, y), fill="#f0a070", width=10)
    return image.resize((256, 256), Image.LANCZOS).quantize(32, dither=Image.Dither.NONE)


def girth(along):
    """Half the body's height, where `along` is 0 at the nose and 1 at the root of the tail."""
    return 0.075 * math.sin(math.pi * along**0.6) ** 0.8 + 0.014 * along if along < 1 else 0.014


def z_of(along):
    return LENGTH * (0.5 - along)


def body(along, around):
    angle, radius = math.tau * around, girth(along)
    return 0.8 * radius * math.sin(angle), -radius * math.cos(angle), z_of(along)


def tail(out, across):
    side = 2 * across - 1
    return 0, side * (0.014 + 0.08 * out), z_of(0.98) - out * (0.08 + 0.09 * abs(side))


def dorsal(out, across):
    along = 0.3 + 0.4 * across
    return 0, 0.9 * girth(along) + out * (0.06 - 0.04 * across), z_of(along + 0.1 * out)


def pectoral(side):
    def fin(out, across):
        reach = out * (0.06 + 0.04 * math.sin(math.pi * across))
        sweep = 0.2 + 1.1 * across
        along = 0.2 + 0.05 * across + reach * math.sin(sweep) / LENGTH
        return side * (0.045 + reach * math.cos(sweep)), -0.03 - 0.2 * reach, z_of(along)

    return fin


def normal_of(surface, s, t):
    def slope(ds, dt):
        ends = surface(min(s + ds, 1), min(t + dt, 1)), surface(max(s - ds, 0), max(t - dt, 0))
        return [a - b for a, b in zip(*ends)]

    s = max(s, 0.01)  # the nose is a point
    (a, b, c), (x, y, z) = slope(1e-3, 0), slope(0, 1e-3)
    cross = b * z - c * y, c * x - a * z, a * y - b * x
    return [component / math.hypot(*cross) for component in cross]


def mesh():
    """Grids over each surface. A vertex follows the two bones that it lies between."""
    columns = {key: [] for key in ("POSITION", "NORMAL", "TEXCOORD_0", "JOINTS_0", "WEIGHTS_0")}
    indices = []
    fins = [(each, 3, 6, BODY + 0.02, 0.98) for each in (tail, dorsal, pectoral(1), pectoral(-1))]
    for surface, rows, sides, top, bottom in [(body, 20, 12, 0, BODY), *fins]:
        first = len(columns["POSITION"])
        for row in range(rows + 1):
            for side in range(sides + 1):
                s, t = (row / rows) ** 1.4, side / sides
                point = surface(s, t)
                bone, share = divmod(min((0.5 - point[2] / LENGTH) * (BONES - 1), BONES - 1.001), 1)
                values = (
                    point,
                    normal_of(surface, s, t),
                    (0.01 + 0.98 * s, top + t * (bottom - top)),
                    (int(bone), int(bone) + 1, 0, 0),
                    (1 - share, share, 0, 0),
                )
                for column, value in zip(columns.values(), values):
                    column.append(value)
                if row < rows and side < sides:
                    a = first + row * (sides + 1) + side
                    indices += [
                        (i,) for i in (a, a + sides + 1, a + 1, a + 1, a + sides + 1, a + sides + 2)
                    ]
    return columns, indices


class Accessors:
    def __init__(self):
        self.data, self.views, self.accessors = b"", [], []

    def add(self, rows, code="f"):
        width = len(rows[0])
        packed = b"".join(struct.pack(f"<{width}{code}", *row) for row in rows)
        stored = list(zip(*struct.iter_unpack(f"<{width}{code}", packed)))
        self.accessors.append(
            {
                "bufferView": len(self.views),
                "count": len(rows),
                "componentType": {"f": 5126, "H": 5123, "B": 5121}[code],
                "type": {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}"),
                "min": list(map(min, stored)),
                "max": list(map(max, stored)),
            }
        )
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed + bytes(-len(packed) % 4)
        return len(self.views) - 1


def swim(accessors, keys=16):
    """A second in which a wave runs from the head to the tail."""
    times = accessors.add([(key / keys,) for key in range(keys + 1)])
    samplers = []
    for bone in range(BONES):
        angles = [
            (0.14 + 0.07 * bone) * math.sin(math.tau * key / keys - 0.8 * bone)
            for key in range(keys + 1)
        ]
        turns = [(0, math.sin(angle / 2), 0, math.cos(angle / 2)) for angle in angles]
        samplers.append({"input": times, "output": accessors.add(turns)})
    channels = [
        {"sampler": bone, "target": {"node": bone, "path": "rotation"}} for bone in range(BONES)
    ]
    return {"name": "Swim", "samplers": samplers, "channels": channels}


def koi():
    accessors, (columns, indices) = Accessors(), mesh()
    attributes = {
        key: accessors.add(rows, "B" if key == "JOINTS_0" else "f") for key, rows in columns.items()
    }
    primitive = {"attributes": attributes, "indices": accessors.add(indices, "H"), "material": 0}
    binds = [
        (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -z_of(bone / (BONES - 1)), 1)
        for bone in range(BONES)
    ]
    spine = [
        {"name": f"Spine{bone}", "translation": [0, 0, -LENGTH / (BONES - 1) if bone else z_of(0)]}
        | ({"children": [bone + 1]} if bone + 1 < BONES else {})
        for bone in range(BONES)
    ]
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, BONES]}],
        "nodes": [*spine, {"name": "Koi", "mesh": 0, "skin": 0}],
        "skins": [
            {
                "name": "Spine",
                "joints": list(range(BONES)),
                "inverseBindMatrices": accessors.add(binds),
            }
        ],
        "meshes": [{"name": "Koi", "primitives": [primitive]}],
        "materials": [
            {
                "name": "Scales",
                "doubleSided": True,
                "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0},
            }
        ],
        "textures": [{"source": 0}],
        "images": [{"uri": "scales.png"}],
        "animations": [swim(accessors)],
        "accessors": accessors.accessors,
        "bufferViews": accessors.views,
        "buffers": [{"byteLength": len(accessors.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(accessors.data), b"BIN\0") + accessors.data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


if __name__ == "__main__":
    skin().save(HERE / "scales.png", optimize=True)
    (HERE / "Koi.glb").write_bytes(koi())
