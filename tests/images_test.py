"""Cooks image files of every format with the real program, and compares the pixels with those that
the corpus records, or that Pillow reads from the same file."""

import base64
import csv
import hashlib
import io
import json
import random
import shutil
import struct

from PIL import Image, ImageChops, ImageStat

from support.galley import ProjectTest, main, paths
from support.pictures import saved

AS_STORED = """[[rule]]
match = "game:/**"
keep_extension = true
texture = { role = "data", format = "rgba8", mips = false }
"""


def noise(mode: str, width: int = 21, height: int = 13) -> Image.Image:
    """Random pixels beside a flat area, so that a run-length coder needs both kinds of packet."""
    image = Image.frombytes("RGBA", (width, height), random.Random(1).randbytes(4 * width * height))
    image.paste((200, 100, 50, 150), (3, 2, 15, 9))
    return image.convert("RGB").quantize(200) if mode == "P" else image.convert(mode)


def photoshop_file(image: Image.Image, packed: bool) -> bytes:
    """Pillow reads these but does not write them. libtiff packs the rows."""
    mode = {"L": 1, "P": 2, "RGB": 3, "RGBA": 3, "CMYK": 4}[image.mode]
    planes = (ImageChops.invert(image) if image.mode == "CMYK" else image).split()
    palette = bytes(image.getpalette() or []).ljust(768 if image.mode == "P" else 0, b"\0")
    colors = palette[0::3] + palette[1::3] + palette[2::3]
    header = struct.pack(">4sH6xHIIHH", b"8BPS", 1, len(planes), image.height, image.width, 8, mode)
    header += struct.pack(">I", len(colors)) + colors + struct.pack(">IIH", 0, 0, packed)
    if not packed:
        return header + b"".join(plane.tobytes() for plane in planes)
    rows = []
    for plane in planes:
        tiff = saved(plane, "TIFF", compression="packbits", strip_size=1)
        tags = Image.open(io.BytesIO(tiff)).tag_v2
        rows += [tiff[offset : offset + size] for offset, size in zip(tags[273], tags[279])]
    return header + b"".join(struct.pack(">H", len(row)) for row in rows) + b"".join(rows)


def gltf_with(image: bytes, texture: dict, **members: object) -> str:
    """A triangle whose material shows `image`."""

    def uri(content: bytes) -> str:
        return "data:application/octet-stream;base64," + base64.b64encode(content).decode()

    corners = {"bufferView": 0, "componentType": 5126, "count": 3}
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}
    return json.dumps(
        members
        | {
            "asset": {"version": "2.0"},
            "buffers": [{"uri": uri(struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)), "byteLength": 36}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [corners | {"type": "VEC3"}, corners | {"type": "VEC2"}],
            "images": [{"name": "skin", "uri": uri(image)}],
            "textures": [texture],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "meshes": [{"primitives": [primitive]}],
            "nodes": [{"mesh": 0}],
            "scenes": [{"nodes": [0]}],
        }
    )


