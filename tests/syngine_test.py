"""Prefabs of the Syngine engine, cooked and looked at through `export`."""

import base64
import json
import struct
import tomllib
from typing import Any

from support.galley import ProjectTest, main

CORNERS = base64.b64encode(struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)).decode()
MODEL = json.dumps(
    {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 36, "uri": f"data:application/octet-stream;base64,{CORNERS}"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    }
)
TWO_MOUNTS = '[mounts]\ngame = "base"\nmod = "mod"'
KINDS = ("ai", "player", "camera", "light", "body", "zone", "billboard")
OLDER = dict(zip(KINDS, (4, 8, 16, 32, 4096, 131072, 524288)))
NEWER = dict(zip(KINDS, (3, 4, 5, 6, 13, 18, 19)))

TUG = """<?xml version="1.0" encoding="utf-8"?>
<Prefab Version="1.0" Name="tug">
  <GameObject tags="boat,red" name="tug" gizmo="none" type="vessel" isActive="true">
    <Component shape="0" shapeParameters="0.5" mass="2" friction="0.25"
               restitution="0.125" type="{body}"/>
    <Component type="2" position="1,2,-3" rotation="0,1,0,0" scale="2,2,2"/>
    <Component hasTextures="false" path="meshes/hull.gltf" type="1"/>
    <Component type="{player}" moveSpeed="5.5" enableSliding="true"/>
    <Component type="{ai}"/>
    <Children>
      <GameObject name="mast" type="default" gizmo="lamp &amp; flag" isActive="false" tags="">
        <Component type="{camera}" yaw="0.5" fov="75" farPlane="250" eye="0,1,-5"/>
        <Component type="{light}" color="1,0.5,0" intensity="3" flicker="0.10"/>
        <Component type="{zone}" size="4,4,4" shape="1" tags="null"/>
        <Component type="{billboard}" texturePath="flags/absent.png" mode="0"/>
        <Children/>
      </GameObject>
    </Children>
  </GameObject>
</Prefab>
"""


def prefab(*components: str, keys: str = "") -> str:
    """One object, whose components start in line 3. One that starts with `<` is taken whole."""
    lines = [each if each.startswith("<") else f"<Component {each}/>" for each in components]
    start = ['<Prefab Version="1.0" Name="it">', f'<GameObject name="it" {keys}>']
    return "\n".join([*start, *lines, "</GameObject></Prefab>"])


def typed(*ids: int) -> str:
    return prefab(*(f'type="{number}"' for number in ids))


def components(entity: dict) -> dict[str, dict]:
    return {each["type"]: each for each in entity.get("components", [])}


def sets(entity: dict) -> dict[str, dict[str, str]]:
    found = components(entity).get("AttributeSets", {"sets": []})["sets"]
    return {s["name"]: {a["name"]: a["value"] for a in s.get("attributes", [])} for s in found}


class SyngineTest(ProjectTest):
    program = "galley"

    def setUp(self) -> None:
        super().setUp()
        self.project.write({"meshes/hull.gltf": MODEL})

    def cook_cleanly(self, files: dict[str, str | bytes]) -> None:
        self.project.write(files)
        self.assertEqual(self.project.cook()["diagnostics"], [])

    def top(self, name: str = "prefabs/it") -> dict[str, Any]:
        """The first object of a cooked prefab or level."""
        file = self.project.outside / "exported.json"
        self.project.text("export", f"assets:/Game/{name}", "-o", file)
        return json.loads(file.read_text())["objects"][0]

    def cooked(self, text: str) -> dict[str, Any]:
        self.cook_cleanly({"prefabs/it.prefab": text})
        return self.top()

    def diagnostic(self, text: str, place: tuple[int, int], status: int = 1) -> str:
        """The message of the only one, which must be at `place`."""
        self.project.write({"prefabs/it.prefab": text})
        [found] = self.project.cook(status=status)["diagnostics"]
        self.assertEqual(found["file"], "prefabs/it.prefab")
        self.assertEqual((found["line"], found["column"]), place)
        return found["message"]


