"""galley schema: an independent validator must agree with the cooker, document by document."""

import copy
import json
import re
import subprocess
import tomllib
from collections.abc import Iterator
from pathlib import Path

from support.galley import ProjectTest, main
from support.samples import picture

# Debian's python3-jsonschema belongs to the system's Python, which is not the one that runs this.
SYSTEM_PYTHON = "/usr/bin/python3"
VALIDATOR = """
import json, sys
from jsonschema import Draft7Validator
schema, documents = json.load(sys.stdin)
Draft7Validator.check_schema(schema)
print(json.dumps([Draft7Validator(schema).is_valid(each) for each in documents]))
"""

ODD_VALUES = [None, True, 0, 1, 2, 3, 4.0, 2.5, 41, -1, 1e39, 2**63, "", "calm", [], [1, 2, 3], {}]
NOT_THERE = re.compile("does not exist|there is no asset|has no object|to remove")
ODD_KEYS = ["type", "_type", "_version", "hands", "horsepower", "kilowatts", "colour"]


def containers(value: object) -> Iterator[dict | list]:
    if isinstance(value, dict | list):
        yield value
        for inner in value.values() if isinstance(value, dict) else value:
            yield from containers(inner)


def variations(document: dict) -> Iterator[dict]:
    """The document, and each that differs from it in one value or key."""
    yield document
    for number, place in enumerate(containers(document)):
        keys = list(place) if isinstance(place, dict) else range(len(place))
        changes = [(key, value) for key in keys for value in [*ODD_VALUES, ...]]
        if isinstance(place, dict):
            changes += [(key, value) for key in ODD_KEYS for value in (1, 2)]
        for key, value in changes:
            changed = copy.deepcopy(document)
            target = list(containers(changed))[number]
            if value is ...:
                del target[key]
            else:
                target[key] = value
            yield changed


