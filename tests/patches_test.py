"""`galley diff` and `galley patch` on real packs, and a game that mounts others over them."""

import fcntl
import hashlib
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

from support.galley import ProjectTest, main, paths, read_tree
from support.pictures import saved
from support.repainting import photograph, repainted

PROJECT_FILE = """\
[[rule]]
match = "game:/**/*.dat"
processor = "raw"
[group.art]
match = "game:/art/**"
[group.far]
match = "game:/far/**"
remote = true
"""


def noise(size: int, seed: int) -> bytes:
    """It compresses to about a half."""
    return random.Random(seed).randbytes(size).translate(bytes(n & 15 for n in range(256)))


def hashed(payload: bytes) -> str:
    return hashlib.sha256(payload).hexdigest()


class Game:
    """patch/player.cpp, which runs on the real registry."""

    def __init__(self, folder: Path) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([paths.bin / "patch_player", folder], text=True, **pipes)

    def __enter__(self) -> "Game":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()
        assert self.process.returncode == 0

    def say(self, line: str) -> str:
        print(line, file=self.process.stdin, flush=True)
        return self.process.stdout.readline().strip()

    def load(self, name: str) -> str:
        return self.say(f"load assets:/Game/{name}")


class PatchTest(ProjectTest):
    program = "galley"

    def setUp(self) -> None:
        super().setUp()
        self.outside = self.project.outside
        self.files: dict[str, bytes] = {}
        self.project.write({"galley.toml": PROJECT_FILE})

    def release(self, name: str, changes: dict[str, bytes | None]) -> Path:
        """Changes or removes sources, packs, and keeps the result."""
        for path, content in changes.items():
            if content is None:
                self.project.remove(path)
                del self.files[path]
            else:
                self.project.write({path: content})
                self.files[path] = content
        self.project.pack()
        return shutil.copytree(self.project.packed, self.outside / name)

    def install(self, build: Path) -> Path:
        shutil.rmtree(self.outside / "install", ignore_errors=True)
        local = shutil.ignore_patterns("remote")
        return shutil.copytree(build, self.outside / "install", ignore=local)

    def galley(self, *arguments: object, **options: object):
        """Outside the project, which none of these commands needs."""
        return self.project.text(*arguments, cwd=self.outside, **options)

    def patch(self, old: Path, new: Path) -> Path:
        file = self.outside / f"{old.name} to {new.name}.patch"
        self.galley("patch", old, new, "-o", file.name)
        return file

    def assert_holds(self, folder: Path, files: dict[str, bytes]) -> None:
        with Game(folder) as game:
            for name, content in files.items():
                if not name.startswith("far/"):
                    self.assertEqual(game.load(name), hashed(content), name)

    def assert_is(self, install: Path, build: Path) -> None:
        ours, theirs = read_tree(install), read_tree(build)
        self.assertEqual(set(ours), {name for name in theirs if not name.startswith("remote")})
        self.assertEqual(ours["galley.catalog"], theirs["galley.catalog"])

    def two_builds(self) -> tuple[Path, Path]:
        first = {f"{name}.dat": noise(50_000, n) for n, name in enumerate(("a", "art/b", "far/c"))}
        old = self.release("1", first | {"gone.dat": b"gone", "stays.dat": noise(40_000, 9)})
        changes = {
            "a.dat": first["a.dat"][:100] + b"inserted" + first["a.dat"][100:],
            "art/b.dat": None,
            "b moved.dat": first["art/b.dat"],
            "far/c.dat": noise(50_000, 7),
            "gone.dat": None,
            "art/new.dat": noise(10_000, 8),
        }
        return old, self.release("2", changes)


