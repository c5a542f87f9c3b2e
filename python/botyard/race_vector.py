"""botyard/Race-v0 many times over, on all cores."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from botyard import _native, checks, race
from botyard.copying import Copyable
from botyard.options import RaceOptions, read_options


class RaceVectorEnv(VectorEnv[race.Observation, ArrayLike, NDArray[Any]], Copyable):
    """Separate races of one car each. A race that ends restarts on the next step, which ignores its action."""

    metadata = {"render_modes": [], "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, num_envs: int, threads: int | None = None, render_mode: None = None, **options: Any) -> None:
        if render_mode is not None:
            raise ValueError("render_mode must be None: for pictures, give make_vec vectorization_mode='sync'")
        Copyable.__init__(self, num_envs, threads, **options)
        self.options = read_options(RaceOptions, options)
        self._races = _native.Races(self.options, race.NAME, SimpleNamespace(num_envs=num_envs, threads=threads))
        self._seeded = False
        self.num_envs = int(num_envs)
        self.single_action_space = race.action_space()
        self.single_observation_space = race.observation_space(self.options)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[race.Observation, dict[str, Any]]:
        """One number seeds the races with itself and the numbers that follow it.

        The one option is "reset_mask", which says of each race whether to restart it.
        """
        options = dict(options or {})
        mask = np.ravel(options.pop("reset_mask", [True] * self.num_envs)).astype(bool)
        checks.no_reset_options(options)
        seed = seed.tolist() if isinstance(seed, np.ndarray) else seed
        if isinstance(seed, Sequence):
            seeds = list(seed)
        else:
            first = checks.native_seed(seed, self._seeded)
            seeds = [None if first is None else first + index for index in range(self.num_envs)]
        seeds = [checks.native_seed(one, self._seeded) for one in seeds]
        observations, _, _, _, infos = self._races.reset(seeds, mask.tolist())
        self._seeded = True
        return observations, infos

    def step(
        self, actions: ArrayLike
    ) -> tuple[race.Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        return self._races.step(actions)

    def close_extras(self, **kwargs: Any) -> None:
        self._races.end_threads()
