"""Someone who follows a page of the manual to the letter, in one terminal.

A `console` listing has commands behind `$ `, and below each some of the lines that the terminal
then shows, in which … stands for any text. Any other listing is a file, named in its first line.
"""

import os
import re
import shlex
import signal
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from support.galley import wait_until

LISTING = re.compile(r"^```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
FILE_NAME = re.compile(r"(?://|#|<!--) ([\w./]+)(, at its end)?( -->)?\n")


@dataclass
class Command:
    text: str
    shown: list[str]


@dataclass
class File:
    name: str
    text: str
    is_added: bool  # to what the file holds


def steps_of(page: str) -> Iterator[Command | File]:
    for language, text in LISTING.findall(page):
        if language == "console":
            for part in re.split(r"(?m)^\$ ", text)[1:]:
                command, *shown = part.splitlines()
                yield Command(command, shown)
        else:
            heading = FILE_NAME.match(text)
            assert heading, f"this listing names no file:\n{text}"
            yield File(heading[1], text, bool(heading[2]))


class Reader:
    def __init__(self, page: Path, folder: Path, env: dict[str, str]) -> None:
        self._steps = steps_of(page.read_text("utf-8"))
        self._log = folder / "terminal.log"
        self._start = 0  # of what the terminal has shown since the last command was given
        with open(self._log, "wb") as log:
            streams = {"stdin": subprocess.PIPE, "stdout": log, "stderr": log}
            self._shell = subprocess.Popen(
                "bash", cwd=folder, env=env, text=True, start_new_session=True, **streams
            )

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, *_: object) -> None:
        os.killpg(self._shell.pid, signal.SIGKILL)  # with its jobs
        with self._shell:
            pass

    def follow(self, through: str | None = None) -> None:
        """Goes on to the next command that has this text, and gives it too; or else to the end."""
        for step in self._steps:
            if isinstance(step, File):
                file = Path(f"/proc/{self._shell.pid}/cwd", step.name)
                file.write_text((file.read_text() if step.is_added else "") + step.text)
                continue
            self._give(step.text)
            self.await_lines(*step.shown)
            if through and through in step.text:
                return
        assert through is None, f"the page has no further command with '{through}'"

    def shown(self) -> str:
        return self._log.read_bytes()[self._start :].decode(errors="replace")

    def await_lines(self, *lines: str) -> None:
        """They may come from a job in the background."""
        patterns = (".*".join(map(re.escape, line.split("…"))) for line in lines)
        wanted = re.compile("(?s:.*?)".join(f"^{each}$" for each in patterns), re.MULTILINE)
        try:
            wait_until(lambda: wanted.search(self.shown()))
        except TimeoutError:
            raise AssertionError(f"{lines} is not in:\n{self.shown()[-6000:]}") from None

    def _give(self, command: str) -> None:
        """Waits for as long as it takes, since a first build is slow."""
        self._start = self._log.stat().st_size
        status = self._log.with_suffix(".status")
        os.mkfifo(status)
        line = f"eval {shlex.quote(command)} </dev/null\necho $? >{shlex.quote(str(status))}"
        print(line, file=self._shell.stdin, flush=True)
        ending = status.read_text().strip()
        status.unlink()
        assert ending == "0", f"{command} gave {ending}:\n{self.shown()[-6000:]}"
