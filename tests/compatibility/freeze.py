"""Writes this release's cooked tree, pack and patch from its `sources`. A new release starts with a
copy of the last one's."""

import argparse
import hashlib
import shutil
import sys
from pathlib import Path

from support.galley import Project, paths
from support.samples import copy_sources

HERE = Path(__file__).resolve().parent
SUMS = "SHA256SUMS"


def releases() -> list[Path]:
    """The oldest first."""
    return sorted(HERE.glob("[0-9]*"), key=lambda path: list(map(int, path.name.split("."))))


def current_release(project: Project) -> Path:
    version = project.text("--version").out.split()[-1]
    return HERE / version.rpartition(".")[0]


def sums_of(release: Path) -> str:
    """As `sha256sum` prints them."""
    names = sorted(str(path.relative_to(release)) for path in release.rglob("*") if path.is_file())
    return "".join(
        f"{hashlib.sha256((release / name).read_bytes()).hexdigest()}  {name}\n"
        for name in names
        if name != SUMS
    )


def freeze(project: Project, release: Path) -> None:
    copy_sources(release / "sources", project.root)
    project.pack("--strict")
    for name, folder in ("tree", project.cooked), ("pack", project.packed):
        shutil.rmtree(release / name, ignore_errors=True)
        shutil.copytree(folder, release / name)
    for name in "notes.txt", "packs/plain.txt", "added.txt":
        with (project.root / name).open("a") as file:
            print("Patched.", file=file)
    project.pack("--strict")
    project.text("patch", release / "pack", project.packed, "-o", release / "update.patch")
    (release / SUMS).write_text(sums_of(release))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev freeze", description=__doc__)
    parser.add_argument("--bin", required=True, type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--again", action="store_true", help="this release is not out yet")
    options = parser.parse_args(namespace=paths)
    with Project("galley") as project:
        release = current_release(project)
        if not release.exists():
            shutil.copytree(releases()[-1] / "sources", release / "sources")
        elif (release / SUMS).exists() and not options.again:
            sys.exit(f"{release} is written; if that release is not out yet, add --again")
        freeze(project, release)
    print(f"wrote {release}")


if __name__ == "__main__":
    main()
