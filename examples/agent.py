"""A starter agent for Botyard's laser tag. It needs one package, websockets."""

import argparse
import json
import math
import os
import random
from functools import cache
from typing import Any

from websockets import ConnectionClosed, WebSocketException
from websockets.sync.client import connect

Cell = tuple[int, int]  # (x, z). North is -z, and the bearing to a point is atan2(dz, dx).
FOE, WIDTH = 4, 41
floor: set[Cell] = set()
goal: Cell = (0, 0)


def neighbours(x: int, z: int) -> list[Cell]:
    """The cells that a robot can drive to from this one without cutting a corner."""
    around = [(x + dx, z + dz) for dx in (-1, 0, 1) for dz in (-1, 0, 1) if dx or dz]
    return [(nx, nz) for nx, nz in around if {(nx, nz), (x, nz), (nx, z)} <= floor]


@cache
def paths_to(end: Cell) -> dict[Cell, Cell]:
    """For each cell, the next one on a way to `end`, by breadth-first search."""
    toward, edge = {end: end}, [end]
    for cell in edge:
        for other in sorted(neighbours(*cell), key=lambda other: math.dist(other, cell)):
            if other not in toward:
                toward[other] = cell
                edge.append(other)
    return toward


def nearest_foe(robot: dict[str, Any]) -> Cell | None:
    """The grid is world-aligned, with the robot's own cell at row 20, column 20."""
    x, z, grid = int(robot["x"]), int(robot["z"]), robot["grid"]
    found = [i for i, value in enumerate(grid) if value == FOE] if FOE in grid else []
    foes = [(x + i % WIDTH - 20, z + i // WIDTH - 20) for i in found]
    return min(foes, key=lambda foe: math.dist(foe, (x, z)), default=None)


def command(robot: dict[str, Any]) -> dict[str, Any]:
    """Stands and shoots at a foe in sight, or else drives to the team's goal."""
    global goal
    here, foe = (int(robot["x"]), int(robot["z"])), nearest_foe(robot)
    if foe or math.dist(here, goal) < 2 or here not in paths_to(goal):
        goal = foe or random.choice(list(paths_to(here)))
    x, z = foe or paths_to(goal)[here]
    bearing = math.atan2(z + 0.5 - robot["z"], x + 0.5 - robot["x"])
    turn, slew = (math.remainder(bearing - robot[part], math.tau) for part in ("yaw", "turretYaw"))
    if not foe:
        return {"driveForward": int(abs(turn) < 0.6), "turnRate": max(-1, min(1, 8 * turn)), "aimYaw": bearing}
    ahead = {"x": robot["x"] + math.cos(bearing), "z": robot["z"] + math.sin(bearing)}
    decoy = {"type": "decoy", **ahead} if robot["hasUtility"] == "DECOY" else None
    shoot = abs(slew) < 0.05 and robot["cooldownTicks"] == 0
    return {"aimYaw": bearing + random.uniform(-0.02, 0.02), "shoot": shoot, "deploy": decoy}


def drawing(robots: list[dict[str, Any]]) -> dict[str, Any]:
    """Shows the team's goal on the page. This message is Botyard's own, and is optional."""
    x, z = goal[0] + 0.5, goal[1] + 0.5
    shapes = [{"kind": "circle", "at": [x, z], "radius": 1}, {"kind": "text", "at": [x, z - 2], "text": "goal"}]
    return {"type": "draw", "shapes": shapes, "plots": {"team health": sum(robot["health"] for robot in robots)}}


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--server", default="ws://localhost:3001/", help="this address, or a roomUrl")
parser.add_argument("--name", default="Python starter")
args = parser.parse_args()
os.environ["no_proxy"] = "*"  # A school's web proxy cannot reach Botyard.
try:
    with connect(args.server) as socket:
        socket.send(json.dumps({"type": "register", "name": args.name}))
        print("Waiting for an opponent.")
        while message := json.loads(socket.recv()):
            if message["type"] == "welcome":
                own = range(5 * message["slot"], 5 * message["slot"] + 5)
                floor = {(x, z) for z, row in enumerate(message["obstacles"]) for x, kind in enumerate(row) if not kind}
            elif message["type"] == "buy_phase":  # Always answer, or the round waits 10 seconds for you.
                buyers = own[: message["money"] // message["items"]["DECOY"]["cost"]]
                socket.send(json.dumps({"type": "buy", "orders": [{"robotId": n, "item": "DECOY"} for n in buyers]}))
            elif message["type"] == "tick":
                alive = [robot for robot in message["sensors"]["robots"] if robot["alive"]]
                commands = [{"robotId": robot["robotId"], **command(robot)} for robot in alive]
                if message["sensors"]["tick"] % 10 == 0:
                    socket.send(json.dumps(drawing(alive)))
                socket.send(json.dumps({"type": "commands", "commands": commands}))
            elif message["type"] in ("round_end", "match_end", "error"):
                print(message)
except (ConnectionClosed, KeyboardInterrupt) as end:
    print("Stopped.", end)
except (OSError, WebSocketException) as error:
    parser.exit(1, f"Cannot connect to {args.server}: {error}. Give the agents' address, or a roomUrl.\n")
