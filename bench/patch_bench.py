"""The patch for a square of 1% painted on one 2048x2048 texture in a project of 1 GB, and for other
small changes to that project. Everything is cooked and packed with the default settings."""

import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

from figures import Better, Figure, Kind, record
from timing import Floors, argument_parser, run

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from support.repainting import photograph, repainted  # noqa: E402


def generate(root: Path, megabytes: int, assets: int) -> None:
    """Small files, one of 30% of the whole, and files of 1 MB for the rest."""
    chance = random.Random(1)
    nibbles = bytes(n & 15 for n in range(256))

    def write(name: str, size: int) -> int:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        with open(root / name, "wb") as file:  # in pieces, or a child's peak memory counts ours
            for start in range(0, size, 10**6):
                file.write(chance.randbytes(min(10**6, size - start)).translate(nibbles))
        return size

    total = sum(write(f"data/{n // 200}/{n}.dat", chance.randint(100, 2000)) for n in range(assets))
    total += write("world/terrain.dat", megabytes * 300_000)
    for n in range(megabytes - total // 10**6):
        write(f"sounds/{n // 100}/{n}.dat", 10**6)
    photograph(2048, seed=1).save(root / "wall.png", compress_level=1)
    (root / "galley.toml").write_text('[[rule]]\nmatch = "game:/**/*.dat"\nprocessor = "raw"\n')


class Releases:
    """Packs the project again and again, and keeps one install up to date by patches."""

    def __init__(self, galley: Path, scratch: Path):
        self.galley, self.project = galley, scratch / "project"
        self.old, self.install, self.patch = scratch / "old", scratch / "install", scratch / "patch"
        self.new = self.project / "packed/desktop-client"
        run(galley, "-C", self.project, "pack")
        for copy in (self.old, self.install):
            shutil.copytree(self.new, copy, copy_function=link)

    def release(self, name: str) -> dict:
        run(self.galley, "-C", self.project, "pack")
        diff = json.loads(run(self.galley, "diff", self.old, self.new, "--json").output)
        making = run(self.galley, "patch", self.old, self.new, "-o", self.patch)
        applying = run(self.galley, "patch", "--apply", self.patch, self.install)
        catalogs = {(each / "galley.catalog").read_bytes() for each in (self.new, self.install)}
        if len(catalogs) != 1 or not diff["assets"]:
            sys.exit(f"{name}: nothing has changed, or the install is not the new build")
        record(name, Figure(self.patch.stat().st_size, "B", Kind.COUNTER, Better.LOWER))
        download = diff["download"]
        whole = download["bundle_bytes"] + download["catalog_bytes"]
        print(
            f"{name:<34}{self.patch.stat().st_size:>9,} B, "
            f"{download['catalog_patch_bytes']:>5,} for the catalog; whole {whole / 1e6:5.1f} MB; "
            f"made in {making.seconds:.1f} s, {making.peak_megabytes:.0f} MB; "
            f"applied in {applying.seconds:.1f} s, {applying.peak_megabytes:.0f} MB",
            flush=True,
        )
        shutil.rmtree(self.old)
        shutil.copytree(self.new, self.old, copy_function=link)
        return diff


def link(source: str, copy: str) -> None:
    Path(copy).hardlink_to(source)


def insert_near_start(path: Path) -> None:
    with open(path, "rb") as old, open(path.with_suffix(".new"), "wb") as new:
        new.write(old.read(1000) + b"a few more bytes!")
        shutil.copyfileobj(old, new)
    path.with_suffix(".new").replace(path)


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--assets", type=int, default=100_000, help="how many small ones")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "project"
        generate(root, arguments.megabytes, arguments.assets)
        releases = Releases(arguments.bin / "galley", Path(scratch))

        repainted(photograph(2048, seed=1)).save(root / "wall.png", compress_level=1)
        diff = releases.release("a square of 1% painted")
        (texture,) = diff["assets"]
        share = 100 * releases.patch.stat().st_size / texture["size"]

        (root / "data/0/7.dat").write_text("changed")
        (root / "data/0/added.dat").write_text("added")
        (root / "data/1/207.dat").unlink()
        releases.release("one changed, added and removed")
        (root / "sounds/0").rename(root / "renamed")
        releases.release("a folder of 100 files renamed")
        insert_near_start(root / "world/terrain.dat")
        releases.release("17 bytes put into the largest")

    floors = Floors()
    floors.at_most("the first, of the texture's size", share, 5, "%", Kind.COUNTER)
    return floors.exit_status()


if __name__ == "__main__":
    sys.exit(main())
