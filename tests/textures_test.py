"""What the texture settings do, seen through the real program."""

import io
import math
import random
import struct
import zlib

from PIL import Image
from PIL.PngImagePlugin import PngInfo
from support.galley import main
from support.pictures import dds, float_image, painting, psnr, saved
from support.samples import stamps
from support.textures import TextureTest, model_with

ORANGE = (250, 140, 30, 255)
FLAT = Image.new("RGB", (16, 16), (128, 128, 255))
BC_FORMATS = ("bc1", "bc3", "bc4", "bc5", "bc6h", "bc7")


def flat_floats(*pixel: float) -> bytes:
    return float_image(16, 16, lambda x, y: pixel)


def deep_png(width: int, pixel: tuple[int, int, int], gamma: int = 0) -> bytes:
    """A square of one colour in 16 bits, which Pillow cannot write."""

    def chunk(kind: bytes, body: bytes) -> bytes:
        checksum = struct.pack(">I", zlib.crc32(kind + body))
        return struct.pack(">I", len(body)) + kind + body + checksum

    rows = (b"\0" + struct.pack(">3H", *pixel) * width) * width
    file = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBB3x", width, width, 16, 2))
    file += chunk(b"gAMA", struct.pack(">I", gamma)) if gamma else b""
    return file + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


class Formats(TextureTest):
    def test_roles_and_pixels_choose_the_format_and_losses_are_named(self) -> None:
        clear = painting(16, 16, True)
        inward = Image.new("RGB", (16, 16), (128, 128, 1))
        cases = {  # the source, its format, and words of its warning
            "wall.png": (FLAT, "bc7", None),
            "wall_normal.png": (FLAT, "bc5", None),
            "alpha_normal.png": (clear, "bc7", None),
            "object_normal.png": (inward, "bc5", "face inward"),
            "wall_orm.png": (FLAT, "bc7", None),
            "wall_mask.png": (FLAT.convert("L"), "bc4", None),
            "wall_height.png": (deep_png(16, (999,) * 3), "r16", None),
            "deep_lut.png": (deep_png(16, (999,) * 3), "rgba16f", "11 bits"),
            "sky.dds": (flat_floats(9, 2, 1, 1), "bc6h", None),
            "glow.dds": (flat_floats(9, 2, 1, 0.5), "rgba16f", None),
            "sun.dds": (flat_floats(1e6, 2, 1, 1), "bc6h", "0 to 65504"),
            "float_normal.dds": (flat_floats(0.5, 0.5, 1, 1), "bc5", None),
            "signed_normal.dds": (flat_floats(-0.5, 0, 0.75, 1), "bc5", "has -0.5"),
            "wind_data.dds": (flat_floats(-3, 2, 1, 1), "rgba16f", None),
            "half_height.dds": (flat_floats(0.25, 0.25, 0.25, 1), "rgba16f", None),
            "fine_height.dds": (flat_floats(0.3, 0.3, 0.3, 1), "r16", "16 bits"),
        }
        for name, (source, _, _) in cases.items():
            self.add(name, source)
        warnings = dict(self.cook().messages("warning"))
        self.assertEqual(set(warnings), {name for name, case in cases.items() if case[2]})
        for name, (_, form, words) in cases.items():
            self.assertEqual(self.inspect(name)["format"], form, name)
            self.assertIn(words or "", warnings.get(name, ""))
        self.assertEqual(self.inspect("sky.dds")["role"], "hdr")

    def test_values_beyond_a_format_get_advice_that_helps(self) -> None:
        self.add("sun.dds", float_image(16, 16, lambda x, y: (70000, 1, 1, 1)))
        self.add("pit.dds", float_image(16, 16, lambda x, y: (-3, 1, 1, 1)))
        advice = {warning["file"]: warning["help"] for warning in self.cook()["diagnostics"]}
        self.assertIn("rgba16f", advice["pit.dds"])
        self.assertNotIn("rgba16f", advice["sun.dds"])

    def test_odd_sizes_keep_their_size_and_all_mips_in_every_block_format(self) -> None:
        for form in BC_FORMATS:
            for side in (1, 9):
                self.add(f"{form}_{side}.png", Image.new("RGB", (side, side), "red"), format=form)
        self.cook()
        for form in BC_FORMATS:
            for side, mips in ((1, 1), (9, 4)):
                facts = self.inspect(f"{form}_{side}.png")
                found = [facts[key] for key in ("width", "height", "mips")]
                self.assertEqual(found, [side, side, mips])
            self.assertEqual(self.picture(f"{form}_9.png", mip=3).getchannel(0).tobytes(), b"\xff")

    def test_a_bc1_cutout_goes_by_its_own_cutoff(self) -> None:
        ramp = Image.new("RGBA", (256, 4), ORANGE)
        ramp.putalpha(Image.frombytes("L", ramp.size, bytes(range(256)) * 4))
        self.add("leaf.png", ramp, format="bc1", alpha="cutout", alpha_cutoff=0.2)
        self.cook()
        alpha = self.picture("leaf.png").getchannel("A").tobytes()
        self.assertEqual(alpha, (bytes(51) + b"\xff" * 205) * 4)

    def test_inspect_gives_the_psnr_that_pillow_finds(self) -> None:
        source = painting(64, 64)
        self.add("wall.png", source, format="bc1")
        self.add("hero.png", source, role="sprite")
        self.cook()
        theirs = Image.open(io.BytesIO(self.export("wall.png", "dds"))).convert("RGB")
        self.assertAlmostEqual(self.inspect("wall.png")["psnr"], psnr(theirs, source), delta=0.01)
        self.assertTrue(self.inspect("hero.png")["lossless"])
        self.add("wall.png", source.rotate(90), format="bc1")
        self.assertIn("changed since", self.inspect("wall.png")["psnr_unknown"])

    def test_inspect_gives_the_psnr_whatever_the_source_is(self) -> None:
        source = painting(64, 64)
        self.add("wall.png", source)
        self.add("scan.tif", saved(source, "tiff"))
        self.add("packed.texture", b"layers = ['scan.tif']")
        self.add("sheet.atlas", b"sprites = 'wall.png'\nextrude = 0", role="color", mips=False)
        self.add("crate.gltf", model_with(saved(source)).encode())
        self.cook()
        before = stamps(self.project.root)
        for name in ("scan", "packed", "sheet", "sheet#texture", "crate#texture/Wood"):
            address = f"assets:/Game/{name}"
            theirs = Image.open(io.BytesIO(self.export(address, "dds"))).convert("RGB")
            self.assertAlmostEqual(self.inspect(address)["psnr"], psnr(theirs, source), delta=0.01)
        self.assertEqual(stamps(self.project.root), before)
        self.add("scan.tif", saved(source.rotate(90), "tiff"))
        self.assertIn("changed since", self.inspect("packed.texture")["psnr_unknown"])

    def test_without_encoding_a_texture_has_what_its_blocks_would_stand_for(self) -> None:
        source = painting(16, 16, True)
        kept = {"bc1": "RGB", "bc3": "RGBA", "bc4": "R", "bc5": "RG", "astc6x6": "RGBA"}
        for form in kept:
            self.add(f"{form}.png", source, role="data", format=form, encode=False)
        self.add("bc6h.dds", float_image(4, 4, lambda x, y: (x, y, 9, 0.5)), format="bc6h", encode=False)
        self.cook()
        for form, channels in kept.items():
            picture = self.picture(f"{form}.png").convert("RGBA")
            for name in channels:
                self.assertEqual(picture.getchannel(name), source.getchannel(name), (form, name))
            self.assertEqual(picture.getextrema()[3] == (255, 255), "A" not in channels)
        self.assertEqual(self.floats("bc6h.dds")[2][3], (3, 2, 9, 1))


