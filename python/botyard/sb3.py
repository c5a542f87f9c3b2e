"""The vector environment in Stable-Baselines3's form. It needs the extra "train"."""

import time
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from botyard.race import Observation
from botyard.race_vector import RaceVectorEnv

try:
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        f"botyard.sb3 needs Stable-Baselines3: pip install stable-baselines3 ({missing})"
    ) from None

Indices = int | Iterable[int] | None


class RaceVecEnv(VecEnv):  # type: ignore[misc]
    """It takes the arguments of `RaceVectorEnv`, which it keeps as `races`.

    A car's info is empty but for the step that ends its episode, unless `infos_each_step` is set: filling a dict for
    each car takes longer than the step itself. The last one also has "episode", as a Monitor gives it.
    """

    def __init__(self, num_envs: int, *, infos_each_step: bool = False, **options: Any) -> None:
        if "autoreset_mode" in options:
            raise TypeError("there is no autoreset_mode here: Stable-Baselines3 always restarts in the same step")
        self.races = RaceVectorEnv(num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        self._infos_each_step, self._began = infos_each_step, time.time()
        self._returns, self._lengths = np.zeros(num_envs), np.zeros(num_envs, int)
        super().__init__(num_envs, self.races.single_observation_space, self.races.single_action_space)

    def reset(self) -> Observation:
        options = self._options[0]
        if any(other != options for other in self._options):
            raise ValueError("set_options must give every environment the same options")
        observations, infos = self.races.reset(seed=self._seeds[0], options=options)
        self.reset_infos = [_info_of(car, infos) for car in range(self.num_envs)]
        self._returns[:], self._lengths[:] = 0, 0
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, columns = self.races.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        infos = [_info_of(car, columns) if self._infos_each_step else {} for car in range(self.num_envs)]
        ended = terminated | truncated
        for car in np.flatnonzero(ended):
            seconds = round(time.time() - self._began, 6)
            self.reset_infos[car] = _info_of(car, columns)
            infos[car] = _info_of(car, columns["final_info"]) | {
                "terminal_observation": columns["final_obs"][car],
                "TimeLimit.truncated": bool(truncated[car]),
                "episode": {"r": float(self._returns[car]), "l": int(self._lengths[car]), "t": seconds},
            }
        self._returns[ended], self._lengths[ended] = 0, 0
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.races.close()

    def get_images(self) -> Sequence[NDArray[np.uint8]]:
        return [self.races.picture(car) for car in range(self.num_envs)]

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        """All the environments share their attributes."""
        return [getattr(self.races, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        setattr(self.races, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Indices = None, **keywords: Any) -> list[Any]:
        """For the methods that take an `index`: `picture`, `track` and `save_replay`."""
        return [getattr(self.races, method_name)(*args, index=car, **keywords) for car in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        """It does a Monitor's work itself."""
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]


def _info_of(car: Any, columns: dict[str, Any]) -> dict[str, Any]:
    return {name: column[car].item() for name, column in columns.items() if not name.startswith(("_", "final_"))}
