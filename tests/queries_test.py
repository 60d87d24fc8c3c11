"""The commands that tell of the last cooks: why and graph."""

import shutil
import subprocess
import time
from datetime import datetime
from xml.etree import ElementTree

from support.galley import ProjectTest, main

GAME = "assets:/Game/"


class Why(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.write(
            {
                "top.bed": "require mid.bed",
                "mid.bed": "require low.bed#one",
                "low.bed": "include one.inc\nemit one\ninclude two.inc\nemit two\nsettings",
                "one.inc": "text 1",
                "two.inc": "text 2",
            }
        )
        self.project.cook()

    def edit(self, files: dict[str, str], *selection: str, status: int = 0) -> None:
        self.project.write(files)
        self.project.cook(*selection, status=status)

    def chain(self, name: str, overwritten: str | None = None) -> list[tuple[str, ...]]:
        """For each link: its source less `game:/`, its outcome, and its causes."""
        answer = self.project.run("why", name)
        self.assertEqual(answer["overwritten"], overwritten)
        return [
            (link["source"].removeprefix("game:/"), link["outcome"], *link["causes"])
            for link in answer["chain"]
        ]

    def referrers(self, name: str) -> list[str]:
        found = self.project.run("why", name)["referrers"]
        return ["{from} {kind} {to}".format(**each).replace(GAME, "") for each in found]

    def refusal(self, *arguments: str) -> str:
        return self.project.text("why", *arguments, status=2).err

    def test_the_chain_leads_to_the_file_that_changed(self) -> None:
        self.assertEqual(self.chain("top.bed"), [("top.bed", "cooked", "it is new")])
        self.edit({"one.inc": "text 3"})
        self.project.cook()  # one with nothing to do changes no answer
        expected = [
            ("top.bed", "cooked", "the output of game:/mid.bed, which it requires, changed"),
            ("mid.bed", "cooked", "the output of game:/low.bed, which it requires, changed"),
            ("low.bed", "cooked", "game:/one.inc, which it reads, changed"),
        ]
        for name in ("top.bed", "game:/top.bed", GAME + "top"):
            self.assertEqual(self.chain(name), expected)
        lines = self.project.text("why", "top.bed").out.splitlines()
        self.assertEqual(lines[1:6:2], [f"  because {cause}" for _, _, cause in expected])
        self.assertRegex(lines[4], r"^game:/low.bed was cooked at \S+, in [\d.]+ m?s$")

    def test_it_names_each_setting_and_version_with_both_values(self) -> None:
        self.project.env["TESTBED_VERSION"] = "2"
        self.edit({"low.bed.metadata": 'bed.role = "faint"'})
        causes = (
            "the processor's version changed from 1 to 2",
            'bed.role changed from "plain" to "faint"',
        )
        self.assertEqual(self.chain("low.bed"), [("low.bed", "cooked", *causes)])

    def test_it_says_when_and_for_how_long(self) -> None:
        before = time.time()
        self.project.write({"top.bed": "sleep 20\ntext slow"})
        (action,) = self.project.cook("--explain")["actions"]
        after = time.time()
        (link,) = self.project.run("why", "top.bed")["chain"]
        self.assertEqual(link["seconds"], action["seconds"])
        finished = datetime.fromisoformat(link["finished"]).timestamp()
        self.assertTrue(int(before) <= finished <= after)

    def test_a_later_cook_of_the_required_asset_is_not_the_cause(self) -> None:
        self.edit({"one.inc": "text 3"})
        self.edit({"two.inc": "text 4"})
        self.assertEqual(len(self.chain("top.bed", overwritten="game:/low.bed")), 2)
        self.assertNotIn("two.inc", self.project.text("why", "top.bed").out)
        self.edit({"one.inc": "text 5"}, "low.bed")
        self.assertEqual(len(self.chain("top.bed", overwritten="game:/low.bed")), 2)

    def test_nor_is_one_between_the_change_and_its_effect(self) -> None:
        self.edit({"one.inc": "text 3"}, "low.bed")
        self.edit({"two.inc": "text 4"})
        self.assertEqual(len(self.chain("mid.bed", overwritten="game:/low.bed")), 1)

        self.edit({"one.inc": "text 5"}, "low.bed")
        (self.project.cooked / "Game/low#one.cooked").unlink()
        self.project.cook()
        self.assertEqual(len(self.chain("mid.bed", overwritten="game:/low.bed")), 1)

    def test_a_change_in_an_earlier_cook_of_a_part_is(self) -> None:
        self.edit({"one.inc": "text 3"}, "low.bed")
        self.project.cook()
        self.assertEqual(self.chain("top.bed")[2][2], "game:/one.inc, which it reads, changed")

    def test_a_failure_leads_to_its_error_however_often_it_was_tried(self) -> None:
        for _ in range(2):
            self.edit({"two.inc": "error it sank"}, status=1)
            links = [link[:2] for link in self.chain(GAME + "top")]
            self.assertEqual(links, [(f"{name}.bed", "failed") for name in ("top", "mid", "low")])
            (error,) = self.project.run("why", "top.bed")["chain"][2]["diagnostics"]
            self.assertEqual((error["file"], error["message"]), ("two.inc", "it sank"))
        self.assertIn("error: it sank", self.project.text("why", GAME + "low#one").err)

    def test_an_asset_whose_processor_cannot_start(self) -> None:
        self.edit({"low.bed.metadata": "bed.rol = 1"}, status=1)
        for name in (GAME + "low", "top.bed"):
            last = self.project.run("why", name)["chain"][-1]
            self.assertEqual((last["source"], last["finished"]), ("game:/low.bed", None))
            self.assertEqual(last["diagnostics"][0]["file"], "low.bed.metadata")

    def test_a_cycle_ends(self) -> None:
        self.edit({"one.inc": "require top.bed"}, status=1)
        for name in ("top.bed", "mid.bed", "low.bed"):
            answer = self.project.run("why", name)
            sources = [link["source"] for link in answer["chain"]]
            self.assertEqual(len(sources), len(set(sources)))
            self.assertIsNone(answer["overwritten"])
            self.assertIn("require each other", answer["chain"][0]["diagnostics"][0]["message"])

    def test_a_role_has_a_history_of_its_own(self) -> None:
        self.edit({"bold.bed": "require low.bed#role/bold/two"})
        self.edit({"two.inc": "text 4"})
        link = ("low.bed#role/bold", "cooked", "game:/two.inc, which it reads, changed")
        self.assertEqual(self.chain("bold.bed")[1], link)
        self.assertEqual(self.chain(GAME + "low#role/bold/one"), [link])
        self.assertEqual(self.chain("low.bed#role/plain")[0][0], "low.bed")
        self.assertIn("has not been cooked as 'role/faint'", self.refusal("low.bed#role/faint"))

    def test_who_refers_to_an_asset_a_fragment_or_a_role(self) -> None:
        self.edit(
            {
                "a.bed": "refer low.bed#one BED soft\nemit part\nrefer #part\nrefer low.bed",
                "b.bed": "refer low.bed#role/bold\nrefer low.bed#role/plain/one",
                "c.txt": "raw",
                "c.txt.metadata": 'depends = ["a.bed"]',
            }
        )
        to_one = ["a#part soft low#one", "b hard low#role/plain/one"]
        self.assertEqual(self.referrers("low.bed#one"), to_one)
        self.assertEqual(self.referrers("low.bed#role/bold"), ["b hard low#role/bold"])
        everyone = [*to_one, "a hard low", "b hard low#role/bold"]
        self.assertCountEqual(self.referrers("low.bed"), everyone)
        self.assertEqual(self.referrers("a.bed#part"), ["a hard a#part"])
        self.assertEqual(self.referrers("a.bed"), ["c.txt hard a"])
        self.assertIn("nothing refers to", self.project.text("why", "low.bed#two").out)
        self.edit({"a.bed": "error no"}, status=1)
        self.assertEqual(self.referrers("a.bed"), ["c.txt hard a"])

    def test_each_target_has_its_own_answer(self) -> None:
        self.assertIn("cook --target mobile", self.refusal("low.bed", "--target", "mobile"))
        self.project.cook("--target", "mobile")
        (link,) = self.project.run("why", "low.bed", "--target", "mobile")["chain"]
        self.assertEqual(link["outcome"], "restored")

    def test_what_it_cannot_answer(self) -> None:
        self.project.write({"new.bed": "text new"})
        self.assertIn("game:/new.bed has not been cooked yet", self.refusal(GAME + "new"))
        self.assertIn(f"did you mean {GAME}low?", self.refusal(GAME + "lwo"))
        self.assertIn("did you mean 'two'?", self.refusal("low.bed#twoo"))
        self.assertIn("game:/one.inc is not an asset", self.refusal("one.inc"))
        self.project.remove(".galley")
        self.assertIn("is lost", self.refusal("low.bed"))
        self.assertFalse((self.project.root / ".galley").exists())

    def test_an_asset_whose_problem_was_mended_is_not_new(self) -> None:
        def causes() -> list[str]:
            self.project.cook()
            return self.project.run("why", "top.bed")["chain"][0]["causes"]

        for file, error in ("top.bed.metadata", "unknown key"), ("top.ibed", "both have"):
            self.project.write({file: "no_such_key = 1"})
            for _ in range(2):
                self.project.cook(status=1)
            self.project.remove(file)
            [cause] = causes()
            self.assertRegex(cause, f"^it failed the last time: .*{error}")
        self.project.remove("top.bed")
        self.project.cook()
        self.project.write({"top.bed": "text again"})
        self.assertEqual(causes(), ["it is new"])


class Graph(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.write(
            {
                "top.bed": "refer mid.bed BED soft\nrefer low.bed#role/plain",
                "mid.bed": "require low.bed#role/bold/part\noptional absent.inc",
                "low.bed": "include parts/x.inc\nemit part\nrefer #part",
                "parts/x.inc": "text x",
                "list.txt": "raw",
                "list.txt.metadata": 'depends = ["top.bed"]',
                "alone.bed": "text alone",
            }
        )
        self.project.cook()

    def edges(self, *names: str) -> set[str]:
        found = self.project.run("graph", *names)["edges"]
        lines = ("{from} {kind} {to} {fragment}".format(**edge) for edge in found)
        return {line.replace(GAME, "").strip() for line in lines}

    def around(self, *names: str) -> list[list[str]]:
        answer = self.project.run("graph", *names)
        sides = (answer["dependencies"], answer["dependants"])
        return [[name.removeprefix(GAME) for name in side] for side in sides]

    def states(self) -> dict[str, str]:
        nodes = self.project.run("graph")["nodes"]
        return {n["name"].removeprefix(GAME): n["state"] for n in nodes if n["state"] != "ok"}

    def test_the_whole_graph_has_every_kind_of_need(self) -> None:
        expected = {
            "list.txt hard top",
            "top soft mid",
            "top hard low",
            "mid requires low#role/bold part",
            "mid reads game:/absent.inc",
            "low reads game:/parts/x.inc",
            "low#role/bold reads game:/parts/x.inc",
        }
        self.assertEqual(self.edges(), expected)
        self.assertEqual(self.states(), {"game:/absent.inc": "missing"})
        alone = dict(name=GAME + "alone", kind="asset", source="game:/alone.bed", state="ok")
        self.assertIn(alone, self.project.run("graph")["nodes"])
        self.assertEqual(len(self.project.text("graph").out.splitlines()), 1 + len(expected))

    def test_both_sides_of_an_asset_come_nearest_first(self) -> None:
        below = ["low#role/bold", "game:/absent.inc", "game:/parts/x.inc"]
        self.assertEqual(self.around(GAME + "mid"), [below, ["top", "list.txt"]])
        self.assertIn("mid, from game:/mid.bed\n", self.project.text("graph", GAME + "mid").out)
        self.assertNotIn("top hard low", self.edges("mid.bed"))
        self.assertEqual(self.around("alone.bed"), [[], []])
        self.assertEqual(self.around("alone.bed", "top.bed")[1], ["list.txt"])

    def test_a_source_means_all_its_roles_and_a_fragment_only_its_own(self) -> None:
        self.assertCountEqual(self.around("low.bed")[1], ["top", "mid", "list.txt"])
        self.assertEqual(self.around("low.bed#part")[1], ["top", "list.txt"])
        self.assertEqual(self.around("low.bed#role/bold")[1], ["mid", "top", "list.txt"])

    def test_who_reads_a_file_that_is_no_asset_or_is_not_there(self) -> None:
        self.assertEqual(self.around("parts/x.inc")[1][:2], ["low", "low#role/bold"])
        text = self.project.text("graph", "absent.inc").out.replace(GAME, "")
        expected = [
            "game:/absent.inc (missing)",
            "dependencies: none",
            "dependants:",
            "mid reads game:/absent.inc (missing)",
            "top refers (soft) to mid",
            "list.txt refers to top",
        ]
        self.assertEqual([" ".join(line.split()) for line in text.splitlines()], expected)

    def test_a_folder_means_all_below_it(self) -> None:
        self.project.write({"parts/deep/p.bed": "refer ../../alone.bed", "parts2/q.bed": "text q"})
        self.project.write({"parts2/q.bed.metadata": 'depends = ["../list.txt"]'})
        self.project.cook()
        self.assertEqual(self.around("parts"), [["alone"], self.around("parts/x.inc")[1]])
        self.assertEqual(self.around(GAME + "parts/"), [["alone"], []])
        self.assertEqual(self.edges("."), self.edges())

    def test_a_look_up_shows_unless_more_came_of_it(self) -> None:
        self.project.write({"alone.bed": "look LIST.txt\nlook lost.png\nsearch X.inc parts"})
        self.project.cook()
        looks = {"alone looks_for game:/list.txt", "alone looks_for game:/lost.png"}
        self.assertEqual(self.edges("alone.bed"), looks | {"alone reads game:/parts/x.inc"})
        text = self.project.text("graph", "lost.png").out
        self.assertIn("looks for  game:/lost.png (missing)", text)

    def test_failures_cycles_and_dangling_references_show(self) -> None:
        self.project.write(
            {
                "parts/x.inc": "require mid.bed",
                "alone.bed": "refer gone.bed\nrefer bad.bed",
                "far.bed": "require ../outside.bed",
                "bad.bed": "text bad",
                "bad.bed.metadata": "no_such_key = 1",
            }
        )
        self.project.cook(status=1)
        failed = dict.fromkeys(["low", "low#role/bold", "mid", "bad", "far"], "failed")
        missing = dict.fromkeys(["gone", "../outside.bed"], "missing")
        self.assertEqual(self.states(), failed | missing)
        self.assertIn("mid", self.around("mid.bed")[0])
        for name in GAME + "gone", "gone.bed":
            self.assertEqual(self.around(name), [[], ["alone"]])

    def test_what_it_cannot_answer(self) -> None:
        self.project.write({"new.bed": "text new", "unused/y.inc": "text y"})
        for arguments, message in (
            (["new.bed"], "no cook has used game:/new.bed"),
            (["unused"], "is a folder"),
            (["mdi.bed"], "did you mean game:/mid.bed?"),
            (["low.bed#prat"], "did you mean 'part'?"),
            (["--dot", "--json"], "cannot be used together"),
            (["--target", "mobile"], "nothing has been cooked"),
        ):
            self.assertIn(message, self.project.text("graph", *arguments, status=2).err)

    def test_graphviz_draws_every_name_as_it_is(self) -> None:
        if not shutil.which("dot"):
            self.skipTest("Graphviz's dot is not installed")
        names = ['say "hi"', "end\\", "\\N\\l", "two\nlines", "&lt; & <b>", '"];x->y;', "bøye"]
        for name in names:
            self.project.write({f"{name}.bed": 'require odd.bed#"\\N&lt;\\'})
        self.project.write({"odd.bed": 'text odd\nemit "\\N&lt;\\'})
        self.project.cook()

        dot = self.project.text("graph", "odd.bed", "--dot").out
        svg = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True)
        groups = ElementTree.fromstring(svg.stdout).findall(".//{*}g")

        def labels(kind: str) -> list[str | None]:
            return [group.findtext("{*}text") for group in groups if group.get("class") == kind]

        shown = [GAME + name.replace("\n", "\\x0a") for name in [*names, "odd"]]
        self.assertCountEqual(labels("node"), shown)
        self.assertEqual(labels("edge"), ['requires #"\\N&lt;\\'] * len(names))
        self.assertCountEqual(self.around("odd.bed")[1], names)

        whole = self.project.text("graph", "--dot").out.encode()
        plain = subprocess.run(["dot", "-Tplain"], input=whole, capture_output=True, check=True)
        self.assertEqual(plain.stdout.count(b"\nedge "), len(self.edges()))


if __name__ == "__main__":
    main()
