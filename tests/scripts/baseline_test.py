"""`./dev bench` saves figures and compares them. The benchmark here only recites what it is given."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RUN = Path(__file__).resolve().parents[2] / "bench/run.py"
FIGURES = {
    "a cook": (2, "s", "timing", "lower"),
    "against a peer": (3, "x", "ratio", "higher"),
    "a patch": (1000, "B", "counter", "lower"),
    "allocations": (0, "", "counter", "lower"),
}


class Baseline(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.baseline = self.folder / "baseline.json"
        for name in "first", "second":
            program = self.folder / f"{name}_bench"
            program.write_text('#!/bin/sh\nprintf %s "$LINES_TO_RECITE" >>"$GALLEY_FIGURES"\n')
            program.chmod(0o755)
        self.assertEqual(self.bench("first", "--save", self.baseline).returncode, 0)

    def bench(self, *arguments, changed={}, figures=FIGURES):
        lines = "".join(
            "\t".join(map(str, (name, changed.get(name, value), *rest))) + "\n"
            for name, (value, *rest) in figures.items()
        )
        return subprocess.run(
            [sys.executable, "-B", RUN, "--bin", self.folder, *arguments],
            env=os.environ | {"LINES_TO_RECITE": lines},
            capture_output=True,
            text=True,
        )

    def test_only_a_worse_ratio_or_counter_fails(self):
        for name, value, status, ending in (
            ("a cook", 2.5, 0, "+25.0%"),
            ("a cook", 4, 0, "+100.0%  worse"),
            ("a cook", 1, 0, "-50.0%  better"),
            ("against a peer", 2.7, 0, "-10.0%"),
            ("against a peer", 2, 1, "-33.3%  WORSE"),
            ("against a peer", 6, 0, "+100.0%  better"),
            ("a patch", 1010, 1, "+1.0%  WORSE"),
            ("allocations", 0, 0, "+0.0%"),
            ("allocations", 1, 1, "+inf%  WORSE"),
        ):
            with self.subTest(name=name, value=value):
                done = self.bench("first", "--baseline", self.baseline, changed={name: value})
                (row,) = (line for line in done.stdout.splitlines() if line.startswith(name))
                self.assertTrue(row.endswith(ending), row)
                self.assertEqual(done.returncode, status)

    def test_saving_keeps_what_was_not_measured_again(self):
        self.bench("second", "--save", self.baseline)
        self.assertEqual(
            self.bench("first", "--save", self.baseline, figures={}).stderr, "skipped: first\n"
        )
        done = self.bench("first", "second", "--baseline", self.baseline, changed={"a patch": 2000})
        self.assertEqual(done.stderr, "worse than before: first, second\n")

    def test_a_figure_on_one_side_only_is_named(self):
        figures = {"a new one": FIGURES["a cook"]}
        done = self.bench("first", "--baseline", self.baseline, figures=figures)
        self.assertRegex(done.stdout, r"a cook +only in the baseline")
        self.assertRegex(done.stdout, r"a new one +not in the baseline")

    def test_another_file_is_neither_used_nor_overwritten(self):
        for text in "notes", "[1]", '{"first": {"a cook": {"value": 1}}}':
            for option in "--save", "--baseline":
                self.baseline.write_text(text)
                done = self.bench("first", option, self.baseline)
                self.assertIn(f"cannot read the baseline {self.baseline}", done.stderr)
                self.assertEqual((done.returncode, self.baseline.read_text()), (2, text))


if __name__ == "__main__":
    unittest.main()
