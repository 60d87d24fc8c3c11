"""The repository keeps its layering, and the scan that says so notices each kind of breach."""

import tempfile
import unittest
from pathlib import Path

from includes import code_files, scan

ROOT = Path(__file__).resolve().parents[2]

HEADERS = (
    "include/galley/core/bytes.h",
    "include/galley/data/type.h",
    "include/galley/jobs/job_system.h",
    "include/galley_internal/core/socket.h",
    "src/core/utf8.h",
    "tests/support/results.h",
    "tools/cook/cache.h",
    "tools/cook/interface/context.h",
    "tools/documents/json.h",
    "tools/os/process.h",
    "tools/processors/builtin/builtin.h",
    "tools/processors/model/gltf.h",
    "tools/processors/texture/blocks/bc7.h",
)

ALLOWED = (
    ("src/formats/x.cpp", "<galley/core/bytes.h>"),
    ("src/core/x_posix.cpp", "<unistd.h>"),
    ("tools/os/x.cpp", "<galley_internal/core/socket.h>"),
    ("src/core/x_test.cpp", "<openssl/sha.h>"),
    ("include/galley/data/x.h", "<string_view>"),
    ("tools/os/x_windows.cpp", "<windows.h>"),
    ("tools/processors/builtin/x.cpp", '"processors/model/gltf.h"'),
    ("tools/processors/texture/x.cpp", '"processors/texture/blocks/bc7.h"'),
    ("tools/processors/texture/x.cpp", '"cook/interface/context.h"'),
    ("tools/processors/texture/x.cpp", "<png.h>"),
    ("tools/cli/x.cpp", '"processors/builtin/builtin.h"'),
)

REFUSED = (
    ("src/core/x.cpp", "<galley/data/type.h>", "src/core may not use src/data"),
    ("include/galley/data/x.h", "<galley/jobs/job_system.h>", "src/data may not use src/jobs"),
    ("src/runtime/x.cpp", '"documents/json.h"', "may not use tools/documents"),
    ("src/runtime/x.cpp", '"../../tools/os/process.h"', "may not use tools/os"),
    ("src/data/x_test.cpp", '"documents/json.h"', "without the tools"),
    ("src/data/x.cpp", '"support/results.h"', "may not use tests/support"),
    ("src/data/x.cpp", '"core/utf8.h"', "private to src/core"),
    ("include/galley/core/x.h", '"core/utf8.h"', "is not public"),
    ("examples/harbor/x.cpp", '"documents/json.h"', "is not public"),
    ("include/galley/core/x.h", "<galley_internal/core/socket.h>", "is not public"),
    ("examples/harbor/x.cpp", "<galley_internal/core/socket.h>", "is not public"),
    ("include/galley_internal/core/x.h", '"core/utf8.h"', "private to its layer"),
    ("include/galley/core/x.h", "<xxhash.h>", "a public header may not"),
    ("src/formats/x.cpp", "<png.h>", "is for tools/processors/"),
    ("src/core/x_posix.cpp", '"png.h"', "is for tools/processors/"),
    ("src/jobs/x_test.cpp", "<latch>", "can hang with MinGW"),
    ("src/core/x.cpp", "<unistd.h>", "platform files"),
    ("src/jobs/x_posix.cpp", "<pthread.h>", "platform files"),
    ("tools/cli/x.cpp", "<sys/ioctl.h>", "platform files"),
    ("tools/cook/x.cpp", '"processors/builtin/builtin.h"', "tools/cook may not use tools/processors"),
    ("tools/cook/interface/x.h", '"cook/cache.h"', "may not use tools/cook"),
    ("tools/processors/model/x.cpp", '"cook/cache.h"', "may not use tools/cook"),
    ("tools/processors/model/x.cpp", '"os/process.h"', "may not use tools/os"),
    ("tools/processors/texture/x.cpp", '"processors/model/gltf.h"', "may not use"),
    ("tools/processors/raw/x.cpp", '"processors/model/gltf.h"', "may not use"),
    ("tools/unplanned/x.cpp", "<vector>", "in no layer"),
)


def scan_planted(file: str, include: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for name in (*HEADERS, file):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(f"#include {include}\n" if name == file else "")
        return scan(root)


class Includes(unittest.TestCase):
    def test_the_repository_keeps_the_rules(self):
        self.assertIn("include/galley/core/result.h", code_files(ROOT))
        if faults := scan(ROOT):
            self.fail("\n".join(["against the rules in tests/scripts/includes.py:", *faults]))

    def test_what_the_rules_allow_passes(self):
        for file, include in ALLOWED:
            with self.subTest(file=file, include=include):
                self.assertEqual(scan_planted(file, include), [])

    def test_a_planted_breach_is_found(self):
        for file, include, reason in REFUSED:
            with self.subTest(file=file, include=include):
                [fault] = scan_planted(file, include)
                self.assertTrue(fault.startswith(f"{file}:"), fault)
                self.assertIn(reason, fault)


if __name__ == "__main__":
    unittest.main()
