import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test
from policies import follow_the_road

import botyard

ENVIRONMENTS = [
    lambda: botyard.ParallelRaceEnv(cars=3, opponents=1, rivals=2, time_limit=8),
    lambda: botyard.ParallelRaceEnv(track="random", end_on_crash=True),
    lambda: botyard.ParallelTagEnv(round_ticks=200, items=["smoke", "decoy", "invisibility", "laser_track"]),
    lambda: botyard.ParallelTagEnv(map="industrial", house=True, round_ticks=200),
]
IDLE = np.zeros(7)


@pytest.mark.parametrize("make", ENVIRONMENTS)
def test_pettingzoo_accepts_it(make):
    parallel_api_test(make(), num_cycles=500)
    parallel_seed_test(make, num_cycles=100)


@pytest.mark.parametrize("make", ENVIRONMENTS)
def test_observations_are_in_their_spaces_and_the_replay_verifies(make, verify):
    env = make()
    env.reset(seed=1)
    for number, agent in enumerate(env.agents):
        env.action_space(agent).seed(number)
    for _ in range(150):
        observations, *_ = env.step({agent: env.action_space(agent).sample() for agent in env.agents})
        assert all(seen in env.observation_space(agent) for agent, seen in observations.items())
    assert verify(env).startswith("Verified: all")


def test_cars_leave_as_they_finish():
    env, paces, finishers = botyard.ParallelRaceEnv(cars=2, track="oval"), {"car_0": 0.5, "car_1": 0.4}, []
    observations, _ = env.reset(seed=0)
    while env.agents:
        actions = {car: follow_the_road(observations[car], paces[car]) for car in env.agents}
        observations, _, terminated, _, infos = env.step(actions)
        finishers += [(car, info["position"], info["finished"]) for car, info in infos.items() if terminated[car]]
    assert finishers == [("car_0", 1, True), ("car_1", 2, True)]


def test_a_team_that_stands_still_loses_to_the_house(verify):
    env, total = botyard.ParallelTagEnv(house=True), 0
    env.reset(seed=0)
    while env.agents:
        observations, rewards, _, _, infos = env.step(dict.fromkeys(env.agents, IDLE))
        total += rewards["robot_0"]
    assert (total, infos["robot_4"]) == (pytest.approx(-2), {"winner": 1})
    assert [seen["state"][4] for seen in observations.values()] == [0] * 5
    assert verify(env).startswith("Verified: all")


def test_an_action_reaches_its_own_robot():
    env = botyard.ParallelTagEnv(items=["smoke"], render_mode="rgb_array")
    before, _ = env.reset(seed=0)
    picture = env.render()
    actions = dict.fromkeys(env.agents, IDLE)
    actions["robot_0"] = [0, 0, 0, 0, 1, *before["robot_0"]["state"][:2]]
    actions["robot_7"] = [1, 0, 0, 1, 0, 0, 0]
    after, *_ = env.step(actions)
    changed = {robot: set(np.flatnonzero(after[robot]["state"] != before[robot]["state"])) for robot in env.agents}
    position, cooldown, smoke = {0, 1}, 5, 9
    assert [robot for robot, values in changed.items() if values & position] == ["robot_7"]
    assert [robot for robot, values in changed.items() if cooldown in values] == ["robot_7"]
    assert [robot for robot, values in changed.items() if smoke in values] == ["robot_0"]
    assert not np.array_equal(picture, env.render())
