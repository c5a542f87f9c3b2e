"""The pictures of render_mode="rgb_array"."""

import cmath
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from botyard import _native

SIZE = 480
OVERSAMPLING = 2  # Pillow draws without antialiasing.
RACE_VIEW_M = 120
GRASS, WALL, ASPHALT, DARK = "#2f6b3f", "#eef0f2", "#383c44", "#0d1117"
HOUSE_PAINT, PAINTS = "#8b949e", ["#ffd23f", "#3ec1ff", "#ff5c8a", "#3ddc97", "#ff8c42", "#b28dff"]
OBSTACLE_PAINTS = {"cone": "#ff7a1a", "barrier": "#ffe01a"}
CAR = [2.25 + 0.6j, 1.2 + 1j, -2.25 + 1j, -2.25 - 1j, 1.2 - 1j, 2.25 - 0.6j]
COCKPIT = [1 + 0.5j, -0.2 + 0.7j, -0.2 - 0.7j, 1 - 0.5j]
TERRAIN, TEAMS = ["#1b212b", "#66718a", "#39445a"], ["#3ea6ff", "#ff8c42"]


class Canvas:
    """A square of the world, `span` wide about `centre`. Points are complex numbers."""

    def __init__(self, background: str, centre: complex, span: float, y_up: bool) -> None:
        self._image = Image.new("RGB", (SIZE * OVERSAMPLING,) * 2, background)
        self._draw = ImageDraw.Draw(self._image, "RGBA")
        self._centre, self._scale, self._y_up = centre, self._image.width / span, y_up

    def _pixel(self, point: complex) -> tuple[float, float]:
        offset, middle = (point - self._centre) * self._scale, self._image.width / 2
        return middle + offset.real, middle + (-offset.imag if self._y_up else offset.imag)

    def line(self, start: complex, end: complex, colour: str, width: float) -> None:
        self._draw.line([self._pixel(start), self._pixel(end)], colour, round(width * self._scale))

    def disc(self, centre: complex, radius: float, colour: str) -> None:
        self._draw.circle(self._pixel(centre), radius * self._scale, colour)

    def polygon(self, corners: Iterable[complex], colour: str) -> None:
        self._draw.polygon([self._pixel(corner) for corner in corners], colour)

    def pixels(self) -> NDArray[np.uint8]:
        return np.array(self._image.reduce(OVERSAMPLING))


def race(
    track: _native.Track,
    poses: list[tuple[float, float, float]],
    opponents: int,
    own: int,
    ray_ends: list[tuple[float, float]],
) -> NDArray[np.uint8]:
    """The road round the car with the index `own`, north up, with that car's rays."""
    cars = [(complex(x, y), cmath.rect(1, heading)) for x, y, heading in poses]
    middle = cars[own][0]
    canvas = Canvas(GRASS, middle, RACE_VIEW_M, y_up=True)

    starts = np.array(track.centerline) @ [1, 1j]
    ends = np.roll(starts, -1)
    in_view = abs(starts - middle) < abs(ends - starts) + RACE_VIEW_M + track.half_width
    for colour, reach in [(WALL, track.half_width + 0.5), (ASPHALT, track.half_width)]:
        for start, end in zip(starts[in_view], ends[in_view], strict=True):
            canvas.line(start, end, colour, 2 * reach)
            canvas.disc(start, reach - 0.2, colour)  # Rounded to pixels, a full one would stand out.
    left, right = (complex(*track.point(0, side * track.half_width)) for side in (1, -1))
    canvas.line(left, right, WALL, 1)

    for obstacle in track.obstacles:
        centre, facing = complex(*obstacle["pos"]), cmath.rect(0.5, obstacle["heading"])
        diagonal = complex(obstacle["length"], obstacle["width"])
        corners = [centre + facing * way for way in (diagonal, -diagonal.conjugate(), -diagonal, diagonal.conjugate())]
        canvas.polygon(corners, OBSTACLE_PAINTS[obstacle["kind"]])
    for x, y in ray_ends:
        canvas.line(middle, complex(x, y), "#7ee0ff70", 0.25)
    for index, (centre, facing) in enumerate(cars):
        driver = index - opponents
        paint = HOUSE_PAINT if driver < 0 else PAINTS[driver % len(PAINTS)]
        canvas.polygon((centre + facing * corner for corner in CAR), paint)
        canvas.polygon((centre + facing * corner for corner in COCKPIT), DARK)
    return canvas.pixels()


def tag(game: _native.Round) -> NDArray[np.uint8]:
    """The whole arena, whatever the robots see."""
    walls = game.walls()
    canvas = Canvas(TERRAIN[0], len(walls) / 2 * (1 + 1j), len(walls), y_up=False)
    for row, cells in enumerate(walls):
        for column, terrain in enumerate(cells):
            if terrain:
                canvas.polygon((complex(column, row) + corner for corner in (0, 1, 1 + 1j, 1j)), TERRAIN[terrain])
    for column, row, holder in game.zone_cells():
        colour = "#ffffff20" if holder is None else f"{TEAMS[holder]}60"
        canvas.polygon((complex(column, row) + corner for corner in (0, 1, 1 + 1j, 1j)), colour)
    for team, (x, z, to_x, to_z) in game.shots():
        canvas.line(complex(x, z), complex(to_x, to_z), TEAMS[team], 0.12)
    for team, x, z, turret in game.robots():
        canvas.disc(complex(x, z), 0.5, TEAMS[team])
        canvas.line(complex(x, z), complex(x, z) + cmath.rect(0.9, turret), WALL, 0.2)
    for x, z, radius in game.props():
        canvas.disc(complex(x, z), radius, "#c9d1d980")
    return canvas.pixels()
