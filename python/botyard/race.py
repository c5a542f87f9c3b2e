"""botyard/Race-v0: one car, for Gymnasium."""

from os import PathLike
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from botyard import _native, checks, pictures
from botyard.copying import Copyable
from botyard.opponents import Opponents
from botyard.options import RaceOptions, read_options

Observation = NDArray[np.float32]

NAME = "Policy"
TICK_RATE = 50


def action_space() -> Box:
    """Throttle, brake and steer."""
    return Box(np.array([0, 0, -1], np.float32), np.ones(3, np.float32))


def observation_space(options: RaceOptions) -> gymnasium.Space[Any]:
    return Box(-1, 1, (_native.Observer(options).size,), np.float32)


class RaceEnv(gymnasium.Env[Observation, ArrayLike], Copyable):
    """A race from its green flag, under all the rules. The keyword arguments are those of `RaceOptions`."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": TICK_RATE}

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        Copyable.__init__(self, render_mode, **options)
        self.render_mode = checks.render_mode(render_mode)
        self.options = read_options(RaceOptions, options)
        self._race = _native.Race(self.options, [NAME])
        self._opponents = Opponents(self.options)
        self._seeded = False
        self.action_space = action_space()
        self.observation_space = observation_space(self.options)
        self.metadata = {**self.metadata, "render_fps": TICK_RATE / self.options.action_repeat}

    @property
    def track(self) -> _native.Track:
        """The track of this episode."""
        return self._race.track

    @property
    def race_seed(self) -> int:
        """The `--seed` with which a venue's first race has this episode's noise, start and conditions."""
        return self._race.seed

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """`options` can give this one episode another start."""
        outcomes = self._race.reset(checks.native_seed(seed, self._seeded), checks.start_of(options))
        [(observation, _, _, _, info)] = self._opponents.hide_in_race(outcomes)
        self._seeded = True
        super().reset(seed=None if seed is None else int(seed))
        return observation, info

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._opponents.policies:
            return self._race.step(action)
        [outcome] = self._opponents.hide_in_race(self._race.step_all([*self._opponents.act_in_race(), action]))
        return outcome

    def render(self) -> Any:
        return pictures.race(**self._race.scene()) if self.render_mode else None

    def save_replay(self, path: str | PathLike[str]) -> None:
        """Writes the episode so far as a file that the page opens."""
        Path(path).write_bytes(self._race.replay())
