"""The archive, unpacked in a scratch folder; and the tools of someone who has nothing else."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support.galley import paths

ROOT = Path(__file__).resolve().parents[2]
ENVIRONMENT = Path(sys.prefix)
HERE = ROOT / "tests/package"
JOBS = os.environ.get("GALLEY_BUILD_JOBS", str(os.process_cpu_count()))
CMAKE_SETTINGS = {
    "C_COMPILER": "gcc-12",
    "CXX_COMPILER": "g++-12",
    "CXX_FLAGS": "-Wall -Wextra",
    "CXX_COMPILER_LAUNCHER": ENVIRONMENT / "bin/ccache",
    "MAKE_PROGRAM": ENVIRONMENT / "bin/ninja",
    "IGNORE_PREFIX_PATH": ENVIRONMENT,
    "COMPILE_WARNING_AS_ERROR": "ON",
}


def run(*command: object, succeeds: bool = True, **options: object) -> str:
    """All that it prints. Unless `env` is given, it sees only the system's programs."""
    options.setdefault("env", {"PATH": os.defpath})
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(list(map(str, command)), text=True, **pipes, **options)
    if (done.returncode == 0) != succeeds:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout[-6000:]}")
    return done.stdout


def needs(*programs: str) -> None:
    for program in programs:
        if not shutil.which(program, path=os.defpath):
            raise unittest.SkipTest(f"needs {program}")


def scratch_folder() -> Path:
    """Lasts until the file's last test has run."""
    folder = tempfile.TemporaryDirectory(prefix="galley-test-")
    return Path(unittest.enterModuleContext(folder)).resolve()


def unpack(archive: Path, prefix: Path) -> Path:
    prefix.mkdir()
    run("tar", "--extract", "--file", archive, "--strip-components=1", "--directory", prefix)
    return prefix


def unpacked_sdk() -> Path:
    """Under another name than the archive's, with a space in it."""
    scratch = scratch_folder()
    script, archive = ROOT / "scripts/package.py", scratch / "sdk.tar"
    run(sys.executable, "-B", script, "--build", paths.bin.parent, "-o", archive, env=os.environ)
    return unpack(archive, scratch / "our sdk")


def snapshot_url() -> str:
    """Of a new repository with the working tree as it is, committed or not, tagged `snapshot`."""
    needs("git")
    repository = scratch_folder() / "galley.git"
    run("git", "init", "--quiet", "--bare", repository)
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}", "-c", "core.compression=0"]
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "-c", "user.name=Test", "-c", "user.email=", "commit", "--quiet", "-m", "Snapshot")
    run(*git, "tag", "snapshot")
    return repository.as_uri()


class Build:
    """A build tree of Debian's GCC 12, unoptimised, in which a warning is an error.

    ccache gets paths relative to it, so all that lie alike towards Galley's sources share objects,
    from one run to the next, too.
    """

    def __init__(self, source: Path, folder: Path, cmake: Path | str = ENVIRONMENT / "bin/cmake"):
        needs("gcc-12", "g++-12")
        self.source, self.folder, self.program = source, folder, cmake
        self.env = {key: os.environ[key] for key in ("CCACHE_DIR", "HOME") if key in os.environ}
        self.env |= {"PATH": os.defpath, "CCACHE_BASEDIR": str(folder.parent)}

    def cmake(self, *arguments: object, succeeds: bool = True, **env: str) -> str:
        """On one line, since CMake breaks its messages where it likes."""
        said = run(self.program, *arguments, succeeds=succeeds, env=self.env | env)
        return " ".join(said.split())

    def configure(self, *options: str, succeeds: bool = True, **env: str) -> str:
        defined = [f"-DCMAKE_{key}={value}" for key, value in CMAKE_SETTINGS.items()]
        place = "-GNinja", "-S", self.source, "-B", self.folder
        return self.cmake(*place, *defined, *options, succeeds=succeeds, **env)

    def shell_environment(self, sdk: Path) -> dict[str, str]:
        """In which `galley` is that of `sdk`, and a plain `cmake` does as `configure` does."""
        tools = self.folder.with_name(f"{self.folder.name}-tools")
        tools.mkdir()
        (tools / "cmake").symlink_to(self.program)
        lines = (f'set(CMAKE_{k} "{v}" CACHE STRING "")\n' for k, v in CMAKE_SETTINGS.items())
        (tools / "settings.cmake").write_text("".join(lines))
        return self.env | {
            "PATH": f"{sdk}/bin:{tools}:{os.defpath}",
            "CMAKE_GENERATOR": "Ninja",
            "CMAKE_TOOLCHAIN_FILE": str(tools / "settings.cmake"),
        }

    def build(self, target: str = "all", succeeds: bool = True) -> str:
        return self.cmake("--build", self.folder, "-j", JOBS, "-t", target, succeeds=succeeds)

    def install(self, prefix: Path, succeeds: bool = True, **env: str) -> str:
        return self.cmake("--install", self.folder, "--prefix", prefix, succeeds=succeeds, **env)


def replace_in(file: Path, old: str, new: str) -> None:
    text = file.read_text()
    assert old in text, f"{file} lacks {old}"
    file.write_text(text.replace(old, new))
