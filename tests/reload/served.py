"""A running `galley serve`, a running game, and the protocol as its header describes it."""

import hashlib
import hmac
import json
import os
import signal
import socket
import struct
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.galley import PATIENCE, Project, ProjectTest, paths, wait_until

TOKEN = "a token for the tests"
GAME = "assets:/Game/"
HELLO, CHALLENGE, PROOF, WELCOME, REFUSAL, READ, DATA, WANT, SUBSCRIBE, CHANGE = range(1, 11)
FOLLOW, COOK, PREVIEW = range(32, 35)


def digest(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


class Server:
    """`events` are those of --json so far. It ends with the project at the latest."""

    def __init__(self, project: Project, *options: object, until: str = "ready") -> None:
        self.process = project.start("serve", "--json", *options, stderr=subprocess.DEVNULL)
        self.lines: list[str] = []
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self.wait_for(until)

    def _read(self) -> None:
        with open(os.dup(self.process.stdout.fileno()), encoding="utf-8") as output:
            for line in output:
                self.lines.append(line)

    def events(self, name: str) -> list[dict]:
        events = (json.loads(line[1:]) for line in list(self.lines) if line != "]\n")
        return [event for event in events if event["event"] == name]

    def wait_for(self, name: str, count: int = 1) -> dict:
        wait_until(lambda: len(self.events(name)) >= count or not self._reader.is_alive())
        if len(self.events(name)) < count:
            raise AssertionError(f"the server ended before '{name}': {self.lines}")
        return self.events(name)[count - 1]

    def actions(self) -> list[tuple[str, str]]:
        """Outcome and source of all that it has done since it was ready."""
        turns = self.events("cooked")
        return [(each["outcome"], each["source"]) for turn in turns for each in turn["actions"]]

    def end(self, how: int = signal.SIGINT) -> int:
        self.process.send_signal(how)
        self._reader.join(PATIENCE)
        return self.process.wait(PATIENCE)


class Game:
    """Names are addresses less `assets:/Game/`. `held` has the hash of each, or its error."""

    def __init__(self, project: Project, *arguments: object, **options: object) -> None:
        start = {"executable": paths.bin / "reload_game", "stdin": subprocess.PIPE} | options
        self.process = project.start(*(arguments or [project.cooked]), **start)
        self.held: dict[str, str] = {}
        self.events: list[tuple[str, str, str]] = []  # kind, name and diagnostic

    def ask(self, *words: object) -> list[str]:
        print(*words, file=self.process.stdin, flush=True)
        lines = []
        while (line := self.process.stdout.readline()) != ".\n":
            if not line:
                raise AssertionError(f"the game has ended: {self.process.stderr.read()}")
            lines.append(line[:-1])
        return lines

    def load(self, *names: str) -> None:
        for name in names:
            self.ask("load", GAME + name)
        self.look()

    def look(self) -> dict[str, str]:
        for kind, address, text in (line.split("\t") for line in self.ask("look")):
            if kind == "held":
                self.held[address.removeprefix(GAME)] = text
            else:
                self.events.append((kind, address.removeprefix(GAME), text))
        return self.held

    def until(self, condition: Callable[[], object]) -> None:
        try:
            wait_until(lambda: (self.look(), condition())[1])
        except TimeoutError:
            raise AssertionError(f"it holds {self.held} after {self.events}") from None

    def until_it_holds(self, name: str, content: str | bytes) -> None:
        self.until(lambda: self.held[name] == digest(content))

    def told(self, kind: str) -> list[tuple[str, str]]:
        return [event[1:] for event in self.events if event[0] == kind]


def number(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def text(value: str) -> bytes:
    return number(len(value.encode())) + value.encode()


class Peer:
    """One end of a connection, which shares no code with Galley's."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self.socket.settimeout(PATIENCE)

    def send(self, kind: int, fields: bytes = b"", payload: bytes = b"") -> None:
        self.socket.sendall(struct.pack("<IIQ", kind, len(fields), len(payload)) + fields + payload)

    def take(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (more := self.socket.recv(size - len(data))):
                raise ConnectionError
            data += more
        return data

    def receive(self) -> tuple[int, bytes, bytes]:
        kind, fields, payload = struct.unpack("<IIQ", self.take(16))
        return kind, self.take(fields), self.take(payload)

    def greet(self, token: str) -> "Peer":
        own = os.urandom(32)
        self.send(HELLO, b"GALLEY" + struct.pack("<I", 1) + own)
        both = own + self.receive()[1]
        self.send(PROOF, hmac.digest(token.encode(), b"client" + both, "sha256"))
        welcome = (WELCOME, hmac.digest(token.encode(), b"server" + both, "sha256"), b"")
        if (answer := self.receive()) != welcome:
            raise AssertionError(answer)
        return self

    def admit(self, token: str) -> bytes:
        """Plays the server, without a look at the proof. Gives all that the client has sent."""
        hello, own = self.receive()[1], os.urandom(32)
        self.send(CHALLENGE, own)
        proof = self.receive()[1]
        self.send(WELCOME, hmac.digest(token.encode(), b"server" + hello[10:] + own, "sha256"))
        return hello + proof

    def read(self, address: str, content: bytes, start: int = 0, size: int | None = None) -> None:
        size = len(content) if size is None else size
        part = number(start) + number(size)
        self.send(READ, text(address) + bytes.fromhex(digest(content)) + part)


class ServerTest(ProjectTest):
    def connect(self, server: Server, is_local: bool = False) -> Peer:
        place = server.events("listening")[0]
        family = socket.AF_UNIX if is_local else socket.AF_INET
        connection = self.enterContext(socket.socket(family))
        connection.connect(place["socket"] if is_local else ("127.0.0.1", place["port"]))
        return Peer(connection)

    def stop_a_cook(self, name: str) -> Path:
        """Saves a source whose cook has begun on return, and ends when the path given exists."""
        begun, gate = self.project.outside / "begun", self.project.outside / "gate"
        self.project.write({name: f"write {begun} yes\nawait {gate}\ntext late"})
        wait_until(begun.exists)
        return gate
