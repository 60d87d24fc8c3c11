"""What a running game holds while people edit its sources."""

import json
import os
import signal
import stat
import time

from served import GAME, PREVIEW, WANT, Game, Server, ServerTest, digest, text

from support.galley import PAYLOAD_OFFSET, main, wait_until
from support.pictures import painting, saved

SHADER = """#version 450
#include "tint.glsli"
layout(location = 0) out vec4 color;
void main() { color = vec4(TINT); }
"""
PREFAB = """<Prefab Version="1.0" Name="buoy">
  <GameObject name="buoy"><Component type="Transform" position="0,{},0"/></GameObject>
</Prefab>
"""


class RealAssets(ServerTest):
    program = "galley"
    names = ("wood", "flat.frag#pixel", "buoy")

    def assert_game_catches_up(self, game: Game, changed: str) -> None:
        """With what a fresh checkout cooks, in which only `changed` differs from what it holds."""
        tree, before = self.project.clean_tree(), dict(game.held)
        clean = {name: digest(tree[f"Game/{name}.cooked"][PAYLOAD_OFFSET:]) for name in self.names}
        self.assertEqual([name for name in clean if clean[name] != before[name]], [changed])
        game.until(lambda: game.held == clean)

    def test_a_day_of_work(self):
        project = self.project
        project.write({"wood.png": saved(painting(16, 16)), "buoy.prefab": PREFAB.format(1)})
        project.write({"flat.frag": SHADER, "tint.glsli": "#define TINT 0.25\n"})
        server = Server(project)
        wait_until((project.cooked / "galley.catalog").exists)
        game = Game(project)
        game.load(*self.names)

        for name, file, content in [
            ("wood", "wood.png", saved(painting(32, 16))),
            ("flat.frag#pixel", "tint.glsli", "#define TINT 0.5\n"),
            ("buoy", "buoy.prefab", PREFAB.format(2)),
            ("wood", "wood.png.metadata", "texture.mips = false\n"),
        ]:
            project.write({file: content})
            self.assert_game_catches_up(game, name)

        before = dict(game.held)
        project.write({"buoy.prefab": PREFAB.format(3).replace("</GameObject>", "")})
        game.until(lambda: game.told("cook_failed"))
        self.assertEqual(game.held, before)
        self.assertEqual(game.told("cook_failed")[0][0], "buoy")
        self.assertIn("buoy.prefab:3:", game.told("cook_failed")[0][1])
        project.write({"buoy.prefab": PREFAB.format(3)})
        self.assert_game_catches_up(game, "buoy")

        before = dict(game.held)
        server.end(signal.SIGKILL)
        project.write({"tint.glsli": "#define TINT 0.75\n"})
        self.assertEqual(game.look(), before)
        server = Server(project)
        self.assert_game_catches_up(game, "flat.frag#pixel")
        self.assertEqual((len(game.told("reloaded")), game.told("reload_failed")), (6, []))

        self.assertEqual(server.end(), 0)
        self.assertEqual(json.loads("".join(server.lines))[-1]["event"], "stopped")
        self.assertEqual(os.listdir(project.env["GALLEY_SOCKET_DIR"]), [])
        self.assert_equals_clean_cook()


