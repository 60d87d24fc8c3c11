"""Directories, packs, DLC, downloads, patches and hot reload through the shared library."""

import ctypes
import os
import shutil
from unittest import mock

from binding import Api, Failure, Game, plain
from running import serve
from support.galley import ProjectTest, main, read_tree, wait_until
from support.samples import picture


class Content(ProjectTest):
    program = "galley"

    def setUp(self):
        super().setUp()
        self.api = Api()
        self.get, self.game = self.api.get, self.enterContext(Game(self.api))
        self.project.write(
            {"maps/a.txt": "first", "art/tiles.png": picture(), "far/b.txt": "far away"}
        )

    def bytes_of(self, data):
        return self.api.Bytes((ctypes.c_uint8 * len(data))(*data), len(data))

    def pack(self, name):
        self.project.run("pack", "-o", self.project.outside / name)
        return self.project.outside / name

    def events_until(self, kind):
        seen = []
        wait_until(
            lambda: seen.extend(self.game.events()) or any(each.kind == kind for each in seen)
        )
        return next(each for each in seen if each.kind == kind)

    def test_features_and_version(self):
        major, rest = divmod(self.api.version(), 1_000_000)
        self.assertIn(
            "{}.{}.{}".format(major, *divmod(rest, 1000)), self.project.text("--version").out
        )
        self.assertEqual(self.api.features(), self.api.FEATURE_RELOAD | self.api.FEATURE_OPUS)

    def test_labels_and_neighbours(self):
        self.project.write(
            {"galley.toml": '[[rule]]\nmatch = "game:/**/*.txt"\nlabels = ["text"]\n'}
        )
        self.project.cook()
        registry = self.game.open(self.game.source(self.project.cooked)).registry
        addresses, count = self.get("labelled", registry, "text")
        self.assertEqual(
            [*map(plain, addresses[:count])], ["assets:/Game/far/b.txt", "assets:/Game/maps/a.txt"]
        )
        self.assertEqual(
            self.get("resolve", registry, "assets:/Game/maps/a.txt", "../art/tiles.png"),
            "assets:/Game/art/tiles",
        )
        self.assertRaisesRegex(
            Failure,
            "NOT_FOUND.*tiles.png",
            self.get,
            "resolve",
            registry,
            "assets:/Game/maps/a.txt",
            "tiles.png",
        )

    def test_a_lenient_registry_does_without_what_has_failed(self):
        self.project.write({"maps/a.txt.metadata": 'depends = "game:/far/b.txt"'})
        self.project.cook()
        (self.project.cooked / "Game/far/b.txt.cooked").unlink()
        source = self.game.source(self.project.cooked)
        self.assertRaisesRegex(Failure, "needs", self.game.open(source).load, "maps/a.txt")
        self.game.open(source, lenient=1).load("maps/a.txt")
        self.assertRaisesRegex(Failure, "ARGUMENT", self.game.open, source, reserved=1)

    def test_a_loader_is_told_the_version_of_the_format(self):
        self.project.cook()
        self.game.open(self.game.source(self.project.cooked))
        seen = []

        def decode(_context, asset, _object, _error):
            seen.append(self.get("asset_info", asset).version)
            return 0

        loader = self.api.Loader(type=self.api.TYPE_RAW)
        loader.decode = type(loader.decode)(decode)
        self.get("add_loader", self.game.registry, loader)
        self.game.load("maps/a.txt")
        self.assertEqual(seen, [1])

    def test_a_long_message_ends_at_a_whole_character(self):
        self.project.cook()
        self.game.open(self.game.source(self.project.cooked))
        for start in "", "a":
            self.assertRaisesRegex(Failure, "é$", self.game.load, start + "é" * 600)

    def test_memory_over_the_disk(self):
        self.project.cook()
        name = self.project.assets()["maps/a.txt"]["file"].removeprefix("cooked/desktop/")
        memory = self.game.own("directory", self.api.directory_memory())
        self.get(
            "directory_write",
            memory,
            name,
            self.bytes_of((self.project.cooked / name).read_bytes()[:-1] + b"!"),
        )
        both = self.game.own(
            "directory", self.api.directory_overlay(memory, self.game.folder(self.project.cooked))
        )
        self.assertRaisesRegex(
            Failure, "UNSUPPORTED", self.get, "directory_write", both, name, self.bytes_of(b"")
        )
        self.game.open(self.game.own("source", self.get("source_open", both, "", None, 0)))
        self.assertEqual(self.game.bytes(self.game.load("maps/a.txt")), b"firs!")
        self.game.open(
            self.game.own(
                "source",
                self.get("source_open", both, "", self.api.SourceOptions(verify_payloads=1)),
            )
        )
        self.assertRaisesRegex(Failure, "INVALID.*maps/a.txt", self.game.load, "maps/a.txt")

    def test_a_dlc_swaps_what_is_held(self):
        self.game.open(self.game.source(self.pack("base")))
        self.project.write({"maps/a.txt": "second"})
        text = self.game.load("maps/a.txt")
        mount = self.get(
            "registry_mount", self.game.registry, self.game.source(self.pack("dlc")), 1
        )
        self.assertEqual(
            self.events_until(self.api.EVENT_RELOADED).address, "assets:/Game/maps/a.txt"
        )
        self.assertEqual(
            (self.game.bytes(text), self.get("asset_info", text).generation), (b"second", 2)
        )
        self.get("registry_unmount", self.game.registry, mount)
        self.events_until(self.api.EVENT_RELOADED)
        self.assertEqual(self.game.bytes(text), b"first")

    def test_a_patch(self):
        old = self.pack("old")
        self.project.write({"maps/a.txt": "second"})
        new = self.pack("new")
        self.project.text("patch", old, new, "-o", self.project.outside / "update")
        installed, downloads = self.game.folder(old), self.game.folder(self.project.outside)
        refuse, proceed = self.api.Proceed(lambda *_: 0), self.api.Proceed()
        self.assertRaisesRegex(
            Failure,
            "CANCELLED",
            self.get,
            "patch_apply",
            downloads,
            "update",
            installed,
            refuse,
            None,
        )
        self.get("patch_apply", downloads, "update", installed, proceed, None)
        self.assertEqual(self.get("patch_remove_unused", installed), 1)
        self.assertEqual(read_tree(old).keys(), read_tree(new).keys())
        self.assertEqual(
            self.game.bytes(self.game.open(self.game.source(old)).load("maps/a.txt")), b"second"
        )

    def test_a_remote_group_through_the_games_transport(self):
        self.project.write({"galley.toml": '[group.far]\nmatch = "game:/far/**"\nremote = true\n'})
        pack = self.pack("pack")
        store = shutil.move(pack / "remote", self.project.outside / "store")
        offsets, heard = [], []

        def get(_, name, offset, receiver, error):  # the line is cut once, after ten bytes
            data = (store / plain(name)).read_bytes()
            self.api.receive(
                receiver, offset, self.bytes_of(data[offset:] if offsets else data[:10])
            )
            offsets.append(offset)
            return self.api.OK if len(offsets) > 1 else self.api.ERROR_IO

        options = self.api.RemoteOptions(
            cache=self.game.own("directory", self.api.directory_memory()), retry_pause=1
        )
        options.get = type(options.get)(get)
        source = self.game.own(
            "source", self.get("source_open_remote", self.game.folder(pack), "", options)
        )
        done, total = self.get("remote_status", source, "far")
        self.assertEqual((done, offsets), (0, []))
        self.get(
            "remote_fetch",
            source,
            "far",
            self.api.Proceed(lambda _, *now: heard.append(now) or 1),
            None,
        )
        self.assertEqual(
            (offsets, self.get("remote_status", source, "far")), ([0, 10], [total, total])
        )
        self.assertIn((10, total), heard)
        self.assertEqual(self.game.bytes(self.game.open(source).load("far/b.txt")), b"far away")
        self.assertEqual(self.get("remote_fetch_catalog", source, self.api.Proceed(), None), 0)
        self.assertEqual(self.get("remote_drop_stale", source), 0)
        self.assertRaisesRegex(
            Failure, "WRONG_TYPE", self.get, "remote_status", self.game.source(pack), "far"
        )

    def check_reloads(self):
        tiles = self.game.load("art/tiles")
        self.project.write({"art/tiles.png": picture(side=16)})
        self.assertEqual(
            self.events_until(self.api.EVENT_RELOADED).address, "assets:/Game/art/tiles"
        )
        self.project.write({"art/tiles.png.metadata": "\ntexture.mips = 7"})
        failure = self.events_until(self.api.EVENT_COOK_FAILED)
        self.assertEqual((os.path.basename(failure.file), failure.line), ("tiles.png.metadata", 2))
        self.assertEqual(self.get("texture_info", tiles).width, 16)

    def serve(self, *arguments):
        sockets = {"GALLEY_SOCKET_DIR": str(self.project.outside / "sockets")}
        self.project.env |= sockets
        self.enterContext(mock.patch.dict(os.environ, sockets))
        self.addCleanup(self.game.close)  # its thread reads the environment
        return serve(self.project, *arguments)

    def test_hot_reload(self):
        self.serve()
        self.game.open(
            self.game.source(self.project.cooked),
            reload_from=self.api.slice(str(self.project.cooked)),
        )
        self.check_reloads()

    def test_a_device_without_files(self):
        self.project.env["GALLEY_TOKEN"] = token = "a token of some length"
        port = self.serve("--listen", "127.0.0.1:0")["port"]
        self.game.registry = self.game.own(
            "registry", self.get("registry_connect", "127.0.0.1", port, token, None, 0)
        )
        self.check_reloads()


if __name__ == "__main__":
    main()
