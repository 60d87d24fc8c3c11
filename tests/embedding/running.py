"""The examples as projects, and programs that are watched while they run."""

import json
import queue
import shutil
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO

from support.galley import PATIENCE, Project, wait_until

ROOT = Path(__file__).resolve().parents[2]


def copy_example(name: str, project: Project) -> None:
    made = shutil.ignore_patterns("cooked", "packed", ".galley", "*.cpp", "*.h", "*.py", "*.txt")
    shutil.copytree(ROOT / "examples" / name, project.root, ignore=made, dirs_exist_ok=True)
    project.env["GALLEY_SOCKET_DIR"] = str(project.outside / "sockets")


class Lines:
    """What a program prints, as it comes."""

    def __init__(self, stream: IO[str]) -> None:
        self._lines: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=self._read, args=[stream], daemon=True).start()

    def _read(self, stream: IO[str]) -> None:
        try:
            for line in stream:
                self._lines.put(line.rstrip("\n"))
        except ValueError:  # the project has closed it
            pass
        self._lines.put(None)

    def next(self, wanted: Callable[[str], bool] = bool) -> str:
        """Skips others."""
        skipped = []
        while (line := self._lines.get(timeout=PATIENCE)) is not None:
            if wanted(line):
                return line
            skipped.append(line)
        raise AssertionError(f"the program has ended after {skipped}")


def watch(project: Project, program: Path | str, *arguments: object, **options: object) -> Lines:
    """Starts another program than the project's, which ends with the project at the latest."""
    options = {"executable": program, "stderr": subprocess.STDOUT} | options
    return Lines(project.start(*arguments, **options).stdout)


def serve(project: Project, *arguments: object) -> dict:
    """Starts the server, and tells where it listens once a game can open what it has cooked."""
    lines = watch(project, project.program, "serve", "--json", *arguments)
    listening = lines.next(lambda line: '"event":"listening"' in line)
    lines.next(lambda line: '"event":"ready"' in line)
    wait_until((project.cooked / "galley.catalog").exists)
    return json.loads(listening[1:])


def output_of(
    project: Project, program: Path, *arguments: object, status: int = 0, **options
) -> str:
    run = project.text(*arguments, executable=program, status=status, **options)
    return run.out + run.err
