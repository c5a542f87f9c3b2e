"""A plain driver that is broken in one way: faulty_driver.py FAULT --server URL --name NAME"""

import json
import math
import os
import signal
import subprocess
import sys
import time
from itertools import accumulate, pairwise

from websockets import ConnectionClosed
from websockets.sync.client import connect

fault, _, server, _, name = sys.argv[1:]


def control(state):
    you = state["you"]
    ahead = (you["s"] + 10) % marks[-1]
    x, y = next(point for point, mark in zip(points, marks, strict=True) if mark >= ahead)
    bearing = math.remainder(math.atan2(y - you["pos"][1], x - you["pos"][0]) - you["heading"], math.tau)
    steer = max(-1, min(1, -bearing if fault == "reversed" else bearing))
    throttle = "1" if fault == "strings" else int(you["speed"] < (60 if fault == "fast" else 20))
    return {"type": "control", "tick": state["tick"], "throttle": throttle, "brake": 0, "steer": steer}


def misbehave(state):
    if fault == "crash" and state["tick"] == 200:
        raise RuntimeError("the wheels came off \x1b[2J")
    if fault == "hang" and state["tick"] == 200:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        print(os.getpid(), child.pid)
        time.sleep(600)
    if fault == "flood":
        print("x" * 20_000)
    if fault == "countdown" and state["session"] == "countdown":
        raise KeyError("launch")


if fault == "absent":
    time.sleep(600)
try:
    with connect(server + ("/session" if fault == "path" else "")) as socket:
        socket.send(json.dumps({"type": "hello", "protocol": 0, "role": "driver", "name": name}))
        while message := json.loads(socket.recv()):
            if message["type"] == "welcome":
                line, start = message["track"]["centerline"], message["track"]["startFinish"]
                points = line[start:] + line[: start + 1]
                marks = [0, *accumulate(math.dist(*pair) for pair in pairwise(points))]
            elif message["type"] == "state":
                misbehave(message)
                socket.send(json.dumps(control(message)))
            elif message["type"] == "error" and fault == "error":
                sys.exit(message["message"])
except ConnectionClosed:
    if fault == "close":
        raise
