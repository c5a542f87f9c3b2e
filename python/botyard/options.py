"""The options of the environments, with their defaults. The native module checks the values."""

import dataclasses
import difflib
import json
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from botyard._native import Track

TrackSource = str | PathLike[str] | Track
Car = str | Mapping[str, Any]
Policy = Callable[[NDArray[np.float32]], ArrayLike]
Start = str | Mapping[str, float | Sequence[float] | str]


@dataclasses.dataclass(frozen=True, kw_only=True)
class RaceOptions:
    """The keyword arguments of every racing environment, and of `drive`."""

    track: TrackSource | Sequence[TrackSource] = "sweeper"
    """A name, a file or a `Track`; "random" or "random:hard" for a new circuit each episode; or a list to draw from."""
    laps: int = 1
    car: Car = "kinematic"
    """Either "kinematic" or "grip", or a venue file's `car`. Grip adds slip and yaw rate to the observation."""
    opponents: int | str | Policy | Sequence[str | Policy] = 0
    """A number of house cars, or a list of house drivers' names and policies. They start in front."""
    obstacles: int = 0
    """How many cones and barriers to scatter anew for each episode."""
    circuit_pool: int | None = None
    """How many random circuits, or layouts of obstacles, to draw from. Each is made only once."""
    start: Start = "grid"
    """Either "grid", "random", or any of "distance", "offset" and "speed": each a number, a range or "random"."""
    ranges: Mapping[str, float | Sequence[float]] | None = None
    """For "mu", "latency" and "ray_noise", the lowest and the highest value to draw from for each episode."""
    reward: Mapping[str, float] | None = None
    """Weights for "progress", which has 1 unless given, and "contact", "walls", "places" and "smooth_steering"."""
    latency: int = 1
    """Ticks from a state to its action taking effect. A prompt driver has 1."""
    time_limit: float | None = None
    """Seconds after which an episode is truncated."""
    end_on_crash: bool = False
    """Whether touching a wall or a car terminates the episode."""
    beacon_range: float | None = None
    """Metres within which other cars are heard."""
    beacon_rate: float = 50
    """Refreshes a second of what is heard."""
    beacon_noise: tuple[float, float] = (0, 0)
    """Standard deviations of heard positions and velocities, in m and m/s."""
    ray_noise: float = 0
    """The standard deviation of each ray's reading, in metres."""

    # The rest belong to the policy, so `drive` applies them too.
    rays: int | Sequence[float] = 19
    """A number of rays over the field of view, or their angles in degrees, positive to the left."""
    field_of_view: float = 180
    sensor_range: float = 100
    """In metres, for rays and rivals."""
    rivals: int = 0
    """How many of the nearest cars are observed."""
    rays_see_cars: bool = False
    """Whether other cars stop a ray. Walls and obstacles always do."""
    curvature_at: Sequence[float] = ()
    """Metres ahead at which the road's curvature is observed."""
    car_state: bool = False
    """Whether the controls in force, the penalty and, with grip, the tyres' work are observed."""
    action_repeat: int = 1
    """Ticks for which each action is held."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class TagOptions:
    """The keyword arguments of the laser tag environments, and of `drive_tag`."""

    map: str | PathLike[str] = "urban"
    house: bool | str = False
    """Whether the house plays the second team, or which house team does: "rookie", "house" or "veteran"."""
    objective: str = "elimination"
    """With "zones", a team also scores for each tick that it holds a zone alone."""
    zone_target: int | None = None
    """The zone score that wins the round, if not the usual one."""
    round_ticks: int = 9000
    items: Sequence[str] = ()
    """What each team's first robots carry: "decoy", "smoke", "invisibility" or "laser_track"."""


Options = TypeVar("Options", RaceOptions, TagOptions)


def as_json(value: object) -> str:
    """NumPy's numbers and arrays count as plain ones."""
    return json.dumps(value, default=lambda other: dict(other) if isinstance(other, Mapping) else other.tolist())


def car_as_json(car: Car) -> str:
    """A `welcome["car"]` also has the car's fixed parameters, which are left out."""
    if not isinstance(car, str | Mapping):
        raise TypeError(f'car must be "kinematic", "grip" or a mapping such as {{"mu": 0.8}}, not {car!r}')
    if isinstance(car, Mapping):
        car = {key: car[key] for key in car if "wheelbase" not in car or key in ("model", "mu", "balance", "aids")}
    return as_json(car)


def read_options(kind: type[Options], given: Mapping[str, Any]) -> Options:
    known = [field.name for field in dataclasses.fields(kind)]
    for name in given:
        if name not in known:
            alike = difflib.get_close_matches(name, known, n=1)
            alike = ["time_limit"] if name == "max_episode_steps" and "time_limit" in known else alike
            advice = f"did you mean {alike[0]!r}?" if alike else f"the options are {', '.join(known)}"
            raise TypeError(f"there is no option {name!r}: {advice}")
    return kind(**given)
