"""Cooks images that Pillow drew, exports them, and checks the files without any code of Galley's:
Pillow decodes the DDS and PNG files, and the KTX2 files are read here by their specification."""

import io
import math
import shutil
import struct
import unittest
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from support.galley import Project, main
from support.pictures import dds, painting, psnr, read_exr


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
    97: Format(1, 8, 2, 1, False, (0xC0, 0xC1, 0xC2, 0xCF)),
    133: Format(4, 8, 1, 128, False, (1,)),
    134: Format(4, 8, 1, 128, True, (1,)),
    137: Format(4, 16, 1, 130, False, (15, 0)),
    138: Format(4, 16, 1, 130, True, (0x1F, 0)),
    139: Format(4, 8, 1, 131, False, (0,)),
    141: Format(4, 16, 1, 132, False, (0, 1)),
    143: Format(4, 16, 1, 133, False, (0x80,)),
    145: Format(4, 16, 1, 134, False, (0,)),
    146: Format(4, 16, 1, 134, True, (0,)),
    157: Format(4, 16, 1, 162, False, (0,)),
    166: Format(6, 16, 1, 162, True, (0,)),
    172: Format(8, 16, 1, 162, True, (0,)),
}
ASTC_MODEL = 162


class Source(NamedTuple):
    image: Image.Image
    settings: str
    vulkan_format: int
    mip_count: int
    cube: bool = False

    @property
    def size(self) -> tuple[int, int]:
        return (self.image.width // 4,) * 2 if self.cube else self.image.size


RAMP = Image.frombytes("I;16", (20, 12), struct.pack("<240H", *range(7, 65000, 271)))
SOURCES = {
    "wall.png": Source(painting(128, 64), "", 146, 8),
    "photo.jpg": Source(painting(96, 96), "", 146, 7),
    "glass.png": Source(painting(64, 128, True), 'texture.quality = "best"', 146, 8),
    "wall_normal.png": Source(painting(32, 32), 'texture.quality = "fast"', 141, 6),
    "wall_data.png": Source(painting(32, 32), "", 145, 6),
    "old.png": Source(painting(40, 24), 'texture.format = "bc1"', 134, 6),
    "old_data.png": Source(painting(9, 9), 'texture.format = "bc1"', 133, 4),
    "leaf.png": Source(painting(40, 24, True), 'texture = {format="bc1", alpha="cutout"}', 134, 6),
    "smoke.png": Source(painting(40, 24, True), 'texture.format = "bc3"', 138, 6),
    "smoke_data.png": Source(painting(9, 9, True), 'texture.format = "bc3"', 137, 4),
    "dirt_mask.png": Source(painting(40, 24).convert("L"), "", 139, 6),
    "lamp.png": Source(painting(40, 24), 'texture.role = "hdr"', 143, 6),
    "glow.png": Source(painting(7, 5), 'texture.role = "hdr"', 97, 3),
    "sky.png": Source(painting(64, 32), "texture.cube = true", 146, 5, cube=True),
    "odd.png": Source(painting(9, 9), 'texture.format = "bc7"', 146, 4),
    "hero.png": Source(painting(33, 21, True), 'texture.role = "sprite"', 43, 1),
    "wall_orm.png": Source(painting(30, 10, True), "", 37, 5),
    "wall_mask.png": Source(painting(31, 17).convert("L"), "", 9, 5),
    "flow.png": Source(painting(7, 5), 'texture.format = "rg8"', 16, 3),
    "hill_height.png": Source(RAMP, "", 70, 5),
}
if shutil.which("astcenc"):
    SOURCES["a4_data.png"] = Source(painting(13, 9), 'texture.format = "astc4x4"', 157, 4)
    SOURCES["a6.png"] = Source(painting(13, 9), 'texture.format = "astc6x6"', 166, 4)
    SOURCES["a8.png"] = Source(painting(13, 9), 'texture.format = "astc8x8"', 172, 4)


PROBES = bytes(n % 251 for n in range(12 * (64 + 16)))  # BC7: two cubes of 8x8, with two mips


def by_slice(mips: list[bytes], count: int) -> bytes:
    """The mips of a KTX2 file, in the order of a DDS file."""
    return b"".join(
        mip[n * len(mip) // count : (n + 1) * len(mip) // count]
        for n in range(count)
        for mip in mips
    )


class ExportTest(unittest.TestCase):
    project: Project

    @classmethod
    def setUpClass(cls) -> None:
        cls.project = cls.enterClassContext(Project("galley"))
        for name, source in SOURCES.items():
            source.image.save(cls.project.root / name)
            if source.settings:
                cls.project.write({f"{name}.metadata": source.settings})
        cls.project.write({"probes.dds": dds(98, (8, 8), PROBES, 2, layers=2, faces=6)})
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
        lower, upper = 0, 2 ** min(bits, 32) - 1
        if form.channels[0] & 0x80:  # floats, where these two stand for -1 or 0, and for 1
            lower, upper = 0xBF800000 if form.channels[0] & 0x40 else 0, 0x3F800000
        self.assertEqual(
            list(struct.iter_unpack("<HBBIII", descriptor[28:])),
            [(n * bits, bits - 1, kind, 0, lower, upper) for n, kind in enumerate(form.channels)],
        )

    def check_key_values(self, data: bytes) -> None:
        entries = []
        while data:
            (size,) = struct.unpack_from("<I", data)
            entries.append(data[4 : 4 + size])
            self.assertEqual(data[4 + size : 4 + size + -size % 4], bytes(-size % 4))
            data = data[4 + size + -size % 4 :]
        self.assertEqual(entries, [b"KTXwriter\0Galley\0"])

    def read_ktx2(
        self, file: bytes, vulkan_format: int, size: tuple[int, int], layers=0, faces=1
    ) -> list[bytes]:
        """Checks every byte that is not a texel, and gives the mips, the largest first."""
        form = VULKAN_FORMATS[vulkan_format]
        self.assertEqual(file[:12], b"\xabKTX 20\xbb\r\n\x1a\n")
        *header, count, scheme = struct.unpack_from("<9I", file, 12)
        self.assertEqual(header, [vulkan_format, form.type_size, *size, 0, layers, faces])
        self.assertEqual(scheme, 0)
        dfd_at, dfd_size, kvd_at, kvd_size, *global_data = struct.unpack_from("<4I2Q", file, 48)
        self.assertEqual((dfd_at, kvd_at), (80 + 24 * count, dfd_at + dfd_size))
        self.assertEqual(global_data, [0, 0])
        self.check_descriptor(file[dfd_at:kvd_at], form)
        end = kvd_at + kvd_size
        self.check_key_values(file[kvd_at:end])

        mips = []
        for mip in reversed(range(count)):
            blocks = math.prod(math.ceil(max(side >> mip, 1) / form.block_side) for side in size)
            length = blocks * form.block_bytes * max(layers, 1) * faces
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
            form = VULKAN_FORMATS[source.vulkan_format]
            # Pillow reads no DDS with channels of 16 bits. It shows a cube's first face.
            if form.type_size == 2 or form.color_model == ASTC_MODEL or name == "lamp.png":
                continue
            for mip in (None, *range(1, source.mip_count, 2)):
                with self.subTest(name=name, mip=mip):
                    theirs, ours = self.picture(name, "dds", mip), self.picture(name, "png", mip)
                    size = tuple(max(side >> (mip or 0), 1) for side in source.size)
                    if source.cube:
                        ours = ours.crop((0, 0, *size))
                    self.assertEqual((theirs.size, ours.size), (size, size))
                    self.assertEqual(theirs.convert(ours.mode).tobytes(), ours.tobytes())

    def test_dds_of_sixteen_bits_follows_its_specification(self) -> None:
        floats = [v for row in read_exr(self.export("glow.png", "exr")) for pixel in row for v in pixel]
        for name, dxgi_format, texel_size, texels in (
            ("hill_height.png", 56, 2, RAMP.tobytes()),  # R16_UNORM
            ("glow.png", 10, 8, struct.pack(f"<{len(floats)}e", *floats)),  # R16G16B16A16_FLOAT
        ):
            file, (width, height) = self.export(name, "dds", 0), SOURCES[name].size
            size, flags, *sides_and_pitch = struct.unpack_from("<5I", file, 4)
            self.assertEqual((file[:4], size, flags & 0x8100F), (b"DDS ", 124, 0x100F))
            self.assertEqual(sides_and_pitch, [height, width, width * texel_size])
            self.assertEqual(struct.unpack_from("<II4s", file, 76), (32, 4, b"DX10"))
            self.assertEqual(struct.unpack_from("<4I", file, 128), (dxgi_format, 3, 0, 1))
            self.assertEqual(file[148:], texels)

    def test_pillow_decodes_bc6h_as_we_do(self) -> None:
        ours = [pixel[:3] for row in read_exr(self.export("lamp.png", "exr")) for pixel in row]
        theirs = self.picture("lamp.png", "dds").tobytes()  # linear, cut down to 8 bits
        for value, byte in zip((value for pixel in ours for value in pixel), theirs, strict=True):
            self.assertAlmostEqual(min(value, 1) * 255, byte + 0.5, delta=0.75)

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
                faces = 6 if source.cube else 1
                mips = self.read_ktx2(file, source.vulkan_format, source.size, faces=faces)
                self.assertEqual(len(mips), source.mip_count)
                if VULKAN_FORMATS[source.vulkan_format].color_model == ASTC_MODEL:
                    continue
                other = self.export(name, "dds")
                self.assertEqual(struct.unpack_from("<I", other, 28), (source.mip_count,))
                self.assertEqual(struct.unpack_from("<I", other, 112), (0xFE00 * source.cube,))
                texels = other[148 if other[84:88] == b"DX10" else 128 :]
                self.assertEqual(texels, by_slice(mips, faces))

    def test_an_array_of_cubes_follows_both_specifications(self) -> None:
        mips = self.read_ktx2(self.export("probes", "ktx2"), 146, (8, 8), layers=2, faces=6)
        self.assertEqual(by_slice(mips, 12), PROBES)
        file = self.export("probes", "dds")
        self.assertEqual(struct.unpack_from("<4I", file, 128), (99, 3, 4, 2))
        self.assertEqual(file[148:], PROBES)

    def test_one_mip_exports_alone(self) -> None:
        mips = self.read_ktx2(self.export("wall.png", "ktx2"), 146, (128, 64))
        alone = self.read_ktx2(self.export("wall.png", "ktx2", 3), 146, (16, 8))
        self.assertEqual(alone, [mips[3]])


if __name__ == "__main__":
    main()
