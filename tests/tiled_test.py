"""The sample game's own types, and its plugin for Tiled maps against Python's reading of them."""

import base64
import gzip
import json
import random
import struct
import zlib
from compression import zstd
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from support.galley import main
from support.samples import HarborTest, picture

PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}
UNPACKERS = {"": bytes, "zlib": zlib.decompress, "gzip": gzip.decompress, "zstd": zstd.decompress}
ENCODINGS = [("", ""), ("csv", ""), *(("base64", packer) for packer in PACKERS)]
LAYERS = {"layer": "tiles", "objectgroup": "objects", "imagelayer": "image", "group": "group"}

SHEET = """<tileset firstgid="1" name="sheet" tilewidth="2" tileheight="2" tilecount="16" columns="4">
<image source="sheet.png" width="8" height="8"/></tileset>"""

EVERYTHING = """<?xml version="1.0" encoding="UTF-8"?>
<map orientation="hexagonal" class="Sea" width="2" height="1" tilewidth="14" tileheight="12"
     hexsidelength="6" staggeraxis="x" staggerindex="even" backgroundcolor="#102030" layers="new">
 <editorsettings><export format="json"/></editorsettings>
 <properties>
  <property name="title" value=" Fähre, &amp; co\\ "/>
  <property name="log">two
lines</property>
  <property name="depth" type="int" value="-7"/>
  <property name="foggy" type="bool" value="true"/>
  <property name="haze" type="color" value="#80ff0000"/>
  <property name="wind" type="class" propertytype="Wind">
   <properties><property name="knots" type="float" value="12.5"/></properties>
  </property>
 </properties>
 <tileset firstgid="1" name="old" tilewidth="2" tileheight="2" margin="1" spacing="1">
  <tileoffset x="-1" y="3"/>
  <image source="sheet.png" width="10" height="7"/>
 </tileset>
 <tileset firstgid="100" source="sets/props.tsx"/>
 <group name="outer" opacity="0.5" offsetx="3.5" tintcolor="#11223344">
  <group name="inner" visible="0">
   <layer name="tiles" width="2" height="1" parallaxx="0.25"><data encoding="csv">6,107</data></layer>
  </group>
  <imagelayer name="sky" repeatx="1"><image source="sheet.png"/></imagelayer>
 </group>
 <objectgroup name="007" draworder="index">
  <object id="1" name="box" type="Wall" x="-1.5" y="2" width="3" height="4" rotation="45"/>
  <object id="2" class="Pool" width="3" height="4" visible="0"><ellipse/></object>
  <object id="3" x="1e2">
   <properties><property name="target" type="object" value="2"/></properties>
   <point/>
  </object>
  <object id="4"><polygon points="0,0 1.5,-2 -3,4"/></object>
  <object id="5"><text wrap="1">Ahoy &lt;there&gt;</text></object>
  <object id="6" gid="2147483748"/>
 </objectgroup>
</map>"""

PROPS = """<tileset name="props" tilewidth="8" tileheight="8" tilecount="2" columns="0">
 <tile id="7" class="Buoy" x="2" y="1" width="4" height="5">
  <image source="../art/buoy.png" width="8" height="8"/>
  <objectgroup><object id="1" x="1" y="2" width="3" height="3"><ellipse/></object></objectgroup>
  <animation><frame tileid="0" duration="50"/><frame tileid="7" duration="75"/></animation>
 </tile>
 <tile id="0"><image source="crate.png"/></tile>
</tileset>"""


def encoded(tiles: list[int], encoding: str, compression: str) -> str:
    if encoding == "csv":
        return ",\n".join(map(str, tiles))
    if encoding == "base64":
        packed = PACKERS[compression](struct.pack(f"<{len(tiles)}I", *tiles))
        return "\n  " + base64.encodebytes(packed).decode()
    return "".join(f'<tile gid="{tile}"/>' if tile else "<tile/>" for tile in tiles)


def data(content: str, encoding: str = "csv", compression: str = "") -> str:
    given = {"encoding": encoding, "compression": compression}
    return f"<data{''.join(f' {k}="{v}"' for k, v in given.items() if v)}>{content}</data>"


def layer(content: str, width: int = 2, height: int = 2) -> str:
    return f'<layer width="{width}" height="{height}">{content}</layer>'


