"""Material graphs, as a user cooks them. Each error by itself is in graph_test.cpp."""

import copy
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from support.galley import ProjectTest, main
from support.graph_reference import FIXTURES, KINDS
from support.samples import picture

MANUAL = (Path(__file__).parent.parent / "docs/material-graphs.md").read_text("utf-8")
DECK = json.loads(MANUAL.split("```json")[1].split("```")[0])
RED = 'parent = "Deck.matgraph"\n[parameters]\nTint = [1, 0, 0]\n'


def graph(nodes: dict[str, Any], surface: dict[str, Any], **declarations: Any) -> dict[str, Any]:
    nodes = nodes | {"out": {"type": "surface", "inputs": surface}}
    return {"version": 1, **declarations, "nodes": nodes}


class GraphTest(ProjectTest):
    program = "galley"

    def save(self, document: dict[str, Any]) -> str:
        text = json.dumps(document, indent=2, ensure_ascii=False)
        self.project.write({"Deck.matgraph": text})
        return text

    def inspect(self, name: str) -> Any:
        return self.project.run("inspect", f"assets:/Game/{name}").json


class TheManualsGraph(GraphTest):
    def setUp(self) -> None:
        super().setUp()
        self.deck = copy.deepcopy(DECK)
        self.save(self.deck)
        self.project.write({"planks.png": picture(1), "planks_bumps.png": picture(2),
                            "Red.matinst": RED})
        self.assertEqual(self.project.cook()["diagnostics"], [])

    def hashes(self, kind: str) -> dict[str, str]:
        assets = self.project.assets().items()
        return {name: asset["hash"] for name, asset in assets if asset["type"] == kind}

    def records_added_by_a_cook(self) -> int:
        """Each run of a processor adds one to the cache, and each compiled stage one more."""
        def count() -> int:
            path = self.project.root / ".galley/cache/index.sqlite"
            with closing(sqlite3.connect(path)) as index:
                return index.execute("SELECT count(*) FROM entries WHERE kind = 1").fetchone()[0]

        before = count()
        self.project.cook("Deck.matgraph")
        return count() - before

    def test_one_address_holds_it_all_and_an_instance_overrides_it(self):
        assets = self.project.assets()
        for name, kind in {"": "MAT", "#instance": "MIN", "#shader": "SHD", "#vertex": "SHD",
                           "#pixel": "SHD", "#pixel+RIM": "SHD", "#hlsl": "RAW"}.items():
            self.assertEqual(assets[f"Deck{name}"]["type"], kind)
        self.assertEqual(assets["Deck#vertex+RIM"]["file"], assets["Deck#vertex"]["file"])
        self.assertNotEqual(assets["Deck#pixel+RIM"]["hash"], assets["Deck#pixel"]["hash"])
        self.assertNotIn("#hlsl", json.dumps([each["dependencies"] for each in assets.values()]))

        self.project.write({"Red.matinst": RED + "[flags]\nRIM = false\n"
                                                 "[textures]\nPlanks = {scale = [2, 2]}\n"})
        self.assertEqual(self.project.cook()["diagnostics"], [])
        default, red = self.inspect("Deck#instance"), self.inspect("Red")
        self.assertEqual((default["flags"]["RIM"], default["state"]["cull"]), (True, "none"))
        self.assertEqual(default["textures"]["Bumps"]["address"],
                         "assets:/Game/planks_bumps#role/normal")
        self.assertEqual(red["parameters"], {"Tint": [1, 0, 0], "Glow": 0.5})
        self.assertEqual((red["flags"]["RIM"], red["textures"]["Planks"]["scale"]), (False, [2, 2]))

        self.project.run("export", "assets:/Game/Deck#hlsl", "-o", self.project.outside / "d.hlsl")
        self.assertIn("float3 tinted_2 = planks_1.xyz * tint_value;",
                      (self.project.outside / "d.hlsl").read_text())

    def test_only_a_change_of_the_code_compiles(self):
        shaders, tree = self.hashes("SHD"), self.project.tree()
        self.deck["nodes"]["tint"]["position"] = [55, 66]
        self.deck["nodes"] = dict(reversed(self.deck["nodes"].items()))
        self.deck["nodes"]["unused"] = {"type": "sine"}
        self.save(self.deck)
        self.assertEqual(self.records_added_by_a_cook(), 1)
        self.project.cook()
        self.assertEqual(self.project.tree(), tree)

        self.deck["parameters"]["Glow"]["value"] = 2
        self.deck["textures"]["Planks"] = "planks_bumps.png"
        self.deck["flags"]["RIM"] = False
        self.deck["state"]["blend"] = "mask"
        self.save(self.deck)
        self.assertEqual(self.records_added_by_a_cook(), 1)
        self.project.cook()
        self.assertEqual(self.hashes("SHD"), shaders)
        self.assertEqual(self.inspect("Red")["parameters"]["Glow"], 2)

        self.deck["nodes"]["rim"]["inputs"]["exponent"] = 4
        self.save(self.deck)
        self.assertGreater(self.records_added_by_a_cook(), 1)
        self.project.cook()
        self.assertNotEqual(self.hashes("SHD")["Deck#pixel+RIM"], shaders["Deck#pixel+RIM"])
        self.assert_equals_clean_cook()

    def test_an_unplugged_wire_fails_no_instance(self):
        overrides = 'Glow = 2\n[flags]\nRIM = false\n[textures]\nBumps = "planks.png"\n'
        self.project.write({"Red.matinst": RED + overrides})
        self.project.write({"Dark.matinst": 'parent = "Red.matinst"\nparameters.Glow = 0'})
        self.deck["nodes"]["out"]["inputs"] = {"base_color": "tinted"}
        self.save(self.deck)
        found = [(each["file"], each["line"], each["message"].split(",")[0])
                 for each in self.project.cook()["diagnostics"] if each["file"] != "Deck.matgraph"]
        self.assertEqual(found, [
            ("Dark.matinst", 2, "'Glow' has no effect"), ("Red.matinst", 4, "'Glow' has no effect"),
            ("Red.matinst", 6, "'RIM' has no effect"), ("Red.matinst", 8, "'Bumps' has no effect")])
        self.assertEqual(self.inspect("Red")["parameters"], {"Tint": [1, 0, 0]})

        # The material's bytes stay as they are, and yet the name is now unknown.
        self.deck["parameters"]["Shine"] = self.deck["parameters"].pop("Glow")
        self.deck["nodes"]["glow"]["parameter"] = "Shine"
        self.save(self.deck)
        errors = dict(self.project.cook(status=1).messages("error"))
        self.assertIn("unknown parameter 'Glow'", errors["Red.matinst"])

        self.save(DECK)
        self.assertEqual(self.project.cook()["diagnostics"], [])
        self.assertEqual(self.inspect("Red")["parameters"]["Glow"], 2)

    def test_mv_keeps_its_paths(self):
        self.project.run("mv", "planks.png", "wood/oak.png")
        self.project.run("mv", "Deck.matgraph", "looks/Deck.matgraph")
        moved = json.loads((self.project.root / "looks/Deck.matgraph").read_text())
        self.assertEqual(moved["textures"],
                         {"Planks": "../wood/oak.png", "Bumps": "../planks_bumps.png"})
        self.assertEqual(self.project.cook()["diagnostics"], [])


