"""Runs the benchmarks, or the named ones, one after another.

The benchmark NAME is the program DIR/NAME_bench, the script bench/NAME_bench.py, or both. Each
prints its table and exits with a status other than 0 if it misses its floor.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from figures import Figures, compare, load_baseline, read_recorded, save_baseline


def find_benchmarks(bin_dir: Path) -> dict[str, list[list]]:
    """The command lines of each benchmark, by name."""
    commands = {}
    for program in [*bin_dir.glob("*_bench"), *bin_dir.glob("*_bench.exe")]:
        commands.setdefault(program.stem.removesuffix("_bench"), []).append([program])
    for script in Path(__file__).resolve().parent.glob("*_bench.py"):
        command = [sys.executable, script, "--bin", bin_dir]
        commands.setdefault(script.stem.removesuffix("_bench"), []).append(command)
    return commands


def measure(commands: list[list]) -> tuple[bool, Figures]:
    """Whether the benchmark has met its floors, and its figures: none if it has skipped."""
    with tempfile.NamedTemporaryFile() as file:
        environment = os.environ | {"GALLEY_FIGURES": file.name}
        statuses = [subprocess.run(command, env=environment).returncode for command in commands]
        return not any(statuses), read_recorded(Path(file.name))


def main():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--bin", required=True, type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "--save", type=Path, metavar="FILE", help="put the figures in this baseline"
    )
    parser.add_argument("--baseline", type=Path, metavar="FILE", help="compare with this one")
    parser.add_argument("names", nargs="*", metavar="NAME")
    arguments = parser.parse_args()

    def load(path: Path) -> dict[str, Figures]:
        try:
            return load_baseline(path)
        except (OSError, ValueError) as error:
            parser.error(f"cannot read the baseline {path}: {error}")

    benchmarks = find_benchmarks(arguments.bin.resolve())
    known = sorted(benchmarks)
    for name in arguments.names:
        if name not in benchmarks:
            parser.error(f"there is no benchmark '{name}'; there are: {', '.join(known)}")
    baseline = load(arguments.baseline) if arguments.baseline else None
    saved = load(arguments.save) if arguments.save and arguments.save.exists() else {}
    if arguments.save and not arguments.save.parent.is_dir():
        parser.error(f"there is no folder {arguments.save.parent}")

    skipped, failed, worse = [], [], []
    for name in arguments.names or known:
        print(f"== {name}", flush=True)
        has_passed, figures = measure(benchmarks[name])
        if not has_passed:
            failed.append(name)
        elif not figures:
            skipped.append(name)
        if figures and baseline is not None and not compare(baseline.get(name, {}), figures):
            worse.append(name)
        if figures and arguments.save:
            saved[name] = figures
            save_baseline(arguments.save, saved)
        print(flush=True)
    endings = {"skipped": skipped, "failed or below the floor": failed, "worse than before": worse}
    for ending, names in endings.items():
        if names:
            print(f"{ending}: {', '.join(names)}", file=sys.stderr)
    return 1 if failed or worse else 0


if __name__ == "__main__":
    sys.exit(main())