class Translation(SyngineTest):
    def test_every_attribute_is_in_a_field_or_a_set(self) -> None:
        tug = self.cooked(TUG.format(**OLDER))
        self.assertEqual((tug["name"], sorted(tug["tags"])), ("tug", ["boat", "red"]))
        [mast] = tug["children"]
        self.assertEqual((mast["isActive"], mast.get("tags", [])), (False, []))
        fields = {
            "Transform": {"position": [1, 2, -3], "rotation": [0, 1, 0, 0], "scale": [2, 2, 2]},
            "Mesh": {"path": "assets:/Game/meshes/hull"},
            "RigidBody": {
                "shape": "sphere",
                "shapeParameters": [0.5],
                "mass": 2,
                "friction": 0.25,
                "restitution": 0.125,
            },
            "Camera": {"fieldOfView": 75, "farPlane": 250},
            "Light": {"color": [1, 0.5, 0], "intensity": 3},
        }
        both = components(tug) | components(mast)
        for kind, values in fields.items():
            self.assertEqual({key: both[kind][key] for key in values}, values)
        self.assertEqual(
            sets(tug),
            {
                "AI": {},
                "GameObject": {"gizmo": "none", "type": "vessel"},
                "Mesh": {"hasTextures": "false"},
                "Player": {"enableSliding": "true", "moveSpeed": "5.5"},
            },
        )
        self.assertEqual(
            sets(mast),
            {
                "Billboard": {"mode": "0", "texturePath": "flags/absent.png"},
                "Camera": {"eye": "0,1,-5", "yaw": "0.5"},
                "GameObject": {"gizmo": "lamp & flag", "type": "default"},
                "Light": {"flicker": "0.10"},
                "Zone": {"shape": "1", "size": "4,4,4", "tags": "null"},
            },
        )

    def test_numbering_extension_and_encoding_do_not_change_the_bytes(self) -> None:
        newer = TUG.format(**NEWER)
        wide = newer.replace("utf-8", "utf-16").replace("\n", "\r\n").encode("utf-16")
        self.cook_cleanly({"a.prefab": TUG.format(**OLDER), "b/b.xml": newer, "c.xml": wide})
        self.assertEqual(self.project.assets()["b/b"]["type"], "PFB")
        self.assertEqual(len({self.project.payload(name) for name in ("a", "b/b", "c")}), 1)

    def test_the_order_of_attributes_and_components_does_not_either(self) -> None:
        others = ['type="3"', 'type="2"', 'type="5"']
        one = prefab('type="18" a="1" b="2"', *others, keys='type="t" gizmo="g"')
        two = prefab(*reversed(others), 'b="2" type="18" a="1"', keys='gizmo="g" type="t"')
        self.cook_cleanly({"one.prefab": one, "two.prefab": two})
        self.assertEqual(self.project.payload("one"), self.project.payload("two"))

    def test_the_export_is_of_our_form_and_cooks_to_the_same(self) -> None:
        self.cook_cleanly({"tug.xml": TUG.format(**NEWER)})
        self.project.text("export", "assets:/Game/tug", "-o", "ours.prefab")
        self.assertNotRegex((self.project.root / "ours.prefab").read_text(), r'type="\d|gizmo=')
        self.cook_cleanly({})
        self.assertEqual(self.project.payload("ours"), self.project.payload("tug"))

    def test_shapes(self) -> None:
        for number, shape in enumerate(("sphere", "box", "capsule")):
            text = prefab(f'type="13" shape="{number}" shapeParameters="1,2,3" mass="null"')
            body = components(self.cooked(text))["RigidBody"]
            self.assertEqual((body["shape"], body["shapeParameters"]), (shape, [1, 2, 3]))
            self.assertEqual(body["mass"], 1)

    def test_a_shape_that_we_lack_keeps_the_body_as_a_set(self) -> None:
        text = prefab('shape="4" type="13" mass="3"')
        self.assertIn("cylinder", self.diagnostic(text, (3, 19), status=0))
        self.assertEqual(list(components(self.top())), ["AttributeSets"])
        self.assertEqual(sets(self.top()), {"RigidBody": {"mass": "3", "shape": "4"}})

    def test_own_ids_namesakes_and_elements_are_kept(self) -> None:
        inside = '<P y="1" x="0"/>go<Q/><P><R k="v"/></P>'
        route = f'<Component type="700" z="1" a="2">{inside}</Component>'
        others = ['type="700"', 'type="2"', 'type="2" scale="3,3,3"']
        self.project.write({"prefabs/it.prefab.metadata": "prefab.own_ids = [700]"})
        it = self.cooked(prefab(route, *others, keys='guid="7"'))
        self.assertEqual(
            [f"{name}={value}" for name, value in sets(it)["700"].items()],
            ["a=2", "z=1", "P/x=0", "P/y=1", "#text=go", "Q/=", "P#2/R/k=v"],
        )
        self.assertEqual(list(sets(it)), ["700", "700#2", "GameObject", "Transform#2"])
        self.assertEqual(sets(it)["Transform#2"], {"scale": "3,3,3"})
        self.assertEqual(sets(it)["GameObject"], {"guid": "7"})

    def test_named_components_mix_in(self) -> None:
        own = '<Component type="AttributeSets"><sets><Item name="Mine"/></sets></Component>'
        it = self.cooked(prefab('type="Light" kind="spot"', own, 'type="3" mood="calm"'))
        self.assertEqual(components(it)["Light"]["kind"], "spot")
        self.assertEqual(sets(it), {"Mine": {}, "AI": {"mood": "calm"}})

    def test_an_object_key_alone_marks_the_file_and_ours_stay_strict(self) -> None:
        it = self.cooked(prefab(keys='gizmo="g"'))
        self.assertEqual(sets(it), {"GameObject": {"gizmo": "g"}})
        self.assertIn("isActive", self.diagnostic(prefab(keys='isActiv="true"'), (2, 23)))

    def test_errors_point_into_the_file(self) -> None:
        for component, column, word in [
            ('position="1, x,3" type="2"', 25, "position"),
            ('mass="heavy" type="4096"', 18, "mass"),
            ('shape="11" type="13"', 19, "capsule"),
            ('path="meshes/hul.gltf" type="1"', 18, "meshes/hul.gltf"),
            ('type="-1"', 18, "unknown component"),
        ]:
            with self.subTest(component):
                self.assertIn(word, self.diagnostic(prefab(component), (3, column)))
        self.assertIn("second", self.diagnostic(prefab('type="Transform"', 'type="2"'), (4, 18)))

    def test_a_body_under_another_number_is_not_lost_in_silence(self) -> None:
        self.assertIn("RigidBody", self.diagnostic(prefab('type="15" restitution="0"'), (3, 18), 0))

    def test_deep_elements_meet_a_limit(self) -> None:
        deep = '<Component type="256">' + "<a>" * 600 + "</a>" * 600 + "</Component>"
        self.assertIn("1024 bytes", self.diagnostic(prefab(deep), (3, 23 + 3 * 512)))


