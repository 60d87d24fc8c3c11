"""Prefabs and levels, cooked by the built program. What they mean is tested in src/scene."""

import json
import resource
import xml.etree.ElementTree as ElementTree

from support.galley import ProjectTest, main
from support.samples import HARBOR

BUOY = """<?xml version="1.0" encoding="utf-8"?>
<Prefab Version="1.0" Name="buoy">
  <GameObject name="buoy" isActive="true">
    <Component type="Transform" position="0,0.5,0" rotation="0,0,0,1" scale="1,1,1"/>
    <Component type="Mesh" path="game:/props/crate.glb"/>
    <Children>
      <GameObject name="lamp" id="light">
        <Component type="Light" color="1,0,0" range="9"/>
      </GameObject>
    </Children>
  </GameObject>
</Prefab>
"""

DOCK = """<Level Version="1.0" Name="dock">
  <Settings><Component type="Environment" sky="../sky.png"/></Settings>
  <Preload path="../tides.txt"/>
  <Folder name="Channel">
    <GameObject name="port" prefab="../props/buoy.prefab" tags="red, left">
      <Component type="Transform" position="-12, 0, 40"/>
      <Override target="light"><Component type="Light" color="0,1,0"/></Override>
    </GameObject>
    <GameObject name="note" editorOnly="true">
      <Component type="StickyNote" text="move me"/>
      <Component type="Mesh" path="nowhere.glb"/>
    </GameObject>
  </Folder>
</Level>
"""

DOCK_AS_JSON = {
    "name": "dock",
    "settings": [{"type": "Environment", "sky": "assets:/Game/sky"}],
    "preload": ["game:/tides.txt"],
    "objects": [
        {
            "name": "port",
            "prefab": "assets:/Game/props/buoy",
            "tags": ["left", "red"],
            "components": [{"type": "Transform", "position": [-12, 0, 40]}],
            "overrides": [
                {"target": "light", "components": [{"type": "Light", "color": [0, 1, 0]}]}
            ],
        }
    ],
}


def prefab(inside: str, attributes: str = "") -> str:
    """`inside` starts the second line."""
    return f"<Prefab><GameObject {attributes}>\n{inside}</GameObject></Prefab>"


def instances(path: str, count: int) -> str:
    return prefab("<Children>" + f'<GameObject prefab="{path}"/>' * count + "</Children>")


