"""The ABI is promised: no line of abi.txt may change, but for fields and values added at its end."""

import ctypes
import re
import subprocess
import unittest

import abi
from binding import PINNED, Api
from support.galley import main, paths


class Abi(unittest.TestCase):
    def test_the_headers_declare_what_is_pinned(self):
        self.maxDiff = None
        self.assertEqual(abi.describe(), PINNED)

    def test_the_shared_library_exports_the_functions_and_nothing_else(self):
        listed = subprocess.check_output(
            ["nm", "-D", "--defined-only", paths.bin / "libgalley.so"], text=True
        )
        exported = {line.split()[-1] for line in listed.splitlines()}
        self.assertEqual(
            exported, {line.split()[1] for line in PINNED if line.startswith("function")}
        )

    def test_another_language_lays_out_each_struct_alike(self):
        api = Api()
        for line in (each for each in PINNED if each.startswith("struct")):
            _, name, size = line.split()[:3]
            self.assertEqual(ctypes.sizeof(api.type(name)), int(size), name)
            for offset, field in re.findall(r"(\d+) (\w+):", line):
                self.assertEqual(getattr(api.type(name), field).offset, int(offset), field)

    def test_every_function_survives_null_for_everything(self):
        api = Api()
        statuses = re.findall(r"function galley_(\w+) = .* -> GalleyStatus", "\n".join(PINNED))
        for name in api.functions.keys() - {
            "directory_host",
            "directory_memory",
            "directory_mounts",
        }:
            function = getattr(api, name)
            result = function(*(kind() for kind in function.argtypes))
            if name in statuses:
                self.assertEqual(result, api.ERROR_ARGUMENT, name)
        self.assertGreater(len(statuses), 90)

    def test_each_status_has_a_name_of_its_own(self):
        api = Api()
        names = {ctypes.string_at(api.status_name(status)) for status in [0, *api.statuses, 999]}
        self.assertEqual(len(names), len(api.statuses) + 2)


if __name__ == "__main__":
    main()
