"""examples/opengl on Mesa under Xvfb, against what the source files say each pixel must be."""

import math
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageStat
from running import copy_example, output_of, serve, watch
from support.galley import ProjectTest, main, paths
from support.gltf_scene import Gltf

SIZE = WIDTH, HEIGHT = 640, 480
VIEW = (0.6, 0, -0.8), (-0.48, 0.8, -0.36), (0.64, 0.6, 0.48)  # right, up, and to the eye


def reference(source: Path, bounds: dict, clip: int, time: float, texture: Image.Image | None):
    """The silhouette; and places in the middle of triangles that show, each with its texel."""
    low, high = bounds["min"], bounds["max"]
    zoom, center = HEIGHT / math.dist(low, high), [(a + b) / 2 for a, b in zip(low, high)]

    def project(point):
        x, y, z = (sum((p - c) * a for p, c, a in zip(point, center, axis)) for axis in VIEW)
        return WIDTH / 2 + x * zoom - 0.5, HEIGHT / 2 - y * zoom - 0.5, z

    model, triangles = Gltf(source), []
    for primitive, points in model.posed(clip, time):
        places = list(map(project, points))
        uvs = (
            model.accessor(primitive["attributes"]["TEXCOORD_0"])
            if texture
            else [(0, 0)] * len(points)
        )
        order = range(len(points))
        if "indices" in primitive:
            order = [i for (i,) in model.accessor(primitive["indices"])]
        for corners in zip(order[::3], order[1::3], order[2::3]):
            middle = [sum(each) / 3 for each in zip(*((*places[i], *uvs[i]) for i in corners))]
            triangles.append(
                (middle, [(round(places[i][0]), round(places[i][1])) for i in corners])
            )

    triangles.sort(key=lambda each: each[0][2])  # the nearest is painted last
    owners = Image.new("I", SIZE)
    for number, (_, outline) in enumerate(triangles, 1):
        ImageDraw.Draw(owners).polygon(outline, fill=number)
    samples = []
    for number, ((x, y, _, u, v), _) in enumerate(triangles, 1):
        x, y = round(x), round(y)
        if texture and owners.crop((x - 1, y - 1, x + 2, y + 2)).getextrema() == (number, number):
            u, v = int(u % 1 * texture.width), int(v % 1 * texture.height)
            around = texture.crop((u - 4, v - 4, u + 5, v + 5))
            if all(high - low < 16 for low, high in around.getextrema()):  # mips blur edges
                samples.append(((x, y), texture.getpixel((u, v))))
    return owners.convert("L").point(lambda number: 255 * bool(number)), samples


def overlap(shot: Image.Image, silhouette: Image.Image) -> float:
    """What both cover, over what either does."""
    water = Image.new("RGB", SIZE, shot.getpixel((0, 0)))
    drawn = ImageChops.difference(shot, water).convert("L").point(lambda gap: 255 * bool(gap))
    both, either = ImageChops.darker(drawn, silhouette), ImageChops.lighter(drawn, silhouette)
    return ImageStat.Stat(both).sum[0] / ImageStat.Stat(either).sum[0]


def likeness(shot: Image.Image, samples: list) -> float:
    """The share of the places that have their texel's colour, in some light between 0.2 and 1."""

    def is_alike(pixel, texel):
        light = min(max(sum(pixel) / max(sum(texel), 1), 0.2 ** (1 / 2.2)), 1)
        return all(abs(a - b * light) < 20 for a, b in zip(pixel, texel))

    return sum(is_alike(shot.getpixel(place), texel) for place, texel in samples) / len(samples)


