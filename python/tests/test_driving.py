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
from botyard import driving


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


def test_it_resumes_its_car_after_a_drop(bridge, monkeypatch, caplog):
    sockets = []
    monkeypatch.setattr(driving, "connect", lambda *args, **more: sockets.append(connect(*args, **more)) or sockets[-1])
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
        botyard.drive(follow_the_road, f"ws://127.0.0.1:{unused.getsockname()[1]}")
    with pytest.raises(TypeError, match="name must be a string"):
        botyard.drive(follow_the_road, "7350", name=7)
    with pytest.raises(ConnectionError, match="sent the driver away"):
        botyard.drive(follow_the_road, bridge("--bots 0"), name="x" * 70_000)
    with pytest.raises(ValueError, match="server must be an address"):
        botyard.drive(follow_the_road, "7350")
    with pytest.raises(ValueError, match="the action must be 3 numbers"):
        botyard.drive(lambda _observation: 1, bridge("--bots 0"))
