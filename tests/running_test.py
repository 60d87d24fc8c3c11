"""What may happen while a cook runs: edits, a second cook, Ctrl-C, and workers that go wrong."""

import os
import signal
import subprocess

from support.galley import ProjectTest, Run, main, wait_until

CHANGED = "this file changed during the cook"


class HeldCookTest(ProjectTest):
    """Holds a cook still inside a processor, so that no test depends on speed. With one worker,
    assets start in the order of their names."""

    def setUp(self) -> None:
        super().setUp()
        self.reached, self.go = self.project.outside / "reached", self.project.outside / "go"
        self.gate = f"write {self.reached} yes\nawait {self.go}\n"

    def hold(self, **options: object) -> subprocess.Popen:
        """Starts a cook, and waits until it has come to a script with `gate` in it."""
        self.reached.unlink(missing_ok=True)
        self.go.unlink(missing_ok=True)
        cook = self.project.start("cook", "-j1", "--json", **options)
        wait_until(lambda: self.reached.exists() or cook.poll() is not None)
        self.assertIsNone(cook.poll(), "the cook ended before the gate")
        return cook

    def release(self, cook: subprocess.Popen, status: int = 0) -> Run:
        self.go.touch()
        return self.project.finish(cook, status)

    def cook_and_compare(self) -> dict[str, int]:
        self.go.touch()
        result = self.project.cook()
        self.assertEqual(result["diagnostics"], [])
        self.assert_equals_clean_cook()
        return result.counts()


class EditsMeanwhile(HeldCookTest):
    def test_an_include_changes_between_two_readers(self) -> None:
        self.project.write({"a.bed": "include x.inc", "m.bed": self.gate, "x.inc": "text old"})
        self.project.write({"z.bed": "include x.inc\ntext z"})
        cook = self.hold()
        self.project.write({"x.inc": "text new"})
        self.assertEqual(self.release(cook).messages("warning"), [("x.inc", CHANGED)])
        self.assertEqual(self.cook_and_compare(), {"cooked": 1, "up_to_date": 2})
        self.project.write({"x.inc": "text old"})
        self.assertEqual(self.cook_and_compare(), {"cooked": 1, "restored": 1, "up_to_date": 1})

    def test_an_include_changes_and_changes_back(self) -> None:
        self.project.write({"a.bed": "include x.inc", "x.inc": "text old"})
        self.project.cook()
        self.project.write({"m.bed": self.gate + "include x.inc"})
        cook = self.hold()
        self.project.write({"x.inc": "text new"})
        self.release(cook)
        self.assertEqual(self.project.payload("m"), b"new\n")
        self.project.write({"x.inc": "text old"})
        self.assertEqual(self.cook_and_compare(), {"cooked": 1, "up_to_date": 1})

    def test_a_source_changes_under_its_own_processor(self) -> None:
        self.project.write({"a.ibed": self.gate + "text old"})
        cook = self.hold()
        self.project.write({"a.ibed": self.gate + "text new"})
        self.release(cook)
        self.assertEqual(self.project.payload("a"), b"old\n")
        self.assertEqual(self.cook_and_compare(), {"cooked": 1})

    def test_a_source_changes_after_it_was_hashed(self) -> None:
        self.project.write({"z.bed": "text old", "z.txt": "old"})
        self.project.cook()
        self.project.remove("cooked")  # a raw file is restored from its source
        self.project.write({"m.bed": self.gate, "z.bed.metadata": "bed.flavor = 1"})
        cook = self.hold()
        self.project.write({"z.bed": "text new", "z.txt": "new"})
        warnings = self.release(cook).messages("warning")
        self.assertEqual(warnings, [("z.bed", CHANGED), ("z.txt", CHANGED)])
        self.assertEqual(self.cook_and_compare(), {"up_to_date": 3})
        self.project.write({"z.bed": "text old", "z.txt": "old"})
        self.assertEqual(self.cook_and_compare(), {"cooked": 1, "restored": 1, "up_to_date": 1})

    def test_a_file_that_vanishes_fails_and_is_not_taken_for_absent(self) -> None:
        files = {"x.inc": "text x", "z.txt": "z"}
        self.project.write(files | {"m.bed": self.gate + "optional x.inc"})
        cook = self.hold()
        for name in files:
            self.project.remove(name)
        self.assertEqual(self.release(cook, status=1).counts(), {"failed": 2})
        self.project.write(files)
        self.assertEqual(self.cook_and_compare(), {"cooked": 2})

    def test_a_file_that_appears_is_seen_by_the_next_cook(self) -> None:
        self.project.write({"m.bed": self.gate + "optional x.inc"})
        cook = self.hold()
        self.project.write({"x.inc": "text x", "z.txt": "z"})
        self.release(cook)
        self.assertEqual(self.cook_and_compare(), {"cooked": 2})

    def test_a_required_output_that_is_spoilt_is_not_used(self) -> None:
        self.project.write({"a.bed": "text a", "m.bed": self.gate + "require a.bed"})
        cook = self.hold()
        output = self.project.cooked / "Game/a.cooked"
        output.write_bytes(output.read_bytes()[:-2] + b"b\n")
        [(file, message)] = self.release(cook, status=1).messages("error")
        self.assertEqual((file, message), ("m.bed", f"{output} is not what was cooked"))
        self.assertEqual(self.cook_and_compare(), {"cooked": 1, "restored": 1})

    def test_the_tree_is_deleted(self) -> None:
        self.project.write({"a.bed": "text a", "m.bed": self.gate, "z.bed": "text z"})
        cook = self.hold()
        self.project.remove("cooked")
        self.go.touch()
        self.project.finish(cook, status=None)
        self.cook_and_compare()