class Images(ProjectTest):
    program = "galley"

    def setUp(self) -> None:
        super().setUp()
        self.project.write({"galley.toml": AS_STORED})

    def pictures(self) -> dict[str, Image.Image]:
        """The first slice of each cooked texture, which is a KTX2 file of RGBA8."""
        pictures = {}
        for name, asset in self.project.assets().items():
            if asset["type"] != "T2D":
                continue
            payload = (self.project.root / asset["file"]).read_bytes()[128:]
            vulkan_format, _, width, height = struct.unpack_from("<4I", payload, 12)
            self.assertIn(vulkan_format, (37, 43), name)
            (offset,) = struct.unpack_from("<Q", payload, 80)
            pictures[name] = Image.frombytes("RGBA", (width, height), payload[offset:])
        return pictures

    def assert_cook_as_pillow_reads(self, files: dict[str, bytes], tolerance: int = 0) -> None:
        self.project.write(files)
        self.assertEqual(self.project.cook()["diagnostics"], [])
        pictures = self.pictures()
        for name, file in files.items():
            with self.subTest(name):
                expected = Image.open(io.BytesIO(file)).convert("RGBA")
                self.assertEqual(pictures[name].size, expected.size)
                extrema = ImageChops.difference(pictures[name], expected).getextrema()
                self.assertLessEqual(max(most for _, most in extrema), tolerance)

    def test_the_corpus_gives_its_recorded_pixels(self) -> None:
        with self.corpus("images.tsv").open(encoding="utf-8") as table:
            rows = {row["path"]: row for row in csv.DictReader(table, delimiter="\t")}
        self.project.write({path: (paths.corpus / path).read_bytes() for path in rows})
        refused = dict(self.project.cook(status=1).messages("error"))
        pictures = self.pictures()
        for path, row in rows.items():
            with self.subTest(path):
                if "ETC1S" in row["notes"] or "UASTC" in row["notes"]:
                    self.assertIn("Basis Universal", refused[path])
                    continue
                if "astc" in path and not shutil.which("astcenc"):
                    self.skipTest("astcenc is not installed")
                self.assertNotIn(path, refused)
                size = int(row["width"]), int(row["height"])
                turned = row["exif_orientation"] in ("5", "6", "7", "8")
                self.assertEqual(pictures[path].size, size[::-1] if turned else size)
                if row["rgba8_sha256"] != "-":
                    digest = hashlib.sha256(pictures[path].tobytes()).hexdigest()
                    self.assertEqual(digest, row["rgba8_sha256"])
                elif row["mean_rgba"] != "-":
                    means = zip(ImageStat.Stat(pictures[path]).mean, row["mean_rgba"].split(","))
                    for ours, recorded in means:
                        self.assertAlmostEqual(ours, float(recorded), delta=2)

    def test_malformed_pngs_are_refused(self) -> None:
        folder = self.corpus("images/png/pngsuite-malformed")
        files = {path.name: path.read_bytes() for path in folder.glob("*.png")}
        self.project.write(files)
        cook = self.project.cook(status=1)
        self.assertEqual(cook.counts(), {"failed": len(files)})
        for name, message in cook.messages("error"):
            self.assertIn("PNG", message, name)

    def test_what_pillow_writes(self) -> None:
        files = {f"{mode}.bmp": saved(noise(mode), "BMP") for mode in ("1", "L", "P", "RGB")}
        for mode in ("L", "LA", "RGB", "RGBA"):
            files[f"{mode}.dds"] = saved(noise(mode), "DDS")
            files[f"{mode}.webp"] = saved(noise(mode), "WEBP")
            files[f"{mode}-lossless.webp"] = saved(noise(mode), "WEBP", lossless=True)
        for mode in ("L", "LA", "P", "RGB", "RGBA"):
            files[f"{mode}.tga"] = saved(noise(mode), "TGA", orientation=1)
            files[f"{mode}-rle.tga"] = saved(noise(mode), "TGA", rle=True)
        for mode in ("1", "L", "LA", "P", "RGB", "RGBA"):
            for scheme in ("raw", "tiff_lzw", "tiff_adobe_deflate", "packbits"):
                files[f"{mode}-{scheme}.tif"] = saved(noise(mode), "TIFF", compression=scheme)
        files["big.tiff"] = saved(noise("RGB"), "TIFF", big_tiff=True)
        files["fax.tif"] = saved(noise("1"), "TIFF", compression="group4")
        self.assert_cook_as_pillow_reads(files)

    def test_what_decoders_may_round_differently(self) -> None:
        files = {"ink.tif": saved(noise("CMYK"), "TIFF")}
        files["jpeg.tif"] = saved(noise("RGB"), "TIFF", compression="jpeg")
        for kind in ("DXT1", "DXT3", "DXT5"):
            files[f"{kind}.dds"] = saved(noise("RGBA"), "DDS", pixel_format=kind)
        files["BC5.dds"] = saved(noise("RGB"), "DDS", pixel_format="BC5")
        self.assert_cook_as_pillow_reads(files, tolerance=1)

    def test_a_tiff_of_unread_samples_is_refused_in_words(self) -> None:
        self.project.write({"hill.tif": saved(Image.new("I", (4, 4)), "TIFF")})
        [(_, message)] = self.project.cook(status=1).messages("error")
        self.assertIn("1 signed integer of 32 bits; save it with 8 or 16 bits", message)

    def test_a_photoshop_file_is_an_asset_only_by_a_rule(self) -> None:
        files = {
            f"{mode}-{packed}.psd": photoshop_file(noise(mode), packed)
            for mode in ("L", "P", "RGB", "RGBA", "CMYK")
            for packed in (False, True)
        }
        self.project.write(files)
        self.assertEqual(self.project.cook().counts(), {})
        rule = '[[rule]]\nmatch = "game:/*.psd"\nprocessor = "texture"\n'
        self.project.write({"galley.toml": AS_STORED + rule})
        self.assert_cook_as_pillow_reads(files)

    def test_content_decides_and_not_the_name(self) -> None:
        kinds = ("JPEG", "TGA", "BMP", "WEBP", "TIFF", "DDS")
        files = {f"{kind}.png": saved(noise("RGB"), kind) for kind in kinds}
        self.assert_cook_as_pillow_reads(files | {"png.EXR": saved(noise("RGB"), "PNG")})
        self.assertEqual(self.project.cook().counts(), {"up_to_date": len(kinds) + 1})

    def test_only_tiff_and_openexr_need_the_worker(self) -> None:
        alone = self.project.outside / "galley"
        alone.write_bytes(self.project.program.read_bytes())
        alone.chmod(0o700)
        for library in (b"libtiff.so", b"libOpenEXR"):
            self.assertNotIn(library, alone.read_bytes())
            self.assertIn(library, (paths.bin / "galley-worker").read_bytes())
        self.project.program = alone
        self.project.write({"a.png": saved(noise("L"), "TIFF"), "b.tif": saved(noise("L"), "PNG")})
        ((name, message),) = self.project.cook(status=1).messages("error")
        self.assertEqual(name, "a.png")
        self.assertIn("galley-worker", message)

    def test_a_model_may_embed_any_of_them(self) -> None:
        image = noise("RGB")
        webp = saved(image, "WEBP", lossless=True)
        only_webp = {"extensions": {"EXT_texture_webp": {"source": 0}}}
        self.project.write(
            {
                "tiff.gltf": gltf_with(saved(image, "TIFF"), {"source": 0}),
                "webp.gltf": gltf_with(webp, only_webp, extensionsRequired=["EXT_texture_webp"]),
            }
        )
        self.assertEqual(self.project.cook().counts(), {"cooked": 2})
        cooked = [picture.tobytes() for picture in self.pictures().values()]
        self.assertEqual(cooked, [image.convert("RGBA").tobytes()] * 2)

    def test_nan_and_infinity_are_replaced_with_a_warning(self) -> None:
        values = struct.pack("<4f", 0.2, float("nan"), float("inf"), -float("inf"))
        self.project.write({"a.tif": saved(Image.frombytes("F", (4, 1), values), "TIFF")})
        warnings = [message for _, message in self.project.cook().messages("warning")]
        self.assertIn("the image has NaN or infinity in 9 values, first at pixel (1, 0)", warnings)
        self.assertEqual(self.pictures()["a.tif"].getchannel("R").tobytes(), bytes([51, 0, 255, 0]))

    def test_a_file_cut_short_is_refused_by_its_format(self) -> None:
        kinds = {"TGA": "TGA", "BMP": "BMP", "WEBP": "WebP", "TIFF": "TIFF", "DDS": "DDS"}
        self.project.write({f"{kind}.png": saved(noise("RGB"), kind)[:-40] for kind in kinds})
        errors = dict(self.project.cook(status=1).messages("error"))
        for kind, name in kinds.items():
            self.assertIn(f"the {name} image is truncated", errors[f"{kind}.png"])


if __name__ == "__main__":
    main()
