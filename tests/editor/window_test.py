"""The lobby, the layout, the console, and the window itself."""

import json
import time
import tomllib

from driver import Editor, EditorTest
from support.galley import ProjectTest, main


def quit_editor(editor: Editor) -> None:
    editor.press("ctrl+q")
    assert editor.await_end() == 0, editor.output()


class WithoutDisplay(ProjectTest):
    program = "galley"

    def test_each_wrong_call_says_what_is_wrong(self) -> None:
        env = {name: value for name, value in self.project.env.items() if "DISPLAY" not in name}
        env |= {"XDG_RUNTIME_DIR": str(self.project.outside), "SDL_VIDEODRIVER": "offscreen"}
        for arguments, message in (
            ((), "there is no display"),
            (("missing.level",), "missing.level"),
            ((self.project.outside,), "galley.toml"),
            ((".", "."), "one path at most"),
            (("--scale", "2x"), "from 0.5 to 4"),
        ):
            self.assertIn(message, self.project.text("edit", *arguments, env=env, status=2).err)


class Window(EditorTest):
    has_sample = False
    screen_size = (1000, 640)

    def test_the_lobby_creates_opens_and_remembers_projects(self) -> None:
        settings = self.project.outside / "settings/galley/editor.json"
        settings.parent.mkdir(parents=True)
        settings.write_text('{"recent": [{"root": "/no/such"}, 7], "zoom": -1, "layout": [')
        editor = self.start(cwd=self.project.outside)
        editor.click("lobby/new")
        editor.fill("dialog/text", "project")
        self.assertIn("galley.toml", editor.state("dialog/refusal"))
        editor.click("dialog/option")
        editor.fill("dialog/text", "games/100% ##new")
        editor.await_state("title", "100% ##new - Galley")
        made = self.project.outside / "games/100% ##new/galley.toml"
        self.assertEqual(tomllib.loads(made.read_text())["rule"][0]["texture"]["role"], "sprite")

        editor.press("ctrl+o")
        editor.type(str(self.project.root))
        editor.press("ctrl+a", "ctrl+x", "Escape", "ctrl+o", "ctrl+v", "Return")  # the clipboard
        editor.await_state("title", "project - Galley")
        editor.menu("File", "Close Project")
        editor.await_state("title", "Galley")
        self.assertEqual(editor.names("recent"), ["project", "100% ##new"])

        made.unlink()
        editor.click("recent/100% ##new")
        editor.await_state("dialog", "The project cannot be opened")
        editor.press("Return")
        editor.click("forget/100% ##new")
        quit_editor(editor)
        remembered = [each["root"] for each in json.loads(settings.read_bytes())["recent"]]
        self.assertEqual(remembered, [str(self.project.root)])

    def test_tabs_and_dividers_move_and_stay_where_they_were_put(self) -> None:
        editor = self.start()
        default = editor.box("panel/browser")
        x, y = editor.point("tab/Content")
        editor.drag((x, editor.box("tab/Content")[1] - 2), (x, y - 100))
        self.assertLess(editor.box("panel/browser")[1], default[1] - 80)
        editor.drag("tab/Console", editor.point("panel/browser", x=0.95))
        self.assertGreater(editor.box("panel/console")[0], editor.box("panel/browser")[2])
        editor.drag("tab/Profiler", editor.point("tab/Console", x=0.2))
        self.assertLess(editor.box("tab/Profiler")[0], editor.box("tab/Console")[0])
        editor.click("tab/Render Graph", button=2)
        self.assertNotIn("Render Graph", editor.names("tab"))

        def tabs() -> dict[str, list[float]]:
            return {name: editor.box(f"tab/{name}") for name in editor.names("tab")}

        arranged = tabs()
        editor.process.kill()
        editor.process.wait()
        editor = self.start()
        self.assertEqual(tabs(), arranged)
        editor.menu("Window", "Render Graph")
        editor.box("panel/render graph")
        editor.menu("Window", "Reset Layout")
        self.assertEqual(editor.box("panel/browser"), default)
        editor.double_click("tab/Content")
        self.assertEqual(editor.names("panel"), ["browser"])
        editor.press("shift+space")  # shows in the frame after the one that takes it
        editor.wait("the layout came back", lambda: editor.box("panel/browser") == default)

    def test_the_console_leads_to_a_broken_asset(self) -> None:
        self.project.write({"art/bad %s ##1.png": "no picture", "art/worse.png": "nor this"})
        editor = self.start()
        editor.await_state("errors", "2")
        editor.click("status/problems")
        editor.await_state("console/entries", "2")
        editor.click("console/search")
        editor.type("BAD %s")
        editor.await_state("console/entries", "1")
        editor.click("console/game:/art/bad %s ##1.png")
        editor.await_state("asset/source", "game:/art/bad %s ##1.png")

    def test_a_broken_project_file_opens_and_can_be_mended(self) -> None:
        self.project.write({"galley.toml": "[mounts", "a.json": "[]"})
        editor = self.start()
        editor.await_state("errors", "1")
        self.project.write({"galley.toml": ""})
        editor.await_state("errors", "0")
        editor.box("browser/a.json")

    def test_an_idle_editor_draws_nothing_until_a_file_changes(self) -> None:
        editor = self.start()

        def stays_asleep() -> bool:
            frames = editor.report["frames"]
            time.sleep(1)  # for which it is watched
            return editor.wait("a report", lambda: editor.report)["frames"] == frames

        editor.wait("it stayed asleep", stays_asleep)
        self.project.write({"late.png": "no picture"})
        editor.await_state("errors", "1")

    def test_all_is_twice_as_large_at_scale_2(self) -> None:
        editor = self.start("--scale", "1")
        small = editor.picture(of="menus/Window")
        quit_editor(editor)
        editor = self.start("--scale", "2")
        large = editor.picture(of="menus/Window")
        self.assertAlmostEqual(large.width, 2 * small.width, delta=4)
        self.assertGreater(large.convert("L").getextrema()[1], 200)  # strokes have solid pixels
        editor.press("ctrl+minus")
        self.assertLess(editor.picture(of="menus/Window").width, 0.8 * large.width)


if __name__ == "__main__":
    main()
