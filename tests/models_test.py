"""Cooks copies of examples/harbor, as it is and as people would spoil it, and runs its game."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from PIL import Image

GALLEY = ""
EXAMPLE = Path(__file__).parent.parent / "examples/harbor"
PIER = "assets:/Game/Props/Pier"


class Harbor(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name) / "harbor"
        shutil.copytree(EXAMPLE, self.root, ignore=shutil.ignore_patterns("cooked", ".galley"))

    def galley(self, *arguments: str, status: int = 0) -> dict:
        command = [GALLEY, "-C", self.root, *arguments, "--json"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return json.loads(done.stdout)

    def play(self) -> subprocess.CompletedProcess[str]:
        command = [Path(GALLEY).with_name("harbor"), self.root / "cooked/desktop"]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    def pier(self) -> dict[str, str]:
        assets = self.galley("ls")["assets"]
        return {each["address"]: each["hash"] for each in assets if PIER in each["address"]}

    def respell(self, old: str, new: str) -> None:
        """Writes the pier with one of its JSON strings replaced."""
        text = (EXAMPLE / "Props/Pier.gltf").read_text()
        self.assertIn(f'"{old}"', text)
        (self.root / "Props/Pier.gltf").write_text(text.replace(f'"{old}"', json.dumps(new)))

    def test_the_game_loads_what_was_cooked(self) -> None:
        self.assertIn("never cooked", self.play().stderr)
        self.assertEqual(self.galley("cook")["diagnostics"], [])
        game = self.play()
        self.assertEqual(game.returncode, 0, game.stderr)
        for part in "14 m", "Starboard buoy: 144 triangles, mirrored", "256x256 bc7 with 9 mips":
            self.assertIn(part, game.stdout)
        self.assertIn("a 24x17 flag from an atlas of 5 sprites", game.stdout)

    def test_a_repainted_image_cooks_alone(self) -> None:
        self.galley("cook")
        Image.new("RGB", (64, 64), "teal").save(self.root / "Textures/planks.png")
        self.assertEqual(self.galley("cook")["cooked"], 1)
        self.assertIn("64x64", self.play().stdout)

    def test_paths_from_windows_give_the_same_bytes_and_a_warning(self) -> None:
        shutil.copy(self.root / "Textures/planks.png", self.root / "Props/boards.png")
        planks = "../Textures/planks.png"
        for old, clean, written in [
            (planks, planks, r"..\Textures\planks.png"),
            (planks, planks, "../textures/PLANKS.PNG"),
            (planks, "boards.png", r"C:\Users\art\Desktop\boards.png"),
            (planks, "boards.png", "file:///C:/Users/art/My%20Maps/Boards.png"),
            ("Pier.bin", "Pier.bin", r".\pier.BIN"),
        ]:
            with self.subTest(written):
                self.respell(old, clean)
                self.assertEqual(self.galley("cook")["diagnostics"], [])
                expected = self.pier()
                self.respell(old, written)
                [warning] = self.galley("cook")["diagnostics"]
                self.assertEqual(warning["severity"], "warning")
                self.assertIn(Path(clean).name, warning["message"])
                self.assertEqual(self.pier(), expected)

    def test_a_composed_path_finds_a_decomposed_name(self) -> None:
        shutil.copy(self.root / "Textures/planks.png", self.root / "Props/jete\u0301e.png")
        self.respell("../Textures/planks.png", "jet\u00e9e.png")
        self.assertEqual(self.galley("cook")["diagnostics"], [])

    def test_a_missing_image_is_an_error_at_a_model_that_stays(self) -> None:
        self.respell("../Textures/planks.png", "gone.png")
        [error] = self.galley("cook", status=1)["diagnostics"]
        self.assertEqual(error["file"], "Props/Pier.gltf")
        self.assertIn("gone", error["message"])
        self.assertIn(PIER, self.pier())

    def test_a_broken_model_is_named_with_its_line_and_the_rest_is_cooked(self) -> None:
        self.respell("Pier.bin", "gone.bin")
        lines = (self.root / "Props/Pier.gltf").read_text().splitlines()
        [error] = self.galley("cook", status=1)["diagnostics"]
        self.assertEqual(error["file"], "Props/Pier.gltf")
        self.assertIn("gone.bin", lines[error["line"] - 1])
        self.assertIn("buffers[0].uri", error["message"])
        self.assertEqual(self.pier(), {})
        self.assertEqual(self.play().returncode, 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--galley", required=True, help="the program to test, beside harbor")
    arguments, rest = parser.parse_known_args()
    GALLEY = str(Path(arguments.galley).resolve())
    unittest.main(argv=[sys.argv[0], *rest])
