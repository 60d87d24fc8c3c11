"""A game on another device, and clients and servers that misbehave. All is on loopback."""

import random
import signal
import socket
import struct

import served
from served import GAME, TOKEN, Game, Peer, Server, ServerTest, digest

from support.galley import PATIENCE, main, wait_until

BIG = random.Random(1).randbytes(3_000_001)
NOTHING_HELD = bytes(33)


class Network(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.project.env["GALLEY_TOKEN"] = TOKEN
        self.project.write({"a.txt": "old", "big.txt": BIG, "empty.txt": "", "secret.py": "x"})

    def serve(self, port: int = 0) -> Server:
        server = Server(self.project, "--listen", f"127.0.0.1:{port}")
        self.port = server.events("listening")[0]["port"]
        return server

    def device(self, **options: object) -> Game:
        return Game(self.project, "127.0.0.1", self.port, cwd=self.project.outside, **options)

    def assert_refused(self, peer: Peer, words: str) -> None:
        kind, fields, _ = peer.receive()
        self.assertEqual(kind, served.REFUSAL)
        self.assertIn(words.encode(), fields)
        self.assertNotIn(bytes(self.project.outside), fields)

    def test_a_device_loads_reloads_and_outlives_its_server(self):
        server = self.serve()
        game = self.device()
        game.load("a.txt", "big.txt", "empty.txt")
        self.assertEqual(list(game.held.values()), [digest("old"), digest(BIG), digest("")])
        part = game.ask("range", GAME + "big.txt", 70_001, 600_000)
        self.assertEqual(part, [digest(BIG[70_001:670_001])])
        self.project.write({"a.txt": "new"})
        game.until_it_holds("a.txt", "new")

        server.end(signal.SIGKILL)
        self.assertIn("cook server", game.ask("range", GAME + "big.txt", 1, 1)[0])
        self.project.write({"a.txt": "missed"})
        self.serve(self.port)
        game.until_it_holds("a.txt", "missed")

    def test_what_a_device_asked_for_without_a_server_loads_when_that_is_back(self):
        server = self.serve()
        game = self.device()
        game.look()
        server.end()
        game.load("a.txt")
        self.assertIn("cook server", game.held["a.txt"])
        self.serve(self.port)
        game.until_it_holds("a.txt", "old")

    def test_content_is_served_while_a_cook_runs(self):
        self.serve()
        self.stop_a_cook("slow.bed")
        game = self.device()
        game.load("big.txt")
        self.assertEqual(game.held, {"big.txt": digest(BIG)})

    def test_a_damaged_payload_is_noticed(self):
        self.serve()
        file = self.project.cooked / "Game/a.txt.cooked"
        file.write_bytes(file.read_bytes()[:-1] + b"!")
        game = self.device()
        game.load("a.txt")
        self.assertIn("damaged", game.held["a.txt"])

    def test_listening_needs_an_address_and_a_token(self):
        for wrong in ("7420", ":7420", "127.0.0.1:", "127.0.0.1:70000", "::1:7420"):
            self.assertIn("HOST:PORT", self.project.text("serve", "--listen", wrong, status=2).err)
        for token in ("", "short"):
            self.project.env["GALLEY_TOKEN"] = token
            refusal = self.project.text("serve", "--listen", "127.0.0.1:0", status=2)
            self.assertIn("needs a token", refusal.err)
        long_token = TOKEN * 5
        self.project.write({".token": f"\ufeff{long_token}\r\n"})
        server = Server(self.project, "--listen", "127.0.0.1:0", "--token-file", ".token")
        self.connect(server).greet(long_token)

    def test_a_token_that_would_be_cooked_is_pointed_out(self):
        self.project.write({"token.txt": TOKEN})
        server = self.project.start("serve", "--listen", "127.0.0.1:0", "--token-file", "token.txt")
        server.stdout.readline()
        server.terminate()
        self.assertIn(f"makes it {GAME}token.txt", self.project.finish(server, status=None).err)

    def test_a_wrong_token_gets_nothing(self):
        server = self.serve()
        game = self.device(env=self.project.env | {"GALLEY_TOKEN": TOKEN + "?"})
        self.assertIn("the token is wrong", self.project.finish(game.process, status=1).err)
        stranger = self.connect(server)
        stranger.read(GAME + "a.txt", b"old")
        self.assert_refused(stranger, "malformed")

    def test_only_cooked_content_is_given_out(self):
        self.project.write({"broken.bed": f"error private words in {self.project.root}"})
        server = self.serve()
        peer = self.connect(server).greet(TOKEN)
        names = ("secret.py", "../Game/a.txt", "big.txt")
        for address in ("game:/a.txt", *(GAME + name for name in names)):
            peer.read(address, b"old")
            self.assert_refused(peer, "no such payload")
        peer.read(GAME + "a.txt", b"old", 2, 2**64 - 1)
        self.assert_refused(peer, "no such payload")
        peer.read(GAME + "a.txt", b"old", 1, 2)
        self.assertEqual(peer.receive(), (served.DATA, b"", b"ld"))

        peer.send(served.SUBSCRIBE, NOTHING_HELD)
        _, fields, catalog = peer.receive()
        self.assertIn(b"broken.bed", fields)
        self.assertNotIn(b"private", fields)
        self.assertNotIn(bytes(self.project.outside), fields + catalog)
        for kind in (served.FOLLOW, served.COOK, served.PREVIEW):
            peer = self.connect(server).greet(TOKEN)
            peer.send(kind, bytes(33))
            self.assert_refused(peer, "only content")

    def test_a_catalog_is_sent_only_to_those_who_lack_it(self):
        server = self.serve()
        self.project.write({"b.txt": "new"})
        self.project.remove("big.txt")
        self.project.cook()
        catalog = (self.project.cooked / "galley.catalog").read_bytes()
        for held, expected in ((catalog[39:71], b""), (bytes(32), catalog)):
            peer = self.connect(server, is_local=True).greet("")
            peer.send(served.SUBSCRIBE, b"\1" + held)
            self.assertEqual(peer.receive()[2], expected)

    def test_malformed_messages_end_only_their_own_connection(self):
        server = self.serve()
        peer = self.connect(server)
        peer.send(served.HELLO, b"GALLEY" + struct.pack("<I", 2))
        self.assert_refused(peer, "version 2")
        peer = self.connect(server).greet(TOKEN)
        peer.socket.sendall(struct.pack("<IIQ", served.READ, 1, 2**64 - 1))
        self.assert_refused(peer, "larger than")
        chance = random.Random(2)
        for kind in (0, *range(1, 11), *range(33, 39), 2**32 - 1):
            peer = self.connect(server, is_local=True).greet("")
            peer.send(kind, b"\xff" + chance.randbytes(chance.randrange(20)), b"odd")
            self.assert_refused(peer, "malformed")
        game = self.device()
        game.load("a.txt")
        self.assertEqual(game.held, {"a.txt": digest("old")})

    def test_stalled_and_silent_clients_hold_up_nobody(self):
        server = self.serve()
        greedy, halting = (self.connect(server).greet(TOKEN) for _ in range(2))
        for _ in range(50):
            greedy.read(GAME + "big.txt", BIG)
        halting.socket.sendall(b"\6\0")
        for _ in range(100):
            self.connect(server)
        game = self.device()
        game.load("a.txt")
        self.project.write({"a.txt": "new"})
        game.until_it_holds("a.txt", "new")
        self.assertEqual(server.end(), 0)

    def impostor(self) -> tuple[Game, Peer]:
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        listener.settimeout(PATIENCE)
        self.port = listener.getsockname()[1]
        return self.device(), Peer(self.enterContext(listener.accept()[0]))

    def test_a_server_must_know_the_token_too_and_does_not_learn_it(self):
        game, peer = self.impostor()
        self.assertNotIn(TOKEN.encode(), peer.admit("another token"))
        self.assertIn("does not know the token", self.project.finish(game.process, status=1).err)

    def test_nonsense_from_a_server_is_an_error_or_a_warning(self):
        self.project.cook()
        catalog = (self.project.cooked / "galley.catalog").read_bytes()
        whole = b"\1\0\0\0"
        for message in ((whole, catalog[:-1]), (whole, b""), (b"\2\0\0\0", catalog), (b"\1", b"")):
            game, peer = self.impostor()
            peer.admit(TOKEN)
            peer.send(served.CHANGE, *message)
            self.assertIn("cook server", self.project.finish(game.process, status=1).err)

        game, peer = self.impostor()
        peer.admit(TOKEN)
        peer.send(served.CHANGE, whole, catalog)
        peer.send(served.CHANGE, b"\0\0\xff")
        wait_until(lambda: (game.look(), game.events)[1])
        self.assertIn("malformed", game.told("cook_warning")[0][1])


if __name__ == "__main__":
    main()