class Schema(ProjectTest):
    def schema(self, name: str) -> dict:
        return json.loads(Path(self.project.run("schema")["files"][name]).read_text("utf-8"))

    def verdicts(self, name: str, documents: list) -> list[bool]:
        probe = [SYSTEM_PYTHON, "-I", "-c", "import jsonschema"]
        if not Path(SYSTEM_PYTHON).exists() or subprocess.run(probe, check=False).returncode != 0:
            self.skipTest("the validator python3-jsonschema is not installed")
        given = json.dumps([self.schema(name), documents])
        return json.loads(subprocess.check_output([*probe[:3], VALIDATOR], input=given, text=True))

    def assert_agrees(self, name: str, samples: list[dict]) -> None:
        """Variations of `samples` are valid just if they cook, but for names of nothing."""
        documents = [each for sample in samples for each in variations(sample)]
        verdicts = self.verdicts(name, documents)
        self.project.write({f"{i}.{name}": json.dumps(each) for i, each in enumerate(documents)})
        errors = dict(self.project.cook(status=1).messages("error"))
        differing = []
        for i, is_valid in enumerate(verdicts):
            error = errors.get(f"{i}.{name}")
            if is_valid == (error is not None) and not (is_valid and NOT_THERE.search(error)):
                differing.append((error, documents[i]))
        self.assertFalse(differing)
        self.assertGreater(min(len(documents) - len(errors), verdicts.count(False)), 50)

    def test_data(self):
        self.project.write({"glow.png": picture()})
        voyage = {
            "$schema": "x", "type": "Voyage", "title": "a", "by_night": True, "crew": 2, "fare": 1,
            "weather": "stormy", "start": [0, 0, 0], "seed": 1, "motor": {"horsepower": 1},
            "stops": [{"port": "a", "flag": "glow.png"}], "extras": ["glow.png"], "ship": None,
        }
        others = [
            {"_type": "Trip", "hands": 3},
            {"type": "Motor", "_version": 2, "kilowatts": 1},
            {"_type": "Beacon", "type": "dim"},
            {"type": "Beacon"},
        ]
        self.assert_agrees("data", [voyage, *others])

    def test_level(self):
        prefab = """<Prefab><GameObject><Component type="Light"/>
                    <Children><GameObject name="lamp"/></Children></GameObject></Prefab>"""
        self.project.write({"glow.png": picture(), "buoy.prefab": prefab})
        light = {"type": "Light", "intensity": 2}
        change = {"target": "lamp", "deleted": False, "children": [{}]}
        parts = [
            {"name": "a", "id": "b", "isActive": False, "tags": ["c"], "components": [light]},
            {"folder": "a", "editorOnly": False, "children": [{}]},
            {"prefab": "buoy.prefab", "remove": ["Light"], "overrides": [{"target": "lamp"}]},
            {"prefab": "buoy.prefab", "overrides": [change]},
            {"name": "Ada", "components": [{"type": "Voyage", "ship": "Ada"}]},
            {"editorOnly": True, "note": "for the editor alone"},
        ]
        level = {"$schema": "x", "version": 1, "name": "a", "preload": ["glow.png"]}
        level["settings"] = [light]
        self.assert_agrees("level", [level, *({"objects": [part]} for part in parts)])

    def test_the_flags_of_a_material_are_booleans_words_or_counts(self):
        values = {True: True, "low": True, 4: True, 2.5: False, None: False}
        for name, base in (("mat", "shader"), ("matinst", "parent")):
            documents = [{base: "a", "flags": {"LIGHTS": value}} for value in values]
            self.assertEqual(self.verdicts(name, documents), list(values.values()), name)

    def test_an_editor_gets_docs_defaults_and_former_names(self):
        cases = self.schema("data")["else"]["allOf"]
        [voyage] = [case["then"] for case in cases if "Trip" in json.dumps(case["if"])]
        crew = {"type": "integer", "minimum": 1, "maximum": 40}
        fields = voyage["properties"]
        self.assertEqual(fields["crew"], crew | {"description": "How many hands.", "default": 4})
        self.assertTrue(fields["hands"]["deprecated"])
        self.assertEqual(fields["weather"]["enumDescriptions"], ["No wind.", ""])

    def test_settings(self):
        settings = [
            "", "ignore = false", "ignore = 1", "processor = 'raw'", "processor = 'row'",
            "labels = 'a'", "labels = ['a']", "labels = [1]", "depends = []",
            "keep_extension = true",
            "address = 'assets:/b'", "address = 'b'", "texture.mips = false", "texture.mips = 2",
            "texture.role = 'x'", "mips = true", "data.syntax = 'xml'", "target.ps.raw = {}",
            "target.PS.ignore = true", "target.a-server = {}", "target.a.target.b = {}",
        ]
        projects = [f"[[rule]]\nmatch = 'game:/**'\n{each}" for each in settings] + [
            "galley = '0.1'", "galley = 1", "roots = ['game:/**']", "root = []", "[[rule]]",
            "[rule]", "mounts.game = '.'", "[mounts]", "cache.max_size = '1 GiB'", "cache.size = 1",
            "group.a = {match = 'game:/*', ship = false, budget = 9, exclude_from = ['server']}",
            "pack = {compression = 'lz4', level = 3, bundle_size = '1 MiB', budget = 9}",
            "pack.bundling = 'apart'", "pack.bundling = 'alone'", "pack.remote = true", "roots = []",
            "group.a = {match = 'game:/*', remote = true, compression = 'none'}",
            "group.a = {match = 'game:/*', exclude_from = 'editor'}", "group.default.match = 'game:/*'",
            "rule = [{match = 'game:/*', variant.server.texture.mips = false}]",
            "rule = [{match = 'game:/*', variant.server.ignore = true}]",
            "group.a.ship = true", "limits.memory = true", "limits.image_side = 0", "limits.x = 1",
        ]
        self.project.write({"a.txt": "a"})
        known = self.schema("project")["properties"]["limits"]["properties"]
        projects += [f"limits.{key} = 2000000000" for key in known]

        kinds = [("sidecar", "a.txt.metadata", settings), ("project", "galley.toml", projects)]
        for name, file, texts in kinds:
            verdicts = self.verdicts(name, [tomllib.loads(text) for text in texts])
            for text, is_valid in zip(texts, verdicts, strict=True):
                self.project.write({file: text})
                self.assertEqual(self.project.cook(status=None).status == 0, is_valid, text)
            self.project.write({file: ""})

    def test_each_table_of_settings_has_the_keys_that_galley_reads(self):
        """Galley lists those that it knows when a key is like none of them."""
        project = self.schema("project")
        parts = project["properties"]
        rule = parts["rule"]["items"]
        tables = {
            "": project, "[limits]": parts["limits"], "[cache]": parts["cache"],
            "[pack]": parts["pack"], "[group.a]": parts["group"]["additionalProperties"],
            "[[rule]]": rule,
            "[[rule]]\n[rule.target.a]": rule["properties"]["target"]["additionalProperties"],
        }
        for header, table in tables.items():
            self.project.write({"galley.toml": f"{header}\nxxxxxxxxxxxx = 1"})
            [(_, refusal)] = self.project.run("ls", status=2).messages("error")
            known = refusal.partition("the known ones are ")[2].split(", ")
            self.assertEqual(sorted(table["properties"]), sorted(known), header)

    def test_with_a_folder_it_needs_no_project(self):
        self.project.remove("galley.toml")
        self.project.run("schema", status=2)
        self.assertIn("out/data.schema.json\n", self.project.text("schema", "-o", "out").out)
        self.project.run("fmt", "--check", "out")


if __name__ == "__main__":
    main()
