"""The options that are for training to race: starts, ranges, observations, rewards, obstacles and opponents."""

import copy

import numpy as np
import pytest
from policies import follow_the_road, play

import botyard

FLAT_OUT = [1, 0, 0]


def test_reset_gives_one_episode_another_start():
    env = botyard.RaceEnv(track="oval", start={"speed": 6})
    for options in [
        {"start": {"distance": 300, "offset": -2.2, "speed": 30}},
        {"distance": 300, "offset": -2.2, "speed": 30},
    ]:
        observation, info = env.reset(options=options)
        assert (*observation[:2], info["distance"]) == pytest.approx((0.5, -0.2, 300), abs=0.05)
    assert env.reset()[0][0] == pytest.approx(0.1)
    with pytest.raises(ValueError, match="start.speed must be from 0 to 60"):
        env.reset(options={"speed": -1})
    env.step(FLAT_OUT)


def test_random_starts_cover_the_lap_at_speeds_that_can_be_driven():
    envs = botyard.RaceVectorEnv(300, track="switchback", car="grip", start="random", curvature_at=[0])
    observations, infos = envs.reset(seed=0)
    assert np.histogram(infos["distance"] % envs.track().length, 5)[0].min() > 30
    speed, curvature = 60 * observations[:, 0], observations[:, -1] / 10
    assert (speed**2 * abs(curvature)).max() < 0.55 * 1.3 * 9.81 and speed.max() > 25


def test_each_episode_draws_from_the_ranges():
    env = botyard.RaceEnv(car="grip", car_state=True, ranges={"mu": (0.5, 0.9), "latency": np.array([1, 4])})
    drawn = set()
    for seed in range(12):
        observation, info = env.reset(seed=seed)
        assert observation[-1] == pytest.approx(info["mu"] / 2) and 0.5 <= info["mu"] <= 0.9
        assert next(tick for tick in range(1, 9) if env.step(FLAT_OUT)[0][0] > 0) == info["latency"]
        drawn.add((info["mu"], info["latency"]))
    assert len(drawn) > 8


def test_the_road_ahead_is_its_curvature_at_those_distances(tmp_path):
    angles = np.linspace(0, -2 * np.pi, 200, endpoint=False)
    np.savetxt(tmp_path / "ring.csv", 80 * np.stack([np.cos(angles), np.sin(angles)], axis=1), delimiter=",")
    ring = botyard.RaceEnv(track=botyard.Track(tmp_path / "ring.csv", scale=1), rays=0, curvature_at=[0, 100, 9000])
    assert ring.reset()[0][3:] == pytest.approx([-10 / 80] * 3, rel=0.03)
    oval = botyard.RaceEnv(track="oval", rays=0, curvature_at=range(0, 800, 100))
    ahead = oval.reset(options={"distance": 0})[0][3:]
    assert oval.reset(options={"distance": 300})[0][3:8] == pytest.approx(ahead[3:], abs=1e-3)
    assert np.ptp(ahead) > 0.05


def test_the_cars_state_has_its_controls_its_penalty_and_its_tyres():
    env = botyard.RaceEnv(track="oval", car="grip", rays=0, car_state=True, start={"speed": 30})
    env.reset()
    for _ in range(15):
        *_, throttle, brake, steer, serving, forward, leftward, front, rear, mu = env.step([0, 0.25, 0.5])[0]
    assert (throttle, brake, steer, serving, mu) == pytest.approx((0, 0.25, 0.5, 0, 0.65))
    assert forward < -0.1 and leftward > 0.4 and front > 0.99 > rear
    assert any(env.step([0, 0, 0.5])[0][8] for _ in range(200))


def test_rays_see_obstacles_always_and_cars_if_asked():
    track = botyard.Track("oval").with_obstacles([{"kind": "barrier", "s": 30}])
    assert [(it["kind"], it["length"], *it["pos"]) for it in track.obstacles] == [("barrier", 4, *track.point(30))]
    scattered = track.with_obstacles(9, seed=1)
    assert track.with_obstacles(scattered.obstacles).to_json() == scattered.to_json()
    assert botyard.RaceEnv(track=track, rays=1, start={"distance": 10}).reset()[0][3] == pytest.approx(0.197, abs=1e-3)
    for sees, nearest in [(False, 11), (True, 4)]:
        env = botyard.RaceEnv(track="oval", rays=181, opponents=1, rays_see_cars=sees, start={"distance": 10})
        assert 100 * env.reset()[0][3:].min() == pytest.approx(nearest, abs=0.1)


