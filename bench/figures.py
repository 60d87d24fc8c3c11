"""The figures of a run, and their comparison with those of a saved one.

A benchmark appends a line for each figure to the file that GALLEY_FIGURES names. The line has the
figure's name and the fields of `Figure`, with tabs between them.
"""

import json
import math
import os
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


class Kind(StrEnum):
    TIMING = "timing"  # depends on the machine and its mood
    RATIO = "ratio"  # to a peer in the same run; also what else varies only a little
    COUNTER = "counter"  # the same in every run: bytes, allocations, decibels


class Better(StrEnum):
    LOWER = "lower"
    HIGHER = "higher"


class Figure(NamedTuple):
    value: float
    unit: str
    kind: Kind
    better: Better


type Figures = dict[str, Figure]

# By how much a figure may differ from the baseline's before it counts as changed.
NOISE = {Kind.TIMING: 1 / 3, Kind.RATIO: 1 / 5, Kind.COUNTER: 1 / 1000}


def record(name: str, figure: Figure) -> None:
    if path := os.environ.get("GALLEY_FIGURES"):
        with open(path, "a", encoding="utf-8") as file:
            print(name, *figure, sep="\t", file=file)


def parse(value: str | float, unit: str, kind: str, better: str) -> Figure:
    return Figure(float(value), unit, Kind(kind), Better(better))


def read_recorded(path: Path) -> Figures:
    figures = {}
    for line in path.read_text("utf-8").splitlines():
        name, *fields = line.split("\t")
        if name in figures:
            raise ValueError(f"two figures are called '{name}'")
        figures[name] = parse(*fields)
    return figures


def load_baseline(path: Path) -> dict[str, Figures]:
    """By benchmark. Raises ValueError for a file that `save_baseline` did not write."""
    try:
        return {
            benchmark: {name: parse(**fields) for name, fields in figures.items()}
            for benchmark, figures in json.loads(path.read_bytes()).items()
        }
    except (AttributeError, TypeError) as error:
        raise ValueError("it holds no figures of benchmarks") from error


def save_baseline(path: Path, runs: dict[str, Figures]) -> None:
    plain = {
        benchmark: {name: figure._asdict() for name, figure in figures.items()}
        for benchmark, figures in sorted(runs.items())
    }
    path.write_text(json.dumps(plain, indent=1) + "\n", "utf-8")


def verdict(old: Figure, new: Figure) -> str:
    """`better`, `worse`, or nothing if the difference is within the noise."""
    low, high = sorted((old.value, new.value))
    if high <= low * (1 + NOISE[new.kind]):
        return ""
    return "better" if (new.value < old.value) == (new.better == Better.LOWER) else "worse"


def compare(baseline: Figures, figures: Figures) -> bool:
    """Prints both side by side. Fails if a ratio or a counter is worse, but never for a timing."""
    holds = True
    width = max(map(len, baseline | figures), default=0)
    print(f"{'':<{width}}  {'baseline':>10} {'now':>10}")
    for name in baseline | figures:
        old, new = baseline.get(name), figures.get(name)
        if old is None or new is None:
            print(f"{name:<{width}}  {'only in the baseline' if old else 'not in the baseline'}")
            continue
        word = verdict(old, new)
        if word == "worse" and new.kind != Kind.TIMING:
            word, holds = "WORSE", False
        change = new.value / old.value - 1 if old.value else math.inf if new.value else 0
        values = f"{old.value:10.4g} {new.value:10.4g} {new.unit:<3}"
        print(f"{name:<{width}}  {values} {change:+7.1%}  {word}".rstrip())
    return holds
