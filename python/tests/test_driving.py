import json
import signal
import socket
import threading

import numpy as np
import pytest
from policies import follow_the_road, play
from websockets.sync.client import connect
from websockets.sync.server import serve

import botyard
from botyard import connecting
from botyard.pilot import Pilot


class Recording:
    """A policy that keeps its observations, and calls `at_step` with their number."""

    def __init__(self, at_step=lambda _number: None):
        self.observations, self.at_step = [], at_step

    def __call__(self, observation):
        self.observations.append(observation)
        self.at_step(len(self.observations))
        return follow_the_road(observation)


@pytest.mark.parametrize(
    ("track", "options"), [("oval", {}), ("figure-eight", {"action_repeat": 3, "rays": 7, "sensor_range": 40})]
)
def test_a_policy_takes_the_same_path_over_the_wire(bridge, track, options):
    trained, _, end = play(botyard.RaceEnv(track=track, **options))
    policy = Recording()
    [result] = botyard.drive(policy, bridge(f"--track {track} --bots 0 --laps 1"), **options)
    assert end["finished"]
    # Over the wire, the car practises until the countdown puts it back on the grid.
    green = max(number for number, seen in enumerate(policy.observations) if seen[0] == 0)
    assert np.array_equal(policy.observations[green:][: len(trained) - 1], trained[:-1])
    assert result["time"] == end["time"]


def test_two_policies_take_the_same_paths_with_the_new_sensors_among_obstacles(bridge, tmp_path):
    sensors = {"rays": [-30, 0, 30], "rays_see_cars": True, "curvature_at": [0, 40], "car_state": True, "rivals": 1}
    race = {"car": "grip", "start": {"distance": (500, 600), "speed": (5, 10)}}
    track = botyard.Track("oval").with_obstacles([{"kind": "barrier", "s": s, "d": 7} for s in range(520, 800, 30)])
    ranges = {"mu": (0.9, 1.3), "latency": (2, 4), "ray_noise": (0.1, 0.3)}

    def policy(observation):
        return follow_the_road(observation, pace=0.15 + 0.2 * observation[4])

    env = botyard.ParallelRaceEnv(2, track=track, ranges=ranges, **race, **sensors)
    observations, _ = env.reset(seed=1)
    trained = {agent: [] for agent in env.agents}
    while env.agents:
        for agent in env.agents:
            trained[agent].append(observations[agent])
        observations, *_ = env.step({agent: policy(observations[agent]) for agent in env.agents})
    assert trained["car_1"][0][5] < 0.3 or trained["car_1"][0][3] < 0.3

    raycast = {"anglesDeg": sensors["rays"], "range": 100, "seesCars": True}
    (tmp_path / "venue.json").write_text(json.dumps(race | {"ranges": ranges, "sensors": {"raycast": raycast}}))
    (tmp_path / "track.json").write_text(track.to_json())
    files = f"--venue {tmp_path / 'venue.json'} --track {tmp_path / 'track.json'}"
    server = bridge(f"{files} --bots 0 --laps 1 --races 1 --seed {env.race_seed}", drivers=2)
    seen = {agent: [] for agent in trained}

    def drive(agent):
        botyard.drive(lambda it: seen[agent].append(it) or policy(it), server, name=agent, car="grip", **sensors)

    first = threading.Thread(target=drive, args=["car_0"])
    first.start()
    next(line for line in bridge.processes[0].stdout if "car_0 joined" in line)
    drive("car_1")
    first.join()
    for agent, steps in trained.items():
        [green] = [number for number, it in enumerate(seen[agent]) if np.array_equal(it, steps[0])]
        assert np.array_equal(seen[agent][green:][: len(steps)], steps)


def test_rays_see_cars_by_their_beacons_where_the_venue_has_no_ray_sensor():
    options = {"rays": 90, "rays_see_cars": True, "track": "oval", "start": {"distance": 50}}
    env = botyard.ParallelRaceEnv(2, **options)
    observations, _ = env.reset(seed=0)
    cars = [
        {"carId": n, "pos": [x, y], "heading": heading, "vel": [0, 0], "speed": 0, "s": s, "d": d, "ghosted": False}
        for n, ((x, y, heading), (s, d)) in enumerate(
            zip(env._game.scene()["poses"], [(56, -2.5), (50, 0)], strict=True)
        )
    ]
    policy = Recording()
    pilot = Pilot(policy, botyard._native.Observer(botyard.RaceOptions(**options)))
    pilot.hear(
        {"type": "welcome", "carId": 1, "track": json.loads(env.track.to_json()), "session": {"state": "racing"}}
    )
    pilot.answer({"tick": 1, "you": cars[1], "cars": cars})
    assert np.allclose(policy.observations[0], observations["car_1"], atol=1e-6)
    assert observations["car_1"][3:].min() < 0.05