class Patching(PatchTest):
    def test_a_painted_square_costs_little_of_its_texture(self):
        picture = photograph(512, seed=1)
        others = {f"data/{n}.dat": noise(300, n) for n in range(300)}
        old = self.release("1", others | {"art/wall.png": saved(picture)})
        new = self.release("2", {"art/wall.png": saved(repainted(picture))})
        texture = self.project.payload("art/wall")
        patch = self.patch(old, new)
        self.assertLess(patch.stat().st_size, 0.05 * len(texture))
        install = self.install(old)
        self.galley("patch", "--apply", patch, install)
        self.assert_holds(install, {"art/wall": texture})

    def test_patches_chain_and_lead_back(self):
        first, second = self.two_builds()
        third = self.release("3", {"a.dat": self.files["a.dat"][:-9], "stays.dat": None})
        install = self.install(first)
        for old, new in ((first, second), (second, third)):
            self.galley("patch", "--apply", self.patch(old, new), install)
            self.assert_is(install, new)
        self.assert_holds(install, self.files)
        self.galley("patch", "--apply", self.patch(third, first), install)
        self.assert_is(install, first)

    def test_a_patch_of_the_first_version_applies_for_ever(self):
        """Never make these files anew. If this fails, shipped games cannot apply new patches."""
        samples = Path(__file__).parent / "patch" / "version_1"
        install = self.install(samples / "installed")
        self.galley("patch", "--apply", samples / "update.patch", install)
        catalog = "1fa2ce247ad550b54da3da6244bbbc45b9db6acb3337a0cb4093c893d48a4f46"
        self.assertEqual(hashed((install / "galley.catalog").read_bytes()), catalog)
        large = b"galley! " * 550_000 + b"changed" + b"galley! " * 50_000
        files = {"big/large.dat": large, "copy.dat": b"added", "plain/kept.dat": b"kept"}
        self.assert_holds(install, files)

    def test_it_says_when_the_base_is_another_or_already_patched(self):
        first, second = self.two_builds()
        third = self.release("3", {"more.dat": b"more"})
        install = self.install(second)
        before = read_tree(install)
        again = self.galley("patch", "--apply", self.patch(first, second), install)
        self.assertIn("already patched", again.out)
        unfitting = self.patch(first, third)
        other = self.galley("patch", "--apply", unfitting, install, "--json", status=1)
        self.assertIn("another build is installed", other.messages("error")[0][1])
        self.assertEqual(read_tree(install), before)

    def test_bad_calls_and_bad_files_are_told_apart(self):
        old, new = self.two_builds()
        patch = self.patch(old, new)
        (self.outside / "short").write_bytes(patch.read_bytes()[:-20])
        for status, message, *call in [
            (2, "OLD NEW -o FILE", old, new),
            (2, "OLD NEW -o FILE", "--apply", patch, old, new),
            (2, "nowhere is not a packed folder", "nowhere", new, "-o", "out"),
            (2, "missing", "--apply", "missing", old),
            (1, "loose tree", self.project.cooked, new, "-o", "out"),
            (1, "not an ordinary file", old, new, "-o", old),
            (1, "not a patch", "--apply", new / "galley.catalog", old),
            (1, "cut short", "--apply", "short", old),
        ]:
            self.assertIn(message, self.galley("patch", *call, status=status).err)

        for bundle in (new / "bundles").iterdir():
            bundle.write_bytes(b"\1" * 200 + bundle.read_bytes()[200:])
        before = read_tree(self.outside)
        self.assertIn("damaged", self.galley("patch", old, new, "-o", patch, status=1).err)
        self.assertEqual(read_tree(self.outside), before)
        shutil.rmtree(old / "bundles")
        self.assertIn(".bundle", self.galley("patch", "--apply", patch, old, status=1).err)
        self.assertIn(".bundle", self.galley("diff", old, new, status=1).err)

    def test_one_process_patches_a_folder_at_a_time(self):
        old, new = self.two_builds()
        folder = os.open(old, os.O_RDONLY)
        self.addCleanup(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX)
        refused = self.galley("patch", "--apply", self.patch(old, new), old, status=1)
        self.assertIn("another process", refused.err)

    def test_a_running_game_keeps_the_bundles_that_it_has_not_opened_yet(self):
        old, new = self.two_builds()
        patch = self.patch(old, new)
        for options in ([], ["--keep-old"]):
            install = self.install(old)
            with Game(install) as game:
                self.assertEqual(game.load("gone.dat"), hashed(b"gone"))
                applied = self.galley("patch", "--apply", patch, install, "--json", *options)
                self.assertTrue(applied["kept_old_bundles"])
                self.assertEqual(game.load("art/b.dat"), hashed(self.files["b moved.dat"]))
            self.galley("patch", "--apply", patch, install)
            self.assert_is(install, new)

    def test_a_running_game_outlasts_a_chain_of_patches(self):
        first, second = self.two_builds()
        third = self.release("3", {"more.dat": b"more"})
        install = self.install(first)
        with Game(install) as game:
            self.assertEqual(game.load("gone.dat"), hashed(b"gone"))
            for old, new in ((first, second), (first, second), (second, third)):
                self.galley("patch", "--apply", self.patch(old, new), install)
            self.assertEqual(game.load("art/b.dat"), hashed(self.files["b moved.dat"]))

    def test_a_kill_leaves_one_whole_build_and_the_next_run_finishes(self):
        before = {name: noise(3_000_000, n) for n, name in enumerate(("a.dat", "art/b.dat"))}
        old = self.release("1", before)
        new = self.release("2", {name: b"!" + content for name, content in before.items()})
        patch = self.patch(old, new)
        count, old_catalog = len(os.listdir(old / "bundles")), read_tree(old)["galley.catalog"]
        chance, outcomes = random.Random(1), []
        while len(outcomes) < 16 or outcomes.count(-signal.SIGKILL) < 8:
            self.assertLess(len(outcomes), 500, "the command always ends before it can be killed")
            install = self.install(old)
            process = self.project.start("patch", "--apply", patch, install)
            wanted = count + chance.randint(1, 2)  # new files, finished or not
            while process.poll() is None and len(os.listdir(install / "bundles")) < wanted:
                pass
            time.sleep(chance.choice((0, 0.002, 0.01, 0.03)) * chance.random())
            process.kill()
            outcomes.append(self.project.finish(process, status=None).status)

            is_old = (install / "galley.catalog").read_bytes() == old_catalog
            self.assert_holds(install, before if is_old else self.files)
            self.galley("patch", "--apply", patch, install)
            self.assert_is(install, new)
            self.assert_holds(install, self.files)


