"""Runs the benchmarks, or the named ones, one after another.

The benchmark NAME is the program DIR/NAME_bench, the script bench/NAME_bench.py, or both. Each
prints its table and exits with a status other than 0 if it misses its floor.
"""

import argparse
import subprocess
import sys
from pathlib import Path


def find_benchmarks(bin_dir):
    """The command lines of each benchmark, by name."""
    commands = {}
    for program in [*bin_dir.glob("*_bench"), *bin_dir.glob("*_bench.exe")]:
        commands.setdefault(program.stem.removesuffix("_bench"), []).append([program])
    for script in Path(__file__).resolve().parent.glob("*_bench.py"):
        command = [sys.executable, script, "--bin", bin_dir]
        commands.setdefault(script.stem.removesuffix("_bench"), []).append(command)
    return commands


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", required=True, type=Path, metavar="DIR", help="the built programs")
    parser.add_argument("names", nargs="*", metavar="NAME")
    arguments = parser.parse_args()
    if not arguments.bin.is_dir():
        parser.error(f"{arguments.bin} is not a folder")

    benchmarks = find_benchmarks(arguments.bin.resolve())
    known = sorted(benchmarks)
    if not known:
        parser.error(f"{arguments.bin} holds no benchmark; ./dev bench builds them")
    for name in arguments.names:
        if name not in benchmarks:
            parser.error(f"there is no benchmark '{name}'; there are: {', '.join(known)}")

    failed = []
    for name in arguments.names or known:
        print(f"== {name}", flush=True)
        statuses = [subprocess.run(command).returncode for command in benchmarks[name]]
        if any(statuses):
            failed.append(name)
        print(flush=True)
    if failed:
        print(f"failed or below the floor: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
