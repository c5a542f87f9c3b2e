import copy
import pickle

import numpy as np
import pytest

import botyard


def random_actions(steps, robots):
    """Each is held for a while, so that the robots get somewhere."""
    actions = np.random.default_rng(0).uniform([0, -0.4, -1, 0, 0, 0, 0], 1, (steps // 40 + 1, robots, 7))
    actions[..., 1] -= 0.3
    return actions.astype(np.float32).repeat(40, axis=0)[:steps]


@pytest.mark.parametrize(
    "options",
    [
        {"items": ["smoke", "decoy"], "round_ticks": 300},
        {"house": "veteran", "objective": "zones", "zone_target": 40, "map": "industrial", "items": ["laser_track"]},
        {"house": True, "objective": "Zones", "zone_target": 40},
    ],
)
def test_each_round_is_that_of_the_parallel_environment(options):
    single = botyard.ParallelTagEnv(**options)
    robots = len(single.possible_agents)
    envs = botyard.TagVectorEnv(3 * robots, threads=2, **options)
    last, (observations, _), (wanted, _) = slice(2 * robots, None), envs.reset(seed=5), single.reset(seed=7)
    ends = 0
    for actions in random_actions(1500, envs.num_envs):
        for name, array in observations.items():
            np.testing.assert_array_equal(array[last], [each[name] for each in wanted.values()])
        observations, rewards, terminated, truncated, infos = envs.step(actions)
        if single.agents:
            wanted, paid, over, _, told = single.step(dict(zip(single.agents, actions[last], strict=True)))
            assert (rewards[last].tolist(), terminated[last].tolist()) == (list(paid.values()), list(over.values()))
            if terminated[-1]:
                ends += 1
                assert infos["winner"][-1] == {None: -1, 0: 0, 1: 1}[told["robot_0"]["winner"]]
        else:
            wanted, _ = single.reset()
    assert ends >= 2 and not truncated.any()
    assert envs.observation_space.contains(observations)
    assert single.observation_space("robot_0").contains(wanted["robot_0"])


def test_zones_are_observed_from_each_teams_side_and_rewarded():
    envs = botyard.TagVectorEnv(5, house=True, objective="zones", zone_target=100)
    envs.reset(seed=0)
    total, over = 0, [False]
    while not over[0]:
        observations, rewards, over, _, infos = envs.step(np.zeros((5, 7)))
        total += rewards[0]
    assert observations["zone_score"][0].tolist() == [0, 1] and -1 in observations["zones"][0, :, 2]
    assert (infos["winner"][0], total) == (1, pytest.approx(-2, abs=0.02))
    assert botyard.TagVectorEnv(20).teams.tolist() == ([0] * 5 + [1] * 5) * 2


def test_the_other_modes_of_autoreset():
    idle = np.zeros((10, 7))
    same_step = botyard.TagVectorEnv(10, round_ticks=1, autoreset_mode="SameStep")
    first, _ = same_step.reset(seed=0)
    observations, _, terminated, _, infos = same_step.step(idle)
    assert terminated.all() and infos["final_info"]["winner"][0] == -1 and infos["final_obs"][0]["state"][7] == 0
    np.testing.assert_array_equal(observations["state"], first["state"])

    disabled = botyard.TagVectorEnv(10, round_ticks=1, autoreset_mode="Disabled")
    disabled.reset()
    terminated = disabled.step(idle)[2]
    with pytest.raises(RuntimeError, match="autoreset is disabled"):
        disabled.step(idle)
    disabled.reset(options={"reset_mask": terminated})
    assert disabled.step(idle)[2].all()


def test_a_copy_goes_on_alike_and_a_pickle_starts_afresh():
    envs, actions = botyard.TagVectorEnv(5, house="rookie"), random_actions(20, 5)
    envs.reset(seed=0)
    envs.step(actions[0])
    np.testing.assert_equal(copy.deepcopy(envs).step(actions[1]), envs.step(actions[1]))
    with pytest.raises(RuntimeError, match="call reset"):
        pickle.loads(pickle.dumps(envs)).step(actions[0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"num_envs": 15}, "multiple of 10"),
        ({"num_envs": 10, "house": "expert"}, "rookie, house or veteran"),
        ({"num_envs": 10, "zone_target": 5}, "needs objective"),
        ({"num_envs": 10, "objective": "flags"}, "elimination or zones"),
        ({"num_envs": 10, "objective": "zones", "map": "tests/fixtures/map-v1.txt"}, "has none"),
    ],
)
def test_a_wrong_argument_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        botyard.TagVectorEnv(**arguments)
