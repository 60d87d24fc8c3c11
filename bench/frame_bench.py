"""Each frame's time on the null device, while the shader of all materials is reloaded."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from figures import Kind
from timing import Floors, argument_parser

ROOT = Path(__file__).resolve().parents[1]
MODELS, MATERIALS, OBJECTS = 5, 100, 10_000
ROUNDS = 15
STANDARD = (ROOT / "content/shaders/standard.hlsl").read_text("utf-8")


def shader(edit: int) -> str:
    own = STANDARD.replace('#include "', '#include "engine:/shaders/')
    return own.replace("= color.rgb;", f"= color.rgb * {1 + edit / 64};")


def generate(root: Path) -> None:
    material = (ROOT / "content/materials/standard.mat").read_text("utf-8")
    files = {
        "galley.toml": "",
        "own.hlsl": shader(0),
        "base.mat": material.replace("../shaders/standard", "own"),
    }
    files["main.frame"] = (ROOT / "content/frames/default.frame").read_text("utf-8")
    for i in range(MATERIALS):
        files[f"paint{i}.matinst"] = f'parent = "base.mat"\nparameters.roughness = {i / MATERIALS}'
    for i in range(MODELS):
        files[f"model{i}.obj"] = (
            f"v 0 0 0\nv 1 0 0\nv 0 {i + 1} 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4"
        )
    for name, text in files.items():
        (root / name).write_text(text, "utf-8")


def reloads(bin_dir: Path, builder: str, own_core: bool) -> list[list[float]]:
    """For each edit, the seconds of the frames from the save until it is drawn.

    With `own_core`, nothing else of ours runs on the core that draws. Without, a frame may also
    wait for the kernel to give it a turn beside the server, the compiler and the game's jobs.
    """
    with contextlib.ExitStack() as stack:
        cores = os.sched_getaffinity(0)
        stack.callback(os.sched_setaffinity, 0, cores)
        drawing_cores = {max(cores)} if own_core else cores
        os.sched_setaffinity(0, cores - drawing_cores or cores)  # which all children inherit
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        generate(root)

        def start(*command: object) -> subprocess.Popen:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            process = stack.enter_context(subprocess.Popen(list(map(str, command)), **pipes))
            stack.callback(process.terminate)
            return process

        def await_event(name: str) -> None:
            while json.loads(server.stdout.readline()[1:])["event"] != name:
                pass

        subprocess.run([bin_dir / "galley", "-C", root, "cook"], check=True, capture_output=True)
        server = start(bin_dir / "galley", "-C", root, "serve", "--json", "-j1")
        await_event("ready")
        game = start(
            bin_dir / "frame_game", root / "cooked/desktop", MODELS, MATERIALS, OBJECTS, builder
        )
        seen, draws, placeholders = map(int, game.stdout.readline().split())
        if placeholders or not seen:
            sys.exit("the scene is not what it should be")
        os.sched_setaffinity(game.pid, drawing_cores)  # its first thread only
        where = "a core of its own" if own_core else "any core"
        print(f"pipelines {builder}, drawing on {where}: {seen} objects in view, {draws} draws")
        await_event("connected")
        rounds = []
        for edit in range(1, ROUNDS + 1):
            print(file=game.stdin, flush=True)
            time.sleep(0.05)  # for the game's caches to warm up
            (root / "own.hlsl").write_text(shader(edit), "utf-8")
            rounds.append([float(each) for each in game.stdout.readline().split()][3:])
            await_event("cooked")
            time.sleep(0.3)
        return rounds


def main() -> int:
    bin_dir, floors = argument_parser(__doc__).parse_args().bin.resolve(), Floors()
    for builder, own_core in ("inline", True), ("jobs", False), ("jobs", True):
        rounds = reloads(bin_dir, builder, own_core)
        median = statistics.median(each for frames in rounds for each in frames)
        slowest = sorted(max(frames) / median for frames in rounds)
        print(f"  median frame {median * 1e3:.2f} ms. Each reload's slowest, against that:")
        print("  " + " ".join(f"{each:.2f}" for each in slowest))
    floors.note("the median frame", median * 1e3, "ms")
    floors.at_most("the slowest frame of all reloads", max(slowest), 2, kind=Kind.TIMING)
    return floors.exit_status()


if __name__ == "__main__":
    sys.exit(main())
