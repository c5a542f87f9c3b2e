import copy
import multiprocessing

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import botyard

OPTIONS = {"track": ["oval", "random"], "opponents": 1, "rivals": 1, "end_on_crash": True, "time_limit": 4}
# Without house cars, the vector environment runs on a leaner race than the single one does.
ALONE = OPTIONS | {"opponents": 0, "car": "grip", "latency": 2}
VARIED = ALONE | {
    "start": "random",
    "obstacles": 9,
    "circuit_pool": 3,
    "ranges": {"mu": (0.6, 1.2), "latency": (1, 3), "ray_noise": (0, 0.2)},
    "reward": {"walls": 5, "smooth_steering": 1},
    "curvature_at": [20],
    "car_state": True,
}


def steer_gently(observations):
    """For one observation, or for many."""
    return np.stack(np.broadcast_arrays(0.7, 0, -0.1 * observations[..., 1] + observations[..., -3]), axis=-1)


@pytest.mark.parametrize(
    ("threads", "mode", "options"),
    [
        (1, AutoresetMode.NEXT_STEP, OPTIONS),
        (3, AutoresetMode.NEXT_STEP, ALONE),
        (2, AutoresetMode.SAME_STEP, VARIED),
        (2, AutoresetMode.SAME_STEP, ALONE | {"opponents": [steer_gently] * 2, "rays_see_cars": True}),
        (1, AutoresetMode.DISABLED, ALONE),
    ],
)
def test_it_equals_as_many_single_environments(threads, mode, options):
    native = gymnasium.make_vec("botyard/Race-v0", 5, threads=threads, autoreset_mode=mode, **options)
    singles = gymnasium.make_vec("botyard/Race-v0", 5, "sync", {"autoreset_mode": mode}, **options)
    assert native.metadata["autoreset_mode"] == mode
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
        if mode == AutoresetMode.DISABLED and (ended := outcome[2] | outcome[3]).any():
            with pytest.raises(RuntimeError, match="autoreset is disabled"):
                native.step(actions)
            assert np.array_equal(*(envs.reset(options={"reset_mask": ended})[0] for envs in (native, singles)))
    assert endings.all(), "episodes were both terminated and truncated"


def test_a_race_of_several_cars_is_the_parallel_environments_and_ends_for_all_at_once():
    options = {"track": "oval", "rivals": 2, "rays_see_cars": True, "end_on_crash": True, "time_limit": 5}
    envs, race = botyard.RaceVectorEnv(6, cars=3, **options), botyard.ParallelRaceEnv(3, **options)
    envs.reset(seed=6)
    race.reset(seed=7)
    actions = np.array([[0.5, 0, 0]] * 3 + [[1, 0, 0], [1, 0, -0.2], [0.3, 0, 0]])
    while race.agents:
        observations, rewards, terminated, truncated, infos = envs.step(actions)
        expected, paid, *_ = race.step(dict(zip(race.possible_agents, actions[3:], strict=True)))
        for row, agent in enumerate(race.possible_agents, start=3):
            assert (infos["driving"][row], rewards[row]) == (agent in race.agents, paid.get(agent, 0))
            assert agent not in expected or np.array_equal(observations[row], expected[agent])
        assert (terminated | truncated)[3:].tolist() == [not race.agents] * 3
    assert terminated[3:].tolist() == [False, True, False]


def test_reset_seeds_its_own_generator():
    envs = botyard.RaceVectorEnv(2)
    draws = [(envs.reset(seed=seed), envs.np_random.random())[1] for seed in (5, 6, 5, None)]
    assert draws[0] == draws[2] and len(set(draws)) == 3 and envs.np_random_seed == 5


def test_any_race_has_pictures_and_a_recorded_one_has_replays(tmp_path):
    options = {"track": "random", "obstacles": 20, "start": "random", "time_limit": 1}
    envs, single = botyard.RaceVectorEnv(3, record=[2], **options), botyard.RaceEnv("rgb_array", **options)
    envs.reset(seed=0)
    single.reset(seed=2)
    with pytest.raises(RuntimeError, match="first episode"):
        envs.save_replay(tmp_path / "vector", 2, previous=True)
    for _ in range(50):
        envs.step([[1, 0, 0]] * 3)
        single.step([1, 0, 0])
    assert np.array_equal(envs.picture(2), single.render()) and not np.array_equal(envs.picture(1), single.render())
    envs.step([[1, 0, 0]] * 3)
    envs.save_replay(tmp_path / "vector", 2, previous=True)
    single.save_replay(tmp_path / "single")
    assert (tmp_path / "vector").read_bytes() == (tmp_path / "single").read_bytes()
    with pytest.raises(ValueError, match=r"record=\[1\]"):
        envs.save_replay(tmp_path / "vector", 1)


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
