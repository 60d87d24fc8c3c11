"""Runs a command, and fails if a sanitizer has reported in any process that it led to.

A sanitizer ends its process with status 1, which a test of bad input expects anyway, and the death
of a worker only fails one asset. So they get a status of their own, and write to FOLDER.

usage: sanitized.py FOLDER COMMAND...
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

STATUS = 86
LEAKS = Path(__file__).resolve().with_name("others_leaks.txt")


def main() -> int:
    folder, command = Path(sys.argv[1]).resolve(), sys.argv[2:]
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    common = f'exitcode={STATUS}:log_path="{folder}/report":log_exe_name=1'
    # What a Vulkan driver keeps in its globals would look leaked once it is unloaded.
    env = os.environ | {"VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING": "1"}
    for name, own in (
        ("ASAN_OPTIONS", "malloc_context_size=8"),
        ("LSAN_OPTIONS", f'suppressions="{LEAKS}":print_suppressions=0'),
        ("UBSAN_OPTIONS", "print_stacktrace=1"),
    ):
        env[name] = f"{common}:{own}:{env.get(name, '')}"
    status = subprocess.run(command, env=env).returncode
    reports = sorted(folder.iterdir())
    for report in reports:
        lines = report.read_text("utf-8", "replace").splitlines()
        print(
            f"{report}:", next((each for each in lines if "SUMMARY" in each), ""), file=sys.stderr
        )
    return status or bool(reports)


if __name__ == "__main__":
    sys.exit(main())
