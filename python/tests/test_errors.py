import math
import re

import numpy as np
import pytest

import botyard

BAD_RACE_OPTIONS = {
    "track": ["nowhere", [], 7, [None], "random:x:y", __file__, "."],
    "laps": [0, 1.5, "3", 10**30],
    "opponents": [-1, 64],
    "latency": [0, 10_000],
    "time_limit": [0, math.nan, "long"],
    "end_on_crash": ["no"],
    "beacon_range": [-1],
    "beacon_rate": [0, 51],
    "beacon_noise": [1, (-1, 0), (math.inf, 0)],
    "rays": [-1, 5000, "all", [math.nan], None],
    "field_of_view": [0, 361],
    "sensor_range": [0, math.inf],
    "rivals": [-1, 64],
    "action_repeat": [0, 0.5, None],
    "render_mode": ["human"],
    "obstacles": [-1, 400, "some"],
    "circuit_pool": [0, 5],
    "start": ["anywhere", {"speed": 61}, {"s": 1}, {"distance": float("nan")}, object()],
    "ranges": [{"mu": (0.5, 1)}, {"latency": (0, 2)}, {"noise": 1}, 3],
    "reward": [{"speed": 1}, "progress"],
    "ray_noise": [-1, (0, 1)],
    "rays_see_cars": ["yes"],
    "curvature_at": [10, [float("inf")]],
    "car_state": [None],
}
BAD_TAG_OPTIONS = {"map": ["nowhere", 3, __file__], "house": [2], "round_ticks": [0], "items": ["smoke", ["gun"]]}
BAD_TRACK_FLAGS = {
    "scale": [-1, "big"],
    "length": [math.nan],
    "half_width": [99, "wide"],
    "reverse": ["False", 0],
    "close": [0],
    "colour": ["red"],
    "revrese": [False, None],
}
BAD_OPTIONS = {
    botyard.RaceEnv: BAD_RACE_OPTIONS,
    botyard.ParallelRaceEnv: {"cars": [0, 65, 1.5, np.array([2, 3])]},
    botyard.ParallelTagEnv: BAD_TAG_OPTIONS,
    lambda num_envs=2, **rest: botyard.RaceVectorEnv(num_envs, **rest): {
        "num_envs": [0, 10**9],
        "threads": [0],
        "render_mode": ["human"],
        "cars": [0, 3, "two"],
        "autoreset_mode": ["sometimes"],
        "record": [[99], "all"],
    },
    lambda **flags: botyard.Track("oval", **flags): BAD_TRACK_FLAGS,
}


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [(make, name, value) for make, bad in BAD_OPTIONS.items() for name, values in bad.items() for value in values],
)
def test_a_bad_option_is_named(make, name, value):
    with pytest.raises((ValueError, TypeError, OSError), match=name):
        make(**{name: value})


def test_a_misspelt_option_gets_a_suggestion():
    with pytest.raises(TypeError, match="no option 'oponents': did you mean 'opponents'"):
        botyard.RaceEnv(oponents=1)
    with pytest.raises(TypeError, match="did you mean 'time_limit'"):
        botyard.RaceVectorEnv(2, max_episode_steps=100)


def test_the_importer_advises_keyword_arguments(tmp_path):
    (tmp_path / "hook.csv").write_text("\n".join(f"{x},{x * x / 1000}" for x in range(0, 1000, 10)))
    with pytest.raises(ValueError, match="close=True"):
        botyard.Track(tmp_path / "hook.csv")


def test_two_edges_make_a_track_and_a_doubtful_import_warns(tmp_path):
    edges = [[(r * math.cos(n / 16), r * math.sin(n / 16)) for n in range(100)] for r in (95, 105)]
    for name, points in {"left": edges[0], "right": edges[1], "both": edges[0] + edges[1]}.items():
        np.savetxt(tmp_path / name, points)
    assert botyard.Track(tmp_path / "left", tmp_path / "right").half_width == pytest.approx(5, abs=0.1)
    with pytest.warns(UserWarning, match="twice round"):
        botyard.Track(tmp_path / "both")


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ([1, 0], "must be 3 numbers (throttle, brake, steer)"),
        ("abc", "must be 3 numbers"),
        (None, "must be 3 numbers"),
        (np.zeros((3, 3)), "must be 3 numbers"),
        ([0, 0, math.nan], "steer in the action must be finite"),
    ],
)
def test_a_bad_action_is_named_and_costs_no_tick(action, message):
    env = botyard.RaceEnv()
    env.reset()
    with pytest.raises(ValueError, match=re.escape(message)):
        env.step(action)
    assert env.step([1, 0, 0])[4]["time"] == 0.02


def test_a_bad_action_among_many_names_its_owner():
    envs, tag = botyard.RaceVectorEnv(2), botyard.ParallelTagEnv()
    envs.reset()
    tag.reset()
    with pytest.raises(ValueError, match=re.escape("brake in actions[1] must be finite")):
        envs.step([[0, 0, 0], [0, math.inf, 0]])
    with pytest.raises(ValueError, match=re.escape("shape (2, 3), not (3, 2)")):
        envs.step(np.zeros((3, 2)))
    idle = dict.fromkeys(tag.agents, [0] * 7)
    with pytest.raises(ValueError, match="the action of robot_3 must be 7 numbers"):
        tag.step(idle | {"robot_3": [0]})
    with pytest.raises(ValueError, match="there is no agent 'robot_10'"):
        tag.step(idle | {"robot_10": [0] * 7})
    with pytest.raises(ValueError, match="there is no action for robot_0"):
        tag.step({})


def test_a_step_needs_an_episode():
    env = botyard.RaceEnv(time_limit=0.02)
    for _ in ("before the first", "after the end"):
        with pytest.raises(RuntimeError, match="call reset"):
            env.step([0, 0, 0])
        env.reset()
        env.step([0, 0, 0])
    with pytest.raises(ValueError, match="seed"):
        env.reset(seed=-1)
