"""Cooks `.texture` and `.atlas` documents, and holds what comes out against Pillow."""

import io
import itertools
import json
import random
import struct

from PIL import Image, ImageChops, ImageOps

from support.galley import ProjectTest, main
from support.pictures import dds

EXACT = 'texture.format = "rgba8"\n'
FACES = [f"{sign}_{axis}" for axis in "xyz" for sign in ("positive", "negative")]


def file_of(image: Image.Image, kind: str = "PNG") -> bytes:
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


def float_dds(side: int) -> bytes:
    """Black, in D3DFMT_A32B32G32R32F."""
    header = struct.pack("<4s7I44x3I20xI16x", b"DDS ", 124, 0x1007, side, side, 0, 0, 0, 32, 4, 116, 0x1000)
    return header + bytes(16 * side * side)


def noise(mode: str, width: int, height: int, seed: int = 0) -> Image.Image:
    size = len(Image.new(mode, (width, height)).tobytes())
    return Image.frombytes(mode, (width, height), random.Random(seed).randbytes(size))


def sprite(dice: random.Random, longest: int = 24) -> Image.Image:
    """Noise inside a transparent border of any width."""
    width, height, left, top = (dice.randint(1, longest) for _ in range(4))
    image = Image.new("RGBA", (width + left, height + top))
    corner = dice.randint(0, left), dice.randint(0, top)
    image.paste(noise("RGBA", width, height, dice.getrandbits(32)), corner)
    return image


def box_of(entry: dict, margin: int = 0) -> tuple[int, int, int, int]:
    x, y = entry["x"], entry["y"]
    return x - margin, y - margin, x + entry["width"] + margin, y + entry["height"] + margin


class DocumentTest(ProjectTest):
    program = "galley"

    def write(self, files: dict[str, str | bytes | Image.Image]) -> None:
        """Images are only ingredients here, so they are not cooked by themselves."""
        rule = '[[rule]]\nmatch = "game:/**/*.{png,PNG,tif,dds}"\nignore = true\n'
        self.project.write({"galley.toml": rule})
        for name, content in files.items():
            is_image = isinstance(content, Image.Image)
            self.project.write({name: file_of(content) if is_image else content})

    def cook(self, files: dict[str, str | bytes | Image.Image]) -> None:
        self.write(files)
        self.assertEqual(self.project.cook()["diagnostics"], [])

    def exported(self, name: str, mip: int = 0) -> Image.Image:
        file = self.project.outside / "out.png"
        self.project.run("export", name, "--mip", mip, "-o", file)
        with Image.open(file) as image:
            return image.convert("RGBA")

    def assert_same(self, ours: Image.Image, theirs: Image.Image, slack: int = 0) -> None:
        self.assertEqual(ours.size, theirs.size)
        self.assertLessEqual(max(ImageChops.difference(ours, theirs).tobytes()), slack)

    def assert_refused(self, name: str, cases: list[tuple[str, int, int, str]]) -> None:
        """Each case is a document, and the line, column and some words of its one error."""
        for text, line, column, words in cases:
            with self.subTest(text):
                self.project.write({name: text})
                (error,) = self.project.cook(status=1)["diagnostics"]
                self.assertIn(words, "\n".join([error["message"], *error["notes"]]))
                self.assertEqual((error["file"], error["line"], error["column"]), (name, line, column))


