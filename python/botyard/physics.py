"""The car's equations and the racing line, for drivers that plan."""

import dataclasses

import numpy as np
from numpy.typing import ArrayLike, NDArray

from botyard import _native
from botyard.options import Car, TrackSource

Array = NDArray[np.float64]

STATE = ("x", "y", "heading", "speed", "slip", "yaw_rate")
ACTION = ("throttle", "brake", "steer")


def step(states: ArrayLike, actions: ArrayLike, car: Car = "grip") -> Array:
    """One tick of 0.02 s for any number of cars, with no walls and no contacts.

    The last axis of `states` is x, y, heading, speed, slip and yaw rate, and that of `actions` is throttle, brake and
    steer. The other axes broadcast. `car` may be a venue's `welcome["car"]`.
    """
    arrays = _checked("states", states, STATE), _checked("actions", actions, ACTION)
    shape = np.broadcast_shapes(*(array.shape[:-1] for array in arrays))
    flat = (np.broadcast_to(array, (*shape, array.shape[-1])).ravel() for array in arrays)
    return _native.step_cars(car, *flat).reshape(*shape, len(STATE))


def _checked(name: str, given: ArrayLike, fields: tuple[str, ...]) -> Array:
    array = np.asarray(given, np.float64)
    if array.shape[-1:] != (len(fields),):
        raise ValueError(f"the last axis of {name} must be {', '.join(fields)}, but its shape is {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return array


@dataclasses.dataclass(frozen=True, eq=False)
class RacingLine:
    """One flying lap, with a point about every 2 m. The last point repeats the first. The units are SI."""

    distance: Array
    """Along the line itself."""
    x: Array
    y: Array
    heading: Array
    curvature: Array
    speed: Array
    acceleration: Array
    time: Array
    s: Array
    """With `d`, each point's place on the track, as a state gives it."""
    d: Array

    @property
    def lap_time(self) -> float:
        return float(self.time[-1])


def racing_line(track: TrackSource, car: Car = "grip") -> RacingLine:
    """A quick line round a track, and the speeds of a point mass on it."""
    flat = _native.racing_line(track if isinstance(track, _native.Track) else _native.Track(track), car)
    return RacingLine(*flat.reshape(-1, len(dataclasses.fields(RacingLine))).T.copy())
