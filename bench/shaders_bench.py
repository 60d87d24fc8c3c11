"""A cold cook of a PBR shader's variants, against glslang run once for each on the same cores."""

import itertools
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figures import Kind
from timing import Floors, argument_parser, cook

HERE = Path(__file__).resolve().parent
OPTIMIZER = HERE.parent / "tools/processors/shader/compiler/spirv_optimizer.cpp"
FLAGS = re.compile(r"(?<=#pragma galley flags ).*")
TARGET = ["--target-env", "vulkan1.2"]


def galley_passes() -> list[str]:
    listed = re.search(r"quick_passes\[\] = \{(.*?)\};", OPTIMIZER.read_text(), re.DOTALL)
    return re.findall(r'"(.*?)"', listed[1])


def glslang(source: Path, flags: list[str], output: Path) -> list:
    stage = ["-D", "-V", "-S", "frag", "-e", "PSMain", "--hlsl-dx-position-w", *TARGET]
    return ["glslang", *stage, *(f"-D{flag}=1" for flag in flags), "-g0", source, "-o", output]


def one_process(source: Path, flags: list[str], output: Path) -> list[list]:
    """glslang has SPIRV-Tools linked in, and optimises and validates by itself."""
    return [[*glslang(source, flags, output), "-O", "--spirv-val"]]


def same_passes(source: Path, flags: list[str], output: Path) -> list[list]:
    """Galley's own list of passes, and like Galley only one validation."""
    return [
        [*glslang(source, flags, output), "-Od"],
        ["spirv-opt", "--skip-validation", *galley_passes(), output, "-o", output],
        ["spirv-val", *TARGET, output],
    ]


def run_peer(peer, source: Path, flags: list[str], folder: Path, cores: int) -> float:
    def run_all(commands):
        for command in commands:
            subprocess.run(command, check=True, capture_output=True)

    folder.mkdir()
    choices = itertools.product((False, True), repeat=len(flags))
    variants = [list(itertools.compress(flags, choice)) for choice in choices]
    jobs = [peer(source, variant, folder / f"{n}.spv") for n, variant in enumerate(variants)]
    start = time.perf_counter()
    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(run_all, jobs))
    return time.perf_counter() - start


def code_of(cooked: bytes) -> bytes:
    """The module is the last chunk of a stage's file."""
    return cooked[cooked.index(b"\x03\x02\x23\x07", 128) :]


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--flags", type=int, default=8, help="how many of the shader's to vary")
    arguments = parser.parse_args()
    cores = len(os.sched_getaffinity(0))
    peers = {"glslang -O --spirv-val": one_process, "glslang, spirv-opt, spirv-val": same_passes}
    seconds = {name: [] for name in ("galley", *peers)}
    modules = {}
    for _ in range(arguments.rounds):
        with tempfile.TemporaryDirectory() as folder:
            project = Path(shutil.copytree(HERE / "shaders", Path(folder) / "project"))
            (project / "galley.toml").write_text("")
            source = project / "pbr.hlsl"
            flags = FLAGS.search(source.read_text())[0].split()[-arguments.flags :]
            source.write_text(FLAGS.sub(" ".join(flags), source.read_text()))
            run = cook(arguments.bin / "galley", project, f"-j{cores}", cooked=1)
            seconds["galley"].append(run.seconds)
            stages = project.glob("cooked/desktop/Game/pbr*pixel*")
            modules["galley"] = {code_of(file.read_bytes()) for file in stages}
            for name, peer in peers.items():
                outputs = Path(folder) / peer.__name__
                seconds[name].append(run_peer(peer, source, flags, outputs, cores))
                modules[name] = {file.read_bytes() for file in outputs.iterdir()}

    print(f"{2 ** len(flags)} variants on {cores} cores, medians of {arguments.rounds}")
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    for name, codes in modules.items():
        if len(codes) != 2 ** len(flags):
            sys.exit(f"{name} made {len(codes)} distinct modules")
        print(f"  {name:<32}{medians[name]:7.2f} s{sum(map(len, codes)):12,} bytes of SPIR-V")
    floors = Floors()
    floors.note("the cook", medians["galley"], "s")
    floors.note("SPIR-V", sum(map(len, modules["galley"])), "B", Kind.COUNTER)
    for name in peers:
        floors.at_least(f"against {name}", medians[name] / medians["galley"], 3)
    return floors.exit_status()


if __name__ == "__main__":
    sys.exit(main())
