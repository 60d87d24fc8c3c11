"""Runs clang-format and clang-tidy on all C++ code, tests included.

A file that passed clang-tidy is remembered by a hash of all that could change the verdict: its
text, the text of the project headers that it reaches, its flags, the checks, and the environment.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CODE_FOLDERS = ("include", "src", "tools", "tests", "bench", "examples", "fuzz")
INCLUDE_ROOTS = ("include", "src", "tools", "tests", "bench")
INCLUDE = re.compile(rb'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.MULTILINE)


def code_files(wanted: list[Path]) -> list[Path]:
    folders = [path.resolve() for path in wanted] or [ROOT]
    return sorted(
        file
        for name in CODE_FOLDERS
        for file in (ROOT / name).rglob("*")
        if file.suffix in (".h", ".c", ".cpp") and any(map(file.is_relative_to, folders))
    )


@functools.cache
def direct_includes(file: Path) -> list[Path]:
    folders = [file.parent, *(ROOT / name for name in INCLUDE_ROOTS)]
    names = INCLUDE.findall(file.read_bytes())
    candidates = (folder / name.decode() for name in names for folder in folders)
    return [path.resolve() for path in candidates if path.is_file()]


def reached_files(source: Path) -> list[Path]:
    seen, pending = set(), [source]
    while pending:
        file = pending.pop()
        if file not in seen:
            seen.add(file)
            pending += direct_includes(file)
    return sorted(seen)


def verdict_key(source: Path, command: str) -> str:
    # The command names the environment, whose name is the hash of the lock.
    digest = hashlib.sha256(command.replace(str(ROOT), "").encode())
    for file in [ROOT / ".clang-tidy", *reached_files(source)]:
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def tidy(source: Path, build: Path, verdict: Path) -> bool:
    sysroot = Path(os.environ["GALLEY_ENV"]) / "x86_64-conda-linux-gnu" / "sysroot"
    ours = f"^{re.escape(str(ROOT))}/({'|'.join(CODE_FOLDERS)})/"
    options = [f"--extra-arg=--sysroot={sysroot}", f"--header-filter={ours}"]
    command = ["clang-tidy", "--quiet", "-p", build, *options, source]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode == 0:
        verdict.touch()
    else:
        print(run.stdout or run.stderr, end="", flush=True)
    return run.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--cache", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--fix", action="store_true", help="reformat instead of complaining")
    parser.add_argument("paths", type=Path, nargs="*", help="only these files or folders")
    options = parser.parse_args()

    files = code_files(options.paths)
    mode = ["-i"] if options.fix else ["--dry-run", "--Werror"]
    formatted = subprocess.run(["clang-format", *mode, *files]).returncode == 0

    options.cache.mkdir(parents=True, exist_ok=True)
    database = json.loads((options.build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in database}
    verdicts = {
        file: options.cache / verdict_key(file, commands[file])
        for file in files
        if file in commands
    }
    changed = [file for file, verdict in verdicts.items() if not verdict.exists()]
    jobs = int(os.environ.get("GALLEY_BUILD_JOBS", os.process_cpu_count()))
    with ThreadPoolExecutor(jobs) as pool:
        passed = list(pool.map(lambda file: tidy(file, options.build, verdicts[file]), changed))

    print(f"clang-format: {len(files)} files, {'clean' if formatted else 'run ./dev lint --fix'}")
    print(
        f"clang-tidy: {len(changed)} checked, {len(verdicts) - len(changed)} unchanged, "
        f"{passed.count(False)} failed"
    )
    return 0 if formatted and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
