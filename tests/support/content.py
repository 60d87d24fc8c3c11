"""Asks the runtime about cooked trees and packs, through packed/read_content.cpp."""

import hashlib
import re
import subprocess
import unittest
from pathlib import Path

from support.galley import PATIENCE, PAYLOAD_OFFSET, Project, paths

FOR_TOOLS = re.compile("#(hlsl|unused|shape|role/[a-z]+/shape)$")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def address(name: str) -> str:
    return name if name.startswith("assets:/") else f"assets:/Game/{name}"


class Game:
    """Each request starts a game on the first folder, with the others mounted over it."""

    def __init__(self, *folders: Path) -> None:
        self.folders = folders

    def ask_all(self, requests: list[tuple]) -> list[list[str]]:
        lines = "".join("\t".join(map(str, request)) + "\n" for request in requests)
        run = subprocess.run([paths.bin / "read_content", *self.folders], input=lines,
                             capture_output=True, encoding="utf-8", timeout=PATIENCE)
        if run.returncode != 0:
            raise AssertionError(f"the game gave {run.returncode}: {run.stderr}")
        return [line.split("\t") for line in run.stdout.split("\n")[:-1]]

    def ask(self, *request: object) -> list[str]:
        return self.ask_all([request])[0]

    def load(self, name: str) -> list[str]:
        return self.ask("load", address(name))

    def hashes(self, names: list[str]) -> dict[str, str]:
        """That of each asset's bytes. All must load."""
        answers = self.ask_all([("load", address(name)) for name in names])
        if failures := [answer[1] for answer in answers if answer[0] == "error"]:
            raise AssertionError("\n".join(failures[:20]))
        return {name: answer[0] for name, answer in zip(names, answers, strict=True)}


def assert_same_bytes(test: unittest.TestCase, project: Project) -> list[str]:
    """Every address gives what its cooked file holds, both loose and packed. Returns them."""
    loose = {name: each for name, each in project.assets().items() if not FOR_TOOLS.search(name)}
    names = list(loose)
    test.assertEqual(list(project.assets("--from", project.packed)), names)
    files = {name: digest((project.root / each["file"]).read_bytes()[PAYLOAD_OFFSET:])
             for name, each in loose.items()}
    for folder in project.cooked, project.packed:
        found = Game(folder).hashes(names)
        test.assertEqual([name for name in names if found[name] != files[name]], [], folder)
    return names
