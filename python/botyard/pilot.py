"""Answers a venue's messages with a policy's actions, at the ticks and on the observations of training."""

import json
import math
from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from botyard import _native
from botyard.race import TICK_RATE, Observation

Policy = Callable[[Observation], ArrayLike]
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
                self._acts_at = math.inf if message["session"]["state"] == "countdown" else 0
            case {"event": "countdown"} if message["n"] > 0:
                # An episode's first observation is the state of the green flag's own tick.
                self._acts_at = message["tick"] + TICK_RATE * message["n"]
                self._controls = AT_REST
            case {"event": "session"} if message["state"] != "countdown":
                self._acts_at = min(self._acts_at, message["tick"] + self._observer.action_repeat)
            case {"event": "finish"}:
                self.results += [result for result in message["results"] if result["carId"] == self._car]

    def answer(self, state: Message) -> Message:
        if state["tick"] >= self._acts_at:
            self._controls = _native.controls(self._policy(self._observe(state)))
            self._acts_at = state["tick"] + self._observer.action_repeat
        throttle, brake, steer = self._controls
        return {"type": "control", "tick": state["tick"], "throttle": throttle, "brake": brake, "steer": steer}

    def _observe(self, state: Message) -> Observation:
        you = state["you"]
        rivals = [car["pos"] + car["vel"] for car in state["cars"] if car["carId"] != self._car and not car["ghosted"]]
        telemetry = [*you["pos"], you["heading"], you["speed"], you["s"], you["d"]]
        return self._observer.observe(self._track, telemetry, rivals, (you.get("slip", 0), you.get("yawRate", 0)))
