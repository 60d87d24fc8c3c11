"""The real editor under Xvfb, worked by real mouse and key events.

    class Saving(EditorTest):
        def test_a_level_is_saved(self):
            editor = self.start("Scenes/dock.level")
            editor.click("hierarchy/sun")           # see tools/editor/ui/probe.h for the names
            editor.press("Delete", "ctrl+s")
            editor.await_state("title", "project - Galley")

Each action returns when the editor has taken it in and drawn the result. Nothing waits for a time.
With KEEP_PICTURES=FOLDER, `picture("name")` saves what it gives, and a failure saves the screen.
"""

import contextlib
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from desktop import Desktop
from PIL import Image, ImageGrab
from support.display import display
from support.galley import PATIENCE, Project, ProjectTest, paths
from support.samples import copy_harbor
from support.shaders import lavapipe_environment

Point = tuple[float, float]
Target = str | Point  # a widget's name, or pixels
T = TypeVar("T")


def keep(image: Image.Image, name: str) -> Image.Image:
    if name and (folder := os.environ.get("KEEP_PICTURES")):
        image.save(Path(folder, f"{name}.png"))
    return image


class Editor:
    """`galley edit` in `project`, filling a `display` that is 1440x880 points at most."""

    def __init__(self, project: Project, screen: str, *arguments: object, **options: Any) -> None:
        self.screen = screen
        self.report: dict[str, Any] = {"widgets": {}, "states": {}}  # of the latest frame
        self._probe = project.outside / "probe.json"
        self._probe.unlink(missing_ok=True)
        self._output = project.outside / "editor.log"
        self._strokes = 0
        self._env = lavapipe_environment(project) | {
            "DISPLAY": screen,
            "SDL_VIDEODRIVER": "x11",
            "SDL_FRAMEBUFFER_ACCELERATION": "0",
            "SDL_RENDER_DRIVER": "software",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "MESA_SHADER_CACHE_DIR": str(paths.bin.parent / "tests/editor/shader_cache"),
            "XDG_CONFIG_HOME": str(project.outside / "settings"),
            "GALLEY_EDITOR_PROBE": str(self._probe),
        }
        with open(self._output, "w") as output:
            streams = {"stdout": output, "stderr": output}
            self.process = project.start("edit", *arguments, env=self._env, **streams, **options)
        self.wait("the first frame", lambda: "frames" in self.report)
        self._xdotool("search", "--sync", "--onlyvisible", "--name", "Galley$", "windowfocus")

    def _xdotool(self, *words: object) -> None:
        command = ["xdotool", *map(str, words)]
        subprocess.run(command, env=self._env, check=True, timeout=PATIENCE)

    def _look(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            self.report = json.loads(self._probe.read_bytes())

    def output(self) -> str:
        """All that the program has printed."""
        return self._output.read_text("utf-8", "replace")

    def wait(self, what: str, condition: Callable[[], T]) -> T:
        """Gives the first true value of `condition`, which is asked with a fresh `report`."""
        deadline = time.monotonic() + float(os.environ.get("GALLEY_PATIENCE", PATIENCE))
        while True:
            has_ended = self.process.poll() is not None
            self._look()
            if found := condition():
                return found
            if has_ended or time.monotonic() > deadline:
                keep(ImageGrab.grab(xdisplay=self.screen), "failure")
                why = f"ended with {self.process.returncode}" if has_ended else "kept us waiting"
                raise AssertionError(
                    f"the editor {why} before {what}\n{self.output()}\n"
                    f"states: {self.report['states']}\nwidgets: {sorted(self.report['widgets'])}"
                )
            time.sleep(0.005)

    def state(self, name: str) -> str | None:
        self._look()
        return self.report["states"].get(name)

    def await_state(self, name: str, value: str | None) -> None:
        """None waits for it to be gone, as a `dialog` is when it has closed."""
        self.wait(f"{name} was {value!r}", lambda: self.report["states"].get(name) == value)

    def await_idle(self) -> None:
        """Until all is cooked, loaded and drawn, and the editor has gone to sleep."""

        def is_idle() -> bool:
            cook = self.report["states"].get("cook", "idle")
            return self.report["is_idle"] and cook in ("idle", "stopped")

        self.wait("it was idle", is_idle)

    def await_end(self) -> int:
        self.wait("its end", lambda: self.process.poll() is not None)
        return self.process.returncode

    def names(self, group: str) -> list[str]:
        """Of the widgets of `group` that can be seen now."""
        self._look()
        found = (name for name in self.report["widgets"] if name.startswith(f"{group}/"))
        return [name.removeprefix(f"{group}/") for name in found]

    def box(self, name: str) -> list[float]:
        """Left, top, right and bottom, once there is such a widget."""
        return self.wait(f"it showed {name}", lambda: self.report["widgets"].get(name))

    def point(self, target: Target, x: float = 0.5, y: float = 0.5) -> Point:
        """A place within a widget, in shares of its size."""
        if not isinstance(target, str):
            return target
        left, top, right, bottom = self.box(target)
        return left + (right - left) * x, top + (bottom - top) * y

    def _send(self, strokes: int, *words: object) -> None:
        self._strokes += strokes
        self._xdotool(*words)

        def has_arrived() -> bool:
            return self.report["strokes"] >= self._strokes or self.process.poll() == 0

        self.wait(f"it took {words}", has_arrived)

    def move(self, target: Target) -> None:
        pixel = [int(each) for each in self.point(target)]
        self._xdotool("mousemove", *pixel)
        self.wait(f"the pointer was at {target}", lambda: self.report["pointer"] == pixel)

    def click(self, target: Target, button: int = 1, count: int = 1) -> None:
        """Button 2 is the middle one, and 3 the right."""
        self.move(target)
        self._send(2 * count, "click", "--repeat", count, "--delay", 1, button)

    def double_click(self, target: Target) -> None:
        self.click(target, count=2)

    def scroll(self, target: Target, notches: int) -> None:
        """Positive notches go down a list."""
        self.move(target)
        self._send(abs(notches), "click", "--repeat", abs(notches), "--delay", 1, 4 + (notches > 0))

    @contextlib.contextmanager
    def holding(self, target: Target, button: int = 1) -> Iterator[None]:
        """For a drag that is looked at on its way: `move` within it."""
        self.move(target)
        self._send(1, "mousedown", button)
        yield
        self._send(1, "mouseup", button)

    def drag(self, start: Target, end: Target, button: int = 1) -> None:
        (x, y), (end_x, end_y) = self.point(start), self.point(end)
        with self.holding((x, y), button):
            for share in (0.1, 0.5, 1):
                self.move((x + (end_x - x) * share, y + (end_y - y) * share))

    @contextlib.contextmanager
    def holding_key(self, key: str) -> Iterator[None]:
        self._send(key not in ("ctrl", "shift", "alt"), "keydown", key)
        yield
        self._xdotool("keyup", key)

    def press(self, *chords: str) -> None:
        """In xdotool's words: `ctrl+z`, `Return`, `Delete`."""
        for chord in chords:
            self._send(1, "key", "--delay", 1, chord)

    def type(self, text: str) -> None:
        self._send(len(text), "type", "--delay", 1, "--", text)

    def fill(self, target: Target, text: str) -> None:
        """Replaces what a field holds, and presses Enter."""
        self.click(target)
        self.press("ctrl+a")
        self.type(text)
        self.press("Return")

    def ask_to_close(self) -> None:
        with contextlib.closing(Desktop(self.screen)) as desktop:
            desktop.ask_to_close()

    def drop(self, *files: Path) -> None:
        with contextlib.closing(Desktop(self.screen)) as desktop:
            desktop.drop(list(files), self.wait)

    def menu(self, title: str, entry: str) -> None:
        self.click(f"menus/{title}")
        self.click(f"menu/{entry}")

    def picture(self, name: str = "", of: str = "") -> Image.Image:
        """The screen or the widget `of`, no older than the latest report."""
        self._look()
        frame = self.report["frames"]

        def fresh() -> Image.Image | None:
            image = ImageGrab.grab(xdisplay=self.screen)
            red, _, stamp = image.getpixel((0, 0))
            return image if red == 0 and (stamp - frame) % 256 < 128 else None

        image = self.wait("its picture was shown", fresh)
        image.putpixel((0, 0), image.getpixel((1, 1)))
        return keep(image.crop(self.box(of)) if of else image, name)


class EditorTest(ProjectTest):
    """Gives each test a screen, and a copy of examples/harbor unless `has_sample` is false."""

    program = "galley"
    has_sample = True
    screen_size = (1280, 800)

    def setUp(self) -> None:
        self.screen = self.enterContext(display(self.screen_size))
        super().setUp()
        if self.has_sample:
            copy_harbor(self.project)

    def start(self, *arguments: object, **options: Any) -> Editor:
        """Takes what `galley edit` does, and waits until that is idle."""
        editor = Editor(self.project, self.screen, *arguments, **options)
        editor.await_idle()
        return editor
