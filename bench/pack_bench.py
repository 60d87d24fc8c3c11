"""Packing again after one edit, which is cooked too, against a full pack: that of a tree that is
cooked already, and that of a fresh checkout. Neither project sets anything about packing."""

import json
import os
import random
import shutil
import statistics
import struct
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import many_assets
from timing import Floors, Run, argument_parser, run

EDITS = 7
TARGET = 15  # percent


def generate_large(root: Path, megabytes: int) -> Callable[[int], None]:
    """Raw files from 4 KB to 16 MB, of 16-byte records that zstd packs to about a half."""
    dice = random.Random(1)
    records = (
        b"".join(
            struct.pack(
                "<I4s4sI", i >> 3, dice.randbytes(4), bytes(dice.choices(range(9), k=4)), i % 5
            )
            for i in range(1 << 18)
        )
        * 5
    )
    files, total = [], 0
    while total < megabytes * 1e6:
        size = int(2 ** dice.uniform(12, 24))
        start = dice.randrange(len(records) - size)
        files.append(root / f"zone{len(files) // 50}/item{len(files)}.dat")
        files[-1].parent.mkdir(parents=True, exist_ok=True)
        files[-1].write_bytes(records[start : start + size])
        total += size
    (root / "galley.toml").write_text('[[rule]]\nmatch = "game:/**/*.dat"\nprocessor = "raw"\n')
    large = [file for file in files if file.stat().st_size > 2e6]

    def edit(_: int) -> None:
        with open(dice.choice(large), "r+b") as file:
            file.write(dice.randbytes(1000))

    return edit


def generate_small(root: Path, assets: int) -> Callable[[int], None]:
    many_assets.generate(root, assets)
    return lambda n: (root / f"source/zone0/area{n}/item50.json").write_text(f"[{n}]")


def measure(
    name: str, galley: Path, root: Path, edit: Callable[[int], None]
) -> tuple[float, float]:
    """Packing again, in percent of a cooked tree's pack and of a checkout's."""

    def pack(cooked: int) -> tuple[Run, dict]:
        result = run(galley, "-C", root, "pack", "--json")
        facts = json.loads(result.output)
        if facts["cooked"] != cooked or facts["bundles_written"] == 0:
            sys.exit(f"that pack did not do what was to be measured:\n{result.output[:2000]}")
        return result, facts

    cook = run(galley, "-C", root, "cook", "--json").seconds
    os.sync()
    fulls = []
    for _ in range(2):
        shutil.rmtree(root / "packed", ignore_errors=True)
        full, facts = pack(0)
        fulls.append(full.seconds)
    os.sync()
    again = []
    for n in range(EDITS):
        edit(n)
        again.append(pack(1)[0].seconds)
    usual = statistics.median(again)
    cooks = []
    for n in range(EDITS, 2 * EDITS):
        edit(n)
        cooks.append(run(galley, "-C", root, "cook", "--json").seconds)
    print(
        f"{name}: {facts['assets']:,} assets, {facts['compressed'] / 1e6:.0f} MB packed to "
        f"{facts['size'] / 1e6:.0f} MB in {facts['bundles']} bundles\n"
        f"  first cook {cook:.2f} s; full pack {min(fulls):.2f} s, in {full.peak_megabytes:.0f} MB; "
        f"after one edit {usual:.3f} s, and at most {max(again):.3f} s; "
        f"its cook alone {statistics.median(cooks):.3f} s",
        flush=True,
    )
    return 100 * usual / min(fulls), 100 * usual / (cook + min(fulls))


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--megabytes", type=int, default=500, help="of the large files")
    parser.add_argument("--assets", type=int, default=20_000, help="how many small ones")
    arguments = parser.parse_args()
    floors = Floors()
    galley = arguments.bin / "galley"
    with tempfile.TemporaryDirectory() as scratch:
        for name, generate, size in (
            ("large files", generate_large, arguments.megabytes),
            ("small files", generate_small, arguments.assets),
        ):
            root, floors.subject = Path(scratch) / name, name
            of_cooked, of_fresh = measure(name, galley, root, generate(root, size))
            floors.at_most("after one edit, of a cooked tree's pack", of_cooked, TARGET, "%")
            floors.at_most("after one edit, of a first cook and pack", of_fresh, TARGET, "%")
    return floors.exit_status()


if __name__ == "__main__":
    sys.exit(main())
