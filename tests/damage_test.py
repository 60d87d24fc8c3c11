"""What a cook finds damaged it makes again, and one that the disk stops is finished by the next."""

import ctypes
import os
import random
import resource
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from support.galley import ProjectTest, Run, main
from support.samples import picture, stamps


def flip_a_bit(content: bytes) -> bytes:
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


DAMAGES: dict[str, Callable[[bytes], bytes | None]] = {
    "a flipped bit": flip_a_bit,
    "cut short": lambda content: content[: len(content) // 2],
    "longer": lambda content: content + b"\n",
    "emptied": lambda content: b"",
    "zeros": lambda content: bytes(len(content)),
    "noise": lambda content: random.Random(1).randbytes(len(content)),
    "deleted": lambda content: None,
}


def obey_permissions() -> None:
    """For a child to call. Root without these capabilities is bound as any owner of a file is."""
    pr_capbset_drop, cap_dac_override, cap_dac_read_search = 24, 1, 2
    for capability in cap_dac_override, cap_dac_read_search:
        if os.geteuid() == 0 and ctypes.CDLL(None).prctl(pr_capbset_drop, capability, 0, 0, 0) != 0:
            raise PermissionError("cannot drop a capability")


class CookedProject(ProjectTest):
    """Has one payload that lies in a file of the cache, and three that lie in its index."""

    def setUp(self) -> None:
        super().setUp()
        self.project.write({"big.bed": "pad 300000", "a.bed": "require b.bed", "b.bed": "text b"})
        self.project.write({"art/c.png": picture(), "d.txt": "d"})
        self.project.cook()
        self.clean = self.project.tree()
        self.state = self.project.root / ".galley"
        self.project.runs()

    def assert_recovers(self) -> Run:
        result = self.project.cook(preexec_fn=obey_permissions)
        self.assertEqual(self.project.tree().keys(), self.clean.keys())
        self.assertTrue(self.project.tree() == self.clean)
        again = self.project.cook("--strict")
        self.assertEqual(again.counts(), {"up_to_date": 5})
        return result


class Damage(CookedProject):
    def damaged(self, path: Path) -> Iterator[str]:
        """Damages the file in each way in turn, and keeps its time as a careful hand might."""
        for name, damage in DAMAGES.items():
            before, content = path.stat(), damage(path.read_bytes())
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content)
                os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
            yield name

    def test_a_cooked_file_is_restored(self) -> None:
        for how in self.damaged(self.project.cooked / "Game/art/c.cooked"):
            with self.subTest(how):
                self.assertIn(
                    "galley cook", self.project.text("inspect", "art/c.png", status=1).err
                )
                self.assertEqual(self.assert_recovers().counts(), {"restored": 1, "up_to_date": 4})
        self.assertEqual(self.project.runs(), [])

    def test_nothing_is_cooked_from_a_damaged_cooked_file(self) -> None:
        for how in self.damaged(self.project.cooked / "Game/b.cooked"):
            self.project.write({"a.bed": f"# {how}\nrequire b.bed"})
            with self.subTest(how):
                self.assert_recovers()

    def test_the_catalog_is_written_again(self) -> None:
        for how in self.damaged(self.project.cooked / "galley.catalog"):
            with self.subTest(how):
                self.assertIn("galley cook", self.project.text("ls", status=None).err)
                self.assertEqual(self.assert_recovers().counts(), {"up_to_date": 5})

    def test_a_store_entry_is_cooked_and_stored_again(self) -> None:
        [entry] = self.state.glob("cache/objects/*/*")
        for how in self.damaged(entry):
            with self.subTest(how):
                for expected in ["bed"], []:
                    self.project.remove("cooked")
                    self.assert_recovers()
                    self.assertEqual(self.project.runs(), expected)

    def test_the_cache_works_again_after_its_index_was_damaged(self) -> None:
        for how in self.damaged(self.state / "cache/index.sqlite"):
            with self.subTest(how):
                self.project.remove("cooked")
                warnings = self.assert_recovers().messages("warning")
                if how in ("zeros", "noise"):
                    self.assertIn("was damaged", warnings[0][1])
                self.project.remove("cooked")
                self.assertEqual(self.assert_recovers().counts(), {"restored": 5})

    def test_a_new_index_spares_what_others_put_into_the_cache_folder(self) -> None:
        mine = ".galley/cache/objects/crate/mine.png"
        self.project.write({mine: "art", ".galley/cache/index.sqlite": "junk" * 999})
        self.project.remove("cooked")
        self.assertIn("was damaged", self.assert_recovers().messages("warning")[0][1])
        self.assertEqual((self.project.root / mine).read_text(), "art")

    def test_a_damaged_ledger_costs_no_run_and_hides_no_change(self) -> None:
        for how in self.damaged(self.state / "desktop.ledger"):
            with self.subTest(how):
                self.assert_recovers()
                self.assertEqual(self.project.runs(), [])
                self.project.write({"gone.txt": how})
                self.project.cook()
                self.project.remove("gone.txt")
                self.project.runs()

    def test_a_file_that_galley_did_not_write_stays(self) -> None:
        self.project.write({"cooked/desktop/Game/art/notes.txt": "mine"})
        self.project.remove("art")
        self.project.remove(".galley")
        self.assertEqual(self.project.cook()["removed"], 1)
        self.assertEqual(os.listdir(self.project.cooked / "Game/art"), ["notes.txt"])


