"""Cooks images that Pillow drew, exports them, and checks the files without any code of Galley's:
Pillow decodes the DDS and PNG files, and the KTX2 files are read here by their specification."""

import io
import math
import random
import struct
import unittest
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageStat
from support.galley import Project, main


class Format(NamedTuple):
    block_side: int
    block_bytes: int
    type_size: int
    color_model: int
    srgb: bool
    channels: tuple[int, ...]  # of the descriptor's samples, with their qualifiers


VULKAN_FORMATS = {
    9: Format(1, 1, 1, 1, False, (0,)),
    16: Format(1, 2, 1, 1, False, (0, 1)),
    37: Format(1, 4, 1, 1, False, (0, 1, 2, 15)),
    43: Format(1, 4, 1, 1, True, (0, 1, 2, 0x1F)),
    70: Format(1, 2, 2, 1, False, (0,)),
    145: Format(4, 16, 1, 134, False, (0,)),
    146: Format(4, 16, 1, 134, True, (0,)),
}


def painting(width: int, height: int, translucent: bool = False) -> Image.Image:
    """Soft shapes under sharp lines, so that an encoder has a use for many of its modes."""
    chance = random.Random(width)
    image = Image.new("RGBA", (width, height), (40, 90, 160, 255))

    def color() -> tuple[int, ...]:
        return (*chance.randbytes(3), chance.choice((0, 120, 255)) if translucent else 255)

    def point() -> tuple[int, int]:
        return chance.randrange(width), chance.randrange(height)

    for _ in range(20):
        ImageDraw.Draw(image).circle(point(), chance.randrange(1, width // 4 + 2), color())
    image = image.filter(ImageFilter.GaussianBlur(1.5))
    for _ in range(6):
        ImageDraw.Draw(image).line((point(), point()), color())
    return image if translucent else image.convert("RGB")


class Source(NamedTuple):
    image: Image.Image
    settings: str
    vulkan_format: int
    mip_count: int


RAMP = Image.frombytes("I;16", (20, 12), struct.pack("<240H", *range(7, 65000, 271)))
SOURCES = {
    "wall.png": Source(painting(128, 64), "", 146, 8),
    "photo.jpg": Source(painting(96, 96), "", 146, 7),
    "glass.png": Source(painting(64, 128, True), 'texture.quality = "best"', 146, 8),
    "wall_normal.png": Source(painting(32, 32), 'texture.quality = "fast"', 145, 6),
    "odd.png": Source(painting(9, 9), 'texture.format = "bc7"', 146, 4),
    "hero.png": Source(painting(33, 21, True), 'texture.role = "sprite"', 43, 1),
    "wall_orm.png": Source(painting(30, 10, True), "", 37, 5),
    "wall_mask.png": Source(painting(31, 17).convert("L"), "", 9, 5),
    "flow.png": Source(painting(7, 5), 'texture.format = "rg8"', 16, 3),
    "hill_height.png": Source(RAMP, "", 70, 5),
}


def psnr(first: Image.Image, second: Image.Image) -> float:
    errors = ImageStat.Stat(ImageChops.difference(first, second)).rms
    return 10 * math.log10(255**2 * len(errors) / max(sum(rms**2 for rms in errors), 1e-9))


class ExportTest(unittest.TestCase):
    project: Project

    @classmethod
    def setUpClass(cls) -> None:
        cls.project = cls.enterClassContext(Project("galley"))
        for name, source in SOURCES.items():
            source.image.save(cls.project.root / name)
            if source.settings:
                cls.project.write({f"{name}.metadata": source.settings})
        cls.project.cook()

    def export(self, name: str, extension: str, mip: int | None = None) -> bytes:
        file = self.project.outside / f"out.{extension}"
        options = [] if mip is None else ["--mip", mip]
        self.project.run("export", f"assets:/Game/{Path(name).stem}", "-o", file, *options)
        return file.read_bytes()

    def picture(self, name: str, extension: str, mip: int | None = None) -> Image.Image:
        return Image.open(io.BytesIO(self.export(name, extension, mip)))

    def check_descriptor(self, descriptor: bytes, form: Format) -> None:
        size = 28 + 16 * len(form.channels)
        self.assertEqual(len(descriptor), size)
        self.assertEqual(struct.unpack_from("<IIHH", descriptor), (size, 0, 2, size - 4))
        self.assertEqual(descriptor[12], form.color_model)
        self.assertEqual(descriptor[14], 2 if form.srgb else 1)
        self.assertEqual(list(descriptor[16:20]), [form.block_side - 1] * 2 + [0, 0])
        self.assertEqual(list(descriptor[20:28]), [form.block_bytes] + [0] * 7)
        bits = 8 * form.block_bytes // len(form.channels)
        upper = 2 ** min(bits, 32) - 1
        self.assertEqual(
            list(struct.iter_unpack("<HBBIII", descriptor[28:])),
            [(n * bits, bits - 1, channel, 0, 0, upper) for n, channel in enumerate(form.channels)],
        )

    def check_key_values(self, data: bytes) -> None:
        entries = []
        while data:
            (size,) = struct.unpack_from("<I", data)
            entries.append(data[4 : 4 + size])
            self.assertEqual(data[4 + size : 4 + size + -size % 4], bytes(-size % 4))
            data = data[4 + size + -size % 4 :]
        self.assertEqual(entries, [b"KTXwriter\0Galley\0"])

    def read_ktx2(self, file: bytes, vulkan_format: int, size: tuple[int, int]) -> list[bytes]:
        """Checks every byte that is not a texel, and gives the mips, the largest first."""
        form = VULKAN_FORMATS[vulkan_format]
        self.assertEqual(file[:12], b"\xabKTX 20\xbb\r\n\x1a\n")
        *header, count, scheme = struct.unpack_from("<9I", file, 12)
        self.assertEqual((*header, scheme), (vulkan_format, form.type_size, *size, 0, 0, 1, 0))
        dfd_at, dfd_size, kvd_at, kvd_size, *global_data = struct.unpack_from("<4I2Q", file, 48)
        self.assertEqual((dfd_at, kvd_at), (80 + 24 * count, dfd_at + dfd_size))
        self.assertEqual(global_data, [0, 0])
        self.check_descriptor(file[dfd_at:kvd_at], form)
        end = kvd_at + kvd_size
        self.check_key_values(file[kvd_at:end])

        mips = []
        for mip in reversed(range(count)):
            blocks = math.prod(math.ceil(max(side >> mip, 1) / form.block_side) for side in size)
            length = blocks * form.block_bytes
            start = end + -end % math.lcm(form.block_bytes, 4)
            level = struct.unpack_from("<3Q", file, 80 + 24 * mip)
            self.assertEqual(level, (start, length, length))
            self.assertEqual(file[end:start], bytes(start - end))
            end = start + length
            mips.insert(0, file[start:end])
        self.assertEqual(end, len(file))
        return mips

    def test_pillow_decodes_dds_as_we_do(self) -> None:
        for name, source in SOURCES.items():
            if source.vulkan_format == 70:  # Pillow reads no 16-bit DDS
                continue
            for mip in (None, *range(1, source.mip_count, 2)):
                with self.subTest(name=name, mip=mip):
                    theirs, ours = self.picture(name, "dds", mip), self.picture(name, "png", mip)
                    size = tuple(max(side >> (mip or 0), 1) for side in source.image.size)
                    self.assertEqual((theirs.size, ours.size), (size, size))
                    self.assertEqual(theirs.convert(ours.mode).tobytes(), ours.tobytes())

    def test_compressed_textures_look_like_their_sources(self) -> None:
        for name in ("wall.png", "photo.jpg"):
            with self.subTest(name=name), Image.open(self.project.root / name) as source:
                cooked = self.picture(name, "dds")
                self.assertEqual(cooked.getchannel("A").getextrema(), (255, 255))
                self.assertGreater(psnr(cooked.convert("RGB"), source), 30)

    def test_uncompressed_textures_are_their_sources(self) -> None:
        for name in ("hero.png", "wall_orm.png", "wall_mask.png", "hill_height.png"):
            with self.subTest(name=name):
                self.assertEqual(self.picture(name, "png").tobytes(), SOURCES[name].image.tobytes())

    def test_ktx2_follows_its_specification_and_holds_what_dds_does(self) -> None:
        for name, source in SOURCES.items():
            with self.subTest(name=name):
                file = self.export(name, "ktx2")
                mips = self.read_ktx2(file, source.vulkan_format, source.image.size)
                self.assertEqual(len(mips), source.mip_count)
                dds = self.export(name, "dds")
                self.assertEqual(struct.unpack_from("<I", dds, 28), (source.mip_count,))
                self.assertEqual(dds[148 if dds[84:88] == b"DX10" else 128 :], b"".join(mips))

    def test_one_mip_exports_alone(self) -> None:
        mips = self.read_ktx2(self.export("wall.png", "ktx2"), 146, (128, 64))
        alone = self.read_ktx2(self.export("wall.png", "ktx2", 3), 146, (16, 8))
        self.assertEqual(alone, [mips[3]])


if __name__ == "__main__":
    main()