class OpenGl(ProjectTest):
    program = "galley"

    @classmethod
    def setUpClass(cls):
        has_mesa = any(Path("/usr/lib").glob("*/libGLX_mesa.so.0"))
        if not (shutil.which("Xvfb") and has_mesa and (paths.bin / "opengl").exists()):
            raise unittest.SkipTest("needs Xvfb, Mesa and GLFW")
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x480x24"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        server = cls.enterClassContext(subprocess.Popen([*command, "-noreset"], **pipes))
        cls.addClassCleanup(server.terminate)
        cls.display = f":{int(server.stdout.readline())}"

    def setUp(self):
        super().setUp()
        copy_example("opengl", self.project)
        self.shot = self.project.outside / "shot.ppm"
        self.project.env.pop("WAYLAND_DISPLAY", None)
        self.project.env |= {
            "DISPLAY": self.display,
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "LP_NUM_THREADS": "0",
            # Mesa's driver is unloaded at the end, which makes what it kept look leaked.
            "LSAN_OPTIONS": "detect_leaks=0",
        }

    def draw(self, *arguments, status=0):
        return output_of(
            self.project, paths.bin / "opengl", "--screenshot", self.shot, *arguments, status=status
        )

    def picture(self, name=""):
        with Image.open(self.shot) as image:
            if name and (folder := os.environ.get("KEEP_PICTURES")):
                image.save(f"{folder}/{name}.png")
            return image.convert("RGB")

    def expected(self, name, time, texture=None, clip=0):
        bounds = self.project.run("inspect", f"assets:/Game/{Path(name).stem}")["bounds"]
        image = texture and Image.open(self.project.root / texture).convert("RGB")
        return reference(self.project.root / name, bounds, clip, time, image)

    def test_the_pixels_follow_the_pose_and_the_texture(self):
        self.project.cook()
        early, late = (self.expected("Koi.glb", time, "scales.png") for time in (0.2, 0.7))
        for time, (silhouette, samples), (other_silhouette, _) in (0.2, early, late), (
            0.7,
            late,
            early,
        ):
            said = self.draw("--time", time)
            shot = self.picture(f"koi-{time}")
            self.assertGreater(overlap(shot, silhouette), 0.95)
            self.assertLess(overlap(shot, other_silhouette), 0.6)
            self.assertGreater(len(samples), 50)
            self.assertGreater(likeness(shot, samples), 0.97)
            self.assertLess(likeness(shot, [(place, (246, 241, 231)) for place, _ in samples]), 0.8)

        # Of what is held, the mesh and the texture have let their bytes go.
        kept = [
            each["size"]
            for each in self.project.assets().values()
            if each["type"] not in ("T2D", "MSH")
        ]
        self.assertIn(f"keep {sum(kept)} bytes", said)

    def test_it_shows_a_texture_that_is_saved_while_it_runs(self):
        serve(self.project)
        game = watch(
            self.project,
            paths.bin / "opengl",
            "--screenshot",
            self.shot,
            "--time",
            0.2,
            "--versions",
            2,
        )
        game.next(lambda line: line.startswith("version 1"))
        before = self.picture()
        with Image.open(self.project.root / "scales.png") as image:
            blue = Image.merge("RGB", image.convert("RGB").split()[::-1])
        blue.save(self.project.outside / "scales.png")
        (self.project.outside / "scales.png").replace(self.project.root / "scales.png")
        game.next(lambda line: line.startswith("version 2"))
        _, samples = self.expected("Koi.glb", 0.2, "scales.png")
        self.assertGreater(likeness(self.picture("koi-blue"), samples), 0.97)
        self.assertLess(likeness(before, samples), 0.8)

    def test_the_skinned_models_of_the_corpus(self):
        features = self.corpus("models/gltf/features")
        for folder in "Fox/glTF", "RiggedSimple/glTF", "SimpleSkin/glTF":
            shutil.copytree(features / folder, self.project.root, dirs_exist_ok=True)
        self.project.cook()
        for name, texture, clip in (
            ("Fox", "Texture.png", 2),
            ("RiggedSimple", None, 0),
            ("SimpleSkin", None, 0),
        ):
            with self.subTest(name):
                self.draw(
                    "--model",
                    f"assets:/Game/{name}",
                    "--time",
                    0.9,
                    *(["--clip", "Run"] if clip else []),
                )
                silhouette, samples = self.expected(f"{name}.gltf", 0.9, texture, clip)
                self.assertGreater(overlap(self.picture(name), silhouette), 0.93)
                if texture:
                    self.assertGreater(likeness(self.picture(), samples), 0.97)

    def test_it_names_what_is_wrong(self):
        self.project.cook()
        self.assertIn("no clip named Fly", self.draw("--clip", "Fly", status=1))
        self.assertIn("assets:/Game/Carp", self.draw("--model", "assets:/Game/Carp", status=1))
        self.assertIn("usage:", self.draw("--time", "soon", status=2))


if __name__ == "__main__":
    main()
