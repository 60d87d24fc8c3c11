"""galley view on lavapipe: screenshots against what the sources say, and a window under Xvfb."""

import contextlib
import ctypes
import json
import math
import os
import re
import signal
import socket
import struct
import subprocess
import tempfile
from pathlib import Path

from extensions.libraries import put_library
from PIL import Image, ImageChops, ImageGrab
from support.display import display
from support.galley import PATIENCE, ProjectTest, Run, main, wait_until
from support.gltf_scene import gltf_text
from support.pictures import dds, float_image, painting, saved
from support.shaders import ENVIRONMENT, vulkan_environment

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)

# With it, an unlit material has just its colour, before black. It is quick, too.
PLAIN_FRAME = """
version: 1
resources: { depth: { format: depth32f }, light: {} }
passes:
  - { pass: Opaque, resources: { target: light, depth: depth } }
  - { pass: ToneMap, resources: { source: light, target: screen }, settings: { curve: none } }
"""
PLAIN = "--frame", "plain.frame"
FRONT = "--yaw", 0, "--pitch", 0


def tile(color: tuple[int, ...] = RED) -> str:
    """A square metre that faces +Z. Its clips slide it two metres in two seconds."""
    corners = [-0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0]

    def clip(name: str, *end: float) -> dict:
        keys = {"input": ("SCALAR", "f", [0, 2]), "output": ("VEC3", "f", [0, 0, 0, *end])}
        target = {"node": 0, "path": "translation"}
        return {"name": name, "samplers": [keys], "channels": [{"sampler": 0, "target": target}]}

    primitive = {"attributes": {"POSITION": ("VEC3", "f", corners)}, "material": 0,
                 "indices": ("SCALAR", "H", [0, 1, 2, 0, 2, 3])}
    paint = {"pbrMetallicRoughness": {"baseColorFactor": [*(c / 255 for c in color), 1]},
             "extensions": {"KHR_materials_unlit": {}}}
    return gltf_text(scenes=[{"nodes": [0]}], nodes=[{"name": "Tile", "mesh": 0}],
                     materials=[paint], meshes=[{"name": "Tile", "primitives": [primitive]}],
                     animations=[clip("Slide", 2, 0, 0), clip("Rise", 0, 2, 0)])


# In a picture of 64 pixels, the camera "flat" has 16 to the metre.
LEVEL = """<Level>
  <GameObject name="tile" prefab="tile.gltf">
    <Component type="Animator" clip="tile.gltf#animation/Slide"/>
  </GameObject>
  <GameObject name="flat">
    <Component type="Transform" position="0,0,5"/>
    <Component type="Camera" projection="orthographic" height="4" priority="1"/>
  </GameObject>
  <GameObject name="above">
    <Component type="Transform" position="0,1,5"/>
    <Component type="Camera" projection="orthographic" height="4"/>
  </GameObject>
</Level>"""

MIX = """
#include "engine:/shaders/effect.hlsli"
struct Mix { float amount; };
[[vk::push_constant]] Mix mix;
[[vk::binding(0, 1)]] Texture2D first;
[[vk::binding(1, 1)]] Texture2D second;
float4 PSMain(Pixel pixel) : SV_Target0 {
    float4 one = first.Sample(smooth_filter, pixel.uv);
    return lerp(one, second.Sample(smooth_filter, pixel.uv), mix.amount);
}
"""
TINT_FRAME = """
version: 1
resources: { depth: { format: depth32f }, light: {} }
passes:
  - { pass: Opaque, resources: { target: light, depth: depth } }
  - pass: Tint
    resources: { source: light, target: screen }
    settings: { shader: mix.hlsl, texture: blue.png, amount: 0.4 }
"""


def box_of(picture: Image.Image, color: tuple[int, ...]) -> tuple[int, ...] | None:
    """Around the pixels that have just that colour."""
    difference = ImageChops.difference(picture, Image.new("RGB", picture.size, color))
    differs = difference.point(lambda value: 255 * bool(value)).convert("L")
    return differs.point(lambda value: 255 * (value == 0)).getbbox()


