"""Runs draw_mesh on what a project has cooked."""

import struct
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.galley import PATIENCE, Project, paths
from support.shaders import vulkan_environment

SIDE = 96
IDENTITY = ((1, 0, 0), (0, 1, 0), (0, 0, 1))  # matrices are lists of columns


def matrix(axes) -> bytes:
    return b"".join(struct.pack("<3f4x", *axis) for axis in axes) + struct.pack("<12xf", 1)


def draw(project: Project, mesh: str, instance: str, eye=(0, 0, 5), ambient=(0, 0, 0), lights=(),
         axes=IDENTITY, joints=(), time=0.0) -> list[tuple[float, ...]]:
    """The pixels, row by row from the top, of x and y from -1 to 1 as they are seen along -Z.
    Addresses lack `assets:/Game/`. A light has the fields that bindings.hlsli gives it."""
    # Vulkan's Y runs down, and its depth from 0 to 1.
    to_clip = struct.pack("<16f", 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -0.25, 0, 0, 0, 0.5, 1)
    packed = (struct.pack("<7fI6f8x", *a, b, *c, d, *e, *rest) for a, b, c, d, e, *rest in lights)
    scene = {
        "frame": to_clip + struct.pack("<7fI", *eye, time, *ambient, len(lights)),
        "lights": b"".join(packed),
        "to_world": matrix(axes),
        "joints": b"".join(map(matrix, joints)),
    }
    for name, content in scene.items():
        (project.outside / name).write_bytes(content)
    addresses = [f"assets:/Game/{name}" for name in (mesh, instance)]
    command = [paths.bin / "draw_mesh", project.cooked, *addresses]
    place = {"cwd": project.outside, "env": vulkan_environment(project)}
    run = subprocess.run(command, capture_output=True, timeout=PATIENCE, **place)
    if run.returncode != 0:
        raise AssertionError(f"draw_mesh gave {run.returncode}: {run.stderr.decode()}")
    return list(struct.iter_unpack("<4f", run.stdout))