def tmx(body: str, orientation: str = "orthogonal", more: str = "") -> str:
    size = 'width="2" height="2" tilewidth="2" tileheight="2"'
    return f'<map orientation="{orientation}" {size} {more}>\n{SHEET}\n{body}\n</map>'


def noise(count: int) -> list[int]:
    """Tiles of `SHEET` with any flags, and gaps."""
    dice = random.Random(count)
    return [(tile := dice.randrange(17)) and tile | dice.getrandbits(4) << 28 for _ in range(count)]


def decoded_chunks(element: ElementTree.Element) -> list[dict[str, Any]]:
    def tiles(holder: ElementTree.Element) -> list[int]:
        if source.get("encoding") == "csv":
            return [int(tile) for tile in holder.text.split(",")]
        if source.get("encoding") == "base64":
            raw = UNPACKERS[source.get("compression", "")](base64.b64decode(holder.text))
            return [tile for (tile,) in struct.iter_unpack("<I", raw)]
        return [int(tile.get("gid", 0)) for tile in holder]

    if (source := element.find("data")) is None:
        return []
    pairs = [(chunk, chunk) for chunk in source.findall("chunk")] or [(element, source)]
    return [
        {key: int(frame.get(key, 0)) for key in ("x", "y", "width", "height")}
        | {"tiles": tiles(holder)}
        for frame, holder in pairs
    ]


def decoded_object(element: ElementTree.Element) -> dict[str, Any]:
    shape = next((child for child in element if child.tag != "properties"), None)
    points = "" if shape is None else shape.get("points", "")
    return {key: float(element.get(key, 0)) for key in "id gid x y width height rotation".split()} | {
        "name": element.get("name", ""),
        "class": element.get("class", element.get("type", "")),
        "visible": element.get("visible") != "0",
        "shape": ("tile" if element.get("gid") else "rectangle") if shape is None else shape.tag,
        "points": [[float(n) for n in point.split(",")] for point in points.split()],
        "text": element.findtext("text", ""),
    }


def decoded(path: Path) -> dict[str, Any]:
    """What the cooked map must at least say."""
    root = ElementTree.parse(path).getroot()
    return {key: int(root.get(key)) for key in ("width", "height", "tilewidth", "tileheight")} | {
        "orientation": root.get("orientation"),
        "layers": [
            {
                "kind": LAYERS[element.tag],
                "name": element.get("name", ""),
                "chunks": decoded_chunks(element),
                "objects": [decoded_object(each) for each in element.findall("object")],
            }
            for element in root.iter()
            if element.tag in LAYERS
        ],
    }


class Sample(HarborTest):
    def cooked(self, source: str) -> dict[str, Any]:
        self.project.run("export", source, "-o", "../value.json")
        return json.loads((self.project.outside / "value.json").read_text("utf-8"))

    def assert_has(self, found: Any, expected: Any, path: str = "") -> None:
        """Objects may have further keys."""
        if isinstance(expected, dict):
            for key, value in expected.items():
                self.assert_has(found[key], value, f"{path}.{key}")
        elif isinstance(expected, list) and expected and isinstance(expected[0], dict):
            self.assertEqual(len(found), len(expected), path)
            for index, pair in enumerate(zip(found, expected)):
                self.assert_has(*pair, f"{path}[{index}]")
        else:
            self.assertTrue(found == expected, f"{path}: {found!s:.300} is not {expected!s:.300}")

    def assert_is_decoded(self, source: str) -> dict[str, Any]:
        found = self.cooked(source)
        self.assert_has(found, decoded(self.project.root / source), source)
        return found