class ViewTest(ProjectTest):
    program = "galley"

    def setUp(self) -> None:
        super().setUp()
        self.project.env = vulkan_environment(self.project)
        self.project.env |= {"XDG_CACHE_HOME": CACHES, "GALLEY_CACHE_DIR": f"{CACHES}/galley"}
        for name in "DISPLAY", "WAYLAND_DISPLAY":
            self.project.env.pop(name, None)
        self.file = self.project.outside / "shot.png"
        self.project.write({"plain.frame": PLAIN_FRAME, "tile.gltf": tile(), "yard.level": LEVEL})

    def view(self, *arguments: object, status: int = 0) -> Run:
        return self.project.run("view", "--screenshot", self.file, *arguments, status=status)

    def shot(self, *arguments: object, status: int = 0) -> Image.Image:
        self.last = self.view(*arguments, status=status)
        with Image.open(self.file) as picture:
            return picture.copy()

    def plain_shot(self, *arguments: object, status: int = 0) -> Image.Image:
        return self.shot(*PLAIN, "--size", "64x64", *arguments, status=status)

    def assert_same(self, ours: Image.Image, wanted: Image.Image, within: int = 0) -> None:
        self.assertEqual(ours.size, wanted.size)
        ranges = ImageChops.difference(ours, wanted.convert("RGB")).getextrema()
        self.assertLessEqual(max(most for _, most in ranges), within)


