"""examples/hello and examples/c, and the test of the C API that is written in C."""

import re

from running import ROOT, copy_example, output_of, serve, watch
from support.galley import ProjectTest, main, paths
from support.gltf_scene import Gltf
from support.samples import picture


class Hello(ProjectTest):
    program = "galley"

    def test_it_has_under_40_lines(self):
        self.assertLess(len((ROOT / "examples/hello/hello.cpp").read_text().splitlines()), 40)

    def test_it_says_that_nothing_was_cooked(self):
        self.assertIn("galley cook", output_of(self.project, paths.bin / "hello", status=1))

    def test_it_shows_each_save_and_outlasts_a_broken_one(self):
        copy_example("hello", self.project)
        serve(self.project)
        game = watch(self.project, paths.bin / "hello")
        self.assertEqual(game.next(), "the logo is 32x32")
        self.project.write({"logo.png": picture(side=64)})
        self.assertEqual(game.next(is_logo), "the logo is 64x64")
        self.project.write({"logo.png": "no picture"})
        self.assertRegex(game.next(), r"logo\.png: error: ")
        self.project.write({"logo.png": picture(side=8)})
        self.assertEqual(game.next(is_logo), "the logo is 8x8")


def is_logo(line: str) -> bool:
    return line.startswith("the logo")


class InC(ProjectTest):
    program = "galley"

    def setUp(self):
        super().setUp()
        copy_example("opengl", self.project)

    def test_the_example_lists_draws_and_poses_as_the_source_has_it(self):
        self.project.cook()
        text = output_of(self.project, paths.bin / "describe", "cooked/desktop", "assets:/Game/Koi")
        triangles = self.project.run("inspect", "assets:/Game/Koi#mesh/Koi")["triangles"]
        self.assertIn(
            f"Koi draws {3 * triangles} indices\n  base_color: 256x256, 87408 bytes\n", text
        )
        places = dict(re.findall(r"Swim puts (\w+) at (.*)", text))
        for node in Gltf(self.project.root / "Koi.glb").placed_nodes(0, 0.25).values():
            for ours, theirs in zip(places[node["name"]].split(), node["world"][3], strict=True):
                self.assertAlmostEqual(float(ours), theirs, delta=0.002)

    def test_the_example_names_what_is_wrong(self):
        self.project.cook()
        arguments = paths.bin / "describe", "cooked/desktop", "assets:/Game/scales"
        self.assertRegex(output_of(self.project, *arguments, status=1), "Game/scales.*MDL.*T2D")

    def test_a_caller_in_c(self):
        self.project.write({"notes/a.txt": "0123456789"})
        self.project.cook()
        self.assertEqual(output_of(self.project, paths.bin / "c_caller"), "all checks hold\n")


if __name__ == "__main__":
    main()
