"""The libraries that CMakeLists.txt builds, in a project."""

import shutil
from pathlib import Path

from support.galley import Project, paths


def built(name: str) -> Path:
    return paths.bin / "extensions" / f"{name}.so"


def put_library(project: Project, name: str, path: str) -> None:
    """As a linker does: the old file goes first."""
    target = project.root / path
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    shutil.copy(built(name), target)


def add_plugin(project: Project, folder: str, library: str, extensions: str) -> None:
    put_library(project, library, f"Plugins/{folder}/{folder}.so")
    text = f'library = "{folder}"\nextensions = {extensions.split()}\n'
    project.write({f"Plugins/{folder}/plugin.toml": text})
