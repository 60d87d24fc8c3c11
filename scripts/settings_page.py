"""Prints docs/settings.md, from the JSON Schema of galley.toml that the program writes.

./dev run python scripts/settings_page.py build/release/bin/galley > docs/settings.md
"""

import json
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HEAD = """\
# Settings

<!-- Made by scripts/settings_page.py. Change the types' descriptions, and not this file. -->

Every key of `galley.toml` and of a sidecar; [projects](project.md) says how they apply. Only
`match` is required. An unknown key is an error with its line and the nearest known key. A *size* is
a number of bytes, or text such as `"200 MiB"` (1,024s) or `"1.5 GB"` (1,000s).

[`galley schema`](documents.md#schemas) gives a text editor the same, with the settings of the
project's own [plugins](plugins.md).
"""

# The tables of galley.toml, and then the processors' sections, each with the page that explains it.
TABLES = {
    "limits": "[Limits](project.md#limits)",
    "cache": "[The cache](cache.md), and [the team's](shared-cache.md)",
    "pack": "[Packing](packing.md#groups): for what no group takes, and the groups' defaults",
}
SECTIONS = {
    "texture": "[Textures](textures.md)",
    "model": "[Models](models.md#settings)",
    "mesh": "[Meshes](meshes.md)",
    "animation": "[Animation](animation.md#the-error)",
    "collision": "[Collision meshes](derived-geometry.md#collision-meshes)",
    "sdf": "[Distance fields](derived-geometry.md#distance-fields)",
    "clusters": "[Cluster hierarchies](derived-geometry.md#cluster-hierarchies)",
    "shader": "[Shaders](shaders.md)",
    "audio": "[Audio](audio.md)",
    "font": "[Fonts](fonts.md)",
    "prefab": "[Syngine prefabs](syngine.md)",
    "data": "[Data files](documents.md#data-files)",
    "raw": "Files that are [passed through](project.md#starting-one)",
    "command": "[Command rules](command-rules.md)",
}
NESTED_SETTINGS = """\
`target.NAME.KEY` sets any of these but `match`, or a processor's key below, for one
[target](project.md#targets-and-variants).
`variant.client.KEY` and `variant.server.KEY` set a processor's key for one variant.
"""

DEFINED = {"size": "a size", "strings": "text, or a list", "variant": "`client`, `server`"}
LARGEST_FLOAT = struct.unpack("<f", b"\xff\xff\x7f\x7f")[0]


def project_schema(galley: Path | str) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        command = [Path(galley).resolve(), "schema", "-o", "."]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return json.loads(Path(folder, "project.schema.json").read_text("utf-8"))


def leaves(keys: dict, prefix: str = "") -> Iterator[tuple[str, dict]]:
    """Each key that takes a value, with its dotted name."""
    for name, key in keys.items():
        if "properties" in key:
            yield from leaves(key["properties"], f"{prefix}{name}.")
        elif name != "_version":
            yield prefix + name, key


def literal(value: object) -> str:
    """As TOML has it."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {literal(each)}" for key, each in value.items()) + " }"
    if isinstance(value, float):
        return f"{value:.7g}"
    return json.dumps(value)


def bounds(key: dict) -> str:
    """Less those that only the field's type sets."""
    least, most = key.get("minimum", -LARGEST_FLOAT), key.get("maximum", LARGEST_FLOAT)
    if most < 2**31 - 1:
        return f" from {literal(least)} to {literal(most)}"
    if "exclusiveMinimum" in key:
        return f" above {literal(key['exclusiveMinimum'])}"
    return f" from {literal(least)}" if least > -(2**31) else ""


def without_null(key: dict) -> dict:
    """An optional key is left out to be null."""
    return key | key["anyOf"][0] if {"type": "null"} in key.get("anyOf", []) else key


def takes(key: dict) -> str:
    if "$ref" in key:
        return DEFINED.get(key["$ref"].rpartition("/")[2], "a whole number from 1")
    if "enum" in key:
        return ", ".join(f"`{word}`" for word in key["enum"])
    match key.get("type"):
        case None:
            return f"{takes(key['anyOf'][0])}, or a list"
        case "boolean":
            return "`true`, `false`"
        case "integer":
            return f"a whole number{bounds(key)}"
        case "number":
            return f"a number{bounds(key)}"
        case "string":
            return "text"
        case ["string", "array"]:
            return DEFINED["strings"]
        case "array":
            item = takes(key["items"])
            return "a list of texts" if item == "text" else f"a list, each {item}"
        case "object" if "properties" in key:
            names = (f"`{name}`" for name, _ in leaves(key["properties"]))
            return f"a table of {' and '.join(names)}"
        case "object":
            return "a table"
    raise ValueError(f"no words for {key}")


def row(name: str, key: dict) -> str:
    key = without_null(key)
    default = key.get("default")
    shown = "" if default in (None, "", []) else f"`{literal(default)}`"
    words = zip(key.get("enum", []), key.get("enumDescriptions", []), strict=False)
    meaning = [key["description"], *(f"`{word}`: {doc}" for word, doc in words if doc)]
    return f"| `{name}` | {takes(key)} | {shown} | {'<br>'.join(meaning)} |".replace("|  |", "| |")


def part(heading: str, about: str, keys: dict, prefix: str = "") -> str:
    rows = [row(name, key) for name, key in leaves(keys, prefix)]
    table = ["| Key | Takes | Default | Means |", "|---|---|---|---|", *rows]
    return "\n".join([heading, "", about, "", *table, ""])


def page(schema: dict) -> str:
    top = dict(schema["properties"])
    rule = dict(top.pop("rule")["items"]["properties"])
    group = top.pop("group")["additionalProperties"]["properties"]
    tables = {name: top.pop(name)["properties"] for name in TABLES}
    sections = {name: rule.pop(name)["properties"] for name in SECTIONS}
    del rule["target"], rule["variant"]
    if unlisted := [name for name, key in (top | rule).items() if "properties" in key]:
        raise ValueError(f"{__file__} must say which page explains {unlisted}")

    parts = [
        HEAD,
        part("## The project", "At the top of [`galley.toml`](project.md#galleytoml).", top),
    ]
    parts += [part(f"### [{name}]", f"{TABLES[name]}.", keys) for name, keys in tables.items()]
    own = {name: key for name, key in group.items() if name not in tables["pack"]}
    parts += [part("### [group.NAME]", "It takes the keys of `[pack]` too.", own)]
    about = "In a `[[rule]]`, or in [a source's sidecar](project.md#rules-and-sidecars)."
    parts += [part("## Rules and sidecars", about, {"match": rule.pop("match")} | rule)]
    parts += [NESTED_SETTINGS]
    parts += [
        part(f"### {name}", f"{SECTIONS[name]}.", keys, f"{name}.")
        for name, keys in sections.items()
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    sys.stdout.write(page(project_schema(sys.argv[1])))