class Names(GraphTest):
    def test_names_stay_text(self):
        names = ["float4", "input", "Base colour", "base_colour", "色", "7", "gl_Position",
                 'a"b\\', "x\n#error injected", "*/ ; }", "_pad", "slot", "slot_uv", "slot_value"]
        nodes, total = {}, 0
        for name in names:
            nodes |= {
                name: {"type": "parameter", "parameter": name},
                f"{name}!": {"type": "sample", "texture": name},
                f"{name}?": {"type": "lerp", "inputs": {"a": name, "b": total, "t": f"{name}!.r"}},
            }
            total = f"{name}?"
        values = {name: index for index, name in enumerate(names)}
        self.save(graph(nodes, {"roughness": total}, parameters=values,
                        textures=dict.fromkeys(names, "white")))
        overrides = {"parameters": {"色": -1}, "textures": {"*/ ; }": "black"}}
        self.project.write({"Mine.matinst": json.dumps({"parent": "Deck.matgraph"} | overrides)})
        self.assertEqual(self.project.cook()["diagnostics"], [])

        mine = self.inspect("Mine")
        self.assertEqual(mine["parameters"], values | {"色": -1})
        black = [name for name, slot in mine["textures"].items() if "black" in slot["address"]]
        self.assertEqual(black, ["*/ ; }"])
        bindings = {slot["binding"] for slot in self.inspect("Deck")["textures"].values()}
        self.assertEqual(len(bindings), len(names))
        self.assertNotRegex(self.project.payload("Deck#hlsl").decode("ascii"), r"#error|\*/|\\")

    def test_a_colour_is_written_as_in_a_material_unless_a_node_is_called_so(self):
        nodes = {"#000000": {"type": "constant", "value": "#00ff00"}}
        self.save(graph(nodes, {"base_color": "#ff8000", "emissive": "#000000"}))
        self.project.cook()
        code = self.project.payload("Deck#hlsl").decode()
        self.assertIn("surface.base_color = float3(1.0, 0.2158605, 0.0);", code)
        self.assertIn("surface.emissive = float3(0.0, 1.0, 0.0);", code)

    def test_the_manual_and_the_reference_have_every_node(self):
        schema = json.loads(Path(self.project.run("schema")["files"]["matgraph"]).read_text())
        node = schema["properties"]["nodes"]["additionalProperties"]["properties"]
        library = {each["const"]: each["description"] for each in node["type"]["oneOf"]}
        self.assertEqual(set(library), {*KINDS, *FIXTURES})
        rows = re.findall(r"^\| `(\w+)` \|.*\|.*\| (.*) \|$", MANUAL.split("## Nodes")[1], re.M)
        self.assertEqual(dict(rows), library)


