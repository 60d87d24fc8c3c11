"""galley fmt, with expat as the judge of what XML means."""

import os
from xml.parsers import expat

from support.galley import ProjectTest, main, read_tree

BUOY = """\
<?xml version="1.0" encoding="utf-8"?>
<Prefab Version="1.0" Name="bøy">
  <!-- red to port -->
  <GameObject name="buoy" isActive="true">
    <Component type="Transform" position="0,0.5,0" rotation="0,0,0,1" scale="1,1,1"/>
    <Children/>
  </GameObject>
</Prefab>
"""
UNTIDY, TIDY = '{"a":[1,\n2,],}', '{\n  "a": [1, 2]\n}\n'


def meaning(document: bytes) -> list:
    """Expat's tree, less white space in elements that neither have nor preserve text."""
    stack: list[list] = [[]]
    parser = expat.ParserCreate()
    parser.ordered_attributes = True

    def start(name: str, attributes: list[str]) -> None:
        stack.append([])
        stack[-2].append(("element", name, attributes, stack[-1]))

    def text(data: str) -> None:
        before = stack[-1].pop() if stack[-1] and isinstance(stack[-1][-1], str) else ""
        stack[-1].append(before + data)

    def pruned(nodes: list) -> list:
        if any(isinstance(node, str) and node.strip(" \t\n") for node in nodes):
            return nodes
        return [
            (*node[:3], pruned(node[3]))
            if node[0] == "element" and "preserve" not in node[2]
            else node
            for node in nodes
            if not isinstance(node, str)
        ]

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = text
    parser.CommentHandler = lambda data: stack[-1].append(("comment", data))
    parser.ProcessingInstructionHandler = lambda *parts: stack[-1].append(("instruction", *parts))
    parser.Parse(document, True)
    return pruned(stack[0])


class Fmt(ProjectTest):
    program = "galley"

    def setUp(self) -> None:
        super().setUp()
        self.project.remove("galley.toml")

    def content(self, name: str) -> str:
        return (self.project.root / name).read_bytes().decode()

    def test_however_it_was_saved_it_becomes_the_same_bytes(self):
        squeezed = BUOY.replace("\n", "").replace("<Children/>", "<Children></Children>")
        files = {
            "a.prefab": BUOY.replace("  ", "\t").replace("\n", "\r\n").encode("utf-8-sig"),
            "b.level": squeezed.replace('"', "'").replace("utf-8", "utf-16").encode("utf-16"),
            "c.XML": BUOY.replace("utf-8", "iso-8859-1").encode("latin-1"),
            "d.data": UNTIDY.encode("utf-16"),
            "e.xml": BUOY,
        }
        self.project.write(files)
        run = self.project.run("fmt", ".")
        self.assertEqual((run["changed"], run["unchanged"]), (list(files)[:4], 1))
        self.assertEqual([self.content(name) for name in files], [BUOY, BUOY, BUOY, TIDY, BUOY])

    def test_check_lists_and_writes_nothing(self):
        self.project.write({"in/a.json": UNTIDY, "in/b.json": TIDY})
        self.assertEqual(self.project.text("fmt", "--check", "in/", status=1).out, "in/a.json\n")
        self.assertEqual(self.content("in/a.json"), UNTIDY)
        self.assertEqual(self.project.text("-C", "in", "fmt", "a.json").out, "a.json\n")
        self.assertEqual(self.project.text("fmt", "--check", "in").out, "")

    def test_links_permissions_and_tidy_files_stay(self):
        root = self.project.root
        self.project.write({"real/a.json": UNTIDY, "b.json": TIDY})
        (root / "real/a.json").chmod(0o640)
        (root / "link.json").symlink_to("real/a.json")
        (root / "real/loop").symlink_to("..")
        before = os.stat(root / "b.json")
        self.assertEqual(self.project.run("fmt", ".", "real")["changed"], ["link.json"])
        self.assertTrue((root / "link.json").is_symlink())
        self.assertEqual(self.content("real/a.json"), TIDY)
        self.assertEqual((root / "real/a.json").stat().st_mode & 0o777, 0o640)
        after = os.stat(root / "b.json")
        self.assertEqual((after.st_ino, after.st_mtime_ns), (before.st_ino, before.st_mtime_ns))

    def test_a_read_only_file_is_named_and_left(self):
        self.project.write({"a.json": UNTIDY, "b.json": TIDY})
        for name in ("a.json", "b.json"):
            (self.project.root / name).chmod(0o444)
        run = self.project.run("fmt", ".", status=1)
        self.assertEqual((run["failed"], run["unchanged"]), (1, 1))
        self.assertIn("a.json is read-only", run["diagnostics"][0]["message"])
        self.assertEqual(self.content("a.json"), UNTIDY)

    def test_a_broken_file_is_named_and_left_and_the_others_are_done(self):
        broken = {
            "a.json": '{\n  "é": 1 2}',
            "b.xml": "<a>\n<b></a>",
            "c.prefab": "<a>\n<<<<<<< HEAD\n</a>",
            "d.png": "words",
        }
        self.project.write(broken | {"z.json": UNTIDY})
        run = self.project.text("fmt", *broken, "absent.xml", "z.json", status=1)
        for part in (
            "a.json:2:10: error",
            "b.xml:2:",
            "c.prefab:2:1: error: merge conflict",
            "d.png: error: this is neither",
            "absent.xml: error",
            "5 failed",
        ):
            self.assertIn(part, run.err)
        self.assertEqual({name: self.content(name) for name in broken}, broken)
        self.assertEqual(self.content("z.json"), TIDY)
        self.project.text("fmt", status=2)

    def test_a_folder_is_searched_only_for_documents(self):
        others = [".git/a.json", "node_modules/a.json", "o/CMakeCache.txt", "o/a.json", "a.gltf"]
        self.project.write(dict.fromkeys(others, UNTIDY) | {"a.data": "type = 'Buoy'"})
        run = self.project.run("fmt", ".")
        self.assertEqual((run["changed"], run["skipped"]), ([], ["a.data"]))
        self.assertEqual(self.project.run("fmt", "a.gltf")["changed"], ["a.gltf"])
        own = [f"own/a.{kind}" for kind in "data frame level mat matgraph matinst prefab".split()]
        self.project.write(dict.fromkeys(own, UNTIDY))
        self.assertEqual(self.project.run("fmt", "own")["changed"], own)

    def test_the_corpus_means_the_same_afterwards(self):
        before = {name: data for name, data in read_tree(self.corpus("xml")).items() if data}
        self.project.write(before)
        run = self.project.run("fmt", *before, status=1)
        after = read_tree(self.project.root)
        judged = 0
        for name in run["changed"]:
            try:
                wanted = meaning(before[name])
            except expat.ExpatError:  # it knows only the names of XML's fourth edition
                continue
            self.assertEqual(meaning(after[name]), wanted, name)
            judged += 1
        self.assertGreater(judged, 100)
        refused = [file for file, _ in run.messages("error")]
        self.assertEqual([name for name in refused if after[name] != before[name]], [])
        self.project.run("fmt", "--check", *run["changed"])


if __name__ == "__main__":
    main()
