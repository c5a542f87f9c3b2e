"""Botyard's environments and their peers, as workloads. Only `step` is timed: a vector env restarts its races there.

Like the native workloads, it reads a number of seconds from each line of input, and prints the rate over that time.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from io import StringIO
from itertools import cycle
from pathlib import Path
from time import perf_counter
from typing import Any

import gymnasium
import numpy as np
import puffer

import botyard

AGENTS, TAG_ROUNDS = 1024, 64
Steps = Iterator[tuple[int, float]]
"""For each step, its car-steps or ticks and the seconds that it took."""


def timed(step: Callable[[Any], Any], action: Any) -> tuple[Any, float]:
    start = perf_counter()
    outcome = step(action)
    return outcome, perf_counter() - start


def follow_the_road(observation: Any, pace: Any) -> Any:
    speed, offset, heading_error = observation.T[:3]
    pedal = 10 * (pace - speed)
    action = [np.clip(pedal, 0, 1), np.clip(-pedal, 0, 1), np.clip(-0.4 * offset - 5 * heading_error, -1, 1)]
    return np.stack(action, axis=-1, dtype=np.float32)


def race(**options: Any) -> Steps:
    env = gymnasium.make("botyard/Race-v0", **options)
    lap, done = [], False
    observation, _ = env.reset(seed=0)
    while not done:
        lap.append(follow_the_road(observation, pace=0.4))
        observation, _, terminated, truncated, info = env.step(lap[-1])
        done = terminated or truncated
    assert info["finished"], "the whole circuit is covered"
    while True:
        env.reset(seed=0)
        for action in lap:
            yield 1, timed(env.step, action)[1]


def vector() -> Steps:
    envs = gymnasium.make_vec("botyard/Race-v0", AGENTS, threads=1)
    # Cars that were all in one place would flatter the caches and the branch predictor.
    paces = np.random.default_rng(0).uniform(0.15, 0.5, envs.num_envs)
    observations, _ = envs.reset(seed=0)
    for _ in range(1500):
        observations, *_ = envs.step(follow_the_road(observations, paces))
    while True:
        (observations, *_), seconds = timed(envs.step, follow_the_road(observations, paces))
        yield envs.num_envs, seconds


def replayed(envs: Any, actions: Any) -> Steps:
    envs.reset(seed=0)
    for action in cycle(actions):
        yield AGENTS, timed(envs.step, action)[1]


def early_training(threads: int = 1, **options: Any) -> Steps:
    """The cars wander, and each race restarts when its car reaches a wall."""
    envs = gymnasium.make_vec("botyard/Race-v0", AGENTS, threads=threads, end_on_crash=True, **options)
    actions = np.random.default_rng(0).uniform([0.5, 0, -0.3], [1, 0.1, 0.3], (64, AGENTS, 3))
    return replayed(envs, actions.astype(np.float32))


def enduro() -> Steps:
    with redirect_stderr(StringIO()):
        envs = puffer.enduro(AGENTS)
    return replayed(envs, np.random.default_rng(0).integers(9, size=(64, AGENTS)))


def parallel_tag() -> Steps:
    env = botyard.ParallelTagEnv()
    # Nobody shoots, so that all ten robots stay alive and have grids.
    moves = (np.random.default_rng(0).uniform(-1, 1, (50, 10, 7)) * [1, 1, 1, 0, 0, 0, 0]).astype(np.float32)
    actions = [dict(zip(env.possible_agents, move, strict=True)) for move in moves for _ in range(30)]
    while True:
        env.reset()
        for action in actions:
            yield 1, timed(env.step, action)[1]


def vector_tag() -> Steps:
    """The robots move as in `parallel_tag`, each in its own way."""
    envs = botyard.TagVectorEnv(10 * TAG_ROUNDS, threads=1, round_ticks=1500)
    moves = np.random.default_rng(0).uniform(-1, 1, (50, envs.num_envs, 7)) * [1, 1, 1, 0, 0, 0, 0]
    # At full speed, so that each grid keeps changing.
    moves[..., 0] = 1
    envs.reset(seed=0)
    for action in cycle(move for move in moves.astype(np.float32) for _ in range(30)):
        yield TAG_ROUNDS, timed(envs.step, action)[1]


def peer(env: Any, action: Any, cars: Callable[[], int]) -> Steps:
    env.reset(seed=0)
    while True:
        (_, _, terminated, truncated, _), seconds = timed(env.step, action)
        yield cars(), seconds
        if terminated or truncated:
            env.reset()


def highway() -> Steps:
    env: Any = gymnasium.make("highway_env:racetrack-v0", config={"simulation_frequency": 50, "policy_frequency": 50})
    return peer(env, np.zeros(1, np.float32), lambda: len(env.unwrapped.road.vehicles))


def car_racing() -> Steps:
    env: Any = gymnasium.make("CarRacing-v3")
    blank = np.zeros(env.observation_space.shape, np.uint8)
    env.unwrapped._render = lambda _mode: blank
    return peer(env, np.array([0, 0.1, 0], np.float32), lambda: 1)


def griddly_tag() -> Steps:
    # Its dependency prints a notice of its own age.
    with redirect_stderr(StringIO()):
        import griddly

    game = Path(griddly.GriddlyLoader().get_full_path("Multi-Agent/robot_tag_12.yaml")).read_text()
    for side in ("Width", "Height"):
        game = game.replace(f"{side}: 9", f"{side}: 41")
    env = griddly.GymWrapper(yaml_string=game, level=2)
    assert env.reset()[0].shape[1:] == (41, 41)
    for action in cycle(np.random.default_rng(0).integers((2, 4), size=(1000, env.player_count, 2)).tolist()):
        (_, _, done, _), seconds = timed(env.step, action)
        yield 1, seconds
        if done:
            env.reset()


WORKLOADS: dict[str, Callable[[], Steps]] = {
    "env": race,
    "env-1080-rays": lambda: race(rays=1080, field_of_view=270),
    "vector": vector,
    "training": early_training,
    "training-1-ray": lambda: early_training(rays=1),
    "training-grip": lambda: early_training(car="grip"),
    "training-2-cores": lambda: early_training(threads=2),
    "enduro": enduro,
    "parallel-tag": parallel_tag,
    "vector-tag": vector_tag,
    "highway-env": highway,
    "CarRacing": car_racing,
    "Griddly": griddly_tag,
}

if __name__ == "__main__":
    steps = WORKLOADS[sys.argv[1]]()
    for line in sys.stdin:
        done, spent = 0, 0.0
        while spent < float(line):
            count, seconds = next(steps)
            done, spent = done + count, spent + seconds
        print(done / spent, flush=True)
