"""The opponents that are policies. The native half sees them as the first drivers of each race."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from botyard.options import RaceOptions

Outcome = tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]


class Opponents:
    def __init__(self, options: RaceOptions) -> None:
        given = options.opponents
        self.policies = [entry for entry in (given if isinstance(given, Sequence) else [given]) if callable(entry)]
        self._observations: Any = []

    def hide_in_race(self, outcomes: list[Outcome]) -> list[Outcome]:
        """Keeps the opponents' observations, and returns the agents' outcomes."""
        self._observations = [outcome[0] for outcome in outcomes[: len(self.policies)]]
        return outcomes[len(self.policies) :]

    def act_in_race(self) -> list[ArrayLike]:
        return [policy(seen) for policy, seen in zip(self.policies, self._observations, strict=False)]

    def hide_in_races(self, arrays: Sequence[Any], races: int, changed: Any = slice(None)) -> list[Any]:
        """The same for the arrays of many races, of which only the `changed` ones have been filled."""
        observations, *tables = arrays
        count, by_race = len(self.policies), observations.reshape(races, -1, observations.shape[1])
        if len(self._observations) == 0:
            self._observations = by_race[:, :count].copy()
        self._observations[changed] = by_race[changed, :count]
        tables = [table.reshape(len(table), races, -1)[:, :, count:].reshape(len(table), -1) for table in tables]
        return [by_race[:, count:].reshape(-1, observations.shape[1]), *tables]

    def act_in_races(self, actions: ArrayLike, agents: int) -> ArrayLike:
        """Puts their actions among those of the `agents` of all races. Each policy is asked once, for all its cars."""
        races = len(self._observations)
        if races == 0:
            return actions
        own = _actions("actions", actions, agents).reshape(races, -1, 3)
        theirs = [
            _actions(f"Opponent {n + 1}'s actions, one for each race,", policy(self._observations[:, n].copy()), races)
            for n, policy in enumerate(self.policies)
        ]
        return np.concatenate([np.stack(theirs, axis=1), own], axis=1).reshape(-1, 3)


def _actions(whose: str, given: ArrayLike, rows: int) -> NDArray[np.float64]:
    try:
        actions = np.asarray(given, np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{whose} must be numbers of shape ({rows}, 3), not a {type(given).__name__}") from None
    if actions.shape != (rows, 3):
        raise ValueError(f"{whose} must be numbers of shape ({rows}, 3), not {actions.shape}")
    if not np.isfinite(actions).all():
        raise ValueError(f"{whose} must be finite, and row {np.argwhere(~np.isfinite(actions))[0, 0]} is not")
    return actions
