"""The checks of arguments that all environments share."""

import operator
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode

Seeds = int | Sequence[int | None] | None

MAX_CARS = 64
START_PARTS = ("distance", "offset", "speed")


def render_mode(mode: str | None) -> str | None:
    if mode not in (None, "rgb_array"):
        raise ValueError(f"render_mode must be None or 'rgb_array', not {mode!r}: to watch, save a replay")
    return mode


def is_whole(value: object) -> bool:
    return isinstance(value, int | np.integer)


def native_seed(seed: int | None, seeded_before: bool) -> int | None:
    """None goes on with the episodes of the last seed."""
    if seed is None:
        return None if seeded_before else int(np.random.default_rng().integers(2**63))
    if not is_whole(seed) or seed < 0:
        raise ValueError(f"seed must be a whole number from 0 up, not {seed!r}")
    return operator.index(seed) % 2**64


def start_of(options: Mapping[str, Any] | None) -> Any:
    """The start that the options of `reset` give, as "start" or by its parts. None keeps the environment's own."""
    options = dict(options or {})
    parts = {part: options.pop(part) for part in START_PARTS if part in options and "start" not in options}
    start = options.pop("start", parts or None)
    if options:
        raise ValueError(
            f"reset does not take {', '.join(map(repr, options))}: it takes either 'start', or any of "
            f"{', '.join(map(repr, START_PARTS))}. For the rest, give options when making the environment"
        )
    return start


def count_of_cars(cars: int) -> int:
    if not is_whole(cars) or not 1 <= cars <= MAX_CARS:
        raise ValueError(f"cars must be a whole number from 1 to {MAX_CARS}, not {cars!r}")
    return int(cars)


def one_action_each(actions: Mapping[str, Any], agents: Collection[str], possible_agents: Collection[str]) -> None:
    if not isinstance(actions, Mapping):
        raise TypeError(f"actions must be a dict with an action for each agent, not {type(actions).__name__}")
    if unknown := [agent for agent in actions if agent not in possible_agents]:
        raise ValueError(f"there is no agent {unknown[0]!r}")
    if missing := [agent for agent in agents if agent not in actions]:
        raise ValueError(f"there is no action for {', '.join(missing)}")


def autoreset_mode(given: AutoresetMode | str) -> AutoresetMode:
    word = str(getattr(given, "value", given)).replace("_", "").replace("-", "").lower()
    for mode in AutoresetMode:
        if mode.value.lower() == word:
            return mode
    raise ValueError(f"autoreset_mode must be 'NextStep', 'SameStep' or 'Disabled', not {given!r}")


def restarts(
    seed: Seeds, mask: Any, num_envs: int, per_game: int, seeded_before: bool
) -> tuple[list[int | None], list[bool]]:
    """For each game of a vector environment that is reset: its seed, and whether it restarts."""
    count, mask = num_envs // per_game, np.ravel([True] * num_envs if mask is None else mask).astype(bool)
    seed = seed.tolist() if isinstance(seed, np.ndarray) else seed
    if isinstance(seed, Sequence):
        given = list(seed)
    else:
        first = native_seed(seed, seeded_before)
        given = [None if first is None else first + index for index in range(count)]
    for name, entries, wanted in [("seed", len(given), count), ("reset_mask", len(mask), num_envs)]:
        if entries != wanted:
            raise ValueError(f"{name} must have {wanted} entries, not {entries}")
    seeds = [native_seed(one, seeded_before) for one in given]
    return seeds, [any(game) for game in mask.reshape(count, per_game).tolist()]


def first_seed(seed: Seeds) -> int | None:
    return next((int(one) for one in np.ravel(np.array(seed, object)) if one is not None), None)
