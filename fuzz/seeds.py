"""Makes the inputs that fuzzing starts from: the sample game's sources, small_files.py's and the
corpus's, and what a cook makes of some of them."""

import contextlib
import json
import re
import sqlite3
import struct
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import small_files
from support.galley import Project, paths
from support.samples import HARBOR, copy_sources

Seed = tuple[str, bytes]  # with its target

LARGEST = 16 << 10  # a longer input is slower, and seldom reaches more
LARGEST_OF = {"fbx_obj": 32 << 10, "font": 64 << 10, "cooked_media": 48 << 10}

EXTENSIONS = {
    "xml": "xml tmx tsx dae level prefab",
    "json": "json matgraph gltf",
    "level": "level prefab",
    "gltf": "gltf glb",
    "fbx_obj": "fbx obj mtl",
    "png": "png",
    "image": "bmp exr hdr jpg psd tga tiff webp",
    "dds_ktx2": "dds ktx2",
    "sound": "flac mp3 ogg wav",
    "font": "otf ttf",
}
COOKED_TYPES = {
    "cooked_mesh": b"MSH COL",
    "cooked_model": b"MDL SKL ANM",
    "cooked_material": b"MAT MIN SHD",
    "cooked_scene": b"LVL PFB DAT FRM",
    "cooked_media": b"T2D ATL FNT AUD",
    "catalog": b"CAT",
}

PROJECT_FILE = """
types = ["game.types"]

[[rule]]
match = "game:/**"
mesh.meshlets = true
collision.enabled = true
font.ranges = ["U+0041-0043", "U+0054-0056"]

[[rule]]
match = "game:/{Boats,Props,Sea,Terrain,Textures}/**"
texture.max_size = 16

[[rule]]
match = "game:/opus.wav"
audio.format = "opus"
"""


def as_glb(path: Path) -> bytes:
    """With its first buffer within, if that is a file, and without white space."""
    document = json.loads(path.read_bytes())
    first = (document.get("buffers") or [{}])[0]
    is_apart = first.get("uri", "").endswith(".bin")
    binary = (path.parent / unquote(first.pop("uri"))).read_bytes() if is_apart else b""
    text = json.dumps(document, separators=(",", ":")).encode()
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(binary), b"BIN") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def kerning_tables(font: bytes) -> bytes:
    count = int.from_bytes(font[4:6], "big")
    rows = struct.iter_unpack(">4s4xII", font[12 : 12 + 16 * count])
    wanted = b"GDEF", b"GPOS", b"kern", b"name"
    return small_files.font_of(
        {tag: font[at : at + size] for tag, at, size in rows if tag in wanted}
    )


def sources() -> Iterator[tuple[str, bytes]]:
    """Each with its name."""
    yield from small_files.all_files().items()
    corpus = sorted(paths.corpus.rglob("*.*")) if paths.corpus else []
    for path in filter(Path.is_file, sorted(HARBOR.rglob("*.*")) + corpus):
        if path.suffix == ".gltf":
            yield "a.glb", as_glb(path)
        if path.suffix in (".otf", ".ttf"):
            yield path.name, kerning_tables(path.read_bytes())
        elif path.stat().st_size <= max(LARGEST_OF.values()):
            yield path.name, path.read_bytes()


def cook_samples(project: Project, shared_cache: Path) -> None:
    made = small_files.all_files()
    copy_sources(HARBOR, project.root)
    for needs_code in "Data", "Maps", "Plugins":
        project.remove(needs_code)
    level = (HARBOR / "Scenes/dock.level").read_text("utf-8")
    project.write(
        {
            "galley.toml": PROJECT_FILE,
            "game.types": small_files.TYPES,
            "buoy.data": 'type = "Buoy"\nbell = "opus.wav"\nchain = [[1, 2, 3]]\n',
            "Scenes/dock.level": re.sub('<Component type="Beacon".*>', "", level),
            "Scenes/raft.prefab": made["a.prefab"],
            "rig.gltf": made["a.gltf"],
            "cube.dds": made["cube.dds"],
            "loop.wav": made["loop.wav"],
            "opus.wav": made["loop.wav"],
            "default.frame": (HARBOR / "../../content/frames/default.frame").read_bytes(),
        }
    )
    if paths.corpus:
        project.write({"font.ttf": (paths.corpus / "fonts/NotoSans-Regular.ttf").read_bytes()})
    project.cook("--cache", shared_cache.as_uri(), "--cache-write")


def cooked_seeds() -> Iterator[Seed]:
    with Project("galley") as project:
        shared_cache = project.outside / "shared"
        shared_cache.mkdir()
        cook_samples(project, shared_cache)
        for file in filter(None, project.tree().values()):
            yield from (
                (name, file) for name, types in COOKED_TYPES.items() if file[:3] in types.split()
            )
            if file.startswith(b"T2D"):
                yield "dds_ktx2", file[128:]
        for path in filter(Path.is_file, shared_cache.rglob("*")):
            if (file := path.read_bytes()).startswith((b"GSR", b"\x28\xb5\x2f\xfd")):
                yield "cache", file
        state = project.root / ".galley"
        yield "cache", next(state.rglob("*.ledger")).read_bytes()[:LARGEST]
        with contextlib.closing(sqlite3.connect(next(state.rglob("index.sqlite")))) as index:
            for (value,) in index.execute("SELECT value FROM entries WHERE kind = 1"):  # records
                yield "cache", value[:-8]  # less its checksum


def all_seeds() -> dict[str, set[bytes]]:
    """By target."""
    found = list(cooked_seeds())
    for name, content in sources():
        extension = name.rpartition(".")[2]
        found += [
            (each, content) for each, taken in EXTENSIONS.items() if extension in taken.split()
        ]
    seeds: dict[str, set[bytes]] = {}
    for target, content in found:
        if len(content) <= LARGEST_OF.get(target, LARGEST):
            seeds.setdefault(target, set()).add(content)
    return seeds
