"""The shared cache on a real nginx: a fresh checkout, look-ups over a slow line, and 8 shards."""

import contextlib
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from many_assets import png
from figures import Kind
from timing import Floors, argument_parser, run

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from support.nginx import LOOPBACK, NGINX, Nginx  # noqa: E402
from support.relay import Relay  # noqa: E402
from support.samples import copy_sources  # noqa: E402

WEBDAV = (
    "root store; dav_methods PUT; create_full_put_path on; client_max_body_size 0; sendfile on;"
)
CORES = len(os.sched_getaffinity(0))
LOOK_UPS = 10_000
SHARDS = 8
THROTTLE = "ip link set lo up && tc qdisc add dev lo root tbf rate 1gbit burst 256kb limit 16mb"


class Bench:
    def __init__(self, galley: Path, folder: Path, nginx: Nginx, rounds: int):
        self.galley, self.folder, self.nginx, self.rounds = galley, folder, nginx, rounds
        self.server = f"http://{LOOPBACK}:{nginx.port}"
        self.floors = Floors()

    def cook(self, project: Path, *options: str | Path):
        return run(self.galley, "-C", project, "cook", "--json", *options)

    def make_fresh(self, project: Path):
        for made in project / "cooked", project / ".galley", self.folder / "downloads":
            shutil.rmtree(made, ignore_errors=True)
        os.sync()

    def corpus_project(self, corpus: Path) -> Path:
        """Less what is meant to fail."""
        project = self.folder / "corpus"
        copy_sources(corpus, project)
        run(self.galley, "-C", project, "init")
        first = run(self.galley, "-C", project, "cook", "--json", status=1)
        for said in json.loads(first.output)["diagnostics"]:
            if said["severity"] == "error":
                (project / f"{said['file']}.metadata").write_text("ignore = true")
        return project

    def small_project(self) -> Path:
        project, chance = self.folder / "small", random.Random(1)
        for n in range(LOOK_UPS):
            (project / str(n // 100)).mkdir(parents=True, exist_ok=True)
            (project / f"{n // 100}/{n}.png").write_bytes(png(chance.randbytes(8 * 8 * 3), 8))
        (project / "galley.toml").write_text('[mounts]\ngame = "."\n')
        return project

    def hash_and_download(self, sources: list[Path], entries: Path) -> float:
        """OpenSSL on all cores, and then curl on as many connections as a cook has."""
        start = time.perf_counter()
        with ThreadPoolExecutor() as pool:
            shares = [sources[core::CORES] for core in range(CORES)]
            list(pool.map(lambda share: run("openssl", "dgst", "-sha256", *share), shares))
        together = "--parallel", "--parallel-immediate", "--parallel-max", "64"
        into = "--create-dirs", "--output-dir", self.folder / "downloads", "--remote-name-all"
        run("curl", "--silent", "--fail", *together, *into, "--config", entries)
        return time.perf_counter() - start

    def fresh_checkout(self, project: Path, line: str = "loopback"):
        self.floors.subject = f"{project.name} over {line}"
        cache = f"{self.server}/{project.name}"
        self.cook(project, "--cache", cache, "--cache-write")
        self.make_fresh(project)
        sources = [path for path in project.rglob("*") if path.is_file()]
        self.nginx.requests()
        shared = json.loads(self.cook(project, "--cache", cache).output)["shared_cache"]
        if shared["misses"]:
            sys.exit(f"the cache of {project.name} is not warm: {shared}")
        entries = self.folder / "entries"
        fetched = {path for _, _, path, _ in self.nginx.requests()}
        entries.write_text("".join(f'url = "{self.server}{path}"\n' for path in fetched))

        ours, theirs = [], []
        for _ in range(self.rounds):
            self.make_fresh(project)
            theirs.append(self.hash_and_download(sources, entries))
            self.make_fresh(project)
            ours.append(self.cook(project, "--cache", cache).seconds)
        ours, theirs = statistics.median(ours), statistics.median(theirs)
        print(
            f"{project.name}: {shared['hits']} hits, {len(fetched)} entries, "
            f"{shared['downloaded_bytes'] / 1e6:.1f} MB, {shared['seconds_saved']:.1f} s saved; "
            f"cook {ours:.2f} s, openssl and curl {theirs:.2f} s"
        )
        self.floors.note("a fresh checkout", ours, "s")
        self.floors.at_most("a fresh checkout against both", ours / theirs, 1.5)

    def look_ups(self, project: Path):
        """A dry run fetches each record, and no blob."""
        self.make_fresh(project)
        with contextlib.closing(Relay(self.nginx.port, delay=0.02)) as relay:
            cache = f"http://{LOOPBACK}:{relay.port}/{project.name}"
            done = self.cook(project, "--dry-run", "--cache", cache)
        if json.loads(done.output)["shared_cache"]["hits"] != LOOK_UPS:
            sys.exit(f"not all were found:\n{done.output[:2000]}")
        self.floors.at_most(f"{LOOK_UPS} look-ups with 20 ms added", done.seconds, 10, " s", Kind.TIMING)

    def cooked_by(self, project: Path, name: str, *options: str):
        """The processor seconds of a cook, and those of each action that it ran."""
        trace = self.folder / f"{name}.json"
        done = self.cook(project, "-j1", "--trace", trace, *options)
        events = json.loads(trace.read_text())["traceEvents"]
        ran = {each["name"]: each["dur"] / 1e6 for each in events if each.get("cat") == "cooked"}
        return done.processor_seconds, ran

    def shards(self, project: Path):
        """All at once, as on a matrix. They share the cores, so their processor time counts."""
        self.make_fresh(project)
        whole, costs = self.cooked_by(project, "whole")

        def shard(number: int, cache: str):
            options = "--cache", cache, "--shard", f"{number}/{SHARDS}"
            return self.cooked_by(project, str(number), *options)

        times, twice = [], 0
        for turn in range(self.rounds):
            caches = [f"{self.server}/shards{turn}"] * SHARDS
            with ThreadPoolExecutor(SHARDS) as pool:
                seconds, ran = zip(*pool.map(shard, range(1, SHARDS + 1), caches), strict=True)
            times.append(seconds)
            counts = Counter(name for names in ran for name in names)
            twice = max(twice, sum(costs[name] * (count - 1) for name, count in counts.items()))
        seconds = [statistics.median(each) for each in zip(*times, strict=True)]
        print(
            f"{len(costs)} actions in {whole:.1f} s, the longest {max(costs.values()):.2f} s; "
            f"shards: {' '.join(f'{each:.2f}' for each in seconds)} s"
        )
        self.floors.at_most(
            "the slowest against the mean", max(seconds) * SHARDS / sum(seconds), 1.25
        )
        self.floors.at_most("work done twice", 100 * twice / sum(costs.values()), 5, " %")


def on_a_gigabit_line() -> int:
    """Runs this script again, in a network of its own whose loopback is that slow."""
    if subprocess.run(
        ["sh", "-c", f"unshare -rn sh -c '{THROTTLE}'"], capture_output=True
    ).returncode:
        print("skipped 1 Gbit/s: needs tc, and a network namespace")
        return 0
    print("at 1 Gbit/s:", flush=True)
    again = sys.executable, *sys.argv, "--only-corpus-checkout"
    return subprocess.run(
        ["unshare", "-rn", "sh", "-c", f'{THROTTLE} && exec "$@"', "sh", *again]
    ).returncode


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--corpus", type=Path, default=Path(__file__).parents[2] / "shared/corpus")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only-corpus-checkout", action="store_true")
    arguments = parser.parse_args()
    if not NGINX or not shutil.which("curl"):
        print("skipped: needs nginx and curl")
        return 0

    os.environ["no_proxy"] = LOOPBACK
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        nginx = stack.enter_context(contextlib.closing(Nginx(folder, WEBDAV)))
        bench = Bench(arguments.bin / "galley", folder, nginx, arguments.rounds)
        if arguments.only_corpus_checkout:
            bench.fresh_checkout(bench.corpus_project(arguments.corpus), "1 Gbit/s")
            return bench.floors.exit_status()
        small = bench.small_project()
        bench.fresh_checkout(small)
        bench.look_ups(small)
        if arguments.corpus.is_dir():
            corpus = bench.corpus_project(arguments.corpus)
            bench.fresh_checkout(corpus)
            bench.shards(corpus)
            return on_a_gigabit_line() or bench.floors.exit_status()
        print(f"skipped the rest: there is no corpus at {arguments.corpus}")
        return bench.floors.exit_status()


if __name__ == "__main__":
    sys.exit(main())
