"""The library for laser tag: the grid in the arena's coordinates, paths and lines of fire."""

from __future__ import annotations

import math
from typing import Any

KINDS = ["unknown", "floor", "wall", "friend", "foe", "smoke"]
GRID_SIDE, GRID_MIDDLE = 41, 20
FLOOR, SOLID = 0, 1
KEPT_FLOODS = 32

Cell = tuple[int, int]


def place_of(place: Any) -> tuple[float, float]:
    return (place["x"], place["z"]) if isinstance(place, dict) else (place[0], place[1])


def cell_of(place: Any) -> Cell:
    x, z = place_of(place)
    return math.floor(x), math.floor(z)


class Arena:
    """A place is `[x, z]`, or a robot."""

    def __init__(self) -> None:
        self._walls: list[list[int]] = []
        self._floods: dict[Cell, dict[Cell, Cell]] = {}

    def hear(self, message: dict[str, Any]) -> None:
        if "obstacles" in message:
            self._walls, self._floods = message["obstacles"], {}

    def _wall(self, x: int, z: int) -> int:
        if not self._walls:
            raise RuntimeError("arena has not been told a map yet. Use it inside on_tick.")
        return self._walls[z][x] if 0 <= z < len(self._walls) and 0 <= x < len(self._walls[z]) else SOLID

    def cells(self, robot: dict[str, Any], kind: str) -> list[list[float]]:
        """The middles of the cells of a kind that a robot sees, nearest first."""
        if kind not in KINDS:
            raise ValueError(f"a kind of cell is one of {', '.join(KINDS)}, not {kind!r}")
        (x, z), grid, value = cell_of(robot), robot["grid"], KINDS.index(kind)
        indices = [i for i, seen in enumerate(grid) if seen == value and i != len(grid) // 2] if value in grid else []
        found = [[x + i % GRID_SIDE - GRID_MIDDLE + 0.5, z + i // GRID_SIDE - GRID_MIDDLE + 0.5] for i in indices]
        return sorted(found, key=lambda cell: math.dist(cell, place_of(robot)))

    def bearing(self, start: Any, goal: Any) -> float:
        """The direction from one place to another, as `aimYaw` takes it."""
        (x, z), (to_x, to_z) = place_of(start), place_of(goal)
        return math.atan2(to_z - z, to_x - x)

    def turn(self, robot: dict[str, Any], goal: Any) -> float:
        """The angle by which a robot must turn to face a place."""
        return math.remainder(self.bearing(robot, goal) - robot["yaw"], math.tau)

    def can_hit(self, start: Any, goal: Any) -> bool:
        """Whether no solid wall is between two places."""
        ends = list(zip(place_of(start), place_of(goal)))
        if SOLID in (self._wall(*cell_of(start)), self._wall(*cell_of(goal))):
            return False
        lines = ((n - a) / (b - a) for a, b in ends for n in range(math.floor(min(a, b)) + 1, math.ceil(max(a, b))))
        shares = sorted([0, 1, *lines])
        middles = ([a + (b - a) * (one + other) / 2 for a, b in ends] for one, other in zip(shares, shares[1:]))
        return all(self._wall(*cell_of(middle)) != SOLID for middle in middles)

    def path(self, start: Any, goal: Any) -> list[list[float]]:
        """The middles of the cells on a shortest way, after the start's own. With no way, it is empty."""
        cell, onward, way = cell_of(start), self._flood(cell_of(goal)), []
        while onward.get(cell, cell) != cell:
            cell = onward[cell]
            way.append([cell[0] + 0.5, cell[1] + 0.5])
        return way

    def _flood(self, goal: Cell) -> dict[Cell, Cell]:
        """The next cell toward the goal, for each cell from which it can be reached."""
        if goal not in self._floods:
            if len(self._floods) >= KEPT_FLOODS:
                self._floods.clear()
            onward, queue = {goal: goal}, [goal] if self._wall(*goal) == FLOOR else []
            for x, z in queue:
                for cell in (x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1):
                    if cell not in onward and self._wall(*cell) == FLOOR:
                        onward[cell] = x, z
                        queue.append(cell)
            self._floods[goal] = onward
        return self._floods[goal]