class Errors(GraphTest):
    def errors(self, document: dict[str, Any]) -> list[tuple[str, str]]:
        """The text of each error's line, and its message."""
        lines = self.save(document).splitlines()
        found = self.project.cook(status=1)["diagnostics"]
        self.assertEqual({each["file"] for each in found}, {"Deck.matgraph"})
        self.assertEqual([name for name in self.project.assets() if "Deck" in name], [])
        return [(lines[each["line"] - 1].strip(" ,"), each["message"]) for each in found]

    def test_a_graphs_errors_are_at_their_lines(self):
        nodes = {"a": {"type": "abs", "inputs": {"value": "a"}}, "uv": {"type": "uv"}}
        self.assertEqual(self.errors(graph(nodes, {"alpha": "a", "normal": "uv"})), [
            ('"value": "a"', "node 'a', pin 'value': the graph has a cycle: a -> a"),
            ('"normal": "uv"', "node 'out', pin 'normal': mismatched pins: it takes a float3 and "
                               "is given a float2 by 'uv.out'"),
        ])

    def test_a_list_of_nodes_is_one_mistake(self):
        said = "expected an object of nodes by their ids, found an array"
        self.assertEqual(self.errors({"version": 1, "nodes": []}), [('"nodes": []', said)])

    def test_the_compilers_error_is_at_its_node_and_shows_once(self):
        nodes = {
            "own": {"type": "expression", "result": "float", "code": "2 * wobble"},
            "either": {"type": "switch", "flag": "FOG", "inputs": {"on": "own", "off": 0}},
        }
        [(line, message)] = self.errors(graph(nodes, {"alpha": "either"}, flags={"FOG": False}))
        self.assertEqual(line, '"code": "2 * wobble"')
        self.assertRegex(message, "^node 'own', pin 'code': .*wobble")

    def test_the_materials_errors_are_at_their_lines(self):
        nodes = {"p": {"type": "parameter", "parameter": "Wet sheen"}}
        declared = {"Wet sheen": {"value": 3, "max": 1}}
        self.assertEqual(self.errors(graph(nodes, {"alpha": "p"}, parameters=declared)),
                         [('"value": 3', "the parameter 'Wet sheen' must be at most 1, not 3")])

    def test_too_many_flags_are_refused_at_a_switch(self):
        flags = {f"F{i}": False for i in range(13)}
        nodes = {flag: {"type": "switch", "flag": flag, "inputs": {"on": 1, "off": before}}
                 for flag, before in zip(flags, [0, *flags])}
        [(_, message)] = self.errors(graph(nodes, {"alpha": "F12"}, flags=flags))
        self.assertRegex(message, "^node 'F9', pin 'flag': too many variants")

    def test_a_material_beside_a_graph_names_both(self):
        self.save(graph({}, {}))
        self.project.write({"Deck.mat": 'shader = "engine:/shaders/standard.hlsl"'})
        told = self.project.text("cook", status=1).err
        self.assertRegex(told, r"Deck\.mat\b")
        self.assertIn("Deck.matgraph", told)


if __name__ == "__main__":
    main()
