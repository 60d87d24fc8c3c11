"""The shared library through ctypes. The binding is made from abi.txt and not from the headers, as
that of a game that has shipped would be.

    info = api.get("texture_info", texture)      # makes the result, and passes its size
"""

import contextlib
import ctypes
import re
import unittest
from pathlib import Path
from typing import Any

from support.galley import paths

PINNED = (Path(__file__).parent / "abi.txt").read_text().splitlines()


class Failure(Exception):
    """Its text is the status, as `NOT_FOUND`, and then any message."""


class Api:
    """`api.load` is `galley_load`, `api.Mip` is `GalleyMip`, and `api.OK` is `GALLEY_OK`."""

    def __init__(self) -> None:
        library = paths.bin / "libgalley.so"
        if re.search(rb"__[at]san_init", library.read_bytes()):
            raise unittest.SkipTest("Python cannot load a library that is built with a sanitizer")
        self._library = ctypes.CDLL(str(library))
        self.types: dict[str, Any] = {
            "void": None,
            "float": ctypes.c_float,
            "double": ctypes.c_double,
            "char": ctypes.c_char,
        }
        for name in ("int32", "int64", "uint8", "uint16", "uint32", "uint64"):
            self.types[f"{name}_t"] = getattr(ctypes, f"c_{name}")
        self._spelled = dict(
            re.findall(r"^(?:type|struct) (\w+)[ \d]*= (.*)", "\n".join(PINNED), re.M)
        )
        self._spelled |= {line.split()[1]: "void" for line in PINNED if line.startswith("handle")}
        self.functions: dict[str, list[str]] = {}
        self.statuses: dict[int, str] = {}
        for line in PINNED:
            self._add(*line.split(" ", 1))

    def _add(self, kind: str, rest: str) -> None:
        if kind == "enum":
            for name, value in map(str.split, rest.split("; ")):
                setattr(self, name.removeprefix("GALLEY_"), int(value))
                if name.startswith("GALLEY_ERROR_"):
                    self.statuses[int(value)] = name.removeprefix("GALLEY_ERROR_")
        elif kind == "function":
            name, spelled = rest.split(" = ")
            setattr(self, name.removeprefix("galley_"), self.type(spelled)((name, self._library)))
            self.functions[name.removeprefix("galley_")] = re.findall(r"\w+\**(?=[,)])", spelled)
        else:
            name = rest.split()[0]
            setattr(self, name.removeprefix("Galley"), self.type(name))

    def type(self, spelled: str) -> Any:
        spelled = spelled.replace("const ", "")
        if match := re.fullmatch(r"\((.*)\) -> (.*)", spelled):
            result = ctypes.c_void_p if match[2].endswith("*") else self.type(match[2])
            return ctypes.CFUNCTYPE(result, *map(self.type, filter(None, match[1].split(", "))))
        if spelled.endswith("*"):
            target = self.type(spelled[:-1])
            return ctypes.POINTER(target) if target else ctypes.c_void_p
        if match := re.fullmatch(r"(\w+)\[(\d+)\]", spelled):
            return self.type(match[1]) * int(match[2])
        if spelled not in self.types:
            fields = re.findall(r"\d+ (\w+): ([^;]+)", self._spelled[spelled])
            members = {"_fields_": [(name, self.type(kind)) for name, kind in fields]}
            self.types[spelled] = (
                type(spelled, (ctypes.Structure,), members)
                if fields
                else self.type(self._spelled[spelled])
            )
        return self.types[spelled]

    def slice(self, text: str) -> Any:
        """With more characters after it, and no zero."""
        data = text.encode()
        return self.Text(ctypes.create_string_buffer(data + b"!", len(data) + 1), len(data))

    def get(self, name: str, *given: Any) -> Any:
        """Calls a function with `given`, and makes the rest of its arguments. Gives its results."""
        function, error = getattr(self, name), self.Error()
        arguments, results = [self.slice(x) if isinstance(x, str) else x for x in given], []
        for kind, spelled in list(zip(function.argtypes, self.functions[name]))[len(given) :]:
            if spelled == "GalleyError*":
                arguments.append(error)
            elif spelled == "uint32_t":
                arguments.append(ctypes.sizeof(arguments[-1]))
            else:
                results.append(kind._type_())
                arguments.append(results[-1])
        if status := function(*arguments):
            raise Failure(f"{self.statuses[status]} {error.message.decode()}")
        results = [plain(each) for each in results]
        return results[0] if len(results) == 1 else results

    def all(self, name: str, *given: Any) -> list:
        """`get` for each index, until that is out of range."""
        found = []
        try:
            while True:
                found.append(self.get(name, *given, len(found)))
        except Failure as failure:
            if not str(failure).startswith("OUT_OF_RANGE"):
                raise
        return found


class Record(dict):
    __getattr__ = dict.__getitem__


def plain(value: Any) -> Any:
    """A copy in Python's own types; pointers stay."""
    if isinstance(value, ctypes.Array):
        return list(value)
    if not isinstance(value, ctypes.Structure):
        return getattr(value, "value", value)
    if type(value).__name__ in ("GalleyText", "GalleyBytes"):
        data = ctypes.string_at(value.data, value.size) if value.size else b""
        return data.decode() if type(value).__name__ == "GalleyText" else data
    return Record({name: plain(getattr(value, name)) for name, _ in value._fields_})


class Game(contextlib.ExitStack):
    """Releases at its end every handle that it has given."""

    def __init__(self, api: Api) -> None:
        super().__init__()
        self.api, self.registry = api, None

    def own(self, kind: str, handle: int) -> int:
        assert handle
        self.callback(getattr(self.api, f"{kind}_release"), handle)
        return handle

    def folder(self, path: Path) -> int:
        return self.own("directory", self.api.directory_host(self.api.slice(str(path))))

    def source(self, path: Path) -> int:
        return self.own("source", self.api.get("source_open", self.folder(path), "", None, 0))

    def open(self, source: int, **options: Any) -> "Game":
        given = self.api.RegistryOptions(**options)
        self.registry = self.own("registry", self.api.get("registry_open", source, given))
        return self

    def load(self, name: str, kind: int = 0) -> int:
        """Waits for it. `name` may lack `assets:/Game/`."""
        address = name if name.startswith("assets:") else f"assets:/Game/{name}"
        asset = self.own("asset", self.api.load(self.registry, kind, self.api.slice(address), 0))
        self.api.get("wait", self.registry, asset)
        return asset

    def bytes(self, asset: int) -> bytes:
        return self.api.get("asset_info", asset).bytes

    def events(self) -> list[Record]:
        """Of one more update."""
        self.api.get("update", self.registry)
        return self.api.all("event", self.registry)