class Scenes(ProjectTest):
    program = "galley"

    def setUp(self) -> None:
        super().setUp()
        self.project.write(
            {
                "props/crate.glb": (HARBOR / "Props/Crate.glb").read_bytes(),
                "Textures/planks.png": (HARBOR / "UI/anchor.png").read_bytes(),
                "Textures/planks_normal.png": (HARBOR / "UI/anchor.png").read_bytes(),
                "sky.png": (HARBOR / "UI/anchor.png").read_bytes(),
                "tides.txt": "high at noon",
                "props/buoy.prefab": BUOY,
                "levels/dock.level": DOCK,
            }
        )

    def export(self, name: str, extension: str) -> str:
        file = self.project.outside / f"exported.{extension}"
        self.project.run("export", name, "-o", file)
        return file.read_text("utf-8")

    def errors(self) -> dict[str, tuple[int, int, str]]:
        """By file: the line, the column, and all that is said."""
        found = self.project.cook(status=1)["diagnostics"]
        return {
            each["file"]: (each["line"], each["column"], json.dumps(each, ensure_ascii=False))
            for each in found
            if each["severity"] == "error"
        }

    def test_a_model_is_placed_like_a_prefab(self) -> None:
        ferry = (HARBOR / "Boats/Ferry.glb").read_bytes()
        level = """<Level><GameObject prefab="props/Ferry.glb">
          <Component type="Transform" position="5,0,0"/>
          <Override target="Funnel" isActive="false"/>
        </GameObject></Level>"""
        self.project.write({"props/Ferry.glb": ferry, "bay.level": level})
        self.project.cook("--strict")
        nodes = self.project.run("inspect", "props/Ferry.glb")["nodes"]
        self.assertEqual(self.project.run("inspect", "bay.level")["entities"], 1 + nodes)
        assets = self.project.assets()
        meshes = [f"assets:/Game/{name}" for name in assets if "Ferry#mesh/" in name]
        self.assertEqual(assets["bay"]["dependencies"], meshes)
        top = ElementTree.fromstring(self.export("bay.level", "level")).find("GameObject")
        self.assertEqual(top.get("name"), "Ferry")
        self.assertEqual(top.find("Component").get("position"), "5,0,0")
        self.assertEqual(top.find(".//GameObject[@name='Funnel']").get("isActive"), "false")

        self.project.write({"props/Ferry.glb": ferry.replace(b'"Funnel"', b'"Funnil"')})
        self.assertIn("did you mean 'Funnil'?", self.errors()["bay.level"][2])

    def test_an_exported_prefab_keeps_the_key_of_a_node_named_like_its_model(self) -> None:
        model = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}]}
        model["nodes"] = [{"name": "Oar"}]
        prefab = '<Prefab><GameObject prefab="Oar.gltf"/></Prefab>'
        self.project.write({"Oar.gltf": json.dumps(model), "spare.prefab": prefab})
        self.project.cook()
        level = """<Level><GameObject prefab="flat.prefab">
          <Override target="Oar" isActive="false"/>
        </GameObject></Level>"""
        self.project.write({"flat.prefab": self.export("spare.prefab", "prefab"), "a.level": level})
        self.project.cook("--strict")
        objects = ElementTree.fromstring(self.export("a.level", "level")).iter("GameObject")
        self.assertEqual([each.get("isActive") for each in objects], ["true", "false"])

    def test_an_exported_prefab_loses_only_the_nesting_and_the_keys_of_its_instances(self) -> None:
        self.project.write({"props/Ferry.glb": (HARBOR / "Boats/Ferry.glb").read_bytes()})
        self.project.write({"fleet.prefab": instances("props/Ferry.glb", 2)})
        self.project.cook()
        self.project.write({"flat.prefab": self.export("fleet.prefab", "prefab")})
        for name in "fleet", "flat":
            level = f'<Level Name="bay"><GameObject prefab="{name}.prefab"/></Level>'
            self.project.write({f"with_{name}.level": level})
        self.project.cook("--strict")
        self.assertEqual(self.project.payload("with_flat"), self.project.payload("with_fleet"))
        self.project.write({"again.prefab": self.export("flat.prefab", "prefab")})
        self.project.cook("--strict")
        self.assertEqual(self.project.payload("again"), self.project.payload("flat"))

    def test_a_level_is_flat_and_stages_what_it_needs(self) -> None:
        self.project.cook("--strict")
        self.assertEqual(self.project.run("inspect", "levels/dock.level")["entities"], 2)
        needs = self.project.assets()["levels/dock"]["dependencies"]
        self.assertEqual(
            sorted(needs), [f"assets:/Game/{name}" for name in ("props/crate", "sky", "tides.txt")]
        )
        [port] = ElementTree.fromstring(self.export("levels/dock.level", "level")).findall(
            "GameObject"
        )
        self.assertEqual(port.attrib, {"name": "port", "isActive": "true", "tags": "left,red"})
        self.assertEqual(port.find("Component").get("position"), "-12,0,40")
        light = port.find("Children/GameObject/Component")
        self.assertEqual((light.get("color"), light.get("range")), ("0,1,0", "9"))

    def test_every_way_to_say_it_gives_the_same_bytes(self) -> None:
        self.project.cook()
        same = {
            "levels/json.level": json.dumps(DOCK_AS_JSON),
            "levels/windows.level": DOCK.replace("\n", "\r\n").encode("utf-16"),
            "levels/xml_again.level": self.export("levels/dock.level", "level"),
            "levels/json_again.level": self.export("levels/dock.level", "json"),
            "props/again.prefab": self.export("props/buoy.prefab", "prefab"),
            "props/other.xml": "<!-- a buoy -->" + BUOY.split("\n", 1)[1],
            "props/wide.xml": BUOY.replace("utf-8", "utf-16").encode("utf-16"),
        }
        self.project.write(same | {"props/Prefabs.xml": "<Prefabs/>"})
        self.project.cook("--strict")
        for name in same:
            original = "levels/dock" if name.endswith("level") else "props/buoy"
            payloads = [self.project.payload(each) for each in (name.split(".")[0], original)]
            self.assertEqual(*payloads, name)
        self.assertEqual(self.project.assets()["props/Prefabs.xml"]["type"], "RAW")
        self.project.text("fmt", "--check", *(name for name in same if "again" in name))

    def test_only_a_change_of_a_prefabs_bytes_cooks_its_users(self) -> None:
        self.project.cook()
        self.project.write({"props/buoy.prefab": BUOY + "<!-- a remark -->"})
        self.assertEqual(self.project.cook()["cooked"], 1)
        self.project.write({"props/buoy.prefab": BUOY.replace('range="9"', 'range="3"')})
        self.assertEqual(self.project.cook()["cooked"], 2)
        self.assertIn('range="3"', self.export("levels/dock.level", "xml"))
        self.assert_equals_clean_cook()

    def test_a_level_is_not_read_once_for_each_of_its_prefabs(self) -> None:
        self.project.program = self.project.program.with_name("galley-testbed")
        names = [f"parts/p{i:03}.prefab" for i in range(100)]
        objects = "".join(f'<GameObject prefab="{name}"/>' for name in names)
        for arguments in (["big.level"], []):
            self.project.write({name: prefab("", f'name="{len(arguments)}"') for name in names})
            self.project.write({"big.level": f"<Level>{objects}{' ' * 100_000}</Level>"})
            self.project.cook(*arguments, "-j1")
            self.assertIn(self.project.runs().count("level"), (1, 2, 3))

    def test_overrides_and_references_reach_through_variants_and_instances(self) -> None:
        self.project.program = self.project.program.with_name("galley-testbed")
        added = '<Children><GameObject name="light"/></Children>'
        pair = '<GameObject prefab="red.prefab"/><GameObject name="b" prefab="red.prefab"/>'
        self.project.write(
            {
                "red.prefab": prefab(added, 'name="red" prefab="props/buoy.prefab"'),
                "pair.prefab": prefab(f"<Children>{pair}</Children>", 'name="pair"'),
                "a.level": """<Level><GameObject prefab="pair.prefab">
                    <Component type="Voyage" ship="pair/b/light"/>
                    <Override target="red/light" name="first"/>
                    <Override target="b/light" name="second"/></GameObject></Level>""",
            }
        )
        self.project.cook("--strict")
        root = ElementTree.fromstring(self.export("a.level", "level"))
        names = [each.get("name") for each in root.iter("GameObject")]
        self.assertEqual(names, ["pair", "red", "first", "light", "b", "second", "light"])
        self.assertEqual(root.find("GameObject/Component").get("ship"), "second")

    def test_a_prefabs_size_does_not_grow_with_the_paths_to_its_objects(self) -> None:
        self.project.write({"d0.prefab": prefab("")})
        for i in range(10):
            two = "".join(f'<GameObject id="{c * 100}" prefab="d{i}.prefab"/>' for c in "ab")
            self.project.write({f"d{i + 1}.prefab": prefab(f"<Children>{two}</Children>")})
        self.project.cook()
        self.assertLess(len(self.project.payload("d10")) / 2047, 150)

    def test_json_cannot_export_an_infinity(self) -> None:
        self.project.write({"a.prefab": prefab('<Component type="Light" range="inf"/>')})
        self.project.cook()
        self.assertIn('range="inf"', self.export("a.prefab", "prefab"))
        refused = self.project.text("export", "a.prefab", "-o", "../a.json", status=2)
        self.assertIn("'range' is infinite", refused.err)

    def test_what_an_override_takes_away_is_not_staged(self) -> None:
        self.project.write({"bare.prefab": prefab("", 'prefab="props/buoy.prefab" remove="Mesh"')})
        self.project.cook()
        self.assertEqual(self.project.assets()["bare"]["dependencies"], [])

    def test_each_mistake_has_its_place_and_a_suggestion(self) -> None:
        cases = {
            "component": ('<Component type="Lihgt"/>', 18, "did you mean 'Light'?"),
            "field": ('<Component type="Light" colour="1,1,1"/>', 25, "mean 'Light.color'?"),
            "value": ('<Component type="Light" color="1,red,1"/>', 34, "must be a number"),
            "word": ('<Component type="Light" kind="Spot"/>', 31, 'mean \\"spot\\"?'),
            "missing": ('<Component type="Mesh" path="props/crat.glb"/>', 30, "props/crate.glb"),
            "address": ('<Component type="Mesh" path="assets:/Game/props/crat"/>', 30, "ps/crate"),
            "typed": ('<Component type="Mesh" path="sky.png"/>', 30, "T2D"),
            "attribute": ('<Children><GameObject nmae="a"/></Children>', 23, "mean 'name'?"),
            "absent": ('<Children><GameObject prefab="props/bouy.prefab"/></Children>', 31, "buoy"),
            "image": ('<Children><GameObject prefab="sky.png"/></Children>', 31, "no prefab"),
            "loop": ('<Children><GameObject prefab="loop.prefab"/></Children>', 31, "each other"),
            "element": ('<Componet type="Light"/>', 1, "mean 'Component'?"),
            "syntax": ("<Children></Childre>", 11, "Children"),
        }
        self.project.write({f"{name}.prefab": prefab(case[0]) for name, case in cases.items()})
        errors = self.errors()
        self.assertEqual(sorted(errors), sorted(f"{name}.prefab" for name in cases))
        for name, (_, column, words) in cases.items():
            with self.subTest(name):
                self.assertEqual(errors[f"{name}.prefab"][:2], (2, column))
                self.assertIn(words, errors[f"{name}.prefab"][2])
        self.assertIn("levels/dock", self.project.assets())

    def test_a_merge_conflict_is_named(self) -> None:
        conflict = '<<<<<<< ours\n<Component type="Light"/>\n=======\n>>>>>>> theirs\n'
        self.project.write({"a.prefab": prefab(conflict), "b.xml": "<<<<<<< ours\n" + BUOY})
        errors = self.errors()
        self.assertEqual([errors[name][0] for name in ("a.prefab", "b.xml")], [2, 1])
        self.assertIn("merge", errors["a.prefab"][2])

    def test_limits_refuse_by_name(self) -> None:
        deep = "<Children><GameObject>" * 50_000 + "</GameObject></Children>" * 50_000
        files = {"deep.prefab": prefab(deep), "n0.prefab": prefab(""), "w0.prefab": prefab("")}
        files |= {f"n{i + 1}.prefab": instances(f"n{i}.prefab", 1) for i in range(64)}
        files |= {f"w{i + 1}.prefab": instances(f"w{i}.prefab", 220) for i in range(3)}
        self.project.write(files)
        errors = self.errors()
        self.assertEqual(sorted(errors), ["deep.prefab", "n64.prefab", "w3.prefab"])
        self.assertIn("limits.document_nesting", errors["deep.prefab"][2])
        self.assertIn("limits.prefab_nesting", errors["n64.prefab"][2])
        self.assertIn("limits.entities", errors["w3.prefab"][2])

    def test_the_deepest_document_that_can_be_allowed_cooks(self) -> None:
        objects = "<Children><GameObject>" * 2040 + "</GameObject></Children>" * 2040
        unknown = "<a>" * 4080 + "</a>" * 4080
        hidden = f'<Children><GameObject editorOnly="true">{unknown}</GameObject></Children>'
        self.project.write(
            {
                "galley.toml": "limits.document_nesting = 1000000",
                "deep.prefab": prefab(objects + hidden),
            }
        )
        # Under the last two, a thread's stack would be of 2 MiB and of 1 MiB.
        usual, most = resource.getrlimit(resource.RLIMIT_STACK)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_STACK, (usual, most))
        for stack in (usual, most, 1 << 20):
            resource.setrlimit(resource.RLIMIT_STACK, (stack, most))
            self.assertEqual(self.project.cook("deep.prefab").counts(), {"cooked": 1})
            self.assertEqual(self.export("deep.prefab", "prefab").count("<GameObject"), 2041)
            self.project.remove("cooked")
            self.project.remove(".galley")

    def test_mv_keeps_every_kind_of_reference_true(self) -> None:
        self.project.write({"levels/json.level": json.dumps(DOCK_AS_JSON)})
        self.project.cook()
        for old, new in (("props", "R&D"), ("sky.png", "art/sky.png"), ("tides.txt", "t.txt")):
            self.project.run("mv", old, new)
        expected = DOCK.replace("../props", "../R&amp;D").replace("../sky", "../art/sky")
        read = (self.project.root / "levels/dock.level").read_text()
        self.assertEqual(read, expected.replace("tides.txt", "t.txt"))
        self.project.cook("--strict")
        self.assertEqual(self.project.payload("levels/json"), self.project.payload("levels/dock"))


if __name__ == "__main__":
    main()