class Edits(ServerTest):
    def begin(self, *options: str, status: int = 0) -> tuple[Server, Game]:
        self.project.write({"a.txt": "old", "mark.txt": "0"})
        self.project.cook(status=status)
        game = Game(self.project)
        game.load("a.txt", "mark.txt")
        server = Server(self.project, *options)
        server.wait_for("connected")
        return server, game

    def test_each_way_to_save_is_one_cook_and_one_reload(self):
        path = self.project.root / "a.txt"

        def by_rename(content: str) -> None:
            path.with_name("a.txt.tmp").write_text(content)
            path.with_name("a.txt.tmp").rename(path)

        def by_deleting(content: str) -> None:
            path.unlink()
            time.sleep(0.02)
            path.write_text(content)

        def with_backup(content: str) -> None:
            path.rename(path.with_name("a.txt~"))
            time.sleep(0.02)
            path.write_text(content)
            path.with_name("a.txt~").unlink()

        def in_pieces(content: str) -> None:
            path.write_text("")
            with open(path, "wb", buffering=0) as file:
                for piece in (content[:2], content[2:]):
                    time.sleep(0.02)
                    file.write(piece.encode())

        server, game = self.begin()
        ways = [by_rename, by_deleting, with_backup, in_pieces]
        for count, save in enumerate(ways):
            start = time.monotonic()
            save(save.__name__)
            if time.monotonic() - start > 0.4:
                self.skipTest("this machine was too busy to save as an editor does")
            game.until_it_holds("a.txt", save.__name__)
            wait_until(lambda: len(server.actions()) > count)
        self.project.cook()  # whatever had been put off is done now
        game.look()
        self.assertEqual(server.actions(), [("cooked", "game:/a.txt")] * len(ways))
        self.assertEqual([event[:2] for event in game.events], [("reloaded", "a.txt")] * len(ways))

    def test_a_deleted_asset_keeps_its_data_and_may_come_back(self):
        _, game = self.begin()
        self.project.remove("a.txt")
        game.until(lambda: game.told("removed"))
        self.assertEqual(game.held["a.txt"], digest("old"))
        self.project.write({"a.txt": "back"})
        game.until_it_holds("a.txt", "back")

    def test_what_failed_its_first_load_loads_when_it_is_mended(self):
        self.project.write({"broken.bed": "error it leaks"})
        _, game = self.begin(status=1)
        late = Game(self.project)
        for each in (game, late):
            each.until(lambda: each.told("cook_failed"))
            self.assertIn("it leaks", each.told("cook_failed")[0][1])
        game.load("broken", "new/deep/b.txt")
        self.assertIn("it leaks", game.held["broken"])
        self.project.write({"broken.bed": "text tight", "new/deep/b.txt": "new"})
        game.until_it_holds("broken", "tight\n")
        game.until_it_holds("new/deep/b.txt", "new")

    def test_the_project_file_applies_at_once_and_may_be_broken_meanwhile(self):
        _, game = self.begin()
        self.project.write({"galley.toml": "[mounts"})
        game.until(lambda: game.told("cook_failed"))
        self.assertIn("galley.toml:1:", game.told("cook_failed")[0][1])
        self.project.write({"../art/a.txt": "moved", "galley.toml": "[mounts]\ngame = '../art'\n"})
        game.until_it_holds("a.txt", "moved")
        self.project.write({"../art/a.txt": "watched"})
        game.until_it_holds("a.txt", "watched")

    def test_a_mount_may_be_named_before_its_folder_is_made(self):
        _, game = self.begin()
        self.project.write({"galley.toml": "[mounts]\ngame = '../art'\n"})
        game.until(lambda: game.told("cook_failed"))
        self.project.write({"../art/a.txt": "made"})
        game.until_it_holds("a.txt", "made")

    def test_an_idle_game_allocates_nothing_with_a_server_or_without(self):
        server, game = self.begin()
        wait_until(lambda: game.ask("idle") == ["0"])  # once it has caught up
        server.end()
        wait_until(lambda: game.ask("idle") == ["0"])

    def test_polling(self):
        server, game = self.begin("--poll")
        self.assertTrue(server.events("watching")[0]["polling"])
        self.project.write({"a.txt": "polled"})
        game.until_it_holds("a.txt", "polled")

    def test_a_game_finds_the_server_by_any_path(self):
        self.begin()
        (self.project.outside / "link").symlink_to(self.project.root / "cooked")
        game = Game(self.project, "link/./desktop/", cwd=self.project.outside)
        game.load("a.txt")
        self.project.write({"a.txt": "linked"})
        game.until_it_holds("a.txt", "linked")

    def test_what_the_game_holds_does_not_wait_for_the_rest_of_a_cook(self):
        server, game = self.begin("-j", "1")
        server.end(signal.SIGKILL)
        server = Server(self.project, "-j", "1")
        server.wait_for("connected")
        gate = self.stop_a_cook("first.bed")  # so that the next two are one turn
        self.project.write({"0.bed": "pad 9999\nhang", "a.txt": "wanted"})
        gate.touch()
        game.until_it_holds("a.txt", "wanted")
        self.assertEqual(server.end(), -signal.SIGINT)
        self.assertEqual(json.loads("".join(server.lines))[-1]["event"], "stopped")

    def test_a_request_goes_ahead_in_a_cook_that_is_running(self):
        begun, gate = self.project.outside / "begun", self.project.outside / "gate"
        first = f"write {begun} yes\nawait {gate}\n#{'.' * 2000}"  # the largest go first
        self.project.write({"a.bed": first, "b.bed": f"hang\n#{'.' * 1000}", "c.bed": "text c"})
        server = Server(self.project, "-j", "1", until="watching")
        wait_until(begun.exists)
        peer = self.connect(server, is_local=True).greet("")
        peer.send(WANT, b"\1" + text(GAME + "c"))
        peer.read(GAME + "c", b"c\n")
        peer.receive()  # so the wish has been heard
        wanted = self.project.cooked / "Game/c.cooked"
        self.assertFalse(wanted.exists())
        gate.touch()
        wait_until(wanted.exists)

    def test_an_interrupt_does_not_wait_for_a_long_preview(self):
        server, begun = Server(self.project), self.project.outside / "begun"
        order = text("transient:/a") + text("game:/a.bed") + text("") + b"\1"
        peer = self.connect(server, is_local=True).greet("")
        peer.send(PREVIEW, order, f"write {begun} yes\nhang".encode())
        wait_until(begun.exists)
        self.assertEqual(server.end(), -signal.SIGINT)


class Sockets(ServerTest):
    def test_only_its_user_can_reach_the_socket_and_it_is_made_again(self):
        socket = Server(self.project).events("listening")[0]["socket"]
        self.assertEqual(stat.S_IMODE(os.stat(os.path.dirname(socket)).st_mode), 0o700)
        os.unlink(socket)
        wait_until(lambda: os.path.exists(socket))

    def test_a_tree_has_one_server(self):
        first = Server(self.project)
        refusal = self.project.text("serve", status=2).err
        self.assertIn(f"has a server already: process {first.process.pid}", refusal)
        Server(self.project, "--target", "mobile")
        self.project.remove(".galley/desktop.server")
        self.assertIn("already", self.project.text("serve", status=2).err)

    def test_a_folder_that_is_not_private_is_refused(self):
        places = {name: self.project.outside / name for name in ("open", "link", "x" * 100)}
        places["open"].mkdir()
        places["open"].chmod(0o777)
        places["link"].symlink_to(self.project.outside)
        faults = ["is open to other users", "is no folder", "is too long"]
        if os.geteuid() == 0:
            places["theirs"] = self.project.outside / "theirs"
            places["theirs"].mkdir(0o700)
            os.chown(places["theirs"], 12345, -1)
            faults.append("belongs to another user")
        for place, fault in zip(places.values(), faults, strict=True):
            self.project.env["GALLEY_SOCKET_DIR"] = str(place)
            self.assertIn(fault, self.project.text("serve", status=1).err)


if __name__ == "__main__":
    main()