class Fields(SyngineTest):
    def test_our_own_names_are_fields_too(self) -> None:
        camera = 'type="5" fieldOfView="70" projection="orthographic"'
        it = self.cooked(prefab(camera, 'type="6" kind="spot" shadows="true"'))
        camera, light = components(it)["Camera"], components(it)["Light"]
        self.assertEqual((camera["fieldOfView"], camera["projection"]), (70, "orthographic"))
        self.assertEqual((light["kind"], light["shadows"], sets(it)), ("spot", True, {}))

    def test_our_name_comes_before_the_engines(self) -> None:
        it = self.cooked(prefab('type="5" fov="20" fieldOfView="70"'))
        self.assertEqual(components(it)["Camera"]["fieldOfView"], 70)
        self.assertEqual(sets(it), {"Camera": {"fov": "20"}})

    def test_a_colour_may_have_a_fourth_channel(self) -> None:
        it = self.cooked(prefab('type="6" color="1,0.5,0,0.25"'))
        self.assertEqual(components(it)["Light"]["color"], [1, 0.5, 0])
        self.assertEqual(sets(it), {"Light": {"color": "1,0.5,0,0.25"}})

    def test_what_a_camera_or_a_light_cannot_hold_is_kept(self) -> None:
        for kind, key, text, field, default in [
            ("Camera", "fov", "400", "fieldOfView", 60),
            ("Camera", "projection", "1", "projection", "perspective"),
            ("Light", "color", "#ff8000", "color", [1, 1, 1]),
            ("Light", "color", "0,0,0,x", "color", [1, 1, 1]),
            ("Light", "color", "0,-1,0,1", "color", [1, 1, 1]),
            ("Light", "range", "-1", "range", 0),
        ]:
            with self.subTest(text):
                component = f'{key}="{text}" type="{NEWER[kind.lower()]}"'
                self.assertIn(field, self.diagnostic(prefab(component), (3, 14 + len(key)), 0))
                self.assertEqual(components(self.top())[kind][field], default)
                self.assertEqual(sets(self.top()), {kind: {key: text}})


