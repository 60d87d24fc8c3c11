"""ASTC, and astcenc as an input of the assets that use it."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from PIL import Image
from support.galley import main
from support.pictures import float_image, painting, psnr, saved
from support.textures import TextureTest, model_with


class Astc(TextureTest):
    target = "mobile"

    def install(self, script: str) -> None:
        """Makes `script` the astcenc that is found first. It notes each start."""
        folder = self.project.outside / "bin"
        folder.mkdir(exist_ok=True)
        (folder / "astcenc").write_text(f'#!/bin/sh\necho astcenc >> "$TESTBED_LOG"\n{script}\n')
        (folder / "astcenc").chmod(0o755)
        self.project.env["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"

    def install_real(self, comment: str = "") -> None:
        self.install(f'exec {shlex.quote(self.require_astcenc())} "$@" # {comment}')

    def test_mobile_chooses_astc_by_role_and_it_looks_like_the_source(self) -> None:
        self.require_astcenc()
        source = painting(48, 32)
        wanted = {"wall": "astc6x6", "wall_normal": "astc4x4", "wall_orm": "astc4x4"}
        wanted |= {"wall_mask": "astc6x6", "wall_height": "r8", "wall_lut": "rgba8"}
        for name in wanted:
            self.add(f"{name}.png", source)
        self.add("kept.png", source, compression="bc")
        self.add("sky.dds", float_image(16, 16, lambda x, y: (x, y, 1, 1)))
        self.cook()
        for name, form in (wanted | {"kept": "bc7"}).items():
            self.assertEqual(self.inspect(f"{name}.png")["format"], form, name)
        self.assertEqual(self.inspect("sky.dds")["format"], "rgba16f")
        cooked = self.picture("wall_orm.png")
        self.assertEqual(cooked.getchannel("A").getextrema(), (255, 255))
        found = psnr(cooked.convert("RGB"), source)
        self.assertGreater(found, 28)
        self.assertAlmostEqual(self.inspect("wall_orm.png")["psnr"], found, delta=0.01)

    def test_blocks_are_what_astcenc_makes_of_each_mip_alone(self) -> None:
        program = self.require_astcenc()
        source = painting(500, 270, True)  # more than one sheet in 4x4
        self.add("plain.png", source, role="data", format="rgba8")
        for size in ("4x4", "6x6", "8x8"):
            self.add(f"{size}.png", source, role="data", format=f"astc{size}", quality="fast")
        self.cook()
        picture, blocks = (self.project.outside / name for name in ("mip.png", "mip.astc"))
        for size, mip in (("4x4", 0), ("4x4", 2), ("6x6", 1), ("6x6", 8), ("8x8", 3)):
            self.picture("plain.png", mip=mip).save(picture)
            subprocess.run([program, "-cl", picture, blocks, size, "-fast", "-silent"], check=True)
            theirs = blocks.read_bytes()[16:]
            ours = self.export(f"{size}.png", "ktx2", mip=mip)
            self.assertTrue(ours.endswith(theirs), (size, mip))

    def test_a_rebuilt_astcenc_cooks_its_assets_and_an_idle_cook_never_starts_it(self) -> None:
        self.install_real()
        self.add("$(touch x); 'wall'.png", painting(16, 16))
        self.add("hero.png", painting(16, 16), role="sprite")
        self.assertEqual(self.cook().counts(), {"cooked": 2})
        self.assertEqual(self.project.runs(), ["astcenc"])
        self.assertEqual(self.cook().counts(), {"up_to_date": 2})
        self.project.remove("cooked")
        self.assertEqual(self.cook().counts(), {"restored": 2})
        self.assertEqual(self.project.runs(), [])

        self.install_real("rebuilt")
        self.assertEqual(self.cook().counts(), {"cooked": 1, "up_to_date": 1})
        self.assertEqual(self.project.runs(), ["astcenc"])
        why = self.project.text("why", "$(touch x); 'wall'.png", "--target", "mobile")
        self.assertIn("the program astcenc, which it runs, changed", why.out)

    def test_a_rebuilt_library_of_astcenc_cooks_its_assets(self) -> None:
        loaded = subprocess.run(["ldd", self.require_astcenc()], capture_output=True, text=True)
        if not (found := re.search(r"(libastcenc\S*) => (\S+)", loaded.stdout)):
            self.skipTest("this astcenc has no library")
        self.add("wall.png", painting(16, 16))
        self.cook()
        library = self.project.outside / "my (own) libraries" / found[1]
        library.parent.mkdir()
        self.project.env["LD_LIBRARY_PATH"] = str(library.parent)
        for suffix, outcome in ((b"", "up_to_date"), (b"rebuilt", "cooked")):
            library.write_bytes(Path(found[2]).read_bytes() + suffix)
            self.assertEqual(self.cook().counts(), {outcome: 1})

    def test_no_block_of_an_atlas_spans_two_sprites(self) -> None:
        self.require_astcenc()
        colors = {"a": (255, 0, 0, 255), "b": (0, 0, 255, 255), "c": (0, 255, 0, 255)}
        for size, (name, color) in enumerate(colors.items(), 13):
            self.add(f"{name}.png", Image.new("RGBA", (size, 10), color), role="sprite")
        for form in ("auto", "astc4x4", "astc8x8"):
            self.add("all.atlas", b"sprites = '*.png'", role="color", format=form)
            self.cook()
            texture = self.inspect("assets:/Game/all#texture")
            self.assertEqual(texture["format"], form.replace("auto", "astc6x6"))
            for mip in range(3):
                sheet = self.picture("all.atlas", mip=mip)
                for sprite in self.inspect("all.atlas")["sprites"]:
                    x, y, width, height = (sprite[key] for key in ("x", "y", "width", "height"))
                    box = (x - 2, y - 2, x + width + 2, y + height + 2)
                    for _, color in sheet.crop([edge >> mip for edge in box]).getcolors():
                        self.assert_near(color, colors[sprite["name"]], 1)

    def test_a_changed_model_does_not_encode_its_images_again(self) -> None:
        self.install_real()
        for name, runs in (("first", ["astcenc"]), ("second", [])):
            self.project.write({"crate.gltf": model_with(saved(painting(16, 16)), name)})
            self.assertEqual(self.cook().counts(), {"cooked": 1})
            self.assertEqual(self.project.runs(), runs)

    def test_a_missing_astcenc_fails_its_assets_and_says_how_to_get_it(self) -> None:
        self.project.env["PATH"] = "."  # the project's own files are never run
        self.project.write({"astcenc": "#!/bin/sh\n"})
        (self.project.root / "astcenc").chmod(0o755)
        self.add("wall.png", painting(16, 16))
        self.add("hero.png", painting(16, 16), role="sprite")
        run = self.cook(status=1)
        self.assertEqual(run.counts(), {"cooked": 1, "failed": 1})
        self.assertIn("install the package astcenc", run.err + run.out)

    def test_a_broken_astcenc_is_reported_and_leaves_nothing_behind(self) -> None:
        scratch = self.project.outside / "scratch"
        scratch.mkdir()
        self.project.env["TMPDIR"] = str(scratch)
        self.project.write({"galley.toml": "[limits]\naction_seconds = 2\n"})
        self.add("wall.png", painting(16, 16))
        for script, words in (
            ("echo out of luck; exit 3", "out of luck"),
            ("kill -TERM $$", "SIGTERM"),
            ("exit 0", "wrote no output"),
            ('echo junk > "$3"', "not the one it was asked for"),
            ("exec sleep 600", "did not finish in 2 s (limits.action_seconds)"),
        ):
            self.install(script)
            run = self.cook(status=1)
            self.assertIn(words, run.err + run.out)
            self.assertEqual(list(scratch.iterdir()), [])

    def test_astc_sources_pass_through_or_are_converted(self) -> None:
        self.require_astcenc()
        self.add("wall.png", painting(16, 16))
        self.cook()
        file, picture = self.export("wall.png", "ktx2"), self.picture("wall.png").tobytes()
        refusal = self.project.text("export", "wall.png", "-oa.dds", "--target=mobile", status=2)
        self.assertIn("cannot hold ASTC", refusal.err)
        self.target = "desktop"
        self.add("kept.ktx2", file)
        self.add("plain.ktx2", file, format="rgba8")
        self.assertEqual([name for name, _ in self.cook().messages("warning")], ["kept.ktx2"])
        self.assertEqual(self.export("kept.ktx2", "ktx2"), file)
        self.assertEqual(self.picture("plain.ktx2").tobytes(), picture)

    def test_premultiplied_astc_is_divided_by_its_alpha_when_it_is_converted(self) -> None:
        self.require_astcenc()
        glass = (200, 120, 40, 128)
        source = Image.new("RGBA", (12, 12), glass)
        self.add("glass.png", source, alpha="premultiply", format="astc4x4")
        self.cook()
        file = self.export("glass.png", "ktx2")
        self.add("straight.ktx2", file, format="rgba8")
        self.cook()
        self.assert_near(self.picture("straight.ktx2").getpixel((5, 5)), glass, 2)

    def test_neither_fma_nor_isolation_changes_the_bytes(self) -> None:
        self.require_astcenc()
        for size in ("4x4", "6x6", "8x8"):
            self.add(f"{size}.png", painting(72, 36, True), format=f"astc{size}")
        self.project.cook("--isolate")
        self.project.env["GLIBC_TUNABLES"] = "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2,-AVX512F"
        self.assert_equals_clean_cook()


if __name__ == "__main__":
    main()
