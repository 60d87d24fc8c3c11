"""A scratch project, and a built program to run in it.

    class Cooking(ProjectTest):
        def test_a_new_file_cooks(self):
            self.project.write({"a.bed": "text hello"})     # see testbed/testbed.h
            self.assertEqual(self.project.cook().counts(), {"cooked": 1})

    if __name__ == "__main__":
        main()

Such a file, as tests/NAME_test.py, is the test cli.NAME.
"""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PATIENCE = 120  # seconds; only a hang takes that long
PAYLOAD_OFFSET = 128
OUTCOMES = ("cooked", "restored", "up_to_date", "failed")

paths = argparse.Namespace(bin=None, corpus=None)  # from the command line


@dataclass
class Run:
    """What a program left behind. `run["key"]` looks into its JSON output."""

    status: int
    out: str
    err: str

    @property
    def json(self) -> Any:
        return json.loads(self.out)

    def __getitem__(self, key: str) -> Any:
        return self.json[key]

    def counts(self) -> dict[str, int]:
        """A cook's counts of assets, less the zeros."""
        return {key: self[key] for key in OUTCOMES if self[key]}

    def messages(self, severity: str) -> list[tuple[str, str]]:
        """The file and the message of each such diagnostic."""
        found = self["diagnostics"]
        return [(each["file"], each["message"]) for each in found if each["severity"] == severity]


def read_tree(folder: Path) -> dict[str, bytes | None]:
    """Everything below `folder`: the content of each file, and None for each folder."""
    tree: dict[str, bytes | None] = {}
    start = len(str(folder)) + 1
    for parent, folders, files in os.walk(folder):  # far quicker than pathlib
        tree |= {f"{parent}/{name}"[start:]: None for name in folders}
        for path in (f"{parent}/{name}" for name in files):
            with open(path, "rb", buffering=0) as file:
                tree[path[start:]] = file.read()
    return tree


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.002)


class Project:
    """A project in a new folder. `outside` is a folder for whatever must not be a source."""

    def __init__(self, program: str = "galley-testbed") -> None:
        self.outside = Path(tempfile.mkdtemp(prefix="galley-test-")).resolve()
        self.root = self.outside / "project"
        self.cooked = self.root / "cooked" / "desktop"
        self.packed = self.root / "packed" / "desktop-client"
        self.program = paths.bin / program
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("GALLEY_")}
        self.env["TESTBED_LOG"] = str(self.outside / "runs.log")
        self.env["GALLEY_SOCKET_DIR"] = str(self.outside / "sockets")
        self._started: list[subprocess.Popen] = []
        self.write({"galley.toml": ""})

    def __enter__(self) -> "Project":
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._started:
            process.kill()
            with process:  # closes its pipes, and waits
                pass
        shutil.rmtree(self.outside)

    def write(self, files: dict[str, str | bytes]) -> None:
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def move(self, old: str, new: str) -> None:
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        (self.root / old).rename(self.root / new)

    def remove(self, name: str) -> None:
        path = self.root / name
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()

    def start(self, *arguments: object, **options: Any) -> subprocess.Popen:
        """Starts the program; it ends with the project at the latest. `options` are Popen's."""
        defaults = {"cwd": self.root, "env": self.env, "encoding": "utf-8"}
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [self.program, *map(str, arguments)]
        process = subprocess.Popen(command, **defaults | pipes | options)
        self._started.append(process)
        return process

    def finish(self, process: subprocess.Popen, status: int | None = 0) -> Run:
        """Waits for it. Another exit status than `status` fails the test; None accepts any."""
        out, err = process.communicate(timeout=PATIENCE)
        if status not in (None, process.returncode):
            raise AssertionError(f"{process.args} gave {process.returncode}:\n{out}\n{err}")
        return Run(process.returncode, out, err)

    def text(self, *arguments: object, status: int | None = 0, **options: Any) -> Run:
        """Runs the program as a person would."""
        return self.finish(self.start(*arguments, **options), status)

    def run(self, *arguments: object, **options: Any) -> Run:
        """The same with --json."""
        return self.text(*arguments, "--json", **options)

    def cook(self, *arguments: object, **options: Any) -> Run:
        return self.run("cook", *arguments, **options)

    def pack(self, *arguments: object, **options: Any) -> Run:
        return self.run("pack", *arguments, **options)

    def runs(self) -> list[str]:
        """What galley-testbed has really started since the last call, sorted: a processor's name
        for each run of one, and `step` for each memoized step."""
        log = Path(self.env["TESTBED_LOG"])
        lines = log.read_text("utf-8").splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return sorted(line.split()[0] for line in lines)

    def processes(self) -> list[int]:
        """The ids of the live processes that work in the project's folder, workers included."""
        found = []
        for name in filter(str.isdigit, os.listdir("/proc")):
            with contextlib.suppress(OSError):  # it has ended, or is another user's
                if os.readlink(f"/proc/{name}/cwd") == str(self.root):
                    found.append(int(name))
        return found

    def assets(self, *arguments: object) -> dict[str, dict[str, Any]]:
        """The catalog by address, less `assets:/Game/`. `arguments` are those of `ls`."""
        listed = self.run("ls", *arguments)["assets"]
        return {asset["address"].removeprefix("assets:/Game/"): asset for asset in listed}

    def payload(self, name: str) -> bytes:
        """That of `assets:/Game/NAME`."""
        return (self.root / self.assets()[name]["file"]).read_bytes()[PAYLOAD_OFFSET:]

    def tree(self) -> dict[str, bytes | None]:
        return read_tree(self.cooked)

    def clean_tree(self) -> dict[str, bytes | None]:
        """The tree that a fresh checkout of the sources cooks, in another place."""
        with Project(self.program.name) as fresh:
            own = shutil.ignore_patterns("cooked", "packed", ".galley")
            shutil.copytree(self.root, fresh.root, symlinks=True, ignore=own, dirs_exist_ok=True)
            fresh.env = self.env | {"TESTBED_LOG": "", "GALLEY_CACHE_DIR": ""}
            fresh.cook(status=None)
            return fresh.tree()


class ProjectTest(unittest.TestCase):
    """Gives each test an empty `project`."""

    program = "galley-testbed"

    def setUp(self) -> None:
        self.project = self.enterContext(Project(self.program))

    def corpus(self, name: str) -> Path:
        """A folder of the corpus; without one, the test is skipped."""
        if not paths.corpus or not (paths.corpus / name).exists():
            self.skipTest(f"no corpus at {paths.corpus}")
        return paths.corpus / name

    def assert_equals_clean_cook(self, note: str = "") -> None:
        ours, clean = self.project.tree(), self.project.clean_tree()
        self.assertIn("galley.catalog", clean)
        differing = [name for name in ours | clean if ours.get(name, 0) != clean.get(name, 0)]
        self.assertEqual(differing, [], note)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--bin", required=True, type=Path, help="the folder of the programs")
    parser.add_argument("--corpus", type=Path)
    _, rest = parser.parse_known_args(namespace=paths)
    paths.bin = paths.bin.resolve()
    unittest.main(argv=[sys.argv[0], *rest])
