"""References by address, and what is said about broken ones."""

from support.galley import ProjectTest, main

GAME = "assets:/Game/"


class ByAddress(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.write(
            {
                "top.bed": f"require {GAME}boats/ferry#hull\nrefer {GAME}boats/raft#role/bold BED",
                "boats/ferry.bed": "text steel\nemit hull",
                "boats/raft.bed": "text wood",
                "other.bed": "text other",
            }
        )

    def cook(self, status: int = 0) -> dict[str, int]:
        self.last = self.project.cook(status=status)
        self.assert_equals_clean_cook()
        return self.last.counts()

    def chain(self) -> list[str]:
        return [link["source"] for link in self.project.run("why", "top.bed")["chain"]]

    def test_it_gives_payloads_edges_and_roles(self) -> None:
        self.project.move("top.bed", "top.ibed")
        self.cook()
        self.assertEqual(self.project.payload("top").decode(), f"steel\n{GAME}boats/raft#role/bold\n")
        self.assertIn("boats/raft#role/bold", self.project.assets())
        edges = self.project.run("graph", "top.ibed")["edges"]
        self.assertEqual(
            [(edge["kind"], edge["to"].removeprefix(GAME), edge["fragment"]) for edge in edges],
            [("requires", "boats/ferry", "hull"), ("hard", "boats/raft#role/bold", "")],
        )

    def test_a_partial_cook_follows_it(self) -> None:
        self.assertEqual(self.project.cook("top.bed").counts(), {"cooked": 3})

    def test_another_unicode_form_is_the_same_address(self) -> None:
        self.project.write({"\u00e9.bed": "text e", "other.bed": f"require {GAME}e\u0301"})
        self.cook()
        self.assertEqual(self.project.payload("other"), b"e\n")

    def test_why_follows_it(self) -> None:
        self.cook()
        self.project.write({"boats/ferry.bed": "text iron\nemit hull"})
        self.assertEqual(self.cook(), {"cooked": 2, "up_to_date": 2})
        self.assertEqual(self.chain(), ["game:/top.bed", "game:/boats/ferry.bed"])
        self.project.write({"boats/ferry.bed.metadata": "no_such_key = 1"})
        self.cook(status=1)
        self.assertEqual(self.chain(), ["game:/top.bed", "game:/boats/ferry.bed"])

    def test_it_passes_to_another_source(self) -> None:
        self.project.write({"new.bed": "text carbon\nemit hull"})
        self.cook()
        self.project.move("boats/ferry.bed", "boats/ferry.ibed")
        self.assertEqual(self.cook(), {"cooked": 1, "up_to_date": 4})
        self.project.remove("boats/ferry.ibed")
        self.project.write({"new.bed.metadata": f'address = "{GAME}boats/ferry"'})
        self.assertEqual(self.cook(), {"cooked": 1, "restored": 1, "up_to_date": 2})
        self.assertEqual(self.chain(), ["game:/top.bed", "game:/new.bed"])
        cause = f"the output of game:/new.bed, which it requires as {GAME}boats/ferry, changed"
        self.assertIn(cause, self.project.text("why", "top.bed").out)

    def test_an_address_that_two_sources_want_is_neither_s(self) -> None:
        self.project.write({"boats/Ferry.bed": "text twin\nemit hull"})
        self.assertEqual(self.cook(status=1)["failed"], 3)
        failure = ("top.bed", "it requires game:/boats/ferry.bed, which failed")
        self.assertIn(failure, self.last.messages("error"))

    def test_a_missing_one_shows_in_the_graph(self) -> None:
        self.project.remove("boats/ferry.bed")
        self.cook(status=1)
        self.assertEqual(self.project.run("graph", GAME + "boats/ferry")["dependants"], [GAME + "top"])

    def test_mv_mends_it_and_leaves_the_fragment(self) -> None:
        before = (self.project.root / "top.bed").read_text()
        self.project.write({"other.bed": "refer :/boats/raft.bed#role/faint"})
        self.project.run("mv", "boats", "sea/ships")
        self.project.move("sea/ships/raft.bed", "float.bed")
        self.project.run("mv", "sea/ships/raft.bed", "float.bed")
        after = before.replace("boats/ferry", "sea/ships/ferry").replace("boats/raft", "float")
        self.assertEqual((self.project.root / "top.bed").read_text(), after)
        self.assertEqual((self.project.root / "other.bed").read_text(), "refer :/float.bed#role/faint")
        self.cook()

    def test_mv_leaves_an_address_that_stays_in_use(self) -> None:
        self.project.write({"boats/raft.bed.metadata": f'address = "{GAME}boats/raft"'})
        self.project.write({"boats/ferry.ibed": "text twin"})
        for name in "raft.bed", "ferry.ibed":
            self.assertEqual(self.project.run("mv", f"boats/{name}", name)["references"], [])
        self.cook()


if __name__ == "__main__":
    main()
