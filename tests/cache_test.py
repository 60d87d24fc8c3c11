"""The cache as users meet it: its size cap, checkouts that share it, and gc."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from support.galley import Project, ProjectTest, main, wait_until

LARGE = 100_000  # such a payload is a file of its own; a smaller one lies in the index


def asset(name: object, size: int = LARGE) -> str:
    return f"text {name}\npad {size}"


def bytes_on_disk(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def cook_version(project: Project, name: object, *arguments: str) -> str:
    """Gives `a.bed` that content, cooks, and says whether it was cooked or restored."""
    project.write({"a.bed": asset(name)})
    (outcome,) = project.cook("a.bed", *arguments).counts()
    return outcome


def from_the_cache_alone(project: Project, *arguments: str) -> list[str]:
    """Cooks with the tree gone, and gives what had to run."""
    shutil.rmtree(project.root / "cooked", ignore_errors=True)
    project.runs()
    project.cook(*arguments)
    return project.runs()


class Cap(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.cache = self.project.root / ".galley/cache"
        self.cap = 1 << 20
        self.project.write({"galley.toml": '[cache]\nmax_size = "1 MiB"'})

    def test_the_least_recently_used_go_without_anyone_asking(self) -> None:
        cook_version(self.project, "favourite")
        for number in range(24):
            self.assertEqual(cook_version(self.project, number), "cooked")
            if number % 4 == 3:
                self.assertEqual(cook_version(self.project, "favourite"), "restored")
            self.assertLess(bytes_on_disk(self.cache), self.cap * 1.05)  # the index has empty room
        outcomes = [cook_version(self.project, number) for number in (23, 18, 12, 0)]
        self.assertEqual(outcomes, ["restored", "restored", "cooked", "cooked"])

    def test_one_cook_may_make_far_more_than_fits(self) -> None:
        for size, count in ((LARGE, 40), (10_000, 400), (2 * self.cap, 2)):
            self.project.write({f"{size}/{n}.bed": asset(n, size) for n in range(count)})
            self.assertEqual(self.project.cook()["cooked"], count)
            self.assertLess(bytes_on_disk(self.cache), self.cap * 1.25)
            self.assertGreater(bytes_on_disk(self.cache), self.cap / 2)
        self.assertEqual(self.project.cook().counts(), {"up_to_date": 442})
        self.assert_equals_clean_cook()

    def test_gc_applies_a_lower_cap_even_to_what_is_needed(self) -> None:
        self.project.write({f"{n}.bed": asset(n) for n in range(8)})
        self.project.cook()
        self.project.write({"galley.toml": '[cache]\nmax_size = "256 KiB"'})
        self.assertIn(self.project.run("gc")["kept"]["bytes"], range(LARGE, 256 << 10))
        self.assertLess(bytes_on_disk(self.cache), 256 << 10)
        self.assertEqual(self.project.cook().counts(), {"up_to_date": 8})


class Gc(ProjectTest):
    def test_without_a_cache_there_is_nothing_to_do(self) -> None:
        self.assertEqual(self.project.run("gc")["removed"], {"entries": 0, "bytes": 0})
        self.assertFalse((self.project.root / ".galley/cache").exists())

    def test_it_frees_old_versions_and_keeps_every_targets_own(self) -> None:
        self.project.write({f"{n}.bed": asset(n, 10_000) for n in range(50)})
        self.project.cook()
        for number in range(50):
            self.project.remove(f"{number}.bed")
        cook_version(self.project, "old")
        cook_version(self.project, "mobile", "--target", "mobile")
        cook_version(self.project, "desktop")

        answer = self.project.run("gc")
        self.assertEqual((answer["removed"]["entries"], answer["kept"]["entries"]), (102, 4))
        self.assertLess(bytes_on_disk(self.project.root / ".galley/cache"), 2.5 * LARGE)
        self.assertIn("removed 0 entries", self.project.text("gc").out)
        outcomes = [cook_version(self.project, name) for name in ("mobile", "desktop", "old")]
        self.assertEqual(outcomes, ["restored", "restored", "cooked"])

    def test_all_that_a_tree_was_made_from_stays(self) -> None:
        script = "include x.inc\nmemoize costly\nemit part\nsettings"
        self.project.write({"a.bed": script, "b.bed": "refer a.bed#role/bold"})
        self.project.write({"twin/a.bed": script, "twin/x.inc": "text twin"})
        for number in range(3):  # the way to the last result leads through the first
            self.project.write({"x.inc": f"text {number}"})
            self.project.cook()
        self.assertGreater(self.project.run("gc")["removed"]["entries"], 0)
        self.assertEqual(from_the_cache_alone(self.project), [])
        self.project.write({"x.inc": "text new"})
        self.project.cook()
        self.assertEqual(self.project.runs(), ["bed", "bed"])  # and no step
        self.assert_equals_clean_cook()

    def test_keep_days_spares_what_was_used_lately(self) -> None:
        for name in ("old", "new"):
            cook_version(self.project, name)
        index = self.project.root / ".galley/cache/index.sqlite"
        with closing(sqlite3.connect(index)) as database, database:
            database.execute("UPDATE entries SET used = used - 36 * 3600 * 1000000000")
        days = ("4294967295", "2", "1")
        removed = [self.project.run("gc", "--keep-days", n)["removed"]["entries"] for n in days]
        self.assertEqual(removed, [0, 0, 2])

    def test_a_copy_of_a_checkout_has_a_cache_of_its_own(self) -> None:
        cook_version(self.project, "original")
        copy = self.enterContext(Project())
        shutil.copytree(self.project.root, copy.root, dirs_exist_ok=True)
        cook_version(copy, "copy")
        answer = copy.run("gc")
        self.assertEqual((answer["checkouts"], answer["removed"]["entries"]), ([str(copy.root)], 2))


class Shared(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.other = self.enterContext(Project())
        self.both = (self.project, self.other)
        self.cache = self.project.outside / "shared cache"
        for project in self.both:
            project.env["GALLEY_CACHE_DIR"] = str(self.cache)

    def test_one_checkout_restores_what_the_other_cooked(self) -> None:
        for project in self.both:
            project.write({"a.bed": asset("a"), "b.ibed": "require a.bed\nwarning mind"})
        first, second = self.project.cook(), self.other.cook()
        self.assertEqual((first.counts(), second.counts()), ({"cooked": 2}, {"restored": 2}))
        self.assertEqual(second.messages("warning"), [("b.ibed", "mind")])
        self.assertEqual(self.other.runs(), [])
        self.assertEqual(self.other.tree(), self.project.tree())
        self.assertEqual(list(self.other.root.glob(".galley/cache")), [])

    def test_gc_heeds_every_checkout_until_it_is_gone(self) -> None:
        cook_version(self.other, "old")
        cook_version(self.other, "theirs", "--target", "mobile")
        cook_version(self.other, "common")
        cook_version(self.project, "common")
        answer = self.project.run("gc")
        self.assertCountEqual(answer["checkouts"], [str(project.root) for project in self.both])
        self.assertEqual((answer["removed"]["entries"], answer["kept"]["entries"]), (2, 4))
        self.assertEqual(cook_version(self.other, "theirs"), "restored")

        shutil.rmtree(self.other.root)
        answer = self.project.run("gc")
        self.assertEqual(answer["checkouts"], [str(self.project.root)])
        self.assertEqual(answer["kept"]["entries"], 2)
        self.assertEqual(from_the_cache_alone(self.project), [])

    def test_gc_leaves_what_is_not_galleys(self) -> None:
        cook_version(self.project, "old")
        cook_version(self.project, "new")
        foreign = [self.cache / name for name in ("notes", "checkouts/notes", "objects/notes")]
        for path in foreign:
            path.write_text("/no/such/folder")
        self.assertEqual(self.project.run("gc")["removed"]["entries"], 2)
        self.assertTrue(all(path.exists() for path in foreign))

    def test_a_cook_under_way_holds_nobody_up(self) -> None:
        gate = self.project.outside / "gate"
        self.project.write({"a.bed": asset("a"), "held.bed": f"require a.bed\nawait {gate}"})
        held = self.project.start("cook", "--json")
        self.other.write({"a.bed": asset("a")})
        wait_until(lambda: self.other.cook("--dry-run")["restored"])
        self.assertEqual(self.other.cook().counts(), {"restored": 1})
        self.other.run("gc")
        self.other.run("verify")
        gate.touch()
        self.assertEqual(self.project.finish(held).counts(), {"cooked": 2})
        self.assertEqual(from_the_cache_alone(self.project), [])

    def test_cooks_gc_and_verify_at_once_with_and_without_evictions(self) -> None:
        third = self.enterContext(Project())
        third.env["GALLEY_CACHE_DIR"] = str(self.cache)
        third.write({"c.txt": "c"})
        third.cook()
        for turn, cap in enumerate(("1 MiB", "1 MiB", "1 GiB")):
            files = {f"{n}.bed": asset((turn, n), LARGE if n % 3 else 1000) for n in range(60)}
            for project in self.both:
                project.write(files | {"galley.toml": f'[cache]\nmax_size = "{cap}"'})
            cooks = [project.start("cook", "--json") for project in self.both]
            while any(cook.poll() is None for cook in cooks):
                third.run("verify")
                third.run("gc")
            for project, cook in zip(self.both, cooks):
                self.assertEqual(project.finish(cook)["diagnostics"], [])
            self.assert_equals_clean_cook()
            self.assertEqual(self.other.tree(), self.project.tree())
            if cap == "1 MiB":
                self.assertLess(bytes_on_disk(self.cache), 1.25 * 2**20)


class AmongTheSources(ProjectTest):
    def test_a_folder_of_art_is_refused_before_anything_is_touched(self) -> None:
        self.project.write({"art/a.bed": "text a", "map/objects/rock.bed": "text rock"})
        self.project.write({"../library/b.bed": "text b"})
        (self.project.root / "linked").symlink_to("../library")
        self.project.cook()
        before = self.project.tree()
        for folder, message in (
            ("art", "would hide art/a.bed"),
            ("map", "would hide map/objects/rock.bed"),
            ("../library", "would hide linked/b.bed"),
            (".", "is the mount 'game'"),
        ):
            self.project.env["GALLEY_CACHE_DIR"] = folder
            for command in "cook", "verify", "gc":
                self.assertIn(message, self.project.text(command, status=2).err)
            self.assertEqual(self.project.tree(), before)
            self.assertFalse((self.project.root / folder / "index.sqlite").exists())

    def test_a_folder_that_hides_nothing_will_do(self) -> None:
        self.project.write({"a.bed": asset("a"), "build/notes.txt": "no art"})
        for folder in "cache", "build":
            self.project.env["GALLEY_CACHE_DIR"] = folder
            self.assertEqual(from_the_cache_alone(self.project), ["bed"])
            self.assertEqual(from_the_cache_alone(self.project), [])
            self.project.remove(folder)


if __name__ == "__main__":
    main()
