"""Finds the best settings of a hand-written driver, with one Ray task for each. Needs the extra "ray".

It uses this machine's cores, or the cluster that --address names, whose machines need the package too.
"""

import argparse
import itertools
import math
from typing import Any, NamedTuple

import numpy as np
import ray
from tqdm import tqdm

import botyard

CIRCUITS = ["sweeper", "switchback", "harbour"]


class Driver(NamedTuple):
    centring: float
    aligning: float
    boldness: float
    """The wanted speed, as a share of the top speed, when the road is clear for 100 m."""

    def __call__(self, observation: Any) -> list[float]:
        speed, offset, heading_error, *rays = observation.tolist()
        pedal = 10 * (self.boldness * math.sqrt(rays[len(rays) // 2]) - speed)
        return [pedal, -pedal, -self.centring * offset - self.aligning * heading_error]


def race_time(driver: Driver) -> tuple[float, Driver]:
    """The seconds for a lap of each circuit, or infinity after a crash."""
    total = 0.0
    for circuit in CIRCUITS:
        env = botyard.RaceEnv(track=circuit, latency=4, end_on_crash=True, time_limit=300)
        (observation, info), terminated, truncated = env.reset(seed=0), False, False
        while not (terminated or truncated):
            observation, _, terminated, truncated, info = env.step(driver(observation))
        total += info["time"] if info["finished"] else math.inf
    return total, driver


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--address", help="of a Ray cluster")
    ray.init(parser.parse_args().address)

    grid = itertools.product([0.05, 0.1, 0.2, 0.4], [1, 2, 3, 5], np.linspace(0.5, 1.5, 11).tolist())
    task = ray.remote(race_time)
    pending = [task.remote(Driver(*settings)) for settings in grid]
    results = sorted(ray.get(result) for result in tqdm(pending, unit="driver"))

    clean = [(seconds, driver) for seconds, driver in results if seconds < math.inf]
    print(f"{len(clean)} of {len(results)} drivers never crashed. The fastest:\n seconds  centring  aligning  boldness")
    for seconds, driver in clean[:5]:
        print(f"{seconds:8.2f}", *(f"{setting:9.2f}" for setting in driver))


if __name__ == "__main__":
    main()
