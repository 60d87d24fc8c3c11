"""`galley report`: its sums against the files of a pack, and its page in Chromium."""

import random
import unittest

from support import chromium
from support.galley import ProjectTest, main

NOISE = random.Random(1).randbytes
PROJECT = """
[[rule]]
match = "game:/**/*.dat"
processor = "raw"

[[rule]]
match = "game:/start.txt"
depends = ["art/**", "music/**"]

[group.art]
match = "game:/art/**"
budget = "1 MiB"
exclude_from = ["server"]

[group.music]
match = "game:/music/**"
"""


class Reported(ProjectTest):
    program = "galley"

    def setUp(self) -> None:
        super().setUp()
        twin = NOISE(20_000)
        self.project.write({
            "galley.toml": PROJECT, "start.txt": "start", "lost.txt": "nobody needs this",
            "art/noise.dat": NOISE(300_000), "art/deep/zeros.dat": bytes(900_000),
            "art/deep/twin.dat": twin, "music/twin.dat": twin, "music/tune.dat": NOISE(100_000)})

    def use_roots(self) -> None:
        self.project.write({"galley.toml": 'roots = ["game:/start.txt"]\n' + PROJECT})


def by(key: str, items: list[dict]) -> dict[str, dict]:
    return {item[key].removeprefix("assets:/Game/"): item for item in items}


class Sums(Reported):
    def test_they_add_up_to_the_bundles_on_the_disk(self) -> None:
        self.project.run("pack")
        packed = self.project.root / "packed" / "desktop-client"
        on_disk = sum(file.stat().st_size for file in packed.rglob("*.bundle"))
        ours = self.project.run("report").json
        theirs = self.project.run("report", "--from", packed, cwd=self.project.outside).json
        for report in (ours, theirs):
            self.assertEqual((report["total"]["packed"], report["total"]["size"]),
                             (on_disk, 1_320_022))
            self.assertEqual(report["catalog_size"], (packed / "galley.catalog").stat().st_size)
            for part in ("groups", "types", "assets"):
                self.assertEqual(sum(each["packed"] for each in report[part]), on_disk, part)
            folders = by("name", report["folders"])
            self.assertEqual((folders["game:/"]["packed"], folders["game:/art/"]["size"],
                              folders["game:/art/deep/"]["assets"]), (on_disk, 1_220_000, 2))
            assets = by("address", report["assets"])
            self.assertAlmostEqual(assets["art/noise.dat"]["packed"], 300_000, delta=1000)
            self.assertLess(assets["art/deep/zeros.dat"]["packed"], 1000)
            self.assertEqual(report["duplicates"], [{"size": 20_000, "addresses": [
                "assets:/Game/art/deep/twin.dat", "assets:/Game/music/twin.dat"]}])
        self.assertEqual(by("name", ours["groups"])["art"]["budget"], 1 << 20)

    def test_there_is_a_report_when_a_budget_has_stopped_the_pack(self) -> None:
        self.project.run("pack")
        self.project.write({"art/huge.dat": NOISE(1 << 20)})
        self.project.run("pack", status=1)
        self.assertEqual(self.project.run("report")["not_yet_packed"], 1)
        text = self.project.text("report").out
        self.assertRegex(text, r"art .* 31\d[.\d]* KiB over its budget of 1 MiB")
        self.assertRegex(text, r"packed\n  assets:/Game/art/huge\.dat +RAW")

    def test_unreferenced_means_unreached_once_there_are_roots(self) -> None:
        def unreferenced() -> dict[str, bool]:
            self.project.cook()
            found = self.project.run("report")["unreferenced"]
            return {each["source"]: each["ships"] for each in found}

        self.assertEqual(unreferenced(), {"game:/lost.txt": True, "game:/start.txt": True})
        self.use_roots()
        self.assertEqual(unreferenced(), {"game:/lost.txt": False})

    def test_a_variant_lists_what_it_leaves_out(self) -> None:
        self.project.cook("--variant", "server")
        report = self.project.run("report", "--variant", "server")
        self.assertEqual([(each["assets"], each["size"]) for each in report["left_out"]],
                         [(3, 1_220_000)])
        self.assertEqual(report["total"]["size"], 120_022)

    def test_it_says_what_to_do_first_and_replaces_only_a_report(self) -> None:
        self.assertIn("galley cook", self.project.text("report", status=2).err)
        self.project.cook()
        for _ in range(2):
            self.project.text("report", "--html", "../sizes.html")
        self.assertIn("no report", self.project.text("report", "--html", "lost.txt", status=2).err)
        self.assertEqual((self.project.root / "lost.txt").read_text(), "nobody needs this")


@unittest.skipUnless(chromium.PROGRAM, "chromium is not installed")
class Page(Reported):
    def test_the_map_search_and_names_that_hold_markup(self) -> None:
        markup = "<img src=x onerror=alert(1)>&amp;<!--<script></script>\"'.dat"
        self.use_roots()
        self.project.write({f"music/{markup}": NOISE(50_000)})
        self.project.run("pack")
        page = self.project.outside / "sizes.html"
        assets = by("address", self.project.run("report", "--html", page)["assets"])
        browser = self.enterContext(chromium.Browser())
        browser.open(page)

        def tile(name: str) -> dict:
            return next(box for box in browser.boxes("#map div") if box["text"].startswith(name))

        def area(name: str) -> float:
            return tile(name)["width"] * tile(name)["height"]

        def listed() -> list[str]:
            rows = browser.texts("#assets td:first-child")
            return [text.removeprefix("assets:/Game/") for text in rows]

        self.assertEqual(sorted(listed()), sorted(assets))
        self.assertIn(f"music/{markup}", listed())
        self.assertAlmostEqual(area("art") / area("music"), 320 / 150, delta=0.05)
        browser.point(tile("noise.dat"))
        self.assertIn("Ships for assets:/Game/start.txt", browser.texts("#detail")[0])

        browser.click(tile("music"))
        self.assertEqual(browser.texts("#trail button"), ["All", "game:", "music"])
        self.assertEqual(listed(), ["music/tune.dat", f"music/{markup}", "music/twin.dat"])
        browser.click(browser.boxes("#trail button")[0])
        browser.click(browser.boxes("#search")[0])
        browser.type("<IMG raw")
        self.assertEqual(listed(), [f"music/{markup}"])
        self.assertEqual(len(browser.boxes("#map .leaf")), 1)

        self.assertEqual((len(browser.boxes("img")), len(browser.boxes("script"))), (0, 2))
        self.assertEqual(browser.reported("Runtime.exceptionThrown"), [])
        requests = browser.reported("Network.requestWillBeSent")
        self.assertEqual([each["request"]["url"] for each in requests], [page.as_uri()])

    def test_assets_too_small_for_a_tile_still_fill_the_map(self) -> None:
        self.project.write({f"crumbs/{n}.dat": NOISE(500) for n in range(400)})
        self.project.run("pack")
        page = self.project.outside / "sizes.html"
        self.project.run("report", "--html", page)
        browser = self.enterContext(chromium.Browser(400, 400))
        browser.open(page)
        tiles = {box["text"].split()[0]: box for box in browser.boxes("#map div") if box["text"]}
        self.assertIn("400 small ones", tiles["400"]["text"])
        self.assertGreater(tiles["400"]["width"], tiles["crumbs"]["width"] - 8)
        self.assertGreater(tiles["400"]["height"], tiles["crumbs"]["height"] - 24)


if __name__ == "__main__":
    main()
