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
        payload = self.project.payload("top").decode()
        self.assertEqual(payload, f"steel\n{GAME}boats/raft#role/bold\n")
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
        answer = self.project.run("graph", GAME + "boats/ferry")
        self.assertEqual(answer["dependants"], [GAME + "top"])

    def test_mv_mends_it_and_leaves_the_fragment(self) -> None:
        before = (self.project.root / "top.bed").read_text()
        self.project.write({"other.bed": "refer :/boats/raft.bed#role/faint"})
        self.project.run("mv", "boats", "sea/ships")
        self.project.move("sea/ships/raft.bed", "float.bed")
        self.project.run("mv", "sea/ships/raft.bed", "float.bed")
        after = before.replace("boats/ferry", "sea/ships/ferry").replace("boats/raft", "float")
        self.assertEqual((self.project.root / "top.bed").read_text(), after)
        other = (self.project.root / "other.bed").read_text()
        self.assertEqual(other, "refer :/float.bed#role/faint")
        self.cook()

    def test_mv_leaves_an_address_that_stays_in_use(self) -> None:
        self.project.write({"boats/raft.bed.metadata": f'address = "{GAME}boats/raft"'})
        self.project.write({"boats/ferry.ibed": "text twin"})
        for name in "raft.bed", "ferry.ibed":
            self.assertEqual(self.project.run("mv", f"boats/{name}", name)["references"], [])
        self.cook()


