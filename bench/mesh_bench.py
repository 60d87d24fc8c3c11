"""Cooks meshes beside gltfpack: the corpus's glTF models, and one mesh of 5 million triangles.

Both do the same work: read, weld, order for cache and fetch, quantize, write. So both get copies
whose images are one pixel and which have no animations; gltfpack keeps nodes and materials apart;
and Galley makes no levels of detail, normals or tangents, and drops what no material reads.
"""

import array
import base64
import io
import json
import math
import os
import random
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from PIL import Image
from figures import Kind
from timing import Floors, argument_parser, cook, run

GLTFPACK = ("gltfpack", "-kn", "-km")
SAME_WORK = """[[rule]]
match = "game:/**"
mesh = { lods = 0, tangents = "never", layout.keep_unused = false }
"""
UNREAD_BY_GLTFPACK = {
    "EXT_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
}
ZSTD_LEVEL = 3
CACHE_SIZE = 16


def read_gltf(path: Path) -> tuple[dict, bytes]:
    """The JSON, and a GLB's binary chunk."""
    data = path.read_bytes()
    if not data.startswith(b"glTF"):
        return json.loads(data), b""
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return json.loads(data[20:end]), data[end + 8 :]


def write_glb(path: Path, gltf: dict, binary: bytes):
    text = json.dumps(gltf).encode()
    body = struct.pack("<I4s", len(text) + -len(text) % 4, b"JSON") + text + b" " * (-len(text) % 4)
    if binary:
        body += struct.pack("<I4s", len(binary), b"BIN") + binary
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


def one_pixel() -> dict:
    png = io.BytesIO()
    Image.new("RGB", (1, 1)).save(png, "PNG")
    return {"uri": "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()}


def copy_corpus(corpus: Path, project: Path):
    sources = sorted(path for path in corpus.rglob("*") if path.suffix in (".gltf", ".glb"))
    for number, source in enumerate(sources):
        gltf, binary = read_gltf(source)
        if UNREAD_BY_GLTFPACK & set(gltf.get("extensionsUsed", [])):
            continue
        name = f"{number}-{source.stem}"
        gltf.pop("animations", None)
        gltf["images"] = [one_pixel() for _ in gltf.get("images", [None])]
        for n, node in enumerate(gltf["nodes"]):
            node.setdefault("name", str(n))  # or gltfpack merges its mesh with others
        for n, buffer in enumerate(gltf["buffers"]):
            if not buffer.get("uri", "data:").startswith("data:"):
                shutil.copyfile(source.parent / unquote(buffer["uri"]), project / f"{number}-{n}.bin")
                buffer["uri"] = f"{number}-{n}.bin"
        write_glb(project / f"{name}.glb", gltf, binary)
        parts = [part for mesh in gltf["meshes"] for part in mesh["primitives"]]
        if not any("NORMAL" in part["attributes"] for part in parts):
            (project / f"{name}.glb.metadata").write_text('mesh.layout.normal = "none"\n')


def generate(path: Path, triangles: int):
    """A rough, textured ring 3 m across. Its vertices are jittered, or zstd would find the rows."""
    side = round(math.sqrt(triangles / 2))
    jitter = random.Random(1).random
    positions, normals, uvs, indices = (array.array(kind) for kind in "fffI")
    for row in range(side + 1):
        for column in range(side + 1):
            u, v = (column + jitter() / 2) / (side + 1), (row + jitter() / 2) / (side + 1)
            around, over = math.tau * u, math.tau * v
            radius = 0.45 + 0.04 * math.sin(9 * around) * math.sin(7 * over) + 0.0003 * jitter()
            out, tilted = 1 + radius * math.cos(over), over + 0.05 * jitter()
            x, z = math.cos(around), -math.sin(around)
            positions.extend((out * x, radius * math.sin(over), out * z))
            normals.extend((math.cos(tilted) * x, math.sin(tilted), math.cos(tilted) * z))
            uvs.extend((u, v))
        for at in range(row * (side + 1), row * (side + 1) + side * (row < side)):
            indices.extend((at, at + 1, at + side + 2, at, at + side + 2, at + side + 1))

    views, accessors, binary = [], [], b""
    for values, width in ((positions, 3), (normals, 3), (uvs, 2), (indices, 1)):
        kind = {"type": f"VEC{width}", "componentType": 5126}
        kind = kind if width > 1 else {"type": "SCALAR", "componentType": 5125}
        accessors.append({"bufferView": len(views), "count": len(values) // width, **kind})
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": 4 * len(values)})
        binary += values.tobytes()
    accessors[0] |= {end.__name__: [end(positions[k::3]) for k in range(3)] for end in (min, max)}
    part = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}
    gltf = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Ring", "mesh": 0}],
        "meshes": [{"primitives": [part]}],
        "materials": [{"normalTexture": {"index": 0}}],
        "textures": [{"source": 0}],
        "images": [one_pixel()],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(binary)}],
    }
    write_glb(path, gltf, binary)


