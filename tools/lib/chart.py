"""Draws the headline rows of the benchmark's JSON files as an SVG chart, on standard output.

Usage: chart.py RESULTS.json...
"""

import json
import math
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

WIDTH, LEFT, RIGHT = 960, 330, 160
BAR, GAP, LINE = 11, 9, 18
LEAST, MOST = 0.5, 32
COLORS = ("#2a6fbb", "#e08a1e", "#3b9a57", "#8e5bb5")


@dataclass
class Run:
    hardware: str
    ratios: dict[str, float]
    targets: dict[str, float]
    peers: dict[str, str]


def read_run(path: Path) -> Run:
    results = json.loads(path.read_text(encoding="utf-8"))
    rows = [row for table in results["tables"].values() for row in table if row.get("is_headline")]
    return Run(
        results["hardware"],
        {row["Work"]: row["ratio"] for row in rows},
        {row["Work"]: row["target_ratio"] for row in rows},
        {row["Work"]: row.get("Fastest peer", "") for row in rows},
    )


def place(ratio: float) -> float:
    share = math.log(min(max(ratio, LEAST), MOST) / LEAST) / math.log(MOST / LEAST)
    return round(LEFT + share * (WIDTH - LEFT - RIGHT), 1)


def text(x: float, y: float, words: str, anchor: str = "start", size: int = 13) -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" font-size="{size}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, color: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{color}"/>'


def draw(runs: list[Run]) -> str:
    targets = {work: target for run in runs for work, target in run.targets.items()}
    top = LINE * (len(runs) + 2)
    pitch = BAR * len(runs) + GAP
    bottom = top + pitch * len(targets)
    shapes = [
        box(0, 0, WIDTH, bottom + 2 * LINE, "white"),
        text(10, LINE, "Speed over the fastest peer: 1080p, one thread. The ticks are the targets."),
    ]
    for index, (run, color) in enumerate(zip(runs, COLORS), 2):
        shapes += [box(10, index * LINE - BAR, BAR, BAR, color), text(28, index * LINE, run.hardware)]
    for power in range(6):
        x = place(2**power)
        shapes += [box(x, top, 1, bottom - top, "#ccc"), text(x, bottom + LINE, f"{2**power}×", "middle")]
    for row, (work, target) in enumerate(targets.items()):
        y = top + row * pitch
        shapes.append(text(LEFT - 8, y + pitch / 2, work, "end"))
        for index, (run, color) in enumerate(zip(runs, COLORS)):
            if work in run.ratios:
                start, end = sorted((place(1), place(run.ratios[work])))
                level = y + index * BAR
                words = f"{run.ratios[work]:.2f}× {run.peers[work]}".strip()
                label = text(max(end, place(target)) + 5, level + BAR - 1, words, size=10)
                shapes += [box(start, level, end - start, BAR - 1, color), label]
        shapes.append(box(place(target) - 1, y - 1, 2, pitch - GAP + 1, "black"))
    size = f'viewBox="0 0 {WIDTH} {bottom + 2 * LINE}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">'
    return "\n".join([opening, *shapes, "</svg>"])


if __name__ == "__main__":
    print(draw([run for name in sys.argv[1:] if (run := read_run(Path(name))).ratios]))
