"""Cooks of 20,000 and 200,000 empty files in one folder, which all share one key and one payload."""

import sys
import tempfile
from pathlib import Path

from timing import Floors, Run, argument_parser, cook


def measure(galley: Path, project: Path, files: int) -> tuple[Run, Run]:
    project.mkdir()
    (project / "galley.toml").touch()
    for number in range(files):
        (project / f"{number}.txt").touch()
    cold, idle = cook(galley, project, cooked=files), cook(galley, project, cooked=0)
    print(
        f"{files:,} files: cold {cold.processor_seconds:.2f} s of CPU and "
        f"{cold.peak_megabytes:.0f} MB, nothing to do {idle.processor_seconds:.2f} s"
    )
    return cold, idle


def main() -> int:
    galley = argument_parser(__doc__).parse_args().bin / "galley"
    with tempfile.TemporaryDirectory() as scratch:
        few, many = (measure(galley, Path(scratch, str(n)), n) for n in (20_000, 200_000))
    floors = Floors()
    print("ten times the files:")
    for name, small, large in zip(("cold", "nothing to do"), few, many, strict=True):
        floors.at_most(f"{name}, CPU time", large.processor_seconds / small.processor_seconds, 15)
        floors.at_most(f"{name}, peak memory", large.peak_megabytes / small.peak_megabytes, 12)
    return floors.exit_status()


if __name__ == "__main__":
    sys.exit(main())
