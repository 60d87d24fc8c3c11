"""From a save to the swap in a running game, in projects of 100 and of 100,000 assets."""

import contextlib
import io
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import many_assets
from PIL import Image
from figures import Kind
from timing import Floors, argument_parser

ROUNDS = 21
TEXTURE_ROUNDS = 7
FOLDER = "zone0/area0"

# Long enough for the server to have written its catalog and given the lock back, as it has
# between a person's saves.
PAUSE = 0.6


class Session:
    """A server of a new project, and a game that holds a small asset and a texture of it."""

    def __init__(self, bin_dir: Path, root: Path, assets: int, stack: contextlib.ExitStack):
        many_assets.generate(root, assets)
        self.folder = root / "source" / FOLDER
        (self.folder / "wall.png").write_bytes(picture(0))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}

        def start(*command: str | Path) -> subprocess.Popen:
            process = stack.enter_context(subprocess.Popen(command, **pipes))
            stack.callback(process.terminate)
            return process

        self.server = start(bin_dir / "galley", "-C", root, "serve", "--json")
        self.await_event("ready")
        cook = [bin_dir / "galley", "-C", root, "cook"]  # so that the catalog is there
        subprocess.run(cook, check=True, capture_output=True)
        self.game = start(bin_dir / "reload_game", root / "cooked/desktop")
        self.generations = {"item50.json": 1, "wall": 1}
        for name in self.generations:
            self.tell("load", name)
            self.game.stdout.readline()
        self.await_event("connected")

    def await_event(self, name: str) -> dict:
        while (event := json.loads(self.server.stdout.readline()[1:]))["event"] != name:
            pass
        return event

    def tell(self, verb: str, name: str, *words: object) -> None:
        print(verb, f"assets:/Game/{FOLDER}/{name}", *words, file=self.game.stdin, flush=True)

    def save(self, name: str, file: str, content: bytes) -> float:
        """Milliseconds from opening the file to the end of the `update` that swaps it."""
        self.generations[name] += 1
        self.tell("await", name, self.generations[name])
        start = time.monotonic_ns()
        (self.folder / file).write_bytes(content)
        swapped = self.game.stdout.readline()
        if swapped == ".\n" or self.await_event("cooked")["cooked"] != 1:
            sys.exit(f"{file} did not cook once and reload")
        self.game.stdout.readline()
        return (int(swapped) - start) / 1e6


def picture(seed: int) -> bytes:
    """1024x1024, with coloured detail at every scale down to grain."""
    chance = random.Random(seed)
    image = None
    for side, share in ((4, 1), (16, 0.4), (64, 0.25), (256, 0.15), (1024, 0.05)):
        noise = Image.frombytes("RGB", (side, side), chance.randbytes(3 * side * side))
        layer = noise.resize((1024, 1024), Image.Resampling.BICUBIC)
        image = Image.blend(image or layer, layer, share)
    file = io.BytesIO()
    image.save(file, "png")
    return file.getvalue()


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--assets", type=int, default=100_000, help="of the larger project")
    arguments = parser.parse_args()
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ["GALLEY_SOCKET_DIR"] = str(scratch / "sockets")
        small, large = (
            Session(arguments.bin.resolve(), scratch / name, assets, stack)
            for name, assets in (("small", 100), ("large", arguments.assets))
        )
        times: dict[str, list[float]] = {}
        for count in range(ROUNDS):
            for name, session in (("100", small), (f"{arguments.assets:,}", large)):
                time.sleep(PAUSE)
                taken = session.save("item50.json", "item50.json", b'{"round": %d}' % count)
                times.setdefault(f"a small asset, of {name}", []).append(taken)
        for count in range(TEXTURE_ROUNDS):
            content = picture(count + 1)
            time.sleep(PAUSE)
            taken = large.save("wall", "wall.png", content)
            times.setdefault(f"a 1024x1024 texture, of {arguments.assets:,}", []).append(taken)
        return report(times)


def report(times: dict[str, list[float]]) -> int:
    print(f"{'save to swapped, ms':<36}{'least':>8}{'median':>8}{'most':>8}")
    for name, each in times.items():
        print(f"{name:<36}{min(each):8.2f}{statistics.median(each):8.2f}{max(each):8.2f}")
    few, many, texture = map(statistics.median, times.values())
    floors = Floors()
    floors.at_most("a small asset", many, 50, "ms", Kind.TIMING)
    floors.at_most("against a project of 100", many / few, 1.5)
    floors.at_most("a texture", texture, 150, "ms", Kind.TIMING)
    return floors.exit_status()


if __name__ == "__main__":
    sys.exit(main())
