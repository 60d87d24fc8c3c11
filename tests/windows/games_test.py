"""What only a game on Windows meets. CMakeLists.txt lists the other tests that run with one."""

import contextlib
from pathlib import Path

from reload import served
from support.awkward_names import SOURCES, TEXTS
from support.content import Game, digest
from support.galley import ProjectTest, main


class Games(ProjectTest):
    def test_every_name_loads_from_a_disk_that_ignores_case(self) -> None:
        self.project.write(SOURCES)
        self.project.cook()
        disk = self.project.outside / "M\u00fcller \u6e2f"
        for path, content in self.project.tree().items():
            if content is not None:  # no name keeps its case, so folders merge
                file = disk / "content" / path.upper()
                file.parent.mkdir(parents=True, exist_ok=True)
                with file.open("xb") as new:
                    new.write(content)
        with contextlib.chdir(disk):
            found = Game(Path("content")).hashes(list(TEXTS))
        self.assertEqual(found, {name: digest(text.encode()) for name, text in TEXTS.items()})

    def test_one_that_waits_for_a_local_server_is_told_what_to_do(self) -> None:
        self.project.cook()
        game = served.Game(self.project)
        game.until(lambda: game.events)
        self.assertIn("connect_to_cook_server", game.told("cook_warning")[0][1])


if __name__ == "__main__":
    main()
