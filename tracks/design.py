"""Lays out the built-in circuits and writes them beside this file.

A circuit is a polygon in the direction of travel. Each corner is (x, y, radius) in metres, and is
rounded to that radius. The timing line lies `line` metres after the first corner's exit.
"""

import json
import math
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

SPACING_M = 2.5
ARC_STEPS = 200


class Circuit(NamedTuple):
    half_width: float
    line: float
    corners: list[tuple[float, float, float]]


# fmt: off
CIRCUITS = {
    "sweeper": Circuit(9, 165, [
        (-10, 0, 52), (470, 0, 58), (455, 285, 50), (310, 270, 58), (235, 105, 52), (110, 265, 55),
        (-25, 200, 58),
    ]),
    "oval": Circuit(11, 125, [(0, 0, 74), (330, 0, 74), (330, 150, 74), (0, 150, 74)]),
    "switchback": Circuit(6.5, 140, [
        (0, 0, 20), (340, 0, 16), (340, 60, 16), (245, 60, 16), (245, 105, 16), (345, 120, 18),
        (335, 195, 22), (255, 165, 24), (195, 205, 20), (175, 55, 17), (120, 55, 17),
        (125, 195, 20), (62, 195, 20), (70, 110, 22), (-10, 150, 15),
    ]),
    "harbour": Circuit(5, 125, [
        (0, 190, 14), (235, 190, 12), (235, 145, 12), (330, 145, 14), (330, 20, 30), (250, 0, 12),
        (250, 70, 12), (170, 70, 12), (170, 15, 12), (115, 15, 14), (95, 0, 14), (30, 0, 12),
        (30, 65, 12), (85, 85, 12), (70, 130, 14), (0, 115, 12),
    ]),
    "highlands": Circuit(8, 290, [
        (0, 0, 40), (620, 0, 70), (760, 90, 45), (690, 215, 70), (775, 400, 38), (650, 430, 50),
        (555, 255, 60), (600, 95, 26), (505, 85, 30), (425, 220, 70), (495, 420, 38), (365, 425, 45),
        (300, 305, 50), (180, 440, 60), (0, 400, 42), (40, 270, 40), (200, 255, 45), (320, 130, 26),
        (255, 85, 30), (130, 165, 60), (-15, 130, 40),
    ]),
    "figure-eight": Circuit(8, 90, [
        (-10, 225, 68), (215, 225, 70), (310, 10, 55), (440, 35, 58), (435, 200, 52), (330, 205, 70),
        (130, -10, 75), (-10, 20, 68),
    ]),
}
# fmt: on


def rounded(before: complex, corner: complex, after: complex, radius: float) -> list[complex]:
    """The arc that replaces a corner."""
    entry = (corner - before) / abs(corner - before)
    leaving = (after - corner) / entry
    turn = math.atan2(leaving.imag, leaving.real)
    start = corner - entry * radius * math.tan(abs(turn) / 2)
    centre = start + entry * 1j * math.copysign(radius, turn)
    angles = (turn * step / ARC_STEPS for step in range(ARC_STEPS + 1))
    return [centre + (start - centre) * complex(math.cos(a), math.sin(a)) for a in angles]


def outline(circuit: Circuit) -> list[complex]:
    """A dense closed path that starts and ends at the first corner's exit."""
    points = [complex(x, y) for x, y, _ in circuit.corners]
    arcs = [
        rounded(points[i - 1], points[i], points[(i + 1) % len(points)], radius)
        for i, (_, _, radius) in enumerate(circuit.corners)
    ]
    for i, arc in enumerate(arcs):
        if ((arc[0] - arcs[i - 1][-1]) / (points[i] - points[i - 1])).real < 0:
            raise ValueError(f"the corner at {points[i]} overlaps the one before it")
    return [arcs[0][-1], *(point for arc in [*arcs[1:], arcs[0]] for point in arc)]


def resample(path: list[complex]) -> list[complex]:
    lengths = list(accumulate((abs(b - a) for a, b in pairwise(path)), initial=0.0))
    count = round(lengths[-1] / SPACING_M)
    points, piece = [], 0
    for distance in (lengths[-1] * i / count for i in range(count)):
        while lengths[piece + 1] <= distance:
            piece += 1
        share = (distance - lengths[piece]) / (lengths[piece + 1] - lengths[piece])
        points.append(path[piece] + (path[piece + 1] - path[piece]) * share)
    return points


def main() -> None:
    for name, circuit in CIRCUITS.items():
        track = {
            "name": name,
            "version": 1,
            "halfWidth": circuit.half_width,
            "startFinish": round(circuit.line / SPACING_M),
            "centerline": [[round(p.real, 3), round(p.imag, 3)] for p in resample(outline(circuit))],
        }
        Path(__file__).with_name(f"{name}.json").write_text(json.dumps(track, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
