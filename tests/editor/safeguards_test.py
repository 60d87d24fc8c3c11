"""No way of closing, crashing or changing a file outside loses work without a question."""

from xml.etree import ElementTree

from driver import Editor, EditorTest
from support.galley import main

CLEAN, CHANGED = "project - Galley", "* project - Galley"


def level(*names: str) -> str:
    objects = "".join(f'  <GameObject name="{name}"/>\n' for name in names)
    return f'<Level Version="1.0" Name="yard">\n{objects}</Level>\n'


class Safeguards(EditorTest):
    has_sample = False
    screen_size = (900, 600)

    def setUp(self) -> None:
        super().setUp()
        self.project.write({"yard.level": level("anchor", "buoy")})
        self.editor = self.start("yard.level")
        self.delete("anchor")

    def delete(self, name: str) -> None:
        self.editor.click(f"hierarchy/{name}")
        self.editor.press("Delete")
        self.editor.await_state("title", CHANGED)

    def saved(self) -> list[str]:
        file = ElementTree.parse(self.project.root / "yard.level")
        return [each.get("name") for each in file.iter("GameObject")]

    def answer(self, title: str, button: str) -> None:
        self.editor.await_state("dialog", title)
        self.editor.picture(title.strip("?"))
        self.editor.click(f"dialog/{button}")

    def await_shown(self, *names: str) -> None:
        self.editor.wait(f"it showed {names}", lambda: self.shown() == list(names))

    def shown(self) -> list[str]:
        return [name for name in self.editor.names("hierarchy") if name != "yard"]

    def crash(self) -> Editor:
        recovery = self.project.root / ".galley/recovery"

        def has_copy() -> bool:
            files = (file for file in recovery.rglob("[!.]*") if file.is_file())
            return any(b"buoy" in file.read_bytes() for file in files)

        self.editor.wait("it had kept a copy", has_copy)
        self.editor.process.kill()
        self.editor.process.wait()
        return self.start()

    def test_closing_asks(self) -> None:
        editor = self.editor
        editor.press("ctrl+w")
        self.answer("Save yard.level?", "Cancel")
        editor.press("ctrl+w")
        self.answer("Save yard.level?", "Don't Save")
        self.assertEqual((editor.state("title"), self.saved()), (CLEAN, ["anchor", "buoy"]))

        editor.double_click("browser/yard.level")
        self.await_shown("anchor", "buoy")
        self.delete("buoy")
        editor.menu("File", "Close Project")
        editor.await_state("dialog", "Save your changes?")
        editor.press("Escape")
        editor.ask_to_close()
        self.answer("Save your changes?", "Save")
        self.assertEqual((editor.await_end(), self.saved()), (0, ["anchor"]))

    def test_a_tab_follows_its_file_and_goes_with_it(self) -> None:
        editor = self.editor
        editor.click("browser/yard.level")
        editor.press("F2")
        editor.fill("dialog/text", "quay")
        self.answer("Save before moving?", "Save and Move")
        editor.box("tab/quay.level")
        self.await_shown("buoy")

        editor.click("browser/quay.level")
        editor.press("Delete")
        editor.click("dialog/Delete")
        editor.wait("the tab had gone", lambda: "quay.level" not in editor.names("tab"))
        self.assertEqual((editor.state("title"), editor.state("dialog")), (CLEAN, None))
        (kept,) = self.project.root.glob(".galley/trash/*/quay.level")
        self.assertEqual(kept.read_text(), level("buoy"))

    def test_a_save_that_fails_keeps_the_editor_open(self) -> None:
        self.project.remove("yard.level")
        self.project.write({"yard.level/in the way.txt": ""})
        self.editor.wait("it asked", lambda: self.editor.state("dialog"))
        self.editor.click("dialog/Keep Mine")
        self.editor.press("ctrl+q")
        self.answer("Save your changes?", "Save")
        self.answer("yard.level was not saved", "OK")
        self.assertEqual((self.editor.process.poll(), self.editor.state("title")), (None, CHANGED))

    def test_saving_from_the_asset_panel_saves_the_level(self) -> None:
        self.editor.click("browser/yard.level")
        self.editor.click("tab/Asset")
        self.editor.await_state("asset/source", "game:/yard.level")
        self.editor.press("ctrl+s")
        self.editor.await_state("notice", "Saved game:/yard.level")
        self.assertEqual((self.editor.state("title"), self.saved()), (CLEAN, ["buoy"]))

    def test_a_read_only_file_is_not_saved_over_unasked(self) -> None:
        file, question = self.project.root / "yard.level", "yard.level is read-only"
        file.chmod(0o444)
        self.editor.press("ctrl+s")
        self.answer(question, "Try Again")
        self.editor.await_state("dialog", question)
        self.assertEqual(self.saved(), ["anchor", "buoy"])
        file.chmod(0o644)  # as checking it out does
        self.answer(question, "Try Again")
        self.editor.await_state("title", CLEAN)
        self.assertEqual(self.saved(), ["buoy"])

        file.chmod(0o444)
        self.delete("buoy")
        self.editor.press("ctrl+s")
        self.answer(question, "Make Writable")
        self.editor.await_state("title", CLEAN)
        self.assertEqual((self.saved(), file.stat().st_mode & 0o777), ([], 0o644))

    def test_work_is_offered_back_after_a_crash(self) -> None:
        self.editor = self.crash()
        self.assertEqual(self.saved(), ["anchor", "buoy"])
        self.answer("Restore your changes to yard.level?", "Restore")
        self.await_shown("buoy")
        self.editor.await_state("title", CHANGED)

        self.editor = self.crash()
        self.answer("Restore your changes to yard.level?", "Discard")
        self.await_shown("anchor", "buoy")
        self.assertEqual((self.editor.state("title"), self.editor.state("dialog")), (CLEAN, None))

    def test_a_file_that_changes_outside_reloads_or_asks(self) -> None:
        conflict = "yard.level was changed outside"
        self.project.write({"yard.level": level("anchor", "buoy", "crate")})
        self.answer(conflict, "Later")
        self.editor.press("ctrl+s")
        self.assertEqual(self.saved(), ["anchor", "buoy", "crate"])
        self.answer(conflict, "Reload")
        self.await_shown("anchor", "buoy", "crate")

        self.project.write({"yard.level": level("davit", "keel")})
        self.await_shown("davit", "keel")
        self.assertIsNone(self.editor.state("dialog"))

        self.delete("davit")
        self.project.write({"yard.level": level("mast")})
        self.answer(conflict, "Keep Mine")
        self.editor.press("ctrl+s")
        self.assertEqual(self.saved(), ["keel"])


if __name__ == "__main__":
    main()