class Maps(Sample):
    def setUp(self) -> None:
        super().setUp()
        for folder in "Boats", "Props", "Textures", "UI", "Data":
            self.project.remove(folder)
        self.project.write({"sheet.png": picture()})

    def test_the_map_of_the_corpus(self) -> None:
        text = (self.corpus("xml/real") / "Ortho.tmx").read_bytes()
        # An image of the map's name would have its address too.
        self.project.write({"Ortho.tmx": text, "Ortho.png": picture(side=512),
                            "Ortho.png.metadata": "keep_extension = true"})
        self.project.cook("--strict")
        found = self.assert_is_decoded("Ortho.tmx")
        self.assertEqual([len(each["chunks"][0]["tiles"]) for each in found["layers"][:2]], [1026] * 2)
        self.assertEqual(sum(len(each["objects"]) for each in found["layers"]), text.count(b"<object "))
        self.assertEqual(self.project.assets()["Ortho"]["dependencies"],
                         ["assets:/Game/Ortho.png#role/sprite"])

    def test_each_encoding_and_orientation_finite_or_not(self) -> None:
        maps = {}
        for index, how in enumerate(ENCODINGS):
            orientation = ("orthogonal", "isometric", "staggered", "hexagonal")[index % 4]
            layers = (layer(data(encoded(noise(7 * n), *how), *how), 7, n) for n in (1, 2, 3, 40))
            maps[f"finite{index}.tmx"] = tmx("".join(layers), orientation)
            chunks = (
                f'<chunk x="{x}" y="-8" width="4" height="{n}">{encoded(noise(4 * n), *how)}</chunk>'
                for x, n in ((-4, 4), (2_000_000_000, 5))
            )
            maps[f"infinite{index}.tmx"] = tmx(layer(data("".join(chunks), *how)), orientation,
                                               'infinite="1"')
        self.project.write(maps)
        self.project.cook("--strict")
        for name in maps:
            self.assert_is_decoded(name)

    def test_a_million_tiles(self) -> None:
        how = "base64", "zlib"
        self.project.write({"a.tmx": tmx(layer(data(encoded(noise(10**6), *how), *how), 1000, 1000))})
        self.project.cook("--strict")
        self.assert_is_decoded("a.tmx")

    def test_groups_objects_properties_and_tilesets(self) -> None:
        self.project.write({"a.tmx": EVERYTHING, "sets/props.tsx": PROPS,
                            "sets/crate.png": picture(1), "art/buoy.png": picture(2)})
        self.project.cook("--strict")
        sheet, crate, buoy = (f"assets:/Game/{name}#role/sprite"
                              for name in ("sheet", "sets/crate", "art/buoy"))
        self.assertCountEqual(self.project.assets()["a"]["dependencies"], [sheet, crate, buoy])
        found = self.assert_is_decoded("a.tmx")
        self.assertEqual([tuple(each.values()) for each in found["properties"]], [
            ("title", "string", " Fähre, & co\\ ", 0), ("log", "string", "two\nlines", 0),
            ("depth", "int", "-7", -7), ("foggy", "bool", "true", 1),
            ("haze", "color", "#80ff0000", 0x80FF0000), ("wind.knots", "float", "12.5", 12.5)])
        self.assert_has(found, {
            "class": "Sea", "hexsidelength": 6, "staggeraxis": "x", "staggerindex": "even",
            "background": 0xFF102030,
            "tilesets": [
                {"firstgid": 1, "columns": 3, "tilecount": 6, "offset": [-1, 3],
                 "image": {"texture": sheet, "width": 10, "height": 7}},
                {"firstgid": 100, "name": "props", "image": {"texture": ""}, "tiles": [
                    {"id": 0, "image": {"texture": crate}},
                    {"id": 7, "class": "Buoy", "x": 2, "y": 1, "width": 4, "height": 5,
                     "image": {"texture": buoy}, "colliders": [{"shape": "ellipse", "y": 2}],
                     "animation": [{"tileid": 0, "duration": 50}, {"tileid": 7, "duration": 75}]}]}],
            "layers": [
                {"group": None, "opacity": 0.5, "offsetx": 3.5, "tint": 0x11223344},
                {"group": 0, "visible": False, "tint": 0xFFFFFFFF},
                {"group": 1, "parallaxx": 0.25, "parallaxy": 1},
                {"group": 0, "repeatx": True, "image": {"texture": sheet}},
                {"group": None, "draworder": "index"}]})
        self.assert_has(found["layers"][4]["objects"][2]["properties"], [{"name": "target", "number": 2}])

    def assert_points_at(self, diagnostic: dict[str, Any], marked: str, said: str) -> None:
        """`marked` is the file's text, with `^` at the place."""
        lines = marked[: marked.index("^")].split("\n")
        self.assertIn(said, diagnostic["message"])
        self.assertEqual((diagnostic["line"], diagnostic["column"]), (len(lines), len(lines[-1]) + 1))

    def test_a_bad_map_is_refused_at_its_mistake(self) -> None:
        def packed(tiles: list[int], compression: str, cut: int = 0) -> str:
            text = encoded(tiles, "base64", compression).strip()
            return tmx(layer("^" + data(text[: len(text) - cut], "base64", compression)))

        def holding(text: str) -> str:
            return tmx(f"<objectgroup>{text}</objectgroup>")

        def having(text: str) -> str:
            return tmx(f'<properties><property name="a" {text}/></properties>')

        cases = [
            ("^<tileset/>", "expected <map>, not <tileset>"),
            ('^<map width="1"/>', "<map> needs 'orientation'"),
            (tmx("", "^round"), '"hexagonal"'),
            (tmx('<layer opacity="^2"/>'), "from 0 to 1"),
            (tmx(layer(data("1")).replace('"2"', '"^-2"', 1)), "'width'"),
            (tmx("^" + layer("")), "needs <data>"),
            (tmx(layer("^" + data("1,2,3"))), "expected 4 tiles, not 3"),
            (tmx(layer("^" + data("<tile/>" * 5, ""))), "expected 4 tiles, not 5"),
            (tmx(layer(data("\n1,2,\n3,^x"))), "a tile's number"),
            (tmx(layer(data("1,2,3,^4294967296"))), "32 bits"),
            (tmx(layer(data("1,2\n ^3,4"))), "a comma"),
            (tmx(layer("^" + data("1,2,17,4"))), "no tileset has the tile 17, which is at 0,1"),
            (tmx(layer(data("\n AAAA^*AAA", "base64"))), "not base64"),
            (tmx(layer("^" + data("", "hex"))), "'hex'"),
            (tmx(layer("^" + data("AAAA", "base64", "lzma"))), "'lzma'"),
            *((packed(tiles, each, cut), "not of 4 tiles")
              for each in PACKERS for tiles, cut in (([1] * 3, 0), ([1] * 10**5, 0), ([1] * 4, 4))),
            (tmx("^" + layer(data("1"), 2**32 - 1, 2**32 - 1)), "tiled.max_tiles"),
            (tmx("^" + layer(data("1"), 65536, 65536)), "tiled.max_tiles"),
            (tmx(layer("^" + data("1,2,3,4")), more='infinite="1"'), "in chunks"),
            (tmx('^<tileset firstgid="1"/>'), "'firstgid' must be above"),
            (tmx('<tileset firstgid="20" source="^gone.tsx"/>'), "gone.tsx"),
            (tmx('<tileset firstgid="20" source="^../../out.tsx"/>'), "outside"),
            (tmx('<tileset firstgid="20" source="^a.tsj"/>'), "JSON"),
            (tmx('<imagelayer>^<image format="png"><data/></image></imagelayer>'), "embedded"),
            (tmx('<imagelayer><image source="^gone.png"/></imagelayer>'), "gone.png"),
            (tmx('<group tintcolor="^#12345"/>'), "#RRGGBB"),
            (holding('<object template="^a.tx"/>'), "templates"),
            (holding('^<object gid="99"/>'), "the tile 99"),
            (holding("<object>^<star/></object>"), "<star>"),
            (holding('<object><polygon points="^0,0 1;2"/></object>'), "point 2"),
            (having('type="int" value="^1.5"'), "an integer"),
            (having('type="^list"'), "'list'"),
        ]
        self.project.write({f"{n}.tmx": text.replace("^", "") for n, (text, _) in enumerate(cases)})
        found = self.project.cook(status=1)["diagnostics"]
        for number, (text, said) in enumerate(cases):
            with self.subTest(number=number, said=said):
                [error] = [each for each in found if each["file"] == f"{number}.tmx"]
                self.assertEqual(error["severity"], "error")
                self.assert_points_at(error, text, said)

    def test_the_limit_is_a_setting_and_counts_all_layers(self) -> None:
        self.project.write({"a.tmx": tmx(layer(data("1,2,3,4")) * 2),
                            "a.tmx.metadata": "tiled.max_tiles = 7"})
        self.assertIn("tiled.max_tiles = 7", self.project.cook(status=1).err)
        self.project.write({"a.tmx.metadata": "tiled.max_tiles = 8"})
        self.project.cook("--strict")

    def test_a_mistake_in_a_tileset_is_shown_there(self) -> None:
        marked = tmx('<tileset firstgid="20" source="^sets/props.tsx"/>')
        self.project.write({"a.tmx": marked.replace("^", ""), "art/buoy.png": picture(),
                            "sets/crate.png": picture()})
        for old, new, said in [
            ('x="2"', 'x="^two"', "'x'"),
            ("crate.png", "^gone.png", "there is no gone.png"),
            ("</animation>", "^</frames>", "frames"),
            ('<frame tileid="0"', '^<frame tileid="3"', "tile 3"),
        ]:
            with self.subTest(said):
                text = PROPS.replace(old, new)
                self.project.write({"sets/props.tsx": text.replace("^", "")})
                found = {each["file"]: each for each in self.project.cook(status=1)["diagnostics"]}
                self.assert_points_at(found["sets/props.tsx"], text, said)
                self.assert_points_at(found["a.tmx"], marked, "sets/props.tsx")

    def test_what_is_mended_or_ignored_is_a_warning(self) -> None:
        for new, said in ('"^Sheet.PNG"', "using sheet.png"), ('"sheet.png" trans="^ff00ff"', "alpha"):
            text = tmx("").replace('"sheet.png"', new)
            self.project.write({"a.tmx": text.replace("^", "")})
            [warning] = self.project.cook()["diagnostics"]
            self.assert_points_at(warning, text, said)


