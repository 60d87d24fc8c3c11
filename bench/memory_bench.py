"""The peak memory of cooking 100 images of 4096x4096 with -j32 and a budget of 512 MB."""

import struct
import sys
import tempfile
import zlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import Floors, argument_parser, cook

IMAGES = 100
SIDE = 4096
BUDGET_MEGABYTES = 512


def draw(project: Path):
    """One picture, and copies that differ in a comment, so that none is a hit in the cache."""
    from PIL import Image

    bands = (
        Image.effect_mandelbrot((SIDE, SIDE), (-2, -1.5, 1, 1.5), 60),
        Image.effect_noise((SIDE // 8, SIDE // 8), 60).resize((SIDE, SIDE)),
        Image.linear_gradient("L").resize((SIDE, SIDE)),
        Image.radial_gradient("L").resize((SIDE, SIDE)),
    )
    first = project / "image0.png"
    Image.merge("RGBA", bands).save(first, compress_level=1)
    picture = first.read_bytes()
    end = picture.rindex(b"IEND") - 4
    for n in range(1, IMAGES):
        body = b"tEXtComment\0%d" % n
        chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
        (project / f"image{n}.png").write_bytes(picture[:end] + chunk + picture[end:])


def main():
    arguments = argument_parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        (project / "galley.toml").write_text(
            f'[mounts]\ngame = "."\n[limits]\nmemory = "{BUDGET_MEGABYTES} MB"\n'
        )
        # A child's peak starts at its parent's, so the pictures may not pass through this process.
        with ProcessPoolExecutor(1) as elsewhere:
            elsewhere.submit(draw, project).result()
        result = cook(arguments.bin / "galley", project, "-j32", cooked=IMAGES)

    print(f"{IMAGES} images of {SIDE}x{SIDE} with -j32: {result.seconds:.1f} s")
    floors = Floors()
    floors.note("the cook", result.seconds, "s")
    floors.at_most("peak resident memory", result.peak_megabytes, BUDGET_MEGABYTES, " MB")
    return floors.exit_status()


if __name__ == "__main__":
    sys.exit(main())
