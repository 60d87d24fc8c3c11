"""What galley verify finds, whom it blames, and what it leaves behind."""

import mmap
import resource
import signal
import subprocess
import time

from support.galley import PAYLOAD_OFFSET, ProjectTest, main, read_tree, wait_until


class Verify(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.write(
            {
                "a.bed": "text first\nemit one\ninclude x.inc\nemit two\npad 100000",
                "b.ibed": "require a.bed#two\nrefer a.bed#role/bold",
                "x.inc": "text 12345",
            }
        )
        self.project.cook()
        self.aside = self.project.root / ".galley/verify"

    def faults(self) -> list[tuple[str, str]]:
        """Each difference's fault, and its file's name up to the first dot."""
        self.found = self.project.run("verify", status=1)["differences"]
        self.assertFalse(self.aside.exists())
        return [(d["fault"], d["file"].split("/")[-1].split(".")[0]) for d in self.found]

    def assert_next_cook_mends(self) -> None:
        self.project.cook()
        self.assert_equals_clean_cook()
        self.assertTrue(self.project.run("verify")["passed"])

    def flip(self, name: str, offset: int) -> None:
        content = bytearray((self.project.root / name).read_bytes())
        content[offset] ^= 1
        self.project.write({name: bytes(content)})

    def start_held_verify(self) -> subprocess.Popen:
        """One that has written files aside, and goes on once `self.gate` exists."""
        self.gate = self.project.outside / "gate"
        self.gate.touch()
        self.project.write({"held.bed": f"require a.bed#one\nawait {self.gate}"})
        self.project.cook()
        self.gate.unlink()
        process = self.project.start("verify")
        wait_until((self.aside / "cooked/Game/a#one.cooked").exists)
        return process

    def test_it_really_cooks_everything_and_changes_nothing(self) -> None:
        cooked_at_first = self.project.runs()
        before = read_tree(self.project.root)
        answer = self.project.run("verify")
        self.assertEqual(self.project.runs(), cooked_at_first)
        self.assertEqual((answer["files"], answer["differences"]), (8, []))
        after = read_tree(self.project.root)
        changed = {name for name in before | after if before.get(name, 0) != after.get(name, 0)}
        self.assertLessEqual(changed, {".galley/lock", ".galley/cache/index.sqlite"})
        self.assertEqual(self.project.cook().counts(), {"up_to_date": 2})

    def test_an_out_of_date_tree(self) -> None:
        self.project.write({"x.inc": "text 12945"})
        stale = [("out_of_date", "two"), ("out_of_date", "a#two")]
        self.assertEqual(self.faults(), [*stale, ("inherited", "b"), ("inherited", "galley")])
        expected = {
            "fault": "out_of_date",
            "reason": "its input game:/x.inc changed",
            "file": "cooked/desktop/Game/a#role/bold/two.cooked",
            "source": "game:/a.bed#role/bold",
            "address": "assets:/Game/a#role/bold/two",
            "fragment": "two",
            "offset": PAYLOAD_OFFSET + len("12"),
        }
        self.assertEqual(self.found[0], expected)
        self.assertIn("offset 130 (2 in the payload)", self.project.text("verify", status=1).err)
        self.project.cook("a.bed")
        self.assertIn(("out_of_date", "b"), self.faults())
        self.assert_next_cook_mends()

    def test_new_deleted_and_relabelled_assets_are_out_of_date(self) -> None:
        self.project.write({"c.txt": "new"})
        self.assertEqual(self.faults(), [("out_of_date", "c"), ("inherited", "galley")])
        self.assertIsNone(self.found[0]["offset"])
        self.assert_next_cook_mends()
        self.project.write({"c.txt.metadata": 'labels = ["new"]'})
        self.assertEqual(self.faults(), [("out_of_date", "galley")])
        self.assert_next_cook_mends()
        self.project.remove("c.txt")
        self.project.remove("c.txt.metadata")
        self.assertEqual(self.faults()[0], ("out_of_date", "c"))
        self.assertEqual(self.found[0]["reason"], "game:/c.txt is no longer cooked")
        self.assert_next_cook_mends()

    def test_a_new_version_of_the_processor_differs_in_the_header(self) -> None:
        self.project.env["TESTBED_VERSION"] = "2"
        self.assertEqual({fault for fault, _ in self.faults()}, {"out_of_date"})
        self.assertEqual(self.found[0]["reason"], "the processor's version changed from 1 to 2")
        self.assertEqual(self.found[0]["offset"], 5)

    def test_a_processor_that_is_not_deterministic(self) -> None:
        self.project.write({"r.bed": "text same\nemit same\nrandom", "c.bed": "require r.bed"})
        self.project.cook()
        inherited = [("inherited", "c"), ("inherited", "galley")]
        self.assertEqual(self.faults(), [("non_deterministic", "r"), *inherited])
        self.assertIn("r is not reproducible", self.project.text("verify", status=1).err)

    def test_damaged_files(self) -> None:
        self.flip("cooked/desktop/Game/a.cooked", 5000)
        self.flip("cooked/desktop/Game/a#one.cooked", 100)
        self.project.write({"cooked/desktop/Game/a#two.cooked": ""})
        self.project.remove("cooked/desktop/Game/b.cooked")
        self.flip("cooked/desktop/galley.catalog", 200)
        damaged = self.project.tree()
        names = ["a#one", "a#two", "a", "b", "galley"]
        self.assertEqual(self.faults(), [("damaged", name) for name in names])
        self.assertEqual([each["offset"] for each in self.found], [100, 0, 5000, None, 200])
        self.assertEqual(self.project.tree(), damaged)
        self.assert_next_cook_mends()

    def test_a_source_that_changed_behind_its_stamp(self) -> None:
        with open(self.project.root / "x.inc", "r+b") as file, mmap.mmap(file.fileno(), 0) as view:
            view[5:6] = b"6"  # only the first write to a page moves the file's times
            time.sleep(0.05)  # past the tick within which no stamp is trusted
            self.project.cook()
            view[5:6] = b"7"
        self.assertIn(("out_of_date", "a#two"), self.faults())
        self.assert_next_cook_mends()

    def test_a_stray_file_is_named_and_left(self) -> None:
        self.project.write({"cooked/desktop/Old/c.cooked": "c", "cooked/desktop/.DS_Store": ""})
        (self.project.cooked / "loop").symlink_to(".")
        self.assertEqual(self.faults(), [("stray", "c")])
        self.assertTrue((self.project.cooked / "Old/c.cooked").exists())

    def test_a_damaged_cache(self) -> None:
        (blob,) = self.project.root.glob(".galley/cache/objects/*/*")
        self.flip(str(blob), 77)
        answer = self.project.run("verify", status=1)
        self.assertEqual(answer["damaged_entries"], [self.project.assets()["a"]["hash"]])
        self.assertEqual(answer["differences"], [])
        self.project.run("verify")
        self.project.remove("cooked")
        self.project.cook()
        blob.write_bytes(b"as a kill leaves it")
        self.assertIn("1 file that it found missing or cut short", self.project.text("verify").err)
        self.project.write({".galley/cache/index.sqlite": "junk" * 999})
        self.assertIn("index was damaged", self.project.text("verify", status=1).err)
        self.project.run("verify")

    def test_it_needs_no_record_to_compare_and_makes_no_cache(self) -> None:
        self.project.remove(".galley")
        self.project.run("verify")
        self.assertEqual(list(read_tree(self.project.root / ".galley")), ["lock"])
        refusal = self.project.text("verify", "--target", "mobile", status=2)
        self.assertIn("nothing has been cooked for mobile", refusal.err)

    def test_an_asset_that_fails_in_both_is_an_error_and_no_difference(self) -> None:
        self.project.write({"x.inc": "error no"})
        self.assertEqual({fault for fault, _ in self.faults()}, {"out_of_date", "inherited"})
        self.project.cook(status=1)
        answer = self.project.run("verify", status=1)
        self.assertEqual((answer["failed"], answer["differences"]), (2, []))
        self.assertFalse(answer["passed"])
        self.assertIn(("x.inc", "no"), answer.messages("error"))

    def test_a_broken_reference_fails_it_and_a_warning_does_not(self) -> None:
        self.project.write({"c.bed": "warning mind"})
        self.project.cook()
        self.assertEqual(self.project.text("verify").err, "")
        self.project.write({"c.bed": "refer nowhere.bed"})
        said = self.project.cook(status=1).err
        answer = self.project.text("verify", status=1)
        self.assertEqual(answer.err, said)
        self.assertIn("content: 1 error in the clean cook, 0 assets failed", answer.out)

    def test_a_full_disk_is_an_error_and_no_verdict(self) -> None:
        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

        answer = self.project.run("verify", status=1, preexec_fn=limit)
        self.assertEqual(list(answer.json), ["diagnostics"])
        self.assertIn("the clean cook could not finish: cannot write", answer.err)
        self.assertFalse(self.aside.exists())

    def test_a_cook_waits_for_it(self) -> None:
        verify = self.start_held_verify()
        cook = self.project.start("cook")
        self.assertIn("waiting for a verification of desktop", cook.stderr.readline())
        self.gate.touch()
        self.project.finish(verify)
        self.project.finish(cook)

    def test_the_next_one_or_gc_clears_up_after_one_that_was_killed(self) -> None:
        for end, command in ((signal.SIGKILL, "verify"), (signal.SIGINT, "gc")):
            process = self.start_held_verify()
            process.send_signal(end)
            self.project.finish(process, -end)
            (self.aside / "cooked/Game/a#one.cooked").write_text("half of it")
            self.gate.touch()
            self.project.run(command)
            self.assertFalse(self.aside.exists())


if __name__ == "__main__":
    main()
