"""A cold cook of the corpus's PBR models on one core and on two."""

import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from timing import Floors, argument_parser, cook

BESIDE_REPOSITORY = Path(__file__).resolve().parents[2] / "shared/corpus"
MODELS = Path(os.environ.get("GALLEY_CORPUS", BESIDE_REPOSITORY)) / "models/gltf/pbr"
WITH_BASIS_TEXTURES = "AnisotropyBarnLamp*"
SOURCE_SUFFIXES = {".gltf", ".glb", ".png", ".jpg", ".jpeg"}


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    if not MODELS.is_dir():
        print(f"skipped: there is no corpus at {MODELS}")
        return 0

    seconds = {1: [], 2: []}
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        shutil.copytree(MODELS, project / "pbr", ignore=shutil.ignore_patterns(WITH_BASIS_TEXTURES))
        sources = sum(path.suffix in SOURCE_SUFFIXES for path in project.rglob("*"))
        (project / "galley.toml").write_text('[mounts]\ngame = "."\n')
        for _ in range(arguments.rounds):
            for cores, times in seconds.items():
                for made in ("cooked", ".galley"):
                    shutil.rmtree(project / made, ignore_errors=True)
                os.sync()
                run = cook(arguments.bin / "galley", project, f"-j{cores}", cooked=sources)
                times.append(run.seconds)

    one, two = (statistics.median(times) for times in seconds.values())
    print(f"{sources} sources, medians of {arguments.rounds}: -j1 {one:.3f} s, -j2 {two:.3f} s")
    floors = Floors()
    floors.note("on two cores", two, "s")
    floors.at_least("two cores against one", one / two, 1.8)
    return floors.exit_status()


if __name__ == "__main__":
    sys.exit(main())
