"""Runs the fuzz targets under libFuzzer, one after another, and says which of them found a fault.

What a target has learnt stays in the user's cache folder, and its next run starts from there.
"""

import argparse
import hashlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

from seeds import all_seeds
from support.galley import paths

# Besides a crash, these count as faults.
LIMITS = ["-timeout=30", "-malloc_limit_mb=512", "-rss_limit_mb=2048"]

# Stacks of allocations cost more time than the parsers do. A run on one file has them.
SANITIZER_OPTIONS = "malloc_context_size=0:quarantine_size_mb=16"


def write_seeds(names: list[str], folder: Path) -> None:
    seeds = all_seeds()
    for name in names:
        (folder / name).mkdir(parents=True, exist_ok=True)
        for seed in seeds.get(name, []):
            (folder / name / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
        subprocess.run([paths.bin / "fuzz_replay", name, folder / name], check=True)


def replay(names: list[str], rounds: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        write_seeds(names, Path(folder))
        commands = (
            [paths.bin / "fuzz_replay", name, f"{folder}/{name}", str(rounds)] for name in names
        )
        failed = [command[1] for command in commands if subprocess.run(command).returncode != 0]
    if failed:
        print("failed:", *failed)
    return not failed


@dataclass
class Progress:
    """What one build of the fuzzer has done on one target since it last found a fault there."""

    program: str  # its hash
    seconds: float = 0
    runs: int = 0
    edges: int = 0


def run_for(seconds: float, command: list[object], log: Path) -> tuple[int, float]:
    """Gives the exit status and the seconds of CPU. libFuzzer's own limit goes by the wall clock,
    and so means little on a busy machine."""
    env = {"ASAN_OPTIONS": SANITIZER_OPTIONS, "UBSAN_OPTIONS": "print_stacktrace=1"} | os.environ
    used = 0.0
    with log.open("w") as file, subprocess.Popen(command, stderr=file, env=env) as process:
        while process.poll() is None:
            fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
            used = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
            if used >= seconds:
                process.send_signal(signal.SIGUSR1)  # asks it to stop after this input
            time.sleep(0.5)
    return process.returncode, used


def fuzz(name: str, options: argparse.Namespace) -> bool:
    fuzzer = [options.fuzzer, f"--target={name}", *LIMITS]
    log, record = (options.state / f"logs/{name}.{kind}" for kind in ("log", "json"))
    progress = Progress(hashlib.sha256(options.fuzzer.read_bytes()).hexdigest())
    if options.resume and record.exists():
        earlier = Progress(**json.loads(record.read_text()))
        progress = earlier if earlier.program == progress.program else progress
    status, text = 0, ""
    if progress.seconds < options.seconds:
        places = [
            f"-artifact_prefix={options.state}/faults/{name}-",
            options.state / "inputs" / name,
        ]
        command = [*fuzzer, "-print_final_stats=1", *places]
        status, seconds = run_for(options.seconds - progress.seconds, command, log)
        text = log.read_text("utf-8", "replace")
        progress.seconds += seconds
        progress.runs += sum(map(int, re.findall(r"number_of_executed_units: (\d+)", text)))
        progress.edges = max(map(int, re.findall(r" cov: (\d+)", text)), default=0)
        record.write_text(json.dumps(asdict(progress if status == 0 else Progress(""))))
    reach = f"{progress.runs:12,} runs{progress.edges:8,} edges"
    print(f"{name:16}{progress.seconds:5.0f} s of CPU{reach}")
    if status != 0:
        print(f"  FAILED: see {log}")
        for fault in re.findall("Test unit written to (.*)", text):
            print("  again:", *fuzzer, fault)
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--fuzzer", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--state", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--corpus", type=Path, help="the corpus of real files, for more seeds")
    parser.add_argument("--seconds", type=int, default=60, help="of CPU, each (default: 60)")
    parser.add_argument("--resume", action="store_true", help="count earlier runs of this build")
    parser.add_argument("--replay", type=int, metavar="N", help="only N fixed mutants, unguided")
    parser.add_argument("names", nargs="*", metavar="NAME", help="the targets (default: all)")
    options = parser.parse_args()
    paths.bin = options.bin.resolve()
    paths.corpus = options.corpus if options.corpus and options.corpus.is_dir() else None
    sys.stdout.reconfigure(line_buffering=True)

    known = subprocess.check_output([paths.bin / "fuzz_replay"], text=True).split()
    if unknown := set(options.names) - set(known):
        parser.error(f"there is no target {min(unknown)}; there are {', '.join(known)}")
    if options.seconds < 1:
        parser.error("--seconds must be at least 1")
    if not paths.corpus:
        print(f"no corpus at {options.corpus}, so there are fewer seeds")
    names = options.names or known
    if options.replay is not None:
        return 0 if replay(names, options.replay) else 1
    for folder in "faults", "logs":
        (options.state / folder).mkdir(parents=True, exist_ok=True)
    write_seeds(names, options.state / "inputs")
    return 0 if all([fuzz(name, options) for name in names]) else 1


if __name__ == "__main__":
    sys.exit(main())