def test_the_parts_of_a_reward_add_up_and_count_what_happened():
    weights = {"progress": 2, "contact": 10, "walls": 100, "places": 1000, "smooth_steering": 3}
    env = botyard.RaceEnv(track="oval", opponents=lambda _: [0, 1, 0], reward=weights, start={"offset": -1.5})
    _, start = env.reset(seed=0)
    totals = dict.fromkeys(weights, 0)
    for step in range(900):
        _, reward, *_, info = env.step([1, 0, 0] if step < 100 else [1, 0, -0.5] if step < 150 else [0.5, 0, 0])
        assert reward == pytest.approx(sum(info[f"reward_{part}"] for part in weights))
        totals = {part: total + info[f"reward_{part}"] for part, total in totals.items()}
    assert totals["progress"] == pytest.approx(2 * (info["distance"] - start["distance"]))
    assert totals["walls"] < 0 and totals["contact"] / 10 + totals["walls"] / 100 == -info["crashes"]
    assert (totals["places"], totals["smooth_steering"]) == (1000 * (2 - info["position"]), -3 * 2 * 0.25)
    assert "reward_walls" not in botyard.RaceEnv().reset()[1]
    with pytest.raises(ValueError, match="already count against the car"):
        botyard.RaceEnv(reward={"walls": -1})


def test_a_contact_and_a_pass_are_rewarded_as_such():
    def total(part, offset):
        env = botyard.RaceEnv(track="oval", opponents=lambda _: [0, 1, 0], reward={part: 1}, start={"offset": offset})
        env.reset(seed=0)
        return sum(env.step(FLAT_OUT)[4][f"reward_{part}"] for _ in range(150))

    assert (total("contact", 2), total("places", 2)) == (0, 1)
    env = botyard.RaceEnv(track="oval", opponents=lambda _: [0, 1, 0], reward={"contact": 1}, start={"offset": 0})
    env.reset(seed=0)
    assert sum(env.step([1, 0, -0.3])[4]["reward_contact"] for _ in range(100)) == -1


def test_a_pool_draws_from_so_many_circuits_and_layouts():
    def tracks(**options):
        envs = botyard.RaceVectorEnv(40, **options)
        envs.reset(seed=0)
        return {envs.track(index).to_json() for index in range(40)}

    assert tracks(track="random:easy", circuit_pool=3) == {
        botyard.Track(f"random:{n}:easy").to_json() for n in range(3)
    }
    layouts = {botyard.Track("oval", obstacles=4, obstacle_seed=n).to_json() for n in range(2)}
    assert tracks(track="oval", obstacles=4, circuit_pool=2) == layouts
    assert len(tracks(track="oval", obstacles=4)) == 40


def test_a_policy_is_an_opponent_as_it_would_be_an_agent(verify):
    def rival(observation):
        return follow_the_road(observation, pace=0.3)

    options = {"track": "oval", "rivals": 2, "rays_see_cars": True, "time_limit": 6}
    env = botyard.RaceEnv(opponents=[rival, "Rocket"], **options)
    both = botyard.ParallelRaceEnv(2, opponents="Rocket", **options)
    alone, _, _ = play(env)
    observations, _ = both.reset(seed=0)
    for expected in alone[1:]:
        observations, *_ = both.step(
            {"car_0": rival(observations["car_0"]), "car_1": follow_the_road(observations["car_1"])}
        )
        assert np.array_equal(observations["car_1"], expected)
    assert "Opponent 1, Policy, Rocket" in verify(env)

    env.reset(seed=0)
    assert np.array_equal(copy.deepcopy(env).step(FLAT_OUT)[0], env.step(FLAT_OUT)[0])
    with pytest.raises(ValueError, match="the action of Opponent 1 must be 3 numbers"):
        play(botyard.RaceEnv(opponents=lambda _observation: 0))
    envs = botyard.RaceVectorEnv(2, opponents=lambda _observations: (np.zeros((2, 3)), None))
    envs.reset()
    with pytest.raises(ValueError, match=r"Opponent 1's actions.* shape \(2, 3\), not a tuple"):
        envs.step([FLAT_OUT] * 2)