class Diffing(PatchTest):
    def test_it_accounts_for_every_byte_of_the_download(self):
        old, new = self.two_builds()
        diff = self.galley("diff", old, new, "--json").json
        assets = {each["address"].removeprefix("assets:/Game/"): each for each in diff["assets"]}
        changes = {name: asset["change"] for name, asset in assets.items()}
        expected = {"a.dat": "changed", "art/new.dat": "added", "b moved.dat": "moved"}
        self.assertEqual(changes, expected | {"far/c.dat": "changed", "gone.dat": "removed"})
        moved = assets["b moved.dat"]
        self.assertEqual(moved["old_address"], "assets:/Game/art/b.dat")
        self.assertEqual((moved["old_group"], moved["group"]), ("art", "default"))
        self.assertEqual((moved["patch_bytes"], assets["far/c.dat"]["patch_bytes"]), (0, 0))
        self.assertLess(assets["a.dat"]["patch_bytes"], 100)
        self.assertGreater(assets["art/new.dat"]["patch_bytes"], 4900)

        download = diff["download"]
        self.assertEqual(download["patch_bytes"], self.patch(old, new).stat().st_size)
        for parts in (diff["assets"], diff["groups"]):
            total = sum(part["patch_bytes"] for part in parts) + download["catalog_patch_bytes"]
            self.assertEqual(total, download["patch_bytes"])
        for folder, key in (("bundles", "bundle_bytes"), ("remote", "remote_bytes")):
            bundles = (new / folder).glob("*.bundle")
            fresh = [file for file in bundles if not (old / folder / file.name).exists()]
            self.assertEqual(download[key], sum(file.stat().st_size for file in fresh))
        self.assertEqual(diff["diagnostics"], [])

        text = self.galley("diff", old, new).out
        self.assertIn("1 added, 1 removed, 2 changed, 1 moved", text)
        self.assertIn("assets:/Game/art/b.dat -> assets:/Game/b moved.dat", text)
        self.assertIn("the same build", self.galley("diff", new, new).out)

    def test_a_new_label_is_a_change_that_carries_no_payload(self):
        old = self.release("1", {"a.dat": b"a"})
        new = self.release("2", {"a.dat.metadata": b'labels = ["ui"]'})
        (asset,) = self.galley("diff", old, new, "--json")["assets"]
        self.assertEqual((asset["change"], asset["patch_bytes"]), ("relinked", 0))


class ChangingTypes(PatchTest):
    program = "galley-testbed"

    def test_diff_warns_when_the_signature_of_a_registered_type_changes(self):
        old = self.release("1", {"a.data": b"<Buoy mass='3'/>"})
        edited = self.release("2", {"a.data": b"<Buoy mass='4'/>"})
        self.assertEqual(self.galley("diff", old, edited).err, "")
        self.project.env["TESTBED_BUOY_FIELDS"] = "2"
        warned = self.galley("diff", old, self.release("3", {}), "--json")
        message = "the signature of the type Buoy has changed"
        self.assertEqual(warned.messages("warning"), [("", message)])
        self.assertIn("assets:/Game/a", warned.err)
        renamed = self.release("4", {"a.data": None, "b.data": b"<Buoy mass='4'/>"})
        warned = self.galley("diff", old, renamed, "--json")
        self.assertEqual(warned.messages("warning"), [("", message)])


class Mounting(PatchTest):
    def test_dlc_and_mods_lie_over_a_base_by_priority_patched_or_not(self):
        old = self.release("1", {"a.dat": b"base a", "b.dat": b"base b", "c.dat": b"base c"})
        new = self.release("2", {"a.dat": b"patched a", "c.dat": b"patched c"})
        dlc, mod = self.outside / "dlc", self.outside / "mod"
        self.project.write({"a.dat": "dlc a", "b.dat": "dlc b", "d.dat": "d"})
        self.project.pack("--over", new, "-o", dlc)
        self.project.write({"a.dat": "mod a", "b.dat": "base b"})
        self.project.pack("--over", new, "-o", mod)
        install = self.install(old)
        self.galley("patch", "--apply", self.patch(old, new), install)

        for folder, base in ((old, b"base"), (install, b"patched")):
            with Game(folder) as game:

                def assert_sees(*payloads: bytes) -> None:
                    found = [game.load(name) for name in ("a.dat", "b.dat", "c.dat")]
                    self.assertEqual(found, [hashed(payload) for payload in payloads])

                assert_sees(base + b" a", b"base b", base + b" c")
                game.say(f"mount 20 {mod}")
                game.say(f"mount 10 {dlc}")
                assert_sees(b"mod a", b"dlc b", base + b" c")
                self.assertEqual(game.load("d.dat"), hashed(b"d"))
                game.say("unmount")
                assert_sees(b"mod a", b"base b", base + b" c")
                game.say("unmount")
                game.say(f"mount -1 {dlc}")
                assert_sees(base + b" a", b"base b", base + b" c")


if __name__ == "__main__":
    main()