class Broken(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        ferry = "emit hull RAW\nemit deck\nemit keel RAW"
        self.project.write({"boats/ferry.bed": ferry, "boats/raft.bed": "emit log RAW"})
        self.project.write({"boats/anchor.inc": "text iron", "boats/barge.txt": "barge"})

    def said(self, line: str, name: str = "top.bed") -> str:
        """What follows the place of the one error."""
        self.project.write({name: f"# a remark\n{line}"})
        place, _, rest = self.project.cook(status=1).err.partition(": error: ")
        self.assertEqual(place, f"{name}:2:1")
        self.project.remove(name)
        return rest.strip()

    def test_a_similar_name_is_suggested(self) -> None:
        for slip, meant in (
            ("boats/fery.bed", "game:/boats/ferry.bed"),
            ("baots/ferry.bed", "game:/boats/ferry.bed"),
            ("ferry.bed", "game:/boats/ferry.bed"),
            ("boats/ferry", "game:/boats/ferry.bed"),
            (":/Boats/Raft.bed", "game:/boats/raft.bed"),
            (GAME + "boats/fery", GAME + "boats/ferry"),
            (GAME + "boats/ferry.bed", GAME + "boats/ferry"),
            (GAME + "Boats/Ferry", GAME + "boats/ferry"),
        ):
            for directive, name in ("refer", "top.bed"), ("require", "top.ibed"):
                with self.subTest(f"{directive} {slip}"):
                    said = self.said(f"{directive} {slip}", name)
                    self.assertIn(f"; did you mean {meant}?", said)
        self.assertIn("did you mean game:/boats/anchor.inc?", self.said("include boats/ancor.inc"))

    def test_it_is_found_among_many(self) -> None:
        self.project.write({f"{folder}/x{n}.bed": "text x" for folder in "abz" for n in range(60)})
        for slip in "boats/ferrz.bed", "coats/ferry.bed", "boats/aerry.bed", "a/ferry.bed":
            self.assertIn("did you mean game:/boats/ferry.bed?", self.said(f"refer {slip}"))

    def test_no_other_kind_of_file_is_suggested_nor_the_referrer(self) -> None:
        self.assertEqual(self.said("refer boats/barge.bed"), "game:/boats/barge.bed does not exist")
        self.assertEqual(self.said("refer tops.bed"), "game:/tops.bed does not exist")
        self.assertEqual(self.said(f"refer {GAME}tops"), f"no asset has the address {GAME}tops")

    def test_a_file_that_is_no_asset_comes_with_the_reason(self) -> None:
        for directive in "refer", "require":
            said = self.said(f"{directive} boats/anchor.inc")
            self.assertIn("is not an asset: a support file", said)

    def test_a_fragment_of_the_right_type_is_suggested(self) -> None:
        for line, end in (
            ("refer boats/raft.bed RAW", "where RAW is needed; did you mean its fragment '#log'?"),
            ("refer boats/ferry.bed RAW", "its fragment '#hull', or 1 other fragment like it?"),
            ("refer boats/raft.bed#log BED", "did you mean it without a fragment?"),
            ("refer boats/raft.bed#mast RAW", "has no fragment 'mast'; did you mean 'log'?"),
            ("refer boats/ferry.bed#kele", "has no fragment 'kele'; did you mean 'keel'?"),
            ("require boats/ferry.bed#kele", "has no fragment 'kele'; did you mean 'keel'?"),
        ):
            self.assertEqual(self.said(line)[-len(end) :], end)

    def test_a_misspelt_fragment_of_the_wrong_type_is_named_as_both(self) -> None:
        message, help_text = self.said("refer boats/raft.bed#lgo BED").splitlines()
        self.assertIn("has no fragment 'lgo'; did you mean 'log'?", message)
        self.assertIn("help: but 'log' has the type RAW, where BED is needed", help_text)
        self.assertIn("did you mean it without a fragment?", help_text)

    def test_an_asset_of_the_right_type_and_a_like_name_is_suggested(self) -> None:
        self.project.write({"hulls/Barges.bed": "text b", "barge.txt": "nearer, and of no use"})
        for wrong, meant in (
            ("boats/barge.txt", "game:/hulls/Barges.bed"),
            (f"{GAME}boats/barge.txt", f"{GAME}hulls/Barges"),
        ):
            said = self.said(f"refer {wrong} BED", "barge.bed")
            self.assertIn(f"where BED is needed; did you mean {meant}?", said)

    def test_without_one_the_kinds_of_file_are_listed(self) -> None:
        ends = {"MDL": ": .gltf, .glb, .fbx, .dae", "BED": ": .bed, .ibed", "XYZ": "gives XYZ"}
        for code, end in ends.items():
            message, help_text = self.said(f"refer boats/barge.txt {code}").splitlines()
            self.assertRegex(message, f"has the type RAW, where {code} is needed$")
            self.assertRegex(help_text, f"help: .*{end}$")

    def test_an_address_whose_file_has_moved_gives_the_command(self) -> None:
        self.project.write({"top.bed": f"refer {GAME}boats/raft"})
        self.project.write({"b.bed": f"require {GAME}boats/raft"})
        self.project.cook()
        self.project.move("boats/raft.bed", "float.bed")
        for _ in range(2):
            helps = [each["help"] for each in self.project.cook(status=1)["diagnostics"]]
            self.assertEqual(helps, ["galley mv game:/boats/raft.bed game:/float.bed"] * 2)

    def test_a_cycle_has_its_place_its_chain_and_help(self) -> None:
        self.project.write({"a.bed": f"\n\nrequire {GAME}b", "b.ibed": "\nrequire a.bed"})
        found = self.project.cook(status=1)["diagnostics"]
        places = [(each["file"], each["line"], each["column"]) for each in found]
        self.assertEqual(places, [("a.bed", 3, 1), ("b.ibed", 2, 1)])
        self.assertIn("game:/a.bed -> game:/b.ibed -> game:/a.bed", found[0]["message"])
        for each in found:
            self.assertIn("remove one link", each["help"])

    def test_a_cycle_is_not_blamed_on_a_file_that_has_moved(self) -> None:
        self.project.write({"a.bed": "optional x.inc", "x.inc": "text moved"})
        self.project.cook()
        self.project.move("x.inc", "y.inc")
        self.project.write({"a.bed": "optional x.inc\nrequire a.bed"})
        [error] = self.project.cook(status=1)["diagnostics"]
        self.assertIn("remove one link", error["help"])


if __name__ == "__main__":
    main()
