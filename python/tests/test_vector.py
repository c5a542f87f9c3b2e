import copy
import multiprocessing

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

OPTIONS = {"track": ["oval", "random"], "opponents": 1, "rivals": 1, "end_on_crash": True, "time_limit": 4}


@pytest.mark.parametrize("threads", [1, 3])
def test_it_equals_as_many_single_environments(threads):
    native = gymnasium.make_vec("botyard/Race-v0", 5, threads=threads, **OPTIONS)
    singles = gymnasium.make_vec("botyard/Race-v0", 5, vectorization_mode="sync", **OPTIONS)
    assert type(native).__name__ == "RaceVectorEnv"
    assert (native.action_space, native.observation_space) == (singles.action_space, singles.observation_space)
    assert data_equivalence(native.reset(seed=3), singles.reset(seed=3), exact=True)

    random, endings = np.random.default_rng(0), np.zeros(2, int)
    for _ in range(500):
        actions = random.uniform([0.8, 0, -0.1], [1, 0, 0.1], (5, 3)).astype(np.float32)
        actions[0, 2] += 0.15
        outcome = native.step(actions)
        assert data_equivalence(outcome, singles.step(actions), exact=True)
        endings += np.sum(outcome[2:4], axis=1)
    assert endings.all(), "episodes were both terminated and truncated"


def test_earlier_results_are_not_overwritten():
    envs = gymnasium.make_vec("botyard/Race-v0", 2)
    first, _ = envs.reset(seed=[4, 4])
    kept = first.copy()
    second, *_ = envs.step([[1, 0, 0], [0, 0, 0]])
    assert np.array_equal(first, kept)
    assert second[0, 0] > second[1, 0] == 0


def test_a_mask_restarts_only_its_races():
    envs = gymnasium.make_vec("botyard/Race-v0", 2)
    start, _ = envs.reset(seed=0)
    moving, *_ = envs.step([[1, 0, 0]] * 2)
    observations, _ = envs.reset(options={"reset_mask": np.array([False, True])})
    assert np.array_equal(observations, [moving[0], start[1]])
    with pytest.raises(ValueError, match="reset_mask must have 2 entries"):
        envs.reset(options={"reset_mask": [True]})


def test_actions_may_be_a_column_of_packed_records():
    envs = gymnasium.make_vec("botyard/Race-v0", 3, render_mode=None)
    envs.reset(seed=np.array(3))
    twin, records = copy.deepcopy(envs), np.zeros(3, [("done", "?"), ("action", "f8", 3)])
    records["action"] = [[1, 0, 0], [0.5, 0, 1], [0.2, 0, -1]]
    assert data_equivalence(envs.step(records["action"]), twin.step(records["action"].tolist()), exact=True)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_it_steps_in_a_forked_process():
    envs, forking = gymnasium.make_vec("botyard/Race-v0", 4, threads=2), multiprocessing.get_context("fork")
    envs.reset(seed=0)
    results = forking.Queue()
    forking.Process(target=lambda: results.put(envs.step([[1, 0, 0]] * 4)[0]), daemon=True).start()
    assert np.array_equal(results.get(timeout=60), envs.step([[1, 0, 0]] * 4)[0])
