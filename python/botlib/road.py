"""The library for racing: the track's geometry, and the car's place on it."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from typing import Any


class Road:
    """`s` is the distance from the timing line, and `d` the offset to the left of the centerline, both in metres."""

    def __init__(self) -> None:
        self._heard: dict[str, Any] = {}

    def hear(self, message: dict[str, Any]) -> None:
        if "centerline" in message.get("track", ()):
            line, start = message["track"]["centerline"], message["track"]["startFinish"]
            points = line[start:] + line[: start + 1]
            marks = [0, *accumulate(map(math.dist, points, points[1:]))]
            self._heard["track"] = points, marks, message["track"]["halfWidth"]
        elif message["type"] == "state":
            self._heard["state"] = message

    def _known(self, what: str) -> Any:
        if what not in self._heard:
            raise RuntimeError(f"road has not been told a {what} yet. Use it inside on_state.")
        return self._heard[what]

    @property
    def length(self) -> float:
        return float(self._known("track")[1][-1])

    @property
    def half_width(self) -> float:
        return float(self._known("track")[2])

    def _segment(self, s: float) -> tuple[float, float, float, float]:
        """The centerline's point at s, and its direction."""
        points, marks, _ = self._known("track")
        s %= marks[-1]
        i = min(bisect(marks, s), len(marks) - 1)
        (x, y), (to_x, to_y), length = points[i - 1], points[i], marks[i] - marks[i - 1]
        dx, dy = (to_x - x) / length, (to_y - y) / length
        return x + dx * (s - marks[i - 1]), y + dy * (s - marks[i - 1]), dx, dy

    def point(self, s: float, d: float = 0) -> list[float]:
        x, y, dx, dy = self._segment(s)
        return [x - dy * d, y + dx * d]

    def heading(self, s: float) -> float:
        _, _, dx, dy = self._segment(s)
        return math.atan2(dy, dx)

    def curvature(self, s: float) -> float:
        """1 over the radius, measured over 10 m. It is positive in a bend to the left."""
        a, b, c = self.point(s - 5), self.point(s), self.point(s + 5)
        turn = (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
        return 2 * turn / max(math.dist(a, b) * math.dist(b, c) * math.dist(a, c), 1e-9)

    def locate(self, point: Sequence[float]) -> list[float]:
        """The s and d of a point, on the nearest part of the road."""
        marks, nearest = self._known("track")[1], (math.inf, 0.0, 0.0)
        for start, end in zip(marks, marks[1:]):
            x, y, dx, dy = self._segment(start)
            along, left = (point[0] - x) * dx + (point[1] - y) * dy, (point[1] - y) * dx - (point[0] - x) * dy
            within = max(0, min(end - start, along))
            nearest = min(nearest, (math.hypot(along - within, left), start + within, left))
        return [nearest[1] % marks[-1], math.copysign(nearest[0], nearest[2])]

    def ahead(self, metres: float, d: float = 0) -> list[float]:
        return self.point(self._known("state")["you"]["s"] + metres, d)

    def curvature_ahead(self, metres: float) -> float:
        return self.curvature(self._known("state")["you"]["s"] + metres)

    def heading_error(self) -> float:
        """The angle from the road's direction to your heading."""
        you = self._known("state")["you"]
        return math.remainder(you["heading"] - self.heading(you["s"]), math.tau)

    def towards(self, point: Sequence[float]) -> list[float]:
        """The distance to a point, and the angle from your heading to it."""
        you = self._known("state")["you"]
        dx, dy = point[0] - you["pos"][0], point[1] - you["pos"][1]
        return [math.hypot(dx, dy), math.remainder(math.atan2(dy, dx) - you["heading"], math.tau)]

    def cars_around(self, reach: float = 200) -> list[dict[str, Any]]:
        """The other solid cars, nearest first. Each has its `speed`, and the `gap` along the road, negative behind."""
        state = self._known("state")
        cars = [
            {**car, "gap": math.remainder(car["s"] - state["you"]["s"], self.length), "speed": math.hypot(*car["vel"])}
            for car in state["cars"]
            if car["carId"] != state["you"]["carId"] and not car["ghosted"]
        ]
        return sorted((car for car in cars if abs(car["gap"]) <= reach), key=lambda car: abs(car["gap"]))
