"""Many rounds of laser tag at once, on all cores, for self-play or against the house."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from botyard import _native, checks, tag
from botyard.copying import Copyable
from botyard.options import TagOptions, read_options

Flags = NDArray[np.bool_]
Observations = dict[str, NDArray[Any]]


class TagVectorEnv(VectorEnv[Observations, ArrayLike, NDArray[Any]], Copyable):
    """Every robot is one of the `num_envs` environments, round after round: ten to a round, or five against the house.

    Each has the action, the observation and the reward of an agent of `ParallelTagEnv`, and `teams` has its team. The
    other keyword arguments are those of `TagOptions`.
    """

    metadata = {"render_modes": [], "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int,
        threads: int | None = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        Copyable.__init__(self, num_envs, threads, autoreset_mode=autoreset_mode, **options)
        self.autoreset_mode = checks.autoreset_mode(autoreset_mode)
        self.options = read_options(TagOptions, options)
        self._rounds = _native.Rounds(self.options, SimpleNamespace(num_envs=num_envs, threads=threads))
        self.num_envs, self.robots = int(num_envs), tag.TEAM_SIZE * (1 if self.options.house else 2)
        self.teams = np.arange(self.num_envs) % self.robots // tag.TEAM_SIZE
        self._signs = 1.0 - 2 * self.teams
        self._seeded = False
        self.single_action_space = tag.action_space()
        self.single_observation_space = tag.observation_space(self._rounds.zone_count)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}

    def reset(
        self, *, seed: checks.Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """One number seeds the rounds with itself and the numbers that follow it. A list has a seed for each round.

        The option "reset_mask" says of each environment whether to restart its round.
        """
        options = dict(options or {})
        mask = options.pop("reset_mask", None)
        if options:
            raise ValueError(f"reset takes only the option 'reset_mask', not {', '.join(map(repr, options))}")
        observations, *_ = self._rounds.reset(*checks.restarts(seed, mask, self.num_envs, self.robots, self._seeded))
        self._seeded = True
        if seed is not None:
            super().reset(seed=checks.first_seed(seed))
        return observations, {}

    def step(self, actions: ArrayLike) -> tuple[Observations, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """Where a round ends, the info has its `winner`: 0, 1, or -1 for a draw."""
        observations, rewards, over, winners = self._rounds.step(
            actions, self.autoreset_mode is AutoresetMode.NEXT_STEP
        )
        terminated = over.repeat(self.robots)
        infos: dict[str, Any] = {}
        if over.any():
            infos = {"winner": winners.repeat(self.robots), "_winner": terminated.copy()}
            if self.autoreset_mode is AutoresetMode.SAME_STEP:
                infos = self._final(observations, infos, terminated)
                observations, *_ = self._rounds.reset([None] * len(over), over.tolist())
        return observations, rewards.repeat(self.robots) * self._signs, terminated, np.zeros_like(terminated), infos

    def close_extras(self, **kwargs: Any) -> None:
        self._rounds.end_threads()

    def _final(self, observations: Observations, infos: dict[str, Any], ended: Flags) -> dict[str, Any]:
        """The last step of each episode that has ended, in Gymnasium's form."""
        final = np.full(self.num_envs, None)
        for index in np.flatnonzero(ended):
            final[index] = {name: array[index].copy() for name, array in observations.items()}
        return {"final_obs": final, "_final_obs": ended.copy(), "final_info": infos, "_final_info": ended.copy()}
