""".data documents, of the types in testbed/game_types.h."""

import json

from support.galley import ProjectTest, main
from support.samples import picture

VOYAGE = {
    "json": """\
// the night crossing
{"$schema": "data.schema.json", "type": "Voyage", "title": "no", "by_night": true, "hands": 12,
 "fare": 0.1, "weather": "stormy", "start": [1, 2.5, -3], "seed": -7, "motor": {"horsepower": 200},
 "stops": [{"port": "Århus, north", "flag": "art/flag.png"}, {}],
 "map": "game:/art/map.png#role/normal",
 "extras": ["art/flag.png#role/data", "assets:/Game/glow", "art/map.png"]}
""",
    "toml": """\
type = "Trip"
title = "no"
by_night = true
crew = 12
fare = 0.1
weather = "stormy"
start = [1, 2.5, -3]
seed = -7
map = 'game:/art/map.png#role/normal'
extras = ['art/flag.png#role/data', "assets:/Game/glow", '''art/map.png''']
motor = { _version = 2, kilowatts = 150 }
[[stops]]
port = "Århus, north"
flag = "art/flag.png"
[[stops]]
""",
    "yaml": """\
_type: Voyage
title: no
by_night: true
crew: 0xC
fare: .1
weather: stormy
start: [1, 2.5, -3]
seed: -7
motor: {_version: 2, kilowatts: 150}
stops:
  - port: Århus, north
    flag: &flag art/flag.png # the red one
  - {}
map: game:/art/map.png#role/normal
extras: ['art/flag.png#role/data', assets:/Game/glow, art/map.png]
""",
    "xml": """\
<Voyage xmlns:xsi="urn:x" title="no" by_night="true" crew="12" fare="0.1" weather="stormy"
        start="1,2.5,-3" seed="-7" map = "game:/art/map.png#role/normal"
        extras='art/fl&#97;g.png#role/data,assets:/Game/glow,
                art/map.png'>
  <motor _version="2" kilowatts="150"/>
  <stops><Item port="Århus, north"><flag>art/flag.png</flag></Item><Item/></stops>
</Voyage>
""",
}
SOURCES = {f"{syntax}.data": text for syntax, text in VOYAGE.items()}


