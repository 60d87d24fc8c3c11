"""The manual against itself and against the program. package/games_test.py follows the tutorial."""

import re
import sys
from pathlib import Path

from support.galley import ProjectTest, main, read_tree
from support.manual import broken_links, links, pages
from support.samples import copy_harbor

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "scripts"))
import settings_page


class Manual(ProjectTest):
    program = "galley"

    def test_each_link_leads_somewhere(self) -> None:
        self.assertEqual(broken_links(ROOT), [])
        readme = "# A b\n[1](#a-b) [2](#b) [3](galley.toml) [4](gone.md) [5](..) `[6](code)`"
        self.project.write({"README.md": readme})
        broken = [each.removeprefix("README.md: ") for each in broken_links(self.project.root)]
        self.assertEqual(broken, ["#b", "gone.md", ".."])

    def test_the_readme_lists_each_page(self) -> None:
        readme, *others = pages(ROOT)
        listed = {ROOT / link for link in links(readme)}
        self.assertEqual([page.name for page in others if page not in listed], [])

    def test_it_has_each_command_and_option_and_no_others(self) -> None:
        listing = self.project.text("--help").out.split("SUBCOMMANDS:")[1]
        manual = "".join(page.read_text("utf-8") for page in pages(ROOT))
        table = (ROOT / "docs/commands.md").read_text("utf-8")
        commands = re.findall(r"(?m)^  (\w+)  ", listing)
        self.assertIn("cook", commands)
        for command in commands:
            with self.subTest(command):
                self.assertRegex(table, rf"(?m)^\|[^|]*`{command}\b")
                usage = self.project.text("help", command).out.split("Examples:")[0]
                options = set(re.findall(r"--[\w-]+", usage))
                self.assertEqual(options - set(re.findall(r"--[\w-]+", manual)), {"--help"})
                calls = re.findall(rf"galley {command}\b([^`'|&#\n]*)", manual)
                self.assertEqual(set(re.findall(r"--[\w-]+", " ".join(calls))) - options, set())

    def test_the_settings_page_is_current(self) -> None:
        self.maxDiff = None
        self.assertEqual(
            (ROOT / "docs/settings.md").read_text("utf-8"),
            settings_page.page(settings_page.project_schema(self.project.program)),
            settings_page.__doc__,
        )

    def test_the_defaults_that_it_gives_change_nothing(self) -> None:
        """Some are written down apart from the code that applies them."""
        copy_harbor(self.project)
        file = self.project.root / "galley.toml"
        self.project.pack()
        before = read_tree(self.project.packed)

        tables = {"[limits]": [], "[cache]": [], "[pack]": [], "[[rule]]": ['match = "game:/**"']}
        page = (ROOT / "docs/settings.md").read_text("utf-8")
        for heading, text in re.findall(r"(?ms)^### (.*?)$(.*?)(?=^#|\Z)", page):
            defaults = re.findall(r"(?m)^\| `(\S+)` \|[^|]+\| `(.+?)` \|", text)
            if heading not in ("[group.NAME]", "command"):  # either would apply to every source
                tables.get(heading, tables["[[rule]]"]).extend(map(" = ".join, defaults))
        self.assertTrue(all(tables.values()))
        self.assertIn('texture.role = "auto"', tables["[[rule]]"])
        stated = "\n".join(line for name, keys in tables.items() for line in [name, *keys])
        file.write_text(file.read_text().replace("[[rule]]", f"{stated}\n[[rule]]", 1))
        self.assertEqual(self.project.pack().counts().keys(), {"up_to_date"})
        self.assertEqual(read_tree(self.project.packed), before)


if __name__ == "__main__":
    main()
