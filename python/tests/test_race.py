import copy
import math
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from policies import follow_the_road, play

import botyard

BUSY = {"track": "random", "opponents": 3, "rivals": 2, "beacon_noise": (1, 1), "latency": 3, "action_repeat": 2}


def make(**options):
    return gymnasium.make("botyard/Race-v0", **options).unwrapped


def flat_out(_observation):
    return [1, 0, 0]


@pytest.fixture
def ring(tmp_path):
    """A table of a circle with a radius of 100 m, anticlockwise, as a German spreadsheet saves it."""
    angles = np.linspace(0, math.tau, 200, endpoint=False)
    rows = [f"{100 * math.cos(angle):.3f};{100 * math.sin(angle):.3f}".replace(".", ",") for angle in angles]
    (tmp_path / "ring.csv").write_text("\r\n".join(["X;Y", *rows]), encoding="utf-8-sig")
    return tmp_path / "ring.csv"


@pytest.mark.parametrize("options", [{}, BUSY])
def test_gymnasium_accepts_it(options):
    check_env(make(**options))


def test_a_lap_is_rewarded_with_its_length():
    env = make(track="oval", laps=2)
    observations, rewards, end = play(env)
    assert (end["terminated"], end["truncated"], end["finished"], end["lap"], end["crashes"]) == (1, 0, 1, 2, 0)
    assert rewards.sum() == pytest.approx(2 * env.track.length, abs=15)
    assert end["time"] == pytest.approx(len(rewards) / 50)
    assert observations.shape[1] == 3 + 19
    assert np.abs(observations).max() <= 1


def test_the_same_seed_gives_the_same_episodes():
    def two_episodes(seed):
        env = make(**BUSY)
        return np.stack([play(env, seed=one, steps=300)[0] for one in (seed, None)])

    first = two_episodes(5)
    assert np.array_equal(first, two_episodes(5))
    assert not np.array_equal(first, two_episodes(6))
    assert not np.array_equal(*first)


def test_the_observation_is_in_the_documented_units(ring):
    env = make(track=botyard.Track(ring, half_width=5), rays=[90, 0, -90], sensor_range=50)
    observations, _, end = play(env, lambda seen: follow_the_road(seen, pace=0.25), steps=500)
    speed, offset, heading_error, left, ahead, right = observations[-1]
    radius = math.hypot(end["x"], end["y"])
    assert 60 * speed == pytest.approx(15, abs=0.5)
    assert 5 * offset == pytest.approx(100 - radius, abs=0.05)
    assert heading_error == pytest.approx(0, abs=0.01)
    assert (50 * left, 50 * right) == pytest.approx((radius - 95, 105 - radius), abs=0.05)
    assert 50 * ahead == pytest.approx(math.sqrt(105**2 - radius**2), abs=1.5)


@pytest.mark.parametrize("latency", [1, 2, 6])
def test_an_action_takes_effect_after_the_latency(latency):
    observations, _, _ = play(make(latency=latency), flat_out, steps=10)
    assert np.flatnonzero(observations[:, 0])[0] == latency


def test_a_repeated_action_equals_as_many_steps():
    single, rewards, _ = play(make(), flat_out, steps=40)
    repeated, sums, _ = play(make(action_repeat=4), flat_out, steps=10)
    assert np.array_equal(repeated, single[::4])
    assert sums == pytest.approx(rewards.reshape(10, 4).sum(axis=1))


def test_an_episode_can_end_early():
    _, rewards, end = play(make(time_limit=2))
    assert (len(rewards), end["terminated"], end["truncated"]) == (100, False, True)
    _, _, end = play(make(end_on_crash=True), flat_out)
    assert (end["crashes"], end["terminated"], end["finished"]) == (1, True, False)


def test_rivals_are_seen_nearest_first_and_only_in_range():
    observation, info = make(opponents=2, rivals=3, rays=0).reset(seed=0)
    present, ahead = observation[3:].reshape(3, 5).T[:2]
    assert (list(present), info["position"]) == ([1, 1, 0], 3)
    assert 0 < ahead[0] < ahead[1]
    observation, _ = make(opponents=2, rivals=3, rays=0, beacon_range=1).reset(seed=0)
    assert not observation[3:].any()


def test_each_episode_draws_its_track(ring):
    def lengths(track):
        env = make(track=track)
        return {env.reset(seed=seed) and round(env.track.length) for seed in range(12)}

    assert lengths([ring, "oval"]) == {628, round(botyard.Track("oval").length)}
    assert len(lengths("random:hard")) > 9
    assert len(lengths("random:7")) == 1


def test_a_track_takes_the_importer_flags_and_can_be_sent_to_a_worker(ring):
    track = pickle.loads(pickle.dumps(botyard.Track(ring, length=1000, reverse=True, name="Ring")))
    (x, y), (next_x, next_y) = track.point(0), track.point(10)
    assert (track.name, round(track.length)) == ("Ring", 1000)
    assert x * next_y - y * next_x < 0


def test_a_switch_that_is_false_stays_off():
    assert botyard.Track("oval", reverse=np.False_, scale=None).centerline == botyard.Track("oval").centerline


def test_a_copy_goes_on_alone():
    env = make(**BUSY)
    play(env, steps=50)
    twin = copy.deepcopy(env)
    ahead = [env.step([1, 0, 0.1])[0] for _ in range(20)]
    assert np.array_equal(ahead, [twin.step([1, 0, 0.1])[0] for _ in range(20)])


@pytest.mark.parametrize("steps", [1, 400, 100_000])
def test_an_episode_is_saved_as_a_replay_that_verifies(verify, steps):
    env = make(**BUSY)
    play(env, steps=steps)
    assert verify(env).startswith("Verified: all")


def test_the_picture_has_the_car_in_the_middle():
    env = make(render_mode="rgb_array")
    play(env, steps=1)
    first = env.render()
    assert (first.shape, first.dtype) == ((480, 480, 3), np.uint8)
    assert (first[230:250, 230:250] == (0xFF, 0xD2, 0x3F)).all(axis=2).any()
    play(env, steps=300)
    assert not np.array_equal(first, env.render())