class TwoCooks(HeldCookTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.write({"a.bed": "text a", "m.ibed": self.gate})
        self.first = self.hold()
        self.second = self.project.start("cook", "--json")
        notice = self.second.stderr.readline()
        self.assertIn(f"waiting for a cook for desktop (process {self.first.pid})", notice)

    def test_the_second_waits_and_finds_the_work_done(self) -> None:
        self.assertEqual(self.release(self.first).counts(), {"cooked": 2})
        self.assertEqual(self.project.finish(self.second).counts(), {"up_to_date": 2})
        self.assertEqual(self.project.runs(), ["bed", "isolated_bed"])

    def test_the_second_sees_what_was_saved_while_it_waited(self) -> None:
        self.project.write({"a.bed": "text saved"})
        self.project.write({"galley.toml": '[[rule]]\nmatch = "game:/a.bed"\nlabels = ["new"]'})
        self.release(self.first)
        self.project.finish(self.second)
        self.assert_equals_clean_cook()

    def test_the_second_takes_over_from_a_killed_one(self) -> None:
        self.first.kill()
        self.release(self.second)
        self.assert_equals_clean_cook()

    def test_ctrl_c_ends_the_wait_and_spares_the_first(self) -> None:
        self.second.send_signal(signal.SIGINT)
        self.project.finish(self.second, -signal.SIGINT)
        self.assertEqual(self.release(self.first).counts(), {"cooked": 2})


class Interrupts(HeldCookTest):
    def interrupt_in(self, extension: str, number: signal.Signals) -> None:
        self.project.write({f"a{n}.bed": f"text {n}" for n in range(5)})
        self.project.write({f"m.{extension}": self.gate, "z.bed": "text z"})
        cook = self.hold(process_group=0)
        os.killpg(cook.pid, number)  # as a terminal does
        self.assertIn("interrupted", self.project.finish(cook, -number).err)
        wait_until(lambda: not self.project.processes())
        self.assertEqual(self.cook_and_compare(), {"cooked": 2, "up_to_date": 5})
        self.project.remove("cooked")
        self.assertEqual(self.cook_and_compare(), {"restored": 7})

    def test_ctrl_c_does_not_wait_for_a_processor_and_keeps_finished_work(self) -> None:
        self.interrupt_in("bed", signal.SIGINT)

    def test_nor_for_a_worker(self) -> None:
        self.interrupt_in("ibed", signal.SIGINT)

    def test_a_request_to_terminate_does_the_same(self) -> None:
        self.interrupt_in("bed", signal.SIGTERM)


class Workers(HeldCookTest):
    def fail_with(self, script: str, limit: str = "") -> str:
        """The error of an asset that was sound until it became `script`. The others must cook."""
        self.project.write({"bad.ibed": "text sound"})
        self.project.cook()
        self.project.write({"bad.ibed": script, "galley.toml": f"[limits]\n{limit}"})
        self.project.write({"good.bed": "text good", "user.bed": "require bad.ibed"})
        first, again = self.project.cook(status=1), self.project.cook(status=1)
        self.assertEqual(first.counts(), {"cooked": 1, "failed": 2})
        self.assertEqual(again.counts(), {"up_to_date": 1, "failed": 2})
        self.assertEqual(set(self.project.tree()), {"galley.catalog", "Game", "Game/good.cooked"})
        wait_until(lambda: not self.project.processes())
        return dict(first.messages("error"))["bad.ibed"]

    def test_a_crash_names_the_signal_and_the_last_output(self) -> None:
        self.assertEqual(
            self.fail_with("crash in chunk 7"),
            "the worker process crashed with SIGSEGV; its last output: in chunk 7",
        )

    def test_a_hang_names_the_limit(self) -> None:
        self.assertIn("limits.action_seconds", self.fail_with("hang", "action_seconds = 0.2"))

    def test_a_runaway_names_the_limit(self) -> None:
        error = self.fail_with("runaway", 'action_memory = "32 MiB"')
        self.assertIn("more than 32 MiB (limits.action_memory)", error)

    def test_a_new_worker_takes_over_and_no_crash_is_remembered(self) -> None:
        self.project.write({"m.ibed": self.gate, "z.ibed": "text z"})
        cook = self.hold()
        [worker] = set(self.project.processes()) - {cook.pid}
        os.kill(worker, signal.SIGKILL)
        result = self.project.finish(cook, status=1)
        self.assertEqual(result.counts(), {"cooked": 1, "failed": 1})
        self.assertIn("SIGKILL", dict(result.messages("error"))["m.ibed"])
        self.assertEqual(self.cook_and_compare(), {"cooked": 1, "up_to_date": 1})

    def test_a_busy_worker_dies_with_its_cook(self) -> None:
        self.project.write({"m.ibed": self.gate})
        cook = self.hold()
        self.assertEqual(len(self.project.processes()), 2)
        cook.kill()
        wait_until(lambda: not self.project.processes())

    def test_isolation_contains_any_processor(self) -> None:
        self.project.write({"a.bed": "crash", "b.bed": "memoize dock\nrequire c.txt", "c.txt": "c"})
        result = self.project.cook("--isolate", status=1)
        self.assertEqual(result.counts(), {"cooked": 2, "failed": 1})
        self.project.remove("a.bed")
        self.assertEqual(self.cook_and_compare(), {"up_to_date": 2})


if __name__ == "__main__":
    main()
