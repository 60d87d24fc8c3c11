"""Plots speed against PSNR from the block benchmark's output, one panel for each format.

    ./dev bench blocks | ./dev run python bench/plot_blocks.py > docs/block-compression.svg
"""

import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

ROW = re.compile(r"(bc\w+) (\S+) (\S+) +\d+ +([\d.]+) +([\d.]+)")
OURS = "galley"
COLORS = ("#c2410c", "#1d4ed8", "#047857", "#7e22ce", "#525252")  # ours first
WIDTH = 840
MARGIN = {"left": 52, "right": 16, "top": 30, "bottom": 42}


class Point(NamedTuple):
    preset: str
    speed: float
    psnr: float


type Series = dict[str, list[Point]]  # by encoder


def text(x: float, y: float, words: object, anchor: str = "middle", style: str = "") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f"<text {place} {style}>{escape(str(words))}</text>"


class Panel:
    """Speed runs along a logarithmic axis."""

    def __init__(self, series: Series, width: int, height: int):
        points = [point for line in series.values() for point in line]
        speeds, psnrs = [math.log10(p.speed) for p in points], [p.psnr for p in points]
        room = (max(psnrs) - min(psnrs)) * 0.12 + 0.05
        self.speeds = (min(speeds) - 0.25, max(speeds) + 0.25)
        self.psnrs = (min(psnrs) - room, max(psnrs) + room)
        self.left, self.right = MARGIN["left"], width - MARGIN["right"]
        self.top, self.bottom = MARGIN["top"], height - MARGIN["bottom"]

    def x(self, speed: float) -> float:
        low, high = self.speeds
        return self.left + (math.log10(speed) - low) / (high - low) * (self.right - self.left)

    def y(self, psnr: float) -> float:
        low, high = self.psnrs
        return self.bottom - (psnr - low) / (high - low) * (self.bottom - self.top)

    def axes(self, title: str) -> Iterator[str]:
        for speed in (digit * 10.0**power for power in range(-2, 5) for digit in (1, 2, 5)):
            if self.left <= (x := self.x(speed)) <= self.right:
                yield f'<path d="M{x:.0f} {self.top}V{self.bottom}" stroke="#e5e5e5"/>'
                yield text(x, self.bottom + 15, f"{speed:g}")
        low, high = self.psnrs
        step = next(step for step in (0.1, 0.2, 0.5, 1, 2, 5, 50) if (high - low) / step < 8)
        for n in range(math.ceil(low / step), math.floor(high / step) + 1):
            y = self.y(n * step)
            yield f'<path d="M{self.left} {y:.0f}H{self.right}" stroke="#e5e5e5"/>'
            yield text(self.left - 6, y + 4, f"{n * step:g}", "end")
        yield text((self.left + self.right) / 2, self.bottom + 32, "Mpixel/s on one thread")
        yield text(self.left - 6, self.top - 10, "dB", "end")
        yield text(self.left, self.top - 10, title, "start", 'font-weight="bold"')

    def lines(self, series: Series, colors: dict[str, str]) -> Iterator[str]:
        legend = self.right
        for encoder, points in reversed(series.items()):
            color = colors[encoder]
            path = " ".join(f"{self.x(p.speed):.1f},{self.y(p.psnr):.1f}" for p in points)
            yield f'<polyline points="{path}" fill="none" stroke="{color}"/>'
            for point in points:
                x, y = self.x(point.speed), self.y(point.psnr)
                yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.5" fill="{color}"/>'
                yield text(x + 5, y - 5, point.preset, "start", f'fill="{color}" font-size="10"')
            yield text(legend, self.top - 10, encoder, "end", f'fill="{color}"')
            legend -= 7 * len(encoder) + 16


def main() -> None:
    formats: dict[str, Series] = defaultdict(lambda: defaultdict(list))
    for row in filter(None, map(ROW.match, sys.stdin)):
        formats[row[1]][row[2]].append(Point(row[3], float(row[4]), float(row[5])))
    if not formats:
        sys.exit("the input has no row of the block benchmark")
    peers = sorted({encoder for series in formats.values() for encoder in series} - {OURS})
    colors = {name: COLORS[min(n, len(COLORS) - 1)] for n, name in enumerate([OURS, *peers])}

    # The format with the most encoders gets a row to itself, and the others go two to a row.
    parts, x, y, bottom = [], 0, 0, 0
    for n, (name, series) in enumerate(sorted(formats.items(), key=lambda f: -len(f[1]))):
        width, height = (WIDTH, 380) if n == 0 else (WIDTH // 2, 230)
        panel = Panel(series, width, height)
        drawn = [*panel.axes(name.upper()), *panel.lines(series, colors)]
        parts += [f'<g transform="translate({x} {y})">', *drawn, "</g>"]
        bottom = y + height
        x, y = (x + width, y) if x + width < WIDTH else (0, bottom)
    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom}"', end=" ")
    print('font-family="sans-serif" font-size="12">')
    print('<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>", sep="\n")


if __name__ == "__main__":
    main()
