"""Cooks of 10,000 and 100,000 small assets: cold against `cp -r`, and warm against ninja."""

import itertools
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import many_assets
from timing import Floors, argument_parser, cook, run

COLD_ROUNDS = 3
WARM_ROUNDS = 9


class Figures(NamedTuple):
    """Medians, in seconds."""

    cold: float
    copy: float
    idle: float
    one_change: float
    ninja: float
    idle_megabytes: float


def measure_cold(galley: Path, project: Path, assets: int, spare: Path) -> tuple[float, float]:
    """What each round made is moved aside, since deleting slows a file system for a while."""
    names = (spare / str(n) for n in itertools.count())
    cooks, copies = [], []
    for _ in range(COLD_ROUNDS):
        for made in (project / "cooked", project / ".galley"):
            if made.exists():
                made.rename(next(names))
        os.sync()
        copies.append(run("cp", "-r", project / "source", next(names)).seconds)
        os.sync()
        cooks.append(cook(galley, project, cooked=assets).seconds)
    return statistics.median(cooks), statistics.median(copies)


def measure_warm(galley: Path, project: Path) -> tuple[float, float, float, float]:
    idle, one_change, ninja = [], [], []
    for _ in range(WARM_ROUNDS):
        run("ninja", "-C", project)
        ninja.append(run("ninja", "-C", project))
        if "no work to do" not in ninja[-1].output:
            sys.exit("ninja had work to do")
        idle.append(cook(galley, project, cooked=0))
        (project / "source/zone0/area1/item50.json").write_text(f"[{time.time_ns()}]")
        one_change.append(cook(galley, project, cooked=1))
    medians = (statistics.median(r.seconds for r in runs) for runs in (idle, one_change, ninja))
    return *medians, max(r.peak_megabytes for r in idle)


def measure(galley: Path, project: Path, assets: int, spare: Path) -> Figures:
    if not project.exists():
        print(f"generating {assets:,} assets, and building them with ninja", flush=True)
        many_assets.generate(project, assets)
    run("ninja", "-C", project, "--quiet")
    spare.mkdir()
    cold = measure_cold(galley, project, assets, spare)
    os.sync()
    return Figures(*cold, *measure_warm(galley, project))


def report(results: dict[int, Figures]) -> int:
    floors = Floors()
    for assets, f in results.items():
        print(
            f"{assets:,} assets: cold {f.cold:.2f} s, cp -r {f.copy:.2f} s; nothing to do "
            f"{f.idle * 1e3:.0f} ms, one change {f.one_change * 1e3:.0f} ms, "
            f"ninja {f.ninja * 1e3:.0f} ms"
        )
        floors.subject = f"{assets:,} assets"
        floors.note("cold", f.cold, "s")
        floors.note("nothing to do", f.idle, "s")
        floors.at_most("nothing to do, against ninja", f.idle / f.ninja, 0.6)
        floors.at_most("nothing to do, peak memory", f.idle_megabytes, 200, " MB")
        floors.at_most("one change, against nothing to do", f.one_change / f.idle, 1.25)
        floors.at_most("cold, against cp -r", f.cold / f.copy, 3)
    few, many = results.values()
    floors.subject = "ten times the assets"
    print(f"{floors.subject}:")
    floors.at_most("nothing to do", many.idle / few.idle, 12)
    floors.at_most("one change", many.one_change / few.one_change, 12)
    floors.at_most("cold", many.cold / few.cold, 12)
    sys.stdout.flush()
    return floors.exit_status()


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the projects here, for reuse")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory(dir=arguments.keep) as scratch:
        results = {
            assets: measure(
                arguments.bin / "galley",
                (arguments.keep or Path(scratch)) / f"project{assets}",
                assets,
                Path(scratch) / f"spare{assets}",
            )
            for assets in (10_000, 100_000)
        }
        return report(results)  # before the clean-up, which takes minutes


if __name__ == "__main__":
    sys.exit(main())
