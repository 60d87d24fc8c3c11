"""Packs examples/harbor for a client and for a server, and plays it."""

import re
import shutil
import subprocess
from pathlib import Path

from PIL import Image
from support.content import FOR_TOOLS, Game, assert_same_bytes
from support.galley import main
from support.samples import HarborTest


class Sample(HarborTest):
    with_scenes = True

    def setUp(self) -> None:
        super().setUp()
        self.server = self.project.root / "packed/desktop-server"

    def play(self, program: str, folder: Path) -> str:
        command = [self.project.program.with_name(program), folder]
        run = subprocess.run(command, capture_output=True, encoding="utf-8")
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.project.root / name).read_text()
        self.assertIn(old, text)
        self.project.write({name: text.replace(old, new)})

    def test_the_client_cannot_tell_a_pack_from_the_loose_tree(self) -> None:
        project = self.project
        pack = project.pack()
        self.assertEqual(pack["diagnostics"], [])
        self.assertEqual([(each["address"].split("/")[-1], each["fate"]) for each in pack["left_out"]],
                         [("wet_planks#hlsl", "for_tools")])
        self.assertIn("Boats/Ferry#mesh/Hull", assert_same_bytes(self, project))
        self.assertEqual(self.play("harbor", project.packed), self.play("harbor", project.cooked))

        # The commands read it too, where there is no project.
        shutil.copytree(project.packed, project.outside / "game")
        away = {"cwd": project.outside}
        ferry = "assets:/Game/Boats/Ferry"
        facts = project.run("inspect", ferry, "--from", "game", **away)
        self.assertEqual(facts["triangles"], project.run("inspect", ferry)["triangles"])
        self.assertTrue((project.outside / facts["file"]).is_file())
        project.run("export", ferry, "--from", "game", "-o", "packed.glb", **away)
        project.run("export", ferry, "-o", project.outside / "loose.glb")
        self.assertEqual(*((project.outside / f"{n}.glb").read_bytes() for n in ("packed", "loose")))
        self.assertEqual(project.run("graph", ferry, "--from", "game", **away)["dependants"],
                         ["assets:/Game/Scenes/dock"])
        self.assertTrue(project.run("verify", "--from", "game", **away)["passed"])

    def test_the_server_builds_its_collision_from_a_heightmap(self) -> None:
        self.assertEqual(self.project.pack("--variant", "server")["diagnostics"], [])
        shipped = self.project.assets("--from", self.server)
        self.assertEqual(shipped["Terrain/seabed_height"]["type"], "T2D")
        self.assertEqual([name for name in shipped if re.match("Boats|Props|Textures", name)], [])
        Game(self.server).hashes(list(shipped))

        # The map is 32 m wide and 8 m high, from 8 m down. The ferry lies 6 m from its middle.
        with Image.open(self.project.root / "Terrain/seabed_height.png") as heights:
            depth = 8 - 8 * heights.getpixel((44, 32)) / 65535
        said = self.play("harbor_server", self.server)
        self.assertIn("8192 triangles", said)
        self.assertIn(f"{depth:.2f} m of water under the ferry", said)

        self.edit("galley.toml", "{Boats,", "{Terrain,Boats,")
        (error,) = self.project.pack("--variant", "server", status=1)["diagnostics"]
        level = (self.project.root / error["file"]).read_text().splitlines()
        self.assertIn("StaticCollider", level[error["line"] - 1])
        for name in "Scenes/dock", "Terrain/seabed_height", "'scenery'":
            self.assertIn(name, error["message"])
        self.assertEqual(self.play("harbor_server", self.server), said)

    def test_with_no_group_marked_a_server_lacks_only_shaders(self) -> None:
        self.edit("galley.toml", 'exclude_from = ["server"]', "")
        self.project.cook()
        self.project.pack("--variant", "server")
        client, server = self.project.assets(), self.project.assets("--from", self.server)
        lacking = [each for name, each in client.items()
                   if name not in server and not FOR_TOOLS.search(name)]
        self.assertEqual({each["type"] for each in lacking}, {"SHD"})
        self.assertLessEqual(set(server), set(client))
        for name, each in server.items():
            self.assertNotEqual(each["type"], "SHD", name)
            if each["type"] not in ("MAT", "MIN"):
                self.assertEqual(each["hash"], client[name]["hash"], name)
        self.assertIn("Materials/low_tide", Game(self.server).hashes(list(server)))
        spir_v = bytes.fromhex("03022307")
        trees = [self.project.cooked, self.project.root / "cooked/desktop-server"]
        self.assertEqual([any(spir_v in file.read_bytes() for file in tree.rglob("*.cooked"))
                          for tree in trees], [True, False])


if __name__ == "__main__":
    main()
