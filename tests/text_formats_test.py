"""Every text format, as people and their tools save it."""

import json
import re
from collections.abc import Callable

from support.galley import ProjectTest, main
from support.text_sources import IMAGES, TEXTS, Text

WITHOUT_TEXT = {"texture", "audio", "font", "command", "raw"}  # or they leave its bytes alone


def each_line(text: str, change: Callable[[str], str]) -> str:
    """But for the starts of documents that XML and YAML allow nothing before."""
    lines = [change(line) for line in text.splitlines()]
    if text.startswith(("<?xml", "---")):
        lines[0] = text.partition("\n")[0]
    return "\n".join(lines) + "\n"


def commented(row: Text) -> str:
    comment = row.comment.format('Don\'t "touch" this: {ä} = <1>')
    return each_line(row.text, lambda line: f"{comment}\n{line} {comment}")


def with_licence(row: Text) -> str:
    """What a file is must be told from past it."""
    licence = (row.comment.format("All rights reserved. " * 4) + "\n") * 200
    return re.sub(r"^(<\?xml.*\n)?", lambda start: start[0] + licence, row.text)


def with_trailing_commas(row: Text) -> str:
    is_json = row.text.startswith("{")
    return re.sub(r"[]}]", r", /* more? */\g<0>", row.text) if is_json else row.text


def crlf(row: Text) -> str:
    return row.text.replace("\n", "\r\n")


WAYS: dict[str, Callable[[Text], str | bytes]] = {
    "a byte order mark": lambda row: row.text.encode("utf-8-sig"),
    "CRLF": crlf,
    "CR": lambda row: row.text.replace("\n", "\r"),
    "mixed line ends": lambda row: row.text.replace("\n", "\r\n", 2),
    "UTF-16": lambda row: ("\ufeff" + crlf(row)).encode("utf-16-le"),
    "UTF-16, big-endian": lambda row: ("\ufeff" + row.text).encode("utf-16-be"),
    "UTF-16 without a mark": lambda row: row.text.encode("utf-16-le"),
    "no last line end": lambda row: row.text.rstrip(),
    "stray spaces": lambda row: each_line(row.text, lambda line: f"  {line} \t"),
    "empty lines": lambda row: each_line(row.text, lambda line: f"\n \n{line}\n"),
    "comments": commented,
    "a long licence": with_licence,
    "trailing commas in JSON": with_trailing_commas,
}


class TextFormats(ProjectTest):
    program = "galley"

    def setUp(self) -> None:
        super().setUp()
        self.project.write(IMAGES | {name: row.text for name, row in TEXTS.items()})

    def cooked(self) -> dict[str, str]:
        self.assertEqual(self.project.cook(status=None)["diagnostics"], [])
        return {name: asset["hash"] for name, asset in self.project.assets().items()}

    def test_every_processor_that_reads_text_has_a_row(self) -> None:
        with open(self.project.root / self.project.run("schema")["files"]["sidecar"]) as file:
            processors = set(json.load(file)["properties"]["processor"]["enum"])
        self.assertEqual(processors - WITHOUT_TEXT, {r.processor for r in TEXTS.values()} - {None})

    def test_how_it_was_saved_changes_no_byte(self) -> None:
        self.maxDiff = None
        clean = self.cooked()
        sources = {asset["source"] for asset in self.project.assets().values()}
        self.assertLessEqual({name for name, row in TEXTS.items() if row.processor}, sources)
        catalog = self.project.tree()["galley.catalog"]
        for way, save in WAYS.items():
            with self.subTest(way):
                self.project.write({name: save(row) for name, row in TEXTS.items()})
                self.assertEqual(self.cooked(), clean)
                self.assertEqual(self.project.tree()["galley.catalog"], catalog)

    def test_an_extension_may_be_in_capitals(self) -> None:
        clean = self.cooked()
        for name, row in TEXTS.items():
            if row.processor or name.endswith((".mtl", ".hlsli", ".metadata")):
                self.project.move(name, re.sub(r"\.\w+$", lambda end: end[0].upper(), name))
        for _, message in self.project.cook().messages("warning"):  # of references to them
            self.assertRegex(message, r"^there is no .*\.[a-z]+.*; .*\.[A-Z]+")
        found = {name.lower(): asset["hash"] for name, asset in self.project.assets().items()}
        expected = {name.lower(): hash for name, hash in clean.items()}
        self.assertEqual(found.keys(), expected.keys())
        # Their addresses keep the extension, and these indices hold those of their code.
        differing = {name for name in found if found[name] != expected[name]}
        self.assertEqual(differing, {"stage.comp", "stage.frag"})

    def test_a_conflict_marker_is_named_with_its_line(self) -> None:
        self.project.cook()
        for name, row in TEXTS.items():
            with self.subTest(name):
                first, second, rest = row.text.split("\n", 2)
                conflict = f"<<<<<<< HEAD\n{second}\n=======\n{second}\n>>>>>>> theirs"
                self.project.write({name: f"{first}\n{conflict}\n{rest}"})
                said = self.project.text("cook", status=2 if name == "galley.toml" else 1).err
                self.assertIn(f"{name}:2:1: error: merge conflict marker", said)
            self.project.write({name: row.text})


if __name__ == "__main__":
    main()