class Geometry(NamedTuple):
    """Of one model: its vertex and index buffers, and the indices of each draw of triangles."""

    buffers: bytes
    draws: list[memoryview]


def packed_geometry(path: Path) -> Geometry:
    gltf, binary = read_gltf(path)
    used, draws = set(), []
    for part in (part for mesh in gltf.get("meshes", []) for part in mesh["primitives"]):
        for table in (part["attributes"], *part.get("targets", [])):
            used.update(table.values())
        if "indices" in part:
            used.add(part["indices"])
        if part.get("mode", 4) == 4:
            accessor = gltf["accessors"][part["indices"]]
            start = gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
            kind, size = ("H", 2) if accessor["componentType"] == 5123 else ("I", 4)
            rest = memoryview(binary)[start + accessor.get("byteOffset", 0) :]
            draws.append(rest[: size * accessor["count"]].cast(kind))
    views = [gltf["bufferViews"][n] for n in sorted({gltf["accessors"][n]["bufferView"] for n in used})]
    return Geometry(
        b"".join(binary[view.get("byteOffset", 0) :][: view["byteLength"]] for view in views), draws
    )


def cooked_geometry(files: list[Path]) -> Geometry:
    """By the layout in formats/mesh.h."""
    buffers, draws = b"", []
    for file in files:
        payload = memoryview(file.read_bytes())[128:]
        table = payload[16:][: 24 * struct.unpack_from("<I", payload, 4)[0]]
        chunks = {tag: payload[at:][:size] for tag, at, size in struct.iter_unpack("<4s4xQQ", table)}
        buffers += bytes(chunks[b"VERT"]) + bytes(chunks[b"INDX"])
        indices = chunks[b"INDX"].cast("HI"[chunks[b"MESH"][4]])
        for first, count, topology in struct.iter_unpack("<II32xI8x", chunks[b"PART"]):
            draws += [indices[first:][:count]] if topology == 0 else []
    return Geometry(buffers, draws)


def cache_misses(indices: memoryview) -> int:
    """Of a first-in, first-out cache."""
    loaded_at = [-CACHE_SIZE] * (max(indices, default=0) + 1)
    misses = 0
    for index in indices:
        if misses - loaded_at[index] >= CACHE_SIZE:
            misses += 1
            loaded_at[index] = misses
    return misses


class Quality(NamedTuple):
    triangles: int
    miss_ratio: float
    kilobytes: float


def quality_of(models: list[Geometry]) -> Quality:
    zstd = ("zstd", f"-{ZSTD_LEVEL}", "--no-check", "-c")
    size = sum(len(subprocess.check_output(zstd, input=model.buffers)) for model in models)
    draws = [draw for model in models for draw in model.draws]
    triangles = sum(map(len, draws)) // 3
    return Quality(triangles, sum(map(cache_misses, draws)) / triangles, size / 1000)


