"""Renews harbor.golden, the hashes of what examples/harbor cooks to."""

import argparse
import hashlib
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from support.galley import Project, paths
from support.samples import HARBOR, copy_harbor

GOLDEN = Path(__file__).resolve().with_name("harbor.golden")
HEADING = "# Written by ./dev golden: payload, processor's version, inputs, address.\n"
SHARED_INPUTS = "game:/galley.toml", "game:/harbor_types.h"


class Cooked(NamedTuple):
    payload: str
    version: str
    inputs: str  # a hash of the sources that shape it, and of their processors' versions


Hashes = dict[str, Cooked]  # by address


def recorded() -> Hashes:
    rows = (line.split(" ", 3) for line in GOLDEN.read_text("utf-8").splitlines()[1:])
    return {address: Cooked(*fields) for *fields, address in rows}


def content_of(project: Project, uri: str) -> bytes | None:
    mount, name = uri.split(":/")
    path = {"game": project.root, "engine": HARBOR.parents[1] / "content"}[mount] / name
    return path.read_bytes() if path.is_file() else None


def reached(needs: dict[str, set[str]], source: str) -> set[str]:
    return {source}.union(*(reached(needs, other) for other in needs[source] - {source}))


def cook(project: Project) -> Hashes:
    project.cook("--strict")
    graph = project.run("graph")
    source_of = {node["name"]: node["source"] for node in graph["nodes"]}
    needs = defaultdict(set)
    for edge in graph["edges"]:
        if edge["kind"] in ("reads", "requires"):
            needs[source_of[edge["from"]]].add(source_of[edge["to"]])

    assets = project.run("ls")["assets"]
    versions = {}
    for asset in assets:
        asset["uri"] = source_of[asset["address"].partition("#")[0]]
        header = (project.root / asset["file"]).read_bytes()
        versions[asset["uri"]] = str(int.from_bytes(header[5:7], "little"))

    def inputs_of(source: str) -> str:
        facts = [
            (uri, versions.get(uri), *(content_of(project, uri + end) for end in ("", ".metadata")))
            for uri in sorted(reached(needs, source).union(SHARED_INPUTS))
        ]
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:8]

    return {
        each["address"]: Cooked(each["hash"][:32], versions[each["uri"]], inputs_of(each["uri"]))
        for each in assets
    }


def changed(old: Hashes, new: Hashes) -> list[str]:
    """The addresses that have another payload, or are in only one of the two."""
    before, after = ({(name, each.payload) for name, each in it.items()} for it in (old, new))
    return sorted({address for address, _ in before ^ after})


def unexplained(old: Hashes, new: Hashes) -> str:
    """A complaint, if a payload has changed though no source or version behind it has."""
    same_inputs = {name for name in old.keys() & new.keys() if old[name].inputs == new[name].inputs}
    addresses = "".join(f"  {name}\n" for name in changed(old, new) if name in same_inputs)
    return addresses and (
        f"these cook to other bytes from the same sources and processor versions:\n{addresses}"
        "If that is meant, raise `version` in their processor's handler and run ./dev golden.\n"
        "If no release has had that version yet, ./dev golden --unreleased will do."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev golden", description=__doc__)
    parser.add_argument("--bin", required=True, type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "--unreleased", action="store_true", help="accept new bytes under the same version"
    )
    options = parser.parse_args(namespace=paths)
    with Project("galley") as project:
        copy_harbor(project)
        old, new = recorded(), cook(project)
    if (complaint := unexplained(old, new)) and not options.unreleased:
        sys.exit(complaint)
    rows = (f"{' '.join(cooked)} {address}\n" for address, cooked in new.items())
    GOLDEN.write_text(HEADING + "".join(rows), "utf-8")
    print(f"{GOLDEN.name}: {len(changed(old, new))} of {len(new)} payloads changed")


if __name__ == "__main__":
    main()
