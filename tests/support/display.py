"""A screen for tests that open windows."""

import contextlib
import shutil
import subprocess
import unittest
from collections.abc import Iterator


@contextlib.contextmanager
def display(size: tuple[int, int]) -> Iterator[str]:
    """A screen of our own. It has no window manager, so a window that fits is at its corner."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        raise unittest.SkipTest("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-r"]  # keys never repeat
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([*command, "-screen", "0", "{}x{}x24".format(*size)], **pipes) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()
