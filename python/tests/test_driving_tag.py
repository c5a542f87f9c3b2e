import threading

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import botyard

ITEMS = ["smoke", "decoy"]


def policy(observation):
    x, z, yaw = observation["state"][:3]
    return [1, np.sin(40 * x) + observation["grid"].mean(), yaw, 1, 1, 0.5 * x + 0.25, z]


def test_two_teams_play_the_round_that_they_play_in_the_environment(bridge):
    env = botyard.ParallelTagEnv(round_ticks=60, items=ITEMS)
    observations, _ = env.reset(seed=0)
    trained = []
    while env.agents:
        trained.append(observations)
        observations, *_ = env.step({agent: policy(observations[agent]) for agent in env.agents})
    assert trained[0]["robot_0"]["state"][9] == 1 and trained[-1]["robot_0"]["state"][9] == 0, "smoke was deployed"

    server, seen = bridge("--rounds 1 --round-ticks 60 --start-money 130 --matches 1", game="tag"), {}

    def play(name):
        logs = [[] for _ in range(5)]
        policies = [lambda it, log=log: log.append(it) or policy(it) for log in logs]
        [result] = botyard.drive_tag(policies, server, name=name, items=ITEMS, matches=None)
        assert result[f"team{result['slot']}Strategy"] == name
        seen.update({f"robot_{5 * result['slot'] + number}": log for number, log in enumerate(logs)})

    other = threading.Thread(target=play, args=["Other"])
    other.start()
    play("Ours")
    other.join()
    assert data_equivalence(seen, {agent: [step[agent] for step in trained] for agent in trained[0]}, exact=True)


def test_it_plays_match_after_match_and_buys_only_what_it_can_afford(bridge):
    server = bridge("--house --rounds 2 --round-ticks 5 --matches 2", game="tag")
    assert len(botyard.drive_tag(policy, server, matches=2, items=["laser_track"])) == 2
    assert "ignored" not in bridge.processes[0].stdout.read().lower()


def test_mistakes_are_named(bridge):
    with pytest.raises(TypeError, match="or a list of 5"):
        botyard.drive_tag([policy])
    with pytest.raises(ValueError, match="each of items"):
        botyard.drive_tag(policy, items=["sword"])
    with pytest.raises(ValueError, match="the action of robot_0 must be 7 numbers"):
        botyard.drive_tag(lambda _observation: [1, 0], bridge("--house", game="tag"))


def test_a_match_that_is_aborted_does_not_lose_the_earlier_results(bridge, caplog):
    server = bridge("--rounds 1 --round-ticks 5", game="tag")

    def play_one_and_leave():
        botyard.drive_tag(policy, server)
        with pytest.raises(ZeroDivisionError):
            botyard.drive_tag(lambda _observation: 1 / 0, server)

    other = threading.Thread(target=play_one_and_leave)
    other.start()
    assert len(botyard.drive_tag(policy, server, matches=3)) == 1
    other.join()
    assert "agent disconnected" in caplog.text


def test_zones_are_observed_over_the_wire_as_in_the_environment(bridge):
    env, seen = botyard.ParallelTagEnv(house=True, objective="zones", round_ticks=2), []
    trained, _ = env.reset(seed=0)
    server = bridge("--house rookie --objective zones --rounds 1 --round-ticks 2", game="tag")
    [result] = botyard.drive_tag(lambda it: seen.append(it) or policy(it), server)
    assert result["team1Strategy"] == "Rookie" and seen[0]["zones"].shape == (3, 3)
    assert data_equivalence(seen[0], trained["robot_0"], exact=True)
