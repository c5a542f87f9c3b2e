"""Answers a venue's messages with a policy's actions, at the ticks and on the observations of training."""

import json
import math
from typing import Any

import numpy as np

from botyard import _native
from botyard.options import Policy as Policy
from botyard.race import TICK_RATE, Observation

Message = dict[str, Any]

AT_REST = [0.0, 0.0, 0.0]


class Pilot:
    def __init__(self, policy: Policy, observer: _native.Observer) -> None:
        self.token: str | None = None
        self.results: list[Message] = []
        self.welcomes = 0
        self._policy, self._observer = policy, observer
        self._controls = AT_REST
        self._acts_at: float = 0

    def hear(self, message: Message) -> None:
        """Takes in anything but a state."""
        match message:
            case {"type": "welcome"}:
                self.welcomes += 1
                self._track = _native.Track.from_json(json.dumps(message["track"]))
                self._car, self.token = message["carId"], message.get("token")
                self._model = message.get("car", {})
                self._reads_rays = self._has_our_rays(message)
                self._acts_at = math.inf if message["session"]["state"] == "countdown" else 0
            case {"event": "countdown"} if message["n"] > 0:
                # An episode's first observation is the state of the green flag's own tick.
                self._acts_at = message["tick"] + TICK_RATE * message["n"]
                self._controls = AT_REST
            case {"event": "session"} if message["state"] != "countdown":
                self._acts_at = min(self._acts_at, message["tick"] + self._observer.action_repeat)
            case {"event": "conditions", "mu": float() | int() as mu}:
                self._model = self._model | {"mu": mu}
            case {"event": "finish"}:
                self.results += [result for result in message["results"] if result["carId"] == self._car]

    def answer(self, state: Message) -> Message:
        if state["tick"] >= self._acts_at:
            self._controls = _native.controls(self._policy(self._observe(state)))
            self._acts_at = state["tick"] + self._observer.action_repeat
        throttle, brake, steer = self._controls
        return {"type": "control", "tick": state["tick"], "throttle": throttle, "brake": brake, "steer": steer}

    def _has_our_rays(self, welcome: Message) -> bool:
        """Whether the venue's sensor is the policy's own, and tells more than the track and the beacons do."""
        sensor, ours = welcome.get("sensors", {}).get("raycast"), self._observer
        if not sensor or (sensor["range"], sensor.get("seesCars", False)) != (ours.range, ours.sees_cars):
            return False
        has_noise = "noise" in sensor or "rayNoise" in welcome.get("ranges", {})
        is_alike = len(sensor["anglesDeg"]) == len(ours.angles) and np.allclose(
            sensor["anglesDeg"], ours.angles, 0, 0.01
        )
        return bool(is_alike and (has_noise or ours.sees_cars))

    def _observe(self, state: Message) -> Observation:
        you = state["you"]
        cars = [car for car in state["cars"] if car["carId"] != self._car and not car["ghosted"]]
        rivals = [car["pos"] + car["vel"] for car in cars]
        more = {
            "applied": [you.get("applied", {}).get(control, 0) for control in ("throttle", "brake", "steer")],
            "serving": "serving" in you.get("flags", ()),
            "car": self._model,
            "poses": [[car["heading"], car["s"], car["d"]] for car in cars],
            "rays": you["rays"] if self._reads_rays else None,
        }
        telemetry = [*you["pos"], you["heading"], you["speed"], you["s"], you["d"]]
        return self._observer.observe(self._track, telemetry, rivals, (you.get("slip", 0), you.get("yawRate", 0)), more)