class Textures(ViewTest):
    def test_each_pixel_is_a_texel(self):
        source = painting(37, 22, translucent=True)
        self.project.write({"art.png": saved(source),
                            "art.png.metadata": 'texture.role = "sprite"'})
        self.project.cook()
        self.assert_same(self.shot("art.png", "--channel", "color"), source)
        self.assert_same(self.shot("art.png", "--channel", "alpha"), source.getchannel("A"))
        self.assert_same(self.shot("art.png", "--channel", "green", "--size", "74x44"),
                         source.getchannel("G").resize((74, 44), Image.NEAREST))

        checker = Image.new("RGBA", source.size)
        checker.putdata([(*[102 if (x // 8 + y // 8) % 2 else 153] * 3, 255)
                         for y in range(22) for x in range(37)])
        over_checker = Image.alpha_composite(checker, source)
        self.assert_same(self.shot("art.png", "--validate"), over_checker, 1)

    def test_blocks_look_as_another_decoder_reads_them(self):
        self.project.write({"art.png": saved(painting(64, 32)),
                            "icons.atlas": "sprites = ['art.png']"})
        self.project.cook()
        self.project.run("export", "art.png", "--mip", 1, "-o", "../mip.dds")
        with Image.open(self.project.outside / "mip.dds") as decoded:
            self.assert_same(self.shot("art.png", "--mip", 1), decoded)
        self.assertEqual(self.view("icons.atlas")["kind"], "texture")

    def test_faces_layers_and_floats(self):
        slices = b"".join(bytes([20 * index, 0, 0, 255]) * 16 for index in range(12))
        self.project.write({"cubes.dds": dds(28, (4, 4), slices, layers=2, faces=6),
                            "cubes.dds.metadata": 'texture = { role = "data", format = "rgba8" }',
                            "light.dds": float_image(1, 1, lambda x, y: (0.214, 9, 0, 1))})
        self.project.cook()
        ninth = self.shot("cubes.dds", "--layer", 1, "--face", 2)
        self.assertEqual(ninth.getpixel((1, 1)), (160, 0, 0))
        self.assert_same(self.shot("light.dds"), Image.new("RGB", (1, 1), (128, 255, 0)), 1)
        self.assertIn("has 6 faces", self.view("cubes.dds", "--face", 6, status=2).err)


class Scenes(ViewTest):
    def test_a_model_is_framed_or_seen_from_where_it_is_asked(self):
        self.project.cook()
        self.assertEqual(box_of(self.plain_shot("tile.gltf", *FRONT), RED), (3, 3, 61, 61))
        self.assertEqual((self.last["kind"], self.last["drawn"]["triangles"]), ("model", 2))
        far = 2 / math.tan(math.radians(35 / 2))  # from where the picture is four metres high
        mesh = self.plain_shot("assets:/Game/tile#mesh/Tile", *FRONT, "--distance", far)
        self.assertEqual(box_of(mesh, RED), (24, 24, 40, 40))
        self.assertIsNone(box_of(self.plain_shot("tile.gltf", "--yaw", 180), RED))

    def test_a_level_plays_under_its_own_camera_loose_or_packed(self):
        self.project.pack()
        for arguments, box in [((), (24, 24, 40, 40)),
                               (("--camera", "above"), (24, 40, 40, 56)),
                               (("--time", 2.5, "--from", self.project.packed), (32, 24, 48, 40)),
                               (("--time", 1, "--clip", "tile.gltf#animation/Rise"),
                                (24, 8, 40, 24))]:
            self.assertEqual(box_of(self.plain_shot("yard.level", *arguments), RED), box, arguments)

    def test_a_material_is_on_a_sphere_in_a_neutral_light(self):
        self.project.write({"clay.matinst": 'parent = "engine:/materials/standard.mat"\n'
                                            "parameters.base_color = [0.5, 0.5, 0.5, 1]"})
        self.project.cook()
        files = {name: self.project.outside / name for name in ("frame.dot", "trace.json")}
        picture = self.shot("clay.matinst", "--size", "64x64", "--validate",
                            "--graph", files["frame.dot"], "--trace", files["trace.json"])
        self.assert_same(picture, picture.getchannel("G"), 1)
        self.assertIn(picture.getpixel((32, 32))[0], range(140, 210))
        self.assertLess(picture.getpixel((1, 1))[0], 110)

        self.assertRegex(files["frame.dot"].read_text(), r"(?is)^digraph.*opaque.*tone")
        events = json.loads(files["trace.json"].read_text())["traceEvents"]
        rows = {each["args"]["name"] for each in events if each["name"] == "thread_name"}
        self.assertLessEqual({"main", "worker 1", "graphics"}, rows)

        self.plain_shot("clay.matinst", "--lod", 0)
        finest = self.last["drawn"]["triangles"]
        self.plain_shot("clay.matinst", "--lod", 1)
        self.assertEqual((finest, self.last["drawn"]["triangles"]), (2208, 1104))

    def test_what_is_missing_is_a_placeholder_and_a_failure(self):
        self.project.write({"hut.prefab": '<Prefab><GameObject><Component type="Mesh" '
                                          'path="gone.glb"/></GameObject></Prefab>'})
        self.project.cook(status=1)
        self.assertIsNotNone(self.plain_shot("hut.prefab", status=1).getbbox())
        self.assertEqual((self.last["kind"], self.last["drawn"]["placeholders"]), ("prefab", 1))
        self.assertIn("assets:/Game/gone", self.last.err)

    def test_a_module_draws_a_pass_and_runs_a_system(self):
        put_library(self.project, "tint", "game.so")
        self.project.write({"galley.toml": 'modules = ["game.so"]', "plain.frame": TINT_FRAME,
                            "mix.hlsl": MIX, "blue.png": saved(Image.new("RGB", (2, 2), BLUE))})
        self.project.cook()
        picture = self.plain_shot("yard.level", "--validate")
        self.assertEqual(box_of(picture, (153, 0, 102)), (24, 24, 40, 40))
        self.assertEqual(picture.getpixel((0, 0)), (0, 0, 102))
        later = self.plain_shot("yard.level", "--time", 1)  # the camera has risen a metre
        self.assertEqual(box_of(later, (153, 0, 102)), (40, 40, 56, 56))

        self.project.write({"plain.frame": TINT_FRAME.replace("amount", "blunders: true, amount")})
        self.project.cook()
        self.assert_same(self.plain_shot("yard.level", status=1), picture)
        errors = [message for _, message in self.last.messages("error")]
        self.assertEqual([each.removeprefix("the pass Tint: ") for each in errors], [
            "it has no slot 'amount'", "no image can be 4 by 0",
            "the effect 'lost' needs a colour target", "the effect 'loop' reads its own target",
            "the constants of the effect 'odd' must be a multiple of 4 bytes, and 128 at most"])

        self.project.remove("game.so")
        self.assertIn("Tint", self.view("yard.level", *PLAIN, status=1).err)


class Mistakes(ViewTest):
    def test_a_wrong_call_says_what_is_right(self):
        self.assertIn("galley cook", self.view("tile.gltf", status=2).err)
        self.project.write({"art.png": saved(painting(8, 8))})
        self.project.cook()
        for arguments, message in [
            (["assets:/Game/tyle"], "did you mean .*assets:/Game/tile"),
            (["plain.frame"], "of the type FRM, and only a model"),
            (["tile.gltf", "--frame", "art.png"], "--frame takes an asset of the type FRM"),
            (["tile.gltf", "--clip", "Run"], "has no clip 'Run'; it has 'Slide', 'Rise'"),
            (["tile.gltf", "--material-variant", "Blue"], "has no material variant 'Blue'"),
            (["yard.level", "--camera", "eye"], "has no camera 'eye'; it has '"),
            (["yard.level", "--camera", "flat", "--yaw", 3], "--camera goes with none of"),
            (["tile.gltf", "--mip", 1], "--mip does not apply to a model"),
            (["tile.gltf", "--size", "64"], "such as 1920x1080, not '64'"),
            (["tile.gltf", "--size", "0x9"], "from 1 to 16384"),
            (["tile.gltf", "--time", "nan"], "--time takes seconds"),
            (["tile.gltf", "--pitch", "1,5"], "--pitch takes degrees"),
            (["art.png", "--channel", "gren"], "did you mean 'green'"),
            (["art.png", "--screenshot", "../a.jpg"], "ends in .png"),
            (["tile.gltf", "--screenshot", "art.png"], "art.png is a file of the project"),
        ]:
            (error,) = self.view(*arguments, status=2)["diagnostics"]
            self.assertRegex(error["message"], message)
        self.assertFalse(self.file.exists())

    def test_a_machine_that_cannot_draw_is_told_so(self):
        self.project.cook()
        self.assertRegex(self.project.text("view", "tile.gltf", status=1).err,
                         "(?s)display.*--screenshot")
        self.assertIn("llvmpipe", self.view("tile.gltf", "--gpu", "abacus", status=1).err)
        self.project.env["VK_DRIVER_FILES"] = str(self.project.outside / "absent.json")
        self.assertIn("Vulkan", self.view("tile.gltf", status=1).err)


def sockets_of(process: subprocess.Popen, table: str) -> list[str]:
    """The local addresses of its sockets in /proc/net/TABLE, as that spells them."""
    own = set()
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        with contextlib.suppress(OSError):
            own.add(os.readlink(link))
    files = Path(f"/proc/{process.pid}/net").glob(f"{table}*")
    rows = [line.split() for file in files for line in file.read_text().splitlines()[1:]]
    return [row[1] for row in rows if f"socket:[{row[9]}]" in own]


class Windows(ViewTest):
    @classmethod
    def setUpClass(cls) -> None:
        cls.display = cls.enterClassContext(display((400, 400)))

    def xdotool(self, *words: object) -> str:
        return subprocess.run(["xdotool", *map(str, words)], env=self.project.env, check=True,
                              capture_output=True, text=True, timeout=PATIENCE).stdout

    def open(self, *arguments: object) -> None:
        self.project.env |= {"DISPLAY": self.display, "XDG_RUNTIME_DIR": str(self.project.outside)}
        # SDL unloads Xlib at the end, which makes its tables of locales look leaked.
        self.project.env["LSAN_OPTIONS"] = "detect_leaks=0"
        self.viewer = self.project.start("view", *arguments, "--size", "128x128", "--json")

        def has_title() -> bool:
            self.assertIsNone(self.viewer.poll())
            with contextlib.suppress(subprocess.CalledProcessError):
                return bool(self.xdotool("search", "--name", "^assets:", "windowmove", 0, 0,
                                         "windowfocus", "getwindowname"))
            return False

        wait_until(has_title)

    def await_box(self, color: tuple[int, ...], box: tuple[int, ...]) -> None:
        def is_there() -> bool:
            self.assertIsNone(self.viewer.poll())
            return box_of(ImageGrab.grab((0, 0, 128, 128), xdisplay=self.display), color) == box

        wait_until(is_there)

    def drag(self, button: int, x: int, y: int) -> None:
        self.xdotool("mousemove", 64, 64, "mousedown", button,
                     "mousemove", 64 + x, 64 + y, "mouseup", button)

    def test_it_cooks_follows_the_pointer_and_reloads(self):
        self.open("tile.gltf#mesh/Tile", *PLAIN, *FRONT, "--validate",
                  "--distance", 2 / math.tan(math.radians(35 / 2)))
        self.await_box(RED, (48, 48, 80, 80))
        self.drag(3, 20, -10)
        self.await_box(RED, (68, 38, 100, 70))
        self.project.write({"tile.gltf": tile(GREEN)})
        self.await_box(GREEN, (68, 38, 100, 70))
        self.xdotool("key", "f")
        self.await_box(GREEN, (48, 48, 80, 80))
        self.drag(1, 115, 0)  # half a turn, to its back
        self.await_box(GREEN, None)
        self.xdotool("key", "Escape")
        run = self.project.finish(self.viewer)
        self.assertEqual(run["diagnostics"], [])
        self.assertEqual(self.project.cook().counts().keys(), {"up_to_date"})

    def test_a_texture_outlasts_a_broken_save_under_another_server(self):
        self.project.write({"art.png": saved(Image.new("RGB", (2, 1), RED))})
        server = self.project.start("serve", "--json")
        while '"cooked"' not in server.stdout.readline():
            self.assertIsNone(server.poll())
        self.project.cook()
        self.open("art.png")
        self.await_box(RED, (0, 32, 128, 96))
        self.project.write({"art.png": b"\x89PNG"})
        self.assertIn("art.png: error", self.viewer.stderr.readline())
        self.xdotool("mousemove", 64, 64, "click", "--repeat", 4, "--delay", 1, 5)
        self.await_box(RED, (32, 48, 96, 80))
        self.project.write({"art.png": saved(Image.new("RGB", (1, 2), BLUE))})
        self.await_box(BLUE, (48, 32, 80, 96))
        self.xdotool("key", "b")
        self.await_box((255, 255, 255), (48, 32, 80, 96))
        self.assertEqual(sockets_of(self.viewer, "tcp"), [])
        self.viewer.send_signal(signal.SIGINT)
        self.assertLess(self.project.finish(self.viewer)["pictures"], 30)

    def test_tracy_gets_zones_and_only_on_this_machine(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.project.env |= {"TRACY_PORT": str(port), "TRACY_NO_INVARIANT_CHECK": "1"}
        self.open("yard.level", *PLAIN, "--tracy")
        wait_until(lambda: sockets_of(self.viewer, "tcp"))
        self.assertEqual(sockets_of(self.viewer, "tcp"), [f"0100007F:{port:04X}"])
        self.assertEqual(sockets_of(self.viewer, "udp"), [])

        protocol = (ENVIRONMENT / "include/tracy/common/TracyProtocol.hpp").read_text()
        version = int(re.search(r"ProtocolVersion = (\d+)", protocol)[1])
        lz4 = ctypes.CDLL(str(ENVIRONMENT / "lib/liblz4.so"))
        link = socket.create_connection(("127.0.0.1", port), PATIENCE)
        with link, link.makefile("rb") as stream:
            link.sendall(b"TracyPrf" + struct.pack("<I", version))
            self.assertEqual(stream.read(1), b"\1")
            self.assertIn(b"galley-viewer", stream.read(1170))  # the size of its welcome
            heard, block = b"", ctypes.create_string_buffer(256 << 10)
            while b"declare the frame" not in heard or b"graphics" not in heard:
                packed, past = stream.read(int.from_bytes(stream.read(4), "little")), heard[-65536:]
                size = lz4.LZ4_decompress_safe_usingDict(packed, block, len(packed), len(block),
                                                         past, len(past))
                self.assertGreater(size, 0)
                heard += block.raw[:size]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as caches:  # so that shaders compile once for all tests
        CACHES = caches
        main()