class FullDisk(CookedProject):
    def test_wherever_it_strikes(self) -> None:
        """A limit on the size of files stops the ledger, the index or the largest payload."""
        del self.project.env["TESTBED_LOG"]
        for lost in ["cooked"], ["cooked", ".galley"]:
            for limit in 0, 100, 1000, 10_000, 40_000, 200_000:
                with self.subTest(lost=lost, limit=limit):
                    for folder in lost:
                        self.project.remove(folder)
                    sources = stamps(self.project.root, "cooked", ".galley")
                    fill = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))
                    result = self.project.cook(status=1, preexec_fn=fill)
                    [(_, error)] = result.messages("error")
                    self.assertRegex(error, r"(cooked|\.galley)/.*: File too large")
                    self.assertEqual(stamps(self.project.root, "cooked", ".galley"), sources)
                    self.assert_recovers()


class Permissions(CookedProject):
    def refused(self, name: str, mode: int, *arguments: str) -> Run:
        path = self.project.root / name
        before = path.stat().st_mode
        path.chmod(mode)
        try:
            result = self.project.run(*arguments, status=1, preexec_fn=obey_permissions)
        finally:
            path.chmod(before)
        self.assertRegex(result.err, "Permission denied|readonly")
        return result

    def test_an_unwritable_place_is_one_error(self) -> None:
        places = ["cooked/desktop/Game", "cooked/desktop", ".galley/desktop.ledger", ".galley/lock"]
        for place in *places, ".galley/cache", ".galley/cache/index.sqlite":
            with self.subTest(place):
                self.project.write({"b.bed": f"text {place}"})
                [(_, error)] = self.refused(place, 0o555, "cook").messages("error")
                self.assertIn(place.removesuffix("/index.sqlite"), error)
                self.project.write({"b.bed": "text b"})
                self.assert_recovers()

    def test_an_unwritable_project_is_one_error(self) -> None:
        for folder in "cooked", ".galley":
            self.project.remove(folder)
            [(_, error)] = self.refused(".", 0o555, "cook").messages("error")
            self.assertIn(folder, error)
            self.assert_recovers()

    def test_an_unreadable_source_or_folder_is_named(self) -> None:
        for name in "art/c.png", "art":
            [(file, _)] = self.refused(name, 0, "cook").messages("error")
            self.assertEqual(file, name)
            self.assert_recovers()

    def test_a_move_into_an_unwritable_folder_changes_nothing(self) -> None:
        before = stamps(self.project.root, ".galley")
        self.assertFalse(self.refused("art", 0o555, "mv", "d.txt", "art/")["done"])
        self.assertEqual(stamps(self.project.root, ".galley"), before)


if __name__ == "__main__":
    main()
