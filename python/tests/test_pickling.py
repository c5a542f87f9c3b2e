import pickle

import gymnasium
import pytest
from gymnasium.utils.env_checker import data_equivalence

import botyard

RACE = {"track": botyard.Track("oval", reverse=True), "rays": 5, "action_repeat": 2}


@pytest.mark.parametrize(
    "make",
    [
        lambda: gymnasium.make("botyard/Race-v0", **RACE),
        lambda: gymnasium.make_vec("botyard/Race-v0", 3, **RACE),
        lambda: botyard.ParallelRaceEnv(3, **RACE),
        lambda: botyard.ParallelTagEnv(map="industrial", house=True),
    ],
)
def test_an_environment_reaches_a_worker_with_its_options(make):
    env = make()
    start = env.reset(seed=1)
    assert data_equivalence(pickle.loads(pickle.dumps(env)).reset(seed=1), start, exact=True)


def test_pictures_come_at_the_rate_of_actions():
    assert botyard.RaceEnv(**RACE).metadata["render_fps"] == 25
    assert botyard.ParallelRaceEnv(**RACE).metadata["render_fps"] == 25
