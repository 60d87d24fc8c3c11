"""Pictures for tests, and the files that hold them. Nothing here uses code of Galley's."""

import io
import math
import random
import struct

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageStat

Pixel = tuple[float, ...]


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


def psnr(first: Image.Image, second: Image.Image) -> float:
    errors = ImageStat.Stat(ImageChops.difference(first, second)).rms
    return 10 * math.log10(255**2 * len(errors) / max(sum(rms**2 for rms in errors), 1e-9))


def saved(image: Image.Image, kind: str = "png", **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def dds(dxgi_format: int, size: tuple[int, int], texels: bytes, mips=1, layers=1, faces=1) -> bytes:
    """`texels` hold the mips of the first slice, then those of the next."""
    header = struct.pack("<4s7I44x", b"DDS ", 124, 0x21007, size[1], size[0], 0, 0, mips)
    header += struct.pack("<II4s20x2I12x", 32, 4, b"DX10", 0x1000, 0xFE00 if faces == 6 else 0)
    return header + struct.pack("<5I", dxgi_format, 3, 4 if faces == 6 else 0, layers, 0) + texels


def float_image(width: int, height: int, paint) -> bytes:
    """A DDS file of floats, whose pixels are `paint(x, y)`: red, green, blue and alpha."""
    pixels = (struct.pack("<4f", *paint(x, y)) for y in range(height) for x in range(width))
    return dds(2, (width, height), b"".join(pixels))


def read_exr(file: bytes) -> list[list[Pixel]]:
    """The rows of an uncompressed OpenEXR file of floats, by its specification."""
    assert struct.unpack_from("<II", file) == (20000630, 2)
    attributes, at = {}, 8
    while file[at] != 0:
        name, kind, _ = file[at:].split(b"\0", 2)
        at += len(name) + len(kind) + 2
        (size,) = struct.unpack_from("<I", file, at)
        attributes[name] = file[at + 4 : at + 4 + size]
        at += 4 + size
    channels = b"".join(struct.pack("<2s4I", bytes([name]), 2, 0, 1, 1) for name in b"ABGR")
    assert attributes[b"channels"] == channels + b"\0" and attributes[b"compression"] == b"\0"
    width, height = (last + 1 for last in struct.unpack("<8x2i", attributes[b"dataWindow"]))
    rows = []
    for y, offset in enumerate(struct.unpack_from(f"<{height}Q", file, at + 1)):
        assert struct.unpack_from("<iI", file, offset) == (y, 16 * width)
        planes = struct.unpack_from(f"<{4 * width}f", file, offset + 8)
        rows.append([planes[x::width][::-1] for x in range(width)])
    return rows
