"""The editor's frames with 1,000 and with 100,000 assets and entities, and its CPU when idle.

The real window runs under Xvfb, with all the assets in the browser's folder and all the entities in
the hierarchy. A frame's time is what the interface's thread needs to update and to build it,
without the drawing, which is the GPU's.
"""

import contextlib
import os
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from figures import Kind
from timing import Floors, argument_parser

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path += [str(TESTS), str(TESTS / "editor")]

from driver import Editor, display  # noqa: E402
from support.galley import Project, paths  # noqa: E402

ROUNDS = 21
IDLE_SECONDS = 5


def open_editor(count: int, stack: contextlib.ExitStack) -> Editor:
    screen = stack.enter_context(display((1280, 800)))
    project = stack.enter_context(Project("galley"))
    objects = (
        f'<GameObject name="thing {n}">'
        f'<Component type="Transform" position="{n % 300},0,{n // 300}"/></GameObject>\n'
        for n in range(count)
    )
    project.write({f"item{n}.json": f"[{n}]" for n in range(count)})
    project.write({"all.level": f'<Level Version="1.0" Name="all">\n{"".join(objects)}</Level>\n'})
    project.cook()
    editor = Editor(project, screen, "all.level")
    editor.box("hierarchy/thing 0")
    editor.wait("all were listed", lambda: int(editor.state("browser/count") or 0) > count)
    editor.await_idle()
    return editor


ACTIONS: dict[str, Callable[[Editor, int], None]] = {
    "pointing": lambda editor, n: editor.move(editor.point("panel/hierarchy", y=0.3 + n / 50)),
    "selecting": lambda editor, n: editor.click(f"hierarchy/thing {n % 7}"),
    "scrolling the hierarchy": lambda editor, n: editor.scroll("panel/hierarchy", 1),
    "scrolling the browser": lambda editor, n: editor.scroll("panel/browser", 1),
}


def cpu_seconds(editor: Editor) -> float:
    """Of all its threads."""
    fields = Path(f"/proc/{editor.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--count", type=int, default=100_000, help="of the larger project")
    arguments = parser.parse_args()
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        print("skipped: it needs Xvfb and xdotool")
        return 0
    paths.bin = arguments.bin.resolve()

    floors = Floors()
    with contextlib.ExitStack() as stack:
        editors = [open_editor(count, stack) for count in (1000, arguments.count)]
        print(f"{'a frame, median, ms':<28}{'1,000':>10}{arguments.count:>10,}")
        ratios = {}
        for name, act in ACTIONS.items():
            times: list[list[float]] = [[], []]
            for turn in range(ROUNDS):
                for editor, taken in zip(editors, times):
                    act(editor, turn)
                    taken.append(editor.report["seconds"] * 1000)
            few, many = map(statistics.median, times)
            print(f"{name:<28}{few:10.2f}{many:10.2f}")
            floors.note(f"{name}, a frame", many, "ms")
            ratios[name] = many / few
        for name, ratio in ratios.items():
            floors.at_most(name, ratio, 2)

        editors[1].await_idle()
        before = cpu_seconds(editors[1])
        time.sleep(IDLE_SECONDS)
        share = (cpu_seconds(editors[1]) - before) / IDLE_SECONDS
        floors.at_most("idle, of one core", 100 * share, 1, "%", Kind.TIMING)
    return floors.exit_status()


if __name__ == "__main__":
    sys.exit(main())
