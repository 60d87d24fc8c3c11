"""What is cooked and packed here can be copied to Windows, and to any disk that ignores case."""

import ntpath
import re
import unicodedata

from support.awkward_names import SOURCES, TEXTS
from support.content import Game, digest
from support.galley import ProjectTest, main, read_tree

SHORT_NAME = re.compile(r"[^.]{1,6}~[0-9]+(\.[^.]{1,3})?")


def on_windows(path: str) -> str:
    return "".join(c.upper() if len(c.upper()) == 1 else c for c in path)


def on_macos(path: str) -> str:
    return unicodedata.normalize("NFD", path).casefold()


class PortableNames(ProjectTest):
    def assert_portable(self, tree: dict[str, bytes | None]) -> None:
        for path in tree:
            name = path.rpartition("/")[2]
            self.assertFalse(ntpath.isreserved(name) or "\\" in name or ":" in name, path)
            self.assertFalse(SHORT_NAME.fullmatch(name), path)
            self.assertLessEqual(len(name.encode()), 255, path)
        files = [path for path, content in tree.items() if content is not None]
        for spelling in on_windows, on_macos:  # folders may merge; a file must stay alone
            folders = {spelling(path) for path, content in tree.items() if content is None}
            self.assertEqual(len(set(map(spelling, files)) - folders), len(files))

    def test_any_address_gives_a_file_that_can_be_there(self) -> None:
        self.project.write(SOURCES | {"galley.toml": "[pack]\nbundling = 'by_folder'"})
        self.project.pack("--strict")
        for folder in self.project.cooked, self.project.packed:
            self.assert_portable(read_tree(folder))
            expected = {name: digest(text.encode()) for name, text in TEXTS.items()}
            self.assertEqual(Game(folder).hashes(list(TEXTS)), expected)

    def test_names_that_differ_only_by_case_are_refused(self) -> None:
        pairs = [("a", "A"), ("\u00e4", "\u00c4"), ("\u03c3", "\u03c2"), ("\u0434/x", "\u0414/X")]
        pairs += [("\u01c6", "\u01c5"), ("\U00010428", "\U00010400"), ("s", "\u017f")]
        for number, (one, other) in enumerate(pairs):
            self.project.write(
                {
                    f"{number}/{one}.bed": "text one",
                    f"{number}/{other}.bed": "text other",
                    f"{number}/parts.bed": f"text one\nemit {one}\ntext other\nemit {other}",
                }
            )
        result = self.project.cook(status=1)
        self.assertEqual(result.counts(), {"failed": 3 * len(pairs)})
        self.assertEqual(list(self.project.tree()), ["galley.catalog"])


if __name__ == "__main__":
    main()