class Pixels(TextureTest):
    def test_files_are_read_by_their_content(self) -> None:
        self.add("photo.png", saved(FLAT, "jpeg"))
        self.add("LOUD.PNG", FLAT)
        self.add("empty.png", b"")
        self.add("far.png", b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n")
        run = self.cook(status=1)
        self.assertEqual(run.counts(), {"cooked": 2, "failed": 2})
        errors = dict(run.messages("error"))
        self.assertIn("empty", errors["empty.png"])
        self.assertIn("git lfs pull", errors["far.png"])

    def test_a_cmyk_jpeg_is_converted_and_turned_upright(self) -> None:
        stored = Image.new("CMYK", (32, 16), (0, 255, 255, 0))
        stored.paste((255, 255, 0, 0), (16, 0, 32, 16))
        exif = Image.Exif()
        exif[0x0112] = 6  # a quarter turn clockwise
        self.add("photo.jpg", saved(stored, "jpeg", exif=exif, quality=100))
        self.cook()
        upright = self.picture("photo.jpg")
        self.assertEqual(upright.size, (16, 32))
        self.assert_near(upright.getpixel((8, 4)), (255, 0, 0, 255), 3)
        self.assert_near(upright.getpixel((8, 28)), (0, 0, 255, 255), 3)

    def test_normal_maps_have_no_gamma_shift_and_green_may_flip(self) -> None:
        leaning = tuple(257 * value for value in (170, 213, 213))  # (1, 2, 2) / 3
        self.add("a_normal.png", deep_png(16, leaning, gamma=45455))
        self.add("b_normal.png", deep_png(16, leaning), flip_green=True)
        self.add("c_normal.png", Image.new("RGB", (16, 16), (170, 213, 0)))
        linear = PngInfo()
        linear.add(b"gAMA", (100_000).to_bytes(4))
        self.add("d_normal.png", saved(Image.new("RGB", (16, 16), (170, 213, 213)), pnginfo=linear))
        self.add("color.png", deep_png(16, leaning), flip_green=True)
        self.assertEqual(self.cook()["diagnostics"], [])
        for name in "a_normal", "b_normal", "c_normal", "d_normal", "color":
            green = 42 if name == "b_normal" else 213
            self.assertEqual(self.picture(f"{name}.png").getpixel((5, 5))[:2], (170, green))
            smallest = self.picture(f"{name}.png", mip=4).getpixel((0, 0))
            self.assert_near(smallest[:2], (170, green), 1)

    def test_normals_of_two_channels_get_their_third(self) -> None:
        self.add("flat_normal.dds", dds(49, (1, 1), bytes((204, 128))))
        self.cook()
        self.assertEqual(self.picture("flat_normal.dds").getpixel((0, 0)), (204, 128, 229, 255))

    def test_wrapped_mips_are_those_of_the_tiled_image(self) -> None:
        tile = painting(24, 16)
        tiled = Image.new("RGB", (72, 48))
        for index in range(9):
            tiled.paste(tile, (index % 3 * 24, index // 3 * 16))
        self.add("wrapped.png", tile, format="rgba8", wrap=True)
        self.add("clamped.png", tile, format="rgba8")
        self.add("tiled.png", tiled, format="rgba8")
        self.cook()
        middle = self.picture("tiled.png", mip=2).crop((6, 4, 12, 8)).tobytes()
        self.assertEqual(self.picture("wrapped.png", mip=2).tobytes(), middle)
        self.assertNotEqual(self.picture("clamped.png", mip=2).tobytes(), middle)

    def test_a_sun_keeps_its_energy_and_has_no_dark_ring(self) -> None:
        sky = float_image(32, 32, lambda x, y: (5e4 if (x, y) == (13, 18) else 0.5, 0.5, 0.5, 1))
        self.add("sky.dds", sky, format="rgba16f")
        self.cook()
        for mip in range(6):
            reds = [pixel[0] for row in self.floats("sky.dds", mip=mip) for pixel in row]
            self.assertGreaterEqual(min(reds), 0.5)
            self.assertAlmostEqual(sum(reds) / len(reds), 0.5 + 5e4 / 1024, delta=0.1)

    def test_colour_changes_between_srgb_and_light_and_data_does_not(self) -> None:
        self.add("up.png", Image.new("RGB", (4, 4), (188, 0, 255)), role="hdr")
        self.add("deep.png", deep_png(4, (188 * 257, 0, 65535)), role="hdr")
        self.add("down.dds", flat_floats(0.5, 0, 9, 1), format="rgba8")
        self.add("data.dds", flat_floats(0.5, 0, 9, 1), format="rgba8", role="data")
        self.cook()
        light = ((188 / 255 + 0.055) / 1.055) ** 2.4
        for name in ("up.png", "deep.png"):
            self.assert_near(self.floats(name)[0][0], (light, 0, 1, 1), 3e-4)
        self.assertEqual(self.picture("down.dds").getpixel((0, 0)), (188, 0, 255, 255))
        self.assertEqual(self.picture("data.dds").getpixel((0, 0)), (128, 0, 255, 255))

    def test_floats_have_no_dark_fringe_and_keep_their_coverage(self) -> None:
        chance = random.Random(1)
        leaves = float_image(64, 64, lambda x, y: (float(chance.random() < 0.2),) * 4)
        self.add("leaves.dds", leaves, alpha="cutout")
        self.cook()
        for mip in range(4):
            picture = self.picture("leaves.dds", mip=mip)
            self.assertEqual(picture.convert("RGB").getextrema(), ((255, 255),) * 3)
            passing = sum(picture.getchannel("A").histogram()[128:])
            self.assertAlmostEqual(passing / picture.width**2, 0.2, delta=0.03)


class Cubes(TextureTest):
    def test_each_texel_shows_the_direction_that_a_gpu_samples_it_by(self) -> None:
        def direction(x: int, y: int) -> tuple[float, ...]:
            east, up = ((x + 0.5) / 128 - 0.5) * math.tau, (0.5 - (y + 0.5) / 64) * math.pi
            return math.sin(east) * math.cos(up), math.sin(up), math.cos(east) * math.cos(up), 1

        self.add("sky.dds", float_image(128, 64, direction), cube=True, format="rgba16f")
        self.cook()
        # Vulkan's table of faces: the major axis and its sign, then the same for s and for t.
        table = ("+x-z-y", "-x+z-y", "+y+x+z", "-y+x-z", "+z+x-y", "-z-x-y")
        for face, axes in enumerate(table):
            rows = self.floats("sky.dds", face=face)
            self.assertEqual((len(rows), len(rows[0])), (32, 32))
            for y, row in enumerate(rows):
                for x, pixel in enumerate(row):
                    major, s, t = (
                        pixel["xyz".index(axes[at + 1])] * int(axes[at] + "1") for at in (0, 2, 4)
                    )
                    self.assertGreater(major, 0.5)
                    wanted = ((x + 0.5) / 16 - 1, (y + 0.5) / 16 - 1)
                    self.assert_near((s / major, t / major), wanted, 0.003)

    def test_what_is_no_panorama_is_refused(self) -> None:
        self.add("sky.png", painting(30, 20), cube=True)
        ((_, message),) = self.cook(status=1).messages("error")
        self.assertRegex(message, "twice as wide.*30x20")


class Stored(TextureTest):
    """The source is two cubes of 16x16 in BC7, with three of their five mips."""

    SIZES = (256, 64, 16)

    def setUp(self) -> None:
        super().setUp()
        chance = random.Random(1)
        self.slices = [[chance.randbytes(size) for size in self.SIZES] for _ in range(12)]
        self.file = dds(98, (16, 16), self.blocks(slice(None)), mips=3, layers=2, faces=6)

    def blocks(self, mips: slice) -> bytes:
        return b"".join(b"".join(each[mips]) for each in self.slices)

    def test_blocks_pass_through_less_the_mips_that_are_not_wanted(self) -> None:
        self.add("whole.dds", self.file)
        self.add("small.dds", self.file, max_size=10, format="bc7")
        self.add("top_data.dds", self.file, mips=False)
        self.cook()
        self.assertEqual(self.export("whole.dds", "dds")[148:], self.file[148:])
        self.assertEqual(self.export("small.dds", "dds")[148:], self.blocks(slice(1, None)))
        self.assertEqual(self.export("top_data.dds", "dds")[148:], self.blocks(slice(1)))
        one = self.export("whole.dds", "dds", layer=1, face=2, mip=1)
        self.assertEqual(one[148:], self.slices[8][1])
        facts = self.inspect("whole.dds")
        self.assertEqual([facts[key] for key in ("layers", "faces", "mips")], [2, 6, 3])
        self.assertTrue(facts["srgb"] and facts["lossless"])
        self.assertFalse(self.inspect("top_data.dds")["srgb"])

    def test_other_settings_decode_them(self) -> None:
        cases = {
            "plain": ({"compression": "none", "role": "data"}, "rgba8", 16, 5),
            "other": ({"format": "bc3"}, "bc3", 16, 5),
            "mipped": ({"mips": True}, "bc7", 16, 5),
            "tiny": ({"max_size": 2}, "rgba8", 2, 2),
            "dimmed": ({"alpha": "premultiply"}, "bc7", 16, 5),
        }
        for name, (settings, *_) in cases.items():
            self.add(f"{name}.dds", self.file, **settings)
        self.cook()
        for name, (_, *wanted) in cases.items():
            facts = self.inspect(f"{name}.dds")
            found = [facts[key] for key in ("format", "width", "mips", "layers", "faces")]
            self.assertEqual(found, [*wanted, 2, 6], name)
        theirs = Image.open(io.BytesIO(dds(98, (16, 16), self.slices[11][0])))
        last = self.picture("plain.dds").crop((80, 16, 96, 32))
        self.assertEqual(last.tobytes(), theirs.tobytes())


class SameBytes(TextureTest):
    def test_neither_fma_nor_threads_change_any_format_or_path(self) -> None:
        picture = painting(72, 36, True)
        light = float_image(72, 36, lambda x, y: (1.2**x / 99, y / 7, x * y % 5 / 4, x % 9 / 8))
        paths = {
            "plain": {},
            "scaled": {"max_size": 50, "wrap": True, "alpha": "cutout"},
            "cube": {"cube": True, "alpha": "premultiply"},
            "normal": {"role": "normal", "flip_green": True},
        }
        for form in (*BC_FORMATS, "r8", "rg8", "rgba8", "r16", "rgba16f"):
            self.add(f"{form}_deep.png", deep_png(8, (9, 30000, 65000)), format=form)
            for path, settings in paths.items():
                self.add(f"{form}_{path}_a.png", picture, format=form, **settings)
                self.add(f"{form}_{path}_b.dds", light, format=form, **settings)
        self.assertEqual(self.project.cook("-j3").counts(), {"cooked": 99})
        self.project.env["GLIBC_TUNABLES"] = "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2,-AVX512F"
        self.assert_equals_clean_cook()


if __name__ == "__main__":
    main()