class Textures(DocumentTest):
    def slices(self, name: str) -> tuple[int, int, bytes]:
        """The layers, the faces and mip 0 of a KTX2 file, read by its specification."""
        payload = self.project.payload(name)
        start, size = struct.unpack_from("<QQ", payload, 80)
        return *struct.unpack_from("<II", payload, 32), payload[start : start + size]

    def test_channels_come_from_images_and_constants(self) -> None:
        ao, parts = noise("L", 20, 12, 1), noise("RGBA", 20, 12, 2)
        self.cook({"ao.png": ao, "t/parts.png": parts, "a.texture.metadata": EXACT, "a.texture": """
            [channels]
            red = "ao.png"
            green = { image = "t/parts.png", channel = "alpha", invert = true }
            blue = 0.2
            alpha = { image = "game:/t/parts.png", channel = "green" }"""})
        _, green, _, alpha = parts.split()
        bands = ao, ImageOps.invert(alpha), Image.new("L", ao.size, 51), green
        self.assert_same(self.exported("a.texture"), Image.merge("RGBA", bands))

    def test_a_channel_that_is_not_named_is_the_natural_one(self) -> None:
        grey, colour = noise("L", 8, 8, 1), noise("RGBA", 8, 8, 2)
        self.cook({"grey.png": grey, "colour.png": colour,
                   "a.texture": "channels = { green = 'colour.png', alpha = 'grey.png' }",
                   "b.texture": "channels = { alpha = 'colour.png' }",
                   "c.texture": "channels.blue = { value = 0, invert = true }",
                   **{f"{name}.texture.metadata": EXACT for name in "abc"}})
        black = Image.new("L", (8, 8))
        _, green, _, alpha = colour.split()
        self.assert_same(self.exported("a.texture"), Image.merge("RGBA", (black, green, black, grey)))
        self.assert_same(self.exported("b.texture"), Image.merge("RGBA", (black,) * 3 + (alpha,)))
        self.assertEqual(self.exported("c.texture").tobytes(), bytes([0, 0, 255, 255]))

    def test_smaller_images_are_stretched_and_depths_may_differ(self) -> None:
        wide, tall, deep = noise("L", 40, 7, 1), noise("L", 1, 24, 2), noise("L", 13, 12, 3)
        widened = bytes(byte for byte in deep.tobytes() for _ in range(2))
        self.cook({"wide.png": wide, "tall.png": tall, "a.texture.metadata": EXACT,
                   "deep.png": Image.frombytes("I;16", deep.size, widened),
                   "a.texture": "channels = { red = 'wide.png', green = 'tall.png', blue = 'deep.png' }"})
        bands = [each.resize((40, 24), Image.BILINEAR) for each in (wide, tall, deep)]
        self.assert_same(self.exported("a.texture").convert("RGB"), Image.merge("RGB", bands), 1)

    def test_a_height_keeps_its_16_bits(self) -> None:
        depth = noise("I;16", 8, 8)
        self.cook({"depth.png": depth,
                   "land_height.texture": "channels.red = { image = 'depth.png', invert = true }"})
        self.assertEqual(self.slices("land_height")[2], bytes(255 - byte for byte in depth.tobytes()))

    def test_a_cube_and_an_array_keep_their_images_in_order(self) -> None:
        images = [noise("RGB", 8, 8, seed) for seed in range(6)]
        faces = "\n".join(f'cube.{face} = "{face}.png"' for face in reversed(FACES))
        self.cook({f"{face}.png": image for face, image in zip(FACES, images)} | {
            "sky.texture": faces,
            "ground.texture": f"layers = {[f'{FACES[i]}.png' for i in (4, 0, 4)]}"})
        pixels = [image.convert("RGBA").tobytes() for image in images]
        self.assertEqual(self.slices("sky"), (0, 6, b"".join(pixels)))
        self.assertEqual(self.slices("ground"), (3, 1, pixels[4] + pixels[0] + pixels[4]))

    def test_the_role_follows_the_settings_the_name_and_the_images(self) -> None:
        image = noise("RGB", 4, 4)
        colour = "red = 'leaf.png', green = 'leaf.png', blue = 'leaf.png'"
        documents = {
            "packed": ("channels = { red = 'leaf.png', green = 'wall_normal.png' }", False),
            "packed_color": ("channels = { red = 'leaf.png' }", True),
            "cutout": (f"channels = {{ {colour}, alpha = 0.5 }}", True),
            "leaves": ("layers = ['leaf.png', 'leaf.png']", True),
            "walls": ("layers = ['wall_normal.png', 'leaf.png']", False),
            "set": ("layers = ['leaf.png']", False),
        }
        self.cook({"leaf.png": image, "wall_normal.png": image,
                   "set.texture.metadata": 'texture.role = "data"'}
                  | {f"{name}.texture": text for name, (text, _) in documents.items()})
        for name, (_, srgb) in documents.items():
            self.assertEqual(self.project.run("inspect", f"{name}.texture")["srgb"], srgb, name)

    def test_a_reference_may_ask_for_a_role(self) -> None:
        self.project.program = self.project.program.with_name("galley-testbed")
        self.cook({"a.png": noise("RGB", 4, 4), "a.texture": "channels.red = 'a.png'",
                   "user.bed": "refer a.texture#role/color"})
        self.assertTrue(self.project.run("inspect", "assets:/Game/a#role/color")["srgb"])

    def test_one_warning_says_that_the_other_pictures_of_a_file_are_not_used(self) -> None:
        self.write({"pair.dds": dds(28, (4, 4), bytes(128), layers=2),
                    "a.texture": "layers = ['pair.dds']"})
        [(_, warning)] = self.project.cook().messages("warning")
        self.assertIn("pair.dds: only the first of the file's 2 pictures", warning)

    def test_each_mistake_has_its_place(self) -> None:
        self.write({"a.png": noise("RGB", 8, 8), "wide.png": noise("L", 16, 8), "empty.png": b"",
                    "cut.png": file_of(noise("L", 32, 32))[:500],
                    "sun.dds": float_dds(8),
                    "lfs.png": f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 1\n"})
        cube = "[cube]\n" + "".join(f'{face} = "wide.png"\n' for face in FACES)
        self.assert_refused("a.texture", [
            ("# nothing", 1, 1, "needs 'channels', 'cube' or 'layers'"),
            ("[channels]", 1, 1, "needs 'red'"),
            ("[channels]\ngren = 1", 2, 1, "did you mean 'channels.green'?"),
            ("channels.red = { imag = 'a.png' }", 1, 18, "did you mean 'channels.red.image'?"),
            ("channels.red = { image = 'a.png', channel = 'blu' }", 1, 45, 'did you mean "blue"?'),
            ("channels.red = '0.5'", 1, 16, "without quotes"),
            ("channels.red = 255", 1, 16, "a number from 0 to 1"),
            ("channels.red = { image = 'a.png', value = 1 }", 1, 16, "not both"),
            ("channels.red = { invert = true }", 1, 16, "needs 'image' or 'value'"),
            ("channels.red = { value = 1, channel = 'red' }", 1, 39, "a constant has no 'channel'"),
            ("channels.alpha = 'a.png'", 1, 18, "a.png has no alpha"),
            ("layers = ['a.png']\nchannels.red = 1", 2, 1, "both 'layers' and 'channels'"),
            ("layers = ['a.png']\nrole = 'data'", 2, 1, "set texture.role in a rule"),
            ("layers = []", 1, 10, "1 to 2048 images"),
            ("layers = ['a.png', '']", 1, 20, "this path is empty"),
            ("layers = ['a.png',\n 'b.png']", 2, 2, "'b.png' does not exist"),
            ("layers = ['../a/b.png']", 1, 11, "does not exist"),
            ("layers = ['a.png', 'wide.png']", 1, 20, "wide.png is 16x8, and a.png is 8x8"),
            ("layers = ['a.png', 'sun.dds']", 1, 20, "sun.dds has a high dynamic range"),
            ("layers = ['a.png', 'cut.png']", 1, 20, "cut.png: "),
            ("layers = ['empty.png']", 1, 11, "empty.png: the image is empty"),
            ("layers = ['lfs.png']", 1, 11, "git lfs pull"),
            ('layers = ["art\\trees.png"]', 1, 11, "write '/' instead"),
            ('layers = ["art\\wood.png"]', 1, 16, "single quotes"),
            ("layers = [\n<<<<<<< HEAD\n]", 2, 1, "merge"),
            (cube, 2, 14, "must be square, and wide.png is 16x8"),
            (cube.replace("negative_y", "# "), 1, 1, "the cube has no 'negative_y'"),
        ])


class Atlases(DocumentTest):
    def sprites(self, name: str = "a.atlas") -> dict[str, dict]:
        return {entry["name"]: entry for entry in self.project.run("inspect", name)["sprites"]}

    def assert_holds(self, images: dict[str, Image.Image], trimmed: bool = True) -> None:
        """Cuts each sprite out again, and lays it on a canvas of its original size."""
        sheet, entries = self.exported("a.atlas"), self.sprites()
        self.assertEqual(list(entries), sorted(images))
        for name, image in images.items():
            entry = entries[name]
            left, top, right, bottom = part = image.getbbox() if trimmed else (0, 0, *image.size)
            self.assertEqual((entry["offset_x"], entry["offset_y"]), (left, top))
            self.assertEqual((entry["width"], entry["height"]), (right - left, bottom - top))
            self.assertEqual((entry["original_width"], entry["original_height"]), image.size)
            self.assertEqual(sheet.crop(box_of(entry)).tobytes(), image.crop(part).tobytes())

    def scatter(self, count: int, text: str = "", longest: int = 24) -> dict[str, Image.Image]:
        dice = random.Random(count)
        images = {f"{i % 3}/é{i}": sprite(dice, longest) for i in range(count)}
        self.cook({f"s/{name}.png": image for name, image in images.items()}
                  | {"a.atlas": f'sprites = ["s/**/*.png"]\n{text}'})
        return images

    def test_each_sprite_comes_back_from_a_tight_sheet(self) -> None:
        self.assert_holds(self.scatter(400, "extrude = 0"))
        facts = self.project.run("inspect", "a.atlas")
        used = sum(entry["width"] * entry["height"] for entry in facts["sprites"])
        self.assertGreater(used / (facts["width"] * facts["height"]), 0.97)
        texture = self.project.run("inspect", facts["texture"])
        self.assertEqual((texture["format"], texture["srgb"], texture["mips"]), ("rgba8", True, 1))

    def test_trimming_can_be_off_and_sides_can_be_powers_of_two(self) -> None:
        self.assert_holds(self.scatter(20, "trim = false\npower_of_two = true"), trimmed=False)
        self.assertEqual([side.bit_count() for side in self.exported("a.atlas").size], [1, 1])

    def test_edges_are_repeated_and_padding_keeps_them_apart(self) -> None:
        self.assert_holds(self.scatter(30, "extrude = 2\npadding = 3"))
        sheet, entries = self.exported("a.atlas"), self.sprites().values()
        for entry in entries:
            left, top, right, bottom = box_of(entry)
            for x, y in itertools.product(range(left - 2, right + 2), range(top - 2, bottom + 2)):
                nearest = min(max(x, left), right - 1), min(max(y, top), bottom - 1)
                self.assertEqual(sheet.getpixel((x, y)), sheet.getpixel(nearest))
        for one, other in itertools.combinations([box_of(entry, 2) for entry in entries], 2):
            gaps = other[0] - one[2], one[0] - other[2], other[1] - one[3], one[1] - other[3]
            self.assertGreaterEqual(max(gaps), 3)
        for entry in entries:
            sheet.paste(0, box_of(entry, 2))
        self.assertFalse(any(sheet.tobytes()))

    def test_equal_pixels_are_stored_once_and_none_take_no_room(self) -> None:
        coin = noise("RGB", 6, 4).convert("RGBA")
        images = {"coin": coin, "moved": ImageOps.expand(coin, (3, 1, 0, 7)),
                  "reshaped": Image.frombytes("RGBA", (4, 6), coin.tobytes())}
        self.cook({f"{name}.png": image for name, image in images.items()}
                  | {"a.atlas": "sprites = ['coin.png', './*.png']\nextrude = 0"})
        self.assert_holds(images)
        entries = self.sprites()
        self.assertEqual(box_of(entries["coin"]), box_of(entries["moved"]))

        self.cook({"gap.png": Image.new("RGBA", (5, 9)), "a.atlas": "sprites = 'gap.png'"})
        gap = self.sprites()["gap"]
        self.assertEqual((box_of(gap), gap["original_height"]), ((0, 0, 0, 0), 9))

    def test_no_texel_that_a_sprite_samples_depends_on_its_neighbours(self) -> None:
        dice = random.Random(1)
        sizes = [(dice.randint(1, 40), dice.randint(1, 40)) for _ in range(12)]

        def sampled(seed: int) -> list[bytes]:
            """What bilinear filtering reaches of the even sprites. `seed` repaints the odd ones."""
            self.cook({f"{i}.png": noise("RGBA", *size, i + seed * (i % 2)) for i, size in enumerate(sizes)})
            entries, texels = self.sprites(), []
            for mip in range(4):
                sheet, step = self.exported("a.atlas", mip), 2**mip
                for i in range(0, len(sizes), 2):
                    left, top, right, bottom = box_of(entries[str(i)], max(step // 2, 1))
                    box = left // step, top // step, -(-right // step), -(-bottom // step)
                    texels.append(sheet.crop(box).tobytes())
            return texels

        for settings in ('role = "color"', 'role = "color", alpha = "cutout", format = "bc3"',
                         'role = "normal"', "mips = true"):
            with self.subTest(settings):
                self.write({"a.atlas": "sprites = '*.png'\ntrim = false\nmip_count = 4",
                            "a.atlas.metadata": f"texture = {{ {settings} }}"})
                self.assertEqual(sampled(100), sampled(200))
                self.assertEqual(self.project.run("inspect", "assets:/Game/a#texture")["mips"], 4)

    def test_an_opaque_tile_keeps_its_colour_to_its_edge_in_every_mip(self) -> None:
        colours = {"a": (255, 0, 0, 255), "b": (0, 0, 255, 255), "c": (0, 255, 0, 255)}
        self.cook({f"{name}.png": Image.new("RGBA", (13, 10), colour) for name, colour in colours.items()}
                  | {"a.atlas": "sprites = '*.png'", "a.atlas.metadata": 'texture.role = "color"'})
        for (name, entry), mip in itertools.product(self.sprites().items(), range(3)):
            part = self.exported("a.atlas", mip).crop([edge >> mip for edge in box_of(entry, 2)])
            self.assert_same(part, Image.new("RGBA", part.size, colours[name]), 1)

    def test_a_pattern_is_an_input(self) -> None:
        self.scatter(3)
        self.write({"s/notes.md": "no sprite", "s/0/é0.png.metadata": ""})
        self.assertEqual(self.project.cook().counts(), {"up_to_date": 1})
        self.write({"s/New.PNG": noise("RGB", 2, 2)})
        self.assertEqual(self.project.cook().counts(), {"cooked": 1})
        self.assertIn("'s/**/*.png' now matches New.PNG", self.project.text("why", "a.atlas").out)
        self.assertIn("New", self.sprites())
        self.assert_equals_clean_cook()
        self.project.remove("s/New.PNG")
        self.assertEqual(self.project.cook().counts(), {"restored": 1})
        self.assertIn("no longer matches New.PNG", self.project.text("why", "a.atlas").out)

    def test_threads_do_not_change_the_bytes(self) -> None:
        self.write({"a.atlas.metadata": 'texture.role = "color"'})
        self.scatter(40)
        tree = self.project.tree()
        for threads in 1, 5:
            self.project.remove(".galley")
            self.assertEqual(self.project.cook("-j", threads).counts(), {"cooked": 1})
            self.assertEqual(self.project.tree(), tree)

    def test_an_image_that_needs_a_worker_gets_one(self) -> None:
        images = {"a": noise("RGBA", 5, 3, 1), "b": noise("RGBA", 4, 4, 2)}
        self.cook({"s/a.png": images["a"], "s/b.tif": file_of(images["b"], "TIFF"),
                   "a.atlas": "sprites = 's/*'"})
        self.assert_holds(images)

    def test_each_mistake_has_its_place(self) -> None:
        self.write({f"s/{i}.png": noise("RGB", 30, 30, i) for i in range(5)}
                   | {"t/1.png": noise("RGB", 2, 2), "t/notes.md": "no image"})
        self.assert_refused("a.atlas", [
            ("hero.png\nsize: 64,64\n", 1, 9, 'set processor = "raw"'),
            ("padding = 1", 1, 1, "needs 'sprites'"),
            ("sprites = ['s/*']\npading = 1", 2, 1, "did you mean 'padding'?"),
            ("sprites = ['s/*']\nextrude = -1", 2, 11, "an integer from 0 to 256"),
            ("sprites = ['s/*']\nmips = true", 2, 1, "set texture.mips in a rule"),
            ("sprites = ['s/*', 's/*.jpg']", 1, 19, "'s/*.jpg' matches no file"),
            ("sprites = ['s/*.{png']", 1, 12, "'{' that is not closed"),
            ("sprites = ['t/*']", 1, 12, "t/notes.md: "),
            ("sprites = ['s/*', 't/1.png']", 1, 19, "s/1.png and t/1.png would both be named '1'"),
            ("sprites = ['s/*']\nmax_size = 64", 1, 11, "5 sprites do not fit into 64x64"),
            ("sprites = ['t/1.png',\n's/0.png']\nmax_size = 31", 2, 1, "s/0.png takes 32x32"),
        ])
        self.write({"a.atlas.metadata": "texture.max_size = 95"})
        self.assert_refused("a.atlas", [("sprites = ['s/*']", 1, 11, "texture.max_size")])


class Paths(DocumentTest):
    TEXTURE = "[channels] # mine\r\nred = {red}\r\ngreen = {{ image = {green}, invert = true }}\r\n"
    ATLAS = "\ufeffsprites = [{icons}, {one}]\n"

    def setUp(self) -> None:
        super().setUp()
        self.cook({"art/ao.png": noise("L", 4, 4), "art/icons/axe.png": noise("RGB", 3, 3),
                   "art/icons/bow.png": noise("RGB", 2, 3),
                   "ui/t.texture": self.TEXTURE.format(red="'../art/ao.png'", green='"game:/art/ao.png"'),
                   "ui/a.atlas": self.ATLAS.format(icons='"../art/icons/*.png"', one="'../art/ao.png'")})
        self.before = self.textures("ui/")

    def textures(self, folder: str) -> list[bytes]:
        return [self.project.payload(folder + name) for name in ("t", "a#texture")]

    def text_of(self, name: str) -> str:
        return (self.project.root / name).read_bytes().decode()

    def test_those_written_on_windows_are_mended_with_a_warning(self) -> None:
        self.write({"ui/t.texture": self.TEXTURE.format(red=r"'..\art\ao.png'", green='"../Art/AO.png"'),
                    "ui/a.atlas": self.ATLAS.format(icons=r"'..\Art\icons\*.png'", one="'../art/ao.png'")})
        found = [(each["severity"], each["file"], each["line"], each["column"], each["message"].split()[-1])
                 for each in self.project.cook()["diagnostics"]]
        self.assertCountEqual(found, [("warning", "ui/t.texture", 2, 7, "../art/ao.png"),
                                      ("warning", "ui/t.texture", 3, 19, "../art/ao.png"),
                                      ("warning", "ui/a.atlas", 1, 12, "../art/icons/*.png")])
        self.assertEqual(self.textures("ui/"), self.before)

    def test_mv_rewrites_paths_and_patterns_and_nothing_else(self) -> None:
        self.project.run("mv", "art", "it's [new]")
        self.project.run("mv", "ui", "it's [new]/ui")
        self.assertEqual(self.text_of("it's [new]/ui/t.texture"),
                         self.TEXTURE.format(red='"../ao.png"', green='"game:/it\'s [new]/ao.png"'))
        self.assertEqual(self.text_of("it's [new]/ui/a.atlas"),
                         self.ATLAS.format(icons='"../icons/*.png"', one='"../ao.png"'))
        self.cook({})
        self.assertEqual(self.textures("it's [new]/ui/"), self.before)

    def test_mv_mends_after_the_fact(self) -> None:
        self.project.move("art/icons", "ui/icons")
        self.project.cook(status=1)
        self.project.run("mv", "art/icons", "ui/icons/.")
        self.assertIn('["icons/*.png", \'../art/ao.png\']', self.text_of("ui/a.atlas"))

    def test_mv_does_not_drop_a_sprite_in_silence(self) -> None:
        self.project.run("mv", "art/icons/axe.png", "art/icons/hatchet.png")
        refusal = self.project.text("mv", "art/icons/bow.png", "art/", status=1).err
        self.assertIn("ui/a.atlas:1:12: error: the pattern '../art/icons/*.png'", refusal)
        self.assertIn("add ../art/bow.png", refusal)
        self.assertTrue((self.project.root / "art/icons/bow.png").exists())


class Memory(DocumentTest):
    def test_settings_that_ask_for_floats_wait_for_their_memory(self) -> None:
        self.write({"a.png": Image.new("RGB", (512, 512), "red")})
        for n in range(2):
            self.project.write({f"doc{n}.texture": f"channels = {{red = 'a.png', blue = {n}}}",
                                f"doc{n + 2}.atlas": f"sprites = 'a.png'\npadding = {n}"})
        settings = '[[rule]]\nmatch = "game:/doc*"\ntexture.format = "rgba16f"\n'
        self.project.write({"galley.toml": settings + '[limits]\nmemory = "15 MiB"'})
        trace = self.project.outside / "trace.json"
        self.project.cook("game:/doc*", "-j4", "--trace", trace)
        events = json.loads(trace.read_text())["traceEvents"]
        spans = sorted((e["ts"], e["ts"] + e["dur"]) for e in events if "/doc" in e["name"])
        self.assertEqual(len(spans), 4)
        for (_, end), (start, _) in itertools.pairwise(spans):
            self.assertLessEqual(end, start)


if __name__ == "__main__":
    main()
