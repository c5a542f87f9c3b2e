"""botyard/Race-v0 many times over, on all cores."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from botyard import _native, checks, pictures, race
from botyard.copying import Copyable
from botyard.opponents import Opponents
from botyard.options import RaceOptions, read_options

Flags = NDArray[np.bool_]
Columns = dict[str, NDArray[Any]]


class RaceVectorEnv(VectorEnv[race.Observation, ArrayLike, NDArray[Any]], Copyable):
    """Separate races of `cars` cars each. Every car is one of the `num_envs` environments, race after race.

    `record` has the indices of the environments whose replays can be saved, or is True for all. The other keyword
    arguments are those of `RaceOptions`.
    """

    metadata = {"render_modes": ["rgb_array"], "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int,
        threads: int | None = None,
        render_mode: str | None = None,
        *,
        cars: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        record: bool | int | Iterable[int] = False,
        **options: Any,
    ) -> None:
        self.render_mode, self.cars = checks.render_mode(render_mode), checks.count_of_cars(cars)
        self.autoreset_mode = checks.autoreset_mode(autoreset_mode)
        self.options = read_options(RaceOptions, options)
        self.num_envs = int(num_envs) if checks.is_whole(num_envs) else 0
        if isinstance(record, bool):
            record = range(min(self.num_envs, 1 << 16) * record)
        record = list(record) if isinstance(record, Iterable) else [record]
        Copyable.__init__(
            self, num_envs, threads, render_mode, cars=cars, autoreset_mode=autoreset_mode, record=record, **options
        )
        self._recorded = {self._race_of(index, "each of record") for index in record}
        names = [race.NAME] if cars == 1 else [f"car_{number}" for number in range(cars)]
        sizes = SimpleNamespace(num_envs=num_envs, threads=threads, recorded=list(self._recorded))
        self._races = _native.Races(self.options, names, sizes)
        self._names = [name for names in self._races.names for name in names]
        self._opponents = Opponents(self.options)
        self._seeded = False
        self.single_action_space = race.action_space()
        self.single_observation_space = race.observation_space(self.options)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        fps = race.TICK_RATE / self.options.action_repeat
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode, "render_fps": fps}

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[race.Observation, dict[str, Any]]:
        """One number seeds the races with itself and the numbers that follow it. A list has a seed for each race.

        The option "reset_mask" says of each environment whether to restart its race. The others give those episodes
        another start.
        """
        options = dict(options or {})
        seeds, restarted = checks.restarts(
            seed, options.pop("reset_mask", None), self.num_envs, self.cars, self._seeded
        )
        observations, columns = self._read(self._races.reset(seeds, restarted, checks.start_of(options)))
        self._seeded = True
        if seed is not None:
            super().reset(seed=checks.first_seed(seed))
        return observations, self._infos(columns)

    def step(self, actions: ArrayLike) -> tuple[race.Observation, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        if self._opponents.policies:
            actions = self._opponents.act_in_races(actions, self.num_envs)
        observations, columns = self._read(self._races.step(actions, self.autoreset_mode is AutoresetMode.NEXT_STEP))
        rewards, terminated, truncated = columns["reward"], columns["terminated"], columns["truncated"]
        infos = self._infos(columns)
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            infos |= self._restart(ended, observations, infos)
        return observations, rewards, terminated, truncated, infos

    def render(self) -> Any:
        """A picture of every environment. `picture` gives one alone."""
        return tuple(map(self.picture, range(self.num_envs))) if self.render_mode else None

    def picture(self, index: int = 0) -> NDArray[np.uint8]:
        """Of the road round one environment's car. It needs no `render_mode`."""
        return pictures.race(**self._races.scene(self._race_of(index), index % self.cars))

    def track(self, index: int = 0) -> _native.Track:
        """Of one environment's episode."""
        return self._races.track(self._race_of(index))

    def save_replay(self, path: str | PathLike[str], index: int | None = None, *, previous: bool = False) -> None:
        """Writes an environment's episode so far, or its `previous` one. Without an index, the first recorded one's."""
        chosen = min(self._recorded, default=0) if index is None else self._race_of(index)
        if chosen not in self._recorded:
            raise ValueError(f"environment {index or 0} is not recorded: make the races with record=[{index or 0}]")
        if not (replay := self._races.replay(chosen, previous)):
            raise RuntimeError("that environment is in its first episode, so it has no previous one")
        Path(path).write_bytes(replay)

    def close_extras(self, **kwargs: Any) -> None:
        self._races.end_threads()

    def _race_of(self, index: int, name: str = "index") -> int:
        if not checks.is_whole(index) or not 0 <= index < self.num_envs:
            raise ValueError(f"{name} must be a whole number from 0 to {self.num_envs - 1}, not {index!r}")
        return int(index) // self.cars

    def _read(self, arrays: Sequence[Any], changed: Any = slice(None)) -> tuple[race.Observation, Columns]:
        if self._opponents.policies:
            arrays = self._opponents.hide_in_races(arrays, self.num_envs // self.cars, changed)
        observations, floats, wholes, flags = arrays
        return observations, dict(zip(self._names, [*floats, *wholes, *flags], strict=True))

    def _infos(self, columns: Columns) -> dict[str, Any]:
        """In Gymnasium's form: an array for each key, and a mask of the environments that have it."""
        del columns["reward"], columns["terminated"], columns["truncated"]
        infos = {}
        for (name, column), mask in zip(columns.items(), np.ones((len(columns), self.num_envs), bool), strict=True):
            infos[name], infos["_" + name] = column, mask
        return infos

    def _restart(self, ended: Flags, observations: race.Observation, infos: dict[str, Any]) -> dict[str, Any]:
        """Puts the first step of each new episode in place of the last, which it returns."""
        final_observations = np.full(self.num_envs, None)
        for index in np.flatnonzero(ended):
            final_observations[index] = observations[index].copy()
        final_infos = {name: np.where(ended, column, column.dtype.type(0)) for name, column in infos.items()}
        first_observations, first_columns = self._read(self._races.restart_ended(), ended[:: self.cars])
        observations[ended] = first_observations[ended]
        for name in first_columns.keys() & infos.keys():
            infos[name][ended] = first_columns[name][ended]
        masks = {"_final_obs": ended, "_final_info": ended.copy()}
        return {"final_obs": final_observations, "final_info": final_infos, **masks}