def test_it_waits_for_a_venue_that_is_not_up_yet(caplog):
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        servers = []

        def come_up(record):
            listener.listen()
            servers.append(serve(lambda driver: (driver.recv(), driver.close(1001)), sock=listener))
            threading.Thread(target=servers[0].serve_forever).start()
            return True

        caplog.handler.addFilter(come_up)
        try:
            assert botyard.drive(follow_the_road, f"ws://127.0.0.1:{listener.getsockname()[1]}", wait=None) == []
        finally:
            caplog.handler.removeFilter(come_up)
            servers[0].shutdown()
    assert "Waiting for Botyard at ws://127.0.0.1" in caplog.text


def test_it_resumes_its_car_after_a_drop(bridge, monkeypatch, caplog):
    sockets = []
    monkeypatch.setattr(
        connecting, "connect", lambda *args, **more: sockets.append(connect(*args, **more)) or sockets[-1]
    )
    policy = Recording(lambda number: number == 200 and sockets[0].socket.shutdown(socket.SHUT_RDWR))
    [result] = botyard.drive(policy, bridge("--track oval --bots 0 --laps 1"), races=np.int64(1), render_mode=None)
    assert (len(sockets), result["carId"], result["laps"]) == (2, 0, 1)
    assert "resuming" in caplog.text


def test_it_returns_when_the_venue_shuts_down(bridge):
    policy = Recording(lambda number: number == 50 and bridge.processes[0].send_signal(signal.SIGINT))
    assert botyard.drive(policy, bridge("--track oval --bots 0 --laps 99"), races=None) == []


def test_a_slow_policy_skips_to_the_newest_state():
    track, answered = json.loads(botyard.Track("oval").to_json()), []
    thinking, sent = threading.Event(), threading.Event()

    def venue(driver):
        def send_state(tick):
            you = {"pos": track["centerline"][0], "heading": 0, "speed": 0, "s": 0, "d": 0}
            driver.send(json.dumps({"type": "state", "tick": tick, "you": you, "cars": []}))

        driver.recv()
        driver.send(json.dumps({"type": "welcome", "carId": 0, "track": track, "session": {"state": "racing"}}))
        send_state(1)
        thinking.wait()
        for tick in range(2, 100):
            send_state(tick)
        driver.ping().wait()
        sent.set()
        answered.extend(json.loads(driver.recv())["tick"] for _ in range(2))
        driver.close(1001)

    with serve(venue, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever).start()
        policy = Recording(lambda _number: thinking.set() or sent.wait())
        botyard.drive(policy, f"ws://127.0.0.1:{server.socket.getsockname()[1]}")
    assert answered == [1, 99]


def test_it_gives_up_on_a_server_that_never_welcomes_it():
    with serve(lambda driver: driver.recv(), "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever).start()
        with pytest.raises(ConnectionError, match="closed before its welcome"):
            botyard.drive(follow_the_road, f"ws://127.0.0.1:{server.socket.getsockname()[1]}")


def test_mistakes_are_named(bridge):
    with socket.socket() as unused, pytest.raises(ConnectionError, match="Is Botyard running"):
        unused.bind(("127.0.0.1", 0))
        botyard.drive(follow_the_road, f"ws://127.0.0.1:{unused.getsockname()[1]}", wait=0.3)
    with pytest.raises(TypeError, match="name must be a string"):
        botyard.drive(follow_the_road, "7350", name=7)
    with pytest.raises(ConnectionError, match="sent the driver away"):
        botyard.drive(follow_the_road, bridge("--bots 0"), name="x" * 70_000)
    with pytest.raises(ValueError, match="server must be an address"):
        botyard.drive(follow_the_road, "7350")
    with pytest.raises(ValueError, match="the action must be 3 numbers"):
        botyard.drive(lambda _observation: 1, bridge("--bots 0"))
