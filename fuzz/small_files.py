"""Small sources of the kinds that the sample game lacks, so that every target has seeds even
without the corpus."""

import struct

from support.gltf_scene import gltf_text
from support.pictures import dds, painting, saved

PREFAB = """<Prefab Version="1.0" Name="raft">
  <GameObject name="raft" id="top" tags="a,b" prefab="cargo.prefab" remove="Transform">
    <Component type="Buoy" paint="green" mass="3"/>
    <Override target="lantern" isActive="false"><Component type="Light" color="0,1,0"/></Override>
    <Children>
      <GameObject name="mast">
        <Component type="MeshNode" joints="top" morphWeights="1,0"/>
      </GameObject>
    </Children>
  </GameObject>
</Prefab>
"""

TYPES = """
[Paint]
values = ["red", "green"]

[Buoy.fields]
paint = "Paint"
mass = "f32"
bell = "asset<AUD, soft>"
chain = "vector<array<i16, 3>>"
twin = "entity"
note = "optional<string>"
"""

OBJ = """mtllib a.mtl b.mtl
o Sail
v 0 0 0
v 1 0 .5 1 0 0
v 0 1 0
vt 0 1
vn 0 0 1
usemtl cloth
s 1
f 1/1/1 2/1/1 -1/1/1
l 1 2
"""

MTL = "newmtl cloth\nKd 1 0.5 0\nNs 40\nd 0.5\nmap_Kd -s 2 2 -clamp on a b.png\nbump -bm 2 c.png\n"


