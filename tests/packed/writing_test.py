"""How a pack is written: incrementally, the same every time, and in one step."""

import random
import resource
import shutil
import time
from pathlib import Path

from support.content import Game, digest
from support.galley import ProjectTest, main, read_tree, wait_until
from support.samples import stamps

SETTINGS = [
    "",
    "pack = {compression = 'lz4', bundling = 'by_folder'}",
    "pack = {level = 3, bundle_size = '200 KiB'}",
    "group.a = {match = 'game:/a/*', remote = true, bundling = 'apart'}",
    "group.b = {match = 'game:/b/*', compression = 'none'}",
]


class Writing(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.dice = random.Random(1)
        self.files: dict[str, bytes] = {}
        for _ in range(40):
            self.edit()

    def edit(self, name: str | None = None, size: int | None = None) -> None:
        name = name or f"{self.dice.choice('abc')}/{self.dice.randrange(20)}.txt"
        size = size or self.dice.choice([0, 10, 500, 3000, 9000, 9000, 40_000, 300_000])
        self.files[name] = self.dice.randbytes(size // 2).hex().encode()
        self.project.write({name: self.files[name]})

    def bundles(self) -> list[Path]:
        return sorted(self.project.packed.rglob("*.bundle"))

    def assert_equals_clean_pack(self) -> None:
        clean = self.project.outside / "clean"
        self.project.pack("-o", clean, "-j1")
        ours, theirs = read_tree(self.project.packed), read_tree(clean)
        self.assertEqual([n for n in ours | theirs if ours.get(n, 0) != theirs.get(n, 0)], [])
        shutil.rmtree(clean)

    def spoil(self, file: Path) -> None:
        data = bytearray(file.read_bytes())
        at = self.dice.randrange(len(data))
        if self.dice.random() < 0.3:
            del data[at:]
        else:
            data[at] ^= 1
        file.write_bytes(data)

    def test_any_history_gives_the_bytes_of_a_clean_pack(self) -> None:
        for _ in range(25):
            self.edit()
            roll = self.dice.random()
            if roll < 0.3:
                self.project.write({"galley.toml": self.dice.choice(SETTINGS)})
            elif roll < 0.5:
                self.project.remove(name := self.dice.choice(list(self.files)))
                del self.files[name]
            elif roll < 0.8 and self.bundles():
                self.spoil(self.dice.choice([*self.bundles(), self.project.packed / "galley.catalog"]))
            self.project.pack("-j", self.dice.randint(1, 5))
            self.assert_equals_clean_pack()

    def test_only_what_changed_is_compressed_and_written(self) -> None:
        self.project.write({"galley.toml": "pack.bundle_size = '500 KiB'"})
        self.edit("b/big.txt", 100_000)
        self.assertGreater(self.project.pack()["bundles"], 3)
        before = stamps(self.project.packed)
        self.assertEqual(self.project.pack()["bundles_written"], 0)
        self.project.remove(".galley")
        self.assertEqual(self.project.pack()["bundles_written"], 0)
        self.assertEqual(stamps(self.project.packed), before)

        self.edit("b/big.txt", 100_000)
        pack = self.project.pack()
        self.assertEqual([pack[key] for key in ("bundles_written", "bundles_removed", "compressed")],
                         [1, 1, 100_000])

    def test_damage_is_found_by_verify_and_mended_by_a_pack(self) -> None:
        self.project.write({"galley.toml": SETTINGS[3]})
        self.project.pack()
        whole = read_tree(self.project.packed)
        for file in [*self.bundles()[:6], self.project.packed / "galley.catalog"]:
            self.spoil(file)
            self.assertIn(file.name, self.project.run("verify", "--from", self.project.packed, status=1).err)
            self.project.pack()
            self.assertTrue(read_tree(self.project.packed) == whole)

    def test_an_error_leaves_the_previous_pack_untouched(self) -> None:
        self.project.write({"galley.toml": "pack.budget = 1"})
        self.project.pack(status=1)
        self.assertFalse((self.project.root / "packed").exists())
        self.project.write({"galley.toml": ""})
        self.project.pack()
        before = stamps(self.project.packed), set(read_tree(self.project.packed))
        self.edit("a/new.txt", 900_000)

        def full_disk() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

        for files, options, complaint in [
            ({"galley.toml": "\npack.budget = '1 KiB'"}, {}, "galley.toml:2:15: error: the pack takes"),
            ({"galley.toml": "group.a = {match = 'game:/a/*', remote = true, budget = 9}"}, {},
             "over its budget of 9 B\n  note: assets:/Game/a/new.txt has"),
            ({"galley.toml": ""}, {"preexec_fn": full_disk}, "cannot write"),
            ({"x.bed": "error no"}, {}, "x.bed"),
            ({"x.bed": "refer gone.bed"}, {}, "gone.bed"),
        ]:
            self.project.write(files)
            self.assertIn(complaint, self.project.pack(status=1, **options).err)
            self.assertEqual((stamps(self.project.packed), set(read_tree(self.project.packed))), before)

    def test_a_budget_may_be_used_to_the_byte(self) -> None:
        size = self.project.pack()["groups"][0]["size"]
        self.assertEqual(size, sum(file.stat().st_size for file in self.bundles()))
        for budget, status in (size, 0), (size - 1, 1):
            self.project.write({"galley.toml": f"pack.budget = {budget}"})
            self.project.pack(status=status)

    def test_it_deletes_only_what_it_wrote(self) -> None:
        self.project.write({"galley.toml": SETTINGS[3]})
        self.project.pack()
        theirs = {"notes.txt": b"1", "bundles/readme": b"2", "remote/index.html": b"3",
                  f"bundles/{'0' * 32}.bundle": b"4", "bundles/a.bundle.unfinished": b"5",
                  "bundles/backup.bundle": self.bundles()[0].read_bytes()}
        self.project.write({f"packed/desktop-client/{name}": data for name, data in theirs.items()})
        self.project.write({"galley.toml": SETTINGS[1]})
        bundles = self.project.pack()["bundles"]
        files = {n: data for n, data in read_tree(self.project.packed).items() if data is not None}
        self.assertEqual({name: files.get(name) for name in theirs}, theirs)
        self.assertEqual(len(files), len(theirs) + bundles + 1)

    def test_a_killed_pack_leaves_the_old_or_the_new(self) -> None:
        self.project.write({"galley.toml": "pack = {bundling = 'apart', level = 1}"})
        self.project.pack()
        folder, names = self.project.packed / "bundles", list(self.files)
        for _ in range(20):
            game = Game(self.project.packed)
            old = game.hashes(names)
            for name in self.dice.sample(names, 15):
                self.edit(name, 20_000)
            self.project.cook()
            watched = self.dice.choice([folder, folder, self.project.packed])
            untouched = watched.stat().st_mtime_ns
            process = self.project.start("pack")
            while watched.stat().st_mtime_ns == untouched and process.poll() is None:
                pass
            time.sleep(self.dice.choice([0, 0.001, 0.003]))
            process.kill()
            process.wait()
            self.assertIn(game.hashes(names), [old, {n: digest(self.files[n]) for n in names}])
        self.project.pack()
        self.assert_equals_clean_pack()

    def test_it_holds_the_project_from_the_cook_to_the_end(self) -> None:
        started, go = self.project.outside / "started", self.project.outside / "go"
        self.project.write({"slow.bed": f"write {started} yes\nawait {go}"})
        pack = self.project.start("pack")
        wait_until(started.exists)
        self.project.write({"later.txt": "too late"})
        cook = self.project.start("cook")
        self.assertIn("a pack for desktop", cook.stderr.readline())
        go.touch()
        self.project.finish(cook)
        self.assertNotIn("later.txt", self.project.assets("--from", self.project.packed))
        self.project.finish(pack)


if __name__ == "__main__":
    main()
