"""No two types have one name. Static libraries with two such link in silence, and then crash."""

import re
import unittest
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from includes import code_files

ROOT = Path(__file__).resolve().parents[2]

# clang-format leaves what lies right in a namespace unindented.
NAMESPACE = re.compile(r"namespace ?([\w:]*) \{$")
DEFINITION = re.compile(r"(?:class|struct|union|enum class) (?:\S+[)\]] )?(\w+)(?: final)?(?: :.*| \{.*)$")


def types_in(text: str) -> Iterator[str]:
    """The full names of those that other files can see."""
    namespaces: list[str] = []
    for line in text.splitlines():
        if opened := NAMESPACE.match(line):
            namespaces.append(opened[1])
        elif line.startswith("} // namespace"):
            namespaces.pop()
        elif (defined := DEFINITION.match(line)) and all(namespaces):
            yield "::".join([*namespaces, defined[1]])


class TypeNames(unittest.TestCase):
    def test_the_scan_sees_definitions_that_are_not_private(self):
        text = ("namespace a::b {\nstruct Later;\nclass alignas(8) One final : Base {\n"
                "    struct Inner {};\n};\nnamespace {\nstruct Hidden {};\n} // namespace\n"
                "enum class Two : int { x };\n} // namespace a::b\n")
        self.assertEqual(list(types_in(text)), ["a::b::One", "a::b::Two"])

    def test_each_is_defined_once(self):
        files = defaultdict(list)
        for file in code_files(ROOT):
            if not file.startswith("examples/"):
                for name in types_in((ROOT / file).read_text("utf-8")):
                    files[name].append(file)
        self.assertIn("galley::Error", files)
        self.assertEqual({name: where for name, where in files.items() if len(where) > 1}, {})


if __name__ == "__main__":
    unittest.main()