class Slips(SyngineTest):
    def test_a_name_that_is_nearly_ours_gets_a_warning(self) -> None:
        for text, place, meant in [
            (prefab('<Componet type="Transform"/>', 'type="2"'), (3, 1), "<Component>"),
            (prefab("<Childern><GameObject/></Childern>", 'type="2"'), (3, 1), "<Children>"),
            (prefab(keys='isActiv="false" type="prop"'), (2, 23), "'isActive'"),
            (prefab(keys='prefb="x.prefab" gizmo="none"'), (2, 23), "'prefab'"),
            (prefab('postion="1,2,3" type="2"'), (3, 12), "'position'"),
            (prefab('mas="5" type="13"'), (3, 12), "'mass'"),
            (prefab('fvo="5" type="5"'), (3, 12), "'fov'"),
        ]:
            with self.subTest(meant):
                self.assertIn(f"did you mean {meant}?", self.diagnostic(text, place, status=0))

    def test_what_the_engine_writes_gets_none(self) -> None:
        camera = 'type="5" eye="0,0,0" target="0,0,1" up="0,1,0" yaw="0" pitch="0" nearPlane="1"'
        zone = 'type="18" position="0,0,0" rotation="0,0,0" active="true" oneShot="false"'
        mesh = 'type="1" path="" bundle="" hasTextures="true"'
        self.cooked(prefab(camera, zone, mesh, keys='type="default" gizmo="none"'))

    def test_an_id_of_neither_numbering_gets_one_until_the_lines_shown_claim_it(self) -> None:
        self.assertIn("99 is in neither", self.diagnostic(typed(99), (3, 18), status=0))
        [found] = self.project.cook()["diagnostics"]
        self.cook_cleanly({"galley.toml": found["help"].split("\n", 1)[1]})
        self.assertEqual(sets(self.top()), {"99": {}})

    def test_a_reserved_id_gets_no_guessed_name(self) -> None:
        sun = self.cooked(prefab('type="7" intensity="2"'))
        self.assertEqual(sets(sun), {"7": {"intensity": "2"}})


class Numbering(SyngineTest):
    def set_to(self, numbering: str) -> None:
        self.project.write({"prefabs/it.prefab.metadata": f'prefab.numbering = "{numbering}"'})

    def test_any_other_id_settles_a_4(self) -> None:
        for four, others in ("AI", [*OLDER.values(), 64]), ("Player", [*NEWER.values(), 7]):
            for other in set(others) - {4}:
                with self.subTest(other):
                    self.assertIn(four, sets(self.cooked(typed(4, other))))

    def test_an_id_of_a_child_settles_it_too(self) -> None:
        child = '<Children><GameObject name="c"><Component type="4096"/></GameObject></Children>'
        self.assertEqual(sets(self.cooked(prefab('type="4"', child))), {"AI": {}})

    def test_shared_ids_need_no_setting(self) -> None:
        self.assertEqual(set(components(self.cooked(typed(1, 2)))), {"Mesh", "Transform"})

    def test_an_open_4_asks_for_the_setting_and_the_lines_shown_work(self) -> None:
        self.assertIn("prefab.numbering", self.diagnostic(typed(2, 4, 1), (4, 18)))
        said = self.project.text("cook", status=1).err
        lines = "\n".join(said[said.index("[[rule]]") :].splitlines()[:3])
        self.assertEqual(tomllib.loads(lines)["rule"][0]["prefab"], {"numbering": "newer"})
        self.cook_cleanly({"galley.toml": lines})
        self.assertIn("Player", sets(self.top()))
        self.cook_cleanly({"galley.toml": lines.replace("newer", "older")})
        self.assertIn("AI", sets(self.top()))

    def test_the_ids_of_a_file_come_before_the_setting(self) -> None:
        self.set_to("older")
        self.assertEqual(sets(self.cooked(typed(4, 13))), {"Player": {}})

    def test_a_conflict_names_both_places_until_the_setting_decides(self) -> None:
        message = self.diagnostic(typed(13, 2, 131072), (5, 18))
        self.assertIn("13 (RigidBody) in line 3, column 18", message)
        self.assertIn("131072 (Zone) in line 5, column 18", message)
        self.set_to("newer")
        self.assertEqual(sets(self.cooked(typed(13, 2, 131072))), {"131072": {}})

    def test_reserved_ids_give_way_to_the_others(self) -> None:
        self.assertEqual(sets(self.cooked(typed(13, 1024, 11))), {"1024": {}, "11": {}})
        self.assertIn("mixes", self.diagnostic(typed(1024, 11), (4, 18)))