class Data(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.write(dict.fromkeys(["art/flag.png", "art/map.png", "glow.png"], picture()))

    def value(self, name: str) -> dict:
        return self.project.run("inspect", name)["value"]

    def test_four_syntaxes_give_the_same_bytes(self):
        saved = {
            f"wide-{name}": text.replace("\n", "\r\n").encode("utf-16")
            for name, text in SOURCES.items()
        }
        named = VOYAGE["xml"].replace("<Voyage", '<Data type="Voyage"').replace("/Voyage", "/Data")
        self.project.write(SOURCES | saved | {"named.data": named})
        self.assertEqual(self.project.cook()["diagnostics"], [])
        cooked = [asset for asset in self.project.assets().values() if asset["type"] == "DAT"]
        self.assertEqual([asset["hash"] for asset in cooked], [cooked[0]["hash"]] * 9)

        flag, chart, glow = "assets:/Game/art/flag", "assets:/Game/art/map", "assets:/Game/glow"
        wanted = {
            "title": "no", "by_night": True, "crew": 12, "fare": 0.1, "weather": "stormy",
            "start": [1, 2.5, -3], "seed": -7, "motor": {"_version": 2, "kilowatts": 150},
            "stops": [{"port": "Århus, north", "flag": flag}, {"port": "", "flag": ""}],
            "map": f"{chart}#role/normal", "extras": [f"{flag}#role/data", glow, chart],
            "ship": None,
        }
        self.assertEqual(self.value("yaml.data"), wanted)
        self.assertCountEqual(cooked[0]["dependencies"], [flag, wanted["map"], *wanted["extras"]])

    def test_an_export_is_canonical_and_cooks_to_the_same_bytes(self):
        self.project.write(SOURCES | {"lamp.data": '<Beacon type="flashing"/>'})
        self.project.cook()
        for name in ("xml", "lamp"):
            self.project.run("export", f"{name}.data", "-o", f"{name}-copy.data")
            self.project.run("fmt", "--check", f"{name}-copy.data")
            self.project.cook()
            self.assertEqual(self.project.payload(f"{name}-copy"), self.project.payload(name))
        self.project.write({"far.data": "type: Voyage\nfare: .inf"})
        self.project.cook()
        run = self.project.text("export", "far.data", "-o", "a.json", status=2)
        self.assertIn("'fare' is infinite", run.err)

    def test_a_default_reference_is_an_edge_too(self):
        self.project.write({"a.data": "type: Beacon", "b.data": "_type: Beacon\ntype: dim\nglow:"})
        self.project.cook()
        assets = self.project.assets()
        self.assertEqual(assets["a"]["dependencies"], ["assets:/Game/glow"])
        self.assertEqual(assets["b"]["dependencies"], [])
        self.assertEqual(self.value("b.data"), {"type": "dim", "glow": ""})

    def test_a_path_from_windows_is_mended_with_a_warning(self):
        text = r"<Voyage map='ART\Map.PNG' extras='C#/a#1.png#role/data'/>"
        self.project.write({"C#/a#1.png": picture(), "a.data": text})
        [warning] = self.project.cook()["diagnostics"]
        self.assertEqual((warning["severity"], warning["column"]), ("warning", 14))
        value = self.value("a.data")
        self.assertEqual(value["map"], "assets:/Game/art/map")
        self.assertEqual(value["extras"], ["assets:/Game/C%23/a%231#role/data"])

    def test_each_mistake_is_named_in_its_place(self):
        cases = {
            '{"type": "Voyge"}': "1:10: error: unknown type 'Voyge'; did you mean 'Voyage'?",
            "\n<voyage/>": "2:1: error: unknown type 'voyage'; did you mean 'Voyage'?",
            "type: flashing": "name the type with '_type'",
            "Type = 'Voyage'": "1:1: error: the document names no type; did you mean 'type'",
            "[1]": "1:1: error: the document needs a key 'type'",
            "type: Voyage\ncrow: 3": "2:1: error: unknown key 'crow'; did you mean 'crew'?",
            "<Voyage\n  crew='many'/>": "2:9: error: 'crew' must be an integer from 1 to 40",
            "type='Voyage'\nweather='stromy'": 'did you mean "stormy"?',
            "type: Voyage\nby_night: yes": "2:11: error: 'by_night' must be true or false",
            "type: Voyage\nship: Ada": "2:7: error: only a prefab or a level has objects",
            "<Voyage extras='glow.png, art/mop.png'/>": (
                "1:27: error: game:/art/mop.png does not exist; did you mean game:/art/map.png?"
            ),
            "type: Voyage\nmap: notes.txt": "2:6: error: assets:/Game/notes.txt has the type RAW",
            "type: Voyage\nmap: assets:/Game/nothing": "2:6: error: no asset has the address",
            "type: Voyage\nmap: ../../x.png": "2:6: error: '../../x.png' leads outside",
            r'{"type": "Voyage", "map": "art\flag.png"}': "'\\' starts an escape",
            "<Voyage\n<<<<<<< HEAD\n/>": "2:1: error: merge conflict marker",
            "{type: Voyage}": "this is read as JSON; data.syntax can change that",
            "\x01\x02 packed files": 'set processor = "raw"',
        }
        self.project.write({"notes.txt": "words"})
        for text, message in cases.items():
            with self.subTest(text):
                self.project.write({"a.data": text})
                errors = self.project.text("cook", status=1).err
                self.assertIn("a.data:", errors)
                self.assertIn(message, errors)

    def test_a_setting_decides_the_syntax(self):
        self.project.write({"a.data": "{type: Voyage, crew: 2}"})
        self.project.write({"a.data.metadata": "data.syntax = 'yaml'"})
        self.project.cook()
        self.assertEqual(self.value("a.data")["crew"], 2)

    def test_it_cooks_again_when_its_type_comes_or_changes(self):
        self.project.write({"a.data": "<Buoy mass='3'/>"})
        for fields, value in enumerate([None, {"mass": 3}, {"mass": 3, "height": 1}]):
            self.project.env["TESTBED_BUOY_FIELDS"] = str(fields)
            self.project.cook(status=0 if value else 1)
            if value:
                self.assertEqual(self.value("a.data"), value)

    def test_mv_changes_nothing_but_the_paths(self):
        self.project.write(SOURCES)
        self.project.run("mv", "art", "pictures")
        for name, text in SOURCES.items():
            wanted = text.replace("art/", "pictures/").replace("&#97;", "a").replace("'''", "'")
            self.assertEqual((self.project.root / name).read_text("utf-8"), wanted)

    def test_mv_spells_any_name_in_every_syntax(self):
        more = {
            "alias.data": "type: Voyage\nmap: &m art/map.png\nextras:\n- *m\n- art/flag.png",
            "items.data": '<Voyage><extras><Item value="art/map.png"/>'
            "<Item>art/flag.png</Item></extras></Voyage>",
            "text.data": "<Voyage><extras>art/map.png, art/flag.png</extras></Voyage>",
        }
        self.project.write(SOURCES | more)
        folder = "art"
        for new in ("Tom's, & <Ada's>", 'a "b" = [é] #1', " - {x} ", "plain"):
            self.assertEqual(self.project.run("mv", folder, new)["diagnostics"], [])
            self.assertEqual(self.project.cook()["diagnostics"], [], new)
            chart = f"assets:/Game/{new.replace('#', '%23')}/map"
            for name in SOURCES | more:
                self.assertIn(chart, self.value(name)["extras"], name)
            self.assertEqual(len({self.project.payload(syntax) for syntax in VOYAGE}), 1)
            folder = new

    def test_a_document_that_moves_keeps_its_references(self):
        self.project.write({"a.data": json.dumps({"type": "Voyage", "map": "art/map.png"})})
        self.project.run("mv", "a.data", "trips/a.data")
        self.assertIn('"../art/map.png"', (self.project.root / "trips/a.data").read_text("utf-8"))


if __name__ == "__main__":
    main()
