"""One suite, which a game runs against the loose tree and against packs of every kind."""

import random
import unittest

from support.content import Game, address, digest
from support.galley import Project, main

BLOCK = 256 << 10
DICE = random.Random(1)
RAW = {
    "empty.txt": b"",
    "one.txt": b"1",
    "maps/a.json": b"[1, 2, 3]" * 40,
    "maps/copy of a.json": b"[1, 2, 3]" * 40,
    "maps/tiles/grün.csv": b"1,2\n" * 9000,
    "block.txt": b"b" * BLOCK,
    "noise.txt": DICE.randbytes(BLOCK + 1),
    "mixed.txt": DICE.randbytes(BLOCK) + bytes(DICE.choices(b"abc", k=BLOCK + 4321)),
    **{f"small/{i}.txt": DICE.randbytes(DICE.randrange(900)).hex().encode() for i in range(120)},
}
SCRIPTS = {
    "level.bed": "refer boat.bed\nrefer next.bed BED soft",
    "boat.bed": "text hull\nemit hull\ntext hull\nemit twin\nrefer wood.bed#role/bold BED client_only",
    "wood.bed": "settings",
    "next.bed": "refer level.bed",
    "maps/a.json.metadata": "labels = ['map', 'first']\ndepends = 'tiles/*'",
    "one.txt.metadata": "labels = 'first'",
}


class Suite:
    packing: str | None = None  # the project file; None for the loose tree

    @classmethod
    def setUpClass(cls) -> None:
        project = cls.project = cls.enterClassContext(Project())
        project.write(RAW | SCRIPTS | {"galley.toml": cls.packing or ""})
        project.cook()
        cls.cooked = {name: each["hash"] for name, each in project.assets().items()}
        if cls.packing is not None:
            project.pack()
            project.remove("cooked")
        cls.game = Game(project.cooked if cls.packing is None else project.packed)

    def test_raw_files_give_their_bytes(self) -> None:
        self.assertEqual(self.game.hashes(list(RAW)), {n: digest(data) for n, data in RAW.items()})

    def test_every_address_gives_what_was_cooked(self) -> None:
        self.assertLessEqual({"boat#twin", "wood#role/bold"}, set(self.cooked))
        self.assertEqual(self.game.hashes(list(self.cooked)), self.cooked)

    def test_an_asset_brings_what_it_needs_but_for_soft_references(self) -> None:
        brought = {name: self.game.load(name)[1] for name in ("wood", "level", "maps/a.json")}
        self.assertEqual(brought, {"wood": "1", "level": "3", "maps/a.json": "2"})

    def test_a_range_gives_those_bytes(self) -> None:
        ranges = [("mixed.txt", BLOCK - 1, 2), ("mixed.txt", BLOCK, BLOCK), ("noise.txt", BLOCK, 1)]
        dice = random.Random(2)
        for name in dice.choices([*RAW][:9], k=60):
            start, end = sorted(dice.randint(0, len(RAW[name])) for _ in range(2))
            ranges.append((name, start, end - start))
        answers = self.game.ask_all([("range", address(name), *rest) for name, *rest in ranges])
        self.assertEqual(answers, [[digest(RAW[name][at : at + size])] for name, at, size in ranges])
        self.assertEqual(self.game.ask("range", address("one.txt"), 1, 1)[0], "error")

    def test_a_label_lists_and_loads_its_assets(self) -> None:
        self.assertEqual(self.game.ask("label", "first"), [address("maps/a.json"), address("one.txt")])
        self.assertEqual(self.game.ask("label", "fir"), [""])

    def test_a_raw_file_finds_its_neighbours(self) -> None:
        self.assertEqual(self.game.ask("resolve", address("maps/a.json"), "..\\Wood.bed"),
                         [address("wood")])

    def test_an_unknown_address_is_an_error_that_names_it(self) -> None:
        verdict, message = self.game.load("nowhere")
        self.assertEqual(verdict, "error")
        self.assertIn(address("nowhere"), message)


class Loose(Suite, unittest.TestCase):
    pass


class Defaults(Suite, unittest.TestCase):
    packing = ""


class PlainAndApart(Suite, unittest.TestCase):
    packing = "[pack]\ncompression = 'none'\nbundling = 'apart'"


class Lz4ByFolder(Suite, unittest.TestCase):
    packing = "[pack]\ncompression = 'lz4'\nbundling = 'by_folder'"


class GroupsOfEachKind(Suite, unittest.TestCase):
    packing = """
        pack = {compression = 'lz4', level = 1, bundle_size = 1000}
        group.maps = {match = 'game:/maps/**', compression = 'zstd', level = 19}
        group.far = {match = 'game:/{small/*,mixed.txt,maps/copy*}', remote = true, bundle_size = 20000}
    """


if __name__ == "__main__":
    main()