def rigged_model() -> str:
    """With a skin, a morph target, a clip, a camera, a light and a variant."""
    attributes = {
        "POSITION": ("VEC3", "f", [0, 0, 0, 1, 0, 0, 0, 1, 0]),
        "JOINTS_0": ("VEC4", "B", [0, 1, 0, 0] * 3),
        "WEIGHTS_0": ("VEC4", "f", [0.5, 0.5, 0, 0] * 3),
    }
    swap = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    target = {"POSITION": ("VEC3", "f", [0, 0, 1] * 3)}
    part = {"attributes": attributes, "material": 0, "targets": [target], "extensions": swap}
    times = ("SCALAR", "f", [0, 0.5, 1])
    turns = ("VEC4", "f", [0, 0, 0, 1, 0, 0.6, 0, 0.8, 0.8, 0, 0, 0.6])
    weights = ("SCALAR", "f", [0, 0, 1, 2, 1, 0, 1, 0.5, 0])
    clip = {
        "samplers": [
            {"input": times, "output": turns},
            {"input": times, "output": weights, "interpolation": "CUBICSPLINE"},
        ],
        "channels": [
            {"sampler": 0, "target": {"node": 2, "path": "rotation"}},
            {"sampler": 1, "target": {"node": 0, "path": "weights"}},
        ],
    }
    return gltf_text(
        scenes=[{"nodes": [0, 1]}],
        nodes=[
            {"mesh": 0, "skin": 0},
            {"name": "hip", "children": [2], "camera": 0},
            {"name": "knee", "extensions": {"KHR_lights_punctual": {"light": 0}}},
        ],
        meshes=[{"primitives": [part]}],
        materials=[{"alphaMode": "MASK"}, {"doubleSided": True}],
        skins=[{"joints": [1, 2]}],
        animations=[clip],
        cameras=[{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        extensions={
            "KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]},
            "KHR_materials_variants": {"variants": [{"name": "blue"}]},
        },
    )


def photoshop(mode: int, bits: int, channels: int, packed: bool) -> bytes:
    """Of 8x2 pixels, with a resource and with transparency."""

    def section(content: bytes) -> bytes:
        return struct.pack(">I", len(content)) + content

    head = struct.pack(">4sH6xHIIHH", b"8BPS", 1, channels, 2, 8, bits, mode)
    resource = struct.pack(">4sH2x", b"8BIM", 1077) + section(bytes(30))
    layers = section(b"") * 2 + b"8BIMLr16" + section(b"\xff\xff\0\0")
    head += section(bytes(768 if mode == 2 else 0)) + section(resource) + section(layers)
    row, rows = bytes(range(1, bits + 1)), 2 * channels
    if not packed:
        return head + b"\0\0" + row * rows
    return head + b"\0\1" + struct.pack(">H", bits + 1) * rows + (bytes([bits - 1]) + row) * rows


def pictures() -> dict[str, bytes]:
    """By names whose extensions say what they are."""
    image = painting(64, 64, translucent=True).resize((9, 5))
    files = {}
    for mode in "1", "L", "P", "RGB", "RGBA":
        plain = image.convert(mode)
        files |= {f"{mode}.{kind}": saved(plain, kind) for kind in ("png", "bmp", "tiff")}
        files[f"{mode}.tga"] = saved(plain, "tga", rle=mode != "1")
    exif = image.getexif()
    exif[0x112] = 6  # turned
    for mode in "L", "RGB", "CMYK":
        files[f"{mode}.jpg"] = saved(image.convert(mode), "jpeg", exif=exif)
    files["a.webp"] = saved(image, "webp", lossless=True, exif=exif)
    files["a.hdr"] = b"#?RADIANCE\n\n-Y 2 +X 8\n\2\2\0\x08" + b"\x88\x80" * 4 + b"abcd\1\1\1\7"
    for number, kind in enumerate(
        [(0, 1, 1), (2, 8, 1), (3, 8, 4), (1, 16, 2), (3, 32, 4), (4, 8, 5)]
    ):
        files[f"{number}.psd"] = photoshop(*kind, packed=number % 2 == 0)
    for dxgi_format in 2, 10, 24, 26, 28, 56, 67, 71, 74, 77, 81, 84, 85, 95, 96, 98:
        files[f"{dxgi_format}.dds"] = dds(dxgi_format, (5, 5), bytes(range(256)) * 2, mips=2)
    files["cube.dds"] = dds(71, (4, 4), bytes(range(96)), layers=2, faces=6)
    return files | {f"{mode}.dds": saved(image.convert(mode), "dds") for mode in ("LA", "RGB")}


def sounds() -> dict[str, bytes]:
    def chunks(**contents: bytes) -> bytes:
        return b"".join(
            struct.pack("<4sI", tag.ljust(4).encode(), len(content)) + content
            for tag, content in contents.items()
        )

    def wave(tag: int, **more: bytes) -> bytes:
        return chunks(
            RIFF=b"WAVE" + chunks(fmt=struct.pack("<HHIIHH", tag, 1, 8000, 16000, 2, 16), **more)
        )

    frames = b"".join(b"\xff\xf3\x14\xc0" + bytes(20) for _ in range(6))
    comment = b"LOOPSTART=12"
    comments = struct.pack("<III", 0, 1, len(comment)) + comment
    return {
        "loop.wav": wave(1, data=bytes(range(200)), smpl=struct.pack("<28xI12xII8x", 1, 10, 90)),
        "mp3.wav": wave(0x55, fact=bytes(4), data=frames),
        "a.mp3": b"ID3\3\0\0\0\0\0\2ab" + frames,
        "a.flac": b"fLaC\x84" + len(comments).to_bytes(3, "big") + comments,
    }


def font_of(tables: dict[bytes, bytes]) -> bytes:
    head, offset = struct.pack(">IH6x", 0x10000, len(tables)), 12 + 16 * len(tables)
    for tag, table in tables.items():
        head += struct.pack(">4s4xII", tag, offset, len(table))
        offset += len(table)
    return head + b"".join(tables.values())


def fonts() -> dict[str, bytes]:
    """Only the tables that we read. Offsets count in bytes from the start of their own table."""

    def words(*numbers: int) -> bytes:
        return struct.pack(f">{len(numbers)}H", *numbers)

    name = words(0, 1, 18, 3, 1, 0x409, 1, 6, 0) + "Sea".encode("utf-16-be")
    kern = words(0, 1, 0, 20, 1, 1, 0, 0, 0, 1, 2, 50)
    scripts = words(1) + b"latn" + words(8, 4, 0, 0, 0xFFFF, 1, 0)
    features = words(1) + b"kern" + words(8, 0, 1, 0)
    coverage = words(2, 1, 1, 3, 0)
    pairs = words(1, 26, 0x44, 0, 1, 12) + words(1, 2, 40, 8, 0, 0, 0x8000) + coverage
    classes = words(2, 20, 4, 0, 0, 30, 1, 2, 7, 9) + coverage + words(1, 2, 1, 1)
    lookups = words(1, 4, 2, 0, 2, 10, 10 + len(pairs)) + pairs + classes
    starts = 10, 10 + len(scripts), 10 + len(scripts) + len(features)
    gpos = words(1, 0, *starts) + scripts + features + lookups
    store = words(1, 0, 12, 1, 0, 22) + words(1, 1, 0, 0x4000, 0x4000) + words(1, 1, 1, 0, 30)
    gdef = words(1, 3, 0, 0, 0, 0, 0, 0, 18) + store
    return {
        "kern.ttf": font_of({b"name": name, b"kern": kern}),
        "gpos.ttf": font_of({b"GDEF": gdef, b"GPOS": gpos}),
    }


def all_files() -> dict[str, bytes]:
    texts = {"a.prefab": PREFAB, "a.obj": OBJ, "a.mtl": MTL, "a.gltf": rigged_model()}
    return pictures() | sounds() | fonts() | {name: text.encode() for name, text in texts.items()}
