"""A starter driver for Botyard. It needs one package, websockets."""

import argparse
import json
import math
import os
from bisect import bisect
from itertools import accumulate, pairwise
from typing import Any

from websockets import ConnectionClosed, WebSocketException
from websockets.sync.client import connect

CORNERING = 18.0  # The sideways acceleration that we dare, in m/s². Try more!
BRAKING = 9.0  # The deceleration that we plan with, in m/s².


def clamp(value: float) -> float:
    return max(-1, min(1, value))


class Driver:
    def __init__(self, welcome: dict[str, Any]) -> None:
        self.car, track = welcome["car"], welcome["track"]
        line, start = track["centerline"], track["startFinish"]
        self.points = line[start:] + line[: start + 1]
        self.s = [0.0, *accumulate(math.dist(a, b) for a, b in pairwise(self.points))]
        grip = 9.81 * self.car.get("mu", math.inf)  # Only the car with grip has a limit.
        self.cornering, self.braking = min(CORNERING, 0.7 * grip), min(BRAKING, 0.5 * grip)

    def point(self, s: float) -> list[float]:
        """The centerline, s metres after the timing line."""
        s %= self.s[-1]
        i = bisect(self.s, s) - 1
        share = (s - self.s[i]) / (self.s[i + 1] - self.s[i])
        return [a + (b - a) * share for a, b in zip(self.points[i], self.points[i + 1], strict=True)]

    def safe_speed(self, s: float, bend: float) -> float:
        """The speed at s from which we can still slow down for the road at `bend`."""
        (ax, ay), (bx, by), (cx, cy) = (self.point(bend + step) for step in (-6, 0, 6))
        curvature = abs((bx - ax) * (cy - by) - (by - ay) * (cx - bx)) / 6**3
        return math.sqrt(self.cornering / max(curvature, 1e-6) + 2 * self.braking * max(0, bend - s))

    def drive(self, you: dict[str, Any], cars: list[dict[str, Any]]) -> dict[str, float]:
        # Pure pursuit: steer along the arc that meets the centerline a little way ahead.
        aim = self.point(you["s"] + 4 + 0.25 * you["speed"])
        dx, dy = aim[0] - you["pos"][0], aim[1] - you["pos"][1]
        bearing = math.atan2(dy, dx) - you["heading"]
        wheel = math.atan2(2 * self.car["wheelbase"] * math.sin(bearing), math.hypot(dx, dy))
        speed = min(self.safe_speed(you["s"], 5 * (you["s"] // 5 + n)) for n in range(60))
        for car in cars:  # Follow whoever is in our lane. Overtaking is up to you.
            gap = (car["s"] - you["s"]) % self.s[-1]
            if gap > 0 and abs(car["d"] - you["d"]) < 3 and not car["ghosted"]:
                speed = min(speed, math.sqrt(max(0, math.hypot(*car["vel"]) ** 2 + 2 * self.braking * (gap - 10))))
        self.plan = aim, speed
        push, steer = clamp(speed - you["speed"]), clamp(math.degrees(wheel) / self.car["steerMaxDeg"])
        return {"throttle": max(0, push), "brake": max(0, -push), "steer": steer}

    def drawing(self) -> dict[str, Any]:
        """Shows the plan on the page. This message is Botyard's own, and is optional."""
        aim, speed = self.plan
        ring = {"kind": "circle", "at": aim, "radius": 1}
        return {"type": "draw", "shapes": [ring], "plots": {"target speed": min(speed, self.car["vMax"])}}


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--server", default="ws://localhost:7350/session")
parser.add_argument("--name", default="Python starter")
args = parser.parse_args()
os.environ["no_proxy"] = "*"  # A school's web proxy cannot reach Botyard.
try:
    with connect(args.server, max_size=None) as socket:
        socket.send(json.dumps({"type": "hello", "protocol": 0, "role": "driver", "name": args.name}))
        while message := json.loads(socket.recv()):
            if message["type"] == "welcome":
                driver = Driver(message)
            elif message["type"] == "state":
                control = driver.drive(message["you"], message["cars"])
                socket.send(json.dumps({"type": "control", "tick": message["tick"], **control}))
                if message["tick"] % 2 == 0:
                    socket.send(json.dumps(driver.drawing()))
            elif message["type"] == "error":
                print("The server says:", message["message"])
except (ConnectionClosed, KeyboardInterrupt) as end:
    print("Stopped.", end)
except (OSError, WebSocketException) as error:
    parser.exit(1, f"Cannot connect to {args.server}: {error}. Botyard prints the drivers' address as it starts.\n")
