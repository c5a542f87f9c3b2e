import json
import math
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from policies import follow_the_road, play
from websockets.sync.client import connect

import botyard
from botyard import _native

ROOT = Path(__file__).parents[2]


def state_of(you):
    return [*you["pos"], you["heading"], you["speed"], you["slip"], you["yawRate"]]


def test_the_golden_race_has_the_same_hash_in_python():
    pinned = json.loads((ROOT / "tests/fixtures/golden-race-grip.json").read_text())
    assert _native.golden_hash_with_grip() == pinned["hash"]


def test_step_and_the_protocols_equations_give_what_the_wire_does(bridge):
    with connect(bridge("--car grip --bots 0 --track oval --start-delay 99")) as socket:
        socket.send(json.dumps({"type": "hello"}))
        car, yous = json.loads(socket.recv())["car"], []
        while len(yous) < 200:
            if (message := json.loads(socket.recv()))["type"] == "state":
                yous.append(message["you"])
                steer = 0.2 * math.sin(len(yous) / 5)
                socket.send(json.dumps({"type": "control", "tick": message["tick"], "throttle": 1, "steer": steer}))
    states = np.array([state_of(you) for you in yous])
    actions = [[you["applied"][name] for name in ("throttle", "brake", "steer")] for you in yous[1:]]
    assert states[-1, 3] > 15
    assert np.allclose(botyard.step(states[:-1], actions, car), states[1:], rtol=0, atol=1e-9)

    printed = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/grip.md").read_text(), re.DOTALL)[1], printed)
    random = np.random.default_rng(0)
    for _ in range(500):
        car |= {"mu": random.uniform(0.2, 2), "balance": random.uniform(0.7, 1.5), "aids": random.random() < 0.5}
        state = random.uniform([-9, -9, -3, 0, -0.4, -1], [9, 9, 3, random.choice([8, 60]), 0.4, 1])
        action = np.maximum(random.uniform(-1, 1, 3), [0, 0, -1])
        told = printed["step"](SimpleNamespace(**car), *state, *action)
        assert np.allclose(told, botyard.step(state, action, car), rtol=0, atol=1e-9)


def test_step_broadcasts_and_names_a_wrong_argument():
    after = botyard.step([0, 0, 0, 20, 0, 0], [[[0, 0, 1]], [[0, 0, -1]]])
    assert after.shape == (2, 1, 6)
    assert after[0, 0, 5] == -after[1, 0, 5] > 0
    assert botyard.step([0, 0, 0, 20, 0, 0], [1, 0, 0], "kinematic")[3] == pytest.approx(20 + (6 - 0.4) * 0.02)
    for arguments, words in [
        (([0] * 5, [0] * 3), "the last axis of states"),
        (([0] * 6, [math.nan] * 3), "actions must be finite"),
        (([0] * 6, [0] * 3, {"mu": 5}), "car.mu"),
    ]:
        with pytest.raises(ValueError, match=words):
            botyard.step(*arguments)


def test_the_racing_line_is_slower_in_the_rain():
    dry, wet = (botyard.racing_line("harbour", car) for car in ("grip", {"mu": 0.7}))
    assert dry.lap_time < 57.02 < wet.lap_time
    assert np.allclose(np.hypot(np.diff(dry.x), np.diff(dry.y)), np.diff(dry.distance))


def test_an_episode_with_grip_verifies_and_is_raced_the_same_over_the_wire(bridge, verify):
    env = botyard.RaceEnv(track="oval", car="grip")
    observations, _, end = play(env)
    assert (observations.shape[1], end["finished"], end["crashes"]) == (24, True, 0)
    assert verify(env).startswith("Verified")
    [result] = botyard.drive(follow_the_road, bridge("--track oval --car grip --bots 0 --laps 1"), car="grip")
    assert result["time"] == end["time"]


def test_opponents_are_chosen_by_name():
    for opponents, position in [(["comet", "Apex"], 3), ("rocket", 2)]:
        env = botyard.RaceEnv(opponents=opponents, render_mode="rgb_array")
        assert (env.reset(seed=0)[1]["position"], env.render().shape) == (position, (480, 480, 3))
    with pytest.raises(ValueError, match="no house driver is called"):
        botyard.RaceEnv(opponents="nobody")
