"""A scratch project for the real program, with short ways to cook and export textures."""

import base64
import io
import json
import shutil
from typing import Any

from PIL import Image

from support.galley import ProjectTest
from support.pictures import Pixel, read_exr, saved


def model_with(image: bytes, node: str = "Crate") -> str:
    """A glTF file that embeds `image` as its base colour, named Wood."""

    def uri(content: bytes) -> str:
        return "data:application/octet-stream;base64," + base64.b64encode(content).decode()

    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 36, "uri": uri(bytes(36))}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "images": [{"name": "Wood", "uri": uri(image)}],
        "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "nodes": [{"mesh": 0, "name": node}],
    }
    return json.dumps(model)


class TextureTest(ProjectTest):
    program = "galley"
    target = "desktop"

    def require_astcenc(self) -> str:
        return shutil.which("astcenc") or self.skipTest("astcenc is not installed")

    def add(self, name: str, source: Image.Image | bytes, **settings: object) -> None:
        """Writes a source, and a sidecar with keys of the section `texture`."""
        sidecar = "".join(f"texture.{key} = {json.dumps(v)}\n" for key, v in settings.items())
        content = source if isinstance(source, bytes) else saved(source)
        self.project.write({name: content, f"{name}.metadata": sidecar})

    def cook(self, **options: Any):
        return self.project.cook("--target", self.target, **options)

    def inspect(self, name: str) -> dict[str, Any]:
        return self.project.run("inspect", name, "--target", self.target).json

    def export(self, name: str, extension: str, **part: int) -> bytes:
        file = self.project.outside / f"out.{extension}"
        options = [word for key, index in part.items() for word in (f"--{key}", index)]
        self.project.text("export", name, "-o", file, "--target", self.target, *options)
        return file.read_bytes()

    def picture(self, name: str, **part: int) -> Image.Image:
        return Image.open(io.BytesIO(self.export(name, "png", **part)))

    def floats(self, name: str, **part: int) -> list[list[Pixel]]:
        return read_exr(self.export(name, "exr", **part))

    def assert_near(self, found: Pixel, wanted: Pixel, delta: float) -> None:
        apart = max(abs(a - b) for a, b in zip(found, wanted, strict=True))
        self.assertLessEqual(apart, delta, f"{found} should be {wanted}")