def cold_cook(galley: Path, project: Path, rules: str, *options: str):
    (project / "galley.toml").write_text(f'[mounts]\ngame = "."\n{rules}')
    for folder in (".galley", "cooked"):
        shutil.rmtree(project / folder, ignore_errors=True)
    return cook(galley, project, *options, cooked=len(list(project.glob("*.glb"))))


def pack_all(sources: list[Path], out: Path) -> float:
    """gltfpack has one thread, so as many run at once as there are cores."""
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    start = time.perf_counter()
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        list(pool.map(lambda source: run(*GLTFPACK, "-i", source, "-o", out / source.name), sources))
    return time.perf_counter() - start


def compare(title: str, galley: Path, project: Path, rounds: int, floors: Floors):
    sources, out = sorted(project.glob("*.glb")), project.with_suffix(".packed")
    everything = cold_cook(galley, project, "")
    alone = cold_cook(galley, project, SAME_WORK, "-j1")
    times = [
        (cold_cook(galley, project, SAME_WORK).seconds, pack_all(sources, out)) for _ in range(rounds)
    ]
    our_time, their_time = map(statistics.median, zip(*times))

    meshes = {source.name: [] for source in sources}
    for asset in json.loads(run(galley, "-C", project, "ls", "--json").output)["assets"]:
        if asset["type"] == "MSH":
            meshes[asset["source"]].append(project / asset["file"])
    ours = quality_of([cooked_geometry(files) for files in meshes.values()])
    theirs = quality_of([packed_geometry(out / name) for name in meshes])

    print(f"{title}, {len(sources)} file(s); medians of {rounds}")
    for name, seconds, each in (("Galley", our_time, ours), ("gltfpack", their_time, theirs)):
        print(
            f"  {name:<10}{seconds:7.3f} s{each.triangles:10} triangles"
            f"{each.miss_ratio:8.4f} misses each{each.kilobytes:10.0f} kB"
        )
    print(f"  with one job: {alone.seconds:.3f} s")
    print(f"  with Galley's defaults: {everything.seconds:.2f} s, {everything.peak_megabytes:.0f} MB")
    floors.subject, exact = title, {"kind": Kind.COUNTER}
    floors.note("the cook", our_time, "s")
    floors.at_least("triangles", ours.triangles / theirs.triangles, 1, **exact)
    floors.at_least("speed", their_time / our_time, 1)
    floors.at_most("cache misses", ours.miss_ratio / theirs.miss_ratio, 1.005, **exact)
    size = ours.kilobytes / theirs.kilobytes
    floors.at_most(f"geometry under zstd -{ZSTD_LEVEL}", size, 1.1, **exact)


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--corpus", type=Path, default=Path(__file__).parents[2] / "shared/corpus")
    parser.add_argument("--triangles", type=int, default=5_000_000, help="0 leaves that mesh out")
    arguments = parser.parse_args()
    if not (shutil.which("gltfpack") and shutil.which("zstd")):
        print("skipped: it needs the programs gltfpack and zstd")
        return 0

    galley, floors = arguments.bin / "galley", Floors()
    with tempfile.TemporaryDirectory() as folder:
        corpus, large = Path(folder, "corpus"), Path(folder, "large")
        corpus.mkdir()
        large.mkdir()
        if arguments.corpus.is_dir():
            copy_corpus(arguments.corpus, corpus)
            compare("The corpus's glTF models", galley, corpus, 9, floors)
        else:
            print(f"skipped: no corpus at {arguments.corpus}")
        if arguments.triangles:
            with ProcessPoolExecutor(1) as elsewhere:  # a child's peak starts at its parent's
                elsewhere.submit(generate, large / "ring.glb", arguments.triangles).result()
            compare("One large mesh", galley, large, 3, floors)
    return floors.exit_status()


if __name__ == "__main__":
    sys.exit(main())
