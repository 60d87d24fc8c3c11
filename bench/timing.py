"""What the benchmarks that drive whole programs share."""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from figures import Better, Figure, Kind, record


class Run(NamedTuple):
    seconds: float
    peak_megabytes: float
    output: str
    processor_seconds: float


def run(*command: str | Path, status: int = 0) -> Run:
    """Runs a program from its start to its exit, which must be with `status`."""
    start = time.perf_counter()
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}  # --json has them too
    with subprocess.Popen(command, text=True, **streams) as process:
        output = process.stdout.read()
        _, ending, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(ending) != status:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{output[:2000]}")
    return Run(seconds, usage.ru_maxrss * 1024 / 1e6, output, usage.ru_utime + usage.ru_stime)


def cook(galley: Path, project: Path, *options: str, cooked: int) -> Run:
    """A cook in which exactly `cooked` sources must cook, so that it measures what it claims to."""
    result = run(galley, "-C", project, "cook", "--json", *options)
    counts = json.loads(result.output)
    if (counts["cooked"], counts["restored"]) != (cooked, 0):
        sys.exit(f"{cooked} should have cooked in {project}:\n{result.output[:2000]}")
    return result


def argument_parser(description: str) -> argparse.ArgumentParser:
    for name in "GALLEY_CACHE_DIR", "GALLEY_CACHE":  # a cold cook must be cold
        os.environ.pop(name, None)
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--bin", required=True, type=Path, metavar="DIR", help="the built programs")
    return parser


class Floors:
    """Prints and records figures beside what they must reach, and remembers whether all did."""

    def __init__(self):
        self.all_met = True
        self.subject = ""  # tells apart the figures that have one name

    def note(self, name: str, value: float, unit: str, kind=Kind.TIMING, better=Better.LOWER):
        """Records a figure that the caller has printed."""
        full_name = f"{self.subject}: {name}" if self.subject else name
        record(full_name, Figure(value, unit.strip(), kind, better))

    def at_most(self, name: str, figure: float, limit: float, unit="x", kind=Kind.RATIO):
        self.note(name, figure, unit, kind, Better.LOWER)
        self._print(name, figure, unit, f"at most {limit}", figure <= limit)

    def at_least(self, name: str, figure: float, limit: float, unit="x", kind=Kind.RATIO):
        self.note(name, figure, unit, kind, Better.HIGHER)
        self._print(name, figure, unit, f"at least {limit}", figure >= limit)

    def _print(self, name, figure, unit, limit, is_met):
        self.all_met &= is_met
        print(f"  {name:<44}{figure:8.2f}{unit:<4}{limit}{unit}{'' if is_met else '  MISSED'}")

    def exit_status(self) -> int:
        return 0 if self.all_met else 1