class Editing(Sample):
    with_scenes = True

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.project.root / name).read_text()
        self.assertIn(old, text)
        self.project.write({name: text.replace(old, new)})

    def assert_cooks_only(self, source: str) -> None:
        actions = self.project.cook("--strict", "--explain")["actions"]
        self.assertEqual({each["source"] for each in actions if each["outcome"] == "cooked"},
                         {f"game:/{source}"})
        self.assert_equals_clean_cook(source)

    def test_each_edit_cooks_what_it_must_and_equals_a_clean_cook(self) -> None:
        self.project.cook("--strict")
        self.assert_is_decoded("Maps/bay.tmx")

        self.edit("Maps/bay.tmx", "3,5,5,5,", "3,5,5,2,")
        self.assert_cooks_only("Maps/bay.tmx")
        self.assert_is_decoded("Maps/bay.tmx")

        self.edit("Maps/coast.tsx", 'type="water"', 'type="brine"')
        self.assert_cooks_only("Maps/bay.tmx")
        self.assertEqual(self.cooked("Maps/bay.tmx")["tilesets"][0]["tiles"][0]["class"], "brine")

        self.project.write({"Maps/coast.png": picture(side=80)})
        self.assert_cooks_only("Maps/coast.png")

        self.edit("Data/tides.data", "3.5", "4.25")
        self.assert_cooks_only("Data/tides.data")
        self.assertEqual(self.cooked("Data/tides.data")["range"], 4.25)

        self.edit("Scenes/dock.level", 'period="6"', 'period="9"')
        self.assert_cooks_only("Scenes/dock.level")

    def test_a_file_of_the_maps_goes_and_comes_back(self) -> None:
        self.project.cook("--strict")
        whole = self.project.tree()
        for name in "Maps/coast.tsx", "Maps/coast.png":
            content = (self.project.root / name).read_bytes()
            self.project.remove(name)
            self.assertIn(Path(name).name, self.project.cook(status=1).err)
            self.assertNotIn("Maps/bay", self.project.assets())
            self.assert_equals_clean_cook(name)
            self.project.write({name: content})
            self.project.cook("--strict")
            self.assertTrue(self.project.tree() == whole)

    def test_the_games_types_check_their_documents(self) -> None:
        self.edit("Scenes/dock.level", 'side="starboard"', 'side="starbord"')
        self.edit("Data/tides.data", "3.5", "35")
        said = dict(self.project.cook(status=1).messages("error"))
        self.assertIn('did you mean "starboard"', said["Scenes/dock.level"])
        self.assertIn("from 0 to 20", said["Data/tides.data"])


if __name__ == "__main__":
    main()