class Paths(SyngineTest):
    def model(self) -> str:
        return components(self.top())["Mesh"].get("path", "").removeprefix("assets:/Game/")

    def test_a_path_starts_at_the_root_of_its_own_mount(self) -> None:
        mesh = prefab('type="1" path="meshes/hull.gltf"')
        models = {f"{folder}/meshes/hull.gltf": MODEL for folder in ("base", "mod", "mod/prefabs")}
        self.cook_cleanly({"galley.toml": TWO_MOUNTS, "mod/prefabs/it.xml": mesh} | models)
        needs = self.project.assets()["assets:/Mod/prefabs/it"]["dependencies"]
        self.assertIn("assets:/Mod/meshes/hull", str(needs))

    def test_the_folder_of_the_bundle_comes_second(self) -> None:
        it = self.cooked(prefab('type="1" path="hull.gltf" bundle="meshes/meshes.spk"'))
        self.assertEqual(self.model(), "meshes/hull")
        self.assertEqual(sets(it), {"Mesh": {"bundle": "meshes/meshes.spk"}})
        self.cook_cleanly({"hull.gltf": MODEL})
        self.assertEqual(self.model(), "hull")

    def test_an_empty_path_is_no_reference(self) -> None:
        self.cooked(prefab('type="1" path="" bundle=""'))
        self.assertEqual(self.model(), "")
        self.assertEqual(self.project.assets()["prefabs/it"]["dependencies"], [])

    def test_paths_from_other_machines_are_found_with_a_warning(self) -> None:
        for folder in "meshes\\", "MESHES/", "C:\\tug\\meshes\\", "/tug/meshes/":
            path = f"{folder}hull.gltf"
            with self.subTest(path):
                message = self.diagnostic(prefab(f'path="{path}" type="1"'), (3, 18), 0)
                self.assertEqual(message, f"there is no {path}; using meshes/hull.gltf")
                self.assertEqual(self.model(), "meshes/hull")

    def test_mv_keeps_a_path_from_the_root_and_needs_no_numbering(self) -> None:
        named = '<Children><GameObject><Component type="Mesh" path="{}"/></GameObject></Children>'

        def text(bare: str, rooted: str, bundled: str) -> str:
            meshes = (f"type='1' path='{bare}'", f'type="1" path="{bundled}" bundle="meshes/m.spk"')
            return prefab(named.format(rooted), *meshes, 'type="4"')

        before = text("meshes/hull.gltf", ":/meshes/hull.gltf", "hull.gltf")
        self.project.write({"prefabs/it.xml": before})
        self.project.text("mv", "meshes/hull.gltf", "art/a&b.gltf")
        self.project.text("mv", "prefabs/it.xml", "boats/small/it.xml")
        moved = (self.project.root / "boats/small/it.xml").read_text()
        path = "art/a&amp;b.gltf"
        self.assertEqual(moved, text(path, f":/{path}", path))

    def test_mv_keeps_a_material_too(self) -> None:
        mesh = 'type="1" material="{}#material/0" path="{}"'
        self.project.write({"prefabs/it.xml": prefab(mesh.format("../meshes/hull.gltf", "b.gltf"))})
        self.project.text("mv", "meshes/hull.gltf", "prefabs/a.gltf")
        moved = (self.project.root / "prefabs/it.xml").read_text()
        self.assertEqual(moved, prefab(mesh.format("a.gltf", "b.gltf")))

    def test_mv_to_another_mount_writes_a_uri(self) -> None:
        mesh = prefab('type="1" path="hull.gltf"')
        self.project.write({"galley.toml": TWO_MOUNTS, "mod/a.txt": "a"})
        self.cook_cleanly({"base/hull.gltf": MODEL, "base/it.xml": mesh})
        self.project.text("mv", "base/hull.gltf", "mod/hull.gltf")
        self.assertIn('path="mod:/hull.gltf"', (self.project.root / "base/it.xml").read_text())
        self.cook_cleanly({})


class Instances(SyngineTest):
    def level(self, change: str) -> dict[str, str | bytes]:
        level = f"""<Level><GameObject name="first" prefab="prefabs/tug.xml">
            <Component type="RigidBody" mass="9"/>
            <Override target="mast" isActive="true"><Component {change}/></Override>
        </GameObject></Level>"""
        return {"prefabs/tug.xml": TUG.format(**OLDER), "dock.level": level}

    def test_a_level_overrides_fields_and_keeps_the_rest(self) -> None:
        for change in 'type="Camera" fieldOfView="30"', 'type="5" fov="30"':
            self.cook_cleanly(self.level(change))
            placed, original = self.top("dock"), self.top("prefabs/tug")
            body = components(placed)["RigidBody"]
            camera = components(placed["children"][0])["Camera"]
            self.assertEqual((body["mass"], body["friction"]), (9, 0.25))
            self.assertEqual((camera["fieldOfView"], camera["farPlane"]), (30, 250))
            self.assertEqual(sets(placed), sets(original))
            self.assertEqual(sets(placed["children"][0]), sets(original["children"][0]))

    def test_an_override_does_not_drop_the_sets_of_its_prefab(self) -> None:
        self.project.write(self.level('type="5" yaw="1"'))
        [(file, message)] = self.project.cook(status=1).messages("error")
        self.assertEqual(file, "dock.level")
        self.assertIn("attribute set 'Camera'", message)


if __name__ == "__main__":
    main()
